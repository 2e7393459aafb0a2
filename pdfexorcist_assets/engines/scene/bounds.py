"""The box around a glyph's ink, in the glyph's own space."""

from typing import Any

import numpy as np
from pymupdf import mupdf

Bounds = tuple[float, float, float, float]  # left, low, right, high

EMPTY: Bounds = (0, 0, 0, 0)
PROOF_PX = 96


def bounds_of(font: Any, gid: int) -> Bounds:
    rect = mupdf.ll_fz_bound_glyph(font.m_internal, gid, mupdf.fz_identity)
    if rect.x1 - rect.x0 <= 1e-5 or rect.y1 <= rect.y0:  # MuPDF gives an empty glyph a box of next to nothing
        return EMPTY
    bounds = rect.x0, rect.y0, rect.x1, rect.y1
    return _proofed(font, gid, bounds) if is_type3(font) else bounds


def is_type3(font: Any) -> bool:
    return bool(mupdf.ll_fz_font_t3_procs(font.m_internal))


def draw(text: Any, width: int, height: int) -> Any:
    """How much ink each pixel gets, from 0 to 255."""
    grey = mupdf.fz_device_gray()
    pixmap = mupdf.fz_new_pixmap_with_bbox(grey, mupdf.FzIrect(0, 0, width, height), mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 255)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap)
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), grey, (0,), 1, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    return 255 - np.array(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8).reshape(height, width)


def _proofed(font: Any, gid: int, declared: Bounds) -> Bounds:
    """A Type 3 glyph states its own box, which may be far too large."""
    left, low, right, high = declared
    across, up = PROOF_PX / (right - left), PROOF_PX / (high - low)
    text = mupdf.FzText()
    mupdf.fz_show_glyph(
        text, font, mupdf.FzMatrix(across, 0, 0, up, -left * across, -low * up), gid, 0, 0, 0, 0, 0
    )
    rows, columns = np.nonzero(draw(text, PROOF_PX, PROOF_PX))
    if not len(rows):
        return declared  # it may be drawn in a white of its own
    x0, x1, y0, y1 = int(columns.min()), int(columns.max()) + 1, int(rows.min()), int(rows.max()) + 1
    return left + x0 / across, low + y0 / up, left + x1 / across, low + y1 / up
