"""A copy of the published rows in PostgreSQL, when the environment names a database.

It follows the Parquet files, so it can hold nothing that they do not. A group is a schema.
"""

import hashlib
import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.codec import FORMAT_VERSION
from pdfexorcist_assets.store.formats import newer_format
from pdfexorcist_assets.store.places import Group, slug
from pdfexorcist_assets.store.records import load_records
from pdfexorcist_assets.store.sql import quoted

if TYPE_CHECKING:
    import pyarrow as pa

URL = "EXORCIST_DATABASE_URL"
LEDGER = "_documents"  # which files each document's rows came from; its comment is the format's version
FORMAT = "pdfexorcist-assets format "
SYSTEM_COLUMNS = frozenset({"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"})
NAME_BYTES = 63
BATCH_ROWS = 50_000
CONNECT_SECONDS = 10
LOCK_SECONDS = 60  # that a change of columns waits for a reader's open transaction


def mirror(group: Group, names: Sequence[str] | None = None) -> None:
    """Bring these documents, by default all, up to date: one transaction each."""
    if not os.environ.get(URL):
        return
    with _connected() as connection:
        with _transaction(connection, group) as cursor:
            _prepare(cursor, group)
        # Only documents that this data folder knows: another may publish to the same database.
        for name in load_records(group) if names is None else names:
            with _transaction(connection, group) as cursor:
                _replace(cursor, group, name)


@contextmanager
def _connected() -> Iterator[Any]:
    try:
        import psycopg2
    except ImportError:
        raise ExorcistError(f"{URL} is set, and needs the extra: pip install '.[postgres]'.") from None
    # SQLAlchemy's spelling of the address, which names a driver, is common in environments.
    url = re.sub(r"^postgresql\+\w+://", "postgresql://", os.environ[URL])
    try:
        with closing(psycopg2.connect(url, connect_timeout=CONNECT_SECONDS)) as connection:
            yield connection
    except psycopg2.Error as error:
        # An address that cannot be parsed is quoted in the error, with its password.
        cause = "it is no PostgreSQL address" if "invalid dsn" in str(error) else str(error).strip()
        raise ExorcistError(
            f"The database of {URL} is not up to date: {cause.splitlines()[0]}. Mend that, then run again."
        ) from None


@contextmanager
def _transaction(connection: Any, group: Group) -> Iterator[Any]:
    """One at a time in a group, whose schema is then the only one in reach."""
    with connection, connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(hashtext(%s)); "
            "SELECT set_config('search_path', %s, true), set_config('lock_timeout', %s, true)",
            [group.name, _name(group.name), f"{LOCK_SECONDS}s"],
        )
        yield cursor


def _prepare(cursor: Any, group: Group) -> None:
    cursor.execute("SELECT current_schema(), obj_description(to_regclass(%s), 'pg_class')", [LEDGER])
    schema, comment = cursor.fetchone()
    if schema is None:  # IF NOT EXISTS would need the right to create one, even where it is there
        cursor.execute(f"CREATE SCHEMA {_name(group.name)}")
    if comment is None:
        cursor.execute(
            f"CREATE TABLE IF NOT EXISTS {LEDGER} (_document text PRIMARY KEY, files text, tables text[]); "
            f"COMMENT ON TABLE {LEDGER} IS '{FORMAT}{FORMAT_VERSION}'"
        )
    elif (version := comment.removeprefix(FORMAT)).isdecimal() and int(version) > FORMAT_VERSION:
        raise newer_format(f"The schema {group.name} in the database of {URL}", int(version))


def _replace(cursor: Any, group: Group, document: str) -> None:
    paths = (table / f"{slug(document)}.parquet" for table in sorted(group.published.glob("*/")))
    files = {f"{_name(group.name)}.{_name(path.parent.name)}": path for path in paths if path.exists()}
    stamps = {table: [path.stat().st_size, path.stat().st_mtime_ns] for table, path in files.items()}
    cursor.execute(f"SELECT files, tables FROM {LEDGER} WHERE _document = %s", [document])
    before, tables = cursor.fetchone() or ("{}", [])
    present = [table for table in {*tables, *files} if _columns(cursor, table)]
    if before == repr(stamps) and len(present) == len(files):
        return
    for table in present:
        # A percent sign in a name must be doubled where a statement has parameters.
        cursor.execute(f"DELETE FROM {table.replace('%', '%%')} WHERE _document = %s", [document])
    for table, path in files.items():
        _copy(cursor, table, path)
    cursor.execute(f"DELETE FROM {LEDGER} WHERE _document = %s", [document])
    if files:
        cursor.execute(f"INSERT INTO {LEDGER} VALUES (%s, %s, %s)", [document, repr(stamps), list(files)])


def _copy(cursor: Any, table: str, file: Path) -> None:
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="all_valid")
    with pq.ParquetFile(file) as rows:
        types = {_column(field.name): _type(field.type) for field in rows.schema_arrow} | {'"_row"': "bigint"}
        _migrate(cursor, table, types)
        statement, done = f"COPY {table} ({', '.join(types)}) FROM STDIN (FORMAT csv, ENCODING 'UTF8')", 0
        for batch in rows.iter_batches(BATCH_ROWS):
            numbers = pa.array(range(done + 1, done + 1 + len(batch)), pa.int64())
            pyarrow.csv.write_csv(batch.append_column("_row", numbers), text := io.BytesIO(), options)
            text.seek(0)
            cursor.copy_expert(statement, text)
            done += len(batch)


def _migrate(cursor: Any, table: str, types: dict[str, str]) -> None:
    """Columns are added, and widened where their type has changed. None is ever dropped."""
    if not _columns(cursor, table):
        columns = ", ".join(f"{name} {kind}" for name, kind in types.items())
        cursor.execute(f"CREATE TABLE {table} ({columns}); CREATE INDEX ON {table} (_document)")
        # If somebody dropped it, the other documents must be copied again.
        cursor.execute(f"UPDATE {LEDGER} SET files = '' WHERE %s = ANY(tables)", [table])
    present = _columns(cursor, table)
    for name, kind in types.items():
        if name not in present:
            cursor.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind}")
        elif present[name] != kind:
            wider = "numeric" if {kind, present[name]} == {"bigint", "numeric"} else "text"
            if wider != present[name]:
                cursor.execute(f"ALTER TABLE {table} ALTER COLUMN {name} TYPE {wider}")


def _columns(cursor: Any, table: str) -> dict[str, str]:
    cursor.execute(
        "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute "
        "WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped",
        [table],
    )
    return {quoted(name): kind for name, kind in cursor.fetchall()}


def _type(kind: "pa.DataType") -> str:
    names = {"int": "bigint", "decimal": "numeric", "date": "date"}
    return next((name for prefix, name in names.items() if str(kind).startswith(prefix)), "text")


def _column(name: str) -> str:
    return _name(f"{name}_" if name in SYSTEM_COLUMNS else name)


def _name(name: str) -> str:
    """PostgreSQL would cut a long name, and two could then be one."""
    if len(name.encode()) > NAME_BYTES:
        mark = hashlib.sha256(name.encode()).hexdigest()[:8]
        name = f"{name.encode()[: NAME_BYTES - 9].decode(errors='ignore')}_{mark}"
    return quoted(name)
