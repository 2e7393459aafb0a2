"""Voted cells, as one page prints them."""

from dataclasses import dataclass
from enum import IntFlag
from typing import Literal, NamedTuple

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Ballot
from pdfexorcist_assets.model.structure import Structure

Status = Literal["verified", "corrected", "direct", "unresolved"]


class Evidence(IntFlag):
    NONE = 0
    CHARACTERS = 1
    PLACEMENT = 2
    INK = 4


# By their bits. Made now, since msgspec takes a slow path for a combination that did not exist at its start.
EVIDENCE = tuple(map(Evidence, range(8)))


class CellKey(NamedTuple):
    """Tells a cell from every other in its document."""

    page: int
    grid: int
    row: int
    col: int


class CellLine(NamedTuple):
    """One printed line of a cell, as it was read."""

    text: str
    box: Box


@dataclass(frozen=True, slots=True)
class Cell:
    page: int  # in a workbook, the sheet's number
    grid: int  # Grid.index; FIELDS_GRID for a field
    row: int
    col: int
    text: str  # as printed; the leading candidate when unresolved; "" for a blank
    status: Status
    box: Box | None = None  # on the original page
    ballots: tuple[Ballot, ...] = ()
    evidence: Evidence = Evidence.NONE
    row_span: int = 1
    col_span: int = 1
    methods: tuple[str, ...] = ()  # the layout methods that put it here
    opposed: tuple[str, ...] = ()  # those that put it elsewhere
    note: str = ""  # a footnote mark, kept apart from the text
    reason: str = ""  # why it is unresolved, or who corrected it and why
    indent: float = 0.0  # points from the table's leading edge to the start of the text
    size: float = 0.0  # of the font, in points
    bold: bool = False
    from_pixels: bool = False
    settled: bool = False  # the totals chose among its candidates, so they are no check of it
    address: str = ""  # in a spreadsheet, such as "B7"
    correction: str = ""  # the id of the entry in corrections.csv that gave its text
    struck: str = ""  # what is printed here and struck out, which `text` is without
    lines: tuple[CellLine, ...] = ()  # where in its box the text stands; none for a figure in a low row
    added: str = ""  # the id of the entry that added its row

    @property
    def key(self) -> CellKey:
        return CellKey(self.page, self.grid, self.row, self.col)

    @property
    def typist(self) -> str:
        """Who corrected it."""
        return self.reason.partition(": ")[0] if self.status == "corrected" else ""


FIELDS_GRID = -1


@dataclass(frozen=True, slots=True)
class Grid:
    """One table on one page. The cells, by row and then column, cover every place exactly once."""

    page: int
    index: int  # tells it from the other grids of its page
    cells: tuple[Cell, ...]
    box: Box | None = None
    header_rows: int = 0
    caption: str = ""
    notes: str = ""
    unclaimed: tuple[tuple[str, Box], ...] = ()  # text inside the table that no cell claimed
    table: str | None = None  # the recipe's table that it belongs to
    column: str = ""  # for text outside that table, as a grid of one cell: the column that takes it
    sheet: str = ""
    structure: Structure = Structure()
    rivals: tuple["Rival", ...] = ()  # of a table in doubt

    @property
    def n_rows(self) -> int:
        return max((cell.row + cell.row_span for cell in self.cells), default=0)

    @property
    def n_cols(self) -> int:
        return max((cell.col + cell.col_span for cell in self.cells), default=0)

    def matrix(self) -> list[list[Cell]]:
        """The cell at each row and column. A spanning cell stands in every place that it covers."""
        places = {
            (row, col): cell
            for cell in self.cells
            for row in range(cell.row, cell.row + cell.row_span)
            for col in range(cell.col, cell.col + cell.col_span)
        }
        cols = range(self.n_cols)
        return [[places[row, col] for col in cols] for row in range(self.n_rows)]


@dataclass(frozen=True, slots=True)
class Rival:
    """What a proposer that lost the vote made of the same words."""

    source: str
    grids: tuple[Grid, ...]  # several where it sees several tables
