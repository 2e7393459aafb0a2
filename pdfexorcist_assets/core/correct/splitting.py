"""Split a column or a row in two, by where its words are printed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pdfexorcist_assets.core.correct.anchors import Misfit, squash
from pdfexorcist_assets.core.correct.merging import placed_by_a_person
from pdfexorcist_assets.core.correct.tracks import Direction, with_cells
from pdfexorcist_assets.core.correct.upright import Extent, Upright
from pdfexorcist_assets.model.grid import Cell, Grid


def track_extent(table: Upright, direction: Direction, track: int) -> Extent:
    if extent := table.extents(direction).get(track):
        return extent
    raise Misfit(f"that {direction.word} has no place of its own on the page")


def gaps(table: Upright, direction: Direction, track: int) -> list[Extent]:
    """Where a cut would part the track's words and cross none. A column's header may lie across it."""
    cells = [c for c in _within(table.grid, direction, track) if direction or c.row >= table.grid.header_rows]
    words = [index for cell in cells for index in table.within(table.box(cell))]
    if direction:
        return [(a[1], b[0]) for (a, _), (b, _) in pairwise(table.bands(words, direction))]
    spans, found = sorted(direction.extent(table.words[index]) for index in words), []
    reached = spans[0][1] if spans else 0.0
    for low, high in spans:
        found += [(reached, low)] * (low > reached)
        reached = max(reached, high)
    return found


def split(table: Upright, direction: Direction, track: int, cut: float) -> Grid:
    grid, (low, high) = table.grid, track_extent(table, direction, track)
    if not low < cut < high:
        raise Misfit(f"the cut lies outside the {direction.word}")
    cells: list[Cell] = []
    for cell in grid.cells:
        own = direction.tracks(cell)
        if track not in own:
            cells.append(direction.shifted(cell, own.start > track))
        elif len(own) > 1 or _lies_across(table, direction, cell, cut):
            cells.append(direction.put(cell, range(own.start, own.stop + 1)))
        else:
            first, second = _halves(table, direction, cell, cut)
            cells += [direction.put(first, own), direction.put(second, range(track + 1, track + 2))]
    return with_cells(grid, cells, grid.header_rows + bool(direction and track < grid.header_rows))


def _within(grid: Grid, direction: Direction, track: int) -> Iterator[Cell]:
    return (cell for cell in grid.cells if cell.box and direction.tracks(cell) == range(track, track + 1))


def _lies_across(table: Upright, direction: Direction, cell: Cell, cut: float) -> bool:
    """A header whose phrase reaches over the cut heads both columns."""
    if direction or cell.box is None or cell.row >= table.grid.header_rows:
        return False
    return any(low < cut < high for (low, high), _ in table.bands(table.within(table.box(cell)), direction))


def _halves(table: Upright, direction: Direction, cell: Cell, cut: float) -> Sequence[Cell]:
    if cell.box is None:
        return cell, replace(cell, text="")
    box = table.box(cell)
    (low, high), words = direction.extent(box), table.within(box)
    boxes = direction.between(box, min(low, cut), cut), direction.between(box, cut, max(high, cut))
    shares = [
        [i for i in words if (table.words[i].centre[direction] >= cut) == later] for later in (False, True)
    ]
    halves = [
        replace(table.cell(own, share, cell.row, cell.col), row_span=cell.row_span, col_span=cell.col_span)
        for own, share in zip(boxes, shares, strict=True)
    ]
    if not all(shares):  # nothing to part, so the cell stays as it is, with any correction
        side = bool(shares[1])
        halves[side] = replace(placed_by_a_person(cell), box=halves[side].box)
    elif cell.status == "corrected":
        raise Misfit(f"“{cell.text}” was typed by a person. Undo that first")
    elif Counter(squash(halves[0].text + halves[1].text)) != Counter(squash(cell.text)):
        reason = "its words could not be told from those of the cells around it"
        halves = [replace(half, status="unresolved", reason=reason) for half in halves]
    return halves
