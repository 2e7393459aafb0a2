"""Boxed words to lines of phrases."""

from collections.abc import Iterable
from typing import NamedTuple

from pdfexorcist_assets.model.lines import Line
from pdfexorcist_assets.model.page import Page, Word

SAME_LINE = 0.5  # share of a word's height by which its foot may differ from its line's
SAME_PHRASE = 0.45  # widest gap inside a phrase, as a share of the words' height


class Boxed(NamedTuple):
    x0: float
    x1: float
    bottom: float
    text: str
    top: float

    @property
    def height(self) -> float:
        return abs(self.bottom - self.top)


def group_words(words: Iterable[tuple[float, float, float, str, float]]) -> list[Line]:
    """Lines of `(x, text)` from `(x0, x1, y_bottom, text, y_top)` boxes, with y growing down the page.

    Words one space apart join into a phrase, and x is the middle of the phrase.
    """
    boxed = [Boxed(*word) for word in words if word[3].strip()]
    return [_phrases([boxed[index] for index in line]) for line in line_members(boxed)]


def line_members(words: list[Boxed]) -> list[list[int]]:
    """The indices of the words of each line, from the top and from the left."""
    lines: list[list[int]] = []
    for index in sorted(range(len(words)), key=lambda index: words[index].bottom):
        word = words[index]
        if lines and word.bottom - words[lines[-1][0]].bottom <= SAME_LINE * word.height:
            lines[-1].append(index)
        else:
            lines.append([index])
    return [sorted(line, key=lambda index: words[index].x0) for line in lines]


def _phrases(line: list[Boxed]) -> Line:
    phrases: list[list[Boxed]] = []
    for word in line:
        if phrases and word.x0 - phrases[-1][-1].x1 <= SAME_PHRASE * word.height:
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return [((p[0].x0 + p[-1].x1) / 2, " ".join(word.text.strip() for word in p)) for p in phrases]


def engine_lines(page: Page, engine: str) -> list[Line]:
    """What one engine read, less the text that is not printed, the footnote marks and the dot leaders."""
    words = [word for word in (*page.words, *page.outvoted) if word.role == "text"]
    return group_words((w.box.x0, w.box.x1, w.box.bottom, _read_by(w, engine), w.box.top) for w in words)


def _read_by(word: Word, engine: str) -> str:
    if word.struck:
        return "–"  # which keeps its column's place and is no value
    return next((ballot.text or "" for ballot in word.ballots if engine in ballot.engines), "")
