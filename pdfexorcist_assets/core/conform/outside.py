"""Gives each row its values from outside the grid: a heading, the head of a page, a part of a header."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.conform.rows import Entry, PrintedRow
from pdfexorcist_assets.core.locate.drift import where
from pdfexorcist_assets.core.locate.header_match import leading_rows
from pdfexorcist_assets.core.text.picking import Picker
from pdfexorcist_assets.core.text.wording import quoted, share_a_word
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

_SOUGHT = {
    "heading": "no heading stands above",
    "page": "no text that heads the pages and changes stands above",
    "header": "no header fits",
}


def fill_outside(
    name: str, spec: "TableSpec", grids: Sequence[Grid], lines: Sequence[PrintedRow]
) -> list[Problem]:
    """`grids` are in reading order, with those that hold a text from outside the table."""
    pickers = {key: Picker(column) for key, column in spec.columns.items() if column.source in _SOUGHT}
    if not pickers:
        return []
    current = _Current(spec, pickers)
    blocks = {key: list(block) for key, block in groupby(lines, key=lambda line: id(line.grid))}
    for grid in grids:
        if grid.column in pickers:
            current.take(grid.column, grid.cells[0], grid.cells[0].text)
        elif block := blocks.get(id(grid)):
            current.open(block[0])
            for line in block:
                current.fill(line)
    return list(_lacking(name, spec, lines))


class _Current:
    """The text that holds for each column, as the rows go by."""

    def __init__(self, spec: "TableSpec", pickers: dict[str, Picker]) -> None:
        self.spec, self.pickers = spec, pickers
        self.entries: dict[str, Entry] = {}
        self.sections: set[str] = set()  # columns whose heading stands among the rows
        headings = (key for key in pickers if spec.columns[key].source == "heading")
        self.headings = sorted(headings, key=lambda key: not pickers[key].picks)

    def take(self, key: str, cell: Cell, text: str) -> None:
        self.entries[key] = Entry(cell, self.pickers[key].pick(text) or text)
        self.sections.discard(key)

    def open(self, line: PrintedRow) -> None:
        header = line.header
        for key in (
            key for key in self.pickers if self.spec.columns[key].source == "header" and header.bottom
        ):
            fitting = (p for p in header.columns if p.path and self.pickers[key].pick(p.text))
            self.entries.pop(key, None)
            if printed := next(fitting, None):
                doubted = (cell for cell in printed.path if cell.status == "unresolved")
                self.take(key, next(doubted, printed.path[0]), printed.text)
        # A sheet has no page around its grid: the titles are rows of it.
        for row in leading_rows(line.grid, header.top) if line.row[0].address else ():
            if len(titles := {cell for cell in row if cell.text}) == 1:
                self._head(titles.pop())

    def fill(self, line: PrintedRow) -> None:
        if line.role == "heading" and len(line.printed) == 1 and not line.skipped:
            self.sections.update(self._head(line.printed[0]))
        line.entries.update(self.entries)
        if line.role == "total":  # "Total for Goa" ends the section "Goa"
            for key in [key for key in self.sections if share_a_word(line.text, [self.entries[key].text])]:
                del self.entries[key]
                self.sections.remove(key)

    def _head(self, cell: Cell) -> list[str]:
        """A heading goes to the first column that it fits."""
        taker = [key for key in self.headings if self.pickers[key].pick(cell.text)][:1]
        for key in taker:
            self.take(key, cell, cell.text)
        return taker


def _lacking(name: str, spec: "TableSpec", lines: Sequence[PrintedRow]) -> Iterator[Problem]:
    for key, column in spec.columns.items():
        if column.source not in _SOUGHT or column.optional:
            continue
        if line := next((line for line in lines if line.role == "data" and key not in line.entries), None):
            asked = " or ".join(map(quoted, column.label)) or column.pattern
            what = f"nothing that fits {asked} stands above" if asked else _SOUGHT[column.source]
            advice = (
                "Change it to fit the printed text" if asked else "Find the text with a pattern or a label"
            )
            message = f"{where(line.grid)}, {name}, column {key}: {what} {quoted(line.text, 40)}. {advice}"
            yield Problem("missing_text", message, True, name, line.grid.page, line.box, key)
