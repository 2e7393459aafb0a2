"""Confirm what a drifted header or a new spelling stands for, which changes the group's recipe."""

from typing import Any, Literal

from pydantic import BaseModel
from starlette.responses import Response

from pdfexorcist_assets.groups.vocabulary import declaring_recipe, header_index, value_index
from pdfexorcist_assets.model.table import ColumnType
from pdfexorcist_assets.review.context import Visit, as_json, route
from pdfexorcist_assets.review.uploads import MissingError
from pdfexorcist_assets.store import recipe_edits

MOST_VALUES = 1_000


class Mapping(BaseModel):
    action: Literal["map_header", "add_column", "ignore_header", "allow_absent", "map_value"]
    table: str
    column: str = ""
    printed: str = ""  # the header or the spelling
    value: str = ""
    type: ColumnType = "text"


def columns_page(visit: Visit) -> Response:
    group = visit.group()
    recipe = declaring_recipe(group)
    headers, gaps = header_index(group)
    return visit.page("columns.html", group=group.name, tables=recipe.tables, headers=headers, gaps=gaps)


def values_page(visit: Visit) -> Response:
    group, table, column = visit.group(), visit.text("table"), visit.text("column")
    spec = declaring_recipe(group).tables.get(table)
    if spec is None or column not in spec.columns:
        raise MissingError(f"The recipe of {group.name} has no column {table}.{column}.")
    index, gaps = value_index(group, table, column)
    closed = bool(spec.columns[column].choices)
    # What may need a person comes first, then what a person has decided.
    index.sort(key=lambda s: (not (s.suggestions or closed and s.state == "unmapped"), s.state != "mapped"))
    values: dict[str, Any] = {
        "index": index[:MOST_VALUES],
        "total": len(index),
        "closed": closed,
        "gaps": gaps,
    }
    return visit.page("values.html", group=group.name, table=table, column=column, **values)


def confirm(visit: Visit) -> Response:
    given, path = Mapping.model_validate_json(visit.body), visit.group().recipe
    match given.action:
        case "map_header":
            recipe_edits.map_header(path, given.table, given.printed, given.column)
        case "add_column":
            name = recipe_edits.column_name(given.column or given.printed)
            recipe_edits.add_column(path, given.table, given.printed, name, given.type)
        case "ignore_header":
            recipe_edits.ignore_header(path, given.table, given.printed)
        case "allow_absent":
            recipe_edits.allow_absent(path, given.table, given.column)
        case "map_value":
            recipe_edits.map_value(path, given.table, given.column, given.printed, given.value)
    return as_json({})


ROUTES = [
    route("GET", "/groups/{group}/columns", columns_page),
    route("GET", "/groups/{group}/values/{table}/{column}", values_page),
    route("POST", "/api/mappings", confirm),
]
