"""The lines that a page shows: its rules, and the edges at which its shading changes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pdfexorcist_assets.core.text.shapes import is_typed_rule
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Fill, Page

COLLINEAR_PT = 1.6  # strokes this close across their direction are one line
DASH_GAP_PT = 3.0  # and so are strokes this close along it
SHORTEST_PT = 4.0
SCAN_SLACK_RATIO = 2.0  # times the two tolerances, on a scan
WHITE = 0xFFFFFF
FULL_SHARE = 0.85  # of a table's width, which a rule covers to part two rows or close the header
RULED_COLUMN_SHARE = 0.8  # of a column's width, which a rule covers to part two of its cells


class Segment(NamedTuple):
    at: float  # y of a horizontal segment, x of a vertical one
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def shared(self, start: float, end: float) -> float:
        return min(self.end, end) - max(self.start, start)


@dataclass(frozen=True, slots=True)
class Ruling:
    across: tuple[Segment, ...] = ()  # horizontal, from the top
    down: tuple[Segment, ...] = ()  # vertical, from the left
    shades: tuple[Box, ...] = ()

    def between(self, top: float, bottom: float) -> tuple[Segment, ...]:
        return self.across[bisect_left(self.across, (top,)) : bisect_right(self.across, (bottom,))]

    def cover(self, top: float, bottom: float, x0: float, x1: float) -> float:
        """The share of x0..x1 that is ruled off somewhere between two heights."""
        covered, reached = 0.0, x0
        for _, start, end in sorted(self.between(top, bottom), key=lambda segment: segment.start):
            if min(end, x1) > max(start, reached):
                covered += min(end, x1) - max(start, reached)
                reached = end
        return covered / max(x1 - x0, 1e-6)

    def walls(self, y: float) -> list[float]:
        """The x of each vertical line that passes a height."""
        return [x for x, start, end in self.down if start <= y <= end]

    def within(self, box: Box) -> "Ruling":
        return Ruling(
            tuple(s for s in self.between(box.top, box.bottom) if s.shared(box.x0, box.x1) > 0),
            tuple(s for s in self.down if box.x0 <= s.at <= box.x1 and s.shared(box.top, box.bottom) > 0),
            tuple(shade for shade in self.shades if shade.overlaps(box)),
        )


def read_ruling(page: Page) -> Ruling:
    across, down = _shading_edges(page.fills)
    for rule in page.rules:
        x, y = rule.box.centre
        if rule.horizontal:
            across.append(Segment(y, rule.box.x0, rule.box.x1))
        else:
            down.append(Segment(x, rule.box.top, rule.box.bottom))
    across += [
        Segment(word.box.centre[1], word.box.x0, word.box.x1)
        for word in page.words
        if not word.angle and is_typed_rule(word.text)
    ]
    slack = SCAN_SLACK_RATIO if page.scanned else 1.0
    shades = () if page.scanned else tuple(fill.box for fill in page.fills)
    return Ruling(_merged(across, slack), _merged(down, slack), shades)


def _merged(strokes: Iterable[Segment], slack: float) -> tuple[Segment, ...]:
    lanes: list[list[Segment]] = []
    for stroke in sorted(strokes):
        if lanes and stroke.at - lanes[-1][0].at <= COLLINEAR_PT * slack:
            lanes[-1].append(stroke)
        else:
            lanes.append([stroke])
    merged = []
    for lane in lanes:
        (at, start, end), *rest = sorted(lane, key=lambda stroke: stroke.start)
        for stroke in rest:
            if stroke.start > end + DASH_GAP_PT * slack:
                merged.append(Segment(at, start, end))
                at, start, end = stroke
            elif stroke.end > end:
                at, end = (stroke.at if stroke.length > end - start else at), stroke.end
        merged.append(Segment(at, start, end))
    return tuple(sorted(segment for segment in merged if segment.length >= SHORTEST_PT))


def _shading_edges(fills: Sequence[Fill]) -> tuple[list[Segment], list[Segment]]:
    """Paint the fills in order and keep the edges that show: files shade one cell with many rectangles."""
    if not fills:
        return [], []
    import numpy as np

    boxes = [[round(edge * 2) / 2 for edge in fill.box] for fill in fills]
    xs = sorted({x for box in boxes for x in box[::2]})
    ys = sorted({y for box in boxes for y in box[1::2]})
    col, row = ({edge: n + 1 for n, edge in enumerate(edges)} for edges in (xs, ys))
    canvas = np.full((len(ys) + 1, len(xs) + 1), WHITE, dtype=np.int32)
    for fill, (x0, top, x1, bottom) in zip(fills, boxes, strict=True):
        canvas[row[top] : row[bottom], col[x0] : col[x1]] = fill.colour
    found: dict[bool, list[Segment]] = defaultdict(list)
    for horizontal, colours, ats, ends in ((True, canvas, ys, xs), (False, canvas.T, xs, ys)):
        changes = (colours[1:] != colours[:-1]).astype(np.int8)
        lanes, places = (axis.tolist() for axis in np.nonzero(np.diff(changes, axis=1)))
        found[horizontal] = [
            Segment(ats[lane], ends[start], ends[end])
            for lane, start, end in zip(lanes[::2], places[::2], places[1::2], strict=True)
        ]
    return found[True], found[False]
