"""A correction as the page view asks for it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Literal, cast

from pydantic import BaseModel, Field, StringConstraints

from pdfexorcist_assets.core.check.approvals import approvable, problem_fingerprint
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.groups.repair_entries import RepairRequest, repair_entries
from pdfexorcist_assets.model.correction import Correction, CorrectionError
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell, CellKey
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.repair import REPAIR_ACTIONS, RepairAction, Side
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.verdict import Check, Finding
from pdfexorcist_assets.review.subject import last_repair

Typed = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]
Points = Annotated[float, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]

MOVED_POINTS = 0.2  # the page view has boxes to a tenth of a point


class OvertakenError(CorrectionError):
    """What the person saw is no longer so."""

    def __init__(self, what: str = "Someone changed this while you were looking at it") -> None:
        super().__init__(f"{what}. Nothing was saved; check it again.")


class Seen(BaseModel):
    """A cell as it was shown. It is found by where it is printed, since its row's number can shift."""

    key: Annotated[str, StringConstraints(pattern=r"^(-?[0-9]{1,9},){3}-?[0-9]{1,9}$")]
    text: str
    edition: str = ""
    repair: str = ""  # the id of its page's last repair
    box: tuple[float, float, float, float] | None = None
    address: str = ""
    added: str = ""
    name: str = ""  # of a field
    correction: str = ""

    def find(self, voted: Voted) -> Cell:
        key = CellKey(*map(int, self.key.split(",")))
        if key.grid == FIELDS_GRID:
            cells = [f.cell for f in voted.fields if (f.name, f.cell.page) == (self.name, key.page)]
        else:
            grids = (grid for grid in voted.grids if (grid.page, grid.index) == key[:2])
            cells = [cell for grid in grids for cell in grid.cells if self._is_at(cell, key)]
        if len(cells) > 1:
            cells = [cell for cell in cells if cell.key == key]
        if not cells:
            raise OvertakenError("Someone has taken that cell out of the table")
        if (cells[0].text, cells[0].correction) != (self.text, self.correction):
            now = f"“{cells[0].text}”" if cells[0].text else "a blank"
            raise OvertakenError(f"{cells[0].typist or 'Someone'} has just changed that cell to {now}")
        return cells[0]

    def _is_at(self, cell: Cell, key: CellKey) -> bool:
        if self.address or cell.address:
            return cell.address == self.address
        if self.box and cell.box:
            return all(abs(a - b) < MOVED_POINTS for a, b in zip(cell.box, self.box, strict=True))
        same_row = cell.added == self.added and (self.added or cell.row == key.row)
        return bool(not self.box and not cell.box and same_row and cell.col == key.col)


class Change(BaseModel):
    action: Literal[
        "set", "supply", "add_below", "add_above", "drop_row", "approve", "waive", "undo", RepairAction
    ]
    who: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    edition: str = ""  # a change to a cell has it from the cell
    why: Typed = ""
    cell: Seen | None = None
    text: Typed = ""
    texts: list[Typed] = []
    field: str = ""
    page: int | None = None
    entry: str | None = None  # to undo; by default, the person's last
    revision: str = ""  # of the whole document, on which an approval rests
    at: tuple[Points, Points] | None = None
    start: tuple[Points, Points] | None = None
    side: Side | None = None
    source: str = ""
    headless: bool = False

    def require_edition(self, edition: str, name: str) -> None:
        seen = self.cell.edition if self.cell else self.edition
        if not seen:
            raise OvertakenError("This page does not say which edition it shows, and must be loaded again")
        if seen != edition:
            raise OvertakenError(f"{name} was replaced by another edition while you were looking at it")

    def entries(self, editor: Editor, load_page: Callable[[int], Page]) -> Sequence[Correction]:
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
        cell = self.cell.find(result.voted) if self.cell else None
        if self.action == "approve":
            failures = failures_at(result, cell)
            return editor.approve([pair for pair in failures if cell or pair[1].message == self.text])
        if cell is None or self.cell is None:
            raise CorrectionError("Choose a cell first.")
        # Only its own box shows that a repair has left a cell as it was.
        if (self.action != "set" or not cell.box) and self.cell.repair != last_repair(
            editor.entries, cell.page
        ):
            raise OvertakenError("Someone has changed the rows or columns of this page")
        if self.action == "set":
            return editor.set(cell, self.text)
        if self.action == "drop_row":
            return editor.drop_row(cell)
        if self.action in REPAIR_ACTIONS:
            action = cast(RepairAction, self.action)
            asked = RepairRequest(action, self.at, self.start, self.side, self.source, self.headless)
            return repair_entries(editor, cell, asked, load_page)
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
