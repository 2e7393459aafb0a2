"""Judge a spreadsheet that is too long to hold as cells.

Its columns are read in chunks and typed whole. Its first and last rows, and every row that could break a
rule, become cells and take the ordinary path, which alone gives the verdict. The others join them afterwards.
"""

import os
import tempfile
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdfexorcist_assets.core.arrange.sheet_grid import sheet_grid
from pdfexorcist_assets.core.check.arithmetic.expression import parse_check
from pdfexorcist_assets.core.check.bulk import screen
from pdfexorcist_assets.core.check.bulk.body import Body, read_body
from pdfexorcist_assets.core.check.bulk.columns import TypedColumn, typed_column
from pdfexorcist_assets.core.check.summed import summed_columns
from pdfexorcist_assets.core.conform.arrow import PART_ROWS, decimal_type, to_arrow
from pdfexorcist_assets.core.locate.header_match import Header, HeaderMatcher
from pdfexorcist_assets.engines.sheets.columnar import delimited_body
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.recipe import Recipe, TableSpec
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.sheet import UNTOLD, Sheet, row_of
from pdfexorcist_assets.model.table import Column, Table
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.sheets import HEAD_ROWS, encoding_of, sheet_problems, table_sheet

TAIL_ROWS = 50  # where notes and totals stand
MOST_CELLS = 2_000_000  # that take the ordinary path
SHOWN_ROWS = 2_000  # of those that break a rule, where they are too many for that
WHOLE = "a total row, an expectation suite or JSON output needs all the rows at once"


@dataclass(frozen=True)
class Streamed:
    """The rows that did not become cells."""

    numbers: np.ndarray
    columns: dict[str, pa.Array]
    head: int  # the number of the last row before the first of them


def judge_long(
    voted: Voted,
    recipe: Recipe | None,
    corrections: Sequence[Correction],
    whole: bool,
    judge: Callable[[Voted], Result],
) -> Result:
    """With `whole`, all the rows become cells."""
    grids, problems, streamed = [], list(voted.problems), {}
    addresses = (entry.anchor.address for entry in corrections if entry.anchor and entry.anchor.address)
    corrected = [row for row in map(row_of, addresses) if row is not None]
    for grid in voted.grids:
        if (grid.page, grid.index) not in voted.long:
            grids.append(grid)
            continue
        sheet = table_sheet(voted.document, Settings(limits=voted.limits), recipe, grid.table, grid.page)
        body = _body(voted, recipe, grid, sheet)
        problems += (problem for problem in sheet_problems(sheet, recipe) if problem not in problems)
        obstacle = _obstacle(voted, recipe, grid, sheet) or whole * WHOLE
        picked = np.ones(len(body), bool)
        if recipe and grid.table and not obstacle:
            header = HeaderMatcher(recipe.tables[grid.table]).find(grid)
            if header is None or header.unknown or header.missing:
                grids.append(grid)  # conform says what has drifted
                problems.append(_unread(grid, body, "its header does not match the recipe"))
                continue
            picked, streamed[grid.table] = _screened(body, grid, header, recipe, corrected)
            obstacle = "too many of them may break a rule"
        if picked.sum() * len(body.columns) > MOST_CELLS:
            problems.append(_unread(grid, body, obstacle))
            picked &= np.cumsum(picked) <= SHOWN_ROWS
            streamed.pop(grid.table or "", None)
        grids.append(_as_cells(sheet, body, picked, grid))
        del body
    result = judge(replace(voted, grids=tuple(grids), problems=tuple(problems), long=()))
    streamed = {name: rest for name, rest in streamed.items() if len(rest.numbers)}
    if any(row.role == "total" for table in result.tables if table.name in streamed for row in table.rows):
        return judge_long(voted, recipe, corrections, True, judge)
    output = (_joined(t, streamed[t.name]) if t.name in streamed else t for t in result.output)
    return replace(result, output=tuple(output))


def _body(voted: Voted, recipe: Recipe | None, grid: Grid, sheet: Sheet) -> Body:
    plain_csv = not sheet.name and recipe and grid.table and not recipe.tables[grid.table].extractor
    body = (
        delimited_body(voted.document, voted.limits, encoding_of(voted.document, recipe))
        if plain_csv
        else None
    )
    return read_body(sheet.rows) if body is None else body


def _obstacle(voted: Voted, recipe: Recipe | None, grid: Grid, sheet: Sheet) -> str:
    """Why the rows cannot be judged one by one, or ""."""
    if recipe is None or grid.table is None or not recipe.tables[grid.table].columns:
        return "no recipe declares its columns (`exorcist init` drafts one)"
    spec = recipe.tables[grid.table]
    if sum(other.table == grid.table for other in voted.grids) > 1:
        return "the table goes on in another sheet"
    if spec.levels or spec.unpivot or spec.totals:
        return "levels, unpivot and totals need all the rows at once"
    if spec.skip or spec.row_start or any(c.source or c.unit or c.rounded for c in spec.columns.values()):
        return "skip, row_start, source, unit and rounded need all the rows at once"
    if any(last[0] >= HEAD_ROWS for last in sheet.merged.values()):
        return "it has merged cells"
    others = [*recipe.checks, *(c for own in recipe.tables.values() if own is not spec for c in own.checks)]
    reaching = (c for c in others if any(n.rpartition(".")[2] in spec.columns for n in parse_check(c).names))
    wide = (check for check in spec.checks if not screen.is_row_wise(parse_check(check), spec.columns))
    return next((f'the check "{check}" needs all the rows at once' for check in (*wide, *reaching)), "")


def _unread(grid: Grid, body: Body, why: str) -> Problem:
    of = f" of {grid.sheet!r}" if grid.sheet else ""
    message = (
        f"Only some of the {len(body):,} rows{of} were judged: {why}. "
        f"A table like that may have {MOST_CELLS:,} cells"
    )
    return Problem("too_long", message, table=grid.table or "", page=grid.page)


def _screened(
    body: Body, grid: Grid, header: Header, recipe: Recipe, corrected: Sequence[int]
) -> tuple[np.ndarray, Streamed]:
    """Which rows become cells, and the values of the others."""
    spec = recipe.tables[grid.table or ""]
    last_header = max(row_of(cell.address) or 0 for cell in grid.cells if cell.row < header.bottom)
    start = int(np.searchsorted(body.numbers, last_header, "right"))
    picked = np.isin(body.numbers, corrected)
    picked[:HEAD_ROWS] = picked[-TAIL_ROWS:] = True
    below, typed = picked[start:], {}
    for name, printed in header.named.items():
        column, texts = spec.columns[name], body.columns[printed.cols[0]][start:].combine_chunks()
        typed[name] = own = typed_column(texts, column, spec.values.get(name, {}), recipe)
        below |= screen.breaking_rules(own, column) | screen.as_mask(pc.equal(texts, printed.text))
        if grid.sheet:
            below |= screen.as_mask(pc.is_in(texts, pa.array(list(UNTOLD))))
        below[own.witnesses] = True
        below |= len(printed.cols) > 1 or not column.numeric and screen.structural(texts)
    known = {col for printed in header.named.values() for col in printed.cols}
    headed = {cell.col for cell in grid.cells if header.top <= cell.row < header.bottom and cell.text}
    for col in set(range(len(body.columns))) - known - headed:  # a row that runs past the header
        below |= screen.as_mask(pc.not_equal(body.columns[col][start:].combine_chunks(), ""))
    below |= np.logical_and.reduce([screen.as_mask(own.values.is_null()) for own in typed.values()])
    for text in _row_checks(spec, typed):
        check = parse_check(text)
        if set(check.names) <= set(typed):
            below |= screen.breaking_check(check, typed, exact=spec.tolerance is not None)
        else:
            below[:] = True
    columns = {name: own.values.filter(~below) for name, own in typed.items()}
    return picked, Streamed(body.numbers[~picked], columns, int(body.numbers[HEAD_ROWS - 1]))


def _row_checks(spec: TableSpec, typed: dict[str, TypedColumn]) -> list[str]:
    if not spec.row_total:
        return list(spec.checks)
    columns = tuple(Column(name, spec.columns[name].type) for name in typed if name != spec.row_total)
    parts = (f"`{columns[col].name}`" for col in summed_columns(Table("", columns, ()), spec))
    return [*spec.checks, f"{' + '.join(parts) or 0} = `{spec.row_total}`"]


def _as_cells(sheet: Sheet, body: Body, picked: np.ndarray, head: Grid) -> Grid:
    grid = sheet_grid(sheet, body.rows(picked), head.index)
    assert grid, "the head has rows"
    return replace(grid, table=head.table)


class _Scratch(str):
    """The path of a file that is deleted when nothing refers to it any more."""


def _joined(table: Table, rest: Streamed) -> Table:
    """All the rows in their order, in an Arrow file. The table itself keeps the first."""
    if not table.rows:
        return table
    numbers = [0]
    for row in table.rows:
        own = (row_of(cell.address) for cell in row.cells if cell and cell.grid >= 0 and cell.address)
        numbers.append(next(own, None) or numbers[-1])  # a row that a person added follows its neighbour
    order = np.argsort(np.concatenate([numbers[1:], rest.numbers]), kind="stable")
    judged, columns = to_arrow(table), {}
    for name in judged.column_names:
        first = judged[name].combine_chunks()
        # A field is the same in every row, and so is a column that this edition lacks.
        others = rest.columns.pop(name) if name in rest.columns else pa.repeat(first[0], len(rest.numbers))
        kind = first.type
        if pa.types.is_decimal(kind) and pa.types.is_decimal(others.type):
            places = max(kind.scale, others.type.scale)
            kind = decimal_type(kind.precision - kind.scale, places)
        columns[name] = pa.concat_arrays([first.cast(kind), others.cast(kind)]).take(order)
    handle, name = tempfile.mkstemp(prefix="exorcist-", suffix=".arrow")
    os.close(handle)
    weakref.finalize(path := _Scratch(name), os.unlink, name)
    joined = pa.table(columns)
    with pa.ipc.new_stream(name, joined.schema) as writer:
        writer.write_table(joined, PART_ROWS)
    head = tuple(row for row, number in zip(table.rows, numbers[1:], strict=True) if number <= rest.head)
    return replace(table, rows=head, bulk=path, bulk_rows=len(order))
