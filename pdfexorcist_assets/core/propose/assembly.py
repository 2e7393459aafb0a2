"""A draft from cells whose rows and columns a proposer has settled by its own evidence."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.contrast import header_height
from pdfexorcist_assets.core.propose.draft import Columns, Draft, DraftCell
from pdfexorcist_assets.core.propose.geometric.columns.tracks import Track
from pdfexorcist_assets.core.propose.geometric.drafting import framed, own_ruling, span_body
from pdfexorcist_assets.core.propose.geometric.header.levels import header_cells
from pdfexorcist_assets.core.propose.proposal import PagePart
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Run, bounds, by_level, make_run, runs_of, to_lines
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Word

RUN_GAP_EM = 0.9  # wider than a space
WALL_PT = 3.0  # from a divider to the rule that it stands for


def cell_runs(words: Sequence[Word], indices: Sequence[int]) -> list[Run]:
    """The words of one cell, line by line, parted at wide gaps."""
    if len(indices) == 1:
        return [make_run(words, indices)]
    runs = []
    for level in by_level(
        [(words[n].box.centre[1], words[n].size, n) for n in indices if not words[n].angle]
    ):
        level.sort(key=lambda n: words[n].box.x0)
        starts = [
            k
            for k, (a, b) in enumerate(pairwise(level), 1)
            if words[b].box.x0 - words[a].box.x1 > RUN_GAP_EM * words[b].size
        ]
        runs += [make_run(words, level[start:stop]) for start, stop in pairwise((0, *starts, len(level)))]
    for angle, way in ((90, 1), (270, -1)):
        turned = [
            (way * words[n].box.centre[0], words[n].size, n) for n in indices if words[n].angle == angle
        ]
        lines = [sorted(level, key=lambda n: -way * words[n].box.top) for level in by_level(turned)]
        if lines:
            runs.append(make_run(words, [n for line in lines for n in line]))
    return runs


def close_up(cells: Sequence[DraftCell], xs: Sequence[float]) -> list[float]:
    """Renumber the cells without the rows and columns that none needs. Returns the dividers that remain."""
    rows = _needed([range(cell.row, cell.row + cell.rows) for cell in cells])
    cols = _needed([range(cell.col, cell.col + cell.cols) for cell in cells])
    for cell in cells:
        row, col = bisect_left(rows, cell.row), bisect_left(cols, cell.col)
        cell.rows = bisect_left(rows, cell.row + cell.rows) - row
        cell.cols = bisect_left(cols, cell.col + cell.cols) - col
        cell.row, cell.col = row, col
    return [xs[col - 1] for col in cols[1:]]


def _needed(spans: Sequence[range]) -> list[int]:
    kept: set[int] = set()
    for span in sorted(set(spans), key=lambda span: (len(span), span.start)):
        if kept.isdisjoint(span):
            kept.add(span.start)
    return sorted(kept)


def assemble(
    part: PagePart, cells: Sequence[DraftCell], dividers: Sequence[float], header_rows: int
) -> Draft | None:
    """From cells with their spans. None if two of them claim one place."""
    places = [place for cell in cells for place in cell.places]
    body = [cell for cell in cells if cell.row >= header_rows]
    if not body or len(set(places)) < len(places):
        return None
    head = to_lines(run for cell in cells if cell.row < header_rows for run in cell.runs)
    lines = (*head, *to_lines(run for cell in body for run in cell.runs))
    extent = bounds(runs_of(lines))
    ruling = own_ruling(lines, part.ruling)
    box = framed(extent, ruling)
    columns = _columns(cells, header_rows, dividers, extent, ruling)
    return Draft(
        box, lines, len(head), header_rows, columns, _row_edges(cells, box, ruling), tuple(cells), ruling
    )


def assemble_plain(
    part: PagePart, cells: Sequence[DraftCell], dividers: Sequence[float], header_rows: int | None = None
) -> Draft | None:
    """From cells of one place each. The reach of names and labels is read from their position."""
    height = header_height(part, cells) if header_rows is None else header_rows
    body = [cell for cell in cells if cell.row >= height]
    if not body:
        return None
    words, every = part.page.words, to_lines(run for cell in cells for run in cell.runs)
    ruling = own_ruling(every, part.ruling)
    columns = _columns(body, height, dividers, bounds(runs_of(every)), ruling)
    named = {n for cell in cells if cell.row < height for run in cell.runs for n in run.words}
    head = to_lines(PagePart(part.page, ruling, sorted(named)).runs)
    names, levels = header_cells(head, columns, ruling, words)
    for cell in body:
        cell.row += levels - height
    return assemble(part, [*names, *span_body(body, columns, ruling)], dividers, levels)


def _columns(
    cells: Sequence[DraftCell], header_rows: int, dividers: Sequence[float], extent: Box, ruling: Ruling
) -> Columns:
    held: list[list[Run]] = [[] for _ in range(len(dividers) + 1)]
    for cell in cells:
        if cell.cols == 1 and cell.row >= header_rows:
            held[cell.col] += cell.runs
    lefts, rights, numeric = [], [], []
    for runs, (x0, x1) in zip(held, pairwise((extent.x0, *dividers, extent.x1)), strict=True):
        third = (x1 - x0) / 3
        lefts.append(min(max(min((run.x0 for run in runs), default=x0 + third), x0), x1))
        rights.append(max(min(max((run.x1 for run in runs), default=x1 - third), x1), lefts[-1]))
        numeric.append(Track(x0, x1, runs).numeric)
    ruled = tuple(any(abs(rule.at - x) <= WALL_PT for rule in ruling.down) for x in dividers)
    return Columns(tuple(lefts), tuple(rights), tuple(dividers), ruled, tuple(numeric))


def _row_edges(cells: Sequence[DraftCell], box: Box, ruling: Ruling) -> tuple[float, ...]:
    count = max(cell.row + cell.rows for cell in cells)
    heights: list[list[float]] = [[] for _ in range(count)]
    for cell in sorted(cells, key=lambda cell: cell.rows):
        if cell.rows == 1 or not heights[cell.row]:
            heights[cell.row] += (run.y for run in cell.runs)
    edges = [box.top]
    for upper, lower in pairwise(heights):
        above, below = max(upper, default=edges[-1]), min(lower, default=edges[-1])
        rule = max(ruling.between(above, below), key=lambda rule: rule.length, default=None)
        edges.append(max(rule.at if rule else (above + below) / 2, edges[-1]))
    return (*edges, max(box.bottom, edges[-1]))
