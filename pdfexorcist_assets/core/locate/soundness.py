"""Whether a table's grids can stand as they are, or are worth reading another way."""

from collections.abc import Iterable, Mapping, Sequence

from pdfexorcist_assets.core.locate.column_profile import extent
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.locate.parts import View
from pdfexorcist_assets.core.locate.sections import Window
from pdfexorcist_assets.core.text.wording import any_of
from pdfexorcist_assets.model.grid import Evidence, Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.structure import DECLARED_ROWS
from pdfexorcist_assets.model.verdict import Problem


class Soundness:
    def __init__(self, matcher: HeaderMatcher, pages: Mapping[int, Page]) -> None:
        self.matcher, self.spec, self.pages = matcher, matcher.spec, pages

    def is_sound(self, grids: Sequence[Grid], problems: Sequence[Problem]) -> bool:
        """Nothing about its layout would hold the document."""
        if not grids or any(problem.blocking for problem in problems) or self.is_drifted(grids[0]):
            return False
        doubted = (cell for grid in grids for cell in grid.cells if cell.status == "unresolved")
        placed = all(Evidence.PLACEMENT in cell.evidence for cell in doubted)
        # The declared columns settle the header, the extent and the columns.
        rows = (vote.chance for grid in grids for vote in grid.structure.votes if vote.aspect == "rows")
        return placed and min(rows, default=1.0) >= DECLARED_ROWS and not any(g.unclaimed for g in grids)

    def stops_short(self, last: Grid, windows: Sequence[Window]) -> bool:
        """A further total stands below it, so detection may have ended the table at a subtotal."""
        if not self.spec.totals or last.page not in self.pages:
            return False
        window = next(window for window in windows if window.page == last.page)
        view = View(window, self.pages[last.page], self.spec, self.matcher)
        box, is_total = extent(last, view.page), any_of(self.spec.totals)
        below = (line for line in view.lines if box and line.box.centre[1] > box.bottom)
        return any(len(line.phrases) > 1 and is_total(line.phrases[0].text) for line in below)

    def completes(self, read: Sequence[Grid], detected: Sequence[Grid]) -> bool:
        """It has further rows, down to a total, and no further header."""
        longer = row_count(read) > row_count(detected)
        if not longer or sum(g.header_rows > 0 for g in read) > sum(g.header_rows > 0 for g in detected):
            return False
        last = (cell.text for cell in read[-1].cells if cell.row == read[-1].cells[-1].row and cell.text)
        return any(map(any_of(self.spec.totals), last))

    def is_drifted(self, grid: Grid) -> bool:
        header = self.matcher.find(grid)
        return header is not None and header.likeness < 1


def row_count(grids: Iterable[Grid]) -> int:
    return sum(len({cell.row for cell in grid.cells if is_amount(cell.text)}) for grid in grids)
