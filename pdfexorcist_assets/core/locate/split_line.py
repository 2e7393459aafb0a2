"""A line of text as the parts that may be cells, and which of those are figures."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.locate.text import PHRASE_GAP_EMS, TextLine
from pdfexorcist_assets.core.text.units import split_unit
from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.core.text.values.signs import CURRENCY_SYMBOLS
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Word

JUMP_EMS = 0.4  # wider than a space, where the file prints none or both neighbours are numbers
SAME_SIZE_RATIO = 1.08

PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|p[aá]gina)\s*\d+(?:\s*(?:of|von|de|sur|/)\s*\d+)?$|\b\d+ of \d+$", re.IGNORECASE
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class SplitLine:
    line: TextLine

    @property
    def box(self) -> Box:
        return self.line.box

    @cached_property
    def parts(self) -> list[TextLine]:
        runs = [[self.line.words[0]]]
        for word in self.line.words[1:]:
            if _is_apart(runs[-1], word):
                runs.append([])
            runs[-1].append(word)
        return [TextLine(tuple(run)) for run in runs]

    @cached_property
    def figures(self) -> list[TextLine]:
        """Never its first part, which may as well be an item's number."""
        return [part for part in self.parts[1:] if is_figure(part)]

    @cached_property
    def is_row(self) -> bool:
        """It has figures, and they are neither the years of a header nor the number of its page."""
        years = len(self.parts) > 2 and all(_YEAR.fullmatch(part.text) for part in self.figures)
        return bool(self.figures) and not years and not PAGE_NUMBER.search(self.line.text)


def is_figure(part: TextLine) -> bool:
    return _is_figure(part.text)


@lru_cache(maxsize=4096)
def _is_figure(text: str) -> bool:
    return is_amount(split_unit(text)[0]) or is_null(text)


def _is_apart(run: list[Word], word: Word) -> bool:
    last = run[-1]
    if len(run) == 1 and last.text in CURRENCY_SYMBOLS:
        return False
    gap = (word.box.x0 - last.box.x1) / word.size
    jumps = word.order is not None and not word.spaced
    return gap > PHRASE_GAP_EMS or (
        gap > JUMP_EMS and (jumps or is_amount(last.text) and is_amount(word.text))
    )


def gap_lines(upper: Box, lower: Box) -> float:
    """The space between two lines, in heights of the smaller."""
    return (lower.top - upper.bottom) / max(min(upper.height, lower.height), 1)


def shared_width(one: Box, other: Box) -> float:
    return max(min(one.x1, other.x1) - max(one.x0, other.x0), 0)


def same_style(one: TextLine, other: TextLine) -> bool:
    a, b = one.words[0], other.words[0]
    return a.bold == b.bold and (
        a.from_pixels or max(a.size, b.size) <= SAME_SIZE_RATIO * min(a.size, b.size)
    )
