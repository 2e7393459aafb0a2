"""A table seen along one direction.

A relation joins *items* and is tested on each *line*: total rows have rows for items and columns for
lines, and total columns the reverse. So one search serves both.
"""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from pdfexorcist_assets.core.check.totals.amounts import Amount, Amounts
from pdfexorcist_assets.core.text.labels import (
    is_bare_total,
    is_of_which,
    mentions_total,
    names_a_deduction,
    names_a_rate,
    names_a_remainder,
)
from pdfexorcist_assets.core.text.places import row_label
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Ref

YEARS = range(1900, 2101)
MIN_SERIAL_ROWS = 4

_ALL = re.compile(r"\W*(?:all|overall|both|combined)\b(?! other)", re.IGNORECASE)


class Hint(IntEnum):
    """How strongly a label says that its item is a total."""

    NONE = 0
    SOME = 1
    TOTAL = 2


@dataclass(frozen=True, slots=True)
class Item:
    index: int  # of the row or column in the table
    label: str
    amounts: tuple[Amount, ...]  # by line
    hint: Hint
    rate: bool
    of_which: bool
    section: Hashable  # the heading or the upper header that it stands under
    level: int = 0
    style: Hashable = None
    remainder: bool = False  # its label says that something was subtracted
    deduction: bool = False  # its label says that it is subtracted
    says_all: bool = False  # such as "All India" or "Total receipts"


@dataclass(frozen=True, slots=True)
class Axis:
    by_rows: bool  # its items are rows
    items: Sequence[Item]
    lines: Sequence[Item]
    scale: int
    of_rates: bool  # the caption says so

    def ref(self, table: str, item: int, line: int) -> Ref:
        a, b = self.items[item].index, self.lines[line].index
        return Ref(table, a, b) if self.by_rows else Ref(table, b, a)

    def on_lines(self, lines: Sequence[int]) -> "Axis":
        items = [replace(item, amounts=tuple(item.amounts[line] for line in lines)) for item in self.items]
        return replace(self, items=items, lines=[self.lines[line] for line in lines])


def axes(table: Table, amounts: Amounts) -> tuple[Axis, Axis]:
    """Along the rows, and along the columns."""
    cols = [
        col for col, cells in amounts.columns.items() if col > 0 or not _counts_rows(cells, amounts.scale)
    ]
    rows: list[Item] = []
    section, heading = 0, ""
    labelled = table.columns[0].type == "text"
    for index, cells in enumerate(zip(*(amounts.columns[col] for col in cols), strict=True)):
        row = table.rows[index]
        label = row_label(table, index)
        if all(cell.kind == "blank" for cell in cells):
            section, heading = index + 1, label
            continue
        stub = next((cell for cell in row.cells if cell and cell.text), None)
        has_children = index + 1 < len(table.rows) and table.rows[index + 1].parent == index
        percentages = [c.text.endswith("%") for col in cols if (c := row.cells[col]) and c.text]
        said = _hint(label)
        rows.append(
            Item(
                index,
                label,
                cells,
                hint=max(said, Hint.SOME if has_children or (labelled and not label) else Hint.NONE),
                rate=names_a_rate(label) or (bool(percentages) and all(percentages)),
                of_which=is_of_which(label) or (is_of_which(heading) and row.parent == section - 1),
                section=section,
                level=row.level,
                style=(row.level, label.isupper(), stub is not None and stub.bold),
                deduction=names_a_deduction(label),
                says_all=said > Hint.NONE,
                remainder=names_a_remainder(label),
            )
        )
    columns = []
    for col, cells in zip(cols, zip(*(row.amounts for row in rows), strict=True), strict=False):
        column = table.columns[col]
        path = column.header or (column.name.replace("_", " "),)
        label = " ".join(path)
        hint = max(_hint(path[-1]), min(_hint(label), Hint.SOME))
        rate = column.type == "percent" or names_a_rate(label)
        columns.append(
            Item(
                col,
                label,
                cells,
                hint,
                rate,
                is_of_which(path[-1]),
                path[:-1],
                remainder=names_a_remainder(label),
                says_all=hint > Hint.NONE,
            )
        )
    of_rates = names_a_rate(table.caption)
    return Axis(True, rows, columns, amounts.scale, of_rates), Axis(
        False, columns, rows, amounts.scale, of_rates
    )


def _hint(label: str) -> Hint:
    if mentions_total(label):
        return Hint.TOTAL if is_bare_total(label.rpartition(" / ")[2]) else Hint.SOME
    return Hint.SOME if _ALL.match(label) else Hint.NONE


def _counts_rows(cells: Sequence[Amount], scale: int) -> bool:
    """Serial numbers and years in the first column are labels."""
    numbers = [cell.value for cell in cells if cell.kind == "number"]
    if numbers and all(n % scale == 0 and n // scale in YEARS for n in numbers):
        return True
    return len(numbers) >= MIN_SERIAL_ROWS and numbers == [scale * n for n in range(1, len(numbers) + 1)]
