"""What calamine does not tell, and what changes a cell's meaning.

It gives an error or an uncalculated formula as a blank, 12.5% as 0.125, and a code shown as 00501 as 501.
"""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from io import BytesIO, StringIO
from xml.etree import ElementTree

from pdfexorcist_assets.engines.sheets.stored import PERCENT

# By row and column: an error such as "#REF!", PERCENT, or the zeros that a code is padded to.
Marks = dict[int, dict[int, str]]
Mark = tuple[str, int, int, str]  # with its sheet

UNCALCULATED = "#NOT CALCULATED"
BUILT_IN_PERCENT = {"9": "0%", "10": "0.00%"}
ODS = "{urn:oasis:names:tc:opendocument:xmlns:"


def read_marks(path: str) -> dict[str, Marks]:
    marks: dict[str, Marks] = defaultdict(lambda: defaultdict(dict))
    for sheet, row, col, mark in _zipped(path) if zipfile.is_zipfile(path) else _xls(path):
        marks[sheet][row][col] = mark
    return marks


@cache
def _shown(code: str) -> str:
    bare = re.sub(r'"[^"]*"|\\.|\[[^]]*]|[_*].', "", code.split(";")[0])
    return PERCENT if "%" in bare else bare if re.fullmatch("00+", bare) else ""


def _zipped(path: str) -> Iterator[Mark]:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "content.xml" in names:
            yield from _ods(archive.read("content.xml"))
        elif "xl/workbook.xml" in names:
            yield from _xlsx(archive)


def _xlsx(archive: zipfile.ZipFile) -> Iterator[Mark]:
    def tree(name: str) -> ElementTree.Element:
        return ElementTree.fromstring(archive.read(name) if name in archive.namelist() else "<none/>")

    styles = tree("xl/styles.xml")
    codes = BUILT_IN_PERCENT | {
        f.get("numFmtId"): f.get("formatCode", "") for f in styles.findall("{*}numFmts/*")
    }
    shown = [_shown(codes.get(style.get("numFmtId"), "")) for style in styles.findall("{*}cellXfs/*")]
    special = {str(index): mark for index, mark in enumerate(shown) if mark}
    targets = {link.get("Id"): link.get("Target", "") for link in tree("xl/_rels/workbook.xml.rels")}
    for sheet in tree("xl/workbook.xml").findall("{*}sheets/*"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        content = archive.read(posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/"))
        # Most sheets have none of these, and parsing costs several times what calamine does.
        if special or re.search(rb"""t=["']e["']|<(\w+:)?f[ >]""", content):
            for row, col, mark in _xlsx_cells(content, special):
                yield sheet.get("name", ""), row, col, mark


def _xlsx_cells(content: bytes, special: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    row = -1
    for _, line in ElementTree.iterparse(BytesIO(content)):
        if not line.tag.endswith("}row"):
            continue
        row, col = int(line.get("r", row + 2)) - 1, -1
        for cell in line:
            col = column_index(cell.attrib["r"].rstrip("0123456789")) if "r" in cell.attrib else col + 1
            parts = {part.tag.rpartition("}")[2]: part.text for part in cell}
            if cell.get("t") == "e":
                yield row, col, parts.get("v") or "#ERROR"
            elif "f" in parts and not parts.get("v") and not (cell.get("t") == "str" and "v" in parts):
                yield row, col, UNCALCULATED
            elif mark := special.get(cell.get("s", "0")):
                yield row, col, mark
        line.clear()


@cache
def column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _xls(path: str) -> Iterator[Mark]:
    import xlrd

    try:
        book = xlrd.open_workbook(path, formatting_info=True, logfile=StringIO(), ragged_rows=True)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise zipfile.BadZipFile(str(error)) from None
    formats = [book.format_map.get(style.format_key) for style in book.xf_list]
    shown = [_shown(format.format_str or "") if format else "" for format in formats]
    for sheet in book.sheets():
        for row in range(sheet.nrows):
            for col, kind in enumerate(sheet.row_types(row)):
                if kind == xlrd.XL_CELL_ERROR:
                    yield (
                        sheet.name,
                        row,
                        col,
                        xlrd.error_text_from_code.get(sheet.cell_value(row, col), "#ERROR"),
                    )
                elif kind == xlrd.XL_CELL_NUMBER and (mark := shown[sheet.cell_xf_index(row, col)]):
                    yield sheet.name, row, col, mark


def _ods(content: bytes) -> Iterator[Mark]:
    for sheet in ElementTree.fromstring(content).iter(f"{ODS}table:1.0}}table"):
        row = 0
        for line in sheet.iter(f"{ODS}table:1.0}}table-row"):
            col, height = 0, int(line.get(f"{ODS}table:1.0}}number-rows-repeated", 1))
            for cell in line:
                width = int(cell.get(f"{ODS}table:1.0}}number-columns-repeated", 1))
                if mark := _ods_mark(cell):
                    name = sheet.get(f"{ODS}table:1.0}}name", "")
                    yield from ((name, row + r, col + c, mark) for r in range(height) for c in range(width))
                col += width
            row += height


def _ods_mark(cell: ElementTree.Element) -> str:
    kind, text = cell.get(f"{ODS}office:1.0}}value-type"), "".join(cell.itertext()).strip()
    if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
        return text if text.startswith("#") else "#ERROR"
    if kind is None and not text and f"{ODS}table:1.0}}formula" in cell.attrib and not len(cell):
        return UNCALCULATED
    padded = kind == "float" and re.fullmatch(r"0\d+", text)
    return PERCENT if kind == "percentage" else "0" * len(text) if padded else ""
