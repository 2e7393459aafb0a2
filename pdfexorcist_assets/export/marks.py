"""The one sign that each cell carries wherever a page is shown."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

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


class Failure(NamedTuple):
    at: CellKey | None
    suspect: CellKey | None
    approved: bool


class Marks:
    def __init__(self, failures: Iterable[Failure]) -> None:
        failures = list(failures)
        self._checked: dict[CellKey | None, Mark] = {f.at: "approved" for f in failures if f.approved}
        self._checked |= {f.at: "failed" for f in failures if not f.approved}
        self._checked |= {f.suspect: "suspect" for f in failures if not f.approved}

    def of(self, cell: Cell) -> Mark:
        if cell.status == "unresolved":
            return "unresolved"
        if mark := self._checked.get(cell.key):
            return mark
        if cell.status == "corrected":
            return "corrected"
        return "dissent" if len({ballot.text for ballot in cell.ballots}) > 1 else "verified"


def failures(result: Result) -> Iterator[Failure]:
    tables = {table.name: table for table in result.tables}

    def key(ref: Ref | None) -> CellKey | None:
        cell = tables[ref.table].rows[ref.row].cells[ref.col] if ref else None
        return cell.key if cell else None

    for check in result.checks:
        for finding in check.findings:
            if finding.outcome == "failed":
                yield Failure(key(finding.at), key(finding.suspect), bool(finding.approval))
    yield from (Failure(key, None, False) for key in unparsed_cells(result))


def unparsed_cells(result: Result) -> Iterator[CellKey]:
    """Those whose text is not of their column's type."""
    cells = (row.cells[col] for table in result.tables for row in table.rows for col in row.unparsed)
    return (cell.key for cell in cells if cell)
