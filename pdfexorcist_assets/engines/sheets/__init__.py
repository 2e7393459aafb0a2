"""The one exact reader of spreadsheets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pdfexorcist_assets.engines.sheets.delimited import delimited_rows
from pdfexorcist_assets.model.document import Document, Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.sheet import Sheet

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheets(document: Document, limits: Limits, encoding: str, decimal: str) -> Iterator[Sheet]:
    """`decimal` is the mark with which a workbook's stored numbers are written out."""
    with open(document.path, "rb") as file:
        is_workbook = file.read(4) in WORKBOOK_STARTS
    if is_workbook:
        from pdfexorcist_assets.engines.sheets.workbook import workbook_sheets

        sheets = workbook_sheets(document, limits, decimal)
    elif Path(document.path).suffix.lower() in (".csv", ".tsv"):
        sheets = iter([Sheet(1, "", delimited_rows(document, encoding))])
    else:
        raise UnreadableError(f"{document.name} is not a workbook. If it is text, give it the suffix .csv.")
    return (replace(sheet, rows=_limited(sheet.rows, document, limits)) for sheet in sheets)


def _limited(rows: Iterator[list[str]], document: Document, limits: Limits) -> Iterator[list[str]]:
    room = limits.workbook_cells
    for row in rows:
        room -= len(row) or 1
        if room < 0:
            raise too_many_cells(document, limits)
        yield row


def too_many_cells(document: Document, limits: Limits) -> UnreadableError:
    return UnreadableError(
        f"{document.name} has more than {limits.workbook_cells:,} cells, counting blanks between values. "
        "Split it, or raise the limit workbook_cells."
    )
