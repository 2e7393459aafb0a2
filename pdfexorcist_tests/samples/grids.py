"""Voted grids written as text, for tests of the stages after the vote."""

from dataclasses import replace

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, Evidence, Grid
from pdfexorcist_assets.model.page import Ballot

ALL_EVIDENCE = Evidence.CHARACTERS | Evidence.PLACEMENT | Evidence.INK


def grid(rows, page=1, index=0, header_rows=1, **more):
    """Rows are lists, or lines with | between cells. A leading > indents; < extends the cell before."""
    if isinstance(rows, str):
        rows = [[text.strip() for text in line.split("|")] for line in rows.strip().splitlines()]
    cells = []
    for r, row in enumerate(rows):
        for c, text in enumerate(map(str, row)):
            if text == "<":
                cells[-1] = replace(cells[-1], col_span=cells[-1].col_span + 1)
                continue
            label = text.lstrip(">")
            box = Box(100 * c, 50 + 12 * r, 100 * c + 90, 62 + 12 * r)
            ballots = (Ballot(label, ("a", "b", "c", "d")),)
            indent = 10.0 * (len(text) - len(label))
            cells.append(
                Cell(page, index, r, c, label, "verified", box, ballots, ALL_EVIDENCE, indent=indent, size=10)
            )
    return Grid(page, index, tuple(cells), header_rows=header_rows, **more)


def changed(grid, row, col, **changes):
    cells = (replace(c, **changes) if (c.row, c.col) == (row, col) else c for c in grid.cells)
    return replace(grid, cells=tuple(cells))


def split(grid, row, col, *readings, **changes):
    """As when OCR engines read the cell differently."""
    ballots = tuple(Ballot(text, (f"ocr{n}",)) for n, text in enumerate(readings))
    unresolved = {"status": "unresolved", "evidence": Evidence.PLACEMENT, "from_pixels": True}
    return changed(grid, row, col, text=readings[0], ballots=ballots, **{**unresolved, **changes})
