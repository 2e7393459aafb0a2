"""From a cell to the anchor that names it, and back."""

import math
from collections.abc import Callable, Sequence

from pdfexorcist_assets.model.correction import Anchor
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell, Grid
from pdfexorcist_assets.model.result import Voted

SLACK_POINTS = 2.0  # by which another version of an engine may move a cell's edge


class Misfit(Exception):
    """The document no longer is as the person saw it. The message says how."""


def squash(text: str) -> str:
    """Engines and their versions differ in spacing, which changes nothing that a person judged."""
    return "".join(text.split())


def reads(cell: Cell, text: str) -> bool:
    """Whether the cell has this text, or some engine read it there."""
    candidates = [cell.text, *(ballot.text for ballot in cell.ballots if ballot.text)]
    return squash(text) in map(squash, candidates)


def anchor_of(voted: Voted, cell: Cell) -> Anchor | None:
    """None for a cell that is printed nowhere, and in no row that a person added."""
    if cell.grid == FIELDS_GRID:
        name = next((field.name for field in voted.fields if field.cell.key == cell.key), None)
        per_page = sum(field.name == name for field in voted.fields) > 1
        return Anchor(page=cell.page if per_page else None, field=name) if name else None
    if cell.address:
        sheet = next((grid.sheet for grid in voted.grids if grid.page == cell.page), "")
        return Anchor(page=cell.page, sheet=sheet, address=cell.address)
    if cell.box is None:
        return Anchor(page=cell.page, added=cell.added, col=cell.col) if cell.added else None
    x, y = cell.box.centre
    return Anchor(page=cell.page, point=(round(x, 1), round(y, 1)))


def cells_at(grids: Sequence[Grid], anchor: Anchor) -> list[tuple[int, Cell]]:
    """The cells at an anchor, each with its grid's position in `grids`.

    A recipe's tables may share a region, so each grid can give one. Within a grid the boxes of a skewed
    scan overlap, and only the nearest counts: a neighbour with the same text must not take the correction.
    """
    found = []
    for position, grid in enumerate(grids):
        if anchor.added:
            found += [(position, c) for c in grid.cells if (c.added, c.col) == (anchor.added, anchor.col)]
        elif anchor.address:
            if _on_sheet(grid, anchor):
                found += [(position, cell) for cell in grid.cells if cell.address == anchor.address]
        elif anchor.point and grid.page == anchor.page and (cell := _nearest(grid, *anchor.point)):
            found.append((position, cell))
    return found


def fitting(
    grids: Sequence[Grid], anchor: Anchor, fits: Callable[[Grid, Cell], bool]
) -> list[tuple[int, Cell]]:
    """The cells at an anchor that are still as the person saw them. Raises Misfit if there is none."""
    found = cells_at(grids, anchor)
    if not found:
        raise Misfit("no table has a cell there")
    if kept := [(position, cell) for position, cell in found if fits(grids[position], cell)]:
        return kept
    raise Misfit(describe(found[0][1]))


def describe(cell: Cell) -> str:
    if cell.status == "corrected":
        return f"it was already corrected to “{cell.text}” by {cell.reason}"
    return f"the table has changed there, and reads “{cell.text}”"


def _on_sheet(grid: Grid, anchor: Anchor) -> bool:
    # The number comes first: the one sheet of a CSV file may be named for the file, which can be renamed.
    if anchor.page:
        return grid.page == anchor.page
    return not anchor.sheet or grid.sheet.casefold() == anchor.sheet.casefold()


def _nearest(grid: Grid, x: float, y: float) -> Cell | None:
    near = [
        (not cell.box.padded(-SLACK_POINTS).contains(x, y), math.dist(cell.box.centre, (x, y)), index)
        for index, cell in enumerate(grid.cells)
        if cell.box and cell.box.padded(SLACK_POINTS).contains(x, y)
    ]
    if not near:
        return None
    _, distance, index = min(near, key=lambda entry: entry[1])
    return grid.cells[index if distance <= SLACK_POINTS else min(near)[2]]
