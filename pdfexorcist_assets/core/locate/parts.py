"""The grids on one part of one page, each with the header that it has by the recipe's columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.arrange import arrange
from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.locate.beside import is_a_neighbours, reading_order
from pdfexorcist_assets.core.locate.by_header import around, header_regions
from pdfexorcist_assets.core.locate.column_profile import ColumnProfile, extent, profile_of, straightener
from pdfexorcist_assets.core.locate.header_match import Header, HeaderMatcher
from pdfexorcist_assets.core.locate.sections import Window
from pdfexorcist_assets.core.locate.text import TextLine, text_lines
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.page import Page

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

ARRANGED = 100  # the index of a grid that was not detected, until it is given its own
UNUSED_HEADER_SHARE = 0.34  # likeness below which a header's words are a coincidence


@dataclass(frozen=True)
class TablePart:
    grid: Grid
    box: Box | None  # in the coordinates of the page's words
    header: Header | None

    @property
    def likeness(self) -> float:
        return self.header.likeness if self.header else 0.0


class View:
    """A window of a page. A sheet has grids and no page."""

    def __init__(self, window: Window, page: Page | None, spec: "TableSpec", matcher: HeaderMatcher) -> None:
        self.window, self.page, self.spec, self.matcher = window, page, spec, matcher
        self.unarranged: list[TextLine] = []  # lines that read like the header and gave no table

    @cached_property
    def lines(self) -> list[TextLine]:
        return text_lines(self.page, self.window.box) if self.page else []

    def parts(self, detected: Sequence[Grid]) -> list[TablePart]:
        """From the top down."""
        if self.page and self.window.box and (self.spec.area or self.spec.dividers):
            middle = self.window.box.centre[1]
            lines = (straightener(self.page)(Box(x, middle, x, middle)) for x in sorted(self.spec.dividers))
            drawn = self.arrange(self.window.box, tuple(line.x0 for line in lines))
            return [drawn] if drawn else []
        parts = [self._part(grid) for grid in detected]
        if self.page and (aside := self._neighbours(parts)):
            self.lines = text_lines(self.page, self.window.box, aside)
            parts = [part for part in parts if part.box not in aside]
        parts = [inside for part in parts if (inside := self._within(part))]
        if self.spec.columns and self.page:
            parts = self._with_missed_headers(parts)
        for anchor in self.window.must_hold if parts else ():
            parts = self._holding(anchor, parts)
        boxes = [part.box for part in parts if part.box]
        return [parts[index] for index in reading_order(boxes)] if self.page else parts

    def profile(self, part: TablePart) -> ColumnProfile:
        header = part.header
        found = profile_of(part.grid, self.page, header.bottom if header else part.grid.header_rows)
        if header is None:
            return found
        named = header.named.items()
        required = {
            col for name, printed in named for col in printed.cols if not self.spec.columns[name].optional
        }
        return replace(found, required=frozenset(required))

    def whole(self) -> TablePart | None:
        """All of the window as one table: for a section in which detection saw none."""
        rows = [index for index, line in enumerate(self.lines) if len(line.phrases) > 1]
        return self.arrange(around(self.lines[rows[0] : rows[-1] + 1])) if rows else None

    def arrange(self, box: Box, dividers: tuple[float, ...] = ()) -> TablePart | None:
        assert self.page is not None
        layout = arrange(self.page, Region(_overlap(box, self.window.box or box), dividers))
        return self._part(vote_grid(self.page, layout, ARRANGED)) if layout and layout.slots else None

    def _part(self, grid: Grid) -> TablePart:
        header = self.matcher.find(grid) if self.spec.columns else None
        return TablePart(
            grid, extent(grid, self.page) or (grid.box if not self.page else Box(0, 0, 0, 0)), header
        )

    def _neighbours(self, parts: Sequence[TablePart]) -> list[Box]:
        """Where the tables stand that are beside the section's own."""
        title, boxes = self.window.title, [part.box for part in parts if part.box]
        if title is None or self.window.box is None:
            return []
        boxes = [box for box in boxes if box.overlaps(self.window.box)]
        return [box for box in boxes if is_a_neighbours(box, boxes, title, self.lines)]

    def _within(self, part: TablePart) -> TablePart | None:
        """The part, or what of it lies inside the window."""
        window = self.window.box
        if window is None or part.box is None:
            return part
        straight = straightener(self.page)
        inside = [window.contains(*straight(c.box).centre) for c in part.grid.cells if c.box and c.text]
        if all(inside):
            return part
        return self.arrange(part.box.padded(1)) if sum(inside) > 1 else None

    def _with_missed_headers(self, parts: list[TablePart]) -> list[TablePart]:
        settled = [part.box for part in parts if part.box and part.likeness == 1]
        lines = [line for line in self.lines if not any(b.contains(*line.box.centre) for b in settled)]
        for line, region in header_regions(lines, self.matcher):
            rivals = [part for part in parts if part.box and part.box.overlaps(region)]
            below = [p.box for p in rivals if p.box and p.box.bottom > region.bottom and p.likeness < 1]
            region = region._replace(bottom=max((region.bottom, *(box.bottom for box in below))))
            if any(part.likeness == 1 for part in rivals):
                continue
            found = self.arrange(region)
            best = max((part.likeness for part in rivals), default=0.0)
            if found and found.likeness > max(best, UNUSED_HEADER_SHARE):
                parts = [found, *(part for part in parts if all(part is not r for r in rivals))]
            elif not any(p.header and p.header.matched > 1 for p in rivals):
                in_a_table = any(part.box and part.box.overlaps(line.box) for part in parts)
                if len(line.phrases) > 1 and not in_a_table:
                    self.unarranged.append(line)
        return parts

    def _holding(self, anchor: Box, parts: list[TablePart]) -> list[TablePart]:
        """An included anchor's line belongs to the nearest part, whatever detection made of it."""
        boxes = [part.box or anchor for part in parts]
        if any(box.top <= anchor.centre[1] <= box.bottom for box in boxes):
            return parts
        gaps = [max(box.top - anchor.bottom, anchor.top - box.bottom) for box in boxes]
        index = gaps.index(min(gaps))
        grown = self.arrange(enclosing((boxes[index], anchor)).padded(1))
        return [*parts[:index], grown or parts[index], *parts[index + 1 :]]


def _overlap(one: Box, other: Box) -> Box:
    return Box(
        max(one.x0, other.x0), max(one.top, other.top), min(one.x1, other.x1), min(one.bottom, other.bottom)
    )
