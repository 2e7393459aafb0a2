"""Marks that change a number and are drawn, not typed: minus signs and decimal points."""

import numpy as np

from pdfexorcist_assets.core.merge.glyphs import DIGITS, Floats, GlyphTable, Mask, Trait, glyph_table, joined
from pdfexorcist_assets.core.merge.words import GAP_EM
from pdfexorcist_assets.engines.ink.camera import Camera
from pdfexorcist_assets.engines.ink.visibility import VISIBLE_LEVELS
from pdfexorcist_assets.engines.scene.trace import Scene, Shape
from pdfexorcist_assets.model.geometry import Box

MINUS_LENGTH_EM = (0.2, 1.05)
MINUS_THICKNESS_EM = 0.2
MINUS_HEIGHT_EM = (0.15, 0.55)  # above the baseline
MINUS_GAP_EM = (-0.1, 0.65)
MINUS_CLEARANCE_EM = 0.3
HUE_LEVELS = 100  # of 255
NUMBER_STARTS = DIGITS + ".$€£¥₹"
POINT_EM = (0.06, 0.26)  # across
POINT_HEIGHT_EM = (-0.05, 0.18)  # of its centre above the baseline
POINT_ROOM_EM = 0.6  # between the digits around it, at most


def with_drawn_signs(table: GlyphTable, scene: Scene, camera: Camera) -> tuple[GlyphTable, set[Box]]:
    """The characters with such marks among them, and the boxes of the shapes that were taken for one."""
    if not len(table) or not scene.shapes:
        return table, set()
    dx, dy = table.direction()
    step_x, step_y = table.x - np.roll(table.x, 1), table.y - np.roll(table.y, 1)
    gap = step_x * dx + step_y * dy - np.roll(table.advance, 1)
    follows = (np.abs(step_x * dy - step_y * dx) < 0.5 * table.size) & (gap > -GAP_EM * table.size)
    heads = np.flatnonzero(table.among(NUMBER_STARTS) & ~(follows & (gap < GAP_EM * table.size)))
    numbers, digit = table[heads], table.among(DIGITS)
    inner = (follows & (gap < POINT_ROOM_EM * table.size) & digit & np.roll(digit, 1))[heads]
    boxes = np.array([shape.box for shape in scene.shapes])
    sides = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1)
    small = (sides[:, 1] <= MINUS_LENGTH_EM[1] * numbers.size.max(initial=0)) & (sides[:, 1] > 0.3)
    level = sides[:, 1] > 2 * sides[:, 0]
    found: dict[int, tuple[str, float, Box]] = {}
    for row in np.flatnonzero(small & (level | inner.any())).tolist():
        shape = scene.shapes[row]
        if level[row]:
            sign, (fits, start) = "-", _before(shape.box, numbers)
        else:
            sign, fits, start = ".", inner & _on_the_baseline(shape.box, numbers, gap[heads]), -gap[heads]
        for index in np.flatnonzero(fits).tolist():
            alike = _in_its_colour(shape, scene, numbers.x[index], numbers.y[index])
            if alike and _stands_alone(shape.box, float(numbers.size[index]), camera):
                found[int(heads[index])] = sign, float(start[index]), shape.box
    if not found:
        return table, set()
    rows, (signs, starts, drawn) = np.array(list(found)), zip(*found.values(), strict=True)
    back, marked = np.array(starts), table[rows]
    x, y = marked.x + dx[rows] * back, marked.y + dy[rows] * back
    traits = marked.traits & int(Trait.BOLD | Trait.SPACED) | int(Trait.DRAWN)
    added = glyph_table(list(map(ord, signs)), x, y, -back, marked.size, marked.angle, traits)
    return joined([table, added])[np.argsort(np.append(np.arange(len(table)), rows - 0.5))], set(drawn)


def _on_the_baseline(box: Box, numbers: GlyphTable, room: Floats) -> Mask:
    """The digits in the room before which a dot stands as a decimal point does."""
    dx, dy = numbers.direction()
    x, y, em = box.centre[0] - numbers.x, box.centre[1] - numbers.y, numbers.size
    along, height = x * dx + y * dy, (x * dy - y * dx) / em
    sized = (box.width >= POINT_EM[0] * em) & (box.width <= POINT_EM[1] * em)
    return (
        sized & (along < 0) & (along > -room) & (height > POINT_HEIGHT_EM[0]) & (height < POINT_HEIGHT_EM[1])
    )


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
