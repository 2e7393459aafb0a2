"""A document's tables as they stand, as one file to download."""

import io
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from pdfexorcist_assets.export.files import write
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table

MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}


def packed(result: Result, format: str) -> tuple[str, bytes]:
    """The file's name and content. Several tables as CSV come in a zip."""
    if format not in ("csv", "xlsx"):
        raise UsageError("The format must be csv or xlsx.")
    if not result.output:
        raise UsageError("There is no table to download.")
    # A file travels without its page, so the name must say that it was not cleared.
    stem = Path(result.voted.document.name).stem + ("" if result.verdict.route == "publish" else "-unchecked")
    with tempfile.TemporaryDirectory() as folder:
        paths = [
            p for p in write(result, format, Path(folder), stem, bom=True) if p.name != f"{stem}-review.csv"
        ]
        if len(paths) == 1:
            return f"{stem}.{format}", paths[0].read_bytes()
        with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in paths:
                archive.write(path, path.name)
        return f"{stem}.zip", out.getvalue()


def joined(result: Result) -> Result:
    """Tables with the same headers on different pages become one, in which `_page` tells them apart.

    That is what a person expects of an area that they repeat, even where each page starts afresh.
    """
    tables: list[Table] = []
    for table in result.output:
        at = next((at for at, other in enumerate(tables) if _follows(table, other)), None)
        if at is None:
            tables.append(table)
        else:
            tables[at] = replace(tables[at], rows=tables[at].rows + table.rows)
    return replace(result, output=tuple(tables))


def _follows(table: Table, other: Table) -> bool:
    names, others = ([column.name for column in own.columns] for own in (table, other))
    return names == others and bool(table.rows and other.rows) and table.rows[0].page > other.rows[-1].page
