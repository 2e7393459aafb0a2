"""Each kind of input at its usual size and at ten times that: the CPU time should grow no faster.

python -m pdfexorcist_tests.benchmarks.growth [KIND ...]

The workers are warm, so that start-up flatters no ratio.
"""

import csv
import gc
import sys
import tempfile
from functools import partial
from pathlib import Path
from random import Random

import openpyxl
from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_assets.cli.commands.extract import COLLECT_EVERY
from pdfexorcist_assets.export.files import write
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.corrections import append_corrections, load_corrections
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.benchmarks.measure import cpu_of, report
from pdfexorcist_tests.benchmarks.scaling import COLUMNS, draw_report
from pdfexorcist_tests.group_folder import GroupFolder

RECIPE = '[tables.weeks]\ntotals = "Total"\n[tables.weeks.columns]\nstation = "text"\n' + "".join(
    f'{name} = "int"\n' for name in (*(f"week_{n + 1}" for n in range(COLUMNS)), "total")
)
HEADING = 'district = { source = "heading", label = "District: *" }'


def table(rows=10, columns=4, seed=0):
    """With a total of each row and each column."""
    chance = Random(seed)
    body = [[chance.randint(10, 900) for _ in range(columns)] for _ in range(rows)]
    body.append([sum(column) for column in zip(*body, strict=True)])
    labels = [*(f"Station S{seed}x{row}" for row in range(rows)), "Total"]
    header = ["Station", *(f"Week {column + 1}" for column in range(columns)), "Total"]
    return [header, *([label, *row, sum(row)] for label, row in zip(labels, body, strict=True))]


def page(folder, tables, title="Table {}. Visits"):
    """One page, as large as its tables need."""
    lines = [line for n, rows in enumerate(tables, 1) for line in ([title.format(n)], *rows, [], [])]
    width, height = 200 + 60 * len(tables[0][0]), 100 + 14 * len(lines)
    pdf = Canvas(str(folder / "page.pdf"), (width, height))
    for row, line in enumerate(lines):
        pdf.setFont("Helvetica-Bold" if line[:1] == ["Station"] else "Helvetica", 9)
        for col, value in enumerate(line):
            draw = pdf.drawRightString if col else pdf.drawString
            draw(130 + 60 * col if col else 50, height - 50 - 14 * row, str(value))
    pdf.save()
    return folder / "page.pdf"


def delimited(folder, rows, name="rows.csv"):
    with (folder / name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / name


def workbook(folder, sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def blocks(folder, count):
    return page(folder, [table(columns=COLUMNS, seed=seed) for seed in range(count)], "District: D{}")


def extracting(make, recipe=None):
    def prepare(session, folder, size):
        path = make(folder, size)

        def work():
            result = judge(session.vote(session.identify(path, recipe), recipe), recipe)
            assert result.output and not result.verdict.reasons, result.verdict.reasons
            write(result, "csv", folder, "out", None)

        return work

    return prepare


def correcting(session, folder, count):
    """Five corrections on each page, of a document that grows with them."""
    voted = session.vote(session.identify(draw_report(folder / "report.pdf", count // 5)))
    editor = Editor(voted, judge(voted), (), "benchmark")
    cells = [row.cells[0] for row in editor.result.tables[0].rows[::6][:count]]
    path = folder / "corrections.csv"
    append_corrections(
        path, lambda _: [entry for cell in cells for entry in editor.set(cell, f"{cell.text}b")]
    )

    def work():
        result = judge(voted, None, load_corrections(path))
        assert sum(row.cells[0].status == "corrected" for row in result.tables[0].rows) == count

    return work


def publishing(session, folder, count):
    group = GroupFolder(folder, session, recipe=None)
    for seed in range(count):
        delimited(group.group.inbox, table(seed=seed), f"{seed}.csv")
    return partial(group.run, force=True)


def pages(folder, count):
    return draw_report(folder / "report.pdf", count)


# The usual size, and what makes the work of a size.
KINDS = {
    "pages": (5, extracting(pages)),
    "pages under a recipe": (5, extracting(pages, parse_recipe(RECIPE))),
    "rows on a page": (40, extracting(lambda at, n: page(at, [table(rows=n)]))),
    "columns on a page": (8, extracting(lambda at, n: page(at, [table(20, n)]))),
    "tables on a page": (3, extracting(lambda at, n: page(at, [table(seed=seed) for seed in range(n)]))),
    "rows of a CSV": (400, extracting(lambda at, n: delimited(at, table(rows=n)))),
    "columns of a CSV": (20, extracting(lambda at, n: delimited(at, table(50, n)))),
    "blocks under a recipe": (3, extracting(blocks, parse_recipe(RECIPE + HEADING))),
    "sheets": (10, extracting(lambda at, n: workbook(at, [table(seed=seed) for seed in range(n)]))),
    "corrections": (20, correcting),
    "documents in a group": (20, publishing),
}


def main(kinds):
    gc.set_threshold(COLLECT_EVERY)
    with Session() as session:
        for kind in kinds or KINDS:
            usual, prepare = KINDS[kind]
            seconds = []
            for size in (usual, usual, 10 * usual):  # the first loads the libraries
                with tempfile.TemporaryDirectory() as folder:
                    seconds.append(cpu_of(prepare(session, Path(folder), size)))
            _, small, large = seconds
            report(
                f"{kind}, {10 * usual:,} / {usual:,}: {large:.2f} s / {small:.2f} s", large / small, "≤ 11"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
