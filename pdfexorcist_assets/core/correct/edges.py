"""Move an edge of a table: outward to take in printed lines or columns, inward to leave some out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pdfexorcist_assets.core.correct.anchors import Misfit
from pdfexorcist_assets.core.correct.tracks import Direction, with_cells, without
from pdfexorcist_assets.core.correct.upright import Extent, Upright
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.repair import SIDES, Side

MARGIN_EMS = 0.3  # around the words that are taken in
TEXT_CHARACTERS = 200


def moved_edge(table: Upright, side: Side, by: float) -> tuple[Grid, str]:
    """The table, and the text that it gained or lost."""
    direction, far = Direction(SIDES.index(side) % 2), SIDES.index(side) > 1
    old = table.bounds[SIDES.index(side)]
    low, high = sorted((old, old + by if far else old - by))
    strip = direction.between(table.bounds, low, high)
    grid, text = _grown(table, direction, far, strip) if by > 0 else _shrunk(table, direction, far, strip)
    if not text:
        raise Misfit(f"no {direction.word} lies between the edge and that place")
    box = enclosing(cell.box for cell in grid.cells if cell.box)
    changed = table.on_page(strip)
    stray = tuple(found for found in grid.unclaimed if not changed.contains(*found[1].centre))
    return replace(grid, box=box, unclaimed=stray), text[:TEXT_CHARACTERS]


def yielding(grid: Grid, taker: Grid) -> Grid | None:
    """What is left of a table where another has taken its words, so that none is published twice."""
    boxes = [cell.box for cell in taker.cells if cell.box]
    if not boxes or grid.table != taker.table:
        return grid
    area = enclosing(boxes)
    filled = [cell for cell in grid.cells if cell.text and cell.box]
    taken = {cell.key for cell in filled if cell.box and area.contains(*cell.box.centre)}
    if not taken:
        return grid
    if len(taken) == len(filled):
        return None
    for direction in (Direction.ROWS, Direction.COLUMNS):
        lost = {track for cell in filled if cell.key in taken for track in direction.tracks(cell)}
        if not any(lost.issuperset(direction.tracks(cell)) for cell in filled if cell.key not in taken):
            rest = without(grid, direction, lost)
            return replace(rest, box=enclosing(cell.box for cell in rest.cells if cell.box))
    raise Misfit("it would take a corner out of another table. Say first that the other is no table")


def _shrunk(table: Upright, direction: Direction, far: bool, strip: Box) -> tuple[Grid, str]:
    grid, (low, high) = table.grid, direction.extent(strip)
    extents = table.extents(direction)
    kept = [track for track, (start, end) in extents.items() if not low <= (start + end) / 2 <= high]
    if not kept:
        raise Misfit("that would leave nothing. Say that it is no table")
    if len(kept) == len(extents):
        return grid, ""
    gone = set(range(kept[-1] + 1, direction.count(grid)) if far else range(kept[0]))
    lost = (cell.text for cell in grid.cells if cell.text and gone.issuperset(direction.tracks(cell)))
    edge = extents[kept[-1]][1] if far else extents[kept[0]][0]

    def clipped(cell: Cell) -> Cell:
        """One that spans over the new edge ends there."""
        if cell.box is None or gone.isdisjoint(direction.tracks(cell)):
            return cell
        start, end = direction.extent(box := table.box(cell))
        return replace(
            cell, box=table.on_page(direction.between(box, *((start, edge) if far else (edge, end))))
        )

    return without(replace(grid, cells=tuple(map(clipped, grid.cells))), direction, gone), " ".join(
        " ".join(lost).split()
    ) or "blanks"


def _grown(table: Upright, direction: Direction, far: bool, strip: Box) -> tuple[Grid, str]:
    grid, words = (
        table.grid,
        [i for i in table.within(strip) if not table.bounds.contains(*table.words[i].centre)],
    )
    bands = table.bands(words, direction)
    if not bands:
        return grid, ""
    margin = MARGIN_EMS * max(table.page.words[index].size for index in words)
    (low, high), (start, end) = (
        direction.extent(strip),
        direction.extent(enclosing(table.words[i] for i in words)),
    )
    cuts = [(a[1] + b[0]) / 2 for (a, _), (b, _) in pairwise(bands)]
    cuts = [low, *cuts, end + margin] if far else [start - margin, *cuts, high]
    first, across = direction.count(grid) if far else 0, table.extents(direction.other)
    cells = [direction.shifted(cell, 0 if far else len(bands)) for cell in grid.cells]
    for track, ((_, own), extent) in enumerate(zip(bands, pairwise(cuts), strict=True), first):
        cells += _track(table, direction, track, direction.between(strip, *extent), own, across)
    # A line above a header is more of it. Above a table that has none, it is a row until someone says so.
    header_rows = grid.header_rows + len(bands) * bool(direction and not far and grid.header_rows)
    return with_cells(grid, cells, header_rows), table.text(words)


def _track(
    table: Upright,
    direction: Direction,
    track: int,
    box: Box,
    words: Sequence[int],
    across: dict[int, Extent],
) -> Iterator[Cell]:
    """The cells of a new row or column, one for each track that crosses it."""

    def crossing(index: int) -> int:
        at = table.words[index].centre[direction.other]
        return min(across, key=lambda t: max(across[t][0] - at, at - across[t][1]))

    # Words of a phrase stay together, even over several columns. Figures may be set as close as words.
    joined: set[int] = set()
    for _, phrase in table.bands(words, Direction.COLUMNS) if direction else ():
        if sum(not any(map(str.isalpha, table.page.words[index].text)) for index in phrase) < 2:
            joined.update(range(min(map(crossing, phrase)) + 1, max(map(crossing, phrase)) + 1))
    count = direction.other.count(table.grid)
    for start, stop in pairwise([*(t for t in range(count) if t not in joined), count]):
        own = [index for index in words if start <= crossing(index) < stop]
        edges = [edge for t in range(start, stop) for edge in across.get(t, ())]
        row, col = (track, start) if direction else (start, track)
        cell = table.cell(
            direction.other.between(box, min(edges), max(edges)) if edges else box, own, row, col
        )
        if not edges:  # beside a row that a person added, where nothing is printed
            beside = next(other for other in table.grid.cells if start in direction.other.tracks(other))
            cell = replace(cell, box=None, added=beside.added)
        yield direction.other.put(cell, range(start, stop))
