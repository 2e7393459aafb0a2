"""A page's words as lines, and the places where a text is printed."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from pdfexorcist_assets.core.text.direction import reading_order
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.page import Page, Word

PHRASE_GAP_EMS = 0.9  # wider than any space between words
DEFAULT_SIZE_POINTS = 10.0  # where the font is unknown

_PLAIN = str.maketrans(
    {**dict.fromkeys("‐‑‒–—―−", "-"), **dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"')}
)


@dataclass(frozen=True)
class TextLine:
    words: tuple[Word, ...]  # from the left

    @cached_property
    def box(self) -> Box:
        return enclosing(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.as_read)

    @cached_property
    def as_read(self) -> list[Word]:
        return [self.words[n] for n in reading_order([word.text for word in self.words])]

    @cached_property
    def phrases(self) -> list["TextLine"]:
        """The runs of words between wide gaps."""
        runs = [[self.words[0]]]
        for word in self.words[1:]:
            if word.box.x0 - runs[-1][-1].box.x1 > PHRASE_GAP_EMS * word.size:
                runs.append([])
            runs[-1].append(word)
        return [TextLine(tuple(run)) for run in runs]


@dataclass(frozen=True, slots=True)
class Hit:
    page: int
    box: Box  # of the words
    line: TextLine  # that it ends in
    leads: bool  # it starts a phrase, as a title does and a mention in a sentence does not


def text_lines(page: Page, within: Box | None = None, without: Sequence[Box] = ()) -> list[TextLine]:
    words = [word for word in page.words if word.role == "text" and word.angle == 0 and word.text]
    if within:
        words = [word for word in words if within.contains(*word.box.centre)]
    for box in without:
        words = [word for word in words if not box.contains(*word.box.centre)]
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.top + word.box.bottom):
        first = rows[-1][0].box if rows else None
        if first is None or word.box.centre[1] - first.centre[1] > min(word.box.height, first.height) / 2:
            rows.append([])
        rows[-1].append(word)
    return [TextLine(tuple(sorted(row, key=lambda word: word.box.x0))) for row in rows]


def plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


class PageText:
    """All of a page's text run together, so that neither spacing nor a line break hides a match."""

    def __init__(self, page: Page) -> None:
        self.number = page.number
        self.lines = text_lines(page)
        self._words = [(word, line) for line in self.lines for word in line.as_read]
        self._texts = [plain(word.text) for word, _ in self._words]
        self._starts = [0, *accumulate(map(len, self._texts))]
        self._text = "".join(self._texts)

    def hits(self, alternatives: Sequence[str]) -> list[Hit]:
        """In reading order."""
        found = {start: hit for text in alternatives[::-1] for start, hit in self._hits(plain(text))}
        return [found[start] for start in sorted(found)]

    def _hits(self, wanted: str) -> Iterator[tuple[int, Hit]]:
        start = self._text.find(wanted)
        while wanted and start >= 0:
            end = start + len(wanted)
            first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
            before = self._text[self._starts[first] : start]
            if not any(map(str.isalnum, before)) and self._ends_there(wanted, end, last):
                word, line = self._words[first]
                leads = any(phrase.as_read[0] is word for phrase in line.phrases)
                box = enclosing(word.box for word, _ in self._words[first : last + 1])
                if not self._spans_two_cells(first, last):
                    yield start, Hit(self.number, box, self._words[last][1], leads)
            start = self._text.find(wanted, start + 1)

    def _ends_there(self, wanted: str, end: int, last: int) -> bool:
        """ "Table 1" is printed in "Table 1:", but not in "Table 10", "Table 1a" or "Table 1.2"."""
        rest = self._text[end : self._starts[last + 1]]
        if not rest or not wanted[-1].isalnum():
            return True
        return not rest[0].isalnum() and not (rest[1:2].isdigit() and wanted[-1].isdigit())

    def _spans_two_cells(self, first: int, last: int) -> bool:
        """A number at the start of a line does not finish the words at the end of the line before."""
        wraps = self._words[first][1] is not self._words[last][1]
        return (
            wraps and self._words[last][1].as_read[0] is self._words[last][0] and self._texts[last].isdigit()
        )
