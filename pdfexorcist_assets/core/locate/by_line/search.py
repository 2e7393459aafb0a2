"""Picks a table's blocks out of the pages of its section."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.locate.above import above, is_skipped
from pdfexorcist_assets.core.locate.beside import TITLE_LINES
from pdfexorcist_assets.core.locate.by_line.blocks import LineBlock, line_blocks
from pdfexorcist_assets.core.locate.by_line.columns import LineColumn, block_columns
from pdfexorcist_assets.core.locate.by_line.layout import block_layout, header_rows
from pdfexorcist_assets.core.locate.by_line.rows import LineRow, RowMaker
from pdfexorcist_assets.core.locate.follow import MASTHEAD_LINES, is_title, not_joined
from pdfexorcist_assets.core.locate.header_match import SAME_TABLE_SHARE, Header
from pdfexorcist_assets.core.locate.parts import ARRANGED, View
from pdfexorcist_assets.core.locate.split_line import is_figure, shared_width
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.verdict import Problem

TELLING_COLUMNS = 3  # fewer need only line up


@dataclass(slots=True)
class LineReading:
    grids: list[Grid] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    plain: bool = True  # every header is the recipe's, and every line parts cleanly into its columns


def read_by_line(name: str, views: Iterable[View], first_only: bool) -> LineReading:
    """`first_only`: it is the first table of the views, and ends where another starts."""
    reader = _BlockReader(name, first_only)
    for count, view in enumerate(views):
        last = reader.found.grids[-1].page if reader.found.grids else None
        if first_only and (view.window.page > last + 1 if last else count > 1):
            break
        for block in line_blocks(view.lines, view.page.rules) if view.page else ():
            if not reader.take(view, block) and first_only and reader.found.grids:
                return reader.found
    return reader.found


def page_grids(page: Page, lines: Sequence[TextLine]) -> Iterator[Grid]:
    """Every block that has a header, whatever it says."""
    for index, block in enumerate(line_blocks(lines, page.rules)):
        if block.header:
            columns, levels = block_columns(block)
            layout = block_layout(page, columns, header_rows(columns, levels), RowMaker(columns).rows(block))
            yield vote_grid(page, layout, index)


class _BlockReader:
    def __init__(self, name: str, first_only: bool) -> None:
        self.name, self.first_only = name, first_only
        self.found = LineReading()
        self.columns: list[LineColumn] = []  # of the last block, while the table may go on
        self.start: int | None = None  # among those, the one that row_start names

    def take(self, view: View, block: LineBlock) -> bool:
        """False for a block of another table."""
        if self.found.grids and view.window.page > self.found.grids[-1].page + 1:
            self.columns = []
        if not block.header:
            self._go_on(view, block)
            return True
        columns, levels = block_columns(block)
        head = header_rows(columns, levels)
        rows = RowMaker(columns).rows(block)
        grid = self._grid(view, columns, head, rows)
        header = view.matcher.find(grid)
        if is_skipped(view, grid, header):
            self.columns = []
            return True
        if header is None or header.likeness < SAME_TABLE_SHARE:
            if self._resembles(columns, header):
                self._report(view, block)
            self.columns = []
            return False
        if self.first_only and self.found.grids and self._is_another(view, grid, header):
            return False
        start = header.named.get(view.spec.row_start or "")
        self.columns, self.start = columns, start.cols[0] if start else None
        if self.start is not None:
            rows = RowMaker(columns).item_rows(block, self.start)
            grid = self._grid(view, columns, head, rows)
        self._keep(grid, rows, header.likeness == 1 and header.bottom == len(head))
        return True

    def _is_another(self, view: View, grid: Grid, header: Header) -> bool:
        """With the same header: it has a title of its own, or is a further block where none is asked for."""
        assert view.page is not None
        if any(is_title(line.text) for line in above(view.lines, view.page, grid, header).lines):
            return True
        return grid.page == self.found.grids[-1].page and not view.spec.has_source("heading")

    def _go_on(self, view: View, block: LineBlock) -> None:
        """Rows with no header are the table's if their figures stand in its columns."""
        higher = [line for line in view.lines if line.box.bottom < block.body[0].box.top]
        if not self.columns or any(is_title(line.text) for line in higher[-TITLE_LINES:]):
            return
        maker = RowMaker(self.columns)
        wanted = sum(column.numeric for column in self.columns[1:])
        full = [line for line in block.body if line.is_row and 2 * len(line.figures) >= wanted]
        if not full:
            return
        block.body = block.body[block.body.index(full[0]) :] if self.start is None else block.body
        rows = maker.rows(block) if self.start is None else maker.item_rows(block, self.start)
        # A running footer has two parts too: a title and a page number.
        sure = len(full) > 1 or len(full[0].parts) > 2
        far = view.window.page > self.found.grids[-1].page and len(higher) > MASTHEAD_LINES
        if sure and not far and not any(row.doubted for row in rows):
            self._keep(self._grid(view, self.columns, [], rows), rows, True)
        elif sure or not any(row.doubted for row in rows):
            self._report(view, block)

    def _resembles(self, columns: list[LineColumn], header: Header | None) -> bool:
        """It has most of the table's headers, or follows it in the same two columns."""
        pairs = zip(columns, self.columns, strict=False)
        aligned = len(columns) == len(self.columns) and all(shared_width(a.box, b.box) for a, b in pairs)
        return (aligned and len(columns) < TELLING_COLUMNS) or bool(
            header and header.matched > max(len(header.missing), 2)
        )

    def _grid(self, view: View, columns: list[LineColumn], head: list[LineRow], rows: list[LineRow]) -> Grid:
        assert view.page is not None
        return vote_grid(view.page, block_layout(view.page, columns, head, rows), ARRANGED)

    def _keep(self, grid: Grid, rows: list[LineRow], plain: bool) -> None:
        self.found.grids.append(grid)
        self.found.plain &= plain and not grid.unclaimed and not any(map(self._is_odd, rows))

    def _is_odd(self, row: LineRow) -> bool:
        """In doubt, or with words of its own among the figures, as a line of another table has."""
        among = [parts[0] for col, parts in row.cells.items() if col and self.columns[col].numeric]
        worded = self.start is None and among and not any(map(is_figure, among))
        return bool(row.doubted or worded)

    def _report(self, view: View, block: LineBlock) -> None:
        self.found.plain = False
        self.found.problems.append(
            not_joined(self.name, view, [row.line for row in block.body if row.is_row])
        )
