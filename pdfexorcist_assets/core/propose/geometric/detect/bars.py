"""Find the bars of a chart among a page's shaded rectangles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.page import Fill

BARS = 3
THINNEST_PT = 2.0
PALEST_LEVEL = 230  # of 255: anything paler is a ground, such as grainy paper between the rules of a scan
JOINT_PT = 1.5  # between two parts of a stacked bar
GAP_SHARE = 0.15  # of their thickness: the least white between bars, or between their clusters
FARTHEST_BARS = 12  # times their thickness, from one bar of a chart to the next
UNEVEN_SHARE = 0.6  # of a chart's bars differ from all before them, while a table's rows repeat


def find_bars(fills: Sequence[Fill], area: Box) -> list[Box]:
    """The box of each set of bars that reaches into the area."""
    near = area.padded(max(area.width, area.height))
    shown = [
        fill for fill in fills if min(fill.colour.to_bytes(3)) <= PALEST_LEVEL and fill.box.overlaps(near)
    ]
    boxes = [fill.box for fill in shown if min(fill.box.width, fill.box.height) >= THINNEST_PT]
    # Upright bars are turned to lie like the others, with their base on the left.
    turned = [Box(-box.bottom, box.x0, -box.top, box.x1) for box in boxes]
    sets = list(_lying(boxes))
    sets += [[Box(bar.top, -bar.x1, bar.bottom, -bar.x0) for bar in bars] for bars in _lying(turned)]
    found = [enclosing(bars) for bars in sets if not all(_is_backed(bar, shown) for bar in bars[:BARS])]
    return [box for box in found if box.overlaps(area)]


def _lying(boxes: Sequence[Box]) -> Iterator[list[Box]]:
    """Stacks of rectangles that start on one line, apart from each other, and break off in many places."""
    lanes: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for box in boxes:
        lanes[round(box.top), round(box.bottom)].append(box)
    stacks: list[list[Box]] = []
    for lane in lanes.values():
        lane.sort()
        stacks.append(lane[:1])
        for before, box in pairwise(lane):
            if box.x0 - before.x1 > JOINT_PT:
                stacks.append([])
            stacks[-1].append(box)
    bases: dict[int, list[list[Box]]] = defaultdict(list)
    for stack in stacks:
        bases[round(stack[0].x0)].append(stack)
    for based in bases.values():
        if len(based) < BARS:
            continue
        thickness = sorted(stack[0].height for stack in based)[len(based) // 2]
        alike = sorted((s for s in based if abs(s[0].height - thickness) < 1), key=lambda s: s[0].top)
        for chart in _near_each_other(alike, FARTHEST_BARS * thickness):
            shapes = {tuple(round(box.x1 / 2) for box in stack) for stack in chart}
            apart = any(b[0].top - a[0].bottom > GAP_SHARE * thickness for a, b in pairwise(chart))
            if apart and len(shapes) >= max(BARS, UNEVEN_SHARE * len(chart)):
                yield [box for stack in chart for box in stack]


def _near_each_other(stacks: Sequence[list[Box]], reach: float) -> list[Sequence[list[Box]]]:
    """Two charts may start on one line, with a table between them."""
    starts = [n for n, (a, b) in enumerate(pairwise(stacks), 1) if b[0].top - a[0].bottom > reach]
    return [stacks[start:stop] for start, stop in pairwise((0, *starts, len(stacks)))]


def _is_backed(box: Box, fills: Sequence[Fill]) -> bool:
    """Word processors shade each line of text again, in the colour of its cell. That does not show."""
    x, y = box.centre
    colours = [fill.colour for fill in fills if fill.box.contains(x, y) and fill.box != box]
    return any(fill.box == box and fill.colour in colours for fill in fills)
