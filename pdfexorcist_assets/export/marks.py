"""The one sign that each cell carries wherever a page is shown."""

from collections.abc import Iterator
from typing import Literal

from pdfexorcist_assets.model.grid import Cell, CellKey
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.verdict import Ref

Mark = Literal["unresolved", "suspect", "failed", "approved", "corrected", "dissent", "verified"]

MEANINGS: dict[Mark, str] = {
    "unresolved": "Unresolved",
    "suspect": "Suspect",
    "failed": "Failed check",
    "approved": "Approved misprint",
    "corrected": "Corrected",
    "dissent": "Verified, with dissent",
    "verified": "Verified",
}


class Marks:
    def __init__(self, result: Result) -> None:
        self._tables = {table.name: table for table in result.tables}
        self._checked: dict[CellKey, Mark] = {}
        gravity = list(MEANINGS)
        for ref, mark in sorted(_from_checks(result), key=lambda pair: -gravity.index(pair[1])):
            if cell := self.cell(ref):
                self._checked[cell.key] = mark

    def cell(self, ref: Ref | None) -> Cell | None:
        return self._tables[ref.table].rows[ref.row].cells[ref.col] if ref else None

    def of(self, cell: Cell) -> Mark:
        if cell.status == "unresolved":
            return "unresolved"
        if mark := self._checked.get(cell.key):
            return mark
        if cell.status == "corrected":
            return "corrected"
        return "dissent" if len(cell.ballots) > 1 or cell.opposed else "verified"


def _from_checks(result: Result) -> Iterator[tuple[Ref | None, Mark]]:
    for check in result.checks:
        for finding in check.findings:
            if finding.approval:
                yield finding.at, "approved"
            elif finding.outcome == "failed":
                yield finding.at, "failed"
                yield finding.suspect, "suspect"
