"""Says what a document strikes out. That is no fault, so it holds nothing."""

from collections.abc import Iterator
from itertools import groupby

from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.geometry import enclosing
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Problem


def struck_notices(voted: Voted) -> Iterator[Problem]:
    """One for each row or field that has struck text."""
    for grid in voted.grids:
        for _, cells in groupby((cell for cell in grid.cells if cell.struck), lambda cell: cell.row):
            yield _notice(list(cells), grid.table or "")
    yield from (_notice([field.cell], "") for field in voted.fields if field.cell.struck)


def _notice(cells: list[Cell], table: str) -> Problem:
    text, page, boxes = (
        " ".join(cell.struck for cell in cells),
        cells[0].page,
        [c.box for c in cells if c.box],
    )
    message = f"Page {page}: {quoted(text)} is struck out, and was left out"
    return Problem("struck", message, False, table, page, enclosing(boxes) if boxes else None, text)
