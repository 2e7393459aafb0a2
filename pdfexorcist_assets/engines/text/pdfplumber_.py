"""pdfplumber, on pdfminer's interpreter: characters and their places.

`Page.chars` builds a layout object and a dictionary for every character and path. Only the characters'
places are wanted here, so the page is run against a device that records nothing else.
"""

import logging
import math
from itertools import islice
from typing import Any

import numpy as np
import pdfplumber
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1, stream_value
from pdfminer.utils import apply_matrix_rect, mult_matrix

from pdfexorcist_assets.engines.survey import needed_password
from pdfexorcist_assets.engines.text.content_stream import operations
from pdfexorcist_assets.engines.upright import Matrix, upright
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.glyphs import UNKNOWN, code_points, glyph_table, pack
from pdfexorcist_assets.model.reading import Glyphs, Reading

UNSHOWN_FLAGS = 2 | 32  # of an annotation: Hidden, NoView

logging.getLogger("pdfminer").setLevel(logging.ERROR)


class PdfplumberReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._pdf = pdfplumber.open(document.path, password=needed_password(document, settings))
        # `PDF.pages` would parse every page of a long document to give the first.
        self._unread = PDFPage.create_pages(self._pdf.doc)
        self._pages: list[PDFPage] = []
        self._most = settings.limits.page_characters
        self._fonts: dict[Any, _Font] = {}

    def read(self, page: int) -> Reading:
        self._pages += islice(self._unread, max(page - len(self._pages), 0))
        parsed = self._pages[page - 1]
        matrix, width, height = upright(parsed.mediabox, parsed.cropbox, parsed.rotate)
        device = _GlyphDevice(self._pdf.rsrcmgr, self._fonts, self._most)
        interpreter = _Interpreter(self._pdf.rsrcmgr, device)
        interpreter.render_contents(parsed.resources, parsed.contents, ctm=matrix)
        form = resolve1(self._pdf.doc.catalog.get("AcroForm")) or {}
        for annotation in resolve1(parsed.annots) or ():
            if shown := _appearance(resolve1(annotation)):
                stream, placing = shown
                resources = resolve1(stream.get("Resources")) or resolve1(form.get("DR")) or {}
                interpreter.dup().render_contents(resources, [stream], ctm=mult_matrix(placing, matrix))
        return Reading("pdfplumber", page, width, height, glyphs=device.glyphs())

    def close(self) -> None:
        self._pdf.stream.close()


def _numbers(array: Any) -> Any:
    return tuple(resolve1(number) for number in resolve1(array))


def _appearance(annotation: Any) -> tuple[PDFStream, Matrix] | None:
    """What a form field or a stamp draws, and the matrix that fits that into its rectangle."""
    if not isinstance(annotation, dict) or (resolve1(annotation.get("F")) or 0) & UNSHOWN_FLAGS:
        return None
    stream = resolve1((resolve1(annotation.get("AP")) or {}).get("N"))
    if isinstance(stream, dict):
        stream = resolve1(stream.get(getattr(resolve1(annotation.get("AS")), "name", None)))
    if not isinstance(stream, PDFStream) or "BBox" not in stream or "Rect" not in annotation:
        return None
    own = _numbers(stream.get("Matrix", (1, 0, 0, 1, 0, 0)))
    x0, y0, x1, y1 = apply_matrix_rect(own, _numbers(stream["BBox"]))
    left, low, right, high = apply_matrix_rect((1, 0, 0, 1, 0, 0), _numbers(annotation["Rect"]))
    if x0 == x1 or y0 == y1:
        return None
    across, up = (right - left) / (x1 - x0), (high - low) / (y1 - y0)
    return stream, mult_matrix(own, (across, 0, 0, up, left - x0 * across, low - y0 * up))


class _Interpreter(PDFPageInterpreter):
    """Runs only the operators that move or show text."""

    def execute(self, streams: Any) -> None:
        own = [stream for stream in map(stream_value, streams) if stream.objid not in self.parent_stream_ids]
        try:
            steps = list(operations(b"\n".join(stream.get_data() for stream in own)))
        except ValueError:
            super().execute(streams)
            return
        self.stream_ids = {stream.objid for stream in own if stream.objid is not None}
        for operator, operands in steps:
            if known := _OPERATORS.get(operator):
                method, count = known
                if len(operands) >= count:
                    method(self, *operands[len(operands) - count :])

    def do_TJ(self, seq: Any) -> None:
        if self.textstate.font is not None:
            self.device.render_string(self.textstate, seq, self.graphicstate.ncs, self.graphicstate)

    def do__w(self, aw: Any, ac: Any, s: Any) -> None:
        """pdfminer forgets that this operator starts a new line."""
        self.do_T_a()
        super().do__w(aw, ac, s)


_METHODS = {"T*": "T_a", "'": "_q", '"': "_w"} | {
    name: name
    for name in ("q", "Q", "cm", "BT", "Tc", "Tw", "Tz", "TL", "Tf", "Ts", "Td", "TD", "Tm", "TJ", "Tj", "Do")
}
_OPERATORS = {
    operator.encode(): (method := getattr(_Interpreter, f"do_{name}"), method.__code__.co_argcount - 1)
    for operator, name in _METHODS.items()
}


class _Font(dict[int, tuple[str, float]]):
    """The text and the width of each character code, looked up once."""

    def __init__(self, font: Any) -> None:
        self.font = font

    def __missing__(self, code: int) -> tuple[str, float]:
        try:
            text = self.font.to_unichr(code)
        except PDFUnicodeNotDefined:
            text = ""
        self[code] = text or chr(UNKNOWN), self.font.char_width(code)
        return self[code]


class _GlyphDevice(PDFDevice):
    def __init__(self, resources: Any, fonts: dict[Any, _Font], most_characters: int) -> None:
        super().__init__(resources)
        self._fonts, self._most = fonts, most_characters
        self._text: list[str] = []
        self._along: list[float] = []  # from the start of its string
        self._widths: list[float] = []
        self._strings: list[tuple[float, ...]] = []
        self._outer: list[Any] = []

    def begin_figure(self, *_: Any) -> None:
        self._outer.append(self.ctm)

    def end_figure(self, *_: Any) -> None:
        self.ctm = self._outer.pop()

    def render_string(self, textstate: Any, seq: Any, *_: Any) -> None:
        font, size = textstate.font, textstate.fontsize
        if font not in self._fonts:
            self._fonts[font] = _Font(font)
        known, vertical = self._fonts[font], font.is_vertical()
        scale = 1 if vertical else textstate.scaling / 100
        em, tracking = size * scale, textstate.charspace * scale
        spacing = 0 if font.is_multibyte() else textstate.wordspace * scale
        texts, along, widths = self._text, self._along, self._widths
        count, at = len(texts), 0.0
        for item in seq:
            if isinstance(item, bytes):
                for code in font.decode(item):
                    text, width = known[code]
                    width *= em
                    if len(text) == 1:
                        texts.append(text)
                        along.append(at)
                        widths.append(width)
                    else:
                        texts.extend(text)
                        along.extend(at + width * part / len(text) for part in range(len(text)))
                        widths.extend([width / len(text)] * len(text))
                    at += width + tracking + (spacing if code == 32 else 0)
            elif isinstance(item, int | float):
                at -= item * em / 1000
        if len(texts) > self._most:
            raise UnreadableError(f"the page has more than the limit of {self._most:,} characters")
        x, y = textstate.linematrix
        textstate.linematrix = (x, y + at) if vertical else (x + at, y)
        if vertical:  # its glyphs hang by the middle of their top
            x, y = x - size / 2, y - 0.88 * size
        matrix = mult_matrix(textstate.matrix, self.ctm or (1, 0, 0, 1, 0, 0))
        self._strings.append((len(texts) - count, x, y + textstate.rise, size, vertical, *matrix))

    def glyphs(self) -> Glyphs:
        strings = np.array(self._strings, float).reshape(-1, 11)
        x, y, size, vertical, a, b, c, d, e, f = np.repeat(
            strings[:, 1:], strings[:, 0].astype(int), axis=0
        ).T
        along, widths = np.array(self._along), np.array(self._widths)
        x, y = x + along * (1 - vertical), y + along * vertical
        angle = (np.arctan2(-b * np.sign(size), a * np.sign(size)) * 180 / math.pi).round(1) % 360
        advance, height = np.abs(widths) * np.hypot(a, b), np.abs(size) * np.hypot(c, d)
        codes = code_points("".join(self._text))
        return pack(glyph_table(codes, x * a + y * c + e, x * b + y * d + f, advance, height, angle, 0))
