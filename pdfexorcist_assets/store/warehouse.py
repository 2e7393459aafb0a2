"""warehouse.duckdb: views over the published Parquet files, and no data of its own.

The file is built aside and then moved into place, so a reader who holds it open never blocks a run.
"""

import glob
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pdfexorcist_assets.store import revisions
from pdfexorcist_assets.store.atomic import replacing, write_bytes
from pdfexorcist_assets.store.codec import FORMAT_VERSION
from pdfexorcist_assets.store.places import CATALOG, Group, published_folder, warehouse_path
from pdfexorcist_assets.store.sql import quoted

OWN_VIEWS = ("documents", "checks", "cells")
RESERVED_SCHEMAS = frozenset({"main", "temp", "system", "warehouse", "information_schema", "pg_catalog"})

# DuckDB refuses a pattern that matches no file, so a view whose rows are all gone keeps this one, which has
# columns and no rows. It matches the views' `*parquet`, and nobody else's `*.parquet`.
NO_ROWS = "_empty-parquet"


def refresh(data: Path, scratch: Path) -> None:
    """Rebuilds the views if the tables, their keys or the data folder's place have changed."""
    root = published_folder(data).resolve()
    script = "\n".join([f"-- format {FORMAT_VERSION}", *_statements(data, root), ""]).encode()
    built_from = root / CATALOG / "views.sql"
    warehouse = warehouse_path(data)
    if warehouse.exists() and built_from.exists() and built_from.read_bytes() == script:
        return
    built_from.unlink(missing_ok=True)
    _build(root, warehouse, script.decode(), scratch)
    write_bytes(built_from, script, scratch=scratch)


def schema_name(group: str) -> str:
    return f"{group}_" if group.lower() in RESERVED_SCHEMAS else group


def _build(root: Path, warehouse: Path, script: str, scratch: Path) -> None:
    import duckdb

    from pdfexorcist_assets.store.catalog import SCHEMAS, write_parquet

    for view in OWN_VIEWS:
        with replacing(root / CATALOG / view / "_" / NO_ROWS, scratch=scratch) as partial:
            write_parquet(partial, SCHEMAS[view].empty_table())
    with replacing(warehouse, durable=True, scratch=scratch) as partial:
        try:
            with duckdb.connect(partial, config={"autoinstall_known_extensions": False}) as connection:
                connection.execute(script)
        except duckdb.Error as error:
            raise OSError(f"{warehouse} cannot be built: {error}") from error
        # A log left by a reader who wrote to the old file would be replayed on the new one.
        warehouse.with_name(f"{warehouse.name}.wal").unlink(missing_ok=True)


def _statements(data: Path, root: Path) -> Iterator[str]:
    for view in OWN_VIEWS:
        files = _pattern(root / CATALOG / view, "*/*parquet")
        yield f"CREATE VIEW {view} AS FROM read_parquet({files}, hive_partitioning = false);"
    groups = {
        schema_name(folder.name): _views(Group(data, folder.name), folder)
        for folder in sorted(root.glob("[!_.]*/"))
    }
    uses = Counter(name.lower() for views in groups.values() for name in views)
    for schema, views in groups.items():
        for name, query in views.items():
            view = f"{quoted(schema)}.{quoted(name)}"
            yield f"CREATE SCHEMA IF NOT EXISTS {quoted(schema)};"
            yield f"CREATE OR REPLACE VIEW {view} AS {query};"
            if uses[name.lower()] == 1 and name.lower() not in OWN_VIEWS:
                yield f"CREATE VIEW {quoted(name)} AS FROM {view};"


def _views(group: Group, folder: Path) -> dict[str, str]:
    """The query of each view in a group's schema."""
    views = {
        table.name: "SELECT * EXCLUDE (file_row_number), file_row_number + 1 AS _row "
        f"FROM read_parquet({_pattern(table, '*parquet')}, "
        "union_by_name = true, file_row_number = true, hive_partitioning = false)"
        for table in sorted(folder.glob("*/"))
        if _has_files(table)
    }
    taken = {name.lower() for name in views}
    keyings = {table: keying for table, keying in revisions.load_keyings(group).items() if table in views}
    for table, keying in keyings.items():
        rows = f"{quoted(schema_name(group.name))}.{quoted(table)}"
        for kind, query in (("latest", revisions.latest), ("revisions", revisions.revisions)):
            names = [f"{table}_{kind}", kind] if len(keyings) == 1 else [f"{table}_{kind}"]
            views |= {name: query(rows, keying) for name in names if name.lower() not in taken}
    return views


def _has_files(table: Path) -> bool:
    """Asked at every publication, so it must not list a large folder as `glob` does."""
    with os.scandir(table) as entries:
        return any(entry.name.endswith("parquet") for entry in entries)


def _pattern(folder: Path, files: str) -> str:
    return "'" + f"{glob.escape(folder.as_posix())}/{files}".replace("'", "''") + "'"
