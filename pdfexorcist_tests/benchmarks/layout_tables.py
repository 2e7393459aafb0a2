"""Invent a table, and set it in one of the many ways that reports do."""

from dataclasses import dataclass, field
from random import Random

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth

BOLD = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold", "Courier": "Courier-Bold"}
RULINGS = ["grid", "rows", "heads", "heads", "none", "stripes", "tiles", "verticals", "boxed_header"]
PLACES = [
    a + b for a in ("Ash", "Bel", "Dun", "Elm", "Kirk", "Oak") for b in ("by", "field", "ford", "mouth")
]
TOPICS = [
    "Road transport",
    "Fishing",
    "Public order",
    "Water supply",
    "Mining and quarrying",
    "Rail freight",
    "Forestry",
    "Housing",
    "Adult education",
    "Waste collection",
    "Street lighting",
    "Libraries",
    "Coastal defence",
    "Tourism",
    "Child care",
    "Energy",
]
TAILS = [
    "and related support services",
    "including grants to local bodies",
    "other than those listed above",
    "in the Northern Region",
    "(excluding capital transfers)",
]
NAMES = [
    "Number",
    "Rate",
    "Share",
    "Total",
    "Net change",
    "Mean",
    "Urban",
    "Rural",
    "Cost per head",
    "Staff in post",
    "Paid",
]
GROUPS = ["Men", "Women", "All persons", "Public sector", "Private sector", "Imports", "Exports"]
SECTIONS = ["Current spending", "Capital spending", "Other items", "Reserves"]
STATES = ["Open", "Closed", "Under review", "Approved", "Withdrawn"]
FIGURES = ["count", "count", "decimal", "percent", "spaced", "money", "signed", "small", "european"]


@dataclass
class Cell:
    row: int
    col: int
    text: str
    row_span: int = 1
    col_span: int = 1
    align: str = "left"
    indent: float = 0
    bold: bool = False
    lines: list[str] = field(default_factory=list)


def invent_value(kind, rng):
    size = 10 ** rng.uniform(1, 5.5)
    return {
        "count": f"{size:,.0f}",
        "decimal": f"{size / 100:.2f}",
        "percent": f"{rng.uniform(0, 99):.1f}%",
        "spaced": f"{size:,.0f}".replace(",", " "),
        "money": f"{'$' * (rng.random() < 0.3)}{size:,.2f}",
        "signed": rng.choice(["{:,.0f}", "{:,.0f}", "({:,.0f})"]).format(size),
        "small": str(rng.randint(0, 30)),
        "european": f"{size:,.1f}".translate(str.maketrans(",.", ".,")),
        "date": f"{rng.randint(1, 28):02}/{rng.randint(1, 12):02}/20{rng.randint(10, 24)}",
        "code": f"{rng.choice('ABKX')}{rng.choice('CDM')}-{rng.randint(100, 9999)}",
        "state": rng.choice(STATES),
        "remark": f"{rng.choice(TOPICS)} {rng.choice(TAILS) * (rng.random() < 0.6)}".strip(),
    }[kind]


class Table:
    """`cells` is the truth. The table shrinks until it fits `room`, a width and a height."""

    def __init__(self, rng: Random, font: str, room: tuple[float, float]):
        self.rng, self.font = rng, font
        self.size, self.ruling = rng.choice([7, 8, 9, 10]), rng.choice(RULINGS)
        self.pad = self.size * rng.choice([0.4, 0.6, 1, 1.5])
        self.leading = 1.15 * self.size
        self.spacing = self.size * rng.choice([0.1, 0.3, 0.5, 0.9])
        if self.ruling in ("grid", "rows", "tiles"):
            self.spacing += 0.25 * self.size
        self.settle = rng.choice([0, 0, 0.5, 1])  # where a short cell stands in a tall row
        self.leaders = self.ruling in ("heads", "verticals") and self.settle == 1 and rng.random() < 0.6
        self.by_column, self.underlined = rng.random() < 0.15, rng.random() < 0.6
        self.bold_header = rng.random() < 0.7 or self.ruling == "none"
        columns, rows = rng.randint(2, 9), rng.randint(3, 22)
        while True:
            self._invent(columns, rows)
            self._measure()
            if self.width > room[0] and columns > 1:
                columns -= 1
            elif self.height > room[1] and rows > 3:
                rows -= 1
            else:
                break

    def _invent(self, columns, rows):
        rng = self.rng
        wordy = columns > 1 and rng.random() < 0.2
        kinds = [rng.choice(FIGURES)] * columns if rng.random() < 0.5 else rng.choices(FIGURES, k=columns)
        if wordy:
            kinds = [*rng.sample(["date", "code", "state", "remark"], min(columns, 3)), *kinds[3:]]
        figures = rng.choice(["right", "right", "right", "centre"])
        aligns = [figures if kind in FIGURES else "left" for kind in kinds]
        self.cells, self.vertical = [], not wordy and rng.random() < 0.08
        self._invent_header(columns, aligns, wordy)
        row, blanks, dash = self.header_rows, rng.choice([0, 0, 0.1, 0.3]), rng.choice(["", "-", "..", "n/a"])
        empty = rng.randrange(1, columns - 1) if columns > 3 and rng.random() < 0.1 else None
        long, sections = rng.choice([0, 0, 0.3]), rng.random() < 0.25 and rows > 5
        labels = rng.choice([PLACES, TOPICS * 2, [str(year) for year in range(1995, 2020)]])
        for n in range(rows):
            if sections and n % 5 == 0:
                self.cells.append(Cell(row, 0, SECTIONS[n // 5 % 4], bold=self.bold_header))
                row += 1
            label = (
                f"{labels[n]} {rng.choice(TAILS)}"
                if rng.random() < long and not labels[n].isdigit()
                else labels[n]
            )
            self.cells.append(Cell(row, 0, label, indent=self.size * sections))
            for col, kind in enumerate(kinds):
                text = dash if rng.random() < blanks and col else invent_value(kind, rng)
                if text and col != empty:
                    self.cells.append(Cell(row, col + 1, text, align=aligns[col]))
            row += 1
        self.n_rows, self.n_cols = row, columns + 1

    def _invent_header(self, columns, aligns, wordy):
        rng, bold = self.rng, self.bold_header
        period = rng.choice([2, 2, 3]) if columns > 3 and not wordy and rng.random() < 0.45 else 0
        self.header_rows, centred = 1 + bool(period), rng.random() < 0.4
        years = not period and not wordy and rng.random() < 0.3
        names = [str(2011 + n) for n in range(columns)] if years else rng.sample(NAMES, columns)
        if rng.random() < 0.8:
            self.cells.append(
                Cell(0, 0, rng.choice(["Item", "Area", "Type of service"]), self.header_rows, bold=bold)
            )
        single = columns % period if period else columns
        groups = rng.sample(GROUPS, 5)
        for col in range(columns):
            align = "centre" if centred or self.vertical else aligns[col]
            if col < single:
                self.cells.append(
                    Cell(
                        0,
                        col + 1,
                        names[-1 - col] if period else names[col],
                        self.header_rows,
                        1,
                        align,
                        bold=bold,
                    )
                )
                continue
            group, place = divmod(col - single, period)
            self.cells.append(Cell(1, col + 1, names[place], align=align, bold=bold))
            if not place:
                self.cells.append(Cell(0, col + 1, groups[group], 1, period, "centre", bold=bold))

    def _font(self, cell):
        return BOLD[self.font] if cell.bold else self.font

    def _is_vertical(self, cell):
        return self.vertical and cell.col and cell.row + cell.row_span == self.header_rows

    def _measure(self):
        widths, heights = [0.0] * self.n_cols, [self.leading] * self.n_rows
        stub = self.size * self.rng.choice([13, 16, 24])
        for cell in sorted(self.cells, key=lambda cell: (cell.col_span, cell.row_span)):
            room = (
                stub if not cell.col or cell.row >= self.header_rows else self.size * 4.5 * cell.col_span**2
            )
            font = self._font(cell)
            cell.lines = (
                [cell.text] if self._is_vertical(cell) else simpleSplit(cell.text, font, self.size, room)
            )
            wide = max(stringWidth(line, font, self.size) for line in cell.lines) + cell.indent
            tall = len(cell.lines) * self.leading
            wide, tall = (tall, wide) if self._is_vertical(cell) else (wide, tall)
            span = range(cell.col, cell.col + cell.col_span)
            short = max(wide + 2 * self.pad - sum(widths[col] for col in span), 0)
            for col in span:
                widths[col] += short / cell.col_span
            last = cell.row + cell.row_span - 1
            heights[last] += max(tall - sum(heights[cell.row : last + 1]), 0)
        if self.rng.random() < 0.4 and self.n_cols > 2:
            widths[1:] = [max(width, sorted(widths[1:])[-2]) for width in widths[1:]]
        self.xs = [sum(widths[:n]) for n in range(self.n_cols + 1)]
        heights = [h + self.spacing + 0.4 * self.size * (n < self.header_rows) for n, h in enumerate(heights)]
        self.ys = [sum(heights[:n]) for n in range(self.n_rows + 1)]
        self.width, self.height = self.xs[-1], self.ys[-1]

    def draw(self, pdf, left, top):
        pdf.saveState()
        pdf.translate(left, top)
        pdf.setLineWidth(0.5)
        self._draw_ruling(pdf)
        pdf.setFillGray(0)
        for cell in sorted(self.cells, key=lambda c: (c.col, c.row) if self.by_column else (c.row, c.col)):
            self._draw_cell(pdf, cell)
        pdf.restoreState()

    def _boxes(self):
        covered = set()
        for cell in self.cells:
            covered |= {
                (cell.row + r, cell.col + c) for r in range(cell.row_span) for c in range(cell.col_span)
            }
        blanks = [
            Cell(r, c, "") for r in range(self.n_rows) for c in range(self.n_cols) if (r, c) not in covered
        ]
        for cell in (*self.cells, *blanks):
            x0, x1 = self.xs[cell.col], self.xs[cell.col + cell.col_span]
            yield cell, x0, -self.ys[cell.row], x1, -self.ys[cell.row + cell.row_span]

    def _draw_ruling(self, pdf):
        for cell, x0, top, x1, bottom in self._boxes():
            header = cell.row < self.header_rows
            if self.ruling == "grid" or (self.ruling == "boxed_header" and header):
                pdf.rect(x0, bottom, x1 - x0, top - bottom)
            elif self.ruling == "tiles":
                pdf.setFillGray(0.75 if header else 0.9)
                pdf.rect(x0 + 0.5, bottom + 0.5, x1 - x0 - 1, top - bottom - 1, stroke=0, fill=1)
            elif self.ruling == "stripes" and (header or (cell.row - self.header_rows) % 2):
                pdf.setFillGray(0.8 if header else 0.92)
                pdf.rect(x0, bottom, x1 - x0, top - bottom, stroke=0, fill=1)
            elif self.ruling == "rows":
                pdf.line(x0, bottom, x1, bottom)
            elif self.ruling == "verticals" and cell.col:
                pdf.line(x0, top, x0, bottom)
            if cell.col_span > 1 and self.underlined and self.ruling in ("heads", "verticals", "none"):
                pdf.line(x0 + 3, bottom, x1 - 3, bottom)
        if self.ruling in ("heads", "verticals"):
            pdf.lines([(0, -self.ys[n], self.width, -self.ys[n]) for n in (0, self.header_rows, -1)])

    def _draw_cell(self, pdf, cell):
        x0, x1 = self.xs[cell.col] + self.pad + cell.indent, self.xs[cell.col + cell.col_span] - self.pad
        top, bottom = self.ys[cell.row], self.ys[cell.row + cell.row_span]
        header, font = cell.row < self.header_rows, self._font(cell)
        margin = (self.spacing + 0.4 * self.size * header) / 2
        pdf.setFont(font, self.size)
        if self._is_vertical(cell):
            pdf.saveState()
            pdf.translate((x0 + x1) / 2 + 0.3 * self.size, margin - bottom)
            pdf.rotate(90)
            pdf.drawString(0, 0, cell.text)
            pdf.restoreState()
            return
        spare = bottom - top - 2 * margin - len(cell.lines) * self.leading
        y = top + margin + spare * (max(self.settle, 0.5 + self.underlined / 2) if header else self.settle)
        for n, line in enumerate(cell.lines):
            width = stringWidth(line, font, self.size)
            x = {"left": x0, "right": x1 - width, "centre": (x0 + x1 - width) / 2}[cell.align]
            baseline = -(y + n * self.leading + 0.85 * self.size)
            pdf.drawString(x, baseline, line)
        dots = int((x1 - x - width) / stringWidth(" .", font, self.size))
        if self.leaders and not cell.col and not header and cell.text not in SECTIONS and dots > 3:
            pdf.drawRightString(x1, baseline, " ." * dots)

    def truth(self):
        keys = ("row", "col", "row_span", "col_span", "text")
        return {"page": 1, "cells": [{key: getattr(cell, key) for key in keys} for cell in self.cells]}
