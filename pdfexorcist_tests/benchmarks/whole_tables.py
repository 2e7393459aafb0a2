"""Whole documents right, silently wrong and held, and how often each band of confidence was right.

python -m pdfexorcist_tests.benchmarks.whole_tables TRUTH OUT [--peer]

Without --peer it extracts into OUT first. With it, OUT has a peer's results, from the shared peers.py.
"""

import argparse
import json
import os
from itertools import pairwise
from pathlib import Path

from pdfexorcist_tests.benchmarks.measure import EXORCIST, measure
from pdfexorcist_tests.benchmarks.structure_labels import first_faults, page_judge

BANDS = (1.01, 0.98, 0.92, 0.75, 0.0)


def set_aside(folder):
    """Of the set `pages`, every third file by name. Nothing is developed or fitted on them."""
    return set(sorted(folder.glob("*.json"))[2::3]) if folder.name == "pages" else set()


def extract(truth, out):
    for format in ("json", "csv"):
        files = sorted(truth.glob("*.pdf"))
        measure(EXORCIST, "extract", *files, "--format", format, "--out", out, "--jobs", os.cpu_count())


def report(name, files, out, peer):
    outcomes = {file.stem: (page_judge.judge_peer if peer else page_judge.judge)(file, out) for file in files}
    print(name, page_judge.summarise(outcomes))
    results = (
        {}
        if peer
        else {f.stem: json.loads(r.read_text("utf-8")) for f in files if (r := out / f.name).exists()}
    )
    for high, low in pairwise(BANDS if results else ()):
        own = [
            not outcomes[stem][1]
            for stem, r in results.items()
            if r["tables"] and low <= r["confidence"] < high
        ]
        print(f"  confidence from {low:.2f}: {sum(own)} of {len(own)} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--peer", action="store_true")
    args = parser.parse_args()
    if not args.peer:
        extract(args.truth, args.out)
        page_judge.faults = first_faults
    aside = set_aside(args.truth)
    report(args.truth.name, sorted(set(args.truth.glob("*.json")) - aside), args.out, args.peer)
    if aside:
        report("set aside", sorted(aside), args.out, args.peer)


if __name__ == "__main__":
    main()
