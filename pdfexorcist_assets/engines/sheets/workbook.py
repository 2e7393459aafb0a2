"""xlsx, xls and ods, through calamine."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pdfexorcist_assets.engines.archives import require_modest
from pdfexorcist_assets.engines.sheets import too_many_cells
from pdfexorcist_assets.engines.sheets.extent import spanned_cells
from pdfexorcist_assets.engines.sheets.formats import Readers, cell_readers, is_zipped
from pdfexorcist_assets.engines.sheets.stored import stored_text
from pdfexorcist_assets.model.document import Document, Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.sheet import UNTOLD, Sheet, address
from pdfexorcist_assets.model.verdict import Problem

XML_BYTES_A_CELL = 100  # twice what Excel writes
MEMORY_A_BYTE = 5  # bytes that reading takes for each of a sheet's XML


def workbook_sheets(document: Document, limits: Limits, decimal: str) -> Iterator[Sheet]:
    """Hidden sheets are left out, as hidden text is."""
    try:
        if is_zipped(document.path):
            _require_room(document, limits)
        # By content, since a suffix is often that of another format.
        with open(document.path, "rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        readers = cell_readers(document.path)
        for index, about in enumerate(book.sheets_metadata):
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_index(index)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.workbook_cells:
                raise too_many_cells(document, limits)
            problems: list[Problem] = []
            untold = partial(_report, problems, index + 1, about.name)
            rows = _rows(sheet, readers.get(about.name, {}), decimal, untold)
            yield Sheet(index + 1, about.name, rows, dict(sheet.merged_cell_ranges or ()), problems)
    except PasswordError:
        raise UnreadableError(f"{document.name} has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, ParseError, zlib.error, EOFError) as error:
        if "Cell limit exceeded" in str(error):
            raise UnreadableError(
                f"{document.name} spans more cells than a workbook's reader can hold. Save it as CSV."
            ) from None
        raise UnreadableError(
            f"{document.name} cannot be opened as a workbook ({error}). It is damaged, or has a password: "
            "get a new copy."
        ) from None


def _require_room(document: Document, limits: Limits) -> None:
    with zipfile.ZipFile(document.path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist() if member.filename.endswith("xml"))
        if unpacked > 1e6 + XML_BYTES_A_CELL * limits.workbook_cells:
            raise too_many_cells(document, limits)
        # Sheets are read one at a time.
        require_modest(
            archive, document.name, limits.memory_mb / MEMORY_A_BYTE, limits.memory_mb, "memory_mb"
        )
        if spanned_cells(archive) > limits.workbook_cells:
            raise too_many_cells(document, limits)


def _rows(
    sheet: CalamineSheet, readers: Readers, decimal: str, untold: Callable[[str, int, int], None]
) -> Iterator[list[str]]:
    stored = sheet.to_python(skip_empty_area=False)
    for index in range(max(len(stored), max(readers, default=-1) + 1)):
        values = stored[index] if index < len(stored) else []
        row = [value if type(value) is str else stored_text(value, decimal) for value in values]
        for col, read in readers.get(index, {}).items():
            if (text := read(values[col] if col < len(values) else "", decimal)) or col < len(row):
                row += [""] * (col + 1 - len(row))
                row[col] = text
            if text in UNTOLD:
                untold(text, index, col)
        yield row


def _report(problems: list[Problem], number: int, name: str, text: str, row: int, col: int) -> None:
    """The first cell of each kind stands for the others."""
    if all(problem.subject != text for problem in problems):
        message = f"{address(row, col)} of the sheet {name!r} has no value, since {UNTOLD[text]}"
        problems.append(Problem("untold_value", message, page=number, subject=text))
