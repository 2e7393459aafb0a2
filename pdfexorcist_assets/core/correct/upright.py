"""A table and its page's words, in coordinates in which its rows run down and its columns to the right."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.correct.tracks import Direction
from pdfexorcist_assets.core.propose.turning import turn_box, turn_page
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Page

PERSON = "person"  # among a cell's methods
PHRASE_GAP_EMS = 0.6  # words of one line that are nearer belong together
LINE_CORE = 0.5  # share of a word's height that no other line reaches into

Extent = tuple[float, float]


class Upright:
    """A cell's box lies on the original page, which may be a skewed scan or hold a sideways table."""

    def __init__(self, grid: Grid, page: Page) -> None:
        self.grid, self.page = grid, page
        placed = [cell for cell in grid.cells if cell.box]
        whole = self._straight(enclosing(cell.box for cell in placed if cell.box))
        angles = Counter(word.angle for word in page.words if whole.contains(*word.box.centre))
        self._angle = max(angles, key=angles.__getitem__, default=0)
        self._turned, self._mirrored = turn_page(page, self._angle), False
        first, last = (self.box(pick(placed, key=lambda cell: cell.col)) for pick in (min, max))
        self._mirrored = first.x0 > last.x0 and first.x1 > last.x1
        self.words = [self._flipped(word.box) for word in self._turned.words]
        self.bounds = enclosing(map(self.box, placed))

    def box(self, cell: Cell) -> Box:
        assert cell.box is not None
        return self.of(cell.box)

    def of(self, box: Box) -> Box:
        return self._flipped(turn_box(self._straight(box), self._angle, self.page))

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.of(Box(x, y, x, y)).centre

    def on_page(self, box: Box) -> Box:
        among = self._among_words(box)
        return self.page.to_page.box(among) if self.page.to_page else among

    def within(self, box: Box) -> list[int]:
        return [index for index, word in enumerate(self.words) if box.contains(*word.centre)]

    def extents(self, direction: Direction) -> dict[int, Extent]:
        """Of each track that is printed. One that a person added has none."""
        found: dict[int, list[Extent]] = {}
        for cell in self.grid.cells:
            if cell.box and len(tracks := direction.tracks(cell)) == 1:
                found.setdefault(tracks.start, []).append(direction.extent(self.box(cell)))
        return {t: (median(a for a, _ in own), median(b for _, b in own)) for t, own in sorted(found.items())}

    def bands(self, words: Iterable[int], direction: Direction) -> list[tuple[Extent, list[int]]]:
        """The words by line, or by the gutters between them, in order."""
        found: list[tuple[Extent, list[int]]] = []
        for index in sorted(words, key=lambda index: self._core(index, direction)):
            low, high = self._core(index, direction)
            reach = 0 if direction else PHRASE_GAP_EMS * self.page.words[index].size
            if found and low <= found[-1][0][1] + reach:
                (start, end), own = found[-1]
                found[-1] = (start, max(end, high)), [*own, index]
            else:
                found.append(((low, high), [index]))
        return found

    def text(self, words: Iterable[int]) -> str:
        return " ".join(self.page.words[index].text for index in self._in_order(words))

    def cell(self, box: Box, words: Sequence[int], row: int = 0, col: int = 0) -> Cell:
        """The words are voted on like those of any cell. Only their place is a person's."""
        start = min((self.words[index].x0 for index in words), default=self.bounds.x0)
        indent = 0.0 if col else max(start - self.bounds.x0, 0.0)
        among, ordered = self._among_words(box), tuple(self._in_order(words))
        slot = Slot(row, col, among, ordered, placed=True, methods=(PERSON,), indent=indent)
        return vote_grid(self.page, Layout(among, (slot,)), self.grid.index).cells[0]

    def _in_order(self, words: Iterable[int]) -> list[int]:
        ordered = []
        for _, line in self.bands(words, Direction.ROWS):
            letters = "".join(self.page.words[index].text for index in line)
            leftward = any(unicodedata.bidirectional(char) in ("R", "AL") for char in letters)
            ordered += sorted(line, key=lambda index: self._turned.words[index].box.x0, reverse=leftward)
        return ordered

    def _core(self, index: int, direction: Direction) -> Extent:
        low, high = direction.extent(self.words[index])
        margin = (high - low) * (1 - LINE_CORE) / 2 if direction else 0
        return low + margin, high - margin

    def _flipped(self, box: Box) -> Box:
        return Box(-box.x1, box.top, -box.x0, box.bottom) if self._mirrored else box

    def _among_words(self, box: Box) -> Box:
        return turn_box(self._flipped(box), -self._angle % 360, self._turned)

    def _straight(self, box: Box) -> Box:
        """On a skewed scan a cell's box encloses a tilted one, whose size this finds again."""
        if (to_page := self.page.to_page) is None:
            return box
        x, y = to_page.inverse().point(*box.centre)
        here, right, below = to_page.point(x, y), to_page.point(x + 1, y), to_page.point(x, y + 1)
        (a, d), (b, e) = ((abs(p[0] - here[0]), abs(p[1] - here[1])) for p in (right, below))
        width = abs((box.width * e - box.height * b) / (a * e - b * d))
        height = abs((box.height * a - box.width * d) / (a * e - b * d))
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
