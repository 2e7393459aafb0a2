"""The cells that a network of rules closes: each word lies in the box of the nearest rules around it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.assembly import cell_runs, close_up
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.geometric.drafting import is_one_text
from pdfexorcist_assets.core.propose.proposal import PagePart
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Run
from pdfexorcist_assets.model.geometry import Box

OVERLAP_PT = 3.0  # by which two boxes may overlap and still be neighbours
NARROWEST_PT = 6.0  # of a row or a column that no box of its own shows
OVERHANG_EM = 1 / 3  # by which text may cross an edge and still be on one side of it


def boxed_cells(part: PagePart, box: Box, frame: Ruling) -> tuple[list[DraftCell], list[float]]:
    """The cells with text, and the dividers between their columns."""
    held = _words_by_box(part, box, frame)
    xs = _strips(((place.x0, place.x1) for place in held), [rule.at for rule in frame.down], box.x0, box.x1)
    ys = _strips(
        ((place.top, place.bottom) for place in held), [rule.at for rule in frame.across], box.top, box.bottom
    )
    x_middles, y_middles = ([(a + b) / 2 for a, b in strips] for strips in (xs, ys))
    x_edges, y_edges = ([start for start, _ in strips[1:]] for strips in (xs, ys))
    cells = []
    for place, indices in held.items():
        cols, rows = _covered(x_middles, place.x0, place.x1), _covered(y_middles, place.top, place.bottom)
        runs = cell_runs(part.page.words, indices)
        cells.append(DraftCell(rows.start, cols.start, runs, len(rows), len(cols)))
    heights = [run.y for cell in cells if cell.rows == 1 for run in cell.runs]
    cells = [own for cell in cells for own in _part_columns(cell, x_edges)]
    cells = [own for cell in cells for own in _part_rows(cell, y_edges, heights)]
    return cells, close_up(cells, x_edges)


def _words_by_box(part: PagePart, box: Box, frame: Ruling) -> dict[Box, list[int]]:
    held: dict[Box, list[int]] = defaultdict(list)
    walls_at: dict[float, list[float]] = {}
    across = frame.across
    for n in part.text:
        x, y = part.page.words[n].box.centre
        if not box.contains(x, y):
            continue
        if y not in walls_at:
            walls_at[y] = [box.x0, *frame.walls(y), box.x1]
        walls = walls_at[y]
        right = min(max(bisect_left(walls, x, 1, len(walls) - 1), 1), len(walls) - 1)
        level = bisect_left(across, (y,))
        above = (across[k] for k in range(level - 1, -1, -1))
        below = (across[k] for k in range(level, len(across)))
        top = next((rule.at for rule in above if rule.start <= x <= rule.end), box.top)
        bottom = next((rule.at for rule in below if rule.start <= x <= rule.end), box.bottom)
        held[Box(walls[right - 1], top, walls[right], bottom)].append(n)
    return held


def _strips(
    spans: Iterable[tuple[float, float]], rules: Sequence[float], start: float, end: float
) -> list[tuple[float, float]]:
    """The narrowest spans that do not overlap, and between them the spaces that rules mark."""
    kept: list[tuple[float, float]] = []
    for low, high in sorted(set(spans), key=lambda span: (span[1] - span[0], span)):
        if all(min(high, b) - max(low, a) <= OVERLAP_PT for a, b in kept):
            kept.append((low, high))
    for (_, low), (high, _) in pairwise([(start, start), *sorted(kept), (end, end)]):
        edges = sorted({low, high, *(at for at in rules if low < at < high)})
        kept += [(a, b) for a, b in pairwise(edges) if b - a >= NARROWEST_PT and high > low]
    return sorted(kept)


def _covered(middles: Sequence[float], low: float, high: float) -> range:
    first = min(bisect_left(middles, low), len(middles) - 1)
    return range(first, max(bisect_left(middles, high), first + 1))


def _part_columns(cell: DraftCell, edges: Sequence[float]) -> Iterator[DraftCell]:
    """Where a rule is left out of one row, text that keeps to both its sides is still two cells."""
    if cell.cols == 1:
        yield cell
        return
    last = cell.col + cell.cols - 1

    def touched(run: Run) -> range:
        slack = min(OVERHANG_EM * run.size, run.width / 2)
        first, end = bisect_left(edges, run.x0 + slack), bisect_left(edges, run.x1 - slack)
        return range(min(max(first, cell.col), last), min(max(end, cell.col), last) + 1)

    groups: list[DraftCell] = []
    for run in sorted(cell.runs):
        span = touched(run)
        if groups and span.start < groups[-1].col + groups[-1].cols:
            groups[-1].runs.append(run)
            groups[-1].cols = max(groups[-1].cols, span.stop - groups[-1].col)
        else:
            groups.append(DraftCell(cell.row, span.start, [run], cell.rows, len(span)))
    if len(groups) == 1:
        yield cell
        return
    for group in groups:
        group.runs.sort(key=lambda run: (round(run.y), run.x0))
    yield from groups


def _part_rows(cell: DraftCell, edges: Sequence[float], heights: Sequence[float]) -> Iterator[DraftCell]:
    """Rules that stop short of a column leave one tall cell there only if its text is one text."""
    if cell.rows == 1:
        yield cell
        return
    held: dict[int, list[Run]] = defaultdict(list)
    for run in cell.runs:
        held[min(max(bisect_left(edges, run.y), cell.row), cell.row + cell.rows - 1)].append(run)
    parts = [DraftCell(row, cell.col, runs, cols=cell.cols) for row, runs in sorted(held.items())]
    yield from [cell] if is_one_text(parts, heights) else parts
