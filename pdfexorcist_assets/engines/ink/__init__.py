"""The ink witness: what the rendered page shows, whatever its text layer says.

Its reading has the printed characters only. Of hidden ones it keeps the places and nothing else.
"""

from dataclasses import replace

import numpy as np
import pymupdf

from pdfexorcist_assets.core.text.direction import has_right_to_left
from pdfexorcist_assets.core.words.page import INK, sketch
from pdfexorcist_assets.core.words.pairing import overprinted, undoubled
from pdfexorcist_assets.engines.ink import pictures, signs, ticks
from pdfexorcist_assets.engines.ink.glyph_cache import GlyphCache, is_private
from pdfexorcist_assets.engines.ink.outlined import outlined_words
from pdfexorcist_assets.engines.ink.renderer import Renderer
from pdfexorcist_assets.engines.ink.rules import showing_fills, showing_rules
from pdfexorcist_assets.engines.ink.strikes import struck_traits
from pdfexorcist_assets.engines.ink.visibility import OPAQUE_SHARE, Exposure, printed_glyphs
from pdfexorcist_assets.engines.scene.marks import is_rule, marks, without
from pdfexorcist_assets.engines.scene.open_pdf import release, scene_of
from pdfexorcist_assets.engines.scene.trace import Scene
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import DIGITS, SPACE, UNKNOWN, GlyphTable, Ints, Mask, Trait, pack, solid
from pdfexorcist_assets.model.reading import Reading, Sight, Token

PIXELS_PER_EM = 11  # enough to see that a glyph is there; doubts are rendered finer
SCALE_RANGE = (1.0, 2.5)  # pixels per point
PICTURE_SCALE = 1.5  # at least, where a picture may have text in it
MOST_MEGAPIXELS = 16
GARBLED_SHARE = 0.35  # of the characters, past which the text layer is of no use
SMALL_TYPE_PERCENTILE = 25
COVERS_PER_PAGE = 20  # a shape that covers words of a scan is smaller
COVER_INSET_EM = 0.25


class InkReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._document, self._settings = document, settings
        self._glyph_cache = GlyphCache()

    def read(self, page: int) -> Reading:
        sheet, scene = scene_of(self._document, self._settings, page)
        text, nothing = scene.text, Reading(INK, page, scene.width, scene.height)
        renderer = Renderer(sheet, scene, min(MOST_MEGAPIXELS, self._settings.limits.megapixels))
        exposure = _expose(scene, renderer)
        outlines = self._glyph_cache.ink_boxes(text)
        printed, traits = printed_glyphs(scene, outlines, renderer, exposure)
        codes = self._glyph_cache.shown_codes(text, printed)
        symbols = self._glyph_cache.ticks(text)
        ticked = symbols > 0
        # A symbol font that is not embedded may have nothing drawn for it here, and has on other machines.
        printed |= ticked & (outlines[:, 2] <= outlines[:, 0]) & (text.opacity > 0)
        restored = _restored(text.table, codes)
        mismapped = (codes != text.table.codes) & ~restored
        space = codes == SPACE
        unprinted = ~printed & ~space
        if pictures.is_scan(scene, int(printed.sum()), exposure):
            return replace(nothing, tokens=_ocr_layer(scene, unprinted, exposure), sight=Sight("scan"))
        if _is_garbled(text.table[printed & ~ticked], codes[printed & ~ticked]):
            return replace(nothing, sight=Sight("scan"))
        redrawn, places = outlined_words(scene, unprinted, outlines, renderer)
        if places:
            printed, unprinted = printed | redrawn, unprinted & ~redrawn
            traits = np.where(redrawn, text.table.traits & int(Trait.CUT) | int(Trait.BOLD), traits)
            scene = replace(scene, shapes=without(scene.shapes, places))
        struck, strikes = struck_traits(scene, printed, renderer, exposure)
        table = replace(
            text.table,
            codes=codes,
            traits=traits | struck | mismapped * int(Trait.MISMAPPED) | restored * int(Trait.RESTORED),
        )
        table = undoubled(ticks.with_tick_glyphs(solid(table[printed | space]), symbols[printed & ~space]))
        table.traits[overprinted(table)] |= int(Trait.OVERPRINTED)
        table, drawn = signs.with_drawn_signs(signs.with_seated_dashes(table), scene, renderer)
        hidden = text.table[unprinted]
        scene = replace(scene, shapes=[shape for shape in scene.shapes if shape.box not in strikes])
        table, boxes, drawings = ticks.with_ticks(table, scene, sheet, renderer, exposure)
        if boxes:
            scene = replace(scene, shapes=without(scene.shapes, boxes))
        patches = pictures.patches(scene, table, hidden.boxes(), renderer, exposure)
        rules, fills, figures = marks([shape for shape in scene.shapes if shape.box not in drawn])
        return replace(
            nothing,
            glyphs=pack(table),
            rules=showing_rules(rules, exposure, fills),
            fills=showing_fills(fills, exposure),
            figures=figures,
            sight=Sight(
                "text" if len(table) or patches else "blank",
                pack(_nameless(hidden)),
                patches,
                _user_unit(sheet),
                drawings,
            ),
        )

    def garbled(self, page: int) -> bool:
        """Whether the text layer is nonsense. This needs no rendering of the page."""
        text = scene_of(self._document, self._settings, page)[1].text
        drawn = text.opacity > 0
        return _is_garbled(text.table[drawn], self._glyph_cache.shown_codes(text, drawn)[drawn])

    def close(self) -> None:
        self._glyph_cache = GlyphCache()
        release()


def _expose(scene: Scene, renderer: Renderer) -> Exposure:
    sizes = scene.text.table.size
    scale = (
        float(
            np.clip(PIXELS_PER_EM / max(float(np.percentile(sizes, SMALL_TYPE_PERCENTILE)), 1), *SCALE_RANGE)
        )
        if len(sizes)
        else 1.0
    )
    if any(shape.form in ("picture", "outline") for shape in scene.shapes):
        scale = max(scale, PICTURE_SCALE)
    view = renderer.view(Box(0, 0, scene.width, scene.height), scale)
    bare = renderer.shoot(view, text=False)
    return Exposure(view, renderer.shoot(view) if scene.text.opacity.any() else bare, bare)


def _is_garbled(table: GlyphTable, shown: Ints) -> bool:
    """Wrong digits alone do not count: those are read again word by word."""
    seen = replace(table, codes=shown)
    wrong = (shown != table.codes) & ~(table.among(DIGITS) & seen.among(DIGITS)) & ~_restored(table, shown)
    return bool((wrong | (shown == UNKNOWN)).sum() > GARBLED_SHARE * (shown != SPACE).sum())


def _restored(table: GlyphTable, shown: Ints) -> Mask:
    """The glyphs whose shape adds to what their font says and does not contradict it."""
    unnamed = (table.codes == UNKNOWN) | is_private(table.codes)
    seen = replace(table, codes=shown)
    # From right to left a font may name a bracket for its meaning, and so for the other's shape.
    mirrored = table.among("()") & seen.among("()") & (shown != table.codes) & has_right_to_left(table.text)
    return (
        mirrored
        | (unnamed & (seen.among("•-") | ((shown >= ord("Α")) & (shown != table.codes))))
        | (table.among("fil") & seen.among("ﬁﬂ"))
    )


def _user_unit(sheet: pymupdf.Page) -> float:
    kind, value = sheet.parent.xref_get_key(sheet.xref, "UserUnit")
    return float(value) if kind in ("int", "float") else 1.0


def _nameless(hidden: GlyphTable) -> GlyphTable:
    return replace(hidden, codes=np.full(len(hidden), ord("?")), traits=np.zeros(len(hidden), int))


def _ocr_layer(scene: Scene, unprinted: Mask, exposure: Exposure) -> tuple[Token, ...]:
    """The words that a scanner laid over its picture, but for those of places since blanked or covered."""
    text = scene.text
    glyphs = pack(text.table[unprinted | (text.table.codes == SPACE)])
    words = sketch(Reading(INK, 0, scene.width, scene.height, glyphs=glyphs)).words
    page = max(
        (shape.box.width * shape.box.height for shape in scene.shapes if shape.form == "picture"), default=0
    )
    scanned = min((shape.step for shape in scene.shapes if shape.form == "picture"), default=0)
    covers = [
        shape.box
        for shape in scene.shapes
        if shape.step > scanned
        and shape.opacity > OPAQUE_SHARE
        and not is_rule(shape)
        and shape.box.width * shape.box.height < page / COVERS_PER_PAGE
    ]
    return tuple(
        Token(word.text, word.box)
        for word in words
        if pictures.written(exposure.view.crop(exposure.full, word.box))
        and not any(cover.overlaps(word.box.padded(-COVER_INSET_EM * word.size)) for cover in covers)
    )
