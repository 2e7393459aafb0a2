"""Networks of rules that part text into columns: the surest sign of a table."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pdfexorcist_assets.core.propose.geometric.detect.zones import flows
from pdfexorcist_assets.core.propose.ruling import Ruling, Segment
from pdfexorcist_assets.core.propose.runs import Line, Run, bounds, to_lines
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import Box

MEETING_PT = 3.0  # two rules this close touch
ALIGNED_EM = 0.4
OUTSIDE_SHARE = 0.6  # of the lines have text beside the frame, if that text is a column of the table
UNPARTED_LINES = 4  # in a row, which no vertical rule parts, end a table
FEWEST_LINES = 3  # of a frame that may be widened
OUTSIDE_LINE_RUNS = 1.5  # the most on the average line of a column beside the frame
WALL_ONE_IN_LINES = 3  # of those that the longest vertical parts, for another to count


def find_frames(ruling: Ruling) -> list[tuple[Box, Ruling]]:
    """The connected sets of horizontal and vertical rules, the smallest first."""
    parent = list(range(len(ruling.across) + len(ruling.down)))

    def root(n: int) -> int:
        while parent[n] != n:
            parent[n] = n = parent[parent[n]]
        return n

    for v, (x, top, bottom) in enumerate(ruling.down, len(ruling.across)):
        first = bisect_left(ruling.across, (top - MEETING_PT,))
        for h, (_, x0, x1) in enumerate(ruling.between(top - MEETING_PT, bottom + MEETING_PT), first):
            if x0 - MEETING_PT <= x <= x1 + MEETING_PT:
                parent[root(h)] = root(v)
    groups: dict[int, tuple[list[Segment], list[Segment]]] = defaultdict(lambda: ([], []))
    for n, segment in enumerate((*ruling.across, *ruling.down)):
        groups[root(n)][n >= len(ruling.across)].append(segment)
    frames = []
    for across, down in groups.values():
        if across and down:
            xs = [x for s in across for x in s[1:]] + [s.at for s in down]
            ys = [y for s in down for y in s[1:]]
            frames.append((Box(min(xs), min(ys), max(xs), max(ys)), Ruling(tuple(across), tuple(down))))
    return sorted(frames, key=lambda frame: frame[0].width * frame[0].height)


def widen(box: Box, runs: Sequence[Run], others: Sequence[Box]) -> Box:
    """Take in labels or figures that stand beside the frame, level with its rows."""
    level = [run for run in runs if box.top <= run.y <= box.bottom]
    lines = to_lines(run for run in level if box.x0 <= run.middle <= box.x1)
    for left in (True, False):
        side = [run for run in level if (run.middle < box.x0 if left else run.middle > box.x1)]
        if (
            not side
            or len(lines) < FEWEST_LINES
            or any(o.contains(r.middle, r.y) for o in others for r in side)
        ):
            continue
        met = [line for line in lines if any(abs(run.y - line.y) <= ALIGNED_EM * line.size for run in side)]
        beside = to_lines(side)
        if len(met) < OUTSIDE_SHARE * max(len(lines), len(beside)) or len(side) > OUTSIDE_LINE_RUNS * len(
            beside
        ):
            continue
        if left:
            belongs = 2 * sum(line.runs[0].value for line in met) > len(met) and not flows(side)
        else:
            belongs = 2 * sum(run.value for run in side) > len(side)
        if belongs:
            extent = bounds(side)
            box = Box(min(box.x0, extent.x0), box.top, max(box.x1, extent.x1), box.bottom)
    return box


def parted_stretches(lines: Sequence[Line], box: Box, frame: Ruling) -> Iterator[tuple[int, int]]:
    """Ranges of lines that the frame's inner verticals part: one frame may hold titles, notes, and tables."""
    inside = [n for n, line in enumerate(lines) if box.top <= line.y <= box.bottom]
    if not inside:
        return
    runs = [run for n in inside for run in lines[n].runs]
    left, right = min(run.x1 for run in runs), max(run.x0 for run in runs)
    walls = {n: [x for x in frame.walls(lines[n].y) if left - 1 <= x <= right + 1] for n in inside}
    lines_at: dict[int, int] = defaultdict(int)
    for xs in walls.values():
        for step in {round(x / MEETING_PT) + near for x in xs for near in (-1, 0, 1)}:
            lines_at[step] += 1
    # A box around the date in a title block is no column.
    least = max(lines_at.values(), default=0) / WALL_ONE_IN_LINES
    parted = [n for n in inside if any(lines_at[round(x / MEETING_PT)] >= least for x in walls[n])]
    if not parted:
        return
    start = last = parted[0]
    for n in parted[1:]:
        skipped = lines[last + 1 : n]
        if sum(len(line.runs) == 1 for line in skipped) >= UNPARTED_LINES or any(
            shapes.opens_caption(line.text) for line in skipped
        ):
            yield start, last + 1
            start = n
        last = n
    yield start, last + 1
