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
_DIGIT_CAPS = (0.28, 0.95)
_WIDTHS = {
    "1": (0.08, 0.8),
    "-": (0.18, 1.5),
    "%": (0.6, 1.5),
    "+": (0.4, 1.0),
    **dict.fromkeys(".,", (0.08, 0.42)),
    **dict.fromkeys("()", (0.14, 0.55)),
    "/": (0.2, 0.8),
}
LOW_HEAD_CAPS = 0.4  # the top of a point or a comma
LOW_FOOT_CAPS = 0.12
DASH_CAPS = 0.3  # its thickness
DASH_HEAD_CAPS = 0.75
HIGH_FOOT_CAPS = 0.3  # of a raised mark
STANDING_CAPS = 0.17  # from the foot of a glyph to the baseline
COLUMN_LOW_CAPS = 0.33  # of one column of pixels, likewise
COLUMN_DASH_CAPS = 0.27
SERIF_CAPS = 0.15
COLUMN_DASH_HEAD_CAPS = 0.68
OFF_LINE_CAPS = 0.25  # the size of a speck over or under a glyph
TALL_CAPS = 0.7
BULLET_SHARE = 0.68  # of its box that a bullet fills
NARROWEST_SHARE = 0.5  # of a word's usual width
WIDTH_SLACK_CAPS = 0.3
WIDEST_SHARE = 1.15
ARM_CAPS = 0.28  # the longest arm of a letter
MARK_SPECKS = 1.4  # the least area of a mark that must be read
DIGIT_SHARE = 0.6  # of the widest digit, for any other but 1
WIDE_DIGIT_CAPS = 0.7
TOUCHING_ONE_CAPS = 0.28  # the least widths of digits that touch
TOUCHING_DIGIT_CAPS = 0.46
JOINT_CAPS = 0.12  # added to the least width for each joint
OVERLAP_CAPS = 0.06  # taken from the most
DOLLAR_CAPS = 1.03  # a dollar sign is taller
DOLLAR_DROP_CAPS = 0.09
BRACKET_DROP_CAPS = 0.08
OLD_STYLE_DROP_CAPS = 0.4
LOWEST_DIGIT_CAPS = 0.62
READ_STOP_CAPS = 0.08  # the least width of a touching mark that was read
READ_DASH_CAPS = 0.12
WORN_FOUR_CAPS = 0.8
UNREAD_STOP_CAPS = 0.19  # and of one that should have been
UNREAD_DASH_CAPS = 0.26
NOTE_HEAD_CAPS = 1.1  # the top of a footnote mark
HIGH_NOTE_CAPS = 0.1  # its width
OVERHANG_CAPS = 0.52  # of a 7 or a slash
UNREAD_NOTE_CAPS = 0.3
HALF_GLYPH_CAPS = 0.45
HAIRLINE_CAPS = 0.3  # between two halves
CRACK_CAPS = 0.07  # between any other pieces
BROKEN_GLYPH_CAPS = 0.78
STANDING_HEIGHT_RATIO = 3  # times STANDING_CAPS: the least height of a glyph that shows the baseline
MOST_BROKEN_BLOBS = 4  # of one character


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
        if self.head < LOW_HEAD_CAPS and self.foot < LOW_FOOT_CAPS:
            return "low"
        if self.head - self.foot < DASH_CAPS and self.head < DASH_HEAD_CAPS:
            return "dash"
        return "high" if self.foot > HIGH_FOOT_CAPS else "tall"

    @property
    def speck(self) -> bool:
        return self.area < SPECK_CAPS**2


def find_glyphs(crop: TextCrop) -> tuple[InkShape, ...]:
    """The blobs from left to right, those that stand over one another taken together."""
    blobs = find_blobs(crop.ink)
    cap = crop.cap
    merged = stacked(np.column_stack([blobs.boxes, blobs.areas])[~_off_line(blobs, crop)]).tolist()
    standing = [
        box[STANDING_HEIGHT_RATIO]
        for box in merged
        if abs(box[STANDING_HEIGHT_RATIO] - crop.baseline)
        < STANDING_CAPS * cap
        < (box[STANDING_HEIGHT_RATIO] - box[1]) / STANDING_HEIGHT_RATIO
    ]
    baseline = float(np.median(standing)) if standing else crop.baseline
    heads = (baseline - crop.ink.argmax(axis=0)) / cap
    feet = (baseline - len(crop.ink) + crop.ink[::-1].argmax(axis=0)) / cap
    low, flat = (heads < COLUMN_LOW_CAPS) & (feet < LOW_FOOT_CAPS), heads - feet < COLUMN_DASH_CAPS
    kinds = [
        ~crop.ink.any(axis=0),
        low & (heads > SERIF_CAPS),
        low,
        flat & (heads < COLUMN_DASH_HEAD_CAPS),
        feet > COLUMN_LOW_CAPS,
    ]
    profile = "".join(np.select(kinds, list(" ._-^"), "|").tolist())
    glyphs = []
    for x0, y0, x1, y1, area in merged:
        glyph = InkShape(
            x0 / cap, x1 / cap, (baseline - y1) / cap, (baseline - y0) / cap, area / cap**2, profile[x0:x1]
        )
        if glyph.kind == "low" and standing:
            # A comma's tail may be too faint to count as ink, so it is measured in the greys.
            tail = _lowest(crop.picture[:, max(0, x0 - 1) : x1 + 1].max(axis=1), y0, TAIL_SHARE)
            glyph = replace(glyph, foot=min(glyph.foot, (baseline - tail) / cap + BLUR_CAPS))
        glyphs.append(glyph)
    return tuple(glyphs)


def _off_line(blobs: Blobs, crop: TextCrop) -> np.ndarray:
    """The specks over or under a glyph, which would make it seem to rise or to hang."""
    left, top, right, bottom = blobs.boxes.T
    small, tall = (
        np.maximum(blobs.widths, blobs.heights) < OFF_LINE_CAPS * crop.cap,
        blobs.heights > TALL_CAPS * crop.cap,
    )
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
        return len(glyphs) == 1 and dot.area > BULLET_SHARE * (dot.right - dot.left) * (dot.head - dot.foot)
    if FIGURE.fullmatch(text) or set(text) <= set(".-"):
        return _fits_exactly(text, glyphs)
    return _fits_roughly(text, glyphs)


def _fits_roughly(text: str, glyphs: tuple[InkShape, ...]) -> bool:
    """Letters touch and break too freely to be counted, so only the width and the two ends are tested."""
    width = max(glyph.right for glyph in glyphs) - min(glyph.left for glyph in glyphs)
    if (
        not NARROWEST_SHARE * advance(text) - WIDTH_SLACK_CAPS
        < width
        < WIDEST_SHARE * max(advance(text), len(text)) + WIDTH_SLACK_CAPS
    ):
        return False
    for glyph, character in ((glyphs[0], text[0]), (glyphs[-1], text[-1])):
        # The arm of a worn r or T is also a dash, but a short one.
        mark = glyph.kind == "low" or (glyph.kind == "dash" and glyph.right - glyph.left > ARM_CAPS)
        if character.isalnum() and mark and glyph.area > MARK_SPECKS * SPECK_CAPS**2:
            return False
        if character in ".," and glyph.kind == "low" and not _is_stop(character, glyph):
            return False
    return True


def _fits_exactly(text: str, glyphs: tuple[InkShape, ...]) -> bool:
    """Match characters with glyphs in order. Characters may touch, and one may be broken in pieces."""

    widths = [glyph.right - glyph.left for glyph in glyphs if glyph.kind == "tall"]
    # In any one typeface, all digits but 1 are about equally wide.
    narrowest = max(_DIGIT_CAPS[0], DIGIT_SHARE * min(max(widths, default=0), WIDE_DIGIT_CAPS))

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
            for end in range(glyph + 2, min(glyph + MOST_BROKEN_BLOBS, len(glyphs)) + 1)
        )

    return rest(0, 0)


def _is_stop(character: str, glyph: InkShape) -> bool:
    if character == ",":
        return -glyph.foot > COMMA_DROP_CAPS - UNSURE_DROP_CAPS
    return -glyph.foot < COMMA_DROP_CAPS + UNSURE_DROP_CAPS


def _holds(text: str, glyph: InkShape) -> bool:
    # Digits that touch are bold or blurred, so never as narrow as one may be alone.
    least = sum(
        (TOUCHING_ONE_CAPS if c == "1" else TOUCHING_DIGIT_CAPS)
        if c.isdigit() and len(text) > 1
        else _WIDTHS.get(c, _DIGIT_CAPS)[0]
        for c in text
    ) + JOINT_CAPS * (len(text) - 1)
    most = sum(_WIDTHS.get(c, _DIGIT_CAPS)[1] for c in text) - OVERLAP_CAPS * (len(text) - 1)
    if not least <= glyph.right - glyph.left <= most:
        return False
    if glyph.kind == "low":
        return text in (".", ",") and _is_stop(text, glyph)
    if glyph.kind == "dash":
        return text == "-"
    if glyph.kind == "high" or set(text) <= set(".,-"):
        return False
    if text == "$":
        return glyph.head - glyph.foot > DOLLAR_CAPS
    if set(text) <= set("()"):
        return -glyph.foot > BRACKET_DROP_CAPS
    if text.isdigit():
        # Old-style figures hang, or are as low as small letters.
        if (
            -glyph.foot > (OLD_STYLE_DROP_CAPS if set(text) & set("34579") else STANDING_CAPS)
            or glyph.head < LOWEST_DIGIT_CAPS
        ):
            return False
        if len(text) == 1 and glyph.head > DOLLAR_CAPS and -glyph.foot > DOLLAR_DROP_CAPS and text in "358":
            return False  # a dollar sign
    return _marks_match(text, glyph)


def _marks_match(text: str, glyph: InkShape) -> bool:
    """Whether the marks that touch a digit are those that were read."""
    stops, dashes = text.count(".") + text.count(","), text.count("-")
    if stops > glyph.stretches("[._]+", READ_STOP_CAPS) or dashes > glyph.stretches("-+", READ_DASH_CAPS):
        return False
    if "+" in text or "%" in text:
        return True
    # A worn 4 has lost its slanted stroke, and its bar sticks out on both sides.
    if text == "4" and glyph.right - glyph.left < WORN_FOUR_CAPS and glyph.profile.endswith("-"):
        return True
    # The foot of a typewritten 1 is as heavy as a stop on either side.
    if (
        glyph.stretches(r"\.+", UNREAD_STOP_CAPS) > stops + 2 * text.count("1")
        or glyph.stretches("^-+", UNREAD_DASH_CAPS) > dashes
    ):
        return False
    if stops and not set(text) & set("$()/") and not _is_stop("," if "," in text else ".", glyph):
        return False
    if glyph.head > NOTE_HEAD_CAPS and len(text) > 1 and glyph.stretches(r"\^+$", HIGH_NOTE_CAPS):
        return False
    return not glyph.stretches(r"\^+$", OVERHANG_CAPS if text[-1] in "7/" else UNREAD_NOTE_CAPS)


def _broken(character: str, pieces: tuple[InkShape, ...]) -> bool:
    """Whether pieces can be one worn glyph, and not a glyph with a mark beside it that nobody read."""
    left, right = min(p.left for p in pieces), max(p.right for p in pieces)
    whole = InkShape(left, right, min(p.foot for p in pieces), max(p.head for p in pieces), 1.0)
    if character == "%":
        return _holds(character, whole)
    apart = max(after.left - before.right for before, after in zip(pieces, pieces[1:], strict=False))
    # A hairline drops out between the two sides of a glyph. Two strokes that make a 1 are rather an 11.
    sides = character in "02345689" and pieces[0].kind == pieces[-1].kind == "tall"
    halves = sides and max(piece.right - piece.left for piece in pieces) < HALF_GLYPH_CAPS
    return (
        apart < (HAIRLINE_CAPS if halves else CRACK_CAPS)
        and right - left < BROKEN_GLYPH_CAPS
        and _holds(character, whole)
    )
