"""The columns of a table. Two are apart if a rule parts them, or if lines keep having text in both."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Columns
from pdfexorcist_assets.core.propose.geometric.columns.borders import (
    is_fragment,
    is_unconfirmed,
    merge,
    outweighs_crossing,
)
from pdfexorcist_assets.core.propose.geometric.columns.track_names import attach_names, fill_blanks
from pdfexorcist_assets.core.propose.geometric.columns.tracks import Track, lanes_of, touched
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run, runs_of

DOUBLE_RULE_PT = 3.5
RULED_SHARE = 0.3  # of the body's lines, which a vertical rule passes to part two columns
INSIDE_WALL_PT = 0.01
LABEL_ROOM_EM = 3  # the least that a label keeps before a column of figures


def find_columns(head: Sequence[Line], body: Sequence[Line], ruling: Ruling) -> Columns:
    walls = _main_walls(head, body, ruling)
    rows = [line for line in body if len(line.runs) > 1] or list(body)
    tracks = _gather(rows, head, walls)
    _add_lone(tracks, [line.runs[0] for line in body if len(line.runs) == 1], walls)
    merge(tracks, rows, head, walls, is_fragment)
    attach_names(tracks, head, walls)
    merge(tracks, rows, head, walls, is_unconfirmed)
    fill_blanks(tracks, head, walls)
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


def _gather(rows: Sequence[Line], head: Sequence[Line], walls: list[float]) -> list[Track]:
    """Narrow runs first, so that a long label meets columns that are already there."""
    tracks: list[Track] = []
    kept_apart: set[tuple[float, float]] = set()
    edges = [-1e9, *walls, 1e9]
    firsts = {line.runs[0].words for line in rows}
    for run in sorted(runs_of(rows), key=lambda run: run.x1 - run.x0):
        lane, last = lanes_of(run, walls)
        if lane != last:
            continue
        own = Track(
            max(run.x0, edges[lane] + INSIDE_WALL_PT), min(run.x1, edges[lane + 1] - INSIDE_WALL_PT), [run]
        )
        hit = touched(tracks, own.x0, own.x1)
        if run.words in firsts and not run.value:
            # A label that runs over columns of figures claims only the space before them.
            over = (n for n in hit if tracks[n].numeric and tracks[n].runs[0].words not in firsts)
            if (stop := next(over, None)) is not None and tracks[stop].x0 - own.x0 > LABEL_ROOM_EM * run.size:
                own.x1 = min(own.x1, tracks[stop].x0 - run.size)
                hit = touched(tracks, own.x0, own.x1)
        for n in reversed(hit[:-1]):
            gap = tracks[n].x1, tracks[n + 1].x0
            if gap in kept_apart or outweighs_crossing(tracks[n], tracks[n + 1], rows, head):
                kept_apart.add(gap)
            else:
                tracks[n].take(tracks.pop(n + 1))
        hit = touched(tracks, own.x0, own.x1) if len(hit) > 1 else hit
        if not hit:
            tracks.insert(hit.start, own)
        elif len(hit) == 1:
            tracks[hit.start].take(own)
    return tracks


def _add_lone(tracks: list[Track], runs: Sequence[Run], walls: list[float]) -> None:
    """Text that is alone on its line opens a column only where it cannot be a heading across the others."""
    for run in sorted(runs, key=lambda run: run.width):
        lane, last = lanes_of(run, walls)
        hit = touched(tracks, run.x0, run.x1)
        if lane != last and tracks:
            continue
        taken = any(bisect_left(walls, (track.x0 + track.x1) / 2) == lane for track in tracks)
        if not hit and (not taken or hit.start in (0, len(tracks))):
            tracks.insert(hit.start, Track(run.x0, run.x1, [run]))
        elif len(hit) == 1 and not tracks[hit.start].numeric:
            tracks[hit.start].take(Track(run.x0, run.x1, [run]))


def _divide(tracks: list[Track], head: Sequence[Line], walls: list[float]) -> Columns:
    reach = [[track.x0, track.x1] for track in tracks]
    names = sorted(runs_of(head), key=lambda run: -run.y)
    named: dict[int, Run] = {}
    for run in names:
        if len(hit := touched(tracks, run.x0, run.x1)) == 1:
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
