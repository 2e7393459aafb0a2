"""The vote on a word that was read from pixels.

An engine may look at a word several times, and still casts one ballot: the reading that it gave most
often. Neither how often it looks nor what it chooses depends on what would make the engines agree.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.text.values.signs import CLOSING, DASHES, OPENING
from pdfexorcist_assets.core.words.tally import OCR_QUORUM, Electorate, count_votes
from pdfexorcist_assets.model.page import Ballot

NUMBER = re.compile(rf"[{OPENING}]{{0,3}}[.,]?\d[\d.,]*[{CLOSING}]{{0,2}}")

# Spellings of one printed mark, between which no picture can decide.
_MARKS = str.maketrans(
    {
        **dict.fromkeys(DASHES, "-"),
        **dict.fromkeys("‘’′`´", "'"),
        **dict.fromkeys("“”″", '"'),
        **dict.fromkeys("∗⁎★", "*"),
        "×": "x",
        "…": "...",
        "ﬁ": "fi",
        "ﬂ": "fl",
    }
)
# Letters that are printed like a digit, and that a reader takes for it among figures.
_DIGITS = str.maketrans("Oo©Il|]tS", "000111115")
# What an engine that knows no bullet makes of one.
_BULLETS = frozenset("e*o+«»®©°¢@")


class Glance(NamedTuple):
    """What an engine read at one look."""

    text: str
    confidence: float


class OcrOutcome(NamedTuple):
    text: str
    ballots: tuple[Ballot, ...]
    agreed: bool
    inked: bool


def plain(text: str) -> str:
    return text.translate(_MARKS)


def as_figure(text: str) -> str:
    """The number that a text spells if its look-alike letters are digits, or else the text."""
    digits = plain(text).translate(_DIGITS)
    return digits if NUMBER.fullmatch(digits) else plain(text)


def expects_figure(readings: Collection[str], column: Sequence[str]) -> bool:
    """Whether a word is a figure, by the words above and below it or by the digits that all read in it."""
    if readings and all(_mostly_digits(text) for text in readings):
        return True
    return 2 * sum(bool(NUMBER.fullmatch(text)) for text in column) > len(column)


def _mostly_digits(text: str) -> bool:
    """A leading letter may be that of a code, such as S101."""
    return not text[:1].isalpha() and 2 * sum(c.isdigit() or c in ".,-" for c in text) >= max(len(text), 1)


def _spelling(text: str, read: Collection[str | None], among_figures: bool) -> str:
    """What a look-alike stands for, if that was read too. A bare stroke is no letter anywhere."""
    if text in _BULLETS and "•" in read:
        return "•"
    figure = as_figure(text)
    return figure if figure in read and (among_figures or text == "|") else text


def own_choice(
    glances: Sequence[Glance], fits: Callable[[str], bool], among_figures: bool = False
) -> tuple[str, int]:
    """An engine's reading, and at how many looks it gave it. One that the ink belies is a last resort."""
    confidences = defaultdict(list)
    read = {plain(glance.text) for glance in glances}
    for glance in glances:
        confidences[_spelling(plain(glance.text), read, among_figures)].append(glance.confidence)
    text = max(confidences, key=lambda t: (fits(t), bool(t), len(confidences[t]), sum(confidences[t])))
    return text, len(confidences[text])


def vote(
    readings: Mapping[str, str | None],
    families: Mapping[str, str],
    fits: Callable[[str], bool],
    *,
    quorum: int = OCR_QUORUM,
    among_figures: bool = False,
) -> OcrOutcome:
    """A strict majority of the families asked, and at least `quorum`. None is a witness that failed.

    Where the readings tie, the first leads. `among_figures` lets a look-alike letter count for the digit
    that another witness read.
    """
    spelled = {n: text and _spelling(text, readings.values(), among_figures) for n, text in readings.items()}
    notes = {
        spelled[n]: f"{n} read the look-alike {text}" for n, text in readings.items() if text != spelled[n]
    }
    electorate = Electorate({name: families[name] for name in readings}, quorum)
    text, agreed, _, ballots = count_votes(spelled, electorate, rank=lambda ballot: fits(ballot.text or ""))
    ballots = tuple(ballot._replace(note=notes.get(ballot.text, "")) for ballot in ballots)
    return OcrOutcome(text, ballots, agreed, bool(text) and fits(text))
