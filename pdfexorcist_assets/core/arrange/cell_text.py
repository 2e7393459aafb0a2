"""Which of a cell's words are its text, and how they are joined."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pdfexorcist_assets.core.text.direction import has_right_to_left, logical_line
from pdfexorcist_assets.core.text.values.signs import DASHES, TIMES_TEN
from pdfexorcist_assets.core.words.spelling import comparable
from pdfexorcist_assets.model.page import Word

TOUCHING_EM = 0.12  # words nearer than this were parted by something other than a space
SMALLEST_SIZE_PT = 0.1
SAME_LINE_EM = 0.6
MISSING_VALUE_DOTS = range(2, 6)

_POWER_BASE = re.compile(
    rf"(?:^|[\s(\[/·\d])(?:[kcdmµμn]?m|ft|in|yd|mi|R|r|χ)$|{TIMES_TEN}$|[(\[]10$|\b(?:in|en|per|of) 10$"
)
_POWER = re.compile(r"[-+]?\d{1,3}")
_NEGATIVE_POWER = re.compile(r"-\d{1,3}(?:[./]\d+)?")  # no footnote mark has a sign
_RAISE = str.maketrans("0123456789+" + DASHES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺" + "⁻" * len(DASHES))
_ORDINALS = ("st", "nd", "rd", "th", "er", "re", "ère", "ème", "®", "™", "©", "TM", "°", "º", "ª")


class Wording(NamedTuple):
    words: list[Word]
    glue: list[str]  # between them
    notes: list[str]  # footnote marks
    struck: str


def wording(every: Sequence[Word], powers_of_ten: bool = False) -> Wording:
    """Sets leaders, footnote marks and struck words aside. A power or an ordinal's ending is text.

    With `powers_of_ten`, what is raised after a bare 10 is its power.
    """
    if len(every) == 1 and not (every[0].struck or every[0].replaces):
        only = every[0]
        # With nothing to lead to, a few dots are the cell's content.
        if only.role == "text" or (only.role == "leader" and len(only.text) in MISSING_VALUE_DOTS):
            return Wording([only], [], [], "")
    words: list[Word] = []
    glue: list[str] = []
    notes: list[str] = []
    gaps = ["", *(_glue(before, after) for before, after in pairwise(every))]
    joint = ""
    for index, word in enumerate(every):
        joint = joint or gaps[index]
        if word.struck or word.role == "leader":
            joint = " "
            continue
        if word.role == "note" and words and _is_power(every, index, join_words(words, glue), powers_of_ten):
            word, joint = _raised(word), ""
        elif word.role == "note" and not (words and word.text in _ORDINALS):
            notes.append(word.text)
            # The words on either side of a mark were not one.
            following = every[index + 1].text[:1] if index + 1 < len(every) else ""
            joint = " " if following.isalnum() else "" if following in ")]" else joint
            continue
        glue += [joint] * bool(words)
        words.append(word)
        joint = ""
    old = [(word, word.replaces or word.text) for word in every if word.struck or word.replaces]
    struck = join([word for word, _ in old], [text for _, text in old], [" "] * (len(old) - 1))
    return Wording(words, glue, notes, struck)


def is_raised_ten(every: Sequence[Word]) -> bool:
    return [word.role for word in every] == ["text", "note"] and every[0].text == "10"


def _is_power(every: Sequence[Word], index: int, base: str, powers_of_ten: bool) -> bool:
    """An exponent's sign and digits may be words of their own."""
    start = next(n for n in range(index, -1, -1) if not n or every[n - 1].role != "note")
    end = next((n for n in range(index, len(every)) if every[n].role != "note"), len(every))
    text = comparable(every[index].text)
    if end - start > 1 and comparable(every[start].text) in "-+" and index <= start + 1:
        text = comparable(every[start].text + every[start + 1].text)
        base = base.removesuffix("⁻").removesuffix("⁺")
    if _NEGATIVE_POWER.fullmatch(text):
        return base[-1:].isalpha() or base.endswith((")", "10"))
    return bool(_POWER.fullmatch(text) and (_POWER_BASE.search(base) or (powers_of_ten and base == "10")))


def _raised(word: Word) -> Word:
    ballots = tuple(
        ballot._replace(text=ballot.text and ballot.text.translate(_RAISE)) for ballot in word.ballots
    )
    return replace(word, text=word.text.translate(_RAISE), ballots=ballots)


def _offset(before: Word, after: Word) -> tuple[float, float]:
    """The white between two words along their line, and the step across it, in ems."""
    a, b = before.box, after.box
    gap, drift = {
        0: (b.x0 - a.x1, b.bottom - a.bottom),
        90: (a.top - b.bottom, b.x1 - a.x1),
        180: (a.x0 - b.x1, b.top - a.top),
        270: (b.top - a.bottom, b.x0 - a.x0),
    }[before.angle]
    em = max(before.size, after.size, SMALLEST_SIZE_PT)
    return gap / em, abs(drift) / em


def on_one_line(before: Word, after: Word) -> bool:
    return _offset(before, after)[1] < SAME_LINE_EM


def _glue(before: Word, after: Word) -> str:
    touching = on_one_line(before, after) and abs(_offset(before, after)[0]) < TOUCHING_EM
    # Where words are painted from the right, the space before one stands after it.
    spaced = after.spaced and (before.order or 0) <= (after.order or 0)
    return "" if touching and not (spaced or after.from_pixels or before.from_pixels) else " "


def join_words(words: Sequence[Word], glue: Sequence[str]) -> str:
    return join(words, [word.text for word in words], glue)


def join(words: Sequence[Word], texts: Sequence[str], glue: Sequence[str]) -> str:
    """The words are given from the left of each line. `texts` has a reading of each, and may have more."""
    if len(texts) == 1:
        return texts[0]
    if not any(map(has_right_to_left, texts)):
        return "".join(joint + text for joint, text in zip(("", *glue), texts, strict=False) if text).strip()
    starts = [0, *(n for n in range(1, len(words)) if not on_one_line(words[n - 1], words[n])), len(texts)]
    return " ".join(logical_line(texts[a:b], glue[a : b - 1]).strip() for a, b in pairwise(starts)).strip()
