"""Words that a file hides and then draws again as outlines, as some programs do to make them bold."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pymupdf import mupdf

from pdfexorcist_assets.core.words.splitting import word_starts
from pdfexorcist_assets.engines.ink.renderer import Renderer
from pdfexorcist_assets.engines.ink.visibility import CLEAR_LEVELS
from pdfexorcist_assets.engines.scene.bounds import draw
from pdfexorcist_assets.engines.scene.spans import Text
from pdfexorcist_assets.engines.scene.trace import Scene
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import Floats, Ints, Mask

PIXELS_PER_EM = 40
SLACK_PX = 2  # by which a stroke around the outlines thickens them
MARGIN_EM = 0.06
SAME_SHARE = 0.98  # of the pixels, each way
MOST_WORDS = 500
INKED_LEVEL = 127


def outlined_words(scene: Scene, unprinted: Mask, ink: Floats, renderer: Renderer) -> tuple[Mask, list[Box]]:
    """The hidden glyphs whose very shapes the page shows, and their words' places.

    Words with digits are left to OCR, since one wrong digit is too small a part of a picture.
    """
    text, found = scene.text, np.zeros(len(unprinted), bool)
    places: list[Box] = []
    rows = np.flatnonzero(unprinted & (ink[:, 2] > ink[:, 0]))
    outlines = np.array([shape.box for shape in scene.shapes if len(rows) and shape.form == "outline"])
    if not len(outlines):
        return found, places
    x0, top, x1, bottom = outlines.T
    for word in np.split(rows, word_starts(text.table[rows], ())[1:])[:MOST_WORDS]:
        em = float(text.table.size[word].max())
        box = Box(*ink[word, :2].min(axis=0).tolist(), *ink[word, 2:].max(axis=0).tolist())
        under = ((x0 < box.x1) & (box.x0 < x1) & (top < box.bottom) & (box.top < bottom)).any()
        if under and not any(map(str.isdigit, text.table[word].text)):
            box = box.padded(MARGIN_EM * em)
            if _shows(text, word, box, PIXELS_PER_EM / max(em, 1), renderer):
                found[word] = True
                places.append(box)
    return found, places


def _shows(text: Text, word: Ints, box: Box, scale: float, renderer: Renderer) -> bool:
    view, glyphs = renderer.view(box, scale), mupdf.FzText()
    for row in word.tolist():
        place = text.table.x[row] - box.x0, text.table.y[row] - box.top
        matrix = mupdf.FzMatrix(*(np.append(text.matrix[row], place) * view.scale).tolist())
        mupdf.fz_show_glyph(glyphs, text.fonts[text.font[row]], matrix, int(text.gid[row]), 0, 0, 0, 0, 0)
    own = draw(glyphs, *view.shape[::-1]) > INKED_LEVEL
    near = _thickened(own, SLACK_PX)
    if near.all() or not own.any():
        return False
    pixels = renderer.shoot(view, text=False).astype(int)
    marked = np.abs(pixels - np.median(pixels[~near])) > CLEAR_LEVELS
    marked &= own | ~(marked.all(axis=0) | marked.all(axis=1, keepdims=True))  # its cell's borders
    return bool(_thickened(marked, 1)[own].mean() > SAME_SHARE and near[marked].mean() > SAME_SHARE)


def _thickened(marked: Mask, pixels: int) -> Mask:
    return np.asarray(sliding_window_view(np.pad(marked, pixels), (2 * pixels + 1,) * 2).any(axis=(2, 3)))
