"""PDFium, the engine of Chrome's viewer: characters and their places."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from pdfexorcist_assets.engines.survey import needed_password
from pdfexorcist_assets.engines.upright import Matrix, upright
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.glyphs import SPACE, GlyphTable, glyph_table, pack, share_widths
from pdfexorcist_assets.model.reading import Reading

LINE_END_HYPHENS = (0x02, 0xFFFE)  # what PDFium calls a hyphen that it takes to break a word
LOOSE_HEIGHT_EM = 1.15


class PdfiumReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._pdf = pypdfium2.PdfDocument(document.path, password=needed_password(document, settings))
        self._pdf.init_forms()
        self._most = settings.limits.page_characters

    def read(self, page: int) -> Reading:
        opened = self._pdf[page - 1]
        try:
            box = opened.get_bbox()
            matrix, width, height = upright(box, box, opened.get_rotation())
            # Form values and stamps join the page's text only when they are flattened into it, in memory.
            annotated = raw.FPDFPage_GetAnnotCount(opened) > 0
            if (
                annotated
                and _shows_text(opened)
                and raw.FPDFPage_Flatten(opened, raw.FLAT_NORMALDISPLAY) == 1
            ):
                opened.close()
                opened = self._pdf[page - 1]
            text = opened.get_textpage()
            if text.count_chars() > 2 * self._most:  # its count includes the spaces that it adds
                raise UnreadableError(f"page {page} has more than the limit of {self._most:,} characters")
            return Reading("pdfium", page, width, height, glyphs=pack(_characters(text, matrix)))
        finally:
            opened.close()

    def close(self) -> None:
        self._pdf.close()


def _shows_text(opened: pypdfium2.PdfPage) -> bool:
    for index in range(raw.FPDFPage_GetAnnotCount(opened)):
        annotation = raw.FPDFPage_GetAnnot(opened, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            return True
    return False


def _on(text: pypdfium2.PdfTextPage, function: Any) -> Callable[..., Any]:
    """A function of a character's index, which writes to plain addresses.

    Called through pypdfium2, checking the pointers and releasing the GIL take longer than PDFium does.
    """
    pointers = [ctypes.c_void_p] * (len(function.argtypes) - 2)
    prototype = ctypes.PYFUNCTYPE(function.restype, ctypes.c_void_p, ctypes.c_int, *pointers)
    return partial(ctypes.cast(function, prototype), ctypes.cast(text.raw, ctypes.c_void_p))


def _addresses(rows: np.ndarray) -> np.ndarray:
    return rows.ctypes.data + rows.strides[0] * np.arange(len(rows))


def _characters(text: pypdfium2.PdfTextPage, matrix: Matrix) -> GlyphTable:
    """Each character's own origin, with the size and the direction of the first of its word."""
    count = text.count_chars()
    codes = np.fromiter(map(_on(text, raw.FPDFText_GetUnicode), range(count)), int, count)
    solid = ~np.isin(codes, (SPACE, 10, 13))
    heads = solid & ~np.append(False, solid)[:-1]
    rows, firsts = np.flatnonzero(solid), np.flatnonzero(heads).tolist()
    origins, boxes = np.zeros((count, 2)), np.zeros((len(firsts) + 1, 4), np.float32)
    places = (_addresses(origins[:, axis])[rows].tolist() for axis in (0, 1))
    list(map(_on(text, raw.FPDFText_GetCharOrigin), rows.tolist(), *places))
    list(map(_on(text, raw.FPDFText_GetLooseCharBox), firsts, _addresses(boxes)[1:].tolist()))
    turns = [0.0, *(-angle for angle in map(_on(text, raw.FPDFText_GetCharAngle), firsts))]
    left, top, right, bottom = boxes.astype(float).T
    word = np.cumsum(heads)
    turn, wide, high = np.array(turns)[word], (right - left)[word], (top - bottom)[word]
    a, b, c, d, e, f = matrix
    xs, ys = origins[:, 0] * a + origins[:, 1] * c + e, origins[:, 0] * b + origins[:, 1] * d + f
    dx, dy = np.cos(turn), np.sin(turn)
    angle = np.degrees(np.arctan2(-(dx * b + dy * d), dx * a + dy * c)).round() % 360
    size = np.where(np.abs(dy) > np.abs(dx), wide, high) / LOOSE_HEIGHT_EM
    step = np.hypot(np.diff(xs, append=np.inf), np.diff(ys, append=np.inf))
    advance = np.where((step > 0) & (step < size), step, size / 2)
    codes[np.isin(codes, LINE_END_HYPHENS)] = ord("-")
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))  # UTF-16 surrogates
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10 | codes[pairs + 1] & 0x3FF)
    table = glyph_table(codes, xs, ys, advance, size, angle, 0)
    share_widths(table, solid & (np.roll(step, 1) == 0))
    return table[np.delete(np.arange(count), pairs + 1)]
