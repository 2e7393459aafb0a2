"""Seeded tables that vary in font, ruling, wording and place, for a test to strike, tick or fill."""

import io
import random

import pymupdf
from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.pipeline.page_task import run_task
from pdfexorcist_assets.pipeline.workers.tasks import PageTask
from pdfexorcist_tests.drawn_pages import runner_for

FONTS = ("Helvetica", "Times-Roman", "Courier", "Vera")
RULINGS = ("header", "rows", "grid", "cells", "bands", "none")
STUBS = ("District", "Supplier", "Site", "Name of ward")
HEADS = ("Permits", "Fee", "Result", "Visits", "Balance", "Units", "Approved", "Cost")
LABELS = (
    "Ashford",
    "Belmouth",
    "Cranwick",
    "Dunmore East",
    "Elsby",
    "Farrow",
    "Glen Tor",
    "Holt",
    "Ivel",
    "Jura",
)
WIDTH, HEIGHT = 595, 420


class MarkedTable:
    """Row 0 is the header, and column 0 has the labels."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.font, self.ruling = FONTS[seed % len(FONTS)], RULINGS[seed % len(RULINGS)]
        self.size = chance.choice((8, 9, 10, 11))
        self.pitch = self.size * chance.uniform(1.6, 2.2)
        self.left, self.top = chance.uniform(30, 70), chance.uniform(330, 380)
        self.width = self.size * chance.uniform(9.5, 11)
        self.rows = [[chance.choice(STUBS), *chance.sample(HEADS, 3)]]
        for label in sorted(chance.sample(LABELS, chance.randint(6, 9))):
            self.rows.append([label, *(str(chance.randint(100, 999)) for _ in range(3))])
        self.canvas = Canvas(io.BytesIO(), pagesize=(WIDTH, HEIGHT), invariant=True)
        self.right = self.left + 4 * self.width
        self._rule()
        self.canvas.setFont(self.font, self.size)

    def baseline(self, row):
        return self.top - (row + 0.5) * self.pitch - 0.33 * self.size

    def span(self, row, col, text=None):
        """Where its text starts and ends."""
        width = self.canvas.stringWidth(self.rows[row][col] if text is None else text, self.font, self.size)
        start = self.left + (col + 1) * self.width - 5 - width if col else self.left + 4
        return start, start + width

    def middle(self, row, col):
        """Under the middle of its header."""
        return sum(self.span(0, col)) / 2, self.top - (row + 0.5) * self.pitch

    def write(self):
        for row, line in enumerate(self.rows):
            for col, text in enumerate(line):
                self.canvas.drawString(self.span(row, col)[0], self.baseline(row), text)

    def pdf(self, turn=0):
        self.canvas.showPage()
        pdf = pymupdf.open(stream=self.canvas.getpdfdata())
        pdf[0].set_rotation(turn)
        return pdf

    def _rule(self):
        canvas, count = self.canvas, len(self.rows)
        canvas.setLineWidth(self.random.choice((0.3, 0.5, 0.8)))
        for row in range(count + 1):
            y = self.top - row * self.pitch
            if self.ruling in ("rows", "grid") or (self.ruling == "header" and row in (0, 1, count)):
                canvas.line(self.left, y, self.right, y)
            for col in range(4) if self.ruling == "cells" and row else ():
                canvas.rect(self.left + col * self.width, y, self.width, self.pitch)
            if self.ruling == "bands" and row % 2:
                canvas.setFillGray(0.9)
                canvas.rect(self.left, y, 4 * self.width, self.pitch, stroke=0, fill=1)
                canvas.setFillGray(0)
        for col in range(5) if self.ruling == "grid" else ():
            x = self.left + col * self.width
            canvas.line(x, self.top, x, self.top - count * self.pitch)


def only_table(tmp_path, pdf):
    runner = runner_for(tmp_path, pdf.tobytes())
    try:
        (table,) = infer_tables(
            run_task(runner, PageTask(runner.document, runner.settings, runner.engines, None), 1).grids
        )
    finally:
        runner.close()
    return table


def printed(table):
    """Its rows as text, with ? for what is unresolved."""
    return [["?" if cell.status == "unresolved" else cell.text for cell in row.cells] for row in table.rows]


def column(table, col):
    return [row.values[col] for row in table.rows]


def under_a_recipe(tmp_path, sheet, pdf, types):
    """The report, where the columns are declared as `name` and then `a`, `b` and `c` of these types."""
    from pdfexorcist_assets import read_tables

    lines = ["[tables.items.columns]"]
    for name, label, type in zip(("name", "a", "b", "c"), sheet.rows[0], ("text", *types), strict=True):
        optional = str(type.endswith("?")).lower()
        lines.append(f'{name} = {{ label = "{label}", type = "{type.rstrip("?")}", optional = {optional} }}')
    (tmp_path / "recipe.toml").write_text("\n".join(lines), "utf-8")
    pdf.save(tmp_path / "declared.pdf")
    return read_tables(tmp_path / "declared.pdf", recipe=tmp_path / "recipe.toml", jobs=1)
