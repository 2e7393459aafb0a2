"""Join a long sheet's judged rows and its streamed ones, in an Arrow file."""

import os
import tempfile
import weakref
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np
import pyarrow as pa

from pdfexorcist_assets.core.conform.arrow import PART_ROWS, PLACES_OF, decimal_type, to_arrow
from pdfexorcist_assets.model.sheet import row_of
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.store.atomic import remove_scratch


@dataclass(frozen=True)
class Streamed:
    """The rows below a header, of which the `judged` ones also became cells."""

    numbers: np.ndarray
    judged: np.ndarray  # a mask
    columns: dict[str, pa.Array | pa.ChunkedArray]
    head: int  # the number of the last row before the first that is not judged
    places: dict[str, np.ndarray] = field(default_factory=dict)  # printed in each row, where they are kept


class _Scratch(str):
    """The path of a file that is deleted when nothing refers to it any more."""


def joined(table: Table, rest: Streamed) -> Table:
    """All the rows in their order. The table itself keeps the first."""
    if not table.rows:
        return table
    numbers = [0]
    for row in table.rows:
        own = (row_of(cell.address) for cell in row.cells if cell and cell.grid >= 0 and cell.address)
        numbers.append(next(own, None) or numbers[-1])  # a row that a person added follows its neighbour
    judged, others = to_arrow(table), dict(rest.columns)
    for name, places in rest.places.items():
        values = (row.values[judged.column_names.index(name)] for row in table.rows)
        printed = [-int(value.as_tuple().exponent) if isinstance(value, Decimal) else 0 for value in values]
        judged = judged.append_column(PLACES_OF + name, pa.array(printed, pa.int16()))
        others[PLACES_OF + name] = pa.array(places)
    schema = pa.schema((own.name, _wider(own.type, others.get(own.name))) for own in judged.schema)
    judged = judged.cast(schema)
    order = np.append(numbers[1:], rest.numbers[~rest.judged]).argsort(kind="stable")
    # Rows of `judged` count from its end, so are negative. Runs of rows are sliced, which copies nothing.
    order = np.append(np.arange(-len(judged), 0), np.flatnonzero(~rest.judged))[order]

    def run(rows: np.ndarray) -> pa.Table:
        if rows[0] < 0:
            return judged.slice(rows[0] + len(judged), len(rows))
        # A field is the same in every row, and so is a column that this edition lacks.
        columns = [
            others[name].slice(rows[0], len(rows))
            if name in others
            else pa.repeat(judged[name][0], len(rows))
            for name in schema.names
        ]
        return pa.table(columns, schema.names).cast(schema)

    handle, name = tempfile.mkstemp(prefix="exorcist-", suffix=".arrow")
    os.close(handle)
    weakref.finalize(path := _Scratch(name), remove_scratch, name)
    with pa.OSFile(name, "wb") as file, pa.ipc.new_stream(file, schema) as writer:
        for part in np.split(order, range(PART_ROWS, len(order), PART_ROWS)):
            runs = np.split(part, np.flatnonzero((np.diff(part) != 1) | (part[1:] == 0)) + 1)
            writer.write_table(pa.concat_tables(map(run, runs)).combine_chunks())
    head = tuple(row for row, number in zip(table.rows, numbers[1:], strict=True) if number <= rest.head)
    return replace(table, rows=head, bulk=path, bulk_rows=len(order))


def _wider(kind: pa.DataType, others: pa.Array | pa.ChunkedArray | None) -> pa.DataType:
    if others is None or not (pa.types.is_decimal(kind) and pa.types.is_decimal(others.type)):
        return kind
    return decimal_type(kind.precision - kind.scale, max(kind.scale, others.type.scale))
