"""Grids written with a pipe between cells. In a cell, < and ^ extend the one to the left and the one above;
a leading ? leaves it unresolved, a leading ! makes it bold, and each leading _ is a step of indent.
"""

from dataclasses import replace
from textwrap import dedent

from pdfexorcist_assets.core.check.declared_totals import declared_totals
from pdfexorcist_assets.core.check.totals import mark_totals, name_suspects
from pdfexorcist_assets.core.conform import conform, shape
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store.recipes import parse_recipe

DOCUMENT = Document("report.pdf", "report.pdf", "0" * 64, 1, "pdf", 1)


def grid(text, page=1, status="verified", **more):
    cells, owner = {}, {}
    for row, line in enumerate(dedent(text).strip("\n").rstrip(" \n").split("\n")):
        for col, mark in enumerate(part.strip() for part in line.split("|")):
            at = owner[row, col] = {"<": owner.get((row, col - 1)), "^": owner.get((row - 1, col))}.get(mark)
            if at:
                cells[at] = replace(cells[at], row_span=row - at[0] + 1, col_span=col - at[1] + 1)
                continue
            owner[row, col] = row, col
            state = "unresolved" if mark.startswith("?") else status
            indent = 8.0 * (len(mark) - len(mark.lstrip("_")))
            bold = mark.startswith("!")
            cells[row, col] = Cell(
                page, 0, row, col, mark.lstrip("?!_"), state, indent=indent, size=10, bold=bold
            )
    return Grid(page, 0, tuple(cells.values()), table="t", **more)


class Conformed:
    """The table `t`, from its keys and a text or a grid for each page."""

    def __init__(self, keys, *pages, top=""):
        self.recipe = parse_recipe(f"{top}\n[tables.t]\n{dedent(keys)}")
        grids = tuple(grid(page, n) if isinstance(page, str) else page for n, page in enumerate(pages, 1))
        tables, self.problems = conform(Voted(DOCUMENT, grids), self.recipe, mark_totals)
        self.table = tables[0]
        self.held = [problem for problem in self.problems if problem.blocking]
        self.checks = name_suspects(tables, declared_totals(tables, self.recipe))
        self.outcomes = {check.name: check.outcome for check in self.checks}
        self.faults = [f for check in self.checks for f in check.findings if f.outcome != "passed"]
        self.rows = [row.values for row in shape(tables, self.recipe)[0].rows]
