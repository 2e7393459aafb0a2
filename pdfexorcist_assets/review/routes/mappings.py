"""Confirm what a drifted header or a new spelling stands for, which changes the group's recipe."""

from typing import Literal

from pydantic import BaseModel
from starlette.responses import Response

from pdfexorcist_assets.model.table import ColumnType
from pdfexorcist_assets.review.workbench import Visit, as_json, route
from pdfexorcist_assets.store import recipe_edits


class Mapping(BaseModel):
    action: Literal["map_header", "add_column", "ignore_header", "allow_absent", "map_value"]
    table: str
    column: str = ""
    printed: str = ""  # the header or the spelling
    value: str = ""
    type: ColumnType = "text"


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


ROUTES = [route("POST", "/api/mappings", confirm)]
