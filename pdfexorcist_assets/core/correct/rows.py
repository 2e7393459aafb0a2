"""Add and drop rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.correct.anchors import Misfit, cells_at, fitting, reads, squash
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, Grid

NEW_ROW = "new"  # its own place, where an entry lists the ids of the rows that were added to its gap


def row_texts(grid: Grid, row: int) -> tuple[str, ...]:
    return tuple(cell.text for cell in grid.cells if cell.row == row)


def neighbour(grid: Grid, cell: Cell, below: bool) -> str:
    """The text on the far side of the gap in which a row is added; empty at the table's edge."""
    if cell.address:
        return ""  # A spreadsheet loses no row, and the next of a long one's may not be among the cells.
    row = cell.row + cell.row_span if below else cell.row - 1
    return grid.matrix()[row][cell.col].text if 0 <= row < grid.n_rows else ""


class RowEdits:
    """Gathers the row corrections against the grids as they were read, then applies them at once."""

    def __init__(self, grids: Sequence[Grid]) -> None:
        self.read = grids
        self._dropped: dict[int, set[int]] = defaultdict(set)
        self._added: dict[int, list[tuple[int, Cell, Correction]]] = defaultdict(list)

    def take(self, entry: Correction) -> None:
        if entry.action == "drop_row":
            self._drop(entry)
        else:
            self._add(entry)

    def adding(self, entry_id: str) -> Correction | None:
        return next((e for added in self._added.values() for _, _, e in added if e.id == entry_id), None)

    def added_with(self, entry: Correction) -> list[Correction]:
        """The rows that are added in the gap that this entry fills, from the top."""
        position, cell = cells_at(self.read, entry.anchor)[0]
        return [other for gap, _, other in self._added.get(position, ()) if gap == _gap(cell, entry)]

    def apply(self, grids: Sequence[Grid]) -> list[Grid]:
        edited = list(grids)
        for position in self._dropped.keys() | self._added.keys():
            edited[position] = _rebuild(grids[position], self._dropped[position], self._added[position])
        return [grid for position, grid in enumerate(edited) if grid.cells or not grids[position].cells]

    def _drop(self, entry: Correction) -> None:
        def fits(grid: Grid, cell: Cell) -> bool:
            row = [other for other in grid.cells if other.row == cell.row]
            if len(row) == len(entry.was) and all(map(reads, row, entry.was)):
                return True
            return squash("".join(other.text for other in row)) == squash("".join(entry.was))

        for position, cell in fitting(self.read, entry.anchor, fits):
            self._dropped[position].add(cell.row)

    def _add(self, entry: Correction) -> None:
        below = entry.action == "add_below"
        for position, cell in fitting(self.read, entry.anchor, lambda _, cell: reads(cell, entry.was[0])):
            grid = self.read[position]
            if len(entry.now) != grid.n_cols:
                raise Misfit(f"it adds {len(entry.now)} cells, and the table has {grid.n_cols} columns")
            gap = _gap(cell, entry)
            if squash(beyond := neighbour(grid, cell, below)) != squash(entry.was[1]):
                if _same(row_texts(grid, gap if below else gap - 1), entry.now):
                    continue  # The engines now read this row themselves.
                raise Misfit(f"the next row has changed, and reads “{beyond}”")
            added, order = self._added[position], entry.was[2:]
            # Two people who saw the same gap empty and both filled it add one row; one person may add twins.
            twins = (other for at, _, other in added if at == gap and _same(other.now, entry.now))
            if order or not any(other.who != entry.who for other in twins):
                following = order[order.index(NEW_ROW) + 1 :] if NEW_ROW in order else ()
                place = next(
                    (at for at, (_, _, other) in enumerate(added) if other.id in following), len(added)
                )
                added.insert(place, (gap, cell, entry))


def _gap(cell: Cell, entry: Correction) -> int:
    return cell.row + cell.row_span if entry.action == "add_below" else cell.row


def _same(these: Sequence[str], those: Sequence[str]) -> bool:
    return list(map(squash, these)) == list(map(squash, those))


def _rebuild(grid: Grid, dropped: set[int], added: list[tuple[int, Cell, Correction]]) -> Grid:
    matrix = grid.matrix()
    moved: dict[int, int] = {}  # a surviving row's new number
    new_rows: list[tuple[int, int, Cell, Correction]] = []
    for row in range(len(matrix) + 1):
        for gap, beside, entry in added:
            if gap == row:
                new_rows.append((len(moved) + len(new_rows), gap, beside, entry))
        if row < len(matrix) and row not in dropped:
            moved[row] = len(moved) + len(new_rows)

    cells = []
    for cell in grid.cells:
        if kept := [moved[row] for row in range(cell.row, cell.row + cell.row_span) if row in moved]:
            cells.append(replace(cell, row=kept[0], row_span=kept[-1] - kept[0] + 1))
    spanned = {
        (row, col)
        for cell in cells
        if cell.row_span > 1
        for row in range(cell.row, cell.row + cell.row_span)
        for col in range(cell.col, cell.col + cell.col_span)
    }
    unclaimed = grid.unclaimed
    for row, gap, beside, entry in new_rows:
        for col, text in enumerate(entry.now):
            if (row, col) not in spanned:
                like = matrix[beside.row][col]
                new = Cell(grid.page, grid.index, row, col, text, "corrected", reason=entry.credit)
                cells.append(
                    replace(new, indent=like.indent, size=like.size, correction=entry.id, added=entry.id)
                )
        typed = squash("".join(entry.now))
        unclaimed = tuple(
            (text, box)
            for text, box in unclaimed
            if not (squash(text) in typed and _in_gap(box, matrix, gap))
        )
    headers = [moved[row] for row in range(grid.header_rows) if row in moved]
    return replace(
        grid,
        cells=tuple(sorted(cells, key=lambda cell: (cell.row, cell.col))),
        header_rows=headers[-1] + 1 if headers else 0,
        unclaimed=unclaimed,
    )


def _in_gap(box: Box, matrix: list[list[Cell]], gap: int) -> bool:
    """Whether a box lies no further out than the rows on either side of the gap."""
    above = [cell.box.top for cell in matrix[gap - 1] if cell.box] if gap else []
    below = [cell.box.bottom for cell in matrix[gap] if cell.box] if gap < len(matrix) else []
    y = box.centre[1]
    return min(above, default=y) <= y <= max(below, default=y)
