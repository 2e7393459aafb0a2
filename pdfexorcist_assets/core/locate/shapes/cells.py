"""What all shapes ask of cells and rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pdfexorcist_assets.model.geometry import enclosing
from pdfexorcist_assets.model.grid import Cell, CellLine
from pdfexorcist_assets.model.verdict import Problem

SHAPE = "shape"  # a Problem's kind
NO_ROW = -1

Cells = Sequence[Cell]


def is_printed(cell: Cell) -> bool:
    return bool(cell.text) or cell.status == "unresolved"


def blank(place: Cell) -> Cell:
    """Stands where a joined row has no printed cell, on the page and in the column of another."""
    return Cell(place.page, place.grid, NO_ROW, place.col, "", "verified")


def if_on_the_page(cell: Cell) -> Cell | None:
    return None if cell.row == NO_ROW else cell


def combined(cells: Cells, text: str) -> Cell:
    """One value from several cells. Where any is unresolved, the value stands on that one."""
    doubted = (cell for cell in cells if cell.status == "unresolved")
    return replace(next(doubted, cells[0]), text=text, lines=())


def printed_lines(cell: Cell) -> Sequence[CellLine]:
    """A corrected text, like a figure in a low row, is one line that fills its cell."""
    if cell.lines and " ".join(line.text for line in cell.lines) == cell.text:
        return cell.lines
    return [CellLine(cell.text, cell.box)] if cell.box and is_printed(cell) else []


def height_of(cells: Iterable[Cell]) -> float | None:
    """How far down the page the middle of their text is."""
    boxes = [line.box for cell in cells for line in printed_lines(cell)]
    return enclosing(boxes).centre[1] if boxes else None


def unsettled(cells: Cells, what: str) -> Problem:
    boxes = [cell.box for cell in cells if cell.box and cell.page == cells[0].page]
    message = f"Page {cells[0].page}: {what}. Repair the table, or approve it as it is"
    return Problem(SHAPE, message, page=cells[0].page, box=enclosing(boxes) if boxes else None)
