"""The values that expectations see, and the findings that point back at their cells."""

from collections.abc import Callable, Sequence

from pdfexorcist_assets.core.places import place
from pdfexorcist_assets.model.table import Table, Value
from pdfexorcist_assets.model.verdict import Finding, Ref

MAX_FINDINGS = 200  # of one rule; the last says how many more there are


def data_values(table: Table, col: int) -> tuple[Sequence[int], list[Value]]:
    """The indices and values of the data rows. Totals and headings are no data."""
    if table.bulk:
        import pyarrow.parquet

        name = table.columns[col].name
        values = pyarrow.parquet.read_table(table.bulk, columns=[name])[name].to_pylist()
        skipped = {index for index, row in enumerate(table.rows) if row.role != "data"}
        if not skipped:
            return range(len(values)), values
        rows = [index for index in range(len(values)) if index not in skipped]
        return rows, [values[index] for index in rows]
    rows = [index for index, row in enumerate(table.rows) if row.role == "data"]
    return rows, [table.rows[index].values[col] for index in rows]


def failures(table: Table, col: int, rows: Sequence[int], why: Callable[[int], str]) -> tuple[Finding, ...]:
    findings = []
    for index in rows[:MAX_FINDINGS]:
        at = Ref(table.name, index, col) if index < len(table.rows) else None
        where = place(table, at) if at else f"{table.name}, row {index + 1}, column {table.columns[col].name}"
        findings.append(Finding("failed", f"{where}: {why(index)}", at))
    if len(rows) > MAX_FINDINGS:
        more = f"{len(rows) - MAX_FINDINGS:,} more rows of column {table.columns[col].name}"
        findings.append(Finding("failed", f"{table.name}: {more} break the same rule"))
    return tuple(findings)
