"""Under a recipe, a shape is taken only where it gives the declared columns, and the printed ones do not."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfexorcist_assets.core.locate.continuation import SplitGrid, header_words
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher, leading_rows
from pdfexorcist_assets.core.locate.headers import Matrix
from pdfexorcist_assets.core.locate.shapes import Shaped, shaped
from pdfexorcist_assets.core.locate.shapes.cells import if_on_the_page, unsettled
from pdfexorcist_assets.model.grid import Cell, CellKey, Grid
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Problem

SAMPLE_ROWS = 3


class Reshaped(NamedTuple):
    """Plain grids of a table, whose cells are numbered anew."""

    grids: list[Grid]
    origins: dict[CellKey, Cell]  # by its new key, each cell at its place on the page

    def restore(self, table: Table) -> Table:
        """Corrections and the review page know a cell only by its place on the page."""

        def printed(cell: Cell | None) -> Cell | None:
            return if_on_the_page(self.origins.get(cell.key, cell)) if cell else None

        if not self.origins:
            return table
        return replace(table, rows=tuple(replace(r, cells=tuple(map(printed, r.cells))) for r in table.rows))


def shaped_grids(grids: Sequence[Grid], matcher: HeaderMatcher) -> tuple[list[Grid], list[Problem]]:
    """Those that make up the declared table, if some do so only by their shape; and the shapes in doubt."""
    chains, problems = _fitting(grids, matcher)
    taken = {(g.page, g.index): g for chain in chains for piece in chain for g in piece.grids}
    headers = [_header(grid) for grid in taken.values() if grid.header_rows]
    left = [grid for grid in grids if (grid.page, grid.index) not in taken and _header(grid) in headers]
    what = "a table has the header of a part of the declared one, and could not be joined to it"
    strays = [unsettled(grid.cells, what) for grid in left]
    return [grid for grid in grids if (grid.page, grid.index) in taken], strays if taken else problems


def _header(grid: Grid) -> list[str]:
    return header_words(leading_rows(grid, 1))


def reshaped(grids: Sequence[Grid], matcher: HeaderMatcher) -> Reshaped:
    own = [grid for grid in grids if not grid.column]
    chains, _ = _fitting(own, matcher)
    if sum(len(piece.grids) for chain in chains for piece in chain) < len(own):
        return Reshaped(list(grids), {})
    origins: dict[CellKey, Cell] = {}
    plain = {
        (p.grid.page, p.grid.index): _as_grid(p, chain[0].header, origins) for chain in chains for p in chain
    }
    kept = (grid if grid.column else plain.get((grid.page, grid.index)) for grid in grids)
    return Reshaped([grid for grid in kept if grid], origins)


def _fitting(grids: Sequence[Grid], matcher: HeaderMatcher) -> Shaped:
    if all(_fits(grid, matcher) for grid in grids if grid.header_rows):
        return Shaped([], [])
    unsure: list[Problem] = []
    for expected in (False, True):
        tables, problems = shaped(grids, expected)
        unsure = unsure if expected else problems
        fitting = [
            c
            for c in tables
            if _fits(_as_grid(replace(c[0], body=c[0].body[:SAMPLE_ROWS]), c[0].header, {}), matcher)
        ]
        if not all(_fits(chain[0].grid, matcher) for chain in fitting):
            return Shaped(fitting, [])
    return Shaped([], unsure)


def _fits(grid: Grid, matcher: HeaderMatcher) -> bool:
    header = matcher.find(grid)
    return header is not None and header.likeness == 1


def _as_grid(piece: SplitGrid, header: Matrix, origins: dict[CellKey, Cell]) -> Grid:
    rows, grid = [*header, *piece.body], piece.grid
    taken: set[tuple[int, int]] = set()
    cells = []
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if (r, c) in taken:
                continue
            width = next((n for n, other in enumerate(row[c:]) if other is not cell), len(row) - c)
            height = 1
            while r + height < len(rows) and all(other is cell for other in rows[r + height][c : c + width]):
                height += 1
            taken.update((r + down, c + across) for down in range(height) for across in range(width))
            cells.append(
                replace(cell, page=grid.page, grid=grid.index, row=r, col=c, row_span=height, col_span=width)
            )
            origins[cells[-1].key] = cell
    return replace(grid, cells=tuple(cells), header_rows=len(header))
