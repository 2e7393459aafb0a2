"""A copy of the published rows in PostgreSQL, when the environment names a database.

It follows the Parquet files, so it can hold nothing that they do not. A group is a schema.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.codec import FORMAT_VERSION
from pdfexorcist_assets.store.formats import newer_format
from pdfexorcist_assets.store.places import Group, slug
from pdfexorcist_assets.store.postgres_tables import LEDGER, columns_of, copy_rows, schema_of, table_of
from pdfexorcist_assets.store.records import load_records

URL = "EXORCIST_DATABASE_URL"
FORMAT = "pdfexorcist-assets format "
LOCKED = "55P03"  # the code of a wait for a lock that ran out
CONNECT_SECONDS = 10
LOCK_SECONDS = 60  # that a change of columns waits for a reader's open transaction


def mirror(group: Group, names: Sequence[str] | None = None) -> None:
    """Bring these documents up to date in one transaction, or by default all, in one each."""
    if not os.environ.get(URL):
        return
    with _connected() as connection:
        with _transaction(connection, group) as cursor:
            _prepare(cursor, group)
        # Only documents that this data folder knows: another may publish to the same database.
        refusals = []
        for together in [[name] for name in load_records(group)] if names is None else [names]:
            try:
                with _transaction(connection, group) as cursor:
                    for name in together:
                        _replace(cursor, group, name)
            except (connection.DataError, connection.IntegrityError, connection.OperationalError) as error:
                if connection.closed or error.pgcode == LOCKED:
                    raise
                refusals.append(error)  # of one document, which must not keep the others out
        if refusals:
            raise refusals[0]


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
            [group.name, schema_of(group.name), f"{LOCK_SECONDS}s"],
        )
        yield cursor


def _prepare(cursor: Any, group: Group) -> None:
    cursor.execute("SELECT current_schema(), obj_description(to_regclass(%s), 'pg_class')", [LEDGER])
    schema, comment = cursor.fetchone()
    if schema is None:  # IF NOT EXISTS would need the right to create one, even where it is there
        cursor.execute(f"CREATE SCHEMA {schema_of(group.name)}")
    if comment is None:
        cursor.execute(
            f"CREATE TABLE IF NOT EXISTS {LEDGER} (_document text PRIMARY KEY, files text, tables text[]); "
            f"COMMENT ON TABLE {LEDGER} IS '{FORMAT}{FORMAT_VERSION}'"
        )
    elif (version := comment.removeprefix(FORMAT)).isdecimal() and int(version) > FORMAT_VERSION:
        raise newer_format(f"The schema {group.name} in the database of {URL}", int(version))


def _replace(cursor: Any, group: Group, document: str) -> None:
    paths = (table / f"{slug(document)}.parquet" for table in sorted(group.published.glob("*/")))
    files = {table_of(group.name, path.parent.name): path for path in paths if path.exists()}
    stamps = {table: [path.stat().st_size, path.stat().st_mtime_ns] for table, path in files.items()}
    cursor.execute(f"SELECT files, tables FROM {LEDGER} WHERE _document = %s", [document])
    before, tables = cursor.fetchone() or ("{}", [])
    present = [table for table in {*tables, *files} if columns_of(cursor, table)]
    if before == repr(stamps) and len(present) == len(tables):
        return
    for table in present:
        # A percent sign in a name must be doubled where a statement has parameters.
        cursor.execute(f"DELETE FROM {table.replace('%', '%%')} WHERE _document = %s", [document])
    written = [table for path in files.values() for table in copy_rows(cursor, group.name, path)]
    cursor.execute(f"DELETE FROM {LEDGER} WHERE _document = %s", [document])
    if files:
        cursor.execute(f"INSERT INTO {LEDGER} VALUES (%s, %s, %s)", [document, repr(stamps), written])
