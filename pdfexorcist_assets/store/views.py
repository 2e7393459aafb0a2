"""The queries that make a group's published files into tables."""

import glob
import hashlib
from collections.abc import Callable, Collection
from pathlib import Path

from pdfexorcist_assets.store import revisions
from pdfexorcist_assets.store.atomic import replacing
from pdfexorcist_assets.store.column_types import OWN_FILES, StoredType, conflicts, own_files
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.sql import literal, quoted

RESERVED_SCHEMAS = frozenset({"main", "temp", "system", "warehouse", "information_schema", "pg_catalog"})
ROW_NUMBER = "file_row_number"  # DuckDB's name for it, which no column of a file may have


def schema_name(group: str) -> str:
    return f"{group}_" if group.lower() in RESERVED_SCHEMAS else group


def group_views(
    group: Group, types_of: Callable[[Path], Collection[StoredType]], spare: Path, scratch: Path | None = None
) -> dict[str, str]:
    """The query of each view in a group's schema. Files that they need are written to `spare`."""
    views = {
        table.name: _rows(table, types_of(table), spare, scratch)
        for table in sorted(group.published.resolve().glob("[!.]*/"))
        if any(own_files(table))
    }
    taken = {name.lower() for name in views}
    keyings = {table: keying for table, keying in revisions.load_keyings(group).items() if table in views}
    for table, keying in keyings.items():
        rows = f"{quoted(schema_name(group.name))}.{quoted(table)}"
        for kind, query in (("latest", revisions.latest), ("revisions", revisions.revisions)):
            names = [f"{table}_{kind}", kind] if len(keyings) == 1 else [f"{table}_{kind}"]
            views |= {name: query(rows, keying) for name in names if name.lower() not in taken}
    return views


def pattern(folder: Path, files: str) -> str:
    return literal(f"{glob.escape(folder.as_posix())}/{files}")


def _rows(table: Path, types: Collection[StoredType], spare: Path, scratch: Path | None) -> str:
    files, casts = pattern(table, OWN_FILES), ""
    if common := conflicts(types):
        files = f"[{files}, {pattern(spare, _text_columns(common, spare, scratch))}]"
        replaced = ", ".join(f"{quoted(name)}::{kind} AS {quoted(name)}" for name, kind in common.items())
        casts = f" REPLACE ({replaced})"
    source = f"read_parquet({files}, union_by_name = true, hive_partitioning = false"
    if any(found.column == ROW_NUMBER for found in types):
        row = "_row - min(_row) OVER (PARTITION BY _document) + 1"
        numbered = f"SELECT *, row_number() OVER () AS _row FROM {source})"
        return f"SELECT * EXCLUDE (_row){casts}, {row} AS _row FROM ({numbered})"
    numbered = f"{source}, {ROW_NUMBER} = true)"
    return f"SELECT * EXCLUDE ({ROW_NUMBER}){casts}, {ROW_NUMBER} + 1 AS _row FROM {numbered}"


def _text_columns(names: Collection[str], folder: Path, scratch: Path | None) -> str:
    """The name of a file with no rows. Read with the others, it makes DuckDB take these columns as text."""
    path = folder / f"{hashlib.sha256(repr(list(names)).encode()).hexdigest()[:16]}-parquet"
    if not path.exists():
        import pyarrow as pa

        from pdfexorcist_assets.store.catalog import write_parquet

        with replacing(path, durable=True, scratch=scratch) as partial:
            write_parquet(partial, pa.schema((name, pa.string()) for name in names).empty_table())
    return path.name
