"""Whether a reading accounts for the ink of a word, and the ink for the reading.

Engines share mistakes: they drop a point or a minus, take a comma for a point, and read a footnote mark as
a digit. This test knows no character by its shape, only by its size and its place on the line.
"""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from pdfexorcist_assets.core.text.values.signs import CLOSING, OPENING
from pdfexorcist_assets.core.words.ocr_vote import plain
from pdfexorcist_assets.engines.ocr.blobs import Blobs, find_blobs
from pdfexorcist_assets.engines.ocr.crops import TextCrop
from pdfexorcist_assets.engines.ocr.phrases import stacked
from pdfexorcist_assets.engines.ocr.widths import advance

FIGURE = re.compile(rf"[{OPENING}{CLOSING}/.,\d]*\d[{OPENING}{CLOSING}/.,\d]*")
SPECK_CAPS = 0.11  # the side of a square; a mark with less ink may be dirt
COMMA_DROP_CAPS = 0.075  # a comma hangs lower than this below the digits, and a point does not
UNSURE_DROP_CAPS = 0.02
TAIL_SHARE = 0.22  # of the darkness of a comma's head
BLUR_CAPS = 0.02  # by which any ink fades out below its edge
# The least and the most width of a character's ink, in caps.
_DIGIT = (0.28, 0.95)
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
class InkShape:
    """One piece of a word's ink, in caps from the left of its picture and upward from the baseline."""

    left: float
    right: float
    foot: float
    head: float
    area: float
    # A letter for each column of pixels, for what its ink alone would be: a stop, a serif, a dash, a raised
    # mark or part of a tall glyph. It shows the marks that touch a digit.
    profile: str = ""

    def stretches(self, pattern: str, caps: float) -> int:
        """How often columns that match follow one another for at least that width."""
        columns = caps * len(self.profile) / (self.right - self.left)
        return sum(len(stretch) >= columns for stretch in re.findall(pattern, self.profile))

    @property
    def kind(self) -> Literal["low", "dash", "high", "tall"]:
        if self.head < 0.4 and self.foot < 0.12:
            return "low"
        if self.head - self.foot < 0.3 and self.head < 0.75:
            return "dash"
        return "high" if self.foot > 0.3 else "tall"

    @property
    def speck(self) -> bool:
        return self.area < SPECK_CAPS**2


def find_glyphs(run: TextCrop) -> tuple[InkShape, ...]:
    """The blobs from left to right, those that stand over one another taken together."""
    blobs = find_blobs(run.ink)
    cap = run.cap
    merged = stacked(np.column_stack([blobs.boxes, blobs.areas])[~_off_line(blobs, run)]).tolist()
    standing = [box[3] for box in merged if abs(box[3] - run.baseline) < 0.17 * cap < (box[3] - box[1]) / 3]
    baseline = float(np.median(standing)) if standing else run.baseline
    heads = (baseline - run.ink.argmax(axis=0)) / cap
    feet = (baseline - len(run.ink) + run.ink[::-1].argmax(axis=0)) / cap
    low, flat = (heads < 0.33) & (feet < 0.12), heads - feet < 0.27
    kinds = [~run.ink.any(axis=0), low & (heads > 0.15), low, flat & (heads < 0.68), feet > 0.33]
    profile = "".join(np.select(kinds, list(" ._-^"), "|").tolist())
    glyphs = []
    for x0, y0, x1, y1, area in merged:
        glyph = InkShape(
            x0 / cap, x1 / cap, (baseline - y1) / cap, (baseline - y0) / cap, area / cap**2, profile[x0:x1]
        )
        if glyph.kind == "low" and standing:
            # A comma's tail may be too faint to count as ink, so it is measured in the greys.
            tail = _lowest(run.picture[:, max(0, x0 - 1) : x1 + 1].max(axis=1), y0, TAIL_SHARE)
            glyph = replace(glyph, foot=min(glyph.foot, (baseline - tail) / cap + BLUR_CAPS))
        glyphs.append(glyph)
    return tuple(glyphs)


def _off_line(blobs: Blobs, run: TextCrop) -> np.ndarray:
    """The specks over or under a glyph, which would make it seem to rise or to hang."""
    left, top, right, bottom = blobs.boxes.T
    small, tall = np.maximum(blobs.widths, blobs.heights) < 0.25 * run.cap, blobs.heights > 0.7 * run.cap
    clear = (top[:, None] >= bottom[tall]) | (bottom[:, None] <= top[tall])
    middle = (left + right)[:, None] / 2
    return small & np.any(clear & (middle > left[tall]) & (middle < right[tall]), axis=1)


def _lowest(darkness: np.ndarray, start: int, share: float) -> float:
    """Where a column of ink, followed down from its darkest row, fades below a share of that."""
    values = np.append(darkness[start:], 0).astype(float)
    peak = int(values[: max(1, len(values) // 2)].argmax())
    limit = share * values[peak]
    end = peak + int((values[peak:] <= limit).argmax())
    return start + end - 0.5 + (values[end - 1] - limit) / max(values[end - 1] - values[end], 1)


def fits(text: str, glyphs: tuple[InkShape, ...]) -> bool:
    text = plain(text)
    if not text or not glyphs:
        return False
    if text == "•":
        dot = glyphs[0]
        return len(glyphs) == 1 and dot.area > 0.68 * (dot.right - dot.left) * (dot.head - dot.foot)
    if FIGURE.fullmatch(text) or set(text) <= set(".-"):
        return _fits_exactly(text, glyphs)
    return _fits_roughly(text, glyphs)


def _fits_roughly(text: str, glyphs: tuple[InkShape, ...]) -> bool:
    """Letters touch and break too freely to be counted, so only the width and the two ends are tested."""
    width = max(glyph.right for glyph in glyphs) - min(glyph.left for glyph in glyphs)
    if not 0.5 * advance(text) - 0.3 < width < 1.15 * max(advance(text), len(text)) + 0.3:
        return False
    for glyph, character in ((glyphs[0], text[0]), (glyphs[-1], text[-1])):
        # The arm of a worn r or T is also a dash, but a short one.
        mark = glyph.kind == "low" or (glyph.kind == "dash" and glyph.right - glyph.left > 0.28)
        if character.isalnum() and mark and glyph.area > 1.4 * SPECK_CAPS**2:
            return False
        if character in ".," and glyph.kind == "low" and not _is_stop(character, glyph):
            return False
    return True


def _fits_exactly(text: str, glyphs: tuple[InkShape, ...]) -> bool:
    """Match characters with glyphs in order. Characters may touch, and one may be broken in pieces."""

    widths = [glyph.right - glyph.left for glyph in glyphs if glyph.kind == "tall"]
    # In any one typeface, all digits but 1 are about equally wide.
    narrowest = max(_DIGIT[0], 0.6 * min(max(widths, default=0), 0.7))

    def holds(part: str, glyph: InkShape) -> bool:
        return _holds(part, glyph) and (part not in "023456789" or glyph.right - glyph.left >= narrowest)

    @cache
    def rest(at: int, glyph: int) -> bool:
        if glyph == len(glyphs):
            return at == len(text)
        if glyphs[glyph].speck and rest(at, glyph + 1):
            return True
        for end in range(at + 1, len(text) + 1):
            if holds(text[at:end], glyphs[glyph]) and rest(end, glyph + 1):
                return True
        return at < len(text) and any(
            _broken(text[at], glyphs[glyph:end]) and rest(at + 1, end)
            for end in range(glyph + 2, min(glyph + 4, len(glyphs)) + 1)
        )

    return rest(0, 0)


def _is_stop(character: str, glyph: InkShape) -> bool:
    if character == ",":
        return -glyph.foot > COMMA_DROP_CAPS - UNSURE_DROP_CAPS
    return -glyph.foot < COMMA_DROP_CAPS + UNSURE_DROP_CAPS


def _holds(text: str, glyph: InkShape) -> bool:
    # Digits that touch are bold or blurred, so never as narrow as one may be alone.
    least = sum(
        (0.28 if c == "1" else 0.46) if c.isdigit() and len(text) > 1 else _WIDTHS.get(c, _DIGIT)[0]
        for c in text
    ) + 0.12 * (len(text) - 1)
    most = sum(_WIDTHS.get(c, _DIGIT)[1] for c in text) - 0.06 * (len(text) - 1)
    if not least <= glyph.right - glyph.left <= most:
        return False
    if glyph.kind == "low":
        return text in (".", ",") and _is_stop(text, glyph)
    if glyph.kind == "dash":
        return text == "-"
    if glyph.kind == "high" or set(text) <= set(".,-"):
        return False
    if text == "$":
        return glyph.head - glyph.foot > 1.03
    if set(text) <= set("()"):
        return -glyph.foot > 0.08
    if text.isdigit():
        # Old-style figures hang, or are as low as small letters.
        if -glyph.foot > (0.4 if set(text) & set("34579") else 0.17) or glyph.head < 0.62:
            return False
        if len(text) == 1 and glyph.head > 1.03 and -glyph.foot > 0.09 and text in "358":
            return False  # a dollar sign
    return _marks_match(text, glyph)


def _marks_match(text: str, glyph: InkShape) -> bool:
    """Whether the marks that touch a digit are those that were read."""
    stops, dashes = text.count(".") + text.count(","), text.count("-")
    if stops > glyph.stretches("[._]+", 0.08) or dashes > glyph.stretches("-+", 0.12):
        return False
    if "+" in text or "%" in text:
        return True
    # A worn 4 has lost its slanted stroke, and its bar sticks out on both sides.
    if text == "4" and glyph.right - glyph.left < 0.8 and glyph.profile.endswith("-"):
        return True
    # The foot of a typewritten 1 is as heavy as a stop on either side.
    if glyph.stretches(r"\.+", 0.19) > stops + 2 * text.count("1") or glyph.stretches("^-+", 0.26) > dashes:
        return False
    if stops and not set(text) & set("$()/") and not _is_stop("," if "," in text else ".", glyph):
        return False
    if glyph.head > 1.1 and len(text) > 1 and glyph.stretches(r"\^+$", 0.1):
        return False
    return not glyph.stretches(r"\^+$", 0.52 if text[-1] in "7/" else 0.3)


def _broken(character: str, pieces: tuple[InkShape, ...]) -> bool:
    """Whether pieces can be one worn glyph, and not a glyph with a mark beside it that nobody read."""
    left, right = min(p.left for p in pieces), max(p.right for p in pieces)
    whole = InkShape(left, right, min(p.foot for p in pieces), max(p.head for p in pieces), 1.0)
    if character == "%":
        return _holds(character, whole)
    apart = max(after.left - before.right for before, after in zip(pieces, pieces[1:], strict=False))
    # A hairline drops out between the two sides of a glyph. Two strokes that make a 1 are rather an 11.
    sides = character in "02345689" and pieces[0].kind == pieces[-1].kind == "tall"
    halves = sides and max(piece.right - piece.left for piece in pieces) < 0.45
    return apart < (0.3 if halves else 0.07) and right - left < 0.78 and _holds(character, whole)
