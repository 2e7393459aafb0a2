"""What each cell of a table contributes to a sum."""

import re
from collections import Counter
from decimal import Decimal
from functools import cache
from typing import Literal, NamedTuple

from pdfexorcist_assets.core.text.values import Unparsed, decimal_mark, is_null, parse_column
from pdfexorcist_assets.core.text.values.marks import is_nothing
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Row, Table

# A dash is nothing; what is withheld ("n/a", "<5") may be something; what is open could not be read.
Kind = Literal["number", "blank", "dash", "withheld", "open"]

DASH_HIDES_UNITS = 5  # of the last printed place, at most: in rounded tables a dash also means "too small"

_FLAGGED = re.compile(r"(?<=[0-9]) ?(?:[a-z]|\([a-z]\))$")  # such as 123 p, for provisional
_BOUND = re.compile(r"[<>≤≥]")


class Amount(NamedTuple):
    value: int  # in steps of 1 / Amounts.scale; of an open cell, its leading candidate
    slack: int  # how far rounding may have moved it
    kind: Kind


class Amounts(NamedTuple):
    columns: dict[int, list[Amount]]  # of the columns that hold numbers
    places: int  # one more than the most decimals printed, so that half a unit is whole

    @property
    def scale(self) -> int:
        return int(10**self.places)

    def decimal(self, value: int) -> Decimal:
        return Decimal(f"{value}e-{self.places}")


def read_cell(row: Row, col: int) -> tuple[Kind, Decimal | None]:
    """For a cell of a typed column."""
    value, cell = row.values[col], row.cells[col]
    if col in row.unparsed or (cell is not None and cell.status == "unresolved"):
        return "open", None
    if isinstance(value, int | Decimal):
        return "number", Decimal(value)
    if value is not None:
        return ("dash" if isinstance(value, str) and is_nothing(value) else "open"), None
    if cell is None or not cell.text.strip() or (cell.col_span > 1 and any(map(str.isalnum, cell.text))):
        return "blank", None
    return ("dash" if is_nothing(cell.text) else "withheld"), None


def decimals(value: Decimal) -> int:
    return max(-int(value.as_tuple().exponent), 0)


def table_mark(table: Table) -> str | None:
    return decimal_mark({cell.text for row in table.rows for cell in row.cells if cell})


def read_amounts(table: Table) -> Amounts:
    """A column that stayed text for a few stray entries still has its sums."""
    read: dict[int, list[tuple[Kind, Decimal | None]]] = {}
    needs_mark = any(c.note for c in table.columns) or any(
        cell and cell.status == "unresolved" for row in table.rows for cell in row.cells
    )
    mark = table_mark(table) if needs_mark else None
    for col, column in enumerate(table.columns):
        if column.type in NUMERIC_TYPES:
            cells = [read_cell(row, col) for row in table.rows]
            read[col] = [
                (kind, _leniently(row, col, mark)[1] if kind == "open" else value)
                for row, (kind, value) in zip(table.rows, cells, strict=True)
            ]
        elif column.type == "text" and _holds_amounts(table, col):
            read[col] = [_leniently(row, col, mark) for row in table.rows]
    for col, cells in read.items():
        for index, (kind, _) in enumerate(cells):
            # Unlike a dash, "(X)" does not say that the parts of a total are nothing.
            if kind == "dash" and (cell := table.rows[index].cells[col]) and "x" in cell.text.casefold():
                cells[index] = "withheld", None
    printed = {col: [decimals(v) if v is not None else 0 for _, v in cells] for col, cells in read.items()}
    places = 1 + max((max(counts, default=0) for counts in printed.values()), default=0)
    return Amounts({col: _scaled(read.pop(col), printed[col], places) for col in printed}, places)


def _holds_amounts(table: Table, col: int) -> bool:
    note = table.columns[col].note
    if note:
        return "code" not in note and "format" not in note
    cells = (row.cells[col] for row in table.rows)
    return col > 0 and all(c is None or c.status == "unresolved" or is_null(c.text) for c in cells)


def _leniently(row: Row, col: int, mark: str | None) -> tuple[Kind, Decimal | None]:
    cell = row.cells[col]
    if cell is None:
        return "blank", None
    text = _FLAGGED.sub("", cell.text.strip())
    (value,) = parse_column([text], "number", decimal=mark)
    if isinstance(value, Unparsed) and value.ambiguous:
        (value,) = parse_column([text], "number", decimal=",")
    number = value if isinstance(value, Decimal) else None
    if cell.status == "unresolved":
        return "open", number
    if not text or row.values[col] is None:
        return "blank", None
    if number is not None:
        return "number", number
    if is_nothing(text):
        return "dash", None
    return ("open" if any(map(str.isdigit, text)) and not _BOUND.match(text) else "withheld"), None


def _scaled(cells: list[tuple[Kind, Decimal | None]], printed: list[int], places: int) -> list[Amount]:
    counts = Counter(count for count, (_, value) in zip(printed, cells, strict=True) if value)
    usual = counts.most_common(1)[0][0] if counts else places - 1
    scale = 10**places
    ratios = [value.as_integer_ratio() if value else (0, 1) for _, value in cells]
    values = [numerator * scale // denominator for numerator, denominator in ratios]
    smallest = min((abs(value) for value in values if value), default=0)
    dash = min(smallest, DASH_HIDES_UNITS * 10 ** (places - usual)) if usual else 0
    # 4.4 among 3.26 and 0.91 has lost its last zero, and is as precise as they are.
    amount = cache(Amount)  # a long column repeats its amounts
    return [
        amount(
            value,
            dash if kind == "dash" else 0 if number is None else 5 * 10 ** (places - 1 - max(count, usual)),
            kind,
        )
        for value, count, (kind, number) in zip(values, printed, cells, strict=True)
    ]
