"""PDFium, the engine of Chrome's viewer: characters and their places."""

import ctypes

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
        sheet = self._pdf[page - 1]
        try:
            box = sheet.get_bbox()
            matrix, width, height = upright(box, box, sheet.get_rotation())
            # Form values and stamps join the page's text only when they are flattened into it, in memory.
            annotated = raw.FPDFPage_GetAnnotCount(sheet) > 0
            if annotated and _shows_text(sheet) and raw.FPDFPage_Flatten(sheet, raw.FLAT_NORMALDISPLAY) == 1:
                sheet.close()
                sheet = self._pdf[page - 1]
            text = sheet.get_textpage()
            if text.count_chars() > 2 * self._most:  # its count includes the spaces that it adds
                raise UnreadableError(f"page {page} has more than the limit of {self._most:,} characters")
            return Reading("pdfium", page, width, height, glyphs=pack(_characters(text, matrix)))
        finally:
            sheet.close()

    def close(self) -> None:
        self._pdf.close()


def _shows_text(sheet: pypdfium2.PdfPage) -> bool:
    for index in range(raw.FPDFPage_GetAnnotCount(sheet)):
        annotation = raw.FPDFPage_GetAnnot(sheet, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            return True
    return False


def _characters(text: pypdfium2.PdfTextPage, matrix: Matrix) -> GlyphTable:
    """Each character's own origin, with the size and the direction of the first of its word."""
    handle, count = text.raw, text.count_chars()
    code_of, origin_of = raw.FPDFText_GetUnicode, raw.FPDFText_GetCharOrigin
    codes = np.array([code_of(handle, index) for index in range(count)], int)
    solid = ~np.isin(codes, (SPACE, 10, 13))
    rows = np.flatnonzero(solid)
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    to_x, to_y, to_box = ctypes.pointer(x), ctypes.pointer(y), ctypes.pointer(box)
    origins = np.zeros((count, 2))
    found = [(origin_of(handle, index, to_x, to_y), x.value, y.value) for index in rows.tolist()]
    origins[rows] = np.reshape(found, (-1, 3))[:, 1:]
    a, b, c, d, e, f = matrix
    xs, ys = origins[:, 0] * a + origins[:, 1] * c + e, origins[:, 0] * b + origins[:, 1] * d + f
    heads = solid & ~np.append(False, solid)[:-1]
    words = [(0.0, 0.0, 0.0)]
    for index in np.flatnonzero(heads).tolist():
        raw.FPDFText_GetLooseCharBox(handle, index, to_box)
        words.append((-raw.FPDFText_GetCharAngle(handle, index), box.right - box.left, box.top - box.bottom))
    turn, wide, high = np.array(words)[np.cumsum(heads)].T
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
