"""Whether two neighbouring tracks are two columns or one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.propose.geometric.columns.tracks import Track, lanes_of
from pdfexorcist_assets.core.propose.runs import SPACE_EM, WIDE_SPACE_EM, Line, Run, runs_of
from pdfexorcist_assets.core.text import shapes

FEW_RUNS = 2
TOUCHING_PT = 0.01
CROSSING_WEIGHT = 1.5  # of a run that crosses a border, against a line with text on both sides
FEW_ROWS = 3
_GROUP = re.compile(r"\d{3}(?: \d{3})*(?:[.,]\d+)?\D{0,2}")


class Border(NamedTuple):
    """What the lines say about the space between two tracks."""

    left: Track
    right: Track
    pairs: list[tuple[Run, Run]]  # that stand on either side of it
    crossing: list[Run]
    headed: bool  # each side has a name of its own
    boxed: bool  # rules part most of the table's columns, though not these
    rows: int
    has_header: bool


Test = Callable[[Border], bool]


def _meetings(left: Track, right: Track, lines: Sequence[Line]) -> tuple[list[tuple[Run, Run]], list[Run]]:
    """The pairs of runs that stand side by side in two tracks, and the runs that cover both."""
    pairs, crossing = [], []
    for line in lines:
        n = bisect_left(line.runs, (left.x1,))
        if n and line.runs[n - 1].x1 > right.x0:
            crossing.append(line.runs[n - 1])
        elif 0 < n < len(line.runs) and line.runs[n - 1].x1 > left.x0 and line.runs[n].x0 < right.x1:
            pairs.append((line.runs[n - 1], line.runs[n]))
    return pairs, crossing


def _headed(left: Track, right: Track, head: Sequence[Line], walls: Sequence[float] = ()) -> bool:
    """Whether each track has a header of its own. A name beyond a rule is another column's."""
    lane = bisect_left(walls, right.middle)
    runs = [run for run in runs_of(head) if lanes_of(run, walls)[0] <= lane <= lanes_of(run, walls)[1]]
    over_left = [
        run for run in runs if run.x0 < left.x1 and left.x0 - run.size < run.x1 <= right.x0 + TOUCHING_PT
    ]
    over_right = [run for run in runs if left.x1 <= run.x0 < right.x1 + run.size and run.x1 > right.x0]
    return any(a.x1 <= b.x0 for a in over_left for b in over_right)


def outweighs_crossing(left: Track, right: Track, rows: Sequence[Line], head: Sequence[Line]) -> bool:
    pairs, crossing = _meetings(left, right, rows)
    if right.numeric and not any(run.value for run in crossing):
        return bool(pairs) or left.numeric or _headed(left, right, head)
    return len(pairs) + 2 * _headed(left, right, head) > CROSSING_WEIGHT * len(crossing)


def merge(
    tracks: list[Track], rows: Sequence[Line], head: Sequence[Line], walls: list[float], test: Test
) -> None:
    """Join the neighbours that no rule parts and that `test` takes for one column."""
    lanes = [bisect_left(walls, track.middle) for track in tracks]
    boxed = bool(walls) and 2 * sum(lanes.count(lane) == 1 for lane in lanes) >= len(set(lanes))
    n = 0
    while n + 1 < len(tracks):
        left, right = tracks[n], tracks[n + 1]
        if bisect_left(walls, left.middle) == bisect_left(walls, right.middle) and left.runs and right.runs:
            pairs, crossing = _meetings(left, right, rows)
            headed = _headed(left, right, head, walls)
            if test(Border(left, right, pairs, crossing, headed, boxed, len(rows), bool(head))):
                left.take(tracks.pop(n + 1))
                n = max(n - 1, 0)
                continue
        n += 1


def is_fragment(border: Border) -> bool:
    """Whether one side is only a part of the other's cells: a bullet, a sign, the thousands, an indent."""
    left, right, pairs = border.left, border.right, border.pairs
    if border.headed:
        return False
    if all(shapes.is_marker(run.text) or run.text in shapes.CURRENCY for run in left.runs):
        return not right.numeric or left.runs[0].text in shapes.CURRENCY
    if left.numeric and all(shapes.is_suffix(run.text) for run in right.runs):
        return bool(pairs)
    if not pairs:
        return not right.numeric and not left.numeric
    space = WIDE_SPACE_EM if pairs[0][0].order is None else SPACE_EM  # a scan's boxes are those of the ink
    return all(
        b.x0 - a.x1 <= space * b.size
        and (a.text[-1].isdigit() and _GROUP.fullmatch(b.text) or b.text[0] in "([")
        for a, b in pairs
    )


def is_unconfirmed(border: Border) -> bool:
    """Whether too few lines have text on both sides for there to be two columns."""
    left, right, pairs, crossing = border[:4]
    if border.headed and not crossing and not border.boxed:
        return False
    if border.headed and (right.numeric or (len(pairs) > len(crossing) and not border.boxed)):
        return False
    if left.numeric and right.numeric and pairs and not any(run.value for run in crossing):
        return False
    if not pairs and left.numeric and not right.numeric and len(right.runs) > FEW_RUNS and not crossing:
        return False
    if not pairs:
        sparse = (
            min(len(left.runs), len(right.runs)) <= FEW_RUNS and right.x0 - left.x1 < 2 * left.runs[0].size
        )
        figures = all(any(shapes.is_number(run.text) for run in track.runs) for track in (left, right))
        return not (right.numeric and not left.numeric) and (border.has_header or sparse or not figures)
    if right.numeric and not any(run.value for run in crossing) and len(pairs) > len(crossing):
        return len(pairs) == 1 and border.rows > FEW_ROWS and border.has_header and not left.numeric
    filled = (max if border.boxed else min)(len(left.runs), len(right.runs))
    return len(pairs) <= len(crossing) or 2 * len(pairs) < filled or (len(pairs) == 1 and border.rows > 2)
