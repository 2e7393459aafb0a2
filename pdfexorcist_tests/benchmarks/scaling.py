"""How `extract` grows with workers and with pages.

python -m pdfexorcist_tests.benchmarks.scaling [--pages 500] [--shares]
"""

import argparse
import gc
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_assets.cli.commands.extract import COLLECT_EVERY
from pdfexorcist_assets.export.files import write
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.benchmarks.measure import cpu_of, extract, report

ROWS, COLUMNS = 30, 5


def draw_report(path, pages, seed=0):
    """One table that runs over every page and ends in a total."""
    rng, pdf, sums = Random(seed), Canvas(str(path), invariant=True), [0] * (COLUMNS + 1)

    def line(row, label, values):
        pdf.drawString(50, 760 - 18 * row, label)
        for col, value in enumerate(values):
            pdf.drawRightString(210 + 68 * col, 760 - 18 * row, value)

    for page in range(pages):
        pdf.setFont("Helvetica-Bold", 9)
        line(0, "Station", [*(f"Week {n + 1}" for n in range(COLUMNS)), "Total"])
        pdf.line(50, 755, 555, 755)
        pdf.setFont("Helvetica", 9)
        for row in range(1, ROWS + 1):
            values = [rng.randint(10, 9000) for _ in range(COLUMNS)]
            values.append(sum(values))
            sums = [a + b for a, b in zip(sums, values, strict=True)]
            line(row, f"Station S{page * ROWS + row}", [f"{value:,}" for value in values])
        if page == pages - 1:
            line(ROWS + 1, "Total", [f"{value:,}" for value in sums])
        pdf.showPage()
    pdf.save()
    return path


def two_jobs(work, files, scratch):
    one, two = extract(files, scratch / "one"), extract(files, scratch / "two", "--jobs", 2)
    for file in files:
        name = f"{file.stem}.json"
        if (scratch / "one" / name).read_bytes() != (scratch / "two" / name).read_bytes():
            sys.exit(f"{name} differs with --jobs 2")
    report(f"--jobs 2 on {work}: {one.wall:.1f} s / {two.wall:.1f} s", one.wall / two.wall, "≥ 1.8")
    return one


def shares(path, scratch):
    """Where the CPU goes, which a busy machine can measure too. It bounds what two idle cores gain."""
    gc.set_threshold(COLLECT_EVERY)
    with Session(jobs=2) as session:
        document, votes = session.identify(path), []
        session.pages(document, [1, 2])  # the workers load their libraries
        start = time.process_time()
        reading = cpu_of(lambda: votes.append(session.vote(document)))
        beside = time.process_time() - start
        after = cpu_of(lambda: write(judge(votes[0]), "json", scratch, "shares", None))
    workers, total = reading - beside, reading + after
    parts = f"{workers / total:.1%} in workers, {beside / total:.1%} beside them, {after / total:.1%} after"
    print(f"{1000 * total / document.pages:.0f} CPU ms a page: {parts}")
    report("The most that --jobs 2 can gain on two cores", (workers + after) / (reading / 2 + after), "≥ 1.8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--shares", action="store_true", help="only say where one file's CPU goes")
    options = parser.parse_args()
    pages = options.pages
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.shares:
            shares(draw_report(scratch / "short.pdf", pages), scratch)
            return
        two_jobs(f"{pages} files", [draw_report(scratch / f"{n}.pdf", 1, n) for n in range(pages)], scratch)
        short = two_jobs(f"one file of {pages} pages", [draw_report(scratch / "short.pdf", pages)], scratch)
        long = extract([draw_report(scratch / "long.pdf", 10 * pages)], scratch / "one")
        report(f"{10 * pages} pages / {pages}: {long.wall:.0f} s", long.wall / short.wall, "≤ 11")
        report("Its largest process, in GB", long.megabytes / 1024, "< 1")


if __name__ == "__main__":
    main()
