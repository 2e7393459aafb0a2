"""Drawn lines, checked against the rendered page: rules that show, and minus signs."""

from collections.abc import Sequence

import numpy as np

from pdfexorcist_assets.core.merge.glyphs import DIGITS, Floats, GlyphTable, Mask, Trait, glyph_table, joined
from pdfexorcist_assets.engines.ink.camera import Camera
from pdfexorcist_assets.engines.ink.visibility import VISIBLE_LEVELS, Exposure
from pdfexorcist_assets.engines.scene.trace import Scene, Shape
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Fill, Rule

RULE_LEVELS = 5  # of 255: the least step across a rule, which may be pale and thinner than a pixel
RULE_STATIONS = np.linspace(0.1, 0.9, 5)
MINUS_LENGTH_EM = (0.2, 1.05)
MINUS_THICKNESS_EM = 0.2
MINUS_HEIGHT_EM = (0.15, 0.55)  # above the baseline
MINUS_GAP_EM = (-0.1, 0.65)
MINUS_CLEARANCE_EM = 0.3
HUE_LEVELS = 100  # of 255
NUMBER_STARTS = DIGITS + ".$€£¥₹"


def showing_rules(rules: Sequence[Rule], exposure: Exposure) -> tuple[Rule, ...]:
    """Those across which the page changes shade: not covered, and not of the colour of their ground."""
    if not rules:
        return ()
    x0, top, x1, bottom = np.array([rule.box for rule in rules]).T[:, :, None, None]
    level = x1 - x0 >= bottom - top
    along, across = RULE_STATIONS[:, None], np.linspace(-1, 1, 7)
    reach = np.minimum(x1 - x0, bottom - top) / 2 + 1.5 / exposure.view.scale
    x = np.where(level, x0 + (x1 - x0) * along, (x0 + x1) / 2 + reach * across)
    y = np.where(level, (top + bottom) / 2 + reach * across, top + (bottom - top) * along)
    steps = np.ptp(exposure.view.sample(exposure.bare, x, y), axis=2) >= RULE_LEVELS
    return tuple(rule for rule, count in zip(rules, steps.sum(axis=1).tolist(), strict=True) if count >= 2)


def showing_fills(fills: Sequence[Fill], exposure: Exposure) -> tuple[Fill, ...]:
    """Without the shades that have been painted over in white."""
    if not fills:
        return ()
    x0, top, x1, bottom = np.array([fill.box for fill in fills]).T[:, :, None, None]
    stations = np.linspace(0.02, 0.98, 5)
    x, y = np.broadcast_arrays(x0 + (x1 - x0) * stations[:, None], top + (bottom - top) * stations)
    darkest = exposure.view.sample(exposure.bare, x, y).min(axis=(1, 2)).tolist()
    return tuple(
        fill
        for fill, level in zip(fills, darkest, strict=True)
        if level < 255 or min(fill.colour.to_bytes(3)) > 250
    )


def with_drawn_minus(table: GlyphTable, scene: Scene, camera: Camera) -> tuple[GlyphTable, set[Box]]:
    """Puts a minus sign before each number that has a short, lone line there. Also gives those lines."""
    shapes, (dx, dy) = scene.shapes, table.direction()
    gap = (
        (table.x - np.roll(table.x, 1)) * dx
        + (table.y - np.roll(table.y, 1)) * dy
        - np.roll(table.advance, 1)
    )
    step = np.hypot(np.diff(table.x, prepend=np.inf), np.diff(table.y, prepend=np.inf))
    attached = (np.abs(gap) < 0.16 * table.size) & (step < 2 * table.size)
    heads = np.flatnonzero(table.among(NUMBER_STARTS) & ~attached)
    if not len(heads) or not shapes:
        return table, set()
    boxes = np.array([shape.box for shape in shapes])
    sides, em = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1), table.size[heads].max()
    short = (sides[:, 1] <= MINUS_LENGTH_EM[1] * em) & (sides[:, 1] > 2 * sides[:, 0]) & (sides[:, 1] > 1)
    numbers, signs, lines = table[heads], {}, set()
    for shape in (shapes[row] for row in np.flatnonzero(short)):
        box = shape.box
        fits, start = _before(box, numbers)
        for index in np.flatnonzero(fits).tolist():
            if _in_its_colour(shape, scene, numbers.x[index], numbers.y[index]) and _stands_alone(
                box, float(numbers.size[index]), camera
            ):
                signs[int(heads[index])] = start[index]
                lines.add(box)
    if not signs:
        return table, lines
    rows, back = np.array(list(signs)), np.array(list(signs.values()))
    x, y = table.x[rows] + dx[rows] * back, table.y[rows] + dy[rows] * back
    traits = table.traits[rows] & int(Trait.BOLD | Trait.SPACED) | int(Trait.DRAWN)
    minus = glyph_table([ord("-")] * len(rows), x, y, -back, table.size[rows], table.angle[rows], traits)
    order = np.argsort(np.append(np.arange(len(table)), rows - 0.5))
    return joined([table, minus])[order], lines


def _before(box: Box, numbers: GlyphTable) -> tuple[Mask, Floats]:
    """The numbers to which a line stands as a minus sign does, and where it starts along their baselines."""
    dx, dy = numbers.direction()
    x, y = box.centre[0] - numbers.x, box.centre[1] - numbers.y
    length = np.abs(dx) * box.width + np.abs(dy) * box.height
    thickness = np.abs(dy) * box.width + np.abs(dx) * box.height
    middle, em = x * dx + y * dy, numbers.size
    fits = thickness <= MINUS_THICKNESS_EM * em
    for value, (least, most) in (
        (length, MINUS_LENGTH_EM),
        (x * dy - y * dx, MINUS_HEIGHT_EM),
        (-middle - length / 2, MINUS_GAP_EM),
    ):
        fits &= (value >= least * em) & (value <= most * em)
    return fits, middle - length / 2


def _in_its_colour(line: Shape, scene: Scene, x: float, y: float) -> bool:
    """A line of another hue than the number is the key of a chart."""
    text = scene.text
    colour = int(text.colour[np.flatnonzero((text.table.x == x) & (text.table.y == y))[-1]])
    if line.colour is None or colour < 0:
        return True
    differences = [a - b for a, b in zip(line.colour.to_bytes(3), colour.to_bytes(3), strict=True)]
    return max(differences) - min(differences) < HUE_LEVELS or line.colour == 0


def _stands_alone(box: Box, em: float, camera: Camera) -> bool:
    """It shows, and is not the tick of an axis, the stroke of a plus sign or one dash of many."""
    view = camera.view(box.padded(MINUS_CLEARANCE_EM * em), 40 / em)
    pixels = camera.shoot(view, text=False).astype(int)
    marked = np.abs(pixels - np.median(pixels)) > 2 * VISIBLE_LEVELS
    x0, top, x1, bottom = view.pixel_boxes(np.array([box.padded(0.08 * em)]))[0]
    if box.width < box.height:
        marked, x0, top, x1, bottom = marked.T, top, x0, bottom, x1
    own = marked[top:bottom, x0:x1]
    above, below = marked[top - 2 : top, x0:x1], marked[bottom : bottom + 2, x0:x1]
    # A cell's own border may pass near it or through it. That reaches further than a cross does.
    through = marked[0] & marked[-1]
    crossed = (
        ((above | below) & ~through[x0:x1]).any() or through[x0 : x0 + 6].any() or through[x1 - 6 : x1].any()
    )
    beside = np.delete(marked[top:bottom].any(axis=0) & ~through, np.s_[x0:x1])
    return bool(own.any(axis=0).mean() > 0.4 and not crossed and not beside.any())
