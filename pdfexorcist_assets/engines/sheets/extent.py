"""The range that a small workbook spans, found before calamine sets memory aside for every cell of it."""

import re
import zipfile
from xml.etree import ElementTree

from pdfexorcist_assets.engines.sheets.formats import ODS
from pdfexorcist_assets.model.sheet import column_index

MEASURED_BYTES = 2_000_000  # of a sheet's XML: measuring a longer one would slow every honest workbook

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>]{0,200}(?<!/)><(?:\w+:)?(?:v|is|f)\b')
_TABLE = f"{ODS}table:1.0}}"


def spanned_cells(archive: zipfile.ZipFile) -> int:
    """From A1 to the last row and column with a value, on the largest of the sheets that are measured."""
    spans = [0]
    for member in archive.infolist():
        if member.file_size > MEASURED_BYTES:
            continue
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            spans.append(_xlsx(archive.read(member)))
        elif member.filename == "content.xml":
            spans += map(_ods, ElementTree.fromstring(archive.read(member)).iter(f"{_TABLE}table"))
    return max(spans)


def _xlsx(content: bytes) -> int:
    cells = _FILLED_CELL.findall(content)
    columns = max((column_index(letters.decode()) + 1 for letters in {cell[0] for cell in cells}), default=0)
    return columns * max((int(row) for _, row in cells), default=0)


def _ods(sheet: ElementTree.Element) -> int:
    rows = columns = row = 0
    for line in sheet.iter(f"{_TABLE}table-row"):
        row, col = row + _repeats(line, "rows"), 0
        for cell in line:
            col += _repeats(cell, "columns")
            if f"{ODS}office:1.0}}value-type" in cell.attrib:
                rows, columns = row, max(columns, col)
    return rows * columns


def _repeats(element: ElementTree.Element, what: str) -> int:
    count = element.get(f"{_TABLE}number-{what}-repeated", "")
    return int(count[:18]) if count.isdecimal() else 1
