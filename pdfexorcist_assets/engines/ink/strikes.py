"""Which characters the rendered page shows struck out: by a level line, a slanted one, or a scribble."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pdfexorcist_assets.core.words.splitting import word_boxes, word_starts
from pdfexorcist_assets.core.words.strikes import find_strikes
from pdfexorcist_assets.engines.ink.renderer import Renderer
from pdfexorcist_assets.engines.ink.visibility import CLEAR_LEVELS, Exposure
from pdfexorcist_assets.engines.scene.marks import is_rule
from pdfexorcist_assets.engines.scene.trace import Scene
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import SPACE, GlyphTable, Ints, Mask, Trait
from pdfexorcist_assets.model.page import Rule

LINE_LEVELS = 20  # of 255: the least that a hairline changes a pixel
CLIP_EM = 0.2  # a line this near the edge of a character's clip is the border that cuts it off
TALLEST_EM = 2.2  # of a slanted strike
STROKE_WIDTH_SHARE = 0.65  # of a word's width, that a slanted strike runs through
STROKE_AREA_SHARE = 0.6  # more of a word's place is covered by a shade, not by strokes
PIXELS_PER_EM = 24
CROSS_SLACK_PT = 2.0
ON_DIAGONALS_SHARE = 0.94  # share of the points along them at which a line shows
LINE_SAMPLES = 5
BESIDE_PX = 0.5
GROUND_SAMPLES = 11
INSET_EM = 0.4  # from a word's top and bottom to where a stroke must reach
SHARED_WIDTH_SHARE = 0.6  # of a word
CROSS_SAMPLES = 9
DESCENT_EM = 0.15
HEART_WIDTH_SHARE = 0.5
DIAGONAL_STATIONS = np.linspace(0.05, 0.95, 19)  # shares of its length
OVERLAYS = "\u0335\u0336"  # combining characters that strike the one before


def struck_traits(
    scene: Scene, printed: Mask, renderer: Renderer, exposure: Exposure
) -> tuple[Ints, set[Box]]:
    """The traits to add to each of the scene's characters, and the boxes of the shapes that strike."""
    whole = scene.text.table
    rows = np.flatnonzero(printed & (whole.codes != SPACE))
    table, traits = whole[rows], np.zeros(len(whole), int)
    if not len(rows):
        return traits, set()
    rules = [Rule(box) for box in dict.fromkeys(shape.box for shape in scene.shapes if is_rule(shape))]
    struck, crossed, lines = find_strikes(table, rules, partial(_showing, scene, rows, exposure))
    overlaid = table.among(OVERLAYS)
    struck |= overlaid | np.roll(overlaid, -1)
    tallest = TALLEST_EM * table.size.max()
    strokes = [
        shape.box
        for shape in scene.shapes
        if shape.form in ("curve", "outline") and min(shape.box.width, shape.box.height) < tallest
    ]
    if strokes:
        lines |= _mark_slanted(table, strokes, renderer, struck, crossed)
    for box in _large_crosses(scene, tallest, exposure):
        x, y = table.centres()
        crossed |= (x > box.x0) & (x < box.x1) & (y > box.top) & (y < box.bottom)
    traits[rows] = np.where(struck, int(Trait.STRUCK), crossed * int(Trait.CROSSED))
    return traits, lines


def _showing(scene: Scene, rows: Ints, exposure: Exposure, line: Box, chosen: Ints) -> Ints:
    """Those at which the line stands out from its ground: it may pass behind a label's own box."""
    glyphs, clip = scene.text.table[rows[chosen]], scene.text.clip[rows[chosen]]
    x, y = (centre[:, None] for centre in glyphs.centres())
    level = line.width >= line.height
    middle = line.centre[level]
    near = np.linspace(-1, 1, LINE_SAMPLES) * (
        min(line.width, line.height) / 2 + BESIDE_PX / exposure.view.scale
    )
    across = middle + np.append(near, np.linspace(-0.5, 0.5, GROUND_SAMPLES) * glyphs.size.max())
    places = np.broadcast_arrays(x, across) if level else np.broadcast_arrays(across, y)
    shades = exposure.view.sample(exposure.bare, *places).astype(int)
    ground = np.median(shades[:, len(near) :], axis=1, keepdims=True)
    shows = np.abs(shades[:, : len(near)] - ground).max(axis=1) >= LINE_LEVELS
    cuts = np.abs(clip[:, int(level) :: 2] - middle).min(axis=1) < CLIP_EM * glyphs.size
    return chosen[shows & ~cuts]


def _mark_slanted(
    table: GlyphTable, strokes: Sequence[Box], renderer: Renderer, struck: Mask, crossed: Mask
) -> set[Box]:
    """Marks the words that curves run through. A single character is only doubted."""
    starts = word_starts(table, ())
    ends, boxes, sizes = np.append(starts[1:], len(table)), word_boxes(table, starts), table.size[starts]
    x0, top, x1, bottom = boxes.T
    upright = table.angle[starts] == 0
    owners: dict[int, list[Box]] = {}
    for box in strokes:
        shared = np.minimum(x1, box.x1) - np.maximum(x0, box.x0)
        level = (box.top < bottom - INSET_EM * sizes) & (box.bottom > top + INSET_EM * sizes)
        fits = upright & level & (shared > SHARED_WIDTH_SHARE * (x1 - x0)) & (box.height < TALLEST_EM * sizes)
        for word in np.flatnonzero(fits).tolist():
            owners.setdefault(word, []).append(box)
    lines: set[Box] = set()
    baselines: set[tuple[Box, int]] = set()
    for word, own in owners.items():
        glyphs = slice(starts[word], ends[word])
        text = table[glyphs].text
        if any(map(str.isalnum, text)) and _runs_through(Box(*boxes[word]), sizes[word], renderer):
            # A ring around a single character passes through its place too.
            (struck if len(text) > 1 else crossed)[glyphs] = True
            lines.update(own)
            baselines.update((box, round(bottom[word])) for box in own if len(text) > 1)
    # A line that slants across a row misses the heart of its first and last words.
    for word, own in owners.items():
        if any((box, round(bottom[word])) in baselines for box in own):
            struck[starts[word] : ends[word]] = True
    return lines


def _large_crosses(scene: Scene, least: float, exposure: Exposure) -> Iterator[Box]:
    """The places that two straight lines cross from corner to corner, as over a table that is void."""
    curves = [s.box for s in scene.shapes if s.form == "curve" and min(s.box.width, s.box.height) >= least]
    along, across = DIAGONAL_STATIONS[:, None], np.linspace(-CROSS_SLACK_PT, CROSS_SLACK_PT, CROSS_SAMPLES)
    for box in dict.fromkeys(curves):
        x = np.repeat(box.x0 + along * box.width, len(across), axis=1)
        diagonals = (box.top + along * box.height + across, box.bottom - along * box.height + across)
        steps = [np.ptp(exposure.view.sample(exposure.bare, x, y), axis=1) for y in diagonals]
        if (np.array(steps) > LINE_LEVELS).mean() > ON_DIAGONALS_SHARE:
            yield box


def _runs_through(word: Box, em: float, renderer: Renderer) -> bool:
    """Whether strokes cross the word from end to end and through its heart, as a frame's do not."""
    view = renderer.view(word._replace(bottom=word.bottom - DESCENT_EM * em), PIXELS_PER_EM / em)
    pixels = renderer.shoot(view, text=False).astype(int)
    marked = np.abs(pixels - np.median(pixels)) > CLEAR_LEVELS
    height, width = marked.shape
    heart = marked[height // 3 : height - height // 4, width // 3 : width - width // 3]
    return bool(
        marked.any(axis=0).mean() > STROKE_WIDTH_SHARE
        and heart.size
        and heart.any(axis=0).mean() > HEART_WIDTH_SHARE
        and marked.mean() < STROKE_AREA_SHARE
    )
