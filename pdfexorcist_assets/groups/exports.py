"""A group's published tables, over all editions, as files for a spreadsheet."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from pdfexorcist_assets.export.sheets import save_csv, write_xlsx
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.atomic import replacing
from pdfexorcist_assets.store.column_types import stored_types
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.sql import NATURAL_NAME, quoted
from pdfexorcist_assets.store.views import group_views, schema_name
from pdfexorcist_assets.store.warehouse import NamedQuery, connect, create_view

BATCH_ROWS = 10_000


def export_group(
    group: Group, format: str, folder: Path, only: Sequence[str] = (), bom: bool = False
) -> list[Path]:
    if not group.published.is_dir():
        return []
    require_known_format(group.data)
    schema = schema_name(group.name)
    try:
        # Views of its own: whoever has warehouse.duckdb open holds a lock on it.
        with TemporaryDirectory() as spare, connect() as warehouse:
            views = group_views(group, stored_types, Path(spare))
            for name, query in views.items():
                create_view(warehouse, NamedQuery(schema, name, query))
            if (unknown := [name for name in only if name not in views]) and len(unknown) < len(only):
                raise ExorcistError(f"it has no table {unknown[0]}, only {', '.join(sorted(views))}.")
            wanted = only or sorted(path.name for path in group.published.iterdir())
            tables = {
                name: _rows(warehouse, f"{quoted(schema)}.{quoted(name)}") for name in wanted if name in views
            }
            if format == "xlsx" and tables:
                with replacing(path := folder / f"{group.name}.xlsx") as partial:
                    write_xlsx(tables, partial)
                return [path]
            paths = [folder / f"{group.name}.{name}.csv" for name in tables]
            for path, rows in zip(paths, tables.values(), strict=True):
                with replacing(path) as partial:
                    save_csv(rows, partial, bom)
            return paths
    except duckdb.Error as error:
        raise ExorcistError(f"the warehouse cannot be read: {error}") from None


def _rows(warehouse: duckdb.DuckDBPyConnection, view: str) -> Iterator[Sequence[object]]:
    columns = warehouse.sql(f"FROM {view}").columns
    order = f"{NATURAL_NAME}, _document, _row" if "_row" in columns else "ALL"
    found = warehouse.execute(f"FROM {view} ORDER BY {order}")
    yield columns
    while batch := found.fetchmany(BATCH_ROWS):
        for row in batch:
            yield [_trimmed(value) if isinstance(value, Decimal) else value for value in row]


def _trimmed(number: Decimal) -> Decimal:
    """Without the zeros that pad it to its column's fixed scale. `normalize` would round a long one."""
    text = f"{number:f}"
    return Decimal(text.rstrip("0").rstrip(".")) if "." in text else number
