"""Which glyphs are printed: those that change the rendered page."""

from dataclasses import dataclass

import numpy as np

from pdfexorcist_assets.core.words.pairing import nearest
from pdfexorcist_assets.core.words.splitting import word_starts
from pdfexorcist_assets.engines.ink.renderer import Pixels, Renderer, Viewport
from pdfexorcist_assets.engines.scene.paths import THIN_PT
from pdfexorcist_assets.engines.scene.spans import Text, grey
from pdfexorcist_assets.engines.scene.trace import Scene
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import DIGITS, SPACE, Floats, GlyphTable, Ints, Mask, Trait

VISIBLE_LEVELS = 12  # of 255: the least change of a pixel that counts as ink
CLEAR_LEVELS = 40  # between a glyph and its ground, above which colour cannot be what hides it
SMALLEST_PT = 0.8  # smaller text is a speck
SPECK_PT, SPECK_SHARE = 1.5, 1 / 6  # and so is text under both this size and this share of the usual size
PRINTED_SHARE = 0.35  # of a glyph's extent; less is the sliver that shows beside a cover
WHOLE_SHARE = 0.55  # below which a digit could be another
STEM_SHARE = 0.15  # what a clip above and below leaves of a 1
NARROWEST_SHARE = 0.1  # of its natural width: narrower text is a stroke
BLACK_LEVEL = 24  # of 255: darker shades look alike
CUT_EM = 0.25  # how far beyond the cut a label's last letter may start
LAST_LETTERS = 2  # that a clip may take from a word which is still read whole
SHOWN_LETTERS = 4  # before them
CUT_SHARE = 0.8  # of a letter's width, below which the rest lies in the next cell
REPLACED_EM = 0.15  # between a covered digit and the one that corrects it
SAME_SPOT_EM = 0.01
CLOSE_PIXELS_PER_EM = 20
MOST_LAYERS = 6
CLIPPED_HEIGHT_SHARE = 0.95
OPAQUE_SHARE = 0.9
BOX_EXCESS_PX = 1.5
COVER_CELL_PX = 3
CROWD_CELL_EM = 0.6
CROWDED_SHARE = 0.35  # of two glyphs' advances, between their centres
CLOSE_LEAST_SIZE_PT = 5
FOLLOWS_EM = 0.2
BLOCKS = "█▇▉■▮"  # drawn over text to black it out
SMALL_MARKS = ".,'’_"


@dataclass(frozen=True, slots=True)
class Exposure:
    """The whole page in grey, with its text and without."""

    view: Viewport
    full: Pixels
    bare: Pixels


def printed_glyphs(scene: Scene, ink: Floats, renderer: Renderer, exposure: Exposure) -> tuple[Mask, Ints]:
    """Which glyphs are printed, and their traits. `ink` has the box around each glyph's outline."""
    text, table = scene.text, scene.text.table
    # A font may call any glyph a space. Its glyph for a missing character is not meant to be read.
    inked = (ink[:, 2] > ink[:, 0]) & ((table.codes != SPACE) | (text.gid > 0))
    a, b, c, d = text.matrix.T
    squeezed = np.hypot(a, b) <= NARROWEST_SHARE * np.hypot(c, d)
    usual = float(np.median(table.size)) if len(table) else 0.0
    legible = table.size >= max(SMALLEST_PT, min(SPECK_PT, SPECK_SHARE * usual))
    drawn = inked & (text.opacity > 0) & legible & ~squeezed
    clipped = np.hstack([np.maximum(ink[:, :2], text.clip[:, :2]), np.minimum(ink[:, 2:], text.clip[:, 2:])])
    unclipped = np.where(drawn, _area(clipped) / np.maximum(_area(ink), 1e-9), 0)
    rows = np.flatnonzero(unclipped > 0)
    share = np.zeros(len(table))
    share[rows] = extent(_changed(exposure.full, exposure.bare), exposure.view.pixel_boxes(clipped[rows]))
    word = np.zeros(len(table), int)
    word[rows[word_starts(table[rows], ())]] = 1
    word = np.cumsum(word)
    # The changed pixels in a glyph's box may be those of other glyphs, so some need a closer look.
    x, y = (clipped[rows, :2] + clipped[rows, 2:]).T / 2
    contrast = (
        np.abs(grey(text.colour[rows]) - exposure.view.sample(exposure.bare, x, y)) * text.opacity[rows]
    )
    covered = _painted_over(scene, rows, x, y, exposure.view)
    pale = contrast < CLEAR_LEVELS
    doubtful = (share[rows] < WHOLE_SHARE) | pale | covered | _crowded(table[rows], word[rows])
    if len(suspects := rows[doubtful]):
        share[suspects] = _close_look(text, suspects, clipped[suspects], word[suspects], renderer, pale.any())
    # A clip may leave only the stem of a glyph, which spans little of its box.
    stem = (clipped[:, 3] - clipped[:, 1] < CLIPPED_HEIGHT_SHARE * (ink[:, 3] - ink[:, 1])) & (
        share >= STEM_SHARE
    )
    share = np.where(stem, 1, share) * unclipped
    printed = share >= PRINTED_SHARE
    erasers = rows[pale & ~printed[rows] & (text.opacity[rows] > OPAQUE_SHARE) & ~text.stroked[rows]]
    printed &= ~_typed_over(text, erasers[unclipped[erasers] == 1])
    follows = _follows(table)
    printed |= _cut_letters(text, printed, follows, drawn & (unclipped < 1))
    beyond = _last_letters(table, printed, follows, drawn & (unclipped == 0))
    printed |= beyond
    between = np.roll(printed, 1) & follows & np.roll(printed & follows, -1)
    # A decimal point is the first thing that a cell's edge or a rule hides, and the number still has it.
    printed |= between & drawn & table.among(SMALL_MARKS)
    whole = printed[np.maximum.accumulate(np.where(text.gid >= 0, np.arange(len(table)), 0))]
    printed = np.where(text.gid < 0, whole, printed)
    obstructed = unclipped < 1
    obstructed[rows[covered]] = True
    traits = _traits(table, printed, drawn & ~printed, share, obstructed, follows)
    narrowed = (
        printed & (clipped[:, 2] - clipped[:, 0] < CUT_SHARE * (ink[:, 2] - ink[:, 0])) & (table.angle == 0)
    )
    traits[beyond | _are_letters(table, narrowed)] |= int(Trait.BEYOND)
    last = (ink[:, 2] > text.clip[:, 2]) & (np.roll(text.clip[:, 2], -1) > text.clip[:, 2] + 1)
    traits[_are_letters(table, narrowed & last)] |= int(Trait.CUT)
    traits[beyond & ~np.roll(beyond, -1)] |= int(Trait.CUT)
    return printed, traits


def extent(changed: Mask, boxes: Ints) -> Floats:
    """For each box of pixels, the share of it that the changed pixels span."""
    x0, top, x1, bottom = boxes.T
    heights, width = np.maximum(bottom - top, 1), changed.shape[1]
    spots = np.flatnonzero(changed)
    if not len(spots) or not len(boxes):
        return np.zeros(len(boxes))
    firsts = np.cumsum(heights) - heights
    owner = np.repeat(np.arange(len(boxes)), heights)
    row = np.arange(len(owner)) - firsts[owner] + top[owner]
    start, end = spots.searchsorted(row * width + x0[owner]), spots.searchsorted(row * width + x1[owner])
    hit = end > start
    left = np.minimum.reduceat(np.where(hit, spots.take(start, mode="clip") - row * width, width), firsts)
    right = np.maximum.reduceat(np.where(hit, spots[end - 1] - row * width + 1, 0), firsts)
    high = np.minimum.reduceat(np.where(hit, row, len(changed)), firsts)
    low = np.maximum.reduceat(np.where(hit, row + 1, 0), firsts)
    # A box of whole pixels is about one larger each way than the glyph in it.
    across = np.clip((right - left) / np.maximum(x1 - x0 - BOX_EXCESS_PX, 1), 0, 1)
    return across * np.clip((low - high) / np.maximum(heights - BOX_EXCESS_PX, 1), 0, 1)


def _area(boxes: Floats) -> Floats:
    return np.maximum(boxes[:, 2] - boxes[:, 0], 0) * np.maximum(boxes[:, 3] - boxes[:, 1], 0)


def _changed(one: Pixels, other: Pixels) -> Mask:
    lighter = np.maximum(one, other)
    changed = (lighter - np.minimum(one, other) > VISIBLE_LEVELS) & (lighter > BLACK_LEVEL + VISIBLE_LEVELS)
    return changed if changed.ndim == 2 else changed[..., 0] | changed[..., 1] | changed[..., 2]


def _painted_over(scene: Scene, rows: Ints, x: Floats, y: Floats, page: Viewport) -> Mask:
    steps = scene.text.step[rows]
    first = steps.min(initial=np.iinfo(int).max)
    covers = [
        (shape.step, *shape.box)
        for shape in scene.shapes
        if shape.step > first
        and shape.opacity > OPAQUE_SHARE
        and min(shape.box.width, shape.box.height) > THIN_PT
    ]
    blocks = scene.text.table.among(BLOCKS)
    covers += map(
        tuple, np.column_stack([scene.text.step[blocks], scene.text.table[blocks].boxes()]).tolist()
    )
    if not covers:
        return np.zeros(len(rows), bool)
    view = Viewport(page.area, page.scale / COVER_CELL_PX)
    latest = np.zeros(view.shape, np.int32)
    placed = np.array(sorted(covers))
    for step, (x0, top, x1, bottom) in zip(
        placed[:, 0].tolist(), view.pixel_boxes(placed[:, 1:]).tolist(), strict=True
    ):
        latest[top:bottom, x0:x1] = step
    return view.sample(latest, x, y) > steps


def _typed_over(text: Text, erasers: Ints) -> Mask:
    """The glyphs that are painted again in the colour of their ground."""
    if not len(erasers):
        return np.zeros(len(text.table), bool)
    twins, distance = nearest(text.table, text.table[erasers])
    twins = erasers[twins]
    alike = (text.gid[twins] == text.gid) & (text.font[twins] == text.font) & ~text.stroked
    return alike & (distance < SAME_SPOT_EM) & (text.step[twins] > text.step)


def _crowded(table: GlyphTable, word: Ints) -> Mask:
    """The glyphs of words that lie on top of one another."""
    if not len(table):
        return np.zeros(0, bool)
    x, y = table.centres()
    cell = CROWD_CELL_EM * float(np.median(table.size))
    crowded = np.zeros(word.max() + 1, bool)
    for shift in (0, 0.5):
        keys = (
            np.floor(x / cell + shift).astype(int) << 24 | np.floor(y / cell + shift).astype(int) & 0xFFFFFF
        )
        order = np.argsort(keys, kind="stable")
        one, other = order[:-1], order[1:]
        near = np.hypot(x[one] - x[other], y[one] - y[other]) < CROWDED_SHARE * (
            table.advance[one] + table.advance[other]
        )
        shared = (keys[one] == keys[other]) & (word[one] != word[other]) & near
        crowded[word[one[shared]]] = crowded[word[other[shared]]] = True
    return crowded[word]


def _close_look(
    text: Text, rows: Ints, boxes: Floats, word: Ints, renderer: Renderer, colour: bool
) -> Floats:
    """Renders the glyphs finely and with no other text, a set that does not overlap at a time."""
    area = Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()).padded(1)
    view = renderer.view(
        area, CLOSE_PIXELS_PER_EM / max(float(np.median(text.table.size[rows])), CLOSE_LEAST_SIZE_PT)
    )
    blocks = text.table.among(BLOCKS)
    ground = renderer.shoot_only(view, blocks, colour)
    layers, share = _layers(boxes, word), np.zeros(len(rows))
    for layer in range(layers.max() + 1):
        here, glyphs = layers == layer, blocks.copy()
        glyphs[rows[here]] = True
        share[here] = extent(
            _changed(renderer.shoot_only(view, glyphs, colour), ground), view.pixel_boxes(boxes[here])
        )
    return np.where(blocks[rows], 1, share)


def _layers(boxes: Floats, word: Ints) -> Ints:
    starts = np.flatnonzero(np.diff(word, prepend=-1))
    x0, top = np.minimum.reduceat(boxes[:, :2], starts).T
    x1, bottom = np.maximum.reduceat(boxes[:, 2:], starts).T
    layers = np.zeros(len(starts), int)
    for i in range(1, len(starts)):
        taken = layers[:i][
            (x0[:i] < x1[i]) & (x1[:i] > x0[i]) & (top[:i] < bottom[i]) & (bottom[:i] > top[i])
        ]
        layers[i] = min(set(range(MOST_LAYERS)) - set(taken.tolist()), default=MOST_LAYERS)
    return np.repeat(layers, np.diff(starts, append=len(word)))


def _follows(table: GlyphTable) -> Mask:
    """Whether each glyph starts where the one before it ends."""
    dx, dy = table.direction()
    end_x, end_y = np.roll(table.x + dx * table.advance, 1), np.roll(table.y + dy * table.advance, 1)
    return (np.hypot(table.x - end_x, table.y - end_y) < FOLLOWS_EM * table.size) & (
        np.arange(len(table)) > 0
    )


def _cut_letters(text: Text, printed: Mask, follows: Mask, clipped: Mask) -> Mask:
    """The letter in which a clip cuts a label off is part of the label, however little of it shows."""
    table, (x0, top, x1, bottom) = text.table, text.clip.T
    slack = CUT_EM * table.size
    at_cut = (
        (table.x > x0 - slack) & (table.x < x1 + slack) & (table.y > top - slack) & (table.y < bottom + slack)
    )
    space = table.codes == SPACE
    led = np.roll(printed | (space & follows & np.roll(printed, 1)), 1) & follows
    leads = np.roll(printed & follows, -1) & (table.x + table.advance > x0) & (table.angle == 0)
    return clipped & ((at_cut & led) | (leads & _are_letters(table, leads & clipped))) & ~table.among(DIGITS)


def _are_letters(table: GlyphTable, chosen: Mask) -> Mask:
    letters = np.zeros(len(table), bool)
    letters[chosen] = [letter.isalpha() for letter in table[chosen].text]
    return letters


def _last_letters(table: GlyphTable, printed: Mask, follows: Mask, clipped: Mask) -> Mask:
    """A word of which a clip takes only the last letter or two is whole."""
    found, hidden = np.zeros(len(table), bool), clipped & ~printed
    cuts = np.flatnonzero(hidden & follows & np.roll(printed, 1)).tolist()
    text = table.text if cuts else ""
    for cut in cuts:
        end = cut
        while end < len(text) and follows[end] and not text[end].isspace():
            end += 1
        word = text[max(cut - SHOWN_LETTERS, 0) : end]
        found[cut:end] = end - cut <= LAST_LETTERS and word.isalpha() and hidden[cut:end].all()
    return found


def _traits(
    table: GlyphTable, printed: Mask, lost: Mask, share: Floats, obstructed: Mask, follows: Mask
) -> Ints:
    if lost.any():
        # Text that is painted once for each cell that it crosses is lost in one copy and printed in another.
        spots = table.codes + 1j * (table.x.round(1) * 1e5 + table.y.round(1))
        lost = lost & ~np.isin(spots, spots[printed])
    numeric = table.among(DIGITS + ".,")
    cut = printed & np.roll(lost & follows, -1)
    # White digits only pad a number, but a clip or a cover takes a part of it, unless that is replaced.
    severed = lost & numeric & obstructed
    severed[severed] = nearest(table[severed], table[printed & numeric])[1] > REPLACED_EM
    maimed = np.roll(severed & follows, -1) | (np.roll(severed, 1) & follows)
    maimed = printed & numeric & maimed | printed & table.among(DIGITS) & (share < WHOLE_SHARE) & (
        table.advance > 0
    )
    return table.traits | cut * int(Trait.CUT) | maimed * int(Trait.MAIMED)
