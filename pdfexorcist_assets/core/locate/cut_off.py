"""Finds rows that go on outside a table's area, as those of a longer edition do."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.by_header import ROW_GAP_LINES
from pdfexorcist_assets.core.locate.column_profile import ColumnProfile, extent, profile_of
from pdfexorcist_assets.core.locate.follow import MASTHEAD_LINES, is_title
from pdfexorcist_assets.core.locate.header_match import leading_rows
from pdfexorcist_assets.core.locate.text import TextLine, text_lines
from pdfexorcist_assets.core.text.labels import is_carried, mentions_total
from pdfexorcist_assets.core.text.wording import any_of, fold, quoted
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

CUT_OFF = "cut_off"  # a Problem's kind
FOOTER_LINES = 3  # that may stand under a table which goes on overleaf
LINES_TRIED = 3  # under the table, among which a heading or a wrap may come before the next row


def cut_off(name: str, spec: "TableSpec", pages: Mapping[int, Page], grids: Sequence[Grid]) -> list[Problem]:
    if not spec.area or spec.partial or not grids or not pages:
        return []
    for grid in grids:
        page = pages[grid.page]
        box, profile = extent(grid, page), profile_of(grid, page, grid.header_rows)
        if box is None or not profile.spans or _is_closed(spec, grid):
            continue
        below = text_lines(page, Box(spec.area[0], box.bottom, spec.area[2], page.height))
        row = _next_row(_adjoining(box, below), profile, spec)
        if not row and grid is grids[-1] and len(below) <= FOOTER_LINES and grid.page + 1 in pages:
            page = pages[grid.page + 1]
            lines = text_lines(page, Box(spec.area[0], 0, spec.area[2], page.height))
            row = _next_row(lines[:MASTHEAD_LINES], profile, spec, _header_words(grids[0]))
        if row:
            message = (
                f"Page {page.number}, {name}: {quoted(row.text)} goes on outside the table's area. "
                "Extend area and pages, or replace them by after; if the rest is unwanted, set partial = true"
            )
            place = page.to_page.box(row.box) if page.to_page else row.box
            return [Problem(CUT_OFF, message, True, name, page.number, place)]
    return []


def _adjoining(box: Box, below: Sequence[TextLine]) -> Sequence[TextLine]:
    edge = box.bottom
    for count, line in enumerate(below[:LINES_TRIED]):
        if line.box.top - edge > ROW_GAP_LINES * line.box.height:
            return below[:count]
        edge = line.box.bottom
    return below[:LINES_TRIED]


def _next_row(
    lines: Sequence[TextLine], profile: ColumnProfile, spec: "TableSpec", header: frozenset[str] = frozenset()
) -> TextLine | None:
    """Short of another table's title or header, of the anchor that ends this one, and of its total."""
    ends = any_of(f"{text}*" for text in spec.before.text) if spec.before else None
    for line in lines:
        own = header.issuperset(fold(word.text) for word in line.words)
        if (
            (is_title(line.text) and (is_title(line.phrases[0].text) or not profile.fits_line(line)))
            or (ends and ends(line.text))
            or (profile.figures and profile.is_headed_by(line) and not own)
        ):
            return None
        if not own and profile.fits_line(line):
            return None if mentions_total(line.phrases[0].text) else line
    return None


def _is_closed(spec: "TableSpec", grid: Grid) -> bool:
    last = [cell.text for cell in grid.cells if cell.row == grid.cells[-1].row and cell.text]
    partial = any(is_carried(text) or fold(text).startswith(("sub", "page")) for text in last)
    return not partial and any(map(any_of(spec.totals), last))


def _header_words(grid: Grid) -> frozenset[str]:
    cells = (cell for row in leading_rows(grid, grid.header_rows) for cell in row)
    return frozenset(fold(word) for cell in cells for word in cell.text.split())
