"""Data: named, typed columns, joined across pages."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from pdfexorcist_assets.model.grid import Cell

Value = Decimal | int | bool | date | str | None
ColumnType = Literal["text", "int", "number", "money", "percent", "date", "bool"]

NUMERIC_TYPES = ("int", "number", "money", "percent")
FIELDS_TABLE = "fields"


@dataclass(frozen=True, slots=True)
class Column:
    name: str  # unique in its table
    type: ColumnType = "text"  # int gives int; number, money and percent give Decimal
    header: tuple[str, ...] = ()  # as printed, from the top level down
    note: str = ""  # such as why an ambiguous column stays text
    outside: bool = False  # its texts stand outside the rows, as headings do


@dataclass(frozen=True, slots=True)
class Row:
    page: int
    cells: tuple[Cell | None, ...]  # by column; None where this edition prints no such column
    values: tuple[Value, ...]  # by column; None where blank, unresolved or unparsed
    role: Literal["data", "total", "heading"] = "data"
    level: int = 0  # of indentation
    parent: int | None = None  # the index of the row that it is indented under
    unparsed: tuple[int, ...] = ()  # columns whose text is not of their type


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    grids: tuple[tuple[int, int], ...] = ()  # page and index of each grid that it came from
    caption: str = ""
    notes: str = ""
    declared: bool = False  # by a recipe
    # A spreadsheet too long to hold in memory: an Arrow file of all its rows, of which `rows` are the first.
    bulk: str | None = None
    bulk_rows: int = 0
    patterned: bool = False  # its printed lines repeat in records or equal groups, which bears out its rows

    @property
    def row_count(self) -> int:
        return self.bulk_rows or len(self.rows)
