"""warehouse.duckdb: views over the published Parquet files, and no data of its own.

The file is built aside and then moved into place, so a reader who holds it open never blocks a run.
"""

import glob
from collections import Counter
from pathlib import Path

from pdfexorcist_assets.store.atomic import replacing, write_bytes
from pdfexorcist_assets.store.codec import FORMAT_VERSION
from pdfexorcist_assets.store.places import CATALOG, published_folder, warehouse_path

OWN_VIEWS = ("documents", "checks", "cells")
RESERVED_SCHEMAS = frozenset({"main", "temp", "system", "warehouse", "information_schema", "pg_catalog"})

# DuckDB refuses a pattern that matches no file, so a view whose rows are all gone keeps this one, which has
# columns and no rows. It matches the views' `*parquet`, and nobody else's `*.parquet`.
NO_ROWS = "_empty-parquet"


def refresh(data: Path, scratch: Path) -> None:
    """Rebuilds the views if the set of tables, or the data folder's place, has changed."""
    root = published_folder(data).resolve()
    script = "\n".join([f"-- format {FORMAT_VERSION}", *_statements(root), ""]).encode()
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


def _statements(root: Path) -> list[str]:
    statements = [
        f"CREATE VIEW {view} AS FROM read_parquet({_pattern(root / CATALOG / view, '*/*parquet')}, "
        "hive_partitioning = false);"
        for view in OWN_VIEWS
    ]
    tables = [folder for folder in sorted(root.glob("[!_.]*/*/")) if any(folder.glob("*parquet"))]
    uses = Counter(folder.name.lower() for folder in tables)
    for folder in tables:
        schema, table = _quoted(schema_name(folder.parent.name)), _quoted(folder.name)
        statements += [
            f"CREATE SCHEMA IF NOT EXISTS {schema};",
            f"CREATE OR REPLACE VIEW {schema}.{table} AS "
            "SELECT * EXCLUDE (file_row_number), file_row_number + 1 AS _row "
            f"FROM read_parquet({_pattern(folder, '*parquet')}, "
            "union_by_name = true, file_row_number = true, hive_partitioning = false);",
        ]
        if uses[folder.name.lower()] == 1 and folder.name.lower() not in OWN_VIEWS:
            statements.append(f"CREATE VIEW {table} AS FROM {schema}.{table};")
    return statements


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _pattern(folder: Path, files: str) -> str:
    return "'" + f"{glob.escape(folder.as_posix())}/{files}".replace("'", "''") + "'"
