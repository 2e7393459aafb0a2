"""xlsx, xls and ods, through calamine."""

import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pdfexorcist_assets.engines.sheets import too_many_cells
from pdfexorcist_assets.engines.sheets.extent import spanned_cells
from pdfexorcist_assets.engines.sheets.formats import Marks, read_marks
from pdfexorcist_assets.engines.sheets.stored import stored_text
from pdfexorcist_assets.model.document import Document, Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.sheet import Sheet

XML_BYTES_A_CELL = 100  # twice what Excel writes


def workbook_sheets(document: Document, limits: Limits, decimal: str) -> Iterator[Sheet]:
    """Hidden sheets are left out, as hidden text is."""
    try:
        if zipfile.is_zipfile(document.path):
            with zipfile.ZipFile(document.path) as archive:
                unpacked = sum(
                    member.file_size for member in archive.infolist() if member.filename.endswith("xml")
                )
                most = limits.workbook_cells
                if unpacked > 1e6 + XML_BYTES_A_CELL * most or spanned_cells(archive) > most:
                    raise too_many_cells(document, limits)
        # By content, since a suffix is often that of another format.
        with open(document.path, "rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        marks = read_marks(document.path)
        for index, about in enumerate(book.sheets_metadata):
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_index(index)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.workbook_cells:
                raise too_many_cells(document, limits)
            rows = _rows(sheet, marks.get(about.name, {}), decimal)
            yield Sheet(index + 1, about.name, rows, dict(sheet.merged_cell_ranges or ()))
    except PasswordError:
        raise UnreadableError(f"{document.name} has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, ParseError, zlib.error) as error:
        if "Cell limit exceeded" in str(error):
            raise UnreadableError(
                f"{document.name} spans more cells than a workbook's reader can hold. Save it as CSV."
            ) from None
        raise UnreadableError(
            f"{document.name} cannot be opened as a workbook ({error}). It is damaged, or has a password: "
            "get a new copy."
        ) from None


def _rows(sheet: CalamineSheet, marks: Marks, decimal: str) -> Iterator[list[str]]:
    stored = sheet.to_python(skip_empty_area=False)
    for index in range(max(len(stored), max(marks, default=-1) + 1)):
        values = stored[index] if index < len(stored) else []
        row = [value if type(value) is str else stored_text(value, decimal) for value in values]
        for col, mark in marks.get(index, {}).items():
            if mark.startswith("#"):
                row += [""] * (col + 1 - len(row))
                row[col] = mark
            elif col < len(values):
                row[col] = stored_text(values[col], decimal, mark)
        yield row
