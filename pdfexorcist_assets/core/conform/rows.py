"""The printed rows of a table's grids, with each cell under the name of its declared column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from pdfexorcist_assets.core.locate.drift import drift, is_reworded, where
from pdfexorcist_assets.core.locate.header_match import Header, HeaderMatcher, Printed, last_filled_rows
from pdfexorcist_assets.core.locate.headers import is_amount, numbers_the_columns
from pdfexorcist_assets.core.text.units import split_unit
from pdfexorcist_assets.core.text.wording import fold, quoted
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import Cell, Grid, Status
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

_UNIT = re.compile(r"[(\[].*[)\]]|[$€£¥₹%]", re.DOTALL)


class Entry(NamedTuple):
    cell: Cell
    text: str  # the cell's own, or that of all the cells that one value is printed in


@dataclass(slots=True)
class PrintedRow:
    grid: Grid
    header: Header
    row: Sequence[Cell]  # as printed, ignored columns included
    number: int  # of the row in its grid
    entries: dict[str, Entry]  # lacks the columns that this grid does not print
    turned: list[tuple[Entry, Entry]] = field(default_factory=list)  # header and value, to unpivot
    role: Literal["data", "total", "heading"] = "data"
    skipped: bool = False  # by the recipe
    level: int = 0
    parent: int | None = None

    @property
    def printed(self) -> list[Cell]:
        """Each cell that starts in this row and has text."""
        return [c for col, c in enumerate(self.row) if c.text and c.col == col and c.row == self.number]

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.printed)

    @property
    def box(self) -> Box | None:
        boxes = [cell.box for cell in self.printed if cell.box]
        return enclosing(boxes) if boxes else None


def read_lines(name: str, spec: "TableSpec", grids: Sequence[Grid]) -> tuple[list[PrintedRow], list[Problem]]:
    reader = _RowReader(name, spec)
    lines = [line for grid in grids if not grid.column for line in reader.lines(grid)]
    return lines, reader.problems


def joined(first: Entry, second: Entry) -> Entry:
    """One value from two cells. Where either is unresolved, the entry stands on that one."""
    if first.cell.status == "unresolved" or (first.text and second.cell.status != "unresolved"):
        return Entry(first.cell, f"{first.text} {second.text}".strip())
    return Entry(second.cell, f"{first.text} {second.text}".strip())


class _RowReader:
    def __init__(self, name: str, spec: "TableSpec") -> None:
        self.name, self.spec = name, spec
        self.matcher = HeaderMatcher(spec)
        self.problems: list[Problem] = []
        self.reported: set[tuple[str, str]] = set()
        self.previous: tuple[Header, int] | None = None  # and the width of its grid
        self.header_rows: set[tuple[str, ...]] = set()

    def lines(self, grid: Grid) -> Iterator[PrintedRow]:
        matrix = grid.matrix()
        if not matrix:
            return
        continues = self.previous is not None
        header = self._header(grid, matrix)
        for problem in drift(self.name, grid, header, self.matcher):
            if (problem.kind, problem.subject) not in self.reported:
                self.reported.add((problem.kind, problem.subject))
                self.problems.append(problem)
        self.previous = header, len(matrix[0])
        self.header_rows.update(map(_wording, matrix[header.top : header.bottom]))
        start = header.bottom
        while 0 < start < len(matrix) and _explains_the_header(matrix[start]):
            self.header_rows.add(_wording(matrix[start]))
            start += 1
        turned = [(Entry(p.path[-1], self.matcher.turned_text(p)), p) for p in header.turned]
        for number, row in enumerate(matrix):
            if header.top <= number < start or _wording(row) in self.header_rows:
                continue
            line = PrintedRow(grid, header, row, number, {})
            self._fill(line, turned)
            entries = (*line.entries.values(), *(value for _, value in line.turned))
            if not line.printed and not any(entry.cell.status == "unresolved" for entry in entries):
                continue
            # Above the header stands a title, unless it has all the figures of a row.
            if number >= start or (continues and self._is_full(line)):
                yield line
            elif self._is_full(line):
                self._report("passed_over", line, f"{quoted(line.text)} stands above the header, like a row")

    def _header(self, grid: Grid, matrix: list[list[Cell]]) -> Header:
        found = self.matcher.find(grid)
        if found and 2 * found.matched > len(self.matcher.required):
            return found
        if found and found.missing and is_reworded(found, self.matcher):
            return found
        headless = self._headless(grid)
        if headless and not self._is_wording_over_figures(matrix, headless):
            return headless
        return found or self.matcher.as_laid_out(grid)

    def _headless(self, grid: Grid) -> Header | None:
        """A grid without a header has the columns of the one before, or else those declared, in order."""
        if self.previous:
            return replace(self.previous[0], top=0, bottom=0) if self.previous[1] == grid.n_cols else None
        if grid.cells[0].address:
            return None  # no anchor vouches for a sheet, so the order of its columns would be a guess
        cols, names = sorted(last_filled_rows(grid)), list(self.matcher.columns)
        if self.spec.unpivot or len(cols) != len(names) or not any(map(self._holds_figures, names)):
            return None
        first = [cell for cell in grid.cells if cell.row == 0 and cell.text]
        if grid.header_rows and all(cell.bold for cell in first):
            return None  # such as years
        return Header(0, 0, {name: Printed((col,), ()) for name, col in zip(names, cols, strict=True)})

    def _is_wording_over_figures(self, matrix: list[list[Cell]], header: Header) -> bool:
        """Whether the first row has words in every column of figures, and so is a header of other wording."""
        columns = [p for n, p in header.named.items() if self._holds_figures(n)] + list(header.turned)
        texts = [" ".join(matrix[0][col].text for col in printed.cols) for printed in columns]
        single = all(matrix[0][printed.cols[0]].col_span <= len(printed.cols) for printed in columns)
        worded = (any(map(str.isalpha, text)) and not is_amount(text) for text in texts)
        return bool(texts) and single and all(worded)

    def _holds_figures(self, name: str) -> bool:
        return self.spec.columns[name].numeric and name not in self.spec.levels

    def _is_full(self, line: PrintedRow) -> bool:
        required = {n: e.text for n, e in line.entries.items() if not self.spec.columns[n].optional}
        figures = [text for name, text in required.items() if self._holds_figures(name)]
        return all(required.values()) and bool(figures) and all(map(is_amount, figures))

    def _fill(self, line: PrintedRow, turned: list[tuple[Entry, Printed]]) -> None:
        owners: dict[int, bool] = {}  # of a cell across columns: whether its first column holds figures
        columns: list[tuple[str | Entry, Printed]] = [*line.header.named.items(), *turned]
        for key, printed in sorted(columns, key=lambda column: column[1].cols):
            figures = not isinstance(key, str) or self._holds_figures(key)
            entries = [self._entry(line, col, figures, owners) for col in printed.cols]
            if len(entries) > 1 and figures and sum(is_amount(entry.text) for entry in entries) > 1:
                self._report("misplaced", line, f"there are two figures under {quoted(printed.text)}")
            entry = entries[0]
            for further in entries[1:]:
                entry = joined(entry, further)
            if isinstance(key, str):
                line.entries.update(self._with_unit(key, entry))
            else:
                line.turned.append((key, entry))

    def _with_unit(self, key: str, entry: Entry) -> dict[str, Entry]:
        takes = self.spec.columns[key].unit
        number, unit = split_unit(entry.text) if takes else (entry.text, "")
        kept = {takes: Entry(entry.cell, unit)} if isinstance(takes, str) else {}
        return {key: Entry(entry.cell, number), **kept}

    def _entry(self, line: PrintedRow, col: int, figures: bool, owners: dict[int, bool]) -> Entry:
        """A spanning cell belongs to its first column. A label holds for every row of it, an amount once."""
        cell = line.row[col]
        if cell.col_span == cell.row_span == 1:
            return Entry(cell, cell.text)
        taken = cell.col in owners
        if taken and figures and owners[cell.col] and is_amount(cell.text) and not _one_column(line, cell):
            self._report("misplaced", line, f"{quoted(cell.text)} lies across two columns of figures")
        owners.setdefault(cell.col, figures)
        from_header = cell.row < line.header.bottom <= line.number
        if taken or from_header or (figures and col and cell.row < line.number):
            status: Status = "direct" if cell.status == "direct" else "verified"
            return Entry(Cell(cell.page, cell.grid, line.number, col, "", status), "")
        return Entry(cell, cell.text)

    def _report(self, kind: str, line: PrintedRow, what: str) -> None:
        message = f"{where(line.grid)}, {self.name}: {what}. Correct the row, or draw the table's area"
        self.problems.append(Problem(kind, message, table=self.name, page=line.grid.page, box=line.box))


def _one_column(line: PrintedRow, cell: Cell) -> bool:
    cols = set(range(cell.col, cell.col + cell.col_span))
    return any(cols <= set(printed.cols) for printed in (*line.header.named.values(), *line.header.turned))


def _wording(row: Sequence[Cell]) -> tuple[str, ...]:
    return tuple(fold(cell.text) for cell in row)


def _explains_the_header(row: Sequence[Cell]) -> bool:
    """Units or the columns' numbers, as in "(tonnes)" or "(1) (2) (3) (4)"."""
    texts = [cell.text for cell in row if cell.text]
    units = all(_UNIT.fullmatch(text) and not is_amount(text) for text in texts)
    return bool(texts) and (units or (numbers_the_columns(row) and texts[0].strip("(). ") == "1"))
