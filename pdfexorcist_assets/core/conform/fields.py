"""Fields as typed tables: `fields`, of one row, and `page_fields`, of a row per page."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.fields.settle import CONFLICT, MISMATCH
from pdfexorcist_assets.core.locate.fields.typed import is_monthly, matches, typed
from pdfexorcist_assets.core.text.values import Unparsed
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.recipe_fields import PAGE_FIELDS_TABLE
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.table import FIELDS_TABLE, NUMERIC_TYPES, Column, Row, Table, Value
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import FieldSpec, Recipe

_NUMERIC_DATE = re.compile(r"[0-9]{1,2}([-/.])[0-9]{1,2}\1[0-9]{2,4}")


def conform_fields(voted: Voted, recipe: "Recipe") -> tuple[tuple[Table, ...], tuple[Problem, ...]]:
    """A problem for each field that is missing, in conflict, unresolved or not of its type."""
    whole = [name for name, spec in recipe.fields.items() if spec.scope == "document"]
    paged = [name for name, spec in recipe.fields.items() if spec.scope == "page"]
    reader = _FieldReader(voted, recipe)
    tables = []
    if whole:
        cells = {field.name: field.cell for field in voted.fields}
        page = min((cells[name].page for name in whole if name in cells), default=1)
        tables.append(reader.table(FIELDS_TABLE, whole, {page: cells}))
    if paged:
        tables.append(reader.table(PAGE_FIELDS_TABLE, paged, _cells_by_page(voted, recipe, paged)))
    return tuple(tables), tuple(reader.problems)


def _cells_by_page(voted: Voted, recipe: "Recipe", names: Sequence[str]) -> dict[int, dict[str, Cell]]:
    """The pages that hold a table need their fields. With no tables, so does each page that has one."""
    fields = [field for field in voted.fields if field.name in names]
    for_all = {field.name: field.cell for field in fields if field.cell.status == "direct"}
    numbers = (
        {g.page for g in voted.grids if not g.column}
        if recipe.tables
        else {f.cell.page for f in fields} or {1}
    )
    pages = {number: dict(for_all) for number in sorted(numbers)}
    for field in fields:
        if field.cell.page in pages:
            pages[field.cell.page][field.name] = field.cell
    return pages


class _FieldReader:
    def __init__(self, voted: Voted, recipe: "Recipe") -> None:
        self.voted, self.recipe = voted, recipe
        self.problems: list[Problem] = []
        self._peers: dict[bool, list[str]] = {}

    def table(self, table: str, names: Sequence[str], pages: Mapping[int, Mapping[str, Cell]]) -> Table:
        rows = []
        for page, found in pages.items():
            cells = tuple(found.get(name) for name in names)
            read = [self.value(table, name, page, cell) for name, cell in zip(names, cells, strict=True)]
            values = tuple(None if isinstance(value, Unparsed) else value for value in read)
            unparsed = tuple(col for col, value in enumerate(read) if isinstance(value, Unparsed))
            rows.append(Row(page, cells, values, unparsed=unparsed))
        columns = tuple(
            self.column(name, [row.values[col] for row in rows]) for col, name in enumerate(names)
        )
        for col, column in enumerate(columns):
            if column.type != self.recipe.fields[column.name].type:
                rows = [_as_text(row, col) for row in rows]
        return Table(table, columns, tuple(rows), declared=True)

    def column(self, name: str, values: Sequence[Value]) -> Column:
        spec = self.recipe.fields[name]
        header = tuple(dict.fromkeys(f.label for f in self.voted.fields if f.name == name and f.label))[:1]
        if spec.type == "date" and (is_monthly(spec) or any(isinstance(value, str) for value in values)):
            return Column(name, "text", header, note="a month with no day, as ISO text")
        return Column(name, spec.type, header)

    def value(self, table: str, name: str, page: int, cell: Cell | None) -> Value | Unparsed:
        spec = self.recipe.fields[name]

        def hold(kind: str, message: str) -> None:
            place = cell.page if cell and cell.box else page if spec.scope == "page" else None
            self.problems.append(
                Problem(
                    kind, f"Field {name} {message}.", True, table, place, cell.box if cell else None, name
                )
            )

        if cell is None:
            if not spec.optional:
                hold("missing_field", f"is missing: {_absence(name, spec, page)}")
            return None
        where = f" on page {cell.page}" if cell.box else f" ({cell.reason})" if cell.reason else ""
        if cell.status == "unresolved":
            if not cell.text:
                hold("missing_field", f"is missing: {cell.reason}")
            elif cell.reason.startswith(CONFLICT):
                hold("conflict", f"is in conflict: {cell.reason}")
            elif MISMATCH in cell.reason:
                hold("unparsed", f"cannot be used{where}: {cell.reason}")
            else:
                hold(
                    "unresolved_field", f'is unresolved{where}, where it may be "{cell.text}": {cell.reason}'
                )
            return None
        value = self.typed(cell, spec)
        if isinstance(value, Unparsed):
            hold("ambiguous" if value.ambiguous else "unparsed", f"cannot be used{where}: {value.reason}")
        elif value is None and not spec.optional:
            hold("missing_field", f"is missing: it is blank{where}")
        return value

    def typed(self, cell: Cell, spec: "FieldSpec") -> Value | Unparsed:
        text = cell.text
        # What was read has passed the pattern already; what a person typed has not.
        if spec.pattern and text and cell.status != "verified" and spec.source != "filename":
            spans = matches(spec.pattern, text)
            if not re.compile(spec.pattern).groups and spans != [(0, len(text))]:
                return Unparsed(f'"{text}" {MISMATCH} {spec.pattern}')
            text = text[slice(*spans[0])] if spans else text
        value = typed(text, spec, self.recipe)
        if isinstance(value, Unparsed) and value.ambiguous and cell.status != "direct":
            return typed(text, spec, self.recipe, self.peers(spec.type == "date"))
        return value

    def peers(self, dates: bool) -> list[str]:
        """The other dates, or numbers, that were read from the document: it writes them all one way."""
        if dates not in self._peers:
            types = ("date",) if dates else NUMERIC_TYPES
            specs = self.recipe.fields
            cells = [f.cell for f in self.voted.fields if f.name in specs and specs[f.name].type in types]
            cells += [
                cell
                for grid in self.voted.grids
                for cell in grid.cells
                if bool(_NUMERIC_DATE.fullmatch(cell.text)) == dates
            ]
            self._peers[dates] = list({cell.text: None for cell in cells if cell.status == "verified"})
        return self._peers[dates]


def _absence(name: str, spec: "FieldSpec", page: int) -> str:
    if spec.source == "caller":
        return "the caller gave no value for it"
    place = f" on page {page}" if spec.scope == "page" else ""
    if spec.pattern and not spec.label:
        return f"nothing{place} matches {spec.pattern}"
    return f"no value{place} is labelled " + " or ".join(f'"{label}"' for label in spec.labels(name))


def _as_text(row: Row, col: int) -> Row:
    values = tuple(str(v) if at == col and v is not None else v for at, v in enumerate(row.values))
    return Row(row.page, row.cells, values, unparsed=row.unparsed)
