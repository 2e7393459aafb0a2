"""What is known of each distinct glyph of a document, worked out once."""

from typing import Any

import numpy as np

from pdfexorcist_assets.core.text.values.booleans import SYMBOLS
from pdfexorcist_assets.engines.ink.likeness import Glyph, checkable, misread
from pdfexorcist_assets.engines.ink.tick_glyphs import is_pictorial, tick_of
from pdfexorcist_assets.engines.scene.bounds import EMPTY, Bounds, bounds_of
from pdfexorcist_assets.engines.scene.spans import Text
from pdfexorcist_assets.model.glyphs import DIGITS, SPACE, UNKNOWN, Floats, Ints, Mask

MOST_FONTS = 500  # remembered at a time: some files embed new ones on every page
FIRST_SYMBOL_CODE = 0x2000
PRIVATE_CODES = range(0xE000, 0xF900)
_SYMBOLS = list(map(ord, SYMBOLS))


def is_private(codes: Ints) -> Mask:
    return (codes >= PRIVATE_CODES.start) & (codes < PRIVATE_CODES.stop)


class GlyphCache:
    def __init__(self) -> None:
        self._fonts: dict[int, Any] = {}  # held, so that no other font takes the address
        self._bounds: dict[tuple[int, int], Bounds] = {}
        self._shown: dict[tuple[int, int, int, bool], int] = {}
        self._ticks: dict[tuple[int, int, int], int] = {}

    def ink_boxes(self, text: Text) -> Floats:
        """The box on the page around each glyph's outline: empty for a glyph that has none."""
        if len(self._fonts) > MOST_FONTS:
            for known in (self._fonts, self._bounds, self._shown, self._ticks):
                known.clear()
        addresses = self._addresses(text)
        _, firsts, kind = np.unique(text.font << 32 | (text.gid + 1), return_index=True, return_inverse=True)
        pairs = zip(text.font[firsts].tolist(), text.gid[firsts].tolist(), strict=True)
        bounds = np.array([self._bound(addresses[font], gid) for font, gid in pairs], float).reshape(-1, 4)
        left, low, right, high = bounds[kind].T
        a, b, c, d = text.matrix.T
        x, y, half_x, half_y = (left + right) / 2, (low + high) / 2, (right - left) / 2, (high - low) / 2
        x, y = text.table.x + a * x + c * y, text.table.y + b * x + d * y
        half_x, half_y = np.abs(a) * half_x + np.abs(c) * half_y, np.abs(b) * half_x + np.abs(d) * half_y
        return np.column_stack([x - half_x, y - half_y, x + half_x, y + half_y])

    def shown_codes(self, text: Text, printed: Mask) -> Ints:
        """The character that each printed glyph shows, which is nearly always the one claimed."""
        codes, addresses = text.table.codes.copy(), self._addresses(text)
        ligature = (text.gid < 0) | np.roll(text.gid < 0, -1)
        rows = np.flatnonzero(printed & ~ligature)
        keys = text.font[rows] << 42 | text.gid[rows] << 21 | codes[rows]
        _, firsts, kind = np.unique(keys, return_index=True, return_inverse=True)
        digit = text.table.among(DIGITS)
        beside_digit = (np.roll(digit, 1) | np.roll(digit, -1)) & ~digit
        numeric = (2 * np.bincount(kind, beside_digit[rows]) > np.bincount(kind)).tolist()
        distinct = {
            (addresses[text.font[row]], int(text.gid[row]), int(codes[row]), among_digits): row
            for row, among_digits in zip(rows[firsts].tolist(), numeric, strict=True)
        }
        new = [key for key in distinct if key not in self._shown and checkable(chr(key[2]))]
        if new:
            glyphs = [self._glyph(text, distinct[key], *key[:2])._replace(among_digits=key[3]) for key in new]
            for key, other in zip(new, misread(glyphs, [chr(key[2]) for key in new]), strict=True):
                self._shown[key] = ord(other) if other else key[2]
        codes[rows] = np.array([self._shown.get(key, key[2]) for key in distinct], int)[kind]
        return codes

    def ticks(self, text: Text) -> Ints:
        """The tick, cross or box that each glyph shows, or 0."""
        codes, addresses = text.table.codes, self._addresses(text)
        pictorial = np.array([is_pictorial(font) for font in text.fonts], bool)[text.font]
        misnamed = is_private(codes) | (pictorial & (codes > SPACE) & (codes < FIRST_SYMBOL_CODE))
        rows = np.flatnonzero((misnamed | (codes == UNKNOWN) | np.isin(codes, _SYMBOLS)) & (text.gid >= 0))
        found = np.zeros(len(codes), int)
        for row in rows.tolist():
            key = addresses[text.font[row]], int(text.gid[row]), int(codes[row])
            if key not in self._ticks:
                mark = tick_of(self._glyph(text, row, *key[:2]), chr(key[2]))
                self._ticks[key] = ord(mark) if mark else 0
            found[row] = self._ticks[key]
        return found

    def _addresses(self, text: Text) -> list[int]:
        addresses = [int(font.m_internal.this) for font in text.fonts]
        self._fonts.update(zip(addresses, text.fonts, strict=True))
        return addresses

    def _bound(self, address: int, gid: int) -> Bounds:
        if (address, gid) not in self._bounds:
            self._bounds[address, gid] = bounds_of(self._fonts[address], gid) if gid >= 0 else EMPTY
        return self._bounds[address, gid]

    def _glyph(self, text: Text, row: int, address: int, gid: int) -> Glyph:
        a, b, c, d = text.matrix[row].tolist()
        turn = a * d - b * c  # negative for an upright glyph, since the page's y runs down
        em = float(text.table.size[row] * np.hypot(a, b) / max(abs(turn), 1e-12))
        return Glyph(self._fonts[address], gid, self._bound(address, gid), turn > 0, em)
