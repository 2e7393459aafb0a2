"""The `[tables.*]` sections of a recipe: where a table is, what its columns are, and what must hold."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictStr,
    field_validator,
    model_validator,
)

from pdfexorcist_assets.model.table import ColumnType

MAX_NAME_BYTES = 63  # PostgreSQL cuts longer identifiers


class Misplaced(ValueError):
    """A fault that lies further in than the section that noticed it."""

    def __init__(self, message: str, *keys: str, word: str = "", known: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.keys, self.word, self.known = keys, word, tuple(known)


def check_names(names: Iterable[str], *keys: str) -> None:
    """Names become folders and SQL identifiers, where letter case may not tell two apart."""
    seen: dict[str, str] = {}
    for name in names:
        if not re.fullmatch(r"[^\W\d_]\w*", name) or len(name.encode()) > MAX_NAME_BYTES:
            plain = re.sub(r"\W+", "_", name.lower()).strip("_0123456789")[:30] or "name"
            raise Misplaced(
                f"a name starts with a letter and has at most {MAX_NAME_BYTES} letters, digits and "
                f"underscores, such as {plain}; the printed wording goes in a label",
                *keys,
                name,
            )
        if seen.setdefault(name.casefold(), name) != name:
            raise Misplaced(f"this differs from {seen[name.casefold()]!r} only in letter case", *keys, name)


def _listed(given: Any) -> Any:
    """One text stands for a list of one, and a whole number for its digits."""
    items = given if isinstance(given, list | tuple) else (given,)
    return tuple(str(item) if type(item) is int else item for item in items)


def _printable(texts: tuple[str, ...]) -> tuple[str, ...]:
    if not all(text.strip() for text in texts):
        raise ValueError("a text cannot be empty")
    return texts


def _page_ranges(given: Any) -> Any:
    if not all(isinstance(part, str) for part in _listed(given)):
        return given
    pages = ",".join(_listed(given))
    for part in pages.split(","):
        match = re.fullmatch(r"([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})?)?", part.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise ValueError(f'{part.strip()!r} is no page or range of pages: write them like "1-3,7,10-"')
    return pages


def _date_formats(formats: tuple[str, ...]) -> tuple[str, ...]:
    for text in formats:
        if "%" not in text and text not in ("excel", "excel-1904"):
            raise ValueError(f'{text!r} is no format of a date: write it like "%d/%m/%Y", or "excel"')
    return formats


def _upright(area: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if not (area[0] < area[2] and area[1] < area[3]):
        raise ValueError("an area is [left, top, right, bottom], in points from the top left")
    return area


Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Labels = Annotated[Texts, AfterValidator(_printable)]
DateFormats = Annotated[Texts, AfterValidator(_date_formats)]
Pages = Annotated[str, BeforeValidator(_page_ranges)]
Points = Annotated[float, Field(allow_inf_nan=False, strict=True)]
Area = Annotated[tuple[Points, Points, Points, Points], AfterValidator(_upright)]  # from the top left


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class TextAnchor(Section):
    """Printed text that bounds a table. Shorthand: the text, or a list of alternatives."""

    text: Labels = Field(min_length=1)
    include: bool = False  # the anchor's own line is a part of the table

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str | int | list | tuple) else given


class ValueSpec(Section):
    """A table of these keys, or a shorthand: a type such as `"money?"`, or a list of the allowed values."""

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

    @field_validator("pattern", check_fields=False)
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"this is not a regular expression: {error}") from None
        return pattern


class ColumnSpec(ValueSpec):
    label: Labels = ()  # any of them; the column's name when there are none
    type: ColumnType = "text"
    optional: bool = False  # a cell may be blank; also written as a "?" after the type
    may_be_absent: bool = False  # an edition may lack the whole column
    format: DateFormats = ()  # as for strptime
    decimal: Literal[".", ","] | None = None
    nulls: Texts = ()  # marks that mean "no value", beside the recipe's
    choices: Labels = ()
    min: Decimal | date | None = None
    max: Decimal | date | None = None
    unique: bool = False
    pattern: str | None = None  # that the whole value matches
    summed: bool | None = None  # totals add it up; None: if it holds amounts, and not rates or percentages
    rounded: bool = False  # to whole units, after its totals were added up
    unit: StrictBool | StrictStr = False  # a unit may follow the number; a name is the column that takes it
    source: Literal["heading", "page", "header", "notes"] | None = None  # None: a printed column
    area: Area | None = None  # of a text on the page

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if self.format and self.type != "date":
            raise Misplaced('format describes a date: add type = "date"', "format")
        if self.summed and not self.numeric:
            raise Misplaced('only numbers are summed: add a type such as "int"', "summed")
        for key in ("rounded", "unit"):
            if getattr(self, key) and not self.numeric:
                raise Misplaced(f'{key} needs a column of numbers: add a type such as "number"', key)
        if self.area and self.source != "page":
            raise Misplaced('an area holds a text of the page: add source = "page"', "area")
        if self.source == "header" and not (self.label or self.pattern):
            raise Misplaced('say which part of a header it is, as in label = "Month of *"', "source")
        for key, bound in (("min", self.min), ("max", self.max)):
            if bound is not None and self.type in ("text", "bool"):
                raise Misplaced(f'{key} needs a column of numbers or dates: add type = "number"', key)
            if bound is not None and isinstance(bound, date) != (self.type == "date"):
                raise Misplaced(f"this must be a {'date' if self.type == 'date' else 'number'}", key)
        if self.min is not None and self.max is not None and self.min > self.max:  # type: ignore[operator]
            raise Misplaced("min is above max: swap them", "min")
        return self

    @property
    def numeric(self) -> bool:
        return self.type not in ("text", "date", "bool")

    def labels(self, name: str) -> tuple[str, ...]:
        return self.label or (name.replace("_", " "),)


class Unpivot(Section):
    """Printed columns whose headers are values, such as years, become rows."""

    header: str  # the column that takes each printed header
    value: str  # the column that takes the cells below it


class TableSpec(Section):
    after: TextAnchor | None = None
    before: TextAnchor | None = None
    right_of: TextAnchor | None = None
    left_of: TextAnchor | None = None
    pages: Pages | None = None
    area: Area | None = None
    partial: bool = False  # the area is meant to leave out rows that go on outside it
    dividers: tuple[Points, ...] = ()  # x of the boundaries between columns
    optional: bool = False  # a document may lack the table
    parser: str | None = Field(default=None, pattern=r"^(parse_rows|parse_by_columns|.+\.py:\w+)$")
    sheet: Labels = ()  # names of the workbook's sheets that may hold it
    extractor: str | None = Field(default=None, pattern=r"^.+\.py:\w+$")
    needs_total: bool = True  # rows are published only under a total, where totals or a parser are given

    columns: dict[str, ColumnSpec] = {}  # none: the printed columns, with inferred names and types
    ignore: Labels = ()  # headers of printed columns to leave out; * stands for any text
    values: dict[str, dict[str, Texts]] = {}  # column → value → the spellings that stand for it
    levels: Labels = ()  # the columns that take one indented column's levels, outermost first
    unpivot: Unpivot | None = None
    key: Labels = ()  # the columns that tell a row from the others
    skip: Labels = ()  # labels of rows, and headings of blocks, to leave out
    row_start: str | None = None  # the column that only the first of an item's lines fills

    totals: Labels = ()  # labels of the rows that add up the rows above
    subtract: Labels = ()  # labels of the rows that count against a total
    row_total: str | None = None  # the column that adds up the other numbers of its row
    tolerance: Decimal | None = Field(default=None, ge=0)  # of totals; None: what rounding allows
    checks: Labels = ()

    @model_validator(mode="after")
    def _place_is_possible(self) -> Self:
        if self.partial and not self.area:
            raise Misplaced("partial describes an area: add one, or remove it", "partial")
        if self.dividers and not (self.area or self.anchored):
            raise Misplaced("dividers need an area, or an anchor such as after", "dividers")
        return self

    @model_validator(mode="after")
    def _columns_exist(self) -> Self:
        check_names(self.columns, "columns")
        turned = (self.unpivot.header, self.unpivot.value) if self.unpivot else ()
        total = (self.row_total,) if self.row_total else ()
        for key, names in (("levels", self.levels), ("unpivot", turned), ("row_total", total)):
            for name in names:
                self._require_column(name, key)
        if self.columns:
            for name in self.values:
                self._require_column(name, "values", name)
        for name, count in Counter((*self.levels, *turned, *total)).items():
            if count > 1:
                key = "unpivot" if name in turned else "levels"
                raise Misplaced(f"{name!r} is used twice in levels, unpivot and row_total", key)
        if self.row_total and not self.columns[self.row_total].numeric:
            raise Misplaced(
                f'{self.row_total!r} must hold numbers: give it a type such as "int"', "row_total"
            )
        return self

    @model_validator(mode="after")
    def _rows_can_be_told(self) -> Self:
        for key in ("skip", "subtract"):
            if getattr(self, key) and not self.columns:
                raise Misplaced(f"{key} needs the table's columns: declare them", key)
        for name, column in self.columns.items():
            if isinstance(column.unit, str):
                self._require_column(column.unit, "columns", name, "unit")
                if self.columns[column.unit].type != "text":
                    raise Misplaced(
                        f"{column.unit!r} takes a unit, so it must be text", "columns", name, "unit"
                    )
            if column.source == "notes" and not self.row_start:
                raise Misplaced(
                    "notes stand under an item: add row_start to the table", "columns", name, "source"
                )
            if column.source and name in (*self.levels, self.row_total):
                raise Misplaced("levels and row_total take printed columns: remove source", "columns", name)
        if self.columns and not self.headed and not self.unpivot:
            raise Misplaced("a table is found by its printed columns: declare one with no source", "columns")
        if self.row_start and self.row_start not in self.headed:
            message = f"the table declares no printed column {self.row_start!r}"
            raise Misplaced(message, "row_start", word=self.row_start, known=self.headed)
        return self

    @field_validator("values")
    @classmethod
    def _each_spelling_has_one_value(cls, values: dict[str, dict[str, Texts]]) -> dict[str, dict[str, Texts]]:
        for column, mapping in values.items():
            meant: dict[str, str] = {}
            for value, text in ((value, text) for value, texts in mapping.items() for text in texts):
                if (other := meant.setdefault("".join(text.casefold().split()), value)) != value:
                    raise Misplaced(
                        f"{text!r} stands for both {other!r} and {value!r}: keep one", column, value
                    )
        return values

    def _require_column(self, name: str, *keys: str) -> None:
        if name not in self.columns:
            raise Misplaced(f"the table declares no column {name!r}", *keys, word=name, known=self.columns)

    @property
    def headed(self) -> dict[str, ColumnSpec]:
        """The columns that stand under a printed header of their own."""
        derived = {*self.levels[1:], *((self.unpivot.header, self.unpivot.value) if self.unpivot else ())}
        derived |= {column.unit for column in self.columns.values() if isinstance(column.unit, str)}
        return {name: c for name, c in self.columns.items() if name not in derived and not c.source}

    def has_source(self, *sources: str) -> bool:
        return any(column.source in sources for column in self.columns.values())

    @property
    def anchored(self) -> bool:
        return any((self.after, self.before, self.right_of, self.left_of))
