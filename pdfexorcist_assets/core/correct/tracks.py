"""Rows and columns as one thing, so that each repair is written once for both."""

from collections.abc import Iterable
from dataclasses import replace
from enum import IntEnum

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, Grid


class Direction(IntEnum):
    """Its value is the index of its leading edge in a Box. A *track* is one column or one row."""

    COLUMNS = 0
    ROWS = 1

    @property
    def other(self) -> "Direction":
        return Direction(1 - self)

    @property
    def word(self) -> str:
        return "row" if self else "column"

    def count(self, grid: Grid) -> int:
        return grid.n_rows if self else grid.n_cols

    def tracks(self, cell: Cell) -> range:
        return (
            range(cell.row, cell.row + cell.row_span) if self else range(cell.col, cell.col + cell.col_span)
        )

    def put(self, cell: Cell, tracks: range) -> Cell:
        if self:
            return replace(cell, row=tracks.start, row_span=len(tracks))
        return replace(cell, col=tracks.start, col_span=len(tracks))

    def shifted(self, cell: Cell, by: int) -> Cell:
        own = self.tracks(cell)
        return self.put(cell, range(own.start + by, own.stop + by))

    def extent(self, box: Box) -> tuple[float, float]:
        return box[self], box[self + 2]

    def between(self, box: Box, low: float, high: float) -> Box:
        return box._replace(top=low, bottom=high) if self else box._replace(x0=low, x1=high)


def with_cells(grid: Grid, cells: Iterable[Cell], header_rows: int | None = None) -> Grid:
    ordered = tuple(sorted(cells, key=lambda cell: (cell.row, cell.col)))
    return replace(grid, cells=ordered, header_rows=grid.header_rows if header_rows is None else header_rows)


def without(grid: Grid, direction: Direction, gone: set[int]) -> Grid:
    """A spanning cell stays as long as one of its tracks does."""
    places = {old: new for new, old in enumerate(t for t in range(direction.count(grid)) if t not in gone)}
    spans = ((cell, [places[t] for t in direction.tracks(cell) if t in places]) for cell in grid.cells)
    cells = (direction.put(cell, range(kept[0], kept[-1] + 1)) for cell, kept in spans if kept)
    return with_cells(
        grid, cells, sum(row in places for row in range(grid.header_rows)) if direction else None
    )
