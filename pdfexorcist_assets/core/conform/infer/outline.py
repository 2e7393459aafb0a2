"""The level and parent of each row, where the indents of the labels show any."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from pdfexorcist_assets.core.conform.indents import indent_ranks, is_deeper
from pdfexorcist_assets.core.text.labels import mentions_total
from pdfexorcist_assets.model.grid import Cell, Grid

Place = tuple[int, int | None]  # the level, and the index of the row that it is indented under


def outline(labels: Sequence[Cell], headings: Sequence[bool], grids: Sequence[Grid]) -> list[Place]:
    ranks = _label_ranks(labels, headings, grids)
    if not any(ranks):
        return [(0, None)] * len(labels)
    places: list[Place] = []
    open_rows: list[int] = []
    for index, (cell, rank) in enumerate(zip(labels, ranks, strict=True)):
        is_total = mentions_total(cell.text)
        has_children = index + 1 < len(labels) and ranks[index + 1] > rank
        # A total is often set in further than the rows that it adds up, and is no child of the last one.
        set_in = is_total and open_rows and rank > ranks[open_rows[-1]] and not has_children
        if places and (not cell.text or cell is labels[index - 1] or set_in):
            places.append(places[-1])
            continue
        peer = None
        while open_rows and rank <= ranks[open_rows[-1]]:
            peer = open_rows.pop()
        places.append((len(open_rows), open_rows[-1] if open_rows else None))
        # Or it is set out under them, and is no parent of the next ones.
        closes = is_total and peer is not None and (headings[peer] or ranks[peer] > rank)
        if cell.text and not (closes and ranks[index - 1] > rank):
            open_rows.append(index)
    return places


def _label_ranks(labels: Sequence[Cell], headings: Sequence[bool], grids: Sequence[Grid]) -> list[int]:
    """A heading that starts further in than the row under it is centred, and is of the outermost level."""
    centred = {
        index
        for index, (cell, below) in enumerate(pairwise(labels))
        if headings[index] and below.text and cell.key[:2] == below.key[:2] and is_deeper(cell, below)
    }
    printed = {index: cell for index, cell in enumerate(labels) if cell.text and index not in centred}
    cells = list(printed.values())
    if len({cell.indent for cell in cells}) < 2 or not _flush_left(cells):
        return [0] * len(labels)
    ranks = dict(zip(printed, _ranks(cells, {(grid.page, grid.index): grid for grid in grids}), strict=True))
    return [ranks.get(index, 0) for index in range(len(labels))]


def _ranks(labels: Sequence[Cell], grids: Mapping[tuple[int, int], Grid]) -> list[int]:
    heads = {
        (cell.page, cell.grid, cell.col): cell.indent
        for grid in grids.values()
        for cell in grid.cells[: grid.header_rows * grid.n_cols]
        if cell.text and cell.row < grid.header_rows
    }
    places = [(cell.page, cell.grid, cell.col) for cell in labels]
    edges = [box.x0 if (box := grids[cell.page, cell.grid].box) else 0.0 for cell in labels]
    headed = all(place in heads for place in places)
    return indent_ranks(labels, [heads.get(place, 0.0) for place in places], edges, headed)


def _flush_left(labels: Sequence[Cell]) -> bool:
    """Centred and right-aligned labels start anywhere, and that means nothing."""
    lines = [(cell.indent, cell.lines[0].box.width) for cell in labels if cell.lines]
    if len({round(width) for _, width in lines}) < 2:
        return True
    lefts = _aligned(indent for indent, _ in lines)
    return all(lefts >= _aligned(indent + share * width for indent, width in lines) for share in (0.5, 1))


def _aligned(positions: Iterable[float]) -> int:
    """How many pairs lie within about a point of each other."""
    counts = Counter(map(round, positions))
    return sum(n * (n + counts[point - 1] + counts[point + 1]) for point, n in counts.items())
