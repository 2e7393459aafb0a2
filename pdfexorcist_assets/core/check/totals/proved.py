"""What the discovered sums show about the table itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding


def with_total_rows(table: Table, parts: Mapping[int, Sequence[int]]) -> Table:
    """`parts` gives the rows that each total row adds up. However it is indented, it is no child of those."""
    rows = list(table.rows)
    for index, added in parts.items():
        row = replace(rows[index], role="total")
        while row.parent is not None and row.parent in added:
            row = replace(row, level=rows[row.parent].level, parent=rows[row.parent].parent)
        rows[index] = row
    return replace(table, rows=tuple(rows))


def with_proved_thousands(table: Table, checks: Sequence[Check]) -> Table:
    """If 1.178 and 548 add up to 1.726, the point groups thousands, and the column need not stay text."""
    for col, column in enumerate(table.columns):
        if column.type != "text" or "set decimal" not in column.note:
            continue
        findings = (finding for check in checks for finding in check.findings)
        values = parse_column([str(row.values[col] or "") for row in table.rows], "int", decimal=",")
        typed = [value for value in values if not isinstance(value, Unparsed)]
        if len(typed) == len(values) and any(_proves(table, col, finding) for finding in findings):
            rows = tuple(
                replace(row, values=(*row.values[:col], value, *row.values[col + 1 :]))
                for row, value in zip(table.rows, typed, strict=True)
            )
            columns = (*table.columns[:col], replace(column, type="int", note=""), *table.columns[col + 1 :])
            table = replace(table, columns=columns, rows=rows)
    return table


def _proves(table: Table, col: int, finding: Finding) -> bool:
    """It passes, and would not if the point were a decimal mark."""
    if finding.outcome != "passed" or finding.at is None or finding.signs:
        return False
    refs = (finding.at, *finding.parts)
    cells = (table.rows[ref.row].cells[ref.col] for ref in refs)
    numbers = [read_number(cell.text) if cell else None for cell in cells]
    total, *terms = (Decimal(number and number.with_point or 0) for number in numbers)
    doubted = any(
        number and number.ambiguous and ref.col == col for ref, number in zip(refs, numbers, strict=True)
    )
    return doubted and abs(total - sum(terms)) > 1
