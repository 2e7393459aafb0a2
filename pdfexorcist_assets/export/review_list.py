"""Everything in a result that a person should look at, one line each."""

from collections.abc import Iterator
from typing import NamedTuple

from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import FIELDS_TABLE


class ReviewItem(NamedTuple):
    kind: str
    page: int | None
    table: str
    row: int | None  # in the page's table, from 0, as in the JSON
    col: int | None
    text: str
    votes: str
    message: str


def votes(cell: Cell) -> str:
    """Such as `123512×3 | 128512×1`."""
    cast = sorted(cell.ballots, key=lambda ballot: -len(ballot.engines))
    return " | ".join(f"{ballot_text(ballot.text)}×{len(ballot.engines)}" for ballot in cast)


def ballot_text(text: str | None) -> str:
    return "<failed>" if text is None else text or "<missing>"


def review_list(result: Result) -> list[ReviewItem]:
    return [*_problems(result), *_findings(result), *_cells(result)]


def _at(kind: str, table: str, cell: Cell, message: str) -> ReviewItem:
    return ReviewItem(kind, cell.page, table, cell.row, cell.col, cell.text, votes(cell), message)


def _problems(result: Result) -> Iterator[ReviewItem]:
    for problem in result.problems:
        yield ReviewItem(
            problem.kind, problem.page, problem.table, None, None, problem.subject, "", problem.message
        )


def _findings(result: Result) -> Iterator[ReviewItem]:
    tables = {table.name: table for table in result.tables}
    for check in result.checks:
        for finding in check.findings:
            if finding.outcome == "passed" or finding.approval:
                continue
            ref = finding.suspect or finding.at
            cell = tables[ref.table].rows[ref.row].cells[ref.col] if ref else None
            if cell:
                yield _at(finding.outcome, check.table, cell, finding.message)
            else:
                yield ReviewItem(finding.outcome, None, check.table, None, None, "", "", finding.message)


def _cells(result: Result) -> Iterator[ReviewItem]:
    names = {place: table.name for table in result.tables for place in table.grids}
    # A recipe leaves columns and lines out, and what is unresolved in those is nobody's concern.
    declared = any(table.declared for table in result.tables)
    used = {
        c.key for t in result.tables for row in t.rows for c in row.cells if c and c.status == "unresolved"
    }
    for grid in result.voted.grids:
        name = names.get((grid.page, grid.index), grid.table or "")
        for cell in grid.cells:
            if cell.status == "unresolved" and (not declared or cell.key in used):
                yield _at("unresolved", name, cell, cell.reason)
        for text, _ in grid.unclaimed:
            yield ReviewItem(
                "unclaimed", grid.page, name, None, None, text, "", "It is inside the table, in no cell."
            )
    for field in result.voted.fields:
        if field.cell.status == "unresolved":
            yield _at("unresolved", FIELDS_TABLE, field.cell, f"{field.name}: {field.cell.reason}")
