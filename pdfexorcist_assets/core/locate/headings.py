"""Bare headings of a table with levels, which have no figures by which detection could know them.

One that is lost at a page break would leave its rows under the heading before it.
"""

from collections.abc import Sequence

from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.model.geometry import Box

FLUSH_POINTS = 1.5
SAME_SIZE_POINTS = 0.3
GAP_LINES = 2.5  # between a heading and the row next to it


class Headings:
    """Knows a heading by the indents and fonts of the labels that the table has had so far."""

    def __init__(self) -> None:
        self._styles: set[tuple[float, float, bool]] = set()

    def learn(self, lines: Sequence[TextLine]) -> None:
        firsts = (line.words[0] for line in lines if len(line.phrases) == 1)
        self._styles.update((round(word.box.x0, 1), word.size, word.bold) for word in firsts)

    def below(self, box: Box, lines: Sequence[TextLine]) -> list[TextLine]:
        return self._run(box.bottom, [line for line in lines if line.box.centre[1] > box.bottom])

    def above(self, box: Box, lines: Sequence[TextLine]) -> list[TextLine]:
        return self._run(box.top, [line for line in lines[::-1] if line.box.centre[1] < box.top])[::-1]

    def _run(self, edge: float, lines: Sequence[TextLine]) -> list[TextLine]:
        for count, line in enumerate(lines):
            middle = line.box.centre[1]
            if abs(middle - edge) > GAP_LINES * line.box.height or not self._is_one(line):
                return list(lines[:count])
            edge = middle
        return list(lines)

    def _is_one(self, line: TextLine) -> bool:
        word = line.words[0]
        return len(line.phrases) == 1 and any(
            abs(word.box.x0 - x) < FLUSH_POINTS
            and abs(word.size - size) < SAME_SIZE_POINTS
            and word.bold == bold
            for x, size, bold in self._styles
        )
