"""Renders one page with all of its text, with none, or with chosen glyphs only."""

import ctypes
import math
from collections import defaultdict, deque
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from pdfexorcist_assets.engines.scene.spans import ITEM, Span
from pdfexorcist_assets.engines.scene.trace import Scene, listed_spans
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import Floats, Ints, Mask

Pixels = NDArray[np.uint8]


class Viewport(NamedTuple):
    """A part of the page, and how finely it is rendered."""

    area: Box
    scale: float  # pixels per point

    @property
    def shape(self) -> tuple[int, int]:
        return max(math.ceil(self.area.height * self.scale), 1), max(
            math.ceil(self.area.width * self.scale), 1
        )

    def pixel_boxes(self, boxes: Floats) -> Ints:
        """The pixels that each box touches, as far as they are in view."""
        exact = (boxes - np.tile(self.area[:2], 2)) * self.scale
        whole = np.hstack([np.floor(exact[:, :2]), np.ceil(exact[:, 2:])])
        return np.clip(whole, 0, np.tile(self.shape[::-1], 2)).astype(int)

    def crop(self, pixels: Pixels, box: Box) -> Pixels:
        x0, top, x1, bottom = self.pixel_boxes(np.array([box]))[0]
        return pixels[top:bottom, x0:x1]

    def sample(self, pixels: NDArray, x: Floats, y: Floats) -> NDArray:
        rows = np.clip((y - self.area.top) * self.scale, 0, pixels.shape[0] - 1).astype(int)
        return pixels[rows, np.clip((x - self.area.x0) * self.scale, 0, pixels.shape[1] - 1).astype(int)]


class Renderer:
    def __init__(self, page: pymupdf.Page, scene: Scene, megapixels: float) -> None:
        self._scene, self._megapixels = scene, megapixels
        self._listing = mupdf.fz_new_display_list_from_page(page.this)

    def view(self, area: Box, scale: float) -> Viewport:
        return Viewport(
            area, min(scale, math.sqrt(self._megapixels * 1e6 / max(area.width * area.height, 1)))
        )

    def shoot(self, view: Viewport, *, text: bool = True, colour: bool = False) -> Pixels:
        (height, width), scale = view.shape, view.scale
        space = mupdf.fz_device_rgb() if colour else mupdf.fz_device_gray()
        pixmap = mupdf.fz_new_pixmap_with_bbox(
            space, mupdf.FzIrect(0, 0, width, height), mupdf.FzSeparations(), 0
        )
        mupdf.fz_clear_pixmap_with_value(pixmap, 255)
        device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap)
        if not text:
            device.m_internal.fill_text = device.m_internal.stroke_text = None
        matrix = mupdf.FzMatrix(scale, 0, 0, scale, -view.area.x0 * scale, -view.area.top * scale)
        mupdf.fz_run_display_list(
            self._listing, device, matrix, mupdf.FzRect(0, 0, width, height), mupdf.FzCookie()
        )
        mupdf.fz_close_device(device)
        pixels = np.array(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8)
        return pixels.reshape((height, width, 3) if colour else (height, width))

    def shoot_only(self, view: Viewport, glyphs: Mask, colour: bool) -> Pixels:
        """With every other glyph left out.

        MuPDF can leave out text only by area, which cannot part a number from the one painted over it.
        It skips a glyph whose id is negative, so the ids in the display list are changed for one rendering.
        """
        gids = self._scene.text.gid
        try:
            for live, _ in self._live:
                live[:] = -1
            for live, rows in self._live:
                if (chosen := glyphs[rows]).any():
                    live[chosen] = gids[rows][chosen]
            return self.shoot(view, colour=colour)
        finally:
            for live, rows in self._live:
                live[:] = gids[rows]

    @cached_property
    def _live(self) -> list[tuple[Ints, slice]]:
        """The glyph ids of each span in the display list, and that span's rows in the scene."""
        rows: defaultdict[tuple, deque[slice]] = defaultdict(deque)
        start = 0
        for span in self._scene.spans:
            end = start + len(span.items) // ITEM.itemsize
            rows[_identity(span)].append(slice(start, end))
            start = end
        return [
            (
                np.frombuffer(memoryview((ctypes.c_char * len(span.items)).from_address(span.address)), ITEM)[
                    "gid"
                ],
                own.popleft(),
            )
            for span in listed_spans(self._listing, self._scene)
            if (own := rows[_identity(span)])
        ]


def _identity(span: Span) -> tuple:
    """Its glyphs, place and clip. A display list drops what is clipped away, so counting will not do."""
    return span.items, *map(round, span.state[8:14])
