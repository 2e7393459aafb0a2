"""What the names in a check stand for, and the number at each place."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.text.places import cell_name
from pdfexorcist_assets.core.text.values.marks import is_nothing
from pdfexorcist_assets.model.recipe_fields import PAGE_FIELDS_TABLE
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Ref

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

CENTS = 2  # decimals that a value is taken to have if others in its column print them


class Blank(Enum):
    NOTHING = "adds nothing to a sum"  # an empty cell, a dash, or a column that this edition lacks
    NOT_GIVEN = "makes the result unknown"  # such as "N/A" or "Lump Sum"


@dataclass(frozen=True, slots=True)
class Unknown:
    """A number that should be there and was not read."""

    reason: str
    ref: Ref | None = None


Amount = Decimal | Blank | Unknown


class Unbound(Exception):
    """A check cannot be applied to this document at all."""


@dataclass(frozen=True, slots=True)
class Operand:
    """A column, or a field as the column of its table."""

    table: Table
    col: int
    may_be_blank: bool
    decimals: int

    @property
    def type(self) -> str:
        return self.table.columns[self.col].type

    def amount(self, index: int) -> Amount:
        row = self.table.rows[index]
        value, cell = row.values[self.col], row.cells[self.col]
        if isinstance(value, Decimal | int):
            return Decimal(value)
        if isinstance(value, date):
            return Decimal(value.toordinal())
        if cell and cell.status == "unresolved":
            trouble = "is unresolved" if cell.text or cell.ballots else "is missing"
        elif value is not None or self.col in row.unparsed:
            trouble = f'is "{cell.text if cell else value}", which is not a number'
        elif self.may_be_blank or (cell is None and self.table.name not in (FIELDS_TABLE, PAGE_FIELDS_TABLE)):
            return Blank.NOTHING if cell is None or is_nothing(cell.text) else Blank.NOT_GIVEN
        elif cell and cell.text and is_nothing(cell.text):
            return Blank.NOTHING
        else:
            trouble = "is blank" if cell else "is missing"
        ref = Ref(self.table.name, index, self.col)
        return Unknown(f"{cell_name(self.table, ref)} {trouble}", ref)


class Scope:
    def __init__(self, tables: Sequence[Table], recipe: "Recipe") -> None:
        self._tables = {table.name: table for table in tables}
        self._recipe = recipe
        self._sources: dict[tuple[str, str], Operand] = {}
        pages = self._tables.get(PAGE_FIELDS_TABLE)
        self._page_rows = {row.page: index for index, row in enumerate(pages.rows)} if pages else {}

    def owner(self, name: str, home: str) -> tuple[str, str]:
        """The table and the column that a name means in a check of the table `home`."""
        table, dot, column = name.partition(".")
        if dot and table in self._recipe.tables:
            return table, column
        if spec := self._recipe.fields.get(name):
            return (PAGE_FIELDS_TABLE if spec.scope == "page" else FIELDS_TABLE), name
        return home, name

    def is_left_out(self, table: str) -> bool:
        """The document lacks a table that it may lack."""
        spec, found = self._recipe.tables.get(table), self._tables.get(table)
        return bool(spec and spec.optional) and not (found and found.rows)

    def source(self, name: str, home: str) -> Operand:
        key = self.owner(name, home)
        if key not in self._sources:
            self._sources[key] = self._source(*key)
        return self._sources[key]

    def row_of(self, source: Operand, table: Table, index: int) -> int | None:
        """The row of the source's table that goes with a row of another table."""
        if source.table is table:
            return index
        if source.table.name == PAGE_FIELDS_TABLE and table.name != FIELDS_TABLE:
            return self._page_rows.get(table.rows[index].page)
        rows = source.table.rows
        if len(rows) != 1:
            column = source.table.columns[source.col].name
            raise Unbound(f"{source.table.name}.{column} has {len(rows)} rows: put it in sum(...)")
        return 0

    def _source(self, owner: str, name: str) -> Operand:
        table = self._tables.get(owner)
        if table is None or not (table.rows or table.grids or owner == PAGE_FIELDS_TABLE):
            raise Unbound(f"the table {owner} was not found")
        names = [column.name for column in table.columns]
        if name not in names:
            raise Unbound(f"the table {owner} has no column {name}; it has {', '.join(names)}")
        col = names.index(name)
        declared = self._recipe.tables[owner].columns if owner in self._recipe.tables else self._recipe.fields
        spec = declared.get(name)
        decimals = max((decimals_of(row.values[col]) for row in table.rows), default=0)
        return Operand(table, col, spec is None or spec.optional, min(decimals, CENTS))

    def is_rounded(self, source: Operand) -> bool:
        spec = self._recipe.tables.get(source.table.name)
        column = spec and spec.columns.get(source.table.columns[source.col].name)
        return bool(column and column.rounded)

    def declares(self, source: Operand) -> bool:
        spec = self._recipe.tables.get(source.table.name)
        return spec is None or bool(spec.columns)


def decimals_of(value: object) -> int:
    exponent = value.as_tuple().exponent if isinstance(value, Decimal) else 0
    return max(0, -exponent) if isinstance(exponent, int) else 0
