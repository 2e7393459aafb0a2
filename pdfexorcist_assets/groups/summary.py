"""Boil a Result down to what is stored of it: a summary, and each page on its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pdfexorcist_assets.export.marks import unparsed_cells
from pdfexorcist_assets.groups.dissent import tally
from pdfexorcist_assets.model.grid import CellKey
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Ref
from pdfexorcist_assets.store.outcomes import (
    CheckSummary,
    PageSummary,
    PlacedFinding,
    StoredPage,
    Summary,
    TableSummary,
)
from pdfexorcist_assets.store.records import Inputs

LISTED_FINDINGS = 100  # of one check; its pages hold them all
SAMPLE_ROWS = 5


def summarise(result: Result, inputs: Inputs, pages: list[StoredPage]) -> Summary:
    tables = {table.name: table for table in result.tables}
    cells = (cell for table in result.output for row in table.rows for cell in row.cells if cell)
    return Summary(
        inputs=inputs,
        verdict=result.verdict,
        document=result.voted.document,
        problems=result.problems,
        checks=tuple(_check(check, tables) for check in result.checks),
        tables=tuple(_table(table) for table in result.output),
        pages=tuple(_page(page) for page in pages),
        agreement=tally(result.voted),
        unresolved=len({cell.key for cell in cells if cell.status == "unresolved"}),
    )


def split_pages(result: Result) -> list[StoredPage]:
    grids, fields, findings = defaultdict(list), defaultdict(list), defaultdict(list)
    for grid in result.voted.grids:
        grids[grid.page].append(grid)
    for field in result.voted.fields:
        fields[field.cell.page].append(field)
    tables = {table.name: table for table in result.tables}
    for check in result.checks:
        for finding in check.findings:
            for number, part in _by_page(_place(check, finding, tables)):
                findings[number].append(part)
    unparsed = defaultdict(list)
    for key in unparsed_cells(result):
        unparsed[key.page].append(key)
    return [
        StoredPage(n, tuple(grids[n]), tuple(fields[n]), tuple(findings[n]), tuple(unparsed[n]))
        for n in sorted({*grids, *fields})
    ]


def _by_page(finding: PlacedFinding) -> Iterator[tuple[int, PlacedFinding]]:
    parts: dict[int, list[CellKey]] = {key.page: [] for key in (finding.at, finding.suspect) if key}
    for key in finding.parts:
        parts.setdefault(key.page, []).append(key)
    for number, keys in parts.items():
        yield number, finding if len(parts) == 1 else replace(finding, parts=tuple(keys))


def _place(check: Check, finding: Finding, tables: Mapping[str, Table]) -> PlacedFinding:
    def key(ref: Ref | None) -> CellKey | None:
        cell = tables[ref.table].rows[ref.row].cells[ref.col] if ref else None
        return cell.key if cell else None

    return PlacedFinding(
        check=check.name,
        kind=check.kind,
        table=check.table,
        blocking=check.blocking,
        outcome=finding.outcome,
        message=finding.message,
        at=key(finding.at),
        parts=tuple(filter(None, map(key, finding.parts))),
        suspect=key(finding.suspect),
        printed=finding.printed,
        computed=finding.computed,
        approval=finding.approval,
    )


def _check(check: Check, tables: Mapping[str, Table]) -> CheckSummary:
    counts = Counter("passed" if finding.approval else finding.outcome for finding in check.findings)
    faults = [finding for finding in check.findings if finding.outcome != "passed"][:LISTED_FINDINGS]
    return CheckSummary(
        name=check.name,
        kind=check.kind,
        table=check.table,
        blocking=check.blocking,
        outcome=check.outcome,
        passed=counts["passed"],
        failed=counts["failed"],
        unjudged=counts["unjudged"],
        findings=tuple(replace(_place(check, finding, tables), parts=()) for finding in faults),
    )


def _table(table: Table) -> TableSummary:
    sample = tuple(
        tuple(None if value is None else str(value) for value in row.values)
        for row in table.rows[:SAMPLE_ROWS]
    )
    return TableSummary(
        table.name, tuple((col.name, col.type) for col in table.columns), table.row_count, sample
    )


def _page(page: StoredPage) -> PageSummary:
    cells = [*(cell for grid in page.grids for cell in grid.cells), *(field.cell for field in page.fields)]
    return PageSummary(
        number=page.number,
        grids=len(page.grids),
        unresolved=sum(cell.status == "unresolved" for cell in cells),
        faults=sum(finding.outcome != "passed" and not finding.approval for finding in page.findings),
    )
