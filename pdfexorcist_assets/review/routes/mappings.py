"""Change a group's recipe: map a drifted header or a new spelling, keep a repair, or undo one of these."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel
from starlette.responses import Response

from pdfexorcist_assets.groups.column_types import printed_type
from pdfexorcist_assets.groups.repair_entries import keepable
from pdfexorcist_assets.groups.vocabulary import declaring_recipe, header_index, value_index
from pdfexorcist_assets.model.table import ColumnType
from pdfexorcist_assets.review.changes import OvertakenError
from pdfexorcist_assets.review.context import Visit, as_json, route
from pdfexorcist_assets.review.uploads import MissingError
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.recipe_edits import (
    add_column,
    allow_absent,
    column_name,
    ignore_header,
    keep_repairs,
    map_header,
    map_value,
)
from pdfexorcist_assets.store.recipe_log import logged, recipe_changes, undo_change

MOST_VALUES = 1_000


class Mapping(BaseModel):
    action: Literal["map_header", "add_column", "ignore_header", "allow_absent", "map_value"]
    table: str
    column: str = ""
    printed: str = ""  # the header or the spelling
    value: str = ""
    type: ColumnType | None = None  # by default, that of what the column prints


def columns_page(visit: Visit) -> Response:
    group = visit.group()
    recipe = declaring_recipe(group)
    headers, gaps = header_index(group)
    return visit.page(
        "columns.html",
        group=group.name,
        tables=recipe.tables,
        headers=headers,
        gaps=gaps,
        changes=recipe_changes(group),
    )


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
        "changes": recipe_changes(group),
    }
    return visit.page("values.html", group=group.name, table=table, column=column, **values)


def confirm(visit: Visit) -> Response:
    given, group = Mapping.model_validate_json(visit.body), visit.group()
    path, table, printed, column = group.recipe, given.table, given.printed, given.column
    edit: Callable[[], object]
    match given.action:
        case "map_header":
            what, edit = (
                f"“{printed}” is the column {column}",
                partial(map_header, path, table, printed, column),
            )
        case "add_column":
            name, kind = column_name(column or printed), given.type or printed_type(group, table, printed)
            what, edit = (
                f"“{printed}” is the new column {name}",
                partial(add_column, path, table, printed, name, kind),
            )
        case "ignore_header":
            what, edit = f"“{printed}” is left out", partial(ignore_header, path, table, printed)
        case "allow_absent":
            what, edit = f"Editions may lack {column}", partial(allow_absent, path, table, column)
        case "map_value":
            what = f"“{printed}” in {column} means “{given.value}”"
            edit = partial(map_value, path, table, column, printed, given.value)
    return _edited(group, what, edit)


def column_type(visit: Visit) -> Response:
    return as_json({"type": printed_type(visit.group(), visit.text("table"), visit.text("header"))})


def keep(visit: Visit) -> Response:
    """The repairs of one page go into the recipe."""
    subject, number = visit.subject(), visit.number("page", 1)
    if visit.text("revision") != subject.revision:
        raise OvertakenError
    repairs = keepable(subject.entries, subject.recipe, number)
    what = f"For every edition: {'; '.join(repair.summary for repair in repairs)}"
    return _edited(visit.group(), what, partial(keep_repairs, visit.group().recipe, repairs))


def undo(visit: Visit) -> Response:
    return as_json({"what": undo_change(visit.group(), visit.text("change")).what})


def _edited(group: Group, what: str, edit: Callable[[], object]) -> Response:
    with logged(group, what) as change:
        edit()
    return as_json({"change": change})


ROUTES = [
    route("GET", "/groups/{group}/columns", columns_page),
    route("GET", "/groups/{group}/values/{table}/{column}", values_page),
    route("GET", "/api/column-type", column_type),
    route("POST", "/api/mappings", confirm),
    route("POST", "/api/repairs", keep),
    route("DELETE", "/api/recipe-change", undo),
]
