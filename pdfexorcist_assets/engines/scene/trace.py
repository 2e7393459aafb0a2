"""Records what a page paints, in order, in one pass."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from pdfexorcist_assets.engines.scene import paths
from pdfexorcist_assets.engines.scene.spans import ITEM, Span, Text, gather
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import Trait

HAIRLINE_PT = 0.25
_TEXT_CALLS = (
    "fill_text stroke_text clip_text clip_stroke_text ignore_text clip_path clip_stroke_path clip_image_mask "
    "pop_clip begin_mask end_mask begin_tile end_tile"
)
_ALL_CALLS = f"{_TEXT_CALLS} fill_path stroke_path fill_shade fill_image fill_image_mask"


class Shape(NamedTuple):
    form: paths.Form
    box: Box  # as far as its clip lets it show
    step: int
    colour: int | None  # None for a picture, a gradient or a pattern
    opacity: float
    dpi: float = 0.0  # of a picture


@dataclass(frozen=True, slots=True)
class Scene:
    width: float
    height: float
    text: Text
    shapes: list[Shape]
    characters: int  # more than `text` holds when the page is past the limit
    spans: list[Span]
    largest_picture: int  # in pixels


def trace(page: pymupdf.Page, most_characters: int) -> Scene:
    width, height = page.rect.width, page.rect.height
    device = _Tracer(Box(0, 0, width, height), most_characters, _ALL_CALLS)
    # With no usage, layers that are switched off are run too: other engines read their text.
    sheet = mupdf.pdf_page_from_fz_page(page.this)
    mupdf.pdf_run_page_with_usage(sheet, device, mupdf.FzMatrix(), None, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    text = gather(device.spans, device.fonts)
    return Scene(width, height, text, device.shapes, device.characters, device.spans, device.largest_picture)


def listed_spans(listing: Any, scene: Scene) -> list[Span]:
    """The spans that the scene's display list holds, at addresses that last as long as the list."""
    device = _Tracer(Box(0, 0, scene.width, scene.height), scene.characters, _TEXT_CALLS)
    everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
    mupdf.fz_run_display_list(listing, device, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return device.spans


def _box(rect: Any) -> Box:
    return Box(rect.x0, rect.y0, rect.x1, rect.y1)


def _within(box: Box, clip: Box) -> Box:
    return Box(max(box[0], clip[0]), max(box[1], clip[1]), min(box[2], clip[2]), min(box[3], clip[3]))


class _Tracer(mupdf.FzDevice2):
    """MuPDF calls each method with its context first, and then the arguments of `fz_device`."""

    def __init__(self, page: Box, most_characters: int, calls: str) -> None:
        super().__init__()
        for call in calls.split():
            getattr(self, f"use_virtual_{call}")()
        self.spans: list[Span] = []
        self.fonts: list[Any] = []
        self.shapes: list[Shape] = []
        self.characters = 0
        self.largest_picture = 0
        self._most = most_characters
        self._clips = [page]
        self._step = 0
        self._aside = 0  # depth inside masks and pattern cells, whose content is not the page's
        self._font_index: dict[int, int] = {}
        self._colours: dict[tuple[int, bytes], int] = {}
        self._outline = paths.PathCorners()
        self._rect = mupdf.fz_rect()
        self._unit = mupdf.FzRect(0, 0, 1, 1)
        self._rgb = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_RGB)

    def _colour(self, space: Any, colour: Any, params: Any) -> int:
        if not space:
            return 0
        key = int(space.this), ctypes.string_at(int(colour), 4 * space.n)
        if key not in self._colours:
            rgb = mupdf.ll_fz_convert_color(space, colour, self._rgb.m_internal, None, params)[:3]
            red, green, blue = (min(max(round(255 * part), 0), 255) for part in rgb)
            self._colours[key] = red << 16 | green << 8 | blue
        return self._colours[key]

    def _paint(
        self, pieces: list[tuple[paths.Form, Box]], colour: int | None, opacity: float, dpi: float = 0.0
    ) -> None:
        self._step += 1
        if self._aside or opacity <= 0:
            return
        for form, whole in pieces:
            box = _within(whole, self._clips[-1])
            if box[0] <= box[2] and box[1] <= box[3]:
                self.shapes.append(Shape(form, box, self._step, colour, opacity, dpi))

    def _write(self, text: Any, ctm: Any, colour: int, opacity: float, traits: int = 0) -> None:
        self._step += 1
        if self._aside:
            return
        state = (
            ctm.a,
            ctm.b,
            ctm.c,
            ctm.d,
            ctm.e,
            ctm.f,
            *self._clips[-1],
            self._step,
            opacity,
            colour,
            traits,
        )
        span = text.head
        while span:
            if span.len:
                address, count, font, trm = int(span.items.this), span.len, span.font, span.trm
                self.characters += count
                if self.characters > self._most:
                    return
                index = self._font_index.setdefault(int(font.this), len(self.fonts))
                if index == len(self.fonts):
                    self.fonts.append(mupdf.FzFont(mupdf.ll_fz_keep_font(font)))
                items = ctypes.string_at(address, count * ITEM.itemsize)
                self.spans.append(Span(items, index, (trm.a, trm.b, trm.c, trm.d, *state), address))
            span = span.next

    def _clip(self, box: Box) -> None:
        self._clips.append(_within(box, self._clips[-1]))

    def fill_text(
        self, _: Any, text: Any, ctm: Any, space: Any, colour: Any, alpha: float, params: Any
    ) -> None:
        self._write(text, ctm, self._colour(space, colour, params), alpha)

    def stroke_text(
        self, _: Any, text: Any, stroke: Any, ctm: Any, space: Any, colour: Any, alpha: float, params: Any
    ) -> None:
        self._write(text, ctm, self._colour(space, colour, params), alpha, int(Trait.BOLD))

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self._write(text, ctm, 0, 0)

    def clip_text(self, _: Any, text: Any, ctm: Any, scissor: Any) -> None:
        """Text filled with a pattern or a gradient arrives as a clip."""
        self._write(text, ctm, -1, 1)
        self._clip(Box(0, 0, -1, -1))

    def clip_stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, scissor: Any) -> None:
        self.clip_text(_, text, ctm, scissor)

    def fill_path(
        self, _: Any, path: Any, even_odd: int, ctm: Any, space: Any, colour: Any, alpha: float, params: Any
    ) -> None:
        if mupdf.ll_fz_path_is_rect_with_bounds(path, ctm, self._rect):
            pieces: list[tuple[paths.Form, Box]] = [("rectangle", _box(self._rect))]
        else:
            pieces = paths.filled(
                self._outline.walk(path, ctm), _box(mupdf.ll_fz_bound_path(path, None, ctm))
            )
        self._paint(pieces, self._colour(space, colour, params), alpha)

    def stroke_path(
        self, _: Any, path: Any, stroke: Any, ctm: Any, space: Any, colour: Any, alpha: float, params: Any
    ) -> None:
        width = max(stroke.linewidth * math.sqrt(abs(ctm.a * ctm.d - ctm.b * ctm.c)), HAIRLINE_PT)
        bounds = _box(mupdf.ll_fz_bound_path(path, None, ctm)).padded(width / 2)
        pieces = paths.stroked(self._outline.walk(path, ctm), bounds, width)
        self._paint(pieces, self._colour(space, colour, params), alpha)

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, params: Any) -> None:
        pixels, area = image.w * image.h, abs(ctm.a * ctm.d - ctm.b * ctm.c)
        self.largest_picture = max(self.largest_picture, pixels)
        box = _box(mupdf.ll_fz_transform_rect(self._unit.internal(), ctm))
        self._paint([("picture", box)], None, alpha, 72 * math.sqrt(pixels / max(area, 1e-6)))

    def fill_image_mask(
        self, _: Any, image: Any, ctm: Any, space: Any, colour: Any, alpha: float, params: Any
    ) -> None:
        self.fill_image(_, image, ctm, alpha, params)

    def fill_shade(self, _: Any, shade: Any, ctm: Any, alpha: float, params: Any) -> None:
        self._paint([("rectangle", _box(mupdf.ll_fz_bound_shade(shade, ctm)))], None, alpha)

    def clip_path(self, _: Any, path: Any, even_odd: int, ctm: Any, scissor: Any) -> None:
        if mupdf.ll_fz_path_is_rect_with_bounds(path, ctm, self._rect):
            self._clip(_box(self._rect))
        else:
            self._clip(_box(mupdf.ll_fz_bound_path(path, None, ctm)))

    def clip_stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, scissor: Any) -> None:
        self._clip(_box(mupdf.ll_fz_bound_path(path, stroke, ctm)))

    def clip_image_mask(self, _: Any, image: Any, ctm: Any, scissor: Any) -> None:
        self._clip(_box(mupdf.ll_fz_transform_rect(self._unit.internal(), ctm)))

    def pop_clip(self, _: Any) -> None:
        if len(self._clips) > 1:
            self._clips.pop()

    def begin_mask(self, *_: Any) -> None:
        self._aside += 1
        self._clips.append(self._clips[-1])

    def end_mask(self, *_: Any) -> None:
        self._aside -= 1

    def begin_tile(self, *_: Any) -> int:
        self._paint([("rectangle", self._clips[-1])], None, 1)
        self._aside += 1
        return 0

    def end_tile(self, _: Any) -> None:
        self._aside -= 1
