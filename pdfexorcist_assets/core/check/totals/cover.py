"""Which cells a passing check vouches for."""

from collections.abc import Sequence

from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Table
from pdfexorcist_assets.model.verdict import Check, Ref

Mask = list[bytearray]  # by column, then row


def vouched_for(tables: Sequence[Table], checks: Sequence[Check]) -> dict[str, Mask]:
    """A total that chose a cell's reading was bound to pass, so it vouches for nothing."""
    masks = {table.name: [bytearray(len(table.rows)) for _ in table.columns] for table in tables}
    settled = {
        Ref(table.name, index, col)
        for table in tables
        for index, row in enumerate(table.rows)
        for col, cell in enumerate(row.cells)
        if cell is not None and cell.settled
    }
    for check in checks:
        if check.kind not in ("totals", "arithmetic"):
            continue
        for finding in check.findings:
            if finding.outcome == "passed" and finding.at is not None:
                through = (finding.at, *finding.parts)
                if not settled or settled.isdisjoint(through):
                    for name, row, col in through:
                        if name in masks:
                            masks[name][col][row] = True
    return masks


def coverage(table: Table, checks: Sequence[Check]) -> tuple[int, int]:
    """How many of the table's numbers lie under a passing total, and how many it has."""
    mask = vouched_for([table], checks)[table.name]
    numbers = [
        vouched
        for col, column in enumerate(table.columns)
        if column.type in NUMERIC_TYPES or (column.note and col > 0)
        for vouched, row in zip(mask[col], table.rows, strict=True)
        if (value := row.values[col]) is not None and (not isinstance(value, str) or read_number(value))
    ]
    return sum(numbers), len(numbers)
