"""Characters with their places, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntFlag

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pdfexorcist_assets.model.reading import Glyphs, Token

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

ASCENT_EM = 0.8
DESCENT_EM = 0.2
DIGITS = "0123456789"
SPACE = 32
UNKNOWN = 0xFFFD
_SPACES = np.array([9, 10, 11, 12, 13, 0xA0, 0x1680, *range(0x2000, 0x200C), 0x202F, 0x205F, 0x3000, 0xFEFF])
FARTHEST_PT = 1e6
_COLUMNS = 6


class Trait(IntFlag):
    BOLD = 1
    SPACED = 2  # painted after a space
    DRAWN = 4  # a drawn line that reads as a character
    MISMAPPED = 8  # the glyph does not look like the character that the font calls it
    CUT = 16  # a word ends here, whatever follows: its run is cut off, or another cell's begins
    FAINT = 32  # pale or translucent
    DOUBLED = 64  # painted again on the same spot
    MAIMED = 128  # part of a number that is cut off or half covered
    RESTORED = 256  # a ligature, bullet or dash that its font fails to name, and that the ink witness knows
    OVERPRINTED = 512  # a digit on top of another
    DASHED = 1024  # a drawn line near its number may or may not be a minus sign
    STRUCK = 2048  # a line strikes it out
    CROSSED = 4096  # a line through it may or may not strike it out
    TICK = 8192  # a tick, a cross or a check box, read by its shape
    BEYOND = 16384  # a letter that a clip takes from the end of its word, and no part of that word's box


@dataclass(frozen=True, slots=True)
class GlyphTable:
    """One row for each character, in the order of painting."""

    codes: Ints
    x: Floats  # where its baseline starts
    y: Floats
    advance: Floats
    size: Floats
    angle: Floats  # degrees, anticlockwise
    traits: Ints

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints | Mask | slice) -> "GlyphTable":
        return GlyphTable(*(column[rows] for column in self.columns()))

    def columns(self) -> tuple[NDArray, ...]:
        return self.codes, self.x, self.y, self.advance, self.size, self.angle, self.traits

    @property
    def text(self) -> str:
        return self.codes.astype("<u4").tobytes().decode("utf-32-le")

    def has(self, trait: Trait) -> Mask:
        return (self.traits & int(trait)) != 0

    def among(self, characters: str) -> Mask:
        wanted = code_points(characters)
        lookup = np.zeros(wanted.max() + 2, bool)
        lookup[wanted] = True
        return lookup.take(self.codes, mode="clip")

    def direction(self) -> tuple[Floats, Floats]:
        radians = np.radians(self.angle)
        return np.cos(radians), -np.sin(radians)

    def centres(self) -> tuple[Floats, Floats]:
        dx, dy = self.direction()
        along, up = self.advance / 2, self.size * (ASCENT_EM - DESCENT_EM) / 2
        return self.x + dx * along + dy * up, self.y + dy * along - dx * up

    def boxes(self) -> Floats:
        """Advance width by font height, as rows of x0, top, x1, bottom."""
        dx, dy = np.abs(self.direction())
        x, y = self.centres()
        width = np.abs(self.advance)
        half_x, half_y = (dx * width + dy * self.size) / 2, (dy * width + dx * self.size) / 2
        return np.column_stack([x - half_x, y - half_y, x + half_x, y + half_y])


def glyph_table(codes: ArrayLike, *places: ArrayLike) -> GlyphTable:
    """From code points and the other columns, of which any may be one number for all."""
    points = np.asarray(codes, np.int64)
    points = np.where(np.isin(points, _SPACES, kind="table"), SPACE, points)
    unusable = (
        (points < SPACE)
        | ((points >= 0x7F) & (points < 0xA0))
        | (points > 0x10FFFF)
        | ((points >= 0xD800) & (points < 0xE000))
    )
    columns = np.empty((_COLUMNS, len(points)))
    for row, column in zip(columns, places, strict=True):
        row[:] = column
    x, y, advance, size, angle, traits = np.fmax(np.fmin(columns, FARTHEST_PT), -FARTHEST_PT)  # and no NaN
    return GlyphTable(np.where(unusable, UNKNOWN, points), x, y, advance, size, angle, traits.astype(int))


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)


def joined(tables: Sequence[GlyphTable]) -> GlyphTable:
    return GlyphTable(*(np.concatenate(parts) for parts in zip(*(t.columns() for t in tables), strict=True)))


def solid(table: GlyphTable) -> GlyphTable:
    """Without its spaces, each of which leaves a trait on the next character."""
    space = table.codes == SPACE
    after = np.roll(space, 1) & (np.arange(len(table)) > 0)
    return replace(table, traits=table.traits | after * int(Trait.SPACED))[~space]


def share_widths(table: GlyphTable, continued: Mask) -> None:
    """Lays the characters of each ligature side by side. All but its first are `continued`."""
    if not continued.any():
        return
    rows = np.arange(len(table))
    first = np.maximum.accumulate(np.where(continued, 0, rows))
    table.advance[:] = table.advance[first] / np.bincount(first)[first]
    dx, dy = table.direction()
    table.x[:] = table.x[first] + dx * table.advance * (rows - first)
    table.y[:] = table.y[first] + dy * table.advance * (rows - first)


def pack(table: GlyphTable) -> Glyphs:
    return Glyphs(table.text, np.array(table.columns()[1:], "<f4").tobytes())


def unpack(glyphs: Glyphs) -> GlyphTable:
    x, y, advance, size, angle, traits = (
        np.frombuffer(glyphs.places, "<f4").reshape(_COLUMNS, -1).astype(float)
    )
    return GlyphTable(code_points(glyphs.text), x, y, advance, size, angle, traits.astype(int))


def spread(tokens: Sequence[Token]) -> GlyphTable:
    """The characters of upright tokens at equal steps across their boxes, with a space after each token."""
    tokens = [token for token in tokens if token.text]
    lengths = np.array([len(token.text) + 1 for token in tokens], int)
    x0, top, x1, bottom = np.repeat(
        np.array([t.box for t in tokens], float).reshape(-1, 4), lengths, axis=0
    ).T
    position = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    step, size = (x1 - x0) / np.repeat(lengths - 1, lengths), bottom - top
    codes = code_points("".join(f"{token.text} " for token in tokens))
    return glyph_table(codes, x0 + position * step, bottom - DESCENT_EM * size, step, size, 0, 0)
