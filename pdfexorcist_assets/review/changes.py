"""A correction as the page view asks for it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from pdfexorcist_assets.core.check.approvals import approvable, problem_fingerprint
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.model.correction import Correction, CorrectionError
from pdfexorcist_assets.model.grid import Cell, CellKey
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.verdict import Check, Finding

Typed = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]

MOVED_POINTS = 0.2  # the page view has boxes to a tenth of a point


class OvertakenError(CorrectionError):
    """What the person saw is no longer so."""

    def __init__(self) -> None:
        super().__init__(
            "Someone changed this while you were looking at it. Check it again; nothing was saved."
        )


class Seen(BaseModel):
    """A cell as it was shown. Its row number alone would name another cell after a row is added."""

    key: Annotated[str, StringConstraints(pattern=r"^(-?[0-9]{1,9},){3}-?[0-9]{1,9}$")]
    text: str
    box: tuple[float, float, float, float] | None = None
    address: str = ""
    correction: str = ""

    def find(self, result: Result) -> Cell:
        key = CellKey(*map(int, self.key.split(",")))
        grids = (grid for grid in result.voted.grids if (grid.page, grid.index) == key[:2])
        cells = [*(field.cell for field in result.voted.fields), *(c for grid in grids for c in grid.cells)]
        for cell in cells:
            same = (cell.text, cell.address, cell.correction) == (self.text, self.address, self.correction)
            edges = zip(cell.box or (), self.box or (), strict=False)
            if cell.key == key and same and all(abs(here - there) < MOVED_POINTS for here, there in edges):
                return cell
        raise OvertakenError


class Change(BaseModel):
    action: Literal["set", "supply", "add_below", "add_above", "drop_row", "approve", "waive", "undo"]
    who: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    why: Typed = ""
    cell: Seen | None = None
    text: Typed = ""
    texts: list[Typed] = []
    field: str = ""
    page: int | None = None
    entry: str | None = None  # to undo; by default, the person's last
    revision: str = ""  # of the whole document, on which an approval rests

    def entries(self, editor: Editor) -> Sequence[Correction]:
        result = editor.result
        if self.action == "undo":
            return editor.undo(self.entry)
        if self.action == "waive":
            return editor.waive([p for p in result.problems if problem_fingerprint(p) == self.text])
        if self.action == "supply":
            named = (field.cell for field in result.voted.fields if field.name == self.field)
            if any(cell.text and self.page in (None, cell.page) for cell in named):
                raise OvertakenError
            return editor.set_field(self.field, self.text, self.page)
        cell = self.cell.find(result) if self.cell else None
        if self.action == "approve":
            failures = failures_at(result, cell)
            return editor.approve([pair for pair in failures if cell or pair[1].message == self.text])
        if cell is None:
            raise CorrectionError("Choose a cell first.")
        if self.action == "set":
            return editor.set(cell, self.text)
        if self.action == "drop_row":
            return editor.drop_row(cell)
        return editor.add_row(cell, self.texts, below=self.action == "add_below")


def failures_at(result: Result, cell: Cell | None) -> Iterator[tuple[Check, Finding]]:
    """The open failures that blame a cell or are printed in it; without a cell, all of them."""
    tables = {table.name: table for table in result.tables}
    for check in result.checks:
        for finding in check.findings:
            if approvable(check, finding) and not finding.approval:
                refs = filter(None, (finding.at, finding.suspect))
                blamed = (tables[ref.table].rows[ref.row].cells[ref.col] for ref in refs)
                if cell is None or any(other and other.key == cell.key for other in blamed):
                    yield check, finding
