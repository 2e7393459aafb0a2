"""A copy of the published rows in PostgreSQL, when the environment names a database.

It follows the Parquet files, so it can hold nothing that they do not. A group is a schema.
"""

import hashlib
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import Group, slug
from pdfexorcist_assets.store.records import load_records
from pdfexorcist_assets.store.revisions import quoted

if TYPE_CHECKING:
    import pyarrow as pa

URL = "EXORCIST_DATABASE_URL"
LEDGER = "_documents"  # which files each document's rows came from; its comment is the format's version
FORMAT = "pdfexorcist-assets format 1"
NAME_BYTES = 63
BATCH_ROWS = 50_000
CONNECT_SECONDS = 10


def mirror(group: Group, names: Sequence[str] | None = None) -> None:
    """Bring these documents, by default all, up to date: one transaction each. Raises OSError."""
    if not os.environ.get(URL):
        return
    schema = _name(group.name)
    with _connected() as connection:
        with connection, connection.cursor() as cursor:
            _lock(cursor, schema)
            cursor.execute("SELECT to_regclass(%s)", [f"{schema}.{LEDGER}"])
            if cursor.fetchone()[0] is None:
                cursor.execute(
                    f"CREATE SCHEMA IF NOT EXISTS {schema}; "
                    f"CREATE TABLE {schema}.{LEDGER} (_document text PRIMARY KEY, files text, "
                    "tables text[]); "
                    f"COMMENT ON TABLE {schema}.{LEDGER} IS '{FORMAT}'"
                )
        # Only documents that this data folder knows: another may publish to the same database.
        for name in load_records(group) if names is None else names:
            with connection, connection.cursor() as cursor:
                _lock(cursor, schema)
                _replace(cursor, schema, name, sorted(group.published.glob(f"*/{slug(name)}.parquet")))


@contextmanager
def _connected() -> Iterator[Any]:
    try:
        import psycopg2
    except ImportError:
        raise ExorcistError(f"{URL} is set, and needs the extra: pip install '.[postgres]'") from None
    # SQLAlchemy's spelling of the address, which names a driver, is common in environments.
    url = os.environ[URL].replace("+psycopg2://", "://").replace("+psycopg://", "://")
    try:
        with closing(psycopg2.connect(url, connect_timeout=CONNECT_SECONDS)) as connection:
            yield connection
    except psycopg2.Error as error:
        # An address that cannot be parsed is quoted in the error, with its password.
        cause = "it is no PostgreSQL address" if "invalid dsn" in str(error) else str(error).strip()
        raise OSError(f"the database of {URL} refused ({cause.splitlines()[0]})") from None


def _lock(cursor: Any, schema: str) -> None:
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [schema])


def _replace(cursor: Any, schema: str, document: str, files: Sequence[Path]) -> None:
    # A name may hold a percent sign, which must be doubled wherever a statement has parameters.
    ledger = f"{schema}.{LEDGER}".replace("%", "%%")
    stamp = repr([(file.parent.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    cursor.execute(f"SELECT files, tables FROM {ledger} WHERE _document = %s", [document])
    before, tables = cursor.fetchone() or ("[]", [])
    if before == stamp:
        return
    for table in {*tables, *(file.parent.name for file in files)}:
        if _columns(cursor, place := f"{schema}.{_name(table)}"):
            cursor.execute(f"DELETE FROM {place.replace('%', '%%')} WHERE _document = %s", [document])
    for file in files:
        _copy(cursor, f"{schema}.{_name(file.parent.name)}", file)
    cursor.execute(f"DELETE FROM {ledger} WHERE _document = %s", [document])
    if files:
        row = [document, stamp, [file.parent.name for file in files]]
        cursor.execute(f"INSERT INTO {ledger} VALUES (%s, %s, %s)", row)


def _copy(cursor: Any, table: str, file: Path) -> None:
    import pyarrow.csv
    import pyarrow.parquet as pq

    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="all_valid")
    with pq.ParquetFile(file) as rows:
        _migrate(cursor, table, rows.schema_arrow)
        columns = ", ".join(map(_name, rows.schema_arrow.names))
        for batch in rows.iter_batches(BATCH_ROWS):
            pyarrow.csv.write_csv(batch, text := io.BytesIO(), options)
            text.seek(0)
            cursor.copy_expert(f"COPY {table} ({columns}) FROM STDIN (FORMAT csv, ENCODING 'UTF8')", text)


def _migrate(cursor: Any, table: str, schema: "pa.Schema") -> None:
    """Columns are added, and widened where their type has changed. None is ever dropped."""
    if not _columns(cursor, table):
        cursor.execute(f"CREATE TABLE {table} (_document text NOT NULL); CREATE INDEX ON {table} (_document)")
    present = _columns(cursor, table)
    for field in schema:
        name, kind = _name(field.name), _type(field.type)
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
    names = {"int": "bigint", "decimal": "numeric", "date": "date", "bool": "boolean"}
    return next((name for prefix, name in names.items() if str(kind).startswith(prefix)), "text")


def _name(name: str) -> str:
    """PostgreSQL would cut a long name, and two could then be one."""
    if len(name.encode()) > NAME_BYTES:
        mark = hashlib.sha256(name.encode()).hexdigest()[:8]
        name = f"{name.encode()[: NAME_BYTES - 9].decode(errors='ignore')}_{mark}"
    return quoted(name)
