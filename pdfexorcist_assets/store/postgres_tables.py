"""One Parquet file into its PostgreSQL table, within what PostgreSQL can hold."""

import hashlib
import io
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.store.sql import quoted

if TYPE_CHECKING:
    import pyarrow as pa

LEDGER = "_documents"  # which files each document's rows came from; its comment is the format's version
SYSTEM_COLUMNS = frozenset({"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"})
NAME_BYTES = 63
BATCH_ROWS = 50_000
TOO_WIDE = ("54000", "54011")  # the codes of a row past 8,160 bytes, and of a table past 1,600 columns
PART_COLUMNS = 250  # always fit in a row: a value that stays in it takes at most 32 bytes
KEY = {'"_document"': "text", '"_row"': "bigint"}  # in every part of a table


def schema_of(group: str) -> str:
    """PostgreSQL keeps the prefix pg_ for itself."""
    return _name(f"_{group}" if group.startswith("pg_") else group)


def table_of(group: str, table: str) -> str:
    return f"{schema_of(group)}.{_name(table)}"


def copy_rows(cursor: Any, group: str, file: Path) -> list[str]:
    """The tables written to. One that proves too wide goes on in `<table>__2` and so on."""
    import pyarrow.parquet as pq

    def parts() -> Iterator[str]:
        return (table_of(group, file.parent.name + f"__{n}" * (n > 1)) for n in count(1))

    if pq.read_metadata(file).num_columns + len(columns_of(cursor, next(parts()))) <= PART_COLUMNS:
        return _copy(cursor, file, parts(), split=False)
    cursor.execute("SAVEPOINT whole")
    try:
        return _copy(cursor, file, parts(), split=False)
    except Exception as error:
        if getattr(error, "pgcode", None) not in TOO_WIDE:
            raise
    cursor.execute("ROLLBACK TO SAVEPOINT whole")
    _split(cursor, parts())
    return _copy(cursor, file, parts(), split=True)


def columns_of(cursor: Any, table: str) -> dict[str, str]:
    cursor.execute(
        "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute "
        "WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
        [table],
    )
    return {quoted(name): kind for name, kind in cursor.fetchall()}


def _copy(cursor: Any, file: Path, parts: Iterator[str], split: bool) -> list[str]:
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="all_valid")
    with pq.ParquetFile(file) as rows:
        types = {_column(field.name): _type(field.type) for field in rows.schema_arrow} | KEY
        placed, done = _placed(cursor, list(types), parts, split), 0
        for table, names in placed.items():
            _migrate(cursor, table, {name: types[name] for name in names})
        for batch in rows.iter_batches(BATCH_ROWS):
            numbers = pa.array(range(done + 1, done + 1 + len(batch)), pa.int64())
            columns = dict(zip(types, (*map(_copyable, batch.columns), numbers), strict=True))
            for table, names in placed.items():
                pyarrow.csv.write_csv(pa.table({n: columns[n] for n in names}), text := io.BytesIO(), options)
                text.seek(0)
                statement = f"COPY {table} ({', '.join(names)}) FROM STDIN (FORMAT csv, ENCODING 'UTF8')"
                cursor.copy_expert(statement, text)
            done += len(batch)
    return list(placed)


def _placed(cursor: Any, names: list[str], parts: Iterator[str], split: bool) -> dict[str, list[str]]:
    """The columns for each part. A column stays in the part that has it."""
    first, second = next(parts), next(parts)
    present = {first: columns_of(cursor, first), second: columns_of(cursor, second)}
    if not (split or present[second]):
        return {first: names}
    while all(present.values()):
        part = next(parts)
        present[part] = columns_of(cursor, part)
    for name in names:
        if name not in KEY and not any(name in columns for columns in present.values()):
            roomy = (columns for columns in present.values() if len(columns.keys() - KEY) < PART_COLUMNS)
            if (columns := next(roomy, None)) is None:
                columns = present[next(parts)] = {}
            columns[name] = ""
    return {table: [n for n in names if n in own or n in KEY] for table, own in present.items() if own}


def _split(cursor: Any, parts: Iterator[str]) -> None:
    """Moves the columns past the first part's, with their values."""
    table = next(parts)
    names = [name for name in columns_of(cursor, table) if name not in KEY]
    for start in range(PART_COLUMNS, len(names), PART_COLUMNS):
        part, moved = next(parts), names[start : start + PART_COLUMNS]
        cursor.execute(
            f"CREATE TABLE {part} AS SELECT {', '.join([*moved, *KEY])} FROM {table}; "
            f"CREATE INDEX ON {part} (_document); ALTER TABLE {table} DROP {', DROP '.join(moved)}"
        )
        cursor.execute(
            f"UPDATE {LEDGER} SET tables = tables || %s::text WHERE %s = ANY(tables)", [part, table]
        )


def _migrate(cursor: Any, table: str, types: dict[str, str]) -> None:
    """Columns are added, and widened where their type has changed. None is ever dropped."""
    if not columns_of(cursor, table):
        columns = ", ".join(f"{name} {kind}" for name, kind in types.items())
        cursor.execute(f"CREATE TABLE {table} ({columns}); CREATE INDEX ON {table} (_document)")
        # If somebody dropped it, the other documents must be copied again.
        cursor.execute(f"UPDATE {LEDGER} SET files = '' WHERE %s = ANY(tables)", [table])
    present = columns_of(cursor, table)
    for name, kind in types.items():
        if name not in present:
            cursor.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind}")
        elif present[name] != kind:
            wider = "numeric" if {kind, present[name]} == {"bigint", "numeric"} else "text"
            if wider != present[name]:
                cursor.execute(f"ALTER TABLE {table} ALTER COLUMN {name} TYPE {wider}")


def _copyable(column: "pa.Array") -> "pa.Array":
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_string(column.type):
        return pc.replace_substring(column, "\0", "\ufffd")  # which no text in PostgreSQL can hold
    if not pa.types.is_decimal(column.type):
        return column
    # Arrow writes 0E-10, which a column that was widened to text would keep.
    texts = column.cast(pa.string())
    scientific = pc.match_substring(texts, "E").fill_null(False)
    plain = pa.array([f"{number:f}" for number in column.filter(scientific).to_pylist()], pa.string())
    return pc.replace_with_mask(texts, scientific, plain)


def _type(kind: "pa.DataType") -> str:
    names = {"int": "bigint", "decimal": "numeric", "date": "date", "bool": "boolean"}
    return next((name for prefix, name in names.items() if str(kind).startswith(prefix)), "text")


def _column(name: str) -> str:
    return _name(f"{name}_" if name in SYSTEM_COLUMNS else name)


def _name(name: str) -> str:
    """PostgreSQL would cut a long name, and two could then be one."""
    if len(name.encode()) > NAME_BYTES:
        mark = hashlib.sha256(name.encode()).hexdigest()[:8]
        name = f"{name.encode()[: NAME_BYTES - 9].decode(errors='ignore')}_{mark}"
    return quoted(name)
