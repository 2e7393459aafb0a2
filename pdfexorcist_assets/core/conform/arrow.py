"""A table as Arrow data with exact types."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal

import pyarrow as pa

from pdfexorcist_assets.model.table import Column, Table, Value

DIGITS = 38  # the most that DuckDB and most Parquet readers keep exact
WHOLE_DIGITS = 18
# Fixed, so that all editions of a table have one schema. A column that needs more gets more.
DECIMAL_PLACES = {"money": 4, "number": 10, "percent": 10, "int": 0}
PART_ROWS = 100_000
PLACES_OF = "_places of "  # starts the name of a bulk file's column with the decimals printed in another


def to_arrow(table: Table, document: str | None = None) -> pa.Table:
    """With a document's name, the rows also get `_document` and `_page`."""
    if table.bulk:
        return pa.concat_tables(arrow_parts(table, document))
    columns = {
        column.name: _array(column, [row.values[index] for row in table.rows])
        for index, column in enumerate(table.columns)
    }
    if document is not None:
        columns["_document"] = pa.array([document] * len(table.rows), pa.string())
        columns["_page"] = pa.array([row.page for row in table.rows], pa.int32())
    return pa.table(columns)


def arrow_parts(table: Table, document: str | None = None) -> Iterator[pa.Table]:
    """The same rows, in parts that are small however long the table is."""
    if not table.bulk:
        yield to_arrow(table, document)
        return
    page = pa.scalar(table.rows[0].page, pa.int32())
    for part in _bulk_parts(table):
        part = part.select(range(len(table.columns)))
        if document is not None:
            part = part.append_column("_document", pa.repeat(document, len(part)))
            part = part.append_column("_page", pa.repeat(page, len(part)))
        yield part


def bulk_values(table: Table) -> Iterator[tuple[Value, ...]]:
    """The values of each row of a long sheet."""
    exactly = Context(prec=DIGITS).quantize
    for part in _bulk_parts(table):
        columns = []
        for column in table.columns:
            values = part[column.name].to_pylist()
            if PLACES_OF + column.name in part.column_names:
                printed = part[PLACES_OF + column.name].to_pylist()
                steps = {places: Decimal(1).scaleb(-places) for places in set(printed)}
                values = [
                    exactly(value, steps[places]) if isinstance(value, Decimal) else value
                    for value, places in zip(values, printed, strict=True)
                ]
            columns.append(values)
        yield from zip(*columns, strict=True)


def _bulk_parts(table: Table) -> Iterator[pa.Table]:
    with pa.OSFile(str(table.bulk)) as bulk:
        yield from map(pa.table, pa.ipc.open_stream(bulk))


def _array(column: Column, values: Sequence[Value]) -> pa.Array:
    if column.type == "text":
        return pa.array(values, pa.string())
    if column.type == "bool":
        return pa.array(values, pa.bool_())
    if column.type == "date":
        return pa.array(values, pa.date32())
    if column.type == "int" and all(not isinstance(value, int) or abs(value) < 2**63 for value in values):
        return pa.array(values, pa.int64())
    numbers = [Decimal(value) if isinstance(value, Decimal | int) else None for value in values]
    present = [number for number in numbers if number is not None]
    places = max([DECIMAL_PLACES[column.type], *(-int(number.as_tuple().exponent) for number in present)])
    whole = max((number.adjusted() + 1 for number in present), default=0)
    if max(whole, 0) + places > DIGITS:
        # No decimal type holds it, and rounding would publish a number that is not printed.
        return pa.array([None if number is None else f"{number:f}" for number in numbers], pa.string())
    return pa.array(numbers, decimal_type(whole, places))


def decimal_type(whole: int, places: int) -> pa.DataType:
    """No wider than needed: DuckDB rounds where the types of two editions do not fit in one."""
    return pa.decimal128(min(DIGITS, max(whole, WHOLE_DIGITS) + places), places)
