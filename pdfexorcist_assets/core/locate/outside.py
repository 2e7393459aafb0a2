"""Text outside a table's grids that gives a column its values: a block's heading, or the head of a page.

Each such text becomes a grid of one cell, so that it is voted on, shown and corrected like any other. The
grids are in reading order, and a text holds for the rows that follow it, until the next.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.arrange.cells import vote_words
from pdfexorcist_assets.core.locate.above import (
    Above,
    above,
    heading,
    in_one_place,
    page_top,
    running_head,
    without_subtitles,
)
from pdfexorcist_assets.core.locate.column_profile import extent, straightener
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.core.locate.headings import FLUSH_POINTS
from pdfexorcist_assets.core.locate.parts import ARRANGED
from pdfexorcist_assets.core.locate.split_line import (
    PAGE_NUMBER,
    same_style,
)
from pdfexorcist_assets.core.locate.text import TextLine, text_lines
from pdfexorcist_assets.core.text.picking import Picker
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec, TableSpec

HEADING_GAP_LINES = 2.5  # between a heading and the last row above it


def with_outside(pages: Mapping[int, Page], spec: "TableSpec", grids: Sequence[Grid]) -> list[Grid]:
    """The grids, each led by the texts that take effect above it."""
    if not grids or not pages or not spec.has_source("heading", "page"):
        return list(grids)
    finder = _OutsideFinder(pages, spec, grids)
    texts = [*finder.page_heads(), *finder.headings()]
    ordered = [*texts, *((grid.page, 2 * index + 1, grid) for index, grid in enumerate(grids))]
    return [grid for _, _, grid in sorted(ordered, key=lambda entry: entry[:2])]


class _OutsideFinder:
    def __init__(self, pages: Mapping[int, Page], spec: "TableSpec", grids: Sequence[Grid]) -> None:
        self.pages, self.spec, self.grids = pages, spec, grids
        self.matcher = HeaderMatcher(spec)
        self.columns = {name: c for name, c in spec.columns.items() if c.source in ("heading", "page")}
        self.pickers = {name: Picker(column) for name, column in self.columns.items()}
        self.over: list[Above] = []
        self.headed: list[bool] = []
        self.inner: list[list[TextLine]] = []  # of each grid, the headings among its rows
        self.tops: dict[int, list[TextLine]] = {}  # of each page, the phrases above its first grid
        lines: list[TextLine] = []
        for grid in grids:
            page = pages[grid.page]
            first = grid.page not in self.tops
            lines = text_lines(page) if first else lines
            header = self.matcher.find(grid) if grid.header_rows else None
            self.over.append(above(lines, page, grid, header))
            self.headed.append(header is not None)
            box = extent(grid, page) or Box(0, 0, 0, 0)
            lone = {
                cells[0].text
                for _, row in groupby(grid.cells, key=lambda cell: cell.row)
                if len(cells := [c for c in row if c.text]) == 1
            }
            self.inner.append([line for line in lines if line.text in lone and box.overlaps(line.box)])
            if first:
                self.tops[grid.page] = page_top(lines, box.top)
        if not any(
            picker.picks for name, picker in self.pickers.items() if self.columns[name].source == "heading"
        ):
            inner = [bool(index) and grids[index - 1].page == grid.page for index, grid in enumerate(grids)]
            kept = without_subtitles([over.lines for over in self.over], inner)
            self.over = [over._replace(lines=own) for over, own in zip(self.over, kept, strict=True)]

    @cached_property
    def running(self) -> dict[int, TextLine]:
        """No block's heading is the page's, though it may stand in the same place on many."""
        if not any(
            c.source == "page" and not (c.area or self.pickers[n].picks) for n, c in self.columns.items()
        ):
            return {}
        taken: dict[int, list[Box]] = {}
        for grid, over in zip(self.grids, self.over, strict=True) if self.spec.has_source("heading") else ():
            if own := heading(over.lines):
                taken.setdefault(grid.page, []).append(own.box)
        free = {
            number: [p for p in phrases if not any(b.contains(*p.box.centre) for b in taken.get(number, ()))]
            for number, phrases in self.tops.items()
        }
        found = running_head(free)
        last = None
        for number, phrases in self.tops.items():  # over rows that go on, it is the nearest line
            again = (p for p in phrases if last and p.text == last.text and in_one_place(p, last))
            if last := found.get(number) or next(again, None):
                found[number] = last
        return found

    def page_heads(self) -> Iterator[tuple[int, int, Grid]]:
        numbers = [number for number in sorted(self.pages) if number <= self.grids[-1].page]
        for name, column in self.columns.items():
            for number in numbers if column.source == "page" else ():
                if text := self._page_head(name, column, number):
                    yield number, -1, self._grid(name, number, text)

    def _page_head(self, name: str, column: "ColumnSpec", number: int) -> TextLine | None:
        picker, page = self.pickers[name], self.pages[number]
        if not (column.area or picker.picks):
            return self.running.get(number)
        lines = text_lines(page, column.area and straightener(page)(Box(*column.area)))
        if not picker.picks:
            return TextLine(tuple(word for line in lines for word in line.words)) if lines else None
        boxes = [box for grid in self.grids if grid.page == number and (box := extent(grid, page))]
        free = (line for line in lines if not any(box.contains(*line.box.centre) for box in boxes))
        return next((own for line in free if (own := _picked(picker, line))), None)

    def headings(self) -> Iterator[tuple[int, int, Grid]]:
        names = [name for name, column in self.columns.items() if column.source == "heading"]
        styles: list[TextLine] = []  # of the headings so far
        last: dict[str, str] = {}
        for index, (grid, over) in enumerate(zip(self.grids, self.over, strict=True)):
            head = self.running.get(grid.page)
            lines = [line for line in over.lines if not (head and line.box.top <= head.box.centre[1])]
            stranded = self._stranded(index, styles)
            for name in sorted(names, key=lambda name: not self.pickers[name].picks):
                if self.pickers[name].picks:
                    text = next(
                        (own for line in lines[::-1] if (own := _picked(self.pickers[name], line))), None
                    )
                    lines = [line for line in lines if not (text and line.box.top <= text.box.centre[1])]
                elif text := self._plain_heading(index, lines, styles):
                    _learn(styles, text)
                # A title that is printed again does not end the section that runs over the page break.
                if text and last.get(name) != text.text:
                    last[name] = text.text
                    yield grid.page, 2 * index, self._grid(name, grid.page, text)
                elif stranded and self.pickers[name].pick(stranded.text):
                    yield grid.page - 1, 2 * index, self._grid(name, grid.page - 1, stranded)
                    last[name] = text.text if text else stranded.text
            for line in self.inner[index]:
                _learn(styles, line)

    def _stranded(self, index: int, styles: Sequence[TextLine]) -> TextLine | None:
        """A heading at the foot of the page before, which a page break has parted from its rows."""
        if not index or (before := self.grids[index - 1]).page != self.grids[index].page - 1:
            return None
        page = self.pages[before.page]
        edge = (extent(before, page) or Box(0, 0, 0, 0)).bottom
        below = []
        for line in (line for line in text_lines(page) if line.box.centre[1] > edge):
            if line.box.top - edge > HEADING_GAP_LINES * line.box.height or PAGE_NUMBER.search(line.text):
                break
            below.append(line)
            edge = line.box.bottom
        flush = (line for line in below[::-1] if any(_is_set_like(line, style) for style in styles))
        return next(flush, None)

    def _plain_heading(
        self, index: int, lines: Sequence[TextLine], styles: Sequence[TextLine]
    ) -> TextLine | None:
        """Over rows that go on from the page before, only text in the type of a heading is one."""
        grid, stub = self.grids[index], self.over[index].stub
        text = heading(lines)
        if text is None:
            return stub if stub and not self.matcher.is_a_label(stub.text) else None
        if any(same_style(text, style) for style in styles):
            return text
        before = self.tops.get(grid.page - 1, ())
        repeated = any(text.text.endswith(own.text) and text.box.overlaps(own.box) for own in before)
        return None if index and (repeated or not self.headed[index]) else text

    def _grid(self, name: str, number: int, text: TextLine) -> Grid:
        page = self.pages[number]
        box, own = text.box, set(text.words)
        words = {
            word: index for index, word in enumerate(page.words) if box.overlaps(word.box) and word in own
        }
        cell = vote_words(page, [words[word] for word in text.words], grid=ARRANGED, row=0, col=0)
        return Grid(number, ARRANGED, (replace(cell, methods=("recipe",)),), cell.box, column=name)


def _picked(picker: Picker, line: TextLine) -> TextLine | None:
    """The phrase that the column's pattern or label fits, or else the whole line if it fits that."""
    return next((text for text in (*line.phrases, line) if picker.pick(text.text)), None)


def _learn(styles: list[TextLine], line: TextLine) -> None:
    if not any(_is_set_like(line, style) for style in styles):
        styles.append(line)


def _is_set_like(line: TextLine, other: TextLine) -> bool:
    return (
        len(line.phrases) == 1 and same_style(line, other) and abs(line.box.x0 - other.box.x0) < FLUSH_POINTS
    )
