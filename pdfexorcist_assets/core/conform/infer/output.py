"""Tables without a recipe, as they are exported."""

from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.conform.infer.tables import stub_column
from pdfexorcist_assets.model.table import Column, Table, Value


def plain_output(tables: Sequence[Table]) -> tuple[Table, ...]:
    """Adds `_role` if some rows are totals or headings, and `_level` and `_parent` if some are indented."""
    return tuple(map(_with_structure, tables))


def _with_structure(table: Table) -> Table:
    added: dict[Column, list[Value]] = {}
    if any(row.role != "data" for row in table.rows):
        added[Column("_role")] = [row.role for row in table.rows]
    stub = stub_column(table.columns)
    if stub is not None and any(row.level for row in table.rows):
        added[Column("_level", "int")] = [row.level for row in table.rows]
        added[Column("_parent")] = [
            None if row.parent is None else table.rows[row.parent].values[stub] for row in table.rows
        ]
    if not added:
        return table
    rows = tuple(
        replace(row, cells=row.cells + (None,) * len(added), values=row.values + values)
        for row, values in zip(table.rows, zip(*added.values(), strict=True), strict=True)
    )
    return replace(table, columns=table.columns + tuple(added), rows=rows)
