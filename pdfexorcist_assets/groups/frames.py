"""The Parquet files of one document: its rows, and its part of `cells`, `checks` and `documents`."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from pdfexorcist_assets.core.conform.arrow import arrow_parts
from pdfexorcist_assets.groups.standing import row_count
from pdfexorcist_assets.model.grid import Evidence
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.store.catalog import ROW_GROUP_ROWS, SCHEMAS, parquet_writer
from pdfexorcist_assets.store.outcomes import CheckSummary
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.records import DocumentState

CELL_BATCH_ROWS = 20_000
SMALL_ROWS = 100
BOX_DECIMALS = 2


def write_rows(group: Group, name: str, result: Result, folder: Path) -> dict[str, Path]:
    """Returns the file written for each path below _published."""
    files = {}
    for index, table in enumerate(result.output):
        path = files[group.table_file(table.name, name)] = folder / f"table-{index}"
        _write_table(path, table, name)
    path = files[group.catalog_file("cells", name)] = folder / "cells"
    _write_view(path, "cells", _cells(group, name, result))
    return files


def write_catalog(
    group: Group, record: DocumentState, checks: Sequence[CheckSummary], folder: Path
) -> dict[str, Path]:
    owner = (group.name, record.name)
    published = record.published
    document = (
        *owner,
        record.inputs.source or None,
        record.route,
        record.confidence,
        record.reasons,
        record.warnings,
        published is not None,
        record.stale,
        published.source if published else None,
        row_count(record),
        record.duplicate_of,
    )
    rows: dict[str, list[tuple[Any, ...]]] = {
        "documents": [document],
        "checks": [
            (
                *owner,
                c.table,
                c.name,
                c.kind,
                c.blocking,
                c.outcome,
                c.passed,
                c.failed,
                c.unjudged,
                _messages(c),
            )
            for c in checks
        ],
    }
    return {
        group.catalog_file(view, record.name): _write_view(folder / view, view, rows[view])
        for view in rows
        if rows[view]
    }


def _messages(check: CheckSummary) -> list[str]:
    return [
        f"{finding.message.rstrip('.')}. Approved by {finding.approval}"
        if finding.approval
        else finding.message
        for finding in check.findings
    ]


def _write_view(path: Path, view: str, rows: Iterable[tuple[Any, ...]]) -> Path:
    schema, remaining = SCHEMAS[view], iter(rows)
    batch = list(islice(remaining, CELL_BATCH_ROWS))
    with parquet_writer(path, schema, small=len(batch) <= SMALL_ROWS) as writer:
        while batch:
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))
            batch = list(islice(remaining, CELL_BATCH_ROWS))
    return path


def _write_table(path: Path, table: Table, name: str) -> None:
    parts = arrow_parts(table, name)
    first = next(parts)
    with parquet_writer(path, first.schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part, row_group_size=ROW_GROUP_ROWS)


def _cells(group: Group, name: str, result: Result) -> Iterator[tuple[Any, ...]]:
    sheets = {grid.page: grid.sheet for grid in result.voted.grids if grid.sheet}
    sha256 = result.voted.document.sha256
    kinds = {
        flags: [str(kind.name).lower() for kind in Evidence(flags)] for flags in range(1 << len(Evidence))
    }
    for table in result.output:
        for number, row in enumerate(table.rows, 1):
            for column, cell, value in zip(table.columns, row.cells, row.values, strict=True):
                if cell is None:
                    continue
                box = [round(edge, BOX_DECIMALS) for edge in cell.box] if cell.box else [None] * 4
                yield (
                    group.name,
                    name,
                    table.name,
                    number,
                    column.name,
                    None if value is None else format(value, "f" if isinstance(value, Decimal) else ""),
                    cell.text,
                    cell.status,
                    cell.reason or None,
                    sha256,
                    cell.page,
                    *box,
                    sheets.get(cell.page),
                    cell.address or None,
                    kinds[cell.evidence],
                    [tuple(ballot) for ballot in cell.ballots],
                )
