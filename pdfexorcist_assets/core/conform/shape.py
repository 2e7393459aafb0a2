"""The rows that are published: a table's items, each with the recipe's fields beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.model.table import FIELDS_TABLE, Row, Table

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

PAGE_FIELDS_TABLE = f"page_{FIELDS_TABLE}"


def shape(tables: Sequence[Table], recipe: "Recipe") -> tuple[Table, ...]:
    """The declared tables, then `fields`. The fields of a page are published only beside its rows."""
    by_name = {table.name: table for table in tables}
    sources = [by_name[name] for name in (FIELDS_TABLE, PAGE_FIELDS_TABLE) if name in by_name]
    shaped = [_with_fields(by_name[name], sources, recipe) for name in recipe.tables if name in by_name]
    return (*shaped, *(table for table in sources if table.name == FIELDS_TABLE or not recipe.tables))


def _with_fields(table: Table, sources: Sequence[Table], recipe: "Recipe") -> Table:
    # An inferred column may have a field's name, and then keeps it.
    own = {column.name.casefold() for column in table.columns}
    places = {c.name: (source, col) for source in sources for col, c in enumerate(source.columns)}
    fields = [places[name] for name in recipe.fields if name in places and name.casefold() not in own]
    by_page = {source.name: {row.page: row for row in source.rows} for source in sources}

    def fields_of(page: int) -> Row:
        rows = [
            (
                next(iter(source.rows), None)
                if source.name == FIELDS_TABLE
                else by_page[source.name].get(page),
                col,
            )
            for source, col in fields
        ]
        cells = tuple(row.cells[col] if row else None for row, col in rows)
        return Row(page, cells, tuple(row.values[col] if row else None for row, col in rows))

    beside = {page: fields_of(page) for page in {row.page for row in table.rows}}
    rows = tuple(
        Row(
            row.page,
            row.cells + beside[row.page].cells,
            row.values + beside[row.page].values,
            unparsed=row.unparsed,
        )
        for row in table.rows
        if row.role == "data"
    )
    columns = (*table.columns, *(source.columns[col] for source, col in fields))
    return replace(table, columns=columns, rows=rows)
