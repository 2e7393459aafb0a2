"""Accuracy and cost beside other extractors, in one run.

    python -m pdfexorcist_tests.benchmarks.peers ENVIRONMENTS [--sets icdar2013 reports traps pages]

Each peer gets a virtual environment of its own in the folder ENVIRONMENTS, made on first use.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from pdfexorcist_tests.benchmarks import whole_tables
from pdfexorcist_tests.benchmarks.measure import EXORCIST, SHARED, extract, measure, report

PEERS = {"pdfexorcist": "pdfexorcist", "pymupdf4llm": "pymupdf4llm", "camelot-auto": "camelot-py"}
FAST_ENGINES = "pymupdf,pdfium,pdftotext"
ONE_PAGE = SHARED / "sets" / "reports" / "agstat.pdf"
REPEATS = 3  # of the one-page job, whose best time counts
FIGURES = ("structure_f1", "recovered", "wrong", "wrong_per_1000", "stray")


def environment(folder, distribution):
    python = folder / distribution / "bin" / "python"
    if not python.exists():
        venv.create(folder / distribution, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", distribution], check=True)
    return python


def run_peer(folder, peer, files, out):
    return measure(environment(folder, PEERS[peer]), SHARED / "peers.py", peer, out, *files, ok=(0,))


def score(truth, results):
    command = [sys.executable, SHARED / "score.py", truth, results, "--json"]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return " ".join(f"{name}={figures[name]}" for name in FIGURES)


def compare(truth, peers, environments, scratch):
    files, costs = sorted(truth.glob("*.pdf")), {}
    for name in ("exorcist", "exorcist, three engines", *peers):
        out = scratch / f"{truth.name} {name}"
        if name in peers:
            costs[name] = run_peer(environments, name, files, out)
        else:
            costs[name] = extract(files, out, *(() if name == "exorcist" else ("--engines", FAST_ENGINES)))
        print(f"{truth.name:<10} {name:<24} cpu={costs[name].cpu:6.1f}s {score(truth, out)}", flush=True)
    return {name: cost.cpu for name, cost in costs.items()}


def compare_whole(truth, peers, environments, scratch):
    """By whole documents, for the part that was worked on and for the part that is set aside."""
    aside = whole_tables.set_aside(truth)
    for part, truths in (("worked on", set(truth.glob("*.json")) - aside), ("set aside", aside)):
        files, out = [file.with_suffix(".pdf") for file in sorted(truths)], scratch / part
        ours = extract(files, out).cpu
        measure(EXORCIST, "extract", *files, "--format", "csv", "--out", out)
        whole_tables.report(f"{part}, exorcist, cpu={ours:.1f}s", truths, out, peer=False)
        for peer in peers:
            cpu = run_peer(environments, peer, files, out := scratch / f"{part} {peer}").cpu
            whole_tables.report(f"{part}, {peer}, cpu={cpu:.1f}s", truths, out, peer=True)
            if peer == "pymupdf4llm":
                report(f"CPU of {peer} / exorcist", cpu / ours, "≥ 4")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environments", type=Path)
    parser.add_argument("--sets", nargs="+", default=["icdar2013", "reports", "traps", "pages"])
    parser.add_argument("--peers", nargs="+", default=list(PEERS), choices=PEERS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in arguments.sets:
            truth = SHARED / "sets" / name
            if name == "pages":
                compare_whole(truth, arguments.peers, arguments.environments, scratch)
                continue
            if name == "traps":
                truth = scratch / name
                measure(sys.executable, SHARED / "make_traps.py", truth, "--seed", 1, ok=(0,))
            cpu = compare(truth, arguments.peers, arguments.environments, scratch)
            if name == "icdar2013" and "pdfexorcist" in cpu:
                report("CPU of pdfexorcist / exorcist", cpu["pdfexorcist"] / cpu["exorcist"], "≥ 15")
        if "pdfexorcist" in arguments.peers:
            walls = [
                (
                    extract([ONE_PAGE], scratch / "one").wall,
                    run_peer(arguments.environments, "pdfexorcist", [ONE_PAGE], scratch / "one").wall,
                )
                for _ in range(REPEATS)
            ]
            ours, theirs = map(min, zip(*walls, strict=True))
            report(
                f"One page, wall: exorcist {ours:.2f} s / pdfexorcist {theirs:.2f} s", ours / theirs, "≤ 0.5"
            )


if __name__ == "__main__":
    main()
