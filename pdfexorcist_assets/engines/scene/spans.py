"""MuPDF's runs of glyphs, as arrays."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfexorcist_assets.core.text.direction import has_right_to_left
from pdfexorcist_assets.engines.scene.bounds import bounds_of, is_type3
from pdfexorcist_assets.model.glyphs import (
    DIGITS,
    SPACE,
    Floats,
    GlyphTable,
    Ints,
    Mask,
    Trait,
    glyph_table,
    share_widths,
)

# MuPDF's fz_text_item. Reading a run's items as one block is far faster than through the bindings.
ITEM = np.dtype([("x", "f4"), ("y", "f4"), ("adv", "f4"), ("gid", "i4"), ("ucs", "i4"), ("cid", "i4")])
BOLD_NAMES = ("bold", "black", "heavy", "demi", "-bd", "cmbx")
SEAM_CHARACTERS = 3  # a file that paints fewer at a time says nothing by where it pauses
MISFIT_EM = 0.12  # between a glyph's width and the step to the next
FAINT_LEVELS = 110  # of 255, darker than paper
TYPE3_GLYPH_EM = 0.72  # the height of a tall glyph, from which a Type 3 font's true size follows


class Span(NamedTuple):
    items: bytes
    font: int  # index into Text.fonts
    # a, b, c, d of the glyph matrix; a to f of the page matrix; clip; paint step; opacity; colour; traits
    state: tuple[float, ...]
    address: int  # of the items, in MuPDF's memory


@dataclass(frozen=True, slots=True)
class Text:
    """The page's characters, printed or not, and how each is painted."""

    table: GlyphTable
    fonts: list[Any]
    font: Ints
    gid: Ints  # negative for the further characters of a ligature
    matrix: Floats  # from the glyph's own space to the page, without the shift
    clip: Floats
    step: Ints  # its place among everything that the page paints
    opacity: Floats  # 0 also for text that is set not to be drawn
    colour: Ints
    stroked: Mask  # only its outline is painted


def gather(spans: list[Span], fonts: list[Any]) -> Text:
    items = np.frombuffer(b"".join(span.items for span in spans), ITEM)
    lengths = np.array([len(span.items) // ITEM.itemsize for span in spans], int)
    span = np.repeat(np.arange(len(spans)), lengths)
    state = np.array([s.state for s in spans], float).reshape(-1, 18)[span]
    font = np.array([s.font for s in spans], int)[span]
    ga, gb, gc, gd, a, b, c, d, e, f = state[:, :10].T
    matrix = np.column_stack([ga * a + gb * c, ga * b + gb * d, gc * a + gd * c, gc * b + gd * d])
    width = np.maximum(np.hypot(matrix[:, 0], matrix[:, 1]), 1e-6)
    size = np.abs(matrix[:, 0] * matrix[:, 3] - matrix[:, 1] * matrix[:, 2]) / width
    gid = items["gid"].astype(int)
    for index, face in enumerate(fonts):
        if is_type3(face):
            size[font == index] *= _type3_scale(face, gid[font == index])
    bold = np.array([_is_bold(face) for face in fonts], bool)[font]
    traits = state[:, 17].astype(int) | bold * int(Trait.BOLD)
    angle = np.degrees(np.arctan2(-matrix[:, 1], matrix[:, 0])).round(1) % 360
    x, y = items["x"] * a + items["y"] * c + e, items["x"] * b + items["y"] * d + f
    table = glyph_table(
        items["ucs"], x, y, _advances(items, font, fonts, state[:, :2], span) * width, size, angle, traits
    )
    _share_glyphs(table, gid < 0)
    step, opacity, colour = state[:, 14].astype(int), state[:, 15], state[:, 16].astype(int)
    table.traits[opacity * (255 - grey(colour)) < FAINT_LEVELS] |= int(Trait.FAINT)
    table.traits[:-1][_seams(table, state[:, 10:14], step)] |= int(Trait.CUT)
    return Text(table, fonts, font, gid, matrix, state[:, 10:14], step, opacity, colour, state[:, 17] > 0)


def _share_glyphs(table: GlyphTable, continued: Mask) -> None:
    """One glyph may stand for several characters. A space among them has no part in its ink or its width."""
    if not continued.any():
        return
    led = np.flatnonzero((table.codes[:-1] == SPACE) & ~continued[:-1] & continued[1:])
    table.codes[led], table.codes[led + 1] = table.codes[led + 1], SPACE
    _turn_ligatures(table, continued)
    padding = continued & (table.codes == SPACE)
    rest = table[~padding]
    share_widths(rest, continued[~padding])
    table.x[~padding], table.y[~padding], table.advance[~padding] = rest.x, rest.y, rest.advance


def _turn_ligatures(table: GlyphTable, continued: Mask) -> None:
    """A font names the letters of an Arabic ligature as they are read, which is from the right."""
    edges = np.flatnonzero(np.diff(continued, prepend=False, append=False))
    text = table.text
    for start, end in zip((edges[::2] - 1).tolist(), edges[1::2].tolist(), strict=True):
        if has_right_to_left(text[start:end]) and " " not in text[start:end]:
            table.codes[start:end] = table.codes[start:end][::-1]


def _advances(items: NDArray, font: Ints, fonts: list[Any], baseline: Floats, span: Ints) -> Floats:
    """In ems. A file that places each glyph itself may declare false widths. Then the font's are right."""
    advances = items["adv"].astype(float)
    steps = np.hypot(np.diff(items["x"]), np.diff(items["y"])) / np.maximum(np.hypot(*baseline[:-1].T), 1e-6)
    close = (np.diff(span) == 0) & (steps < 1.2) & (items["gid"][:-1] >= 0)
    misfit = close & (np.abs(steps - advances[:-1]) > MISFIT_EM)
    counts = [np.bincount(font[:-1][chosen], minlength=len(fonts)) for chosen in (misfit, close)]
    for index in np.flatnonzero(2 * counts[0] > counts[1]).tolist():
        rows = (font == index) & (items["gid"] >= 0)
        gids, kind = np.unique(items["gid"][rows], return_inverse=True)
        own = advances.copy()
        own[rows] = np.array([fonts[index].fz_advance_glyph(gid, 0) for gid in gids.tolist()])[kind]
        if (
            2 * np.count_nonzero(close & rows[:-1] & (np.abs(steps - own[:-1]) > MISFIT_EM))
            < counts[0][index]
        ):
            advances = own
    return advances


def _seams(table: GlyphTable, clip: Floats, step: Ints) -> Mask:
    """Where two cells or form fields meet with no gap: the clip changes, or one number follows another."""
    digit, long = table.among(DIGITS), np.bincount(step)[step] >= SEAM_CHARACTERS
    numbers = digit[:-1] & digit[1:] & long[:-1] & long[1:]
    reclipped = (np.abs(np.diff(clip, axis=0)) > 1).any(axis=1) & long[:-1] & long[1:]
    return (np.diff(step) != 0) & (numbers | reclipped)


def grey(colour: Ints) -> Floats:
    return 0.3 * (colour >> 16 & 255) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)


def _is_bold(font: Any) -> bool:
    name = font.fz_font_name().lower()
    return bool(font.fz_font_is_bold()) or any(mark in name for mark in BOLD_NAMES)


def _type3_scale(font: Any, gids: Ints) -> float:
    """A Type 3 font may draw its glyphs at any scale, so its nominal size can be far from the printed one."""
    bounds = [bounds_of(font, gid) for gid in np.unique(gids[gids >= 0]).tolist()]
    heights = [high - low for _, low, _, high in bounds if high > low]
    scale = float(np.percentile(heights, 75)) / TYPE3_GLYPH_EM if heights else 1.0
    return 1.0 if 0.5 < scale < 2 else scale
