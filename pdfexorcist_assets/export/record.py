"""One validated record per document, with its JSON Schema, for a system that takes whole documents."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    WithJsonSchema,
    create_model,
    model_validator,
)

from pdfexorcist_assets.core.locate.fields.typed import is_monthly
from pdfexorcist_assets.model.recipe import ColumnSpec, FieldSpec, Recipe
from pdfexorcist_assets.model.recipe_fields import PAGE_FIELDS_TABLE
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Route

PAGE = "_page"

Specs = Mapping[str, ColumnSpec | FieldSpec]
Json = dict[str, Any]

Amount = Annotated[
    Decimal,
    PlainSerializer(lambda amount: f"{amount:f}", when_used="json"),
    WithJsonSchema({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?$"}),
]
Month = Annotated[str, Field(pattern=r"^[0-9]{4}(-[0-9]{2})?$")]
Confidence = Annotated[float, Field(ge=0, le=1)]
UndeclaredRow = dict[str, bool | int | str | Amount | date | None]

_TYPES: dict[str, Any] = {
    "text": str,
    "int": int,
    "number": Amount,
    "money": Amount,
    "percent": Amount,
    "date": date,
    "bool": bool,
}
_CONFIG = ConfigDict(extra="forbid", frozen=True, protected_namespaces=(), serialize_by_alias=True)


class Record(BaseModel):
    """What every recipe's record has, beside `fields` and `tables`."""

    model_config = _CONFIG

    record_version: Literal[1] = 1
    document: str = Field(description="The file's name")
    sha256: str
    route: Route = Field(description="Only a record with the route publish has passed its checks")
    confidence: Confidence
    reasons: tuple[str, ...] = Field(description="Why it is held")
    approvals: tuple[str, ...] = Field(description="Failed checks that a person accepted")
    field_confidence: dict[str, Confidence]
    table_confidence: dict[str, Confidence]


def record_model(recipe: Recipe) -> type[BaseModel]:
    """A held record may lack any value. A published one has each required value, among its choices."""
    fields = _scoped(recipe, "document")
    declared = _declared_tables(recipe)
    rows = {name: _row_model(name, specs) if specs else UndeclaredRow for name, specs in declared.items()}
    listed = {name: list[row] | None for name, row in rows.items()}  # type: ignore[valid-type]
    tables = _model("Tables", listed) if declared or fields else dict[str, list[UndeclaredRow] | None]

    def complete_if_published(record: Any) -> Any:
        if record.route == "publish" and not record.approvals:
            content = record.model_dump(include={"fields", "tables"})
            faults = list(_faults("fields", content["fields"], fields))
            for name, specs in declared.items():
                for index, row in enumerate(content["tables"][name] or ()):
                    faults += _faults(f"{name}[{index}]", row, specs)
            if faults:
                raise ValueError(f"a published record is incomplete: {faults[0]}")
        return record

    model = create_model(
        "Record",
        __base__=Record,
        __doc__="One document, as its recipe reads it. A value that was not read is null.",
        __validators__={"complete_if_published": model_validator(mode="after")(complete_if_published)},  # type: ignore[dict-item]
        fields=(_model("Fields", {name: _type(spec) | None for name, spec in fields.items()}), ...),
        tables=(tables, ...),
    )
    model.model_config["json_schema_extra"] = _published_schema(fields, declared)
    return model


def record_schema(recipe: Recipe) -> Json:
    schema = record_model(recipe).model_json_schema(mode="serialization")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def to_record(result: Result, recipe: Recipe) -> BaseModel:
    """A table is null where it was not found, or is a spreadsheet too long to hold in memory."""
    found = {table.name: table for table in result.tables}
    names = found if recipe.every_table else _declared_tables(recipe)
    fields = dict.fromkeys(_scoped(recipe, "document"))
    for row in _rows(found.get(FIELDS_TABLE)) or ():
        fields = {name: row[name] for name in fields}
    verdict, document = result.verdict, result.voted.document
    approved = (
        f"{check.name}: {f.approval}" for check in result.checks for f in check.findings if f.approval
    )
    return record_model(recipe).model_validate(
        {
            "document": document.name,
            "sha256": document.sha256,
            "route": verdict.route,
            "confidence": verdict.confidence,
            "reasons": verdict.reasons,
            "approvals": tuple(approved),
            "field_confidence": dict(verdict.fields),
            "table_confidence": dict(verdict.tables),
            "fields": fields,
            "tables": {name: _rows(found.get(name)) for name in names},
        }
    )


def _rows(table: Table | None) -> list[Json] | None:
    if table is None or table.bulk:
        return None
    names = [column.name for column in table.columns]
    rows = (row for row in table.rows if row.role == "data")
    return [{**dict(zip(names, row.values, strict=True)), PAGE: row.page} for row in rows]


def _scoped(recipe: Recipe, scope: str) -> Specs:
    return {name: spec for name, spec in recipe.fields.items() if spec.scope == scope}


def _declared_tables(recipe: Recipe) -> dict[str, Specs]:
    tables: dict[str, Specs] = {name: table.columns for name, table in recipe.tables.items()}
    paged = _scoped(recipe, "page")
    return {**tables, PAGE_FIELDS_TABLE: paged} if paged else tables


def _type(spec: ColumnSpec | FieldSpec) -> Any:
    if isinstance(spec, FieldSpec) and spec.type == "date":
        return Month if is_monthly(spec) else date | Month
    return _TYPES[spec.type]


def _row_model(name: str, specs: Specs) -> type[BaseModel]:
    types = {column: _type(spec) | None for column, spec in specs.items()}
    return _model(f"{name.title().replace('_', '')}Row", {**types, PAGE: int})


def _model(title: str, types: Mapping[str, Any]) -> type[BaseModel]:
    """Names that Pydantic reserves, such as `copy` and `_page`, are the attributes `copy_` and `page_`."""
    attributes: dict[str, Any] = {}
    for name, annotation in types.items():
        attribute = name if name[0] != "_" else f"{name[1:]}_"
        while attribute != name and attribute in (*types, *attributes) or _is_reserved(attribute):
            attribute += "_"
        attributes[attribute] = (annotation, Field(alias=name, title=name))
    return create_model(title, __config__=_CONFIG, **attributes)


def _is_reserved(name: str) -> bool:
    return name in (*dir(BaseModel), "Config")


def _is_required(spec: ColumnSpec | FieldSpec) -> bool:
    """A column of numbers may print a dash for none, so only a field is sure to have a value."""
    return isinstance(spec, FieldSpec) and not spec.optional


def _choices(spec: ColumnSpec | FieldSpec) -> tuple[str, ...]:
    return spec.choices if spec.type == "text" else ()


def _faults(place: str, values: Json, specs: Specs) -> Iterator[str]:
    for name, spec in specs.items():
        value = values[name]
        if value is None and _is_required(spec):
            yield f"{place} has no {name}"
        elif value is not None and _choices(spec) and value not in spec.choices:
            yield f"{name} in {place} is {value!r}, which is not one of {', '.join(spec.choices)}"


def _published_schema(fields: Specs, tables: Mapping[str, Specs]) -> Json:
    def rules(specs: Specs) -> Json:
        properties: Json = {}
        for name, spec in specs.items():
            if _choices(spec):
                properties[name] = {"enum": [*spec.choices, *(() if _is_required(spec) else (None,))]}
            elif _is_required(spec):
                properties[name] = {"not": {"type": "null"}}
        return {"properties": properties}

    rows = {name: {"items": rules(specs)} for name, specs in tables.items()}
    return {
        "if": {"properties": {"route": {"const": "publish"}, "approvals": {"maxItems": 0}}},
        "then": {"properties": {"fields": rules(fields), "tables": {"properties": rows}}},
    }
