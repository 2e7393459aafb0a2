"""The `[fields]` section of a recipe: single values, such as a document's number, date and total."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, field_validator, model_validator

from pdfexorcist_assets.model.recipe_tables import ValueSpec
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


class FieldSpec(ValueSpec):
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
