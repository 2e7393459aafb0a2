"""A long sheet with no recipe, as a plain list of records: no total rows, headings or levels.

A sample takes the ordinary path, which names and types the columns and finds the sums within a row. The other
rows are read like the sample's. Wherever they might hold something that it does not show, there is no answer.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdfexorcist_assets.core.check import totals
from pdfexorcist_assets.core.check.bulk import screen
from pdfexorcist_assets.core.check.bulk.body import Body
from pdfexorcist_assets.core.check.bulk.columns import TypedColumn, by_shape, typed_column
from pdfexorcist_assets.core.check.bulk.shapes import Shapes, shapes_of
from pdfexorcist_assets.core.conform.infer import infer
from pdfexorcist_assets.core.text.labels import is_carried, mentions_total
from pdfexorcist_assets.core.text.values import Unparsed
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.recipe import ColumnSpec, Recipe
from pdfexorcist_assets.model.sheet import row_of
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Table, Value
from pdfexorcist_assets.model.verdict import Check

SPREAD_ROWS = 100  # from all over the sheet, in the sample
SAMPLED_SHAPES = 40  # of each column, at first. Free text has no end of them
MOST_SAMPLED_ROWS = 20_000
MOST_ROUNDS = 4  # in which rows that do not fit join the sample
LONG_SUM_ROWS = 20  # a total of fewer rows would show in the first rows too


class Records(NamedTuple):
    picked: np.ndarray  # the sample
    start: int  # the first row below the header
    table: Table  # of the sample
    columns: dict[str, TypedColumn]  # from `start` on


def plain_records(
    body: Body, head: Grid, picked: np.ndarray, as_cells: Callable[[np.ndarray], Grid]
) -> Records | None:
    """`picked` are the rows that become cells in any case."""
    first = _plain_table(head)
    if first is None or len(first[0].columns) != len(body.columns):
        return None
    start = int(np.searchsorted(body.numbers, _numbers(first[0])[0] or 0))
    texts = [column[start:].combine_chunks() for column in body.columns]
    shapes = list(map(shapes_of, texts))
    picked = picked.copy()
    below = picked[start:]
    below[:: max(len(below) // SPREAD_ROWS, 1)] = True
    below |= _unlike_records(texts, [column[start - 1].as_py() for column in body.columns])
    for own in shapes:
        below[own.witnesses(SAMPLED_SHAPES)] = True
    for _ in range(MOST_ROUNDS):
        sampled = _plain_table(as_cells(picked)) if below.sum() <= MOST_SAMPLED_ROWS else None
        if sampled is None or _numbers(sampled[0]) != body.numbers[start:][below].tolist():
            return None
        table, checks = sampled
        rows = np.flatnonzero(below)
        typed = [_typed(table, col, texts[col], shapes[col], below) for col in range(len(texts))]
        if below.sum() > len(rows):
            continue
        columns = [column for column in typed if column is not None]
        same = all(_agrees(table, col, column, rows) for col, column in enumerate(columns))
        if not same or any(_has_long_sum(column) for column in columns):
            return None
        if not all(_holds(check, columns) for check in (*first[1], *checks)):
            return None
        return Records(
            picked, start, table, {c.name: own for c, own in zip(table.columns, columns, strict=True)}
        )
    return None


def _plain_table(grid: Grid) -> tuple[Table, tuple[Check, ...]] | None:
    tables, problems = infer([grid])
    if problems or len(tables) != 1 or not tables[0].rows:
        return None
    table, checks = totals.discover(tables[0])
    return None if any(row.role != "data" or row.level for row in table.rows) else (table, checks)


def _numbers(table: Table) -> list[int | None]:
    """Of its rows in the sheet."""
    return [row_of(next((cell.address for cell in row.cells if cell), "")) for row in table.rows]


def _unlike_records(columns: Sequence[pa.Array], header: Sequence[str]) -> np.ndarray:
    """The rows that may be totals, headings, indented, or the header once more."""
    filled = sum(screen.as_mask(pc.not_equal(texts, "")).astype(np.int32) for texts in columns)
    odd = (filled < min(2, len(columns))) | np.logical_and.reduce(
        [screen.as_mask(pc.equal(texts, text)) for texts, text in zip(columns, header, strict=True)]
    )
    for texts in columns[:2]:
        odd |= screen.as_mask(pc.match_substring_regex(texts, r"^[\s\p{Z}]"))
    for texts in columns:
        odd |= screen.structural(texts, lambda text: mentions_total(text) or is_carried(text))
        odd |= screen.untold(texts)
    return odd


def _typed(table: Table, col: int, texts: pa.Array, shapes: Shapes, sample: np.ndarray) -> TypedColumn | None:
    """Adds to `sample` the rows that it cannot read, and those that bear on how the column is read."""
    column = table.columns[col]
    if column.type in NUMERIC_TYPES:
        if not sample[witnesses := shapes.witnesses()].all():
            sample[witnesses] = True
            return None
        values: dict[str, Value | Unparsed] = {
            cell.text: row.values[col] for row in table.rows if (cell := row.cells[col])
        }

        def parse(chosen: pa.Array) -> list[Value | Unparsed]:
            return [values.get(text.strip()) for text in chosen.to_pylist()]

        typed = by_shape(texts, parse, column.type, shapes)
        sample |= typed.unparsed
        return typed
    # Dates whose order the sample leaves open are text to it.
    if column.type != "text" or "format" in column.note:
        kind = "date" if column.type == "text" else column.type
        typed = typed_column(texts, ColumnSpec(type=kind), {}, Recipe())
        sample[typed.witnesses] = True
        if column.type != "text":
            sample[np.flatnonzero(typed.unparsed)[:SPREAD_ROWS]] = True
            return typed
    plain = pc.utf8_trim_whitespace(texts)
    blank = pc.equal(plain, "")
    sample[np.flatnonzero(screen.as_mask(blank))[:1]] = True  # a drafted recipe must allow it
    return TypedColumn(pc.if_else(blank, None, plain), np.zeros(len(texts), bool), np.zeros(0, int))


def _agrees(table: Table, col: int, typed: TypedColumn, rows: np.ndarray) -> bool:
    """Every row that was left unread is in the sample, and the others are read as the sample reads them."""
    pairs = zip(table.rows, typed.values.take(rows).to_pylist(), typed.unparsed[rows], strict=True)
    same = all(unparsed or row.values[col] == value for row, value, unparsed in pairs)
    return same and typed.unparsed[rows].sum() == typed.unparsed.sum()


def _amounts(typed: TypedColumn) -> np.ndarray:
    """In steps of its last decimal."""
    return np.rint(np.nan_to_num(screen.floats(typed.values)) * 10.0**typed.places)


def _has_long_sum(typed: TypedColumn) -> bool:
    """Whether an amount is the sum of many rows just above it or below it, as a total without a label is."""
    if not (pa.types.is_integer(typed.values.type) or pa.types.is_decimal(typed.values.type)):
        return False
    amounts = _amounts(typed)
    running = np.append(0, np.cumsum(amounts))
    rows = np.flatnonzero(np.abs(amounts) > LONG_SUM_ROWS * np.abs(amounts).mean())
    ends = np.append(running[rows] - amounts[rows], running[rows + 1] + amounts[rows])
    return bool(len(rows) and np.isin(ends, running).any())


def _holds(check: Check, columns: Sequence[TypedColumn]) -> bool:
    """Whether it is a sum within a row, and exact in every row."""
    sums = set()
    for finding in check.findings:
        if not finding.at or any(part.row != finding.at.row for part in finding.parts):
            return False
        signs = finding.signs or (1,) * len(finding.parts)
        sums.add(((finding.at.col, -1), *zip((part.col for part in finding.parts), signs, strict=True)))
    return all(map(partial(_adds_up, columns), sums))


def _adds_up(columns: Sequence[TypedColumn], terms: Sequence[tuple[int, int]]) -> bool:
    if any(pa.types.is_string(columns[col].values.type) or columns[col].unparsed.any() for col, _ in terms):
        return False
    places = max(columns[col].places for col, _ in terms)
    parts = [sign * _amounts(columns[col]) * 10.0 ** (places - columns[col].places) for col, sign in terms]
    return not np.any(sum(parts)) and np.abs(parts).max() * screen.FLOAT_ERROR < 1
