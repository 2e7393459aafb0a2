"""A document's tables as they stand, as one file to download."""

import io
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from pdfexorcist_assets.export.files import write
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Column, Row, Table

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
    result = _with_contents(result) if format == "xlsx" else result
    with tempfile.TemporaryDirectory() as folder:
        paths = [
            p for p in write(result, format, Path(folder), stem, bom=True) if p.name != f"{stem}-review.csv"
        ]
        if len(paths) == 1:
            titled = format == "csv" and result.output[0].caption and not result.output[0].declared
            return paths[0].name if titled else f"{stem}.{format}", paths[0].read_bytes()
        with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in paths:
                archive.write(path, path.name)
        return f"{stem}.zip", out.getvalue()


def _with_contents(result: Result) -> Result:
    """A worksheet's name is too short for a title, so a last one lists them."""
    if not any(table.caption for table in result.output if not table.declared):
        return result
    listed = enumerate(result.output, 1)
    rows = tuple(Row(t.rows[0].page, (None,) * 3, (n, t.name, t.caption)) for n, t in listed if t.rows)
    contents = Table("_titles", (Column("sheet", "int"), Column("name"), Column("title")), rows)
    return replace(result, output=(*result.output, contents))
