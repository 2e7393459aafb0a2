"""Finds the end of a wrapped cell that stands at the top of the next page, and was not joined to it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from pdfexorcist_assets.core.locate.column_profile import extent
from pdfexorcist_assets.core.locate.split_line import SplitLine, gap_lines, same_style
from pdfexorcist_assets.core.locate.text import TextLine, text_lines
from pdfexorcist_assets.core.text.labels import is_carried, mentions_continued
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.verdict import Problem

NEXT_LINE_GAP_LINES = 0.7


def left_above(name: str, pages: Mapping[int, Page], grids: Sequence[Grid]) -> Iterator[Problem]:
    """`grids` include those of the text outside the table that a column takes, such as headings."""
    used = {(grid.page, grid.cells[0].text) for grid in grids if grid.column}
    for before, grid in pairwise(grid for grid in grids if not grid.column):
        page = pages.get(grid.page)
        if grid.header_rows or grid.page == before.page or not page or not (box := extent(grid, page)):
            continue
        lines = text_lines(page)
        first = next((n for n, line in enumerate(lines) if line.box.centre[1] > box.top), 0)
        # Such a line may also have been taken for the start of the first row's label.
        if len(lines) > first + 1 and _is_misjoined(lines[first], lines[first + 1], grid):
            first += 1
        if not first:
            continue
        line, row = lines[first - 1 : first + 1]
        alike = same_style(line, row) and gap_lines(line.box, row.box) < NEXT_LINE_GAP_LINES
        explained = (grid.page, line.text) in used or is_carried(line.text) or mentions_continued(line.text)
        if alike and len(SplitLine(line).parts) == 1 and box.x0 <= line.box.centre[0] and not explained:
            message = f"Page {grid.page}, {name}: {quoted(line.text)} may end a cell of the page before"
            place = page.to_page.box(line.box) if page.to_page else line.box
            yield Problem("unclaimed", message, True, name, grid.page, place, line.text)


def _is_misjoined(line: TextLine, below: TextLine, grid: Grid) -> bool:
    joined = any(cell.text.startswith(f"{line.text} ") for cell in grid.cells if not cell.row)
    return joined and line.text[0].islower() and below.text[0].isupper()
