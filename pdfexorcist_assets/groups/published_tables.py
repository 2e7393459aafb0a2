"""A group's published tables, as the warehouse's views find them on disk."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.table import FIELDS_TABLE
from pdfexorcist_assets.store.column_types import NO_ROWS, conflicts, own_files, stored_types
from pdfexorcist_assets.store.places import HISTORY, Group, published_folder

if TYPE_CHECKING:
    import pyarrow as pa

SQL_TYPES = {
    "string": "VARCHAR",
    "int64": "BIGINT",
    "int32": "INTEGER",
    "bool": "BOOLEAN",
    "date32[day]": "DATE",
}


@dataclass(frozen=True, slots=True)
class TableFiles:
    folder: Path
    names: tuple[str, ...]  # one for each document
    version: str  # changes when its rows do: a rerun that gives the same bytes touches no file


def table_names(group: Group, recipe: Recipe | None) -> list[str]:
    """Those that are published, and those that the recipe will give."""
    declared = [*recipe.tables, *([FIELDS_TABLE] if recipe.fields else [])] if recipe else []
    folders = {group.table_file(table, "").split("/")[1] for table in declared}
    return sorted(folders | _folders(group.published))


def table_files(group: Group) -> dict[str, TableFiles]:
    """Of each table that has ever had rows."""
    ever = _folders(group.published) | _folders(published_folder(group.data) / HISTORY / group.name)
    return {name: _files(group.published / name) for name in sorted(ever)}


def contents(table: TableFiles) -> tuple[int, dict[str, str]]:
    """The number of its rows, and the SQL type of each column."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows, last = 0, None
    types: dict[str, set[pa.DataType]] = {}
    for name in table.names or (NO_ROWS,):
        with suppress(OSError, pa.ArrowInvalid):  # it has just been withdrawn, or the next run mends it
            footer = pq.read_metadata(table.folder / name)
            rows += footer.num_rows
            if last is None or not footer.schema.equals(last):
                last = footer.schema
                for field in last.to_arrow_schema():
                    types.setdefault(field.name, set()).add(field.type)
    columns = {name: _sql_type(kinds) for name, kinds in types.items()}
    if any(len(kinds) > 1 for kinds in types.values()):
        special = conflicts(stored_types(table.folder))
        columns = {name: special.get(name.lower(), kind).replace(" ", "") for name, kind in columns.items()}
    return rows, columns | {"_row": "BIGINT"} if columns else {}


def _sql_type(kinds: "set[pa.DataType]") -> str:
    """Editions may differ: numbers then take the widest type, and any other mixture is text."""
    import pyarrow as pa

    schemas = [pa.schema([("column", kind)]) for kind in kinds]
    try:
        kind = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return "VARCHAR"
    if pa.types.is_decimal(kind):
        return f"DECIMAL({kind.precision},{kind.scale})"
    return SQL_TYPES.get(str(kind), str(kind).upper())


def _folders(parent: Path) -> set[str]:
    return {path.name for path in parent.glob("[!.]*/")} - {"_replaced"}


def _files(folder: Path) -> TableFiles:
    stamps = []
    with suppress(FileNotFoundError):
        for name in set(own_files(folder)) - {NO_ROWS}:
            with suppress(FileNotFoundError):
                stat = os.stat(f"{folder}/{name}")
                stamps.append((name, stat.st_size, stat.st_mtime_ns))
    stamps.sort()
    return TableFiles(folder, tuple(name for name, _, _ in stamps), digest(repr(stamps).encode()))
