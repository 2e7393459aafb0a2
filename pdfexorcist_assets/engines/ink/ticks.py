"""Ticks, crosses and check boxes as characters, and the other drawings that may stand in a cell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import pymupdf

from pdfexorcist_assets.core.text.values.booleans import BOXES, CROSSES, TICKS
from pdfexorcist_assets.engines.ink.pictures import blocks
from pdfexorcist_assets.engines.ink.renderer import Renderer
from pdfexorcist_assets.engines.ink.tick_shapes import INK_LEVELS, tick_shown
from pdfexorcist_assets.engines.ink.visibility import Exposure
from pdfexorcist_assets.engines.scene.marks import WHITE, within
from pdfexorcist_assets.engines.scene.trace import Scene
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.glyphs import (
    ASCENT_EM,
    DESCENT_EM,
    GlyphTable,
    Mask,
    Trait,
    glyph_table,
    joined,
)

SIZE_EM = (0.38, 2.4)  # of a mark's longer side
THINNEST_EM = 0.25
MARGIN_EM = 0.15  # of bare ground around a mark
PIXELS_PER_EM = 36
ROW_EM = 1.3  # from a mark to the middle of the nearest line of text
SAME_LINE_EM = 0.6
BESIDE_EM = 0.7  # from a mark to the text that it belongs to
BULLET_EM = 2.0  # the same for an empty box, which is a common bullet
TALLEST_DRAWING_EM = 12
GRAPH_EM = 4  # a taller curve is a graph, and the marks on it are its points
MOST_MARKS = 3000
TOUCHING_PT = 0.3
LETTER_GAP_EM = 0.25
FEW_ROWS = 4
MARGIN_PT = 0.5
INSETS_PER_SIDE = 6  # of a large shape, whose border is left out


class WithTicks(NamedTuple):
    table: GlyphTable  # with the marks among its characters
    ticks: list[Box]  # where they are
    drawings: tuple[Box, ...]  # all the other ink that may be a cell's content


def with_ticks(
    table: GlyphTable, scene: Scene, sheet: pymupdf.Page, renderer: Renderer, exposure: Exposure
) -> WithTicks:
    fields = dict(_check_boxes(sheet))
    if not len(table) or not (scene.shapes or fields):
        return WithTicks(table, [], ())
    em = float(np.median(table.size))
    angle = 90 * int(np.bincount((table.angle / 90).round().astype(int) % 4).argmax())
    small = [box for box in _clusters(scene, em) if not any(map(box.overlaps, fields))]
    seen = dict(_looked_at(_beside_text(small, table, em, angle), renderer, em, angle))
    graphs = [
        s.box
        for s in scene.shapes
        if s.form == "curve" and min(s.box[2] - s.box[0], s.box.height) > GRAPH_EM * em
    ]
    marks = {box: mark for box, mark in seen.items() if mark and not any(map(box.overlaps, graphs))}
    table, ticks = _placed(table, _in_columns(marks, table, em, angle) | fields, fields, em, angle)
    figures = [
        shape.box
        for shape in scene.shapes
        if shape.form in ("curve", "outline", "picture")
        and THINNEST_EM * em < min(shape.box.width, shape.box.height) < TALLEST_DRAWING_EM * em
    ]
    others = list(dict.fromkeys([*seen, *(box for box in figures if _shows(box, em, exposure))]))
    return WithTicks(table, ticks, tuple(compress(others, ~within(others, ticks))))


def _check_boxes(sheet: pymupdf.Page) -> Iterator[tuple[Box, str]]:
    """A form's check boxes and radio buttons, in the state that they are drawn in, whatever their style."""
    kinds = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
    for field in sheet.widgets(kinds) if sheet.first_widget else ():
        kind, state = sheet.parent.xref_get_key(field.xref, "AS")
        if kind == "name" and field.field_display in (0, 2):  # visible, whether or not it prints
            yield Box(*(field.rect * sheet.rotation_matrix)), "☐" if state == "/Off" else "☑"


def _clusters(scene: Scene, em: float) -> list[Box]:
    """The places of a mark's size where small shapes touch one another."""
    largest = SIZE_EM[1] * em
    runs: list[Box] = []
    for form, box, _, colour, *_ in scene.shapes:
        if box[2] - box[0] > largest or box[3] - box[1] > largest or (colour == WHITE and form != "curve"):
            continue
        if runs and runs[-1].padded(TOUCHING_PT).overlaps(box):
            runs[-1] = enclosing((runs[-1], box))
        else:
            runs.append(box)
    runs = [box for box in runs if THINNEST_EM * em < min(box.width, box.height) and box.width <= largest]
    if len(runs) > MOST_MARKS:
        return []
    # Outlined letters stand closer together than marks do, and so make one block that is too wide.
    return [
        box
        for box in blocks(runs, LETTER_GAP_EM * em, 0)
        if SIZE_EM[0] * em < max(box.width, box.height) <= largest
    ]


def _offsets(table: GlyphTable, box: Box, angle: int) -> tuple[np.ndarray, np.ndarray]:
    """Of each character from the box: the white between them along the line, and the distance across it."""
    x, y = table.centres()
    along, across = np.abs(x - box.centre[0]), np.abs(y - box.centre[1])
    along, across, side = (across, along, box.height) if angle % 180 else (along, across, box.width)
    return along - (side + table.advance) / 2, across


def _inside(table: GlyphTable, box: Box) -> Mask:
    x, y = table.centres()
    return (x > box.x0) & (x < box.x1) & (y > box.top) & (y < box.bottom)


def _beside_text(boxes: Sequence[Box], table: GlyphTable, em: float, angle: int) -> list[Box]:
    """Those in a row of text, with at most one character in them."""
    if not boxes:
        return []
    x, y = table.centres()
    levels = np.unique(x if angle % 180 else y)
    return [
        box
        for box in boxes
        if np.abs(levels - box.centre[angle % 180 == 0]).min() < ROW_EM * em
        and np.count_nonzero((x > box.x0) & (x < box.x1) & (y > box.top) & (y < box.bottom)) <= 1
    ]


def _looked_at(
    boxes: Sequence[Box], renderer: Renderer, em: float, angle: int
) -> Iterator[tuple[Box, str | None]]:
    """Those that have ink of their own, and the mark that it is."""
    for box in boxes:
        view = renderer.view(box.padded(MARGIN_EM * em), PIXELS_PER_EM / max(em, box.width, box.height))
        pixels = np.rot90(renderer.shoot(view, text=False).astype(np.float32), -angle // 90)
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        marked = np.abs(pixels - np.median(rim)) > INK_LEVELS
        # The borders of its cell run right across the view.
        marked &= ~(marked.all(axis=0) | marked.all(axis=1, keepdims=True))
        if marked.any() and not (marked[[0, -1]].any() or marked[:, [0, -1]].any()):
            yield box, tick_shown(pixels, marked)


def _is_value(mark: str, box: Box, table: GlyphTable, em: float, angle: int, in_use: bool) -> bool:
    """Beside text a mark is a bullet or a chart's key, unless it is a box and the page has ticked ones."""
    if mark in BOXES and in_use:
        return True
    gap, across = _offsets(table, box, angle)
    reach = BULLET_EM if mark == "☐" else BESIDE_EM
    return not ((gap < reach * em) & (across < SAME_LINE_EM * em) & ~_inside(table, box)).any()


def _in_columns(marks: dict[Box, str], table: GlyphTable, em: float, angle: int) -> dict[Box, str]:
    """Without bullets, the keys of charts and scattered points."""
    in_use = any(mark in "☑☒" for mark in marks.values()) or any(
        c in TICKS + CROSSES + "xX" for box in marks for c in table[_inside(table, box)].text
    )
    kept = {box: mark for box, mark in marks.items() if _is_value(mark, box, table, em, angle, in_use)}
    places = Counter(round(box.centre[angle % 180 != 0] / em) for box in kept)
    rows = {round(box.centre[angle % 180 == 0] / em) for box in kept}
    lone = sum(places[at - 1] + count + places[at + 1] == 1 for at, count in places.items())
    return {} if len(rows) > FEW_ROWS and 2 * lone > len(kept) else kept


def _placed(
    table: GlyphTable, marks: dict[Box, str], fields: dict[Box, str], em: float, angle: int
) -> tuple[GlyphTable, list[Box]]:
    """Each mark as a character on the line of its row, in place of one that is typed into its box."""
    added, places, replaced = [], [], np.zeros(len(table), bool)
    for box, mark in marks.items():
        inside = _inside(table, box)
        if inside.any() and box not in fields:
            typed = table[inside].text
            if mark != "☐" or typed not in TICKS + CROSSES + "xX√":
                continue
            mark = "☑" if typed in TICKS + "√" else "☒"
        gap, across = _offsets(table, box, angle)
        level = np.flatnonzero((across < SAME_LINE_EM * em) & ~inside & (table.angle == angle))
        x, y, size = *box.centre, em
        if len(level):
            nearest = table[level[[gap[level].argmin()]]]
            (line_x,), (line_y,), size = *nearest.centres(), float(nearest.size[0])
            x, y = (line_x, y) if angle % 180 else (x, line_y)
        dx, dy = np.cos(np.radians(angle)), -np.sin(np.radians(angle))
        width, up = box.height if angle % 180 else box.width, size * (ASCENT_EM - DESCENT_EM) / 2
        start = x - dx * width / 2 - dy * up, y - dy * width / 2 + dx * up
        added.append((ord(mark), *start, width, size, angle, int(Trait.TICK | Trait.DRAWN | Trait.CUT)))
        places.append(box)
        replaced |= inside
    if not added:
        return table, []
    return joined([table[~replaced], glyph_table(*zip(*added, strict=True))]), places


def with_tick_glyphs(table: GlyphTable, ticks: np.ndarray) -> GlyphTable:
    """`ticks` has the mark that each glyph shows, or 0. A bullet stays as it is."""
    rows = np.flatnonzero(ticks)
    if not len(rows):
        return table
    in_use = bool(np.isin(ticks, [ord("☑"), ord("☒")]).any())
    words, codes, traits = table[ticks == 0], table.codes.copy(), table.traits.copy()
    for row, box in zip(rows.tolist(), map(Box._make, table[rows].boxes().tolist()), strict=True):
        if _is_value(chr(ticks[row]), box, words, table.size[row], round(table.angle[row]), in_use):
            codes[row] = ticks[row]
            traits[row] &= ~int(Trait.MISMAPPED | Trait.RESTORED)
            traits[row] |= int(Trait.CUT | Trait.TICK)
    return replace(table, codes=codes, traits=traits)


def _shows(box: Box, em: float, exposure: Exposure) -> bool:
    """A large shape of one shade is a cell's ground, not its content."""
    small = max(box.width, box.height) <= SIZE_EM[1] * em
    pixels = exposure.view.crop(
        exposure.bare, box.padded(MARGIN_PT if small else -min(box.width, box.height) / INSETS_PER_SIDE)
    )
    return bool(pixels.size and np.ptp(pixels) > INK_LEVELS)
