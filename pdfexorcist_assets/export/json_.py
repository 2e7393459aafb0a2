"""A result as JSON: the cells of each page's tables with their ballots, the checks and the verdict."""

from collections.abc import Mapping
from functools import cache
from typing import IO, Any

import msgspec

from pdfexorcist_assets.core.totals import coverage
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, CellKey, Evidence, Grid
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table, Value
from pdfexorcist_assets.model.verdict import Check, Ref

FORMAT_VERSION = 1

Json = dict[str, Any]
Typed = Mapping[CellKey, tuple[Value, str]]  # each cell's value and column name


def write_json(result: Result, file: IO[bytes], record: Json | None = None) -> None:
    """Decimals are strings, so that they stay exact. Tables go out one by one, to keep memory flat."""
    document, verdict, voted = result.voted.document, result.verdict, result.voted
    tables = {table.name: table for table in result.tables}
    owners = {place: table for table in result.tables for place in table.grids}
    typed = _typed(result)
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
        "fields": [{"name": f.name, "page": f.cell.page, **_cell(f.cell, typed)} for f in voted.fields],
        "record": record,
        "joined": [_joined(table, result) for table in result.tables if table.grids],
    }
    file.write(msgspec.json.encode(head)[:-1] + b',"tables":[')
    for index, grid in enumerate(voted.grids):
        entry = _grid(grid, owners.get((grid.page, grid.index)), typed)
        file.write((b",\n" if index else b"\n") + msgspec.json.encode(entry))
    file.write(b"\n]}\n")


def _typed(result: Result) -> Typed:
    return {
        cell.key: (value, column.name)
        for table in result.tables
        for row in table.rows
        for cell, value, column in zip(row.cells, row.values, table.columns, strict=True)
        if cell and value is not None
    }


def _joined(table: Table, result: Result) -> Json:
    covered, numbers = coverage(table, result.checks)
    return {
        "name": table.name,
        "pages": sorted({page for page, _ in table.grids}),
        "columns": [
            {"name": c.name, "type": c.type, "header": c.header, "note": c.note} for c in table.columns
        ],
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
        "box": _box(grid.box),
        "caption": grid.caption,
        "notes": grid.notes,
        "header_rows": grid.header_rows,
        "unclaimed": [{"text": text, "box": _box(box)} for text, box in grid.unclaimed],
        "cells": [_cell(cell, typed) for cell in grid.cells],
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
        "ballots": [ballot._asdict() for ballot in cell.ballots],
        "methods": cell.methods,
    }
    if cell.key in typed:
        entry["value"], entry["column"] = typed[cell.key]
    for name in ("opposed", "note", "reason", "address"):
        if detail := getattr(cell, name):
            entry[name] = detail
    return entry


@cache
def _evidence(evidence: Evidence) -> Json:
    return {str(kind.name).lower(): kind in evidence for kind in Evidence}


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
