"""Split a column or a row in two, by where its words are printed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pdfexorcist_assets.core.correct.anchors import Misfit, squash
from pdfexorcist_assets.core.correct.axes import Axis, with_cells
from pdfexorcist_assets.core.correct.merging import placed_by_a_person
from pdfexorcist_assets.core.correct.upright import Extent, Upright
from pdfexorcist_assets.model.grid import Cell, Grid


def track_extent(table: Upright, axis: Axis, track: int) -> Extent:
    if extent := table.extents(axis).get(track):
        return extent
    raise Misfit(f"that {axis.word} has no place of its own on the page")


def gaps(table: Upright, axis: Axis, track: int) -> list[Extent]:
    """Where a cut would part the track's words and cross none. A column's header may lie across it."""
    cells = [c for c in _within(table.grid, axis, track) if axis or c.row >= table.grid.header_rows]
    words = [index for cell in cells for index in table.within(table.box(cell))]
    if axis:
        return [(a[1], b[0]) for (a, _), (b, _) in pairwise(table.bands(words, axis))]
    spans, found = sorted(axis.extent(table.words[index]) for index in words), []
    reached = spans[0][1] if spans else 0.0
    for low, high in spans:
        found += [(reached, low)] * (low > reached)
        reached = max(reached, high)
    return found


def split(table: Upright, axis: Axis, track: int, cut: float) -> Grid:
    grid, (low, high) = table.grid, track_extent(table, axis, track)
    if not low < cut < high:
        raise Misfit(f"the cut lies outside the {axis.word}")
    cells: list[Cell] = []
    for cell in grid.cells:
        own = axis.tracks(cell)
        if track not in own:
            cells.append(axis.shifted(cell, own.start > track))
        elif len(own) > 1 or _lies_across(table, axis, cell, cut):
            cells.append(axis.put(cell, range(own.start, own.stop + 1)))
        else:
            first, second = _halves(table, axis, cell, cut)
            cells += [axis.put(first, own), axis.put(second, range(track + 1, track + 2))]
    return with_cells(grid, cells, grid.header_rows + bool(axis and track < grid.header_rows))


def _within(grid: Grid, axis: Axis, track: int) -> Iterator[Cell]:
    return (cell for cell in grid.cells if cell.box and axis.tracks(cell) == range(track, track + 1))


def _lies_across(table: Upright, axis: Axis, cell: Cell, cut: float) -> bool:
    """A header whose phrase reaches over the cut heads both columns."""
    if axis or cell.box is None or cell.row >= table.grid.header_rows:
        return False
    return any(low < cut < high for (low, high), _ in table.bands(table.within(table.box(cell)), axis))


def _halves(table: Upright, axis: Axis, cell: Cell, cut: float) -> Sequence[Cell]:
    if cell.box is None:
        return cell, replace(cell, text="")
    box = table.box(cell)
    (low, high), words = axis.extent(box), table.within(box)
    boxes = axis.between(box, min(low, cut), cut), axis.between(box, cut, max(high, cut))
    shares = [[i for i in words if (table.words[i].centre[axis] >= cut) == later] for later in (False, True)]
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
