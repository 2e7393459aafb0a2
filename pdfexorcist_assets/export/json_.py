"""A result as JSON: the cells of each page's tables with their ballots, the checks and the verdict."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from operator import attrgetter
from typing import IO, Any

import msgspec

from pdfexorcist_assets.core.check.totals import coverage
from pdfexorcist_assets.export.units import column_unit, table_unit
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, Evidence, Grid
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.structure import Structure
from pdfexorcist_assets.model.table import Row, Table, Value
from pdfexorcist_assets.model.verdict import Check, Ref

FORMAT_VERSION = 1
DETAILS = ("opposed", "note", "reason", "address", "struck")  # written only where a cell has them

Json = dict[str, Any]
# The value and column name of each cell of a page, by its grid, row and column.
Typed = Mapping[tuple[int, int, int], tuple[Value, str]]

_details = attrgetter(*DETAILS)


def write_json(result: Result, file: IO[bytes], record: Json | None = None) -> None:
    """Decimals are strings, so that they stay exact. Tables go out one by one, to keep memory flat."""
    document, verdict, voted = result.voted.document, result.verdict, result.voted
    tables = {table.name: table for table in result.tables}
    owners = {place: table for table in result.tables for place in table.grids}
    rows = _rows_by_page(result)
    typed = lru_cache(1)(lambda page: _typed(rows.get(page, ()), page))
    head = {
        "format_version": FORMAT_VERSION,
        "document": {"name": document.name, "sha256": document.sha256, "pages": document.pages},
        "route": verdict.route,
        "confidence": verdict.confidence,
        "reasons": verdict.reasons,
        "engines": voted.engines,
        "failures": [{"engine": name, "page": page, "error": error} for name, page, error in voted.failures],
        "problems": [
            {"kind": p.kind, "message": p.message, "blocking": p.blocking, "table": p.table, "page": p.page}
            for p in result.problems
        ],
        "checks": [_check(check, tables) for check in result.checks],
        "fields": [
            {"name": f.name, "page": f.cell.page, **_cell(f.cell, typed(f.cell.page))} for f in voted.fields
        ],
        "record": record,
        "joined": [_joined(table, result) for table in result.tables if table.grids],
    }
    file.write(msgspec.json.encode(head)[:-1] + b',"tables":[')
    for index, grid in enumerate(voted.grids):
        entry = _grid(grid, owners.get((grid.page, grid.index)), typed(grid.page))
        file.write((b",\n" if index else b"\n") + msgspec.json.encode(entry))
    file.write(b"\n]}\n")


def _rows_by_page(result: Result) -> Mapping[int, list[tuple[Table, Row]]]:
    found = defaultdict(list)
    for table in result.tables:
        for row in table.rows:
            for page in {cell.page for cell in row.cells if cell}:
                found[page].append((table, row))
    return found


def _typed(rows: Iterable[tuple[Table, Row]], page: int) -> Typed:
    return {
        (cell.grid, cell.row, cell.col): (value, column.name)
        for table, row in rows
        for cell, value, column in zip(row.cells, row.values, table.columns, strict=True)
        if cell and value is not None and cell.page == page
    }


def _joined(table: Table, result: Result) -> Json:
    covered, numbers = coverage(table, result.checks)
    return {
        "name": table.name,
        "pages": sorted({page for page, _ in table.grids}),
        "columns": [
            {
                "name": c.name,
                "type": c.type,
                "header": c.header,
                "note": c.note,
                "unit": column_unit(table, col),
            }
            for col, c in enumerate(table.columns)
        ],
        "unit": table_unit(table),
        "rows": len(table.rows),
        "numbers": numbers,
        "numbers_under_totals": covered,
        "confidence": dict(result.verdict.tables).get(table.name),
    }


def _grid(grid: Grid, table: Table | None, typed: Typed) -> Json:
    return {
        "page": grid.page,
        "index": grid.index,
        "name": table.name if table else grid.table,
        "continued": table is not None and table.grids[0] != (grid.page, grid.index),
        **({"sheet": grid.sheet} if grid.sheet else {}),
        **({"column": grid.column} if grid.column else {}),
        "box": _box(grid.box),
        "caption": grid.caption,
        "notes": grid.notes,
        "header_rows": grid.header_rows,
        "unclaimed": [{"text": text, "box": _box(box)} for text, box in grid.unclaimed],
        **({"structure": _structure(grid.structure)} if grid.structure.votes else {}),
        "cells": [_cell(cell, typed) for cell in grid.cells],
    }


def _structure(structure: Structure) -> Json:
    return {
        "chance": structure.chance,
        "confirmed": structure.confirmed,
        "votes": {
            vote.aspect: {
                "backers": sorted(set(vote.backers)),
                "opponents": sorted(set(vote.opponents)),
                "chance": vote.chance,
            }
            for vote in structure.votes
        },
        "doubts": [{"aspect": d.aspect, "message": d.message, "box": _box(d.box)} for d in structure.doubts],
    }


def _cell(cell: Cell, typed: Typed) -> Json:
    entry: Json = {
        "row": cell.row,
        "col": cell.col,
        "row_span": cell.row_span,
        "col_span": cell.col_span,
        "text": cell.text,
        "status": cell.status,
        "value": None,
        "box": _box(cell.box),
        "evidence": _evidence(cell.evidence),
        "ballots": [{"text": text, "engines": by, "note": note} for text, by, note in cell.ballots],
        "methods": cell.methods,
    }
    if found := typed.get((cell.grid, cell.row, cell.col)):
        entry["value"], entry["column"] = found
    if any(details := _details(cell)):
        entry |= {name: detail for name, detail in zip(DETAILS, details, strict=True) if detail}
    return entry


@cache
def _evidence(evidence: Evidence) -> Json:
    return {str(kind.name).lower(): kind in evidence for kind in Evidence}


@lru_cache(2**12)
def _box(box: Box | None) -> list[float] | None:
    return [round(edge, 2) for edge in box] if box else None


def _check(check: Check, tables: Mapping[str, Table]) -> Json:
    def place(ref: Ref | None) -> Json | None:
        cell = tables[ref.table].rows[ref.row].cells[ref.col] if ref else None
        return {"page": cell.page, "index": cell.grid, "row": cell.row, "col": cell.col} if cell else None

    return {
        "name": check.name,
        "kind": check.kind,
        "table": check.table,
        "outcome": check.outcome,
        "blocking": check.blocking,
        "discovered": check.discovered,
        "passed": sum(finding.outcome == "passed" for finding in check.findings),
        "findings": [
            {
                "outcome": finding.outcome,
                "message": finding.message,
                "at": place(finding.at),
                "suspect": place(finding.suspect),
                "printed": finding.printed,
                "computed": finding.computed,
                "approval": finding.approval,
            }
            for finding in check.findings
            if finding.outcome != "passed"
        ],
    }
