"""What calamine does not tell, and what changes a cell's meaning.

It gives an error as a blank, an uncalculated formula as a blank or 0, and every number without its format.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from io import StringIO
from xml.etree import ElementTree

from pdfexorcist_assets.engines.sheets.number_formats import Reader, fixed_reader, format_reader, shown_reader
from pdfexorcist_assets.engines.sheets.xlsx import xlsx_readers
from pdfexorcist_assets.model.sheet import UNCALCULATED

Readers = dict[int, dict[int, Reader]]  # by row and column, of the cells that are not read as they are stored
PlacedReader = tuple[str, int, int, Reader]  # with its sheet

ODS = "{urn:oasis:names:tc:opendocument:xmlns:"
# The record that names the author, as xlwt writes it. It stores an empty text as each formula's result.
XLWT_AUTHOR = b"\x5c\x00\x70\x00None "
AUTHOR_WITHIN_BYTES = 1024


def cell_readers(path: str) -> dict[str, Readers]:
    readers: dict[str, Readers] = defaultdict(lambda: defaultdict(dict))
    for sheet, row, col, reader in _zipped(path) if is_zipped(path) else _xls(path):
        readers[sheet][row][col] = reader
    return readers


def is_zipped(path: str) -> bool:
    """zipfile.is_zipfile also takes an .xls that Excel saved, for the theme that is zipped inside it."""
    with open(path, "rb") as file:
        return file.read(2) == b"PK"


def _zipped(path: str) -> Iterator[PlacedReader]:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "content.xml" in names:
            yield from _ods(archive.read("content.xml"))
        elif "xl/workbook.xml" in names:
            yield from xlsx_readers(archive)
        else:
            raise zipfile.BadZipFile(
                "it is an archive of another kind, or an .xlsb, which must be saved as .xlsx"
            )


def _xls(path: str) -> Iterator[PlacedReader]:
    import xlrd

    try:
        book = xlrd.open_workbook(path, formatting_info=True, logfile=StringIO(), ragged_rows=True)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise zipfile.BadZipFile(str(error)) from None
    with open(path, "rb") as file:
        by_xlwt = XLWT_AUTHOR in file.read(AUTHOR_WITHIN_BYTES)
    formats = [book.format_map.get(style.format_key) for style in book.xf_list]
    readers = [format_reader(format.format_str or "") if format else None for format in formats]
    for sheet in book.sheets():
        for row in range(sheet.nrows):
            for col, (kind, value) in enumerate(
                zip(sheet.row_types(row), sheet.row_values(row), strict=True)
            ):
                if kind == xlrd.XL_CELL_ERROR:
                    yield sheet.name, row, col, fixed_reader(xlrd.error_text_from_code.get(value, "#ERROR"))
                elif kind == xlrd.XL_CELL_TEXT and not value and by_xlwt:
                    yield sheet.name, row, col, fixed_reader(UNCALCULATED)
                elif value != "" and (reader := readers[sheet.cell_xf_index(row, col)]):
                    yield sheet.name, row, col, reader


def _ods(content: bytes) -> Iterator[PlacedReader]:
    for sheet in ElementTree.fromstring(content).iter(f"{ODS}table:1.0}}table"):
        name, row = sheet.get(f"{ODS}table:1.0}}name", ""), 0
        for line in sheet.iter(f"{ODS}table:1.0}}table-row"):
            col, height = 0, int(line.get(f"{ODS}table:1.0}}number-rows-repeated", 1))
            for cell in line:
                width = int(cell.get(f"{ODS}table:1.0}}number-columns-repeated", 1))
                if reader := _ods_reader(cell):
                    yield from ((name, row + r, col + c, reader) for r in range(height) for c in range(width))
                col += width
            row += height


def _ods_reader(cell: ElementTree.Element) -> Reader | None:
    kind, paragraphs = cell.get(f"{ODS}office:1.0}}value-type"), cell.findall(f"{ODS}text:1.0}}p")
    text = "".join(part for paragraph in paragraphs for part in paragraph.itertext()).strip()
    if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
        return fixed_reader(text if text.startswith("#") else "#ERROR")
    stored = cell.get(f"{ODS}office:1.0}}value")
    if not paragraphs and f"{ODS}table:1.0}}formula" in cell.attrib and (kind is None or stored == "0"):
        return fixed_reader(UNCALCULATED)
    if kind == "percentage" and (not paragraphs or text == stored):
        return format_reader("0%")
    hours = re.match(r"-?PT([0-9]{1,9})H", cell.get(f"{ODS}office:1.0}}time-value", ""))
    if text and hours and int(hours[1]) >= 24:
        return fixed_reader(text)
    return shown_reader(text) if stored is not None and paragraphs and text != stored else None
