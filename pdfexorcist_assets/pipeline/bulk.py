"""Judge a spreadsheet that is too long to hold as cells.

Its columns are read in chunks and typed whole. Its first and last rows, and every row that could break a
rule, become cells and take the ordinary path, which alone gives the verdict. The others join them afterwards.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from pdfexorcist_assets.core.arrange.sheet_grid import sheet_grid
from pdfexorcist_assets.core.check.arithmetic.expression import parse_check
from pdfexorcist_assets.core.check.bulk import screen
from pdfexorcist_assets.core.check.bulk.body import Body, read_body
from pdfexorcist_assets.core.check.bulk.columns import TypedColumn, typed_column
from pdfexorcist_assets.core.check.bulk.records import plain_records
from pdfexorcist_assets.core.check.summed import summed_columns
from pdfexorcist_assets.core.locate.header_match import Header, HeaderMatcher
from pdfexorcist_assets.engines.sheets.columnar import delimited_body
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.recipe import Recipe, TableSpec
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.sheet import Sheet, row_of
from pdfexorcist_assets.model.table import Column, Table
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.bulk_rows import Streamed, joined
from pdfexorcist_assets.pipeline.sheets import HEAD_ROWS, encoding_of, sheet_problems, table_sheet

TAIL_ROWS = 50  # where notes and totals stand
MOST_CELLS = 2_000_000  # that take the ordinary path
SHOWN_ROWS = 2_000  # of those that break a rule, where they are too many for that
WHOLE = "a total row, an expectation suite or JSON output needs all the rows at once"


def judge_long(
    voted: Voted,
    recipe: Recipe | None,
    corrections: Sequence[Correction],
    whole: bool,
    judge: Callable[[Voted], Result],
) -> Result:
    """With `whole`, all the rows become cells."""
    grids, problems, streamed = [], list(voted.problems), {}
    inferred: dict[tuple[int, int], Table] = {}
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
            picked, streamed[grid.page, grid.index] = _screened(body, grid, header, recipe, corrected)
            obstacle = "too many of them may break a rule"
        elif not (whole or corrections or grid.table) and _has_plain_cells(sheet):
            records = plain_records(body, grid, _ends(body), partial(_as_cells, sheet, body, head=grid))
            if records:
                picked, inferred[grid.page, grid.index] = records.picked, records.table
                streamed[grid.page, grid.index] = _streamed(
                    body, picked, records.start, records.columns, True
                )
        if picked.sum() * len(body.columns) > MOST_CELLS:
            problems.append(_unread(grid, body, obstacle))
            picked &= np.cumsum(picked) <= SHOWN_ROWS
            streamed.pop((grid.page, grid.index), None)
        grids.append(_as_cells(sheet, body, picked, grid))
        del body
    result = judge(replace(voted, grids=tuple(grids), problems=tuple(problems), long=()))
    rests = {}
    for place, rest in streamed.items():
        table = next((table for table in result.tables if place in table.grids), None)
        if table is None or rest.judged.all():
            continue
        alone = place not in inferred or (table.grids, table.columns) == ((place,), inferred[place].columns)
        if not alone or any(row.role == "total" for row in table.rows):
            return judge_long(voted, recipe, corrections, True, judge)
        rests[table.name] = rest
    return replace(
        result, output=tuple(joined(t, rests[t.name]) if t.name in rests else t for t in result.output)
    )


def _ends(body: Body) -> np.ndarray:
    picked = np.zeros(len(body), bool)
    picked[:HEAD_ROWS] = picked[-TAIL_ROWS:] = True
    return picked


def _has_plain_cells(sheet: Sheet) -> bool:
    return all(last[0] < HEAD_ROWS for last in sheet.merged.values())


def _streamed(
    body: Body, picked: np.ndarray, start: int, typed: dict[str, TypedColumn], as_printed: bool = False
) -> Streamed:
    columns = {name: own.values for name, own in typed.items()}
    places = {name: own.printed for name, own in typed.items() if as_printed and own.printed is not None}
    return Streamed(body.numbers[start:], picked[start:], columns, int(body.numbers[HEAD_ROWS - 1]), places)


def _body(voted: Voted, recipe: Recipe | None, grid: Grid, sheet: Sheet) -> Body:
    extracted = recipe and grid.table and recipe.tables[grid.table].extractor
    encoding = encoding_of(voted.document, recipe)
    body = None if sheet.name or extracted else delimited_body(voted.document, voted.limits, encoding)
    return read_body(sheet.rows) if body is None else body


def _obstacle(voted: Voted, recipe: Recipe | None, grid: Grid, sheet: Sheet) -> str:
    """Why the rows cannot be judged one by one, or ""."""
    if recipe is None or grid.table is None or not recipe.tables[grid.table].columns:
        return (
            "it is no plain list of records, and no recipe declares its columns (`exorcist init` drafts one)"
        )
    spec = recipe.tables[grid.table]
    if sum(other.table == grid.table for other in voted.grids) > 1:
        return "the table goes on in another sheet"
    if spec.levels or spec.unpivot or spec.totals:
        return "levels, unpivot and totals need all the rows at once"
    if spec.skip or spec.row_start or any(c.source or c.unit or c.rounded for c in spec.columns.values()):
        return "skip, row_start, source, unit and rounded need all the rows at once"
    if not _has_plain_cells(sheet):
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
    picked = _ends(body) | np.isin(body.numbers, corrected)
    below, typed = picked[start:], {}
    for name, printed in header.named.items():
        column, chunks = spec.columns[name], body.columns[printed.cols[0]][start:]
        texts = chunks.combine_chunks()
        own = typed_column(texts, column, spec.values.get(name, {}), recipe)
        # Most texts stay as they are, and need no second copy.
        typed[name] = replace(own, values=chunks) if own.values.equals(texts) else own
        below |= screen.breaking_rules(own, column) | screen.as_mask(pc.equal(texts, printed.text))
        if grid.sheet:
            below |= screen.untold(texts)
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
    return picked, _streamed(body, picked, start, typed)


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
