"""Points and commas that a scan has made, changed or lost.

Every engine sees the same mark, so only the other figures on the page can speak against it.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.text.values.signs import CLOSING, OPENING
from pdfexorcist_assets.core.words.ocr_vote import NUMBER
from pdfexorcist_assets.engines.ocr.looks import Neighbours

COMMA_SHARE = 0.15  # of the figures like 1,204 or 1.204; engines mistake a real point less often

_POINT_FOR_COMMA = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})*\.\d{3}(?!\d)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")
_DECIMALS = re.compile(r"\d\.(\d{1,2}|\d{4,})(?!\d)|(?<!\d)0\.\d")
_SEPARATED = re.compile(r"\d[.,]\d")
_GAPPED = re.compile(rf"[{OPENING}]{{0,3}}[\d,]*\d \d[\d.]*[{CLOSING}]{{0,2}}")


class Read(NamedTuple):
    text: str  # as voted
    glances: Collection[str]  # all that any engine read at any look
    tailless: bool = False  # the picture is too coarse to show a comma's tail, or a rule hides it


def doubted(words: Sequence[Read], neighbours: Neighbours) -> set[int]:
    """The words that are not to be verified, whatever the engines say."""
    found, commas = set(), _have_commas(words)
    for n, word in enumerate(words):
        beside = neighbours.in_crop(n)
        if not NUMBER.fullmatch(word.text) or any(c.isalpha() for m in beside for c in words[m].text):
            continue
        if "." in word.text and doubtful_point(word, [words[m] for m in neighbours.whole_column(n)], commas):
            found.add(n)
        # Three groups or more are a code.
        pair = beside == [n + 1] and neighbours.in_crop(n + 1) == [n]
        if pair and _GAPPED.fullmatch(f"{word.text} {words[n + 1].text}"):
            across, parted = neighbours.at_gap(n)
            if lost_separator([words[m].text for m in across], parted):
                found |= {n, n + 1}
    return found


def doubtful_point(word: Read, column: Sequence[Read], commas_on_page: bool) -> bool:
    """Whether a figure's point is likelier to be a speck, or a comma that lost its tail."""
    figures = [other for other in column if NUMBER.fullmatch(other.text)]
    pointed = ["." in other.text for other in figures]
    if not _POINT_FOR_COMMA.search(word.text):
        return not _SEPARATED.search(word.text.replace(",", "")) and len(figures) > 1 and not any(pointed)
    if word.tailless:
        return True
    if any(_DECIMALS.search(other.text) for other in figures):
        return False
    # Among whole numbers the point would mark thousands, which one page does in one way.
    return (
        any(_THOUSANDS.search(other.text) for other in figures)
        or _have_commas([word, *figures])
        or (commas_on_page and not (len(figures) > 1 and all(pointed)))
    )


def lost_separator(across: Sequence[str], parted: int) -> bool:
    """Whether a gap between digits once held a point or a comma.

    `across` are the words above and below that span the gap, and `parted` counts the lines that share it.
    """
    return sum(bool(NUMBER.fullmatch(text) and _SEPARATED.search(text)) for text in across) > max(1, parted)


def _have_commas(words: Sequence[Read]) -> bool:
    grouped = [word for word in words if _POINT_FOR_COMMA.search(word.text) or _THOUSANDS.search(word.text)]
    return sum(any(map(_THOUSANDS.search, word.glances)) for word in grouped) > COMMA_SHARE * len(grouped)
