"""The corrections of one page, in the order in which they were made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pdfexorcist_assets.core.correct.anchors import Misfit, fitting, reads, squash
from pdfexorcist_assets.core.correct.repairs import for_a_recipe, repaired, with_kept
from pdfexorcist_assets.core.correct.rows import RowEdits, neighbour
from pdfexorcist_assets.core.correct.values import set_cell
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.repair import Repair


class PageEdits:
    """Rows move only before a repair and at the end, so that none changes where another is looked up."""

    def __init__(
        self, grids: list[Grid], page: Page | None, kept: Sequence[Repair], entries: Sequence[Correction]
    ) -> None:
        own = [for_a_recipe(entry.repair) for entry in entries if entry.repair]
        for repair in kept:
            if repair not in own:  # the page on which it was made has it among its corrections
                grids = with_kept(grids, repair, page)
        self._page, self._grids = page, grids
        self._of_added_rows: list[Correction] = []
        self.rows = RowEdits(grids)  # since the last repair
        self.misfits: list[tuple[Correction, Misfit]] = []
        for entry in entries:
            with self._noting(entry):
                self._take(entry)

    def result(self) -> list[Grid]:
        grids = self.rows.apply(self._grids)
        waiting, self._of_added_rows = self._of_added_rows, []
        for entry in waiting:
            with self._noting(entry):
                if entry.action == "set":
                    grids = set_cell(grids, entry)
                else:
                    (dropping := RowEdits(grids)).take(entry)
                    grids = dropping.apply(grids)
        return grids

    def _take(self, entry: Correction) -> None:
        if repair := entry.repair:
            self._grids = self.result()
            try:
                self._grids = self._repaired(entry, repair)
            finally:
                self.rows = RowEdits(self._grids)
        elif entry.anchor.added and entry.action in ("set", "drop_row"):
            self._of_added_rows.append(entry)
        elif entry.action == "set":
            self._grids = set_cell(self._grids, entry)
        else:
            self.rows.take(entry)

    def _repaired(self, entry: Correction, repair: Repair) -> list[Grid]:
        text, below, table = entry.was
        # A recipe's tables may share a region, and a repair is meant for one of them.
        found = fitting(self._grids, entry.anchor, lambda _, cell: reads(cell, text))
        at, cell = next((pair for pair in found if self._grids[pair[0]].table == table), found[0])
        if repair.action == "merge_rows" and squash(now := neighbour(self._grids[at], cell, True)) != squash(
            below
        ):
            raise Misfit(f"the next row has changed, and reads “{now}”")
        if repair.action == "header" and repair.rows not in (0, cell.row + cell.row_span):
            raise Misfit("the rows above it have changed")
        return repaired(self._grids, at, repair, cell.row, self._page)

    @contextmanager
    def _noting(self, entry: Correction) -> Iterator[None]:
        try:
            yield
        except Misfit as misfit:
            self.misfits.append((entry, misfit))
