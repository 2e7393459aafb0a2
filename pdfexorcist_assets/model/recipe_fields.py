"""The `[fields]` section of a recipe: single values, such as a document's number, date and total."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, field_validator, model_validator

from pdfexorcist_assets.model.table import ColumnType

PAGE_FIELDS_TABLE = "page_fields"


class Crossing(BaseModel):
    """The value in the row of one label and the column of another. Each may have alternatives."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    row: tuple[str, ...] = Field(min_length=1)
    column: tuple[str, ...] = Field(min_length=1)

    @field_validator("row", "column", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return (given,) if isinstance(given, str) else given

    @field_validator("row", "column")
    @classmethod
    def _printable(cls, labels: tuple[str, ...]) -> tuple[str, ...]:
        for label in labels:
            _require_text(label)
        return labels

    def __str__(self) -> str:
        return f"{self.row[0]} × {self.column[0]}"


Label = Annotated[
    Annotated[str, Tag("text")] | Annotated[Crossing, Tag("crossing")],
    Discriminator(lambda given: "crossing" if isinstance(given, dict | Crossing) else "text"),
]


class FieldSpec(BaseModel):
    """A table of these keys, or a shorthand: a type such as `"money?"`, or a list of the allowed values."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    label: tuple[Label, ...] = ()  # tried in this order; the field's name when there are none
    type: ColumnType = "text"
    optional: bool = False  # also written as a "?" after the type
    pattern: str | None = None  # the value is its first group, or all that it matches
    choices: tuple[str, ...] = ()
    format: tuple[str, ...] = ()  # of a date, as for strptime
    decimal: Literal[".", ","] | None = None
    position: Literal["right", "below"] | None = None  # of the value; None allows both
    scope: Literal["document", "page"] = "document"
    source: Literal["page", "filename", "caller"] = "page"

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, given: Any) -> Any:
        if isinstance(given, str):
            given = {"type": given}
        elif isinstance(given, list | tuple):
            given = {"choices": given}
        if not isinstance(given, dict):
            return given
        kind = given.get("type")
        if isinstance(kind, list | tuple) and "choices" not in given:
            return {**given, "type": "text", "choices": kind}
        if isinstance(kind, str) and kind.endswith("?"):
            return {**given, "type": kind.removesuffix("?"), "optional": True}
        return given

    @field_validator("label", "format", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return (given,) if isinstance(given, str | dict) else given

    @field_validator("label", "choices")
    @classmethod
    def _printable(cls, labels: tuple[str | Crossing, ...]) -> tuple[str | Crossing, ...]:
        for label in labels:
            if isinstance(label, str):
                _require_text(label)
        return labels

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"this is not a regular expression: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if self.format and self.type != "date":
            raise ValueError('format describes a date: add type = "date"')
        if self.choices and self.type != "text":
            raise ValueError("choices are texts: remove the type")
        if self.source != "page" and (self.label or self.position or self.scope == "page"):
            raise ValueError(f'a field with source = "{self.source}" has no label, position or page scope')
        return self

    def labels(self, name: str) -> tuple[str | Crossing, ...]:
        return self.label or (name.replace("_", " "),)


def _require_text(label: str) -> None:
    if not label.strip(" \t\n:."):
        raise ValueError("a label or a choice cannot be empty")
