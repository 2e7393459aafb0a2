"""The tables that a PDF's own tags describe, as the boxes of their cells' text."""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.layout import SeenCell, SeenTable

MOST_DEPTH = 40  # of elements within elements
MOST_SPAN = 200  # rows or columns
DEVICE_UNITS = 100  # to a point: PDFium maps a page to whole pixels only
MARGIN_PT = 1.5  # PDFium's boxes are those of the ink, which may miss the middle of a dash or a dot

Boxes = Mapping[int, list[Box]]  # by the id of the marked content


class TagsReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._pdf = pdfium.PdfDocument(document.path, password=settings.password)

    def tables(self, number: int) -> tuple[SeenTable, ...]:
        if not raw.FPDFCatalog_IsTagged(self._pdf):
            return ()
        page = self._pdf[number - 1]
        tree = raw.FPDF_StructTree_GetForPage(page)
        try:
            count = raw.FPDF_StructTree_CountChildren(tree) if tree else 0
            roots = filter(None, (raw.FPDF_StructTree_GetChildAtIndex(tree, n) for n in range(count)))
            elements = [table for root in roots for table in _find(root, "Table")]
            boxes = _content_boxes(page) if elements else {}
            return tuple(table for element in elements if (table := _table(element, boxes)).cells)
        finally:
            if tree:
                raw.FPDF_StructTree_Close(tree)
            page.close()

    def close(self) -> None:
        self._pdf.close()


def _text(getter: Callable[..., int], element: Any) -> str:
    buffer = ctypes.create_string_buffer(128)
    length = getter(element, buffer, len(buffer))
    return buffer.raw[: max(min(length, len(buffer)) - 2, 0)].decode("utf-16-le", "replace")


def _kind(element: Any) -> str:
    return _text(raw.FPDF_StructElement_GetType, element)


def _children(element: Any) -> Iterator[Any]:
    count = raw.FPDF_StructElement_CountChildren(element)
    return filter(None, (raw.FPDF_StructElement_GetChildAtIndex(element, n) for n in range(count)))


def _find(element: Any, kind: str, depth: int = 0) -> Iterator[Any]:
    """The outermost rows, or the innermost tables: one with tables in it only lays out the page."""
    own = _kind(element) == kind
    if own and kind != "Table":
        yield element
    elif depth < MOST_DEPTH:
        inner = [found for child in _children(element) for found in _find(child, kind, depth + 1)]
        yield from inner or [element] * own


def _content_ids(element: Any, depth: int = 0) -> Iterator[int]:
    for n in range(raw.FPDF_StructElement_CountChildren(element)):
        if child := raw.FPDF_StructElement_GetChildAtIndex(element, n):
            yield from _content_ids(child, depth + 1) if depth < MOST_DEPTH else ()
        elif (mark := raw.FPDF_StructElement_GetChildMarkedContentID(element, n)) >= 0:
            yield mark


def _span(element: Any, name: bytes) -> int:
    for n in range(raw.FPDF_StructElement_GetAttributeCount(element)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(element, n)
        value, number = raw.FPDF_StructElement_Attr_GetValue(attributes, name), ctypes.c_float()
        if value and raw.FPDF_StructElement_Attr_GetNumberValue(value, number):
            return int(min(max(number.value, 1), MOST_SPAN))
    return 1


def _content_boxes(page: pdfium.PdfPage) -> Boxes:
    width, height = (round(side * DEVICE_UNITS) for side in page.get_size())
    x, y = ctypes.c_int(), ctypes.c_int()

    def upright(left: float, bottom: float) -> Box:
        raw.FPDF_PageToDevice(page, 0, 0, width, height, 0, left, bottom, x, y)
        return Box(*(value.value / DEVICE_UNITS for value in (x, y, x, y)))

    boxes = defaultdict(list)
    for text in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT], max_depth=1):
        left, bottom, right, top = text.get_bounds()
        if right > left and top > bottom:
            box = enclosing((upright(left, bottom), upright(right, top)))
            boxes[raw.FPDFPageObj_GetMarkedContentID(text)].append(box.padded(MARGIN_PT))
    return boxes


def _table(element: Any, boxes: Boxes) -> SeenTable:
    cells, header_rows = [], 0
    taken: dict[int, int] = {}  # the row up to which a cell from above fills each column
    for row, line in enumerate(_find(element, "TR")):
        col, kinds = 0, set()
        for n in range(raw.FPDF_StructElement_CountChildren(line)):
            while taken.get(col, 0) > row:
                col += 1
            if not (cell := raw.FPDF_StructElement_GetChildAtIndex(line, n)):
                col += 1  # PDFium leaves out what has no content on the page
                continue
            rows, cols = _span(cell, b"RowSpan"), _span(cell, b"ColSpan")
            if own := [box for mark in _content_ids(cell) for box in boxes.get(mark, ())]:
                cells.append(SeenCell(enclosing(own), row, col, rows, cols))
                kinds.add(_kind(cell))
            taken.update(dict.fromkeys(range(col, col + cols), row + rows))
            col += cols
        header_rows += row == header_rows and kinds == {"TH"}
    return SeenTable(tuple(cells), header_rows, spanned=True)
