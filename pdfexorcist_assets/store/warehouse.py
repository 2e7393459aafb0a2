"""warehouse.duckdb: views over the published Parquet files, and no data of its own.

The file is built aside and then moved into place, so a reader who holds it open never blocks a run.
"""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.store.atomic import replacing, write_bytes
from pdfexorcist_assets.store.codec import FORMAT_VERSION
from pdfexorcist_assets.store.column_types import NO_ROWS, OWN_FILES, StoredType, remembered_types
from pdfexorcist_assets.store.places import CATALOG, Group, published_folder, slug, warehouse_path
from pdfexorcist_assets.store.sql import literal, quoted
from pdfexorcist_assets.store.views import group_views, pattern, schema_name

if TYPE_CHECKING:
    import duckdb

OWN_VIEWS = ("documents", "checks", "cells")
OLDEST_DUCKDB = "v1.0.0"  # that opens the file


class NamedQuery(NamedTuple):
    schema: str
    name: str
    query: str


def refresh(data: Path, scratch: Path, changed: Collection[str] = ()) -> None:
    """Rebuilds the views if the tables, their keys, their types or the data folder's place have changed.

    `changed` has the paths, below _published, of the files that were just written or removed.
    """
    root = published_folder(data).resolve()
    views = list(_views(data, root, scratch, changed))
    lines = [f"-- format {FORMAT_VERSION}, for DuckDB {OLDEST_DUCKDB}", *map(_statement, views), ""]
    script, built_from = "\n".join(lines).encode(), root / CATALOG / "views.sql"
    warehouse = warehouse_path(data)
    if warehouse.exists() and built_from.exists() and built_from.read_bytes() == script:
        return
    built_from.unlink(missing_ok=True)
    if _build(root, warehouse, views, scratch):
        write_bytes(built_from, script, scratch=scratch)


def connect() -> "duckdb.DuckDBPyConnection":
    """To a database in memory, which downloads nothing."""
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    # A schema cannot share a database's name, and no group's starts with an underscore.
    return connection.execute("ATTACH ':memory:' AS _memory; USE _memory; DETACH memory")


def create_view(connection: "duckdb.DuckDBPyConnection", view: NamedQuery) -> bool:
    """One that cannot be made, as over a damaged file, says why when it is asked. Then it returns false."""
    import duckdb

    try:
        connection.execute(_statement(view))
    except duckdb.Error as error:
        cause = (
            f"{view.name} cannot be read: {str(error).splitlines()[0]}. `exorcist run` mends its own files."
        )
        connection.execute(_statement(view._replace(query=f"SELECT 1 WHERE error({literal(cause)})")))
        return False
    return True


def _statement(view: NamedQuery) -> str:
    schema, name = quoted(view.schema), quoted(view.name)
    return f"CREATE SCHEMA IF NOT EXISTS {schema}; CREATE OR REPLACE VIEW {schema}.{name} AS {view.query};"


def _build(root: Path, warehouse: Path, views: list[NamedQuery], scratch: Path) -> bool:
    """Whether it is whole. If not, the next publication tries again."""
    import duckdb

    from pdfexorcist_assets.store.catalog import SCHEMAS, write_parquet

    for name in OWN_VIEWS:
        with replacing(root / CATALOG / name / "_" / NO_ROWS, scratch=scratch) as partial:
            write_parquet(partial, SCHEMAS[name].empty_table())
    try:
        with replacing(warehouse, durable=True, scratch=scratch) as partial:
            with connect() as connection:
                options = f"STORAGE_VERSION '{OLDEST_DUCKDB}'"
                connection.execute(f"ATTACH {literal(str(partial))} AS _new ({options}); USE _new")
                made = [create_view(connection, view) for view in views]
                connection.execute("CHECKPOINT")
            # A log left by a reader who wrote to the old file would be replayed on the new one.
            warehouse.with_name(f"{warehouse.name}.wal").unlink(missing_ok=True)
    except duckdb.Error as error:
        raise OSError(f"{warehouse} cannot be built: {error}") from error
    except PermissionError:
        if not warehouse.exists():
            raise
        # Windows replaces no file that is open. The old views go on showing the new rows.
        logging.getLogger(__name__).warning(
            "%s is open. Close it, and the next run renews its views.", warehouse
        )
        return False
    return all(made)


def _views(data: Path, root: Path, scratch: Path, changed: Collection[str]) -> Iterator[NamedQuery]:
    for name in OWN_VIEWS:
        files = pattern(root / CATALOG / name, f"*/{OWN_FILES}")
        yield NamedQuery("main", name, f"FROM read_parquet({files}, hive_partitioning = false)")

    def types_of(table: Path) -> Collection[StoredType]:
        place = PurePosixPath(table.parent.name, table.name)
        own = [path.name for path in map(PurePosixPath, changed) if path.parent == place]
        memory = data / "_work" / "column_types" / slug(str(place))
        return remembered_types(table, memory, [*own, NO_ROWS] if own else ())

    groups = {
        schema_name(folder.name): group_views(
            Group(data, folder.name), types_of, root / CATALOG / "texts", scratch
        )
        for folder in sorted(root.glob("[!_.]*/"))
    }
    uses = Counter(name.lower() for views in groups.values() for name in views)
    for schema, views in groups.items():
        for name, query in views.items():
            yield NamedQuery(schema, name, query)
            if uses[name.lower()] == 1 and name.lower() not in OWN_VIEWS:
                yield NamedQuery("main", name, f"FROM {quoted(schema)}.{quoted(name)}")
