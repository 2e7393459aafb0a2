"""The cells of an .xlsx file that are errors, uncalculated, or in a format that changes their meaning."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from xml.etree import ElementTree

from pdfexorcist_assets.engines.sheets.conditional import conditional_readers
from pdfexorcist_assets.engines.sheets.number_formats import Reader, fixed_reader, format_reader
from pdfexorcist_assets.model.sheet import UNCALCULATED, Place, column_index

BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%", "46": "[h]:mm:ss"}  # the others change no meaning
REFERENCE = re.compile(r"\$?[A-Z]{1,3}\$?[0-9]+")


def xlsx_readers(archive: zipfile.ZipFile) -> Iterator[tuple[str, int, int, Reader]]:
    """Each with its sheet, row and column."""
    names = {name.lower(): name for name in archive.namelist()}

    def part(name: str) -> bytes:
        return archive.read(names[name.lower()]) if name.lower() in names else b"<none/>"

    styles, book = (ElementTree.fromstring(part(f"xl/{name}.xml")) for name in ("styles", "workbook"))
    codes = BUILT_IN_FORMATS | {
        f.get("numFmtId"): f.get("formatCode", "") for f in styles.findall("{*}numFmts/*")
    }
    by_style = (format_reader(codes.get(s.get("numFmtId"), "")) for s in styles.findall("{*}cellXfs/*"))
    special = {str(index): reader for index, reader in enumerate(by_style) if reader}
    # A program that cannot calculate stores 0 for each result, and asks Excel to calculate on opening.
    unsure = any(c.get("fullCalcOnLoad") in ("1", "true") for c in book.findall("{*}calcPr"))
    links = ElementTree.fromstring(part("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in book.findall("{*}sheets/*"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        content = part(posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/"))
        # Most sheets have none of these, and parsing costs several times what calamine does.
        overrides = any(True for _ in styles.iterfind("{*}dxfs/*/{*}numFmt")) and b"cfRule" in content
        if special or overrides or re.search(rb"""t=["']e["']|<(\w+:)?f[ >]""", content):
            numbers: list[Place] | None = [] if overrides else None
            readers, root = _cells(content, special, unsure, numbers)
            if numbers:
                readers |= conditional_readers(root, styles, numbers, readers)
            yield from ((sheet.get("name", ""), *place, reader) for place, reader in readers.items())


def _cells(
    content: bytes, special: dict[str, Reader], unsure: bool, numbers: list[Place] | None
) -> tuple[dict[Place, Reader], ElementTree.Element]:
    """With the sheet, emptied of its cells. The places of its numbers are added to `numbers`."""
    readers: dict[Place, Reader] = {}
    zeros: dict[Place, str] = {}  # with the shape of their formula
    shared: dict[str | None, str] = {}  # the shape of each formula that several cells share
    calculated, row = set(), -1
    for _, line in ElementTree.iterparse(BytesIO(content)):
        if not line.tag.endswith("}row"):
            continue
        row, col = int(line.get("r", row + 2)) - 1, -1
        for cell in line:
            col = column_index(cell.attrib["r"].rstrip("0123456789")) if "r" in cell.attrib else col + 1
            parts = {part.tag.rpartition("}")[2]: part for part in cell}
            value = parts["v"].text if "v" in parts else None
            if cell.get("t") == "e":
                readers[row, col] = fixed_reader(value or "#ERROR")
            elif "f" in parts and not value and not (cell.get("t") == "str" and "v" in parts):
                readers[row, col] = fixed_reader(UNCALCULATED)
            elif parts:
                if reader := special.get(cell.get("s", "0")):
                    readers[row, col] = reader
                if numbers is not None and cell.get("t", "n") == "n":
                    numbers.append((row, col))
                if unsure and "f" in parts:
                    shape = REFERENCE.sub("", parts["f"].text or "")
                    shape = (
                        shared.setdefault(parts["f"].get("si"), shape) if "si" in parts["f"].attrib else shape
                    )
                    if value == "0":
                        zeros[row, col] = shape
                    else:
                        calculated.add(shape)
        line.clear()
    # Such a program may be given the results. A 0 is one of them if the same formula has others too.
    readers |= {
        place: fixed_reader(UNCALCULATED) for place, shape in zeros.items() if shape not in calculated
    }
    return readers, line
