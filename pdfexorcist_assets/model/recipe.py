"""A recipe: what a group's documents hold, and what must be true of them."""

import re
from dataclasses import fields as dataclass_fields
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from pdfexorcist_assets.model.document import Limits, Settings, known_encoding
from pdfexorcist_assets.model.recipe_fields import FieldSpec
from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.model.recipe_tables import (
    ColumnSpec,
    DateFormats,
    Labels,
    Misplaced,
    Pages,
    Section,
    TableSpec,
    TextAnchor,
    Texts,
    Unpivot,
    check_names,
)
from pdfexorcist_assets.model.repair import Repair

__all__ = ["TextAnchor", "ColumnSpec", "FieldSpec", "Recipe", "Routing", "TableSpec", "Unpivot"]

VERSION = 1
RESERVED_TABLES = ("fields", "page_fields")
PERIOD_HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 31 * 24, "quarter": 92 * 24, "year": 366 * 24}
PERIOD = re.compile(rf"\s*([1-9][0-9]{{0,2}})?\s*({'|'.join(PERIOD_HOURS)})s?\s*", re.IGNORECASE | re.ASCII)


class Routing(Section):
    """The lowest confidence of each route. Below `review`, a document is quarantined."""

    publish: float = Field(default=0.92, ge=0, le=1)
    review: float = Field(default=0.75, ge=0, le=1)

    @model_validator(mode="after")
    def _bands_are_in_order(self) -> Self:
        if self.review > self.publish:
            raise ValueError(f"review ({self.review}) is above publish ({self.publish}): lower it")
        return self


class Recipe(Section):
    version: int = VERSION

    pages: Pages | None = None
    engines: Labels | None = Field(default=None, min_length=1)
    languages: Labels | None = Field(default=None, min_length=1)
    limits: dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = {}  # keys of document.Limits
    routing: Routing = Routing()
    source: Source | None = None
    expected_every: str | None = None  # how often an edition comes, such as "month" or "2 weeks"
    encoding: str = "utf-8-sig"  # of CSV and TSV files

    decimal: Literal[".", ","] | None = None
    nulls: Texts = ()  # marks that mean "no value"
    date_format: DateFormats = ()  # as for strptime

    fields: dict[str, FieldSpec] = {}
    tables: dict[str, TableSpec] = {}
    checks: Labels = ()  # on fields, and across tables as `table.column`
    repairs: tuple[Repair, ...] = ()  # of the structure of tables, in order

    _folder: Path = PrivateAttr(default=Path())

    @model_validator(mode="before")
    @classmethod
    def _version_is_known(cls, given: Any) -> Any:
        """Comes first, since a newer recipe may well have keys that are unknown here."""
        version = given.get("version", VERSION) if isinstance(given, dict) else VERSION
        if type(version) is not int or version < 1:
            raise Misplaced(f"write version = {VERSION}, or leave it out", "version")
        if version > VERSION:
            raise Misplaced(
                f"this recipe is of version {version}, and this release reads version {VERSION}: "
                "upgrade pdfexorcist-assets",
                "version",
            )
        return given

    @field_validator("encoding")
    @classmethod
    def _encoding_exists(cls, encoding: str) -> str:
        return known_encoding(encoding)

    @field_validator("expected_every")
    @classmethod
    def _is_period(cls, period: str | None) -> str | None:
        if period is not None and not PERIOD.fullmatch(period):
            raise ValueError(f'write a period such as "month" or "2 weeks", in {", ".join(PERIOD_HOURS)}')
        return period

    @field_validator("limits")
    @classmethod
    def _limits_exist(cls, limits: dict[str, float]) -> dict[str, float]:
        known = {limit.name: limit.type for limit in dataclass_fields(Limits)}
        for name, value in limits.items():
            if name not in known:
                raise Misplaced("unknown key", name, word=name, known=known)
            if known[name] is int and value != int(value):
                raise Misplaced("this must be a whole number", name)
        return limits

    @model_validator(mode="after")
    def _names_fit_together(self) -> Self:
        check_names(self.fields, "fields")
        check_names(self.tables, "tables")
        fields = {name.casefold() for name in self.fields}
        for name, table in self.tables.items():
            if name.casefold() in RESERVED_TABLES:
                raise Misplaced("this name is kept for the recipe's fields: choose another", "tables", name)
            for column in table.columns:
                if column.casefold() in fields:
                    message = "a field has this name too, and published rows carry both: rename one"
                    raise Misplaced(message, "tables", name, "columns", column)
            known = (*table.columns, *self.fields)
            for column in table.key if table.columns else ():
                if column not in known:
                    message = f"there is no column or field {column!r}"
                    raise Misplaced(message, "tables", name, "key", word=column, known=known)
        return self

    @property
    def folder(self) -> Path:
        """Where the files that the recipe names are looked for."""
        return self._folder

    def in_folder(self, folder: Path) -> Self:
        placed = self.model_copy()
        placed._folder = folder
        return placed

    @property
    def period(self) -> timedelta | None:
        match = PERIOD.fullmatch(self.expected_every or "")
        return timedelta(hours=int(match[1] or 1) * PERIOD_HOURS[match[2].lower()]) if match else None

    @property
    def every_table(self) -> bool:
        """It declares nothing, so every table that is found is taken, as without a recipe."""
        return not self.tables and not self.fields

    def settings(self, given: Settings) -> Settings:
        """The recipe's way of reading, wherever the caller left the default."""
        default = Settings()
        limits: dict[str, Any] = {
            name: int(value) if value == int(value) else value
            for name, value in self.limits.items()
            if getattr(given.limits, name) == getattr(default.limits, name)
        }
        chosen = given.languages != default.languages
        return replace(
            given,
            pages=given.pages or self.pages,
            engines=given.engines or self.engines,
            languages=given.languages if chosen else self.languages or given.languages,
            limits=replace(given.limits, **limits),
        )
