"""Whether a glyph looks like the character that its font calls it.

Each glyph is drawn once, stretched to a square, and compared with the same characters in the standard fonts.
Only a glyph that is clearly some other character is doubted, so an unusual design raises no alarm.
"""

import string
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from pymupdf import mupdf

from pdfexorcist_assets.core.text.direction import has_right_to_left
from pdfexorcist_assets.engines.scene.bounds import Bounds, bounds_of, draw
from pdfexorcist_assets.model.glyphs import DIGITS, UNKNOWN, Floats

SIDE_PX = 20
SAMPLES = 12  # each way, of the blurred picture
MARGIN_PX = 2
ALIKE_SCORE = 0.80  # a likeness from which a glyph is taken to be that character
CLEARLY_MORE = {
    "digit": 0.07,
    "point": 0.15,
    "letter": 0.33,
    "other": 0.25,
}  # by which another character must be the likelier
COMMA_FOOT_EM = -0.08
UNKNOWN_EXTRA_SCORE = 0.05  # more, to overrule a character that has no portrait
DIGIT_ALLOWANCE_SCORE = 0.1  # less, for a digit
DASH_ALLOWANCE_SCORE = 0.05  # less, for a bullet or a dash whose code means nothing
LIGATURES = "ﬁﬂ"
KNOWN = string.digits + string.ascii_letters + ".,-+()%$/:=<>*•" + LIGATURES
REFERENCE_FONTS = (
    "Helvetica Helvetica-Bold Helvetica-Oblique Times-Roman Times-Bold Times-Italic Courier Courier-Bold"
)
# Fonts draw these alike, or draw one in place of another on purpose.
TWINS = ("0OoD", "1lIi/|", "-_", ".:", "9gq", "2Zz", "5Ss", "8B", "(lI/", ")lI/", "tf+", "aoq", "uv", "J1]")
DIGIT_NAMES = dict(
    zip(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"], DIGITS, strict=True)
)


class Glyph(NamedTuple):
    font: Any
    gid: int
    bounds: Bounds
    flipped: bool = False  # it is designed upside down, and the page turns it over
    em: float = 1.0  # in that space
    among_digits: bool = False  # most of its neighbours on the page are digits

    @property
    def reach(self) -> tuple[float, float]:
        """Its foot and its top above the baseline, in ems."""
        _, low, _, high = self.bounds
        return (-high / self.em, -low / self.em) if self.flipped else (low / self.em, high / self.em)


def misread(glyphs: Sequence[Glyph], claims: Sequence[str]) -> list[str | None]:
    """For each glyph, the character that it shows if that is not the one claimed."""
    scores = likeness(glyphs)
    return [_verdict(glyph, claim, row) for glyph, claim, row in zip(glyphs, claims, scores, strict=True)]


def checkable(claim: str) -> bool:
    return (claim in f"{KNOWN} " and claim != "•") or _meaningless(claim) or "\x80" <= claim <= "\xff"


def likeness(glyphs: Sequence[Glyph]) -> Floats:
    """Of each glyph to each character of KNOWN: 1 at most."""
    pictures, proportions = _portraits(glyphs)
    known_pictures, known_proportions = _references()
    scores = pictures @ known_pictures.T
    for own, known, (slack, weight) in zip(
        proportions.T, known_proportions.T, _PROPORTION_COSTS, strict=True
    ):
        scores -= weight * np.maximum(np.abs(own[:, None] - known) - slack, 0)
    return scores.reshape(len(glyphs), -1, len(KNOWN)).max(axis=1)


# What may differ freely, and the cost of each unit beyond: log of width over height; foot and top, in ems.
_PROPORTION_COSTS = ((0.35, 0.3), (0.07, 0.8), (0.12, 0.6))


def _meaningless(claim: str) -> bool:
    return claim == chr(UNKNOWN) or unicodedata.category(claim) in ("Co", "Cc", "Cn")


def _named_letter(glyph: Glyph) -> str | None:
    """The Greek, Hebrew or Arabic letter that the font's own name for a glyph gives, as in "uni0644.init"."""
    code = mupdf.fz_unicode_from_glyph_name(glyph.font.fz_get_glyph_name2(glyph.gid).partition(".")[0])
    letter = "Δ" if code == ord("∆") else chr(code)
    return letter if "Α" <= letter <= "ω" or has_right_to_left(letter) else None


def _verdict(glyph: Glyph, claim: str, scores: Floats) -> str | None:
    best = KNOWN[scores.argmax()]
    if claim == " ":
        return best if best.isalnum() or best in ".,-()" else None
    if _meaningless(claim) and (named := _named_letter(glyph)):
        return named
    if claim not in KNOWN:
        if _meaningless(claim) and best in "•-" and scores.max() >= ALIKE_SCORE - DASH_ALLOWANCE_SCORE:
            return best
        # Many a symbol resembles one of these, and an accented character its plain form.
        plain = best in DIGITS[2:] or (_meaningless(claim) and best not in "*oO:=+")
        lookalike = best in unicodedata.normalize("NFKD", claim)
        return best if plain and not lookalike and scores.max() >= ALIKE_SCORE + UNKNOWN_EXTRA_SCORE else None
    same = {claim, claim.swapcase()}.union(*(twins for twins in TWINS if claim in twins))
    if glyph.among_digits and claim in string.ascii_letters and best in DIGITS:
        own = max(scores[KNOWN.index(character)] for character in (claim, claim.swapcase()))
        return best if scores.max() >= ALIKE_SCORE and scores.max() - own >= CLEARLY_MORE["digit"] else None
    own = max(scores[KNOWN.index(character)] for character in same if character in KNOWN)
    if claim in DIGITS:
        digit = DIGITS[scores[: len(DIGITS)].argmax()]
        named = DIGIT_NAMES.get(glyph.font.fz_get_glyph_name2(glyph.gid), claim)
        if named != claim and named == digit:
            return named
        if (
            scores[int(digit)] >= ALIKE_SCORE - DIGIT_ALLOWANCE_SCORE
            and scores[int(digit)] - own >= CLEARLY_MORE["digit"]
        ):
            return digit
    if claim in ".," and best in ".," and best != claim:
        # In heavy type both are blots, but only a comma hangs below the line.
        foot, _ = glyph.reach
        hangs = foot < COMMA_FOOT_EM if best == "," else foot > COMMA_FOOT_EM / 2
        return best if hangs or scores.max() - own >= CLEARLY_MORE["point"] else None
    if best == "•" and claim not in DIGITS:  # symbol fonts keep their bullets at the codes of letters
        return None
    margin = CLEARLY_MORE["letter" if claim.isalpha() and best in string.ascii_letters else "other"]
    return best if scores.max() >= ALIKE_SCORE and scores.max() - own >= margin else None


@cache
def _references() -> tuple[Floats, Floats]:
    glyphs = []
    for font in map(mupdf.fz_new_base14_font, REFERENCE_FONTS.split()):
        gids = [font.fz_encode_character(ord(character)) for character in KNOWN]
        glyphs += [Glyph(font, gid, bounds_of(font, gid)) for gid in gids]
    return _portraits(glyphs)


def _portraits(glyphs: Sequence[Glyph]) -> tuple[Floats, Floats]:
    """Each glyph's blurred picture as a unit vector, and its proportions."""
    text, inner, proportions = mupdf.FzText(), SIDE_PX - 2 * MARGIN_PX, []
    for index, glyph in enumerate(glyphs):
        font, gid, (left, low, right, high), flipped, *_ = glyph
        width, height = max(right - left, 1e-6), max(high - low, 1e-6)
        across, down = inner / width, inner / height * (1 if flipped else -1)
        shift = MARGIN_PX - left * across, index * SIDE_PX + MARGIN_PX - (low if flipped else high) * down
        mupdf.fz_show_glyph(text, font, mupdf.FzMatrix(across, 0, 0, down, *shift), gid, 0, 0, 0, 0, 0)
        proportions.append((np.log(width / height), *glyph.reach))
    pictures = draw(text, SIDE_PX, SIDE_PX * len(glyphs)).astype(np.float32).reshape(-1, SIDE_PX, SIDE_PX)
    steps = np.arange(SIDE_PX, dtype=np.float32)
    blur = np.exp(-((steps[:, None] - np.linspace(1, SIDE_PX - 2, SAMPLES, dtype=np.float32)) ** 2) / 2)
    flat = (blur.T @ pictures @ blur).reshape(len(glyphs), -1)
    flat -= flat.mean(axis=1, keepdims=True)
    return flat / np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1e-6), np.array(
        proportions, np.float32
    )
