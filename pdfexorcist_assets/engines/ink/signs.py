"""Marks that change a number and are drawn, not typed: minus signs and decimal points."""

from dataclasses import replace

import numpy as np

from pdfexorcist_assets.core.text.values.signs import CURRENCY_SYMBOLS
from pdfexorcist_assets.core.words.splitting import GAP_EM, SHIFT_EM
from pdfexorcist_assets.engines.ink.renderer import Renderer
from pdfexorcist_assets.engines.ink.visibility import CLEAR_LEVELS, VISIBLE_LEVELS
from pdfexorcist_assets.engines.scene.trace import Scene, Shape
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.glyphs import DIGITS, Floats, GlyphTable, Mask, Trait, glyph_table, joined

MINUS_LENGTH_EM = (0.2, 1.05)
MINUS_THICKNESS_EM = 0.2
MINUS_HEIGHT_EM = (0.15, 0.55)  # above the baseline
MINUS_GAP_EM = (-0.1, 0.65)
DOUBTFUL_GAP_EM = 1.5  # up to which a line may still be a minus sign
DASH_HEIGHTS_EM = {"_": -0.12, "¯": 0.65} | dict.fromkeys(
    "-–−", 0.28
)  # of the stroke, above its own baseline
MINUS_CLEARANCE_EM = 0.3
PICTURE_EM = 1.5  # the largest picture of a sign
HUE_LEVELS = 100  # of 255
NUMBER_STARTS = f"{DIGITS}.{CURRENCY_SYMBOLS}"
POINT_EM = (0.06, 0.26)  # across
POINT_HEIGHT_EM = (-0.05, 0.18)  # of its centre above the baseline
POINT_ROOM_EM = 0.6  # between the digits around it, at most
APART_EM = 0.8  # from the character before, for a dash to begin something
MOST_SHIFT_EM = 0.9
SMALLEST_SIZE_PT = 0.1
LOWEST_DASH_EM = 0.15
HIGHEST_DASH_EM = 0.75
SAME_LINE_EM = 0.5
TALLEST_BRACKET_EM = 1.4
SHORTEST_BRACKET_EM = 0.7
NARROWEST_BRACKET_EM = 0.1
BRACKET_RISE_EM = 0.5
SMALLEST_MARK_PT = 0.3
TOUCHING_PT = 0.05
SAME_THICKNESS_RATIO = 1.2
PICTURE_PIXELS_PER_PT = 4
PIXELS_PER_EM = 40
MARK_MARGIN_EM = 0.08
END_PX = 6  # of a dash, where a line through it is a tick's axis
SHOWING_SHARE = 0.4  # of a mark's length


def with_seated_dashes(table: GlyphTable) -> GlyphTable:
    """A dash or an underscore that is raised to serve as a minus sign, put on the line of its number."""
    # One that ends a raised range or formula is no sign.
    first = np.hypot(np.diff(table.x, prepend=-1e9), np.diff(table.y, prepend=0)) > APART_EM * table.size
    first |= table.y != np.roll(table.y, 1)
    dashes = np.flatnonzero(table.among("".join(DASH_HEIGHTS_EM)) & first)
    heads = np.flatnonzero(table.among(NUMBER_STARTS)) if len(dashes) else dashes
    heads = heads[np.argsort(table.x[heads], kind="stable")]
    lefts, order = table.x[heads], np.arange(len(table), dtype=float)
    for row, (dx, dy) in zip(dashes.tolist(), np.transpose(table[dashes].direction()).tolist(), strict=True):
        x, y, em = table.x[row], table.y[row], table.size[row]
        near = heads[slice(*lefts.searchsorted((x - 2 * em, x + 2 * em)))]
        rise = np.abs((table.x[near] - x) * dy - (table.y[near] - y) * dx)
        near = near[(rise > SHIFT_EM * em) & (rise < MOST_SHIFT_EM * em)]
        if len(near) and (seat := _seat(table[row : row + 1], table[near])):
            head, start = int(near[seat[0]]), seat[1]
            table = table[np.arange(len(table))]
            table.x[row], table.y[row] = table.x[head] + dx * start, table.y[head] + dy * start
            table.codes[row], table.advance[row], table.size[row] = ord("-"), -start, table.size[head]
            table.traits[row] |= int(Trait.RESTORED) | table.traits[head] & int(Trait.SPACED)
            order[row] = head - 0.5
    return table[np.argsort(order, kind="stable")] if (np.diff(order) < 0).any() else table


def _seat(dash: GlyphTable, numbers: GlyphTable) -> tuple[int, float] | None:
    """The number that the dash stands before, and how far before it starts."""
    dx, dy = numbers.direction()
    x, y, em = dash.x - numbers.x, dash.y - numbers.y, np.maximum(numbers.size, SMALLEST_SIZE_PT)
    rise, start = (x * dy - y * dx) / em, x * dx + y * dy
    height = rise + DASH_HEIGHTS_EM[dash.text] * dash.size / em
    gap = (-start - dash.advance) / em
    fits = (
        (np.abs(rise) > SHIFT_EM)
        & (np.abs(gap) < 2 * GAP_EM)
        & (height > LOWEST_DASH_EM)
        & (height < HIGHEST_DASH_EM)
    )
    return (int(fits.argmax()), float(start[fits.argmax()])) if fits.any() else None


def with_drawn_signs(table: GlyphTable, scene: Scene, renderer: Renderer) -> tuple[GlyphTable, set[Box]]:
    """The characters with such marks among them, and the boxes of the shapes that were taken for one."""
    if not len(table) or not scene.shapes:
        return table, set()
    dx, dy = table.direction()
    step_x, step_y = table.x - np.roll(table.x, 1), table.y - np.roll(table.y, 1)
    gap = step_x * dx + step_y * dy - np.roll(table.advance, 1)
    follows = (np.abs(step_x * dy - step_y * dx) < SAME_LINE_EM * table.size) & (gap > -GAP_EM * table.size)
    heads = np.flatnonzero(table.among(NUMBER_STARTS) & ~(follows & (gap < GAP_EM * table.size)))
    numbers, digit = table[heads], table.among(DIGITS)
    inner = (follows & (gap < POINT_ROOM_EM * table.size) & digit & np.roll(digit, 1))[heads]
    tails = np.flatnonzero(digit & ~np.roll(follows & (gap < GAP_EM * table.size), -1))
    found: dict[int, tuple[str, float, Box]] = {}
    doubted = np.zeros(len(table), bool)
    for shape in _small_marks(scene, float(numbers.size.max(initial=0)), renderer):
        sides = sorted((shape.box.width, shape.box.height))
        if sides[1] > 2 * sides[0]:
            sign, (fits, start, end) = "-", _level_with(shape.box, numbers)
            far = heads[
                fits & (-end > MINUS_GAP_EM[1] * numbers.size) & (-end < DOUBTFUL_GAP_EM * numbers.size)
            ]
            fits &= (-end >= MINUS_GAP_EM[0] * numbers.size) & (-end <= MINUS_GAP_EM[1] * numbers.size)
            if not fits.any():
                for row in (*far, *tails[_trails(shape.box, table[tails])]):
                    doubted[row] |= _is_sign(shape, table, row, scene, renderer)
        else:
            sign, fits, start = ".", inner & _on_the_baseline(shape.box, numbers, gap[heads]), -gap[heads]
        for index in np.flatnonzero(fits).tolist():
            if _is_sign(shape, table, heads[index], scene, renderer):
                found[int(heads[index])] = sign, float(start[index]), shape.box
    doubted[heads[_after_a_bracket(scene, numbers)]] = True
    table = replace(table, traits=table.traits | doubted * int(Trait.DASHED))
    if not found:
        return table, set()
    rows, (signs, starts, drawn) = np.array(list(found)), zip(*found.values(), strict=True)
    back, marked = np.array(starts), table[rows]
    x, y = marked.x + dx[rows] * back, marked.y + dy[rows] * back
    traits = marked.traits & int(Trait.BOLD | Trait.SPACED) | int(Trait.DRAWN)
    added = glyph_table(list(map(ord, signs)), x, y, -back, marked.size, marked.angle, traits)
    return joined([table, added])[np.argsort(np.append(np.arange(len(table)), rows - 0.5))], set(drawn)


def _after_a_bracket(scene: Scene, numbers: GlyphTable) -> Mask:
    """The upright numbers that a curve of a bracket's size touches in front."""
    found, em = np.zeros(len(numbers), bool), numbers.size
    for shape in scene.shapes:
        box = shape.box
        if shape.form in ("curve", "outline") and 2 * box.width < box.height < TALLEST_BRACKET_EM * em.max(
            initial=0
        ):
            sized = (
                (box.height > SHORTEST_BRACKET_EM * em)
                & (box.height < TALLEST_BRACKET_EM * em)
                & (box.width > NARROWEST_BRACKET_EM * em)
            )
            level = (
                (box.top < numbers.y - BRACKET_RISE_EM * em) & (box.bottom > numbers.y) & (numbers.angle == 0)
            )
            found |= sized & level & (np.abs(numbers.x - box.x1) < 2 * GAP_EM * em)
    return found


def _on_the_baseline(box: Box, numbers: GlyphTable, room: Floats) -> Mask:
    """The digits in the room before which a dot stands as a decimal point does."""
    dx, dy = numbers.direction()
    x, y, em = box.centre[0] - numbers.x, box.centre[1] - numbers.y, numbers.size
    along, height = x * dx + y * dy, (x * dy - y * dx) / em
    sized = (box.width >= POINT_EM[0] * em) & (box.width <= POINT_EM[1] * em)
    return (
        sized & (along < 0) & (along > -room) & (height > POINT_HEIGHT_EM[0]) & (height < POINT_HEIGHT_EM[1])
    )


def _small_marks(scene: Scene, em: float, renderer: Renderer) -> list[Shape]:
    """The shapes no larger than a sign: whole if painted in pieces, and without a picture's margin."""
    boxes = np.array([shape.box for shape in scene.shapes])
    longest = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    marks: list[Shape] = []
    for row in np.flatnonzero((longest > SMALLEST_MARK_PT) & (longest <= PICTURE_EM * em)).tolist():
        shape = scene.shapes[row]
        if shape.form == "picture" and min(shape.box.width, shape.box.height) > MINUS_THICKNESS_EM * em:
            shape = shape._replace(box=_inked_part(shape.box, renderer))
        elif marks and marks[-1].colour == shape.colour and _continues(marks[-1].box, shape.box):
            shape = shape._replace(box=enclosing((marks.pop().box, shape.box)))
        marks.append(shape)
    return [mark for mark in marks if max(mark.box.width, mark.box.height) <= MINUS_LENGTH_EM[1] * em]


def _continues(one: Box, other: Box) -> bool:
    whole = enclosing((one, other))
    thickness = min(one.width, one.height)
    return (
        one.padded(TOUCHING_PT).overlaps(other)
        and min(whole.width, whole.height) < SAME_THICKNESS_RATIO * thickness
    )


def _inked_part(box: Box, renderer: Renderer) -> Box:
    view = renderer.view(box, PICTURE_PIXELS_PER_PT)
    pixels = renderer.shoot(view, text=False)[1:-1, 1:-1].astype(int)
    rows, columns = np.nonzero(np.abs(pixels - np.median(pixels)) > CLEAR_LEVELS) if pixels.size else ((), ())
    if not len(rows):
        return box
    edges = np.array([min(columns), min(rows), max(columns) + 1, max(rows) + 1]) + 1
    return Box(*(edges / view.scale + np.tile(box[:2], 2)).tolist())


def _level_with(box: Box, glyphs: GlyphTable) -> tuple[Mask, Floats, Floats]:
    """The glyphs for which a line has a minus's size and height, and its ends along their baselines."""
    dx, dy = glyphs.direction()
    x, y = box.centre[0] - glyphs.x, box.centre[1] - glyphs.y
    length = np.abs(dx) * box.width + np.abs(dy) * box.height
    thickness = np.abs(dy) * box.width + np.abs(dx) * box.height
    middle, em = x * dx + y * dy, glyphs.size
    fits = thickness <= MINUS_THICKNESS_EM * em
    for value, (least, most) in ((length, MINUS_LENGTH_EM), (x * dy - y * dx, MINUS_HEIGHT_EM)):
        fits &= (value >= least * em) & (value <= most * em)
    return fits, middle - length / 2, middle + length / 2


def _trails(box: Box, digits: GlyphTable) -> Mask:
    fits, start, _ = _level_with(box, digits)
    return fits & (np.abs(start - digits.advance) < 2 * GAP_EM * digits.size)


def _is_sign(shape: Shape, table: GlyphTable, row: int, scene: Scene, renderer: Renderer) -> bool:
    alike = _in_its_colour(shape, scene, table.x[row], table.y[row])
    return alike and _stands_alone(shape.box, float(table.size[row]), renderer)


def _in_its_colour(line: Shape, scene: Scene, x: float, y: float) -> bool:
    """A line of another hue than the number is the key of a chart."""
    text = scene.text
    colour = int(text.colour[np.flatnonzero((text.table.x == x) & (text.table.y == y))[-1]])
    if line.colour is None or colour < 0:
        return True
    differences = [a - b for a, b in zip(line.colour.to_bytes(3), colour.to_bytes(3), strict=True)]
    return max(differences) - min(differences) < HUE_LEVELS or line.colour == 0


def _stands_alone(box: Box, em: float, renderer: Renderer) -> bool:
    """It shows, and is not the tick of an axis, the stroke of a plus sign or one dash of many."""
    view = renderer.view(box.padded(MINUS_CLEARANCE_EM * em), PIXELS_PER_EM / em)
    pixels = renderer.shoot(view, text=False).astype(int)
    marked = np.abs(pixels - np.median(pixels)) > 2 * VISIBLE_LEVELS
    x0, top, x1, bottom = view.pixel_boxes(np.array([box.padded(MARK_MARGIN_EM * em)]))[0]
    if box.width < box.height:
        marked, x0, top, x1, bottom = marked.T, top, x0, bottom, x1
    own = marked[top:bottom, x0:x1]
    above, below = marked[top - 2 : top, x0:x1], marked[bottom : bottom + 2, x0:x1]
    # A cell's own border may pass near it or through it. That reaches further than a cross does.
    through = marked[0] & marked[-1]
    crossed = (
        ((above | below) & ~through[x0:x1]).any()
        or through[x0 : x0 + END_PX].any()
        or through[x1 - END_PX : x1].any()
    )
    beside = np.delete(marked[top:bottom].any(axis=0) & ~through, np.s_[x0:x1])
    return bool(own.any(axis=0).mean() > SHOWING_SHARE and not crossed and not beside.any())
