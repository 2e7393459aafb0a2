"""The columns of a table. Two are apart if a rule parts them, or if lines keep having text in both."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from pdfexorcist_assets.core.layouts import wording
from pdfexorcist_assets.core.layouts.ruling import Ruling
from pdfexorcist_assets.core.layouts.runs import SPACE_EM, WIDE_SPACE_EM, Line, Run, runs_of

DOUBLE_RULE_PT = 3.5
RULED_SHARE = 0.3  # of the body's lines, which a vertical rule passes to part two columns
OVERHANG_EM = 0.3  # by which text may cross a rule and still be on one side of it
FEW_RUNS = 2
UNUSUAL_SIDE = 4.0  # times the distance, for a name on the side of its column where names seldom are

_GROUP = re.compile(r"\d{3}(?: \d{3})*(?:[.,]\d+)?\D{0,2}")


@dataclass(slots=True)
class Track:
    """The stretch of x that the text of one column takes up."""

    x0: float
    x1: float
    runs: list[Run] = field(default_factory=list)

    @property
    def numeric(self) -> bool:
        texts = sum(not run.value for run in self.runs)
        if not texts or 2 * texts > len(self.runs):
            return bool(self.runs) and not texts
        return sum(
            run.value and not wording.is_nothing(run.text) for run in self.runs
        ) > texts or 4 * texts < len(self.runs)

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    def take(self, other: "Track") -> None:
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.runs += other.runs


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


@dataclass(frozen=True, slots=True)
class Columns:
    lefts: tuple[float, ...]  # of each column's text
    rights: tuple[float, ...]
    dividers: tuple[float, ...]  # one fewer
    ruled: tuple[bool, ...]  # for each divider
    numeric: tuple[bool, ...]

    def __len__(self) -> int:
        return len(self.lefts)

    def at(self, x: float) -> int:
        return bisect_left(self.dividers, x)

    def touched(self, x0: float, x1: float) -> range:
        return range(bisect_right(self.rights, x0), bisect_left(self.lefts, x1))


def find_columns(head: Sequence[Line], body: Sequence[Line], ruling: Ruling) -> Columns:
    walls = _main_walls(head, body, ruling)
    rows = [line for line in body if len(line.runs) > 1] or list(body)
    tracks = _gather(rows, head, walls)
    _add_lone(tracks, [line.runs[0] for line in body if len(line.runs) == 1], walls)
    _merge(tracks, rows, head, walls, _is_fragment)
    _attach_names(tracks, head, walls)
    _merge(tracks, rows, head, walls, _is_unconfirmed)
    _fill_blanks(tracks, head, walls)
    return _divide(tracks, head, walls)


def drawn_columns(dividers: Sequence[float], body: Sequence[Line], x0: float, x1: float) -> Columns:
    """The columns between the dividers that a person drew."""
    tracks = []
    for left, right in pairwise((x0, *dividers, x1)):
        inside = [run for run in runs_of(body) if left <= run.x0 and run.x1 <= right]
        middle = (left + right) / 2
        extent = min((r.x0 for r in inside), default=middle), max((r.x1 for r in inside), default=middle)
        tracks.append(Track(*extent, inside))
    return _columns(tracks, list(dividers), [True] * len(dividers))


def _columns(tracks: Sequence[Track], dividers: list[float], ruled: list[bool]) -> Columns:
    lefts, rights = tuple(track.x0 for track in tracks), tuple(track.x1 for track in tracks)
    return Columns(lefts, rights, tuple(dividers), tuple(ruled), tuple(track.numeric for track in tracks))


def _main_walls(head: Sequence[Line], body: Sequence[Line], ruling: Ruling) -> list[float]:
    heights = [line.y for line in body]
    groups: list[tuple[float, set[int]]] = []
    for x, top, bottom in ruling.down:
        passed = set(range(bisect_left(heights, top), bisect_right(heights, bottom)))
        if groups and x - groups[-1][0] <= DOUBLE_RULE_PT:
            groups[-1][1].update(passed)
        elif passed:
            groups.append((x, passed))
    return [x for x, passed in groups if len(passed) >= RULED_SHARE * len(body)]


def _lanes(run: Run, walls: Sequence[float]) -> tuple[int, int]:
    slack = min(OVERHANG_EM * run.size, run.width / 2)
    return bisect_left(walls, run.x0 + slack), bisect_left(walls, run.x1 - slack)


def _touched(tracks: Sequence[Track], x0: float, x1: float) -> range:
    return range(bisect_right(tracks, x0, key=lambda t: t.x1), bisect_left(tracks, x1, key=lambda t: t.x0))


def _gather(rows: Sequence[Line], head: Sequence[Line], walls: list[float]) -> list[Track]:
    """Narrow runs first, so that a long label meets columns that are already there."""
    tracks: list[Track] = []
    kept_apart: set[tuple[float, float]] = set()
    edges = [-1e9, *walls, 1e9]
    firsts = {line.runs[0].words for line in rows}
    for run in sorted(runs_of(rows), key=lambda run: run.x1 - run.x0):
        lane, last = _lanes(run, walls)
        if lane != last:
            continue
        own = Track(max(run.x0, edges[lane] + 0.01), min(run.x1, edges[lane + 1] - 0.01), [run])
        hit = _touched(tracks, own.x0, own.x1)
        if run.words in firsts and not run.value:
            # A label that runs over columns of figures claims only the space before them.
            over = (n for n in hit if tracks[n].numeric and tracks[n].runs[0].words not in firsts)
            if (stop := next(over, None)) is not None and tracks[stop].x0 - own.x0 > 3 * run.size:
                own.x1 = min(own.x1, tracks[stop].x0 - run.size)
                hit = _touched(tracks, own.x0, own.x1)
        for n in reversed(hit[:-1]):
            gap = tracks[n].x1, tracks[n + 1].x0
            if gap in kept_apart or _outweighs_crossing(tracks[n], tracks[n + 1], rows, head):
                kept_apart.add(gap)
            else:
                tracks[n].take(tracks.pop(n + 1))
        hit = _touched(tracks, own.x0, own.x1) if len(hit) > 1 else hit
        if not hit:
            tracks.insert(hit.start, own)
        elif len(hit) == 1:
            tracks[hit.start].take(own)
    return tracks


def _add_lone(tracks: list[Track], runs: Sequence[Run], walls: list[float]) -> None:
    """Text that is alone on its line opens a column only where it cannot be a heading across the others."""
    for run in sorted(runs, key=lambda run: run.width):
        lane, last = _lanes(run, walls)
        hit = _touched(tracks, run.x0, run.x1)
        if lane != last and tracks:
            continue
        taken = any(bisect_left(walls, (track.x0 + track.x1) / 2) == lane for track in tracks)
        if not hit and (not taken or hit.start in (0, len(tracks))):
            tracks.insert(hit.start, Track(run.x0, run.x1, [run]))
        elif len(hit) == 1 and not tracks[hit.start].numeric:
            tracks[hit.start].take(Track(run.x0, run.x1, [run]))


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
    runs = [run for run in runs_of(head) if _lanes(run, walls)[0] <= lane <= _lanes(run, walls)[1]]
    over_left = [run for run in runs if run.x0 < left.x1 and left.x0 - run.size < run.x1 <= right.x0 + 0.01]
    over_right = [run for run in runs if left.x1 <= run.x0 < right.x1 + run.size and run.x1 > right.x0]
    return any(a.x1 <= b.x0 for a in over_left for b in over_right)


def _outweighs_crossing(left: Track, right: Track, rows: Sequence[Line], head: Sequence[Line]) -> bool:
    pairs, crossing = _meetings(left, right, rows)
    if right.numeric and not any(run.value for run in crossing):
        return bool(pairs) or left.numeric or _headed(left, right, head)
    return len(pairs) + 2 * _headed(left, right, head) > 1.5 * len(crossing)


def _merge(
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


def _is_fragment(border: Border) -> bool:
    """Whether one side is only a part of the other's cells: a bullet, a sign, the thousands, an indent."""
    left, right, pairs = border.left, border.right, border.pairs
    if border.headed:
        return False
    if all(wording.is_marker(run.text) or run.text in wording.CURRENCY for run in left.runs):
        return not right.numeric or left.runs[0].text in wording.CURRENCY
    if left.numeric and all(wording.is_suffix(run.text) for run in right.runs):
        return bool(pairs)
    if not pairs:
        return not right.numeric and not left.numeric
    space = WIDE_SPACE_EM if pairs[0][0].order is None else SPACE_EM  # a scan's boxes are those of the ink
    return all(
        b.x0 - a.x1 <= space * b.size
        and (a.text[-1].isdigit() and _GROUP.fullmatch(b.text) or b.text[0] in "([")
        for a, b in pairs
    )


def _is_unconfirmed(border: Border) -> bool:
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
        figures = all(any(wording.is_number(run.text) for run in track.runs) for track in (left, right))
        return not (right.numeric and not left.numeric) and (border.has_header or sparse or not figures)
    if right.numeric and not any(run.value for run in crossing) and len(pairs) > len(crossing):
        return len(pairs) == 1 and border.rows > 3 and border.has_header and not left.numeric
    filled = (max if border.boxed else min)(len(left.runs), len(right.runs))
    return len(pairs) <= len(crossing) or 2 * len(pairs) < filled or (len(pairs) == 1 and border.rows > 2)


def _attach_names(tracks: list[Track], head: Sequence[Line], walls: list[float]) -> None:
    """A name over no text belongs to a neighbour that has none, or else to a blank column."""
    lanes = [bisect_left(walls, track.middle) for track in tracks]
    boxed = len(set(lanes)) > 2 and len(set(lanes)) >= len(lanes) - 1
    named: set[int] = set()
    for depth, line in enumerate(reversed(head)):
        _free_covered_names(tracks, line, named)
        lower = set(named)
        beside = runs_of(other for other in head if abs(other.y - line.y) < 1.5 * line.size)
        claimed = {id(track) for track in tracks if any(_is_set_over(run, track) for run in beside)}
        strays = []
        for run in line.runs:
            hit = _touched(tracks, run.x0, run.x1)
            named.update(id(tracks[n]) for n in hit)
            if not hit and len(set(_lanes(run, walls))) == 1:
                strays.append(run)
        offers = sorted(
            (_distance(run, track), k, n)
            for k, run in enumerate(strays)
            for n, track in _neighbours(tracks, run, walls)
        )
        left = dict(enumerate(strays))
        for _, k, n in offers:
            if k in left and id(tracks[n]) not in named | claimed and _is_next_to(left[k], tracks[n], line):
                named.add(id(tracks[n]))
                tracks[n].take(Track(left[k].x0, left.pop(k).x1))
        for run in left.values():
            near = [track for _, track in _neighbours(tracks, run, walls)]
            spanning = (
                len(near) > 1 and all(id(track) in lower for track in near) and not _on_level(near, line)
            )
            if not near or not (boxed or spanning or (depth and len(line.runs) == 1)):
                blank = Track(run.x0, run.x1)
                tracks.insert(_touched(tracks, run.x0, run.x1).start, blank)
                named.add(id(blank))


def _fill_blanks(tracks: list[Track], head: Sequence[Line], walls: list[float]) -> None:
    """A name with no text, beside text with no name, is one column."""
    names = runs_of(head)
    for n in reversed(range(1, len(tracks) - 1)):
        blank, right = tracks[n], tracks[n + 1]
        if (
            not blank.runs
            and right.runs
            and bisect_left(walls, blank.middle) == bisect_left(walls, right.middle)
            and not any(blank.x1 <= name.x0 < right.x1 and name.x1 > right.x0 for name in names)
        ):
            blank.take(tracks.pop(n + 1))


def _is_set_over(run: Run, track: Track) -> bool:
    offsets = run.x0 - track.x0, run.x1 - track.x1, run.middle - track.middle
    return min(map(abs, offsets)) < OVERHANG_EM * run.size


def _on_level(tracks: Sequence[Track], line: Line) -> bool:
    return all(any(run.x0 < track.x1 and run.x1 > track.x0 for run in line.runs) for track in tracks)


def _neighbours(tracks: Sequence[Track], run: Run, walls: list[float]) -> list[tuple[int, Track]]:
    at, lane = _touched(tracks, run.x0, run.x1).start, bisect_left(walls, run.middle)
    near = (n for n in (at - 1, at) if 0 <= n < len(tracks))
    return [(n, tracks[n]) for n in near if bisect_left(walls, tracks[n].middle) == lane]


def _is_next_to(run: Run, track: Track, line: Line) -> bool:
    x0, x1 = min(run.x1, track.x1), max(run.x0, track.x0)
    return not any(x0 < other.middle < x1 for other in line.runs)


def _distance(name: Run, track: Track) -> float:
    """Figures are set to the right of their cell, and words to the left."""
    before = name.x1 <= track.x0
    gap = track.x0 - name.x1 if before else name.x0 - track.x1
    return (gap + name.size) * (1 if before == track.numeric else UNUSUAL_SIDE)


def _free_covered_names(tracks: list[Track], line: Line, named: set[int]) -> None:
    """Long labels may cover a blank column altogether. Its name still shows where it is."""
    for track in tracks:
        if track.numeric or not track.runs or id(track) in named:
            continue
        start = max(run.x0 for run in track.runs)
        before = [run for run in line.runs if run.x0 <= start + run.size]
        covered = [run for run in line.runs if start + 3 * run.size < run.x0 < track.x1]
        own = before and (track is tracks[0] or before[-1].x1 > track.x0)
        if own and covered and covered[0].x0 - before[-1].x1 > 3 * line.size:
            track.x1 = covered[0].x0 - line.size / 2


def _divide(tracks: list[Track], head: Sequence[Line], walls: list[float]) -> Columns:
    reach = [[track.x0, track.x1] for track in tracks]
    names = sorted(runs_of(head), key=lambda run: -run.y)
    named: dict[int, Run] = {}
    for run in names:
        if len(hit := _touched(tracks, run.x0, run.x1)) == 1:
            lowest = named.setdefault(hit[0], run)
            if lowest is run or run.angle:
                reach[hit[0]] = [min(reach[hit[0]][0], run.x0), max(reach[hit[0]][1], run.x1)]
    dividers, ruled = [], []
    for n, (left, right) in enumerate(pairwise(tracks)):
        inside = [x for x in walls if left.x1 - 1 <= x <= right.x0 + 1]
        middle = (reach[n][1] + reach[n + 1][0]) / 2
        dividers.append(min(inside, key=lambda x: abs(x - middle)) if inside else middle)
        ruled.append(bool(inside))
    return _columns(tracks, dividers, ruled)
