"""The one exact reader of spreadsheets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pdfexorcist_assets.engines.sheets.delimited import delimited_sheet
from pdfexorcist_assets.model.document import TEXT_SUFFIXES, WORKBOOK_STARTS, Document, Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.sheet import Sheet

START_BYTES = 65_536
MARKUP_STARTS = (
    b"<!doctype",
    b"<!--",
    b"<html",
    b"<head",
    b"<meta",
    b"<style",
    b"<table",
    b"<?xml",
    b"mime-version:",
)


def read_sheets(document: Document, limits: Limits, encoding: str, decimal: str) -> Iterator[Sheet]:
    """`decimal` is the mark with which a workbook's stored numbers are written out."""
    with open(document.path, "rb") as file:
        start = file.read(START_BYTES)
    if start.startswith(WORKBOOK_STARTS):
        from pdfexorcist_assets.engines.sheets.workbook import workbook_sheets

        sheets = workbook_sheets(document, limits, decimal)
    elif fault := markup_fault(document.name, start):
        raise UnreadableError(fault)
    elif Path(document.path).suffix.lower() in TEXT_SUFFIXES:
        sheets = iter([delimited_sheet(document, encoding)])
    else:
        raise UnreadableError(f"{document.name} is not a workbook. If it is text, give it the suffix .csv.")
    return (replace(sheet, rows=_limited(sheet.rows, document, limits)) for sheet in sheets)


def markup_fault(name: str, start: bytes) -> str:
    """Web applications often send HTML or XML under a workbook's name, since Excel opens that too."""
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    if not text.startswith(MARKUP_STARTS):
        return ""
    if b"<table" in text or b"schemas-microsoft-com:office" in text:
        return (
            f"{name} is a table in HTML or XML under a spreadsheet's name. "
            "Open it in Excel or LibreOffice, and save it as .xlsx."
        )
    return f"{name} is a web page, not a table. Download the file again."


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
