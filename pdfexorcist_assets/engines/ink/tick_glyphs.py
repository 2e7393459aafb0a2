"""Ticks, crosses and check boxes that are set in a symbol font, which calls them anything."""

import re
from typing import Any

import numpy as np
from pymupdf import mupdf

from pdfexorcist_assets.core.text.values.booleans import SYMBOLS
from pdfexorcist_assets.engines.ink.likeness import Glyph
from pdfexorcist_assets.engines.ink.tick_shapes import tick_shown
from pdfexorcist_assets.engines.scene.bounds import draw

SIDE_PX = 160  # of its declared box, which may be that of the whole font
MARK_PX = 32
SMALLEST_EM = 0.4  # a smaller box is a bullet
SYMBOL_FONT_FIRST_CODE = 0xF000
INKED_LEVEL = 64

_PICTORIAL = re.compile(r"dingbat|wingding|webding|marlett|awesome|icons|zadb|monotype ?sorts", re.IGNORECASE)
# Files often name these fonts without embedding them. What is drawn in their place says nothing.
_KNOWN = {
    r"wingdings\W?2": dict(zip("OPQRST£", "✗✓☒☑☒☒☐", strict=True)),
    r"wingdings(?!\W?3)": dict(zip("ûüýþx¨opqr", "✗✓☒☑☒☐☐☐☐☐", strict=True)),
    r"webdings": {"a": "✓", "r": "✗", "c": "☐"},
}


def is_pictorial(font: Any) -> bool:
    return _PICTORIAL.search(font.fz_font_name()) is not None


def tick_of(glyph: Glyph, claim: str) -> str | None:
    """The mark that a glyph shows, if any."""
    if claim in SYMBOLS:
        return claim
    code = chr(ord(claim) - SYMBOL_FONT_FIRST_CODE) if "\uf020" <= claim <= "\uf0ff" else claim
    name = glyph.font.fz_font_name()
    known = next((codes for font, codes in _KNOWN.items() if re.search(font, name, re.IGNORECASE)), {})
    if code in known:
        return known[code]
    left, low, right, high = glyph.bounds
    longer = max(right - left, high - low)
    if not longer or not glyph.gid:  # the glyph for a missing character is a box too
        return None
    scale, text = SIDE_PX / longer, mupdf.FzText()
    down, shift = (scale, -low * scale) if glyph.flipped else (-scale, high * scale)
    matrix = mupdf.FzMatrix(scale, 0, 0, down, 1 - left * scale, 1 + shift)
    mupdf.fz_show_glyph(text, glyph.font, matrix, glyph.gid, 0, 0, 0, 0, 0)
    ink = draw(text, SIDE_PX + 2, SIDE_PX + 2)
    extent = max(ink.any(axis=0).sum(), ink.any(axis=1).sum())
    if extent < SMALLEST_EM * glyph.em * scale:
        return None
    step = max(extent // MARK_PX, 1)
    ink = ink[::step, ::step]
    return tick_shown(255 - ink.astype(np.float32), ink > INKED_LEVEL)
