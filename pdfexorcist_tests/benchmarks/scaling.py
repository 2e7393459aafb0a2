"""How `extract` grows with workers and with pages.

python -m pdfexorcist_tests.benchmarks.scaling [--pages 500]
"""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_tests.benchmarks.measure import extract, report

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
    report(f"--jobs 2 on {work}: {one.wall:.1f} s / {two.wall:.1f} s", one.wall / two.wall, "≥ 1.7")
    return one


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    pages = parser.parse_args().pages
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        two_jobs(f"{pages} files", [draw_report(scratch / f"{n}.pdf", 1, n) for n in range(pages)], scratch)
        short = two_jobs(f"one file of {pages} pages", [draw_report(scratch / "short.pdf", pages)], scratch)
        long = extract([draw_report(scratch / "long.pdf", 10 * pages)], scratch / "one")
        report(f"{10 * pages} pages / {pages}: {long.wall:.0f} s", long.wall / short.wall, "≤ 11")
        report("Its largest process, in GB", long.megabytes / 1024, "< 1")


if __name__ == "__main__":
    main()
