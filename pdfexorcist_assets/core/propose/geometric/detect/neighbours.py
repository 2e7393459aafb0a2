"""Tell two tables that stand side by side from one wide table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.geometric.detect.zones import flows
from pdfexorcist_assets.core.propose.runs import Run, runs_of, to_lines
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

APART_EM = 1.5  # the least white between two tables
LEVEL_EM = 0.15
SCANNED_LEVEL_EM = 0.3
SHARED_SHARE = 0.6  # of its lines, which each part of one table shares with the other
PROSE_WORDS = 3  # on the average line
TWO_LINE_CELL_EM = 1.3  # between its lines
BY_ROW_ONE_IN_RUNS = 3  # are level with the one before, where the file paints by row


def find_seam(draft: Draft, words: Sequence[Word]) -> float | None:
    """The x at which the draft falls into two: of several, where the sides share the fewest lines."""
    return min(_seams(draft, words), default=(0, None))[1]


def _seams(draft: Draft, words: Sequence[Word]) -> Iterator[tuple[float, float]]:
    columns, size = draft.columns, draft.lines[-1].size
    names = [""] * len(columns)
    for cell in draft.cells:
        if cell.row < draft.header_rows:
            names[cell.col] += " ".join(run.text for run in cell.runs)
    runs = runs_of(draft.lines)
    for col in range(1, len(columns)):
        end, start = columns.rights[col - 1], columns.lefts[col]
        if start - end < APART_EM * size or any(s.start < end and s.end > start for s in draft.ruling.across):
            continue
        x = _clear_x(runs, end, start)
        if x is None:
            continue
        left, right = [run for run in runs if run.x1 <= x], [run for run in runs if run.x0 >= x]
        if not left or not right:
            continue
        wide = 2 <= col <= len(columns) - 2
        ruled, painted = _ruled_apart(draft, col), _painted_apart(left, right, words)
        prose = (col == 1 and _is_prose(left)) or (col == len(columns) - 1 and _is_prose(right))
        shared = _shared_lines(left, right, words)
        new_stub = not columns.numeric[col] or all(shapes.is_year(run.text) for run in _column(draft, col))
        if (
            (shared < SHARED_SHARE and (wide or ruled or painted or prose))
            or (prose and (ruled or painted))
            or (wide and new_stub and (ruled or (painted and columns.numeric[col - 1]) or _twins(draft, col)))
            or (wide and names[0] and names[col] == names[0])
        ):
            yield shared, x


def _column(draft: Draft, col: int) -> list[Run]:
    return [cell.runs[0] for cell in draft.body if cell.col == col and cell.runs[0].value]


def _clear_x(runs: Sequence[Run], end: float, start: float) -> float | None:
    """The middle of the widest channel between two columns that no text crosses."""
    best, widest, reached = None, 0.0, end
    for x0, x1 in [
        *sorted((run.x0, run.x1) for run in runs if run.x1 > end and run.x0 < start),
        (start, start),
    ]:
        if x0 - reached > widest:
            best, widest = (x0 + reached) / 2, x0 - reached
        reached = max(reached, x1)
    return best


def _is_prose(runs: Sequence[Run]) -> bool:
    return len(runs) > 2 and sum(len(run.words) for run in runs) > PROSE_WORDS * len(runs) and flows(runs)


def _shared_lines(left: Sequence[Run], right: Sequence[Run], words: Sequence[Word]) -> float:
    """The share of the shorter side's lines that stand level with a line of the other side."""
    few, many = sorted(([line.y for line in to_lines(side)] for side in (left, right)), key=len)
    slack = left[0].size * (SCANNED_LEVEL_EM if words[left[0].words[0]].from_pixels else LEVEL_EM)
    # A cell of two lines stands half a line off its row.
    levels = many + [(a + b) / 2 for a, b in pairwise(many) if b - a < TWO_LINE_CELL_EM * left[0].size]
    return sum(any(abs(y - level) <= slack for level in levels) for y in few) / len(few)


def _painted_apart(left: Sequence[Run], right: Sequence[Run], words: Sequence[Word]) -> bool:
    """Whether the file finishes one side before it starts the other, though it does not paint by column."""
    orders = [[words[run.words[0]].order or 0 for run in side] for side in (left, right)]
    if not (max(orders[0]) < min(orders[1]) or max(orders[1]) < min(orders[0])):
        return False
    turns = [
        [run.y for _, run in sorted(zip(order, side, strict=True))]
        for order, side in zip(orders, (left, right), strict=True)
    ]
    return any(BY_ROW_ONE_IN_RUNS * sum(abs(a - b) < 1 for a, b in pairwise(ys)) > len(ys) for ys in turns)


def _ruled_apart(draft: Draft, col: int) -> bool:
    """Whether the rules of one side run along all of it, and stop there."""
    lefts, rights, slack = draft.columns.lefts, draft.columns.rights, draft.lines[-1].size
    return any(
        sum(rule.start <= x0 + slack and rule.end >= x1 - slack for rule in draft.ruling.across) >= 2
        for x0, x1, count in ((lefts[0], rights[col - 1], col), (lefts[col], rights[-1], len(lefts) - col))
        if count > 1
    )


def _twins(draft: Draft, col: int) -> bool:
    """Whether the two halves have the same kinds of column, and end on different rows."""
    kinds = draft.columns.numeric
    last = [max((p.row for p in draft.cells if (p.col < col) == side), default=0) for side in (True, False)]
    return kinds[:col] == kinds[col:] and last[0] != last[1]
