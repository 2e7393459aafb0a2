"""Give each name in a header to its track, or to a blank column of its own."""

from bisect import bisect_left
from collections.abc import Sequence

from pdfexorcist_assets.core.propose.geometric.columns.tracks import OVERHANG_EM, Track, lanes_of, touched
from pdfexorcist_assets.core.propose.runs import Line, Run, runs_of

UNUSUAL_SIDE_RATIO = 4.0  # times the distance, for a name on the side of its column where names seldom are
NEXT_LINE_EM = 1.5
CLEAR_EM = 3  # from the labels, and from their name, to the name of a column that they cover


def attach_names(tracks: list[Track], head: Sequence[Line], walls: list[float]) -> None:
    """A name over no text belongs to a neighbour that has none, or else to a blank column."""
    lanes = [bisect_left(walls, track.middle) for track in tracks]
    boxed = len(set(lanes)) > 2 and len(set(lanes)) >= len(lanes) - 1
    named: set[int] = set()
    for depth, line in enumerate(reversed(head)):
        _free_covered_names(tracks, line, named)
        lower = set(named)
        beside = runs_of(other for other in head if abs(other.y - line.y) < NEXT_LINE_EM * line.size)
        claimed = {id(track) for track in tracks if any(_is_set_over(run, track) for run in beside)}
        strays = []
        for run in line.runs:
            hit = touched(tracks, run.x0, run.x1)
            named.update(id(tracks[n]) for n in hit)
            if not hit and len(set(lanes_of(run, walls))) == 1:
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
                tracks.insert(touched(tracks, run.x0, run.x1).start, blank)
                named.add(id(blank))


def fill_blanks(tracks: list[Track], head: Sequence[Line], walls: list[float]) -> None:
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
    at, lane = touched(tracks, run.x0, run.x1).start, bisect_left(walls, run.middle)
    near = (n for n in (at - 1, at) if 0 <= n < len(tracks))
    return [(n, tracks[n]) for n in near if bisect_left(walls, tracks[n].middle) == lane]


def _is_next_to(run: Run, track: Track, line: Line) -> bool:
    x0, x1 = min(run.x1, track.x1), max(run.x0, track.x0)
    return not any(x0 < other.middle < x1 for other in line.runs)


def _distance(name: Run, track: Track) -> float:
    """Figures are set to the right of their cell, and words to the left."""
    before = name.x1 <= track.x0
    gap = track.x0 - name.x1 if before else name.x0 - track.x1
    return (gap + name.size) * (1 if before == track.numeric else UNUSUAL_SIDE_RATIO)


def _free_covered_names(tracks: list[Track], line: Line, named: set[int]) -> None:
    """Long labels may cover a blank column altogether. Its name still shows where it is."""
    for track in tracks:
        if track.numeric or not track.runs or id(track) in named:
            continue
        start = max(run.x0 for run in track.runs)
        before = [run for run in line.runs if run.x0 <= start + run.size]
        covered = [run for run in line.runs if start + CLEAR_EM * run.size < run.x0 < track.x1]
        own = before and (track is tracks[0] or before[-1].x1 > track.x0)
        if own and covered and covered[0].x0 - before[-1].x1 > CLEAR_EM * line.size:
            track.x1 = covered[0].x0 - line.size / 2
