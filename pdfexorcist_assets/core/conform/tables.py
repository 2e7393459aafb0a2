"""Builds each declared table from its grids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.core.conform.group_labels import with_group_labels
from pdfexorcist_assets.core.conform.inferred import MarkTotals, inferred_table
from pdfexorcist_assets.core.conform.levels import nest
from pdfexorcist_assets.core.conform.outside import fill_outside
from pdfexorcist_assets.core.conform.roles import sort_lines
from pdfexorcist_assets.core.conform.rows import Entry, PrintedRow, read_lines
from pdfexorcist_assets.core.conform.typed import typed_values
from pdfexorcist_assets.core.locate.carries import carry_lines
from pdfexorcist_assets.core.locate.drift import where
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.core.locate.shapes.declared import reshaped
from pdfexorcist_assets.core.text.places import place
from pdfexorcist_assets.core.text.respace import respaced
from pdfexorcist_assets.core.text.units import split_unit
from pdfexorcist_assets.core.text.values import Unparsed
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Column, Row, Table, Value
from pdfexorcist_assets.model.verdict import Problem, Ref

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe, TableSpec

MAX_UNPARSED_PER_COLUMN = 20  # problems; the rows mark all of them


class _RowRecord(NamedTuple):
    """A row to be: a line, or one of its unpivoted cells."""

    line: PrintedRow
    entries: dict[str, Entry]
    parent: int | None


def conform(
    voted: Voted, recipe: "Recipe", mark_totals: MarkTotals
) -> tuple[tuple[Table, ...], tuple[Problem, ...]]:
    """Each table has the declared columns, in their order. A table that was not found has no entry."""
    tables: list[Table] = []
    problems: list[Problem] = []
    reported = {problem.table for problem in voted.problems if problem.blocking}
    for name, spec in recipe.tables.items():
        every = [grid for grid in voted.grids if grid.table == name and grid.cells]
        if grids := [grid for grid in every if not grid.column]:
            table, found = (
                _declared_table(name, recipe, every)
                if spec.columns
                else inferred_table(name, recipe, grids, mark_totals)
            )
            notes = "\n".join(dict.fromkeys(grid.notes for grid in grids if grid.notes))
            keys = tuple((grid.page, grid.index) for grid in grids)
            tables.append(replace(table, grids=keys, caption=grids[0].caption, notes=notes, declared=True))
            problems += (*found, *_unclaimed(name, grids))
            if not spec.optional and not any(row.role == "data" for row in table.rows):
                message = f"{where(grids[0])}, {name}: the table has no rows. If it may, set optional = true"
                problems.append(Problem("empty_table", message, table=name, page=grids[0].page))
        elif not spec.optional and name not in reported:
            problems.append(Problem("missing_table", f"The table {name} was not found", table=name))
    return tuple(tables), tuple(problems)


def _declared_table(name: str, recipe: "Recipe", grids: Sequence[Grid]) -> tuple[Table, list[Problem]]:
    spec = recipe.tables[name]
    plain = reshaped(grids, HeaderMatcher(spec))
    grids = plain.grids
    pages = [grid.page for grid in grids if grid.header_rows]
    in_blocks = len(set(pages)) < len(pages)
    lines, problems = read_lines(name, spec, grids)
    lines, left_out = sort_lines(name, recipe, lines, in_blocks)
    lines = _without_carries(lines)
    problems += (*left_out, *fill_outside(name, spec, grids, lines))
    if spec.levels:
        problems += nest(name, spec, lines)
    records = _records(spec, lines)
    parsed = [
        typed_values(
            [_text(r.entries.get(key), None if column.source else column.pattern) for r in records],
            column,
            spec.values.get(key, {}),
            recipe,
        )
        for key, column in spec.columns.items()
    ]
    rows = tuple(_row(spec, record, values) for record, *values in zip(records, *parsed, strict=True))
    headers = {
        key: printed for line in lines[::-1] if line.number for key, printed in line.header.named.items()
    }
    columns = tuple(
        Column(
            key,
            column.type,
            tuple(cell.text for cell in headers[key].path) if key in headers else (),
            outside=bool(column.source),
        )
        for key, column in spec.columns.items()
    )
    table = Table(name, columns, rows, declared=True)
    problems += _unparsed(plain.restore(table), parsed)
    if not spec.levels and not spec.unpivot:
        table, of_groups = with_group_labels(table)
        problems += (replace(problem, table=name) for problem in of_groups)
    return plain.restore(table), problems


def _without_carries(lines: list[PrintedRow]) -> list[PrintedRow]:
    """Those that their wording did not give away. The others are checked as totals."""
    pages = [[line.row for line in page] for _, page in groupby(lines, key=lambda line: line.grid.page)]
    carries = carry_lines(pages) if len({len(line.row) for line in lines}) == 1 else set()
    return [line for line in lines if line.role != "data" or id(line.row) not in carries]


def _records(spec: "TableSpec", lines: Sequence[PrintedRow]) -> list[_RowRecord]:
    records: list[_RowRecord] = []
    own: list[dict[str, Entry]] = []
    numbers: dict[tuple[int | None, str], int] = {}  # by line and unpivoted header
    for index, line in enumerate(lines):
        entries = line.entries
        if spec.levels and spec.levels[0] in entries:
            entries = dict(entries)
            label = entries.pop(spec.levels[0])
            if line.parent is not None:
                entries |= {key: own[line.parent][key] for key in spec.levels if key in own[line.parent]}
            entries[spec.levels[line.level]] = label
        own.append(entries)
        turn = spec.unpivot
        lanes = [(head.text, {turn.header: head, turn.value: value}) for head, value in line.turned if turn]
        for lane, extra in lanes or [("", {})]:
            numbers[index, lane] = len(records)
            records.append(_RowRecord(line, entries | extra, numbers.get((line.parent, lane))))
    return records


def _text(entry: Entry | None, pattern: str | None) -> str:
    if entry is None or entry.cell.status == "unresolved":
        return ""
    return respaced(entry.text, pattern) if pattern and entry.cell.from_pixels else entry.text


def _row(spec: "TableSpec", record: _RowRecord, parsed: Sequence[Value | Unparsed]) -> Row:
    line = record.line
    cells = tuple(entry.cell if (entry := record.entries.get(key)) else None for key in spec.columns)
    unparsed = [col for col, value in enumerate(parsed) if isinstance(value, Unparsed)]
    values = tuple(None if isinstance(value, Unparsed) else value for value in parsed)
    if line.skipped:
        unparsed = []
    elif unparsed and line.role != "data":
        # The label of a total or a heading stands in whichever column has room for it.
        label = next((cell for cell in line.printed if any(map(str.isalpha, cell.text))), None)
        unparsed = [col for col in unparsed if cells[col] is not label]
    return Row(line.grid.page, cells, values, line.role, line.level, record.parent, tuple(unparsed))


def _unparsed(table: Table, parsed: Sequence[Sequence[Value | Unparsed]]) -> Iterator[Problem]:
    counts = [0] * len(table.columns)
    for index, row in enumerate(table.rows):
        for col in row.unparsed:
            counts[col] += 1
            error, cell = parsed[col][index], row.cells[col]
            if counts[col] <= MAX_UNPARSED_PER_COLUMN and isinstance(error, Unparsed) and cell:
                advice = "" if error.ambiguous else ". Correct it, or list it under nulls or values"
                if table.columns[col].type in NUMERIC_TYPES and (unit := split_unit(cell.text)[1]):
                    advice = f". If {quoted(unit)} is its unit, give the column unit = true"
                message = f"{place(table, Ref(table.name, index, col))}: {error.reason}{advice}"
                yield Problem("unparsed", message, True, table.name, cell.page, cell.box, cell.text)


def _unclaimed(name: str, grids: Sequence[Grid]) -> Iterator[Problem]:
    for grid in grids:
        for text, box in grid.unclaimed:
            if any(map(str.isalnum, text)):
                message = (
                    f"{where(grid)}, {name}: {quoted(text)} is printed with the table, and is in no cell. "
                    "Add it by a correction, or draw the table's area"
                )
                yield Problem("unclaimed", message, True, name, grid.page, box, text)
