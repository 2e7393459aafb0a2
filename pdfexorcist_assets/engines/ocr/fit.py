"""Whether a reading accounts for the ink of a word, and the ink for the reading.

Engines share mistakes: they drop a point or a minus, take a comma for a point, and read a footnote mark as
a digit. This test knows no character by its shape, only by its size and its place on the line.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from pdfexorcist_assets.core.ocr_vote import plain
from pdfexorcist_assets.engines.ocr.blobs import find_blobs
from pdfexorcist_assets.engines.ocr.lines import stacked
from pdfexorcist_assets.engines.ocr.runs import Run
from pdfexorcist_assets.engines.ocr.widths import advance

FIGURE = re.compile(r"[-+()$€£%/.,\d]*\d[-+()$€£%/.,\d]*")
SPECK_CAPS = 0.11  # the side of a square; a mark with less ink may be dirt
COMMA_DROP_CAPS = 0.075  # a comma hangs lower than this below the digits, and a point does not
UNSURE_DROP_CAPS = 0.02
# The least and the most width of a character's ink, in caps.
_DIGIT = (0.36, 0.93)
_WIDTHS = {
    "1": (0.08, 0.8),
    "-": (0.18, 1.5),
    "%": (0.6, 1.5),
    "+": (0.4, 1.0),
    **dict.fromkeys(".,", (0.08, 0.42)),
    **dict.fromkeys("()", (0.14, 0.55)),
    "/": (0.2, 0.8),
}


@dataclass(frozen=True, slots=True)
class Glyph:
    """One piece of a word's ink, in caps from the left of its picture and upward from the baseline."""

    left: float
    right: float
    foot: float
    head: float
    area: float

    @property
    def kind(self) -> Literal["low", "dash", "high", "tall"]:
        if self.head < 0.36 and self.foot < 0.12:
            return "low"
        if self.head - self.foot < 0.3 and self.head < 0.75:
            return "dash"
        return "high" if self.foot > 0.3 else "tall"

    @property
    def speck(self) -> bool:
        return self.area < SPECK_CAPS**2


def find_glyphs(run: Run) -> tuple[Glyph, ...]:
    """The blobs from left to right, those that stand over one another taken together."""
    blobs = find_blobs(run.ink)
    merged = stacked(np.column_stack([blobs.boxes, blobs.areas])).tolist()
    cap = run.cap
    feet = [box[3] for box in merged if abs(box[3] - run.baseline) < 0.17 * cap < (box[3] - box[1]) / 3]
    baseline = float(np.median(feet)) if feet else run.baseline
    return tuple(
        Glyph(left / cap, right / cap, (baseline - bottom) / cap, (baseline - top) / cap, area / cap**2)
        for left, top, right, bottom, area in merged
    )


def fits(text: str, glyphs: tuple[Glyph, ...]) -> bool:
    text = plain(text)
    if not text or not glyphs:
        return False
    if FIGURE.fullmatch(text) or set(text) <= set(".-"):
        return _fits_exactly(text, glyphs)
    return _fits_roughly(text, glyphs)


def _fits_roughly(text: str, glyphs: tuple[Glyph, ...]) -> bool:
    """Letters touch and break too freely to be counted, so only the width and the two ends are tested."""
    width = max(glyph.right for glyph in glyphs) - min(glyph.left for glyph in glyphs)
    if not 0.5 * advance(text) - 0.3 < width < 1.15 * max(advance(text), len(text)) + 0.3:
        return False
    for glyph, character in ((glyphs[0], text[0]), (glyphs[-1], text[-1])):
        if character.isalnum() and glyph.kind in ("low", "dash") and glyph.area > 2 * SPECK_CAPS**2:
            return False
        if character in ".," and glyph.kind == "low" and not _is_stop(character, glyph):
            return False
    return True


def _fits_exactly(text: str, glyphs: tuple[Glyph, ...]) -> bool:
    """Match characters with glyphs in order. Characters may touch, and one may be broken in pieces."""

    @cache
    def rest(at: int, glyph: int) -> bool:
        if glyph == len(glyphs):
            return at == len(text)
        if glyphs[glyph].speck and rest(at, glyph + 1):
            return True
        for end in range(at + 1, len(text) + 1):
            if _holds(text[at:end], glyphs[glyph]) and rest(end, glyph + 1):
                return True
        return at < len(text) and any(
            _broken(text[at], glyphs[glyph:end]) and rest(at + 1, end)
            for end in range(glyph + 2, min(glyph + 4, len(glyphs)) + 1)
        )

    return rest(0, 0)


def _is_stop(character: str, glyph: Glyph) -> bool:
    if character == ",":
        return -glyph.foot > COMMA_DROP_CAPS - UNSURE_DROP_CAPS
    return -glyph.foot < COMMA_DROP_CAPS + UNSURE_DROP_CAPS


def _holds(text: str, glyph: Glyph) -> bool:
    least = sum(_WIDTHS.get(c, _DIGIT)[0] for c in text) + 0.14 * (len(text) - 1)
    most = sum(_WIDTHS.get(c, _DIGIT)[1] for c in text) - 0.06 * (len(text) - 1)
    if not least <= glyph.right - glyph.left <= most:
        return False
    if glyph.kind == "low":
        return text in (".", ",") and _is_stop(text, glyph)
    if glyph.kind == "dash":
        return text == "-"
    if glyph.kind == "high" or set(text) <= set(".,-"):
        return False
    hangs = -glyph.foot > 0.14
    if text.isdigit():
        return -glyph.foot < 0.2 and glyph.head > 0.75
    if text == "$":
        return glyph.head - glyph.foot > 1.06
    return hangs if set(text) <= set("()") else True


def _broken(character: str, pieces: tuple[Glyph, ...]) -> bool:
    """Whether pieces can be one worn glyph, and not a glyph with a mark beside it that nobody read."""
    left, right = min(p.left for p in pieces), max(p.right for p in pieces)
    whole = Glyph(left, right, min(p.foot for p in pieces), max(p.head for p in pieces), 1.0)
    if character == "%":
        return _holds(character, whole)
    apart = max(after.left - before.right for before, after in zip(pieces, pieces[1:], strict=False))
    return apart < 0.07 and right - left < 0.78 and _holds(character, whole)
