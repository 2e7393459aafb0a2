"""The values that expectations see, and the findings that point back at their cells."""

from collections.abc import Callable, Sequence

from pdfexorcist_assets.core.text.places import place
from pdfexorcist_assets.model.table import Table, Value
from pdfexorcist_assets.model.verdict import Finding, Ref

MAX_FINDINGS = 200  # of one rule; the last says how many more there are


def data_values(table: Table, col: int) -> tuple[Sequence[int], list[Value]]:
    """The indices and values of the data rows. Totals and headings are no data."""
    rows = [index for index, row in enumerate(table.rows) if row.role == "data"]
    return rows, [table.rows[index].values[col] for index in rows]


def failures(table: Table, col: int, rows: Sequence[int], why: Callable[[int], str]) -> tuple[Finding, ...]:
    findings = []
    for index in rows[:MAX_FINDINGS]:
        at = Ref(table.name, index, col)
        findings.append(Finding("failed", f"{place(table, at)}: {why(index)}", at))
    if len(rows) > MAX_FINDINGS:
        more = f"{len(rows) - MAX_FINDINGS:,} more rows of column {table.columns[col].name}"
        findings.append(Finding("failed", f"{table.name}: {more} break the same rule"))
    return tuple(findings)
