"""Wash a watermark out of a scan: strokes that are far paler and wider than those of the text."""

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import block, opened
from pdfexorcist_assets.engines.ocr.darkness import FAINTEST_INK_LEVEL

PALE_SHARE = 0.45  # of the darkness of the page's ink, at most
STROKE_CAPS = 0.3  # wider than a stem of the text, or than its blurred edge
LEAST_AREA_CAPS = 6.0  # squares of a cap's height
MARGIN_CAPS = 2.5  # across, so that it takes in the parts that text and rules interrupt
GRAIN_RATIO = 1.7  # times the watermark's own darkness, which its darkest specks reach
INK_PERCENTILE = 90
FAINT_SHARE = 0.7  # of the faintest ink, at least
LEAST_STROKE_PIXELS = 5


def wash(darkness: np.ndarray, ink: np.ndarray, cap: float) -> bool:
    """In place. Whether there was one."""
    inked = darkness[::2, ::2][ink[::2, ::2] > 0]
    ceiling = PALE_SHARE * float(np.percentile(inked, INK_PERCENTILE)) if inked.size else 0.0
    smooth, side = cv2.blur(darkness, (3, 3)), max(STROKE_CAPS * cap, LEAST_STROKE_PIXELS)
    pale = opened(
        cv2.inRange(smooth, np.array(FAINT_SHARE * FAINTEST_INK_LEVEL), np.array(ceiling)), side, side
    )
    if cv2.countNonZero(pale) < LEAST_AREA_CAPS * cap * cap:
        return False
    level = float(np.median(smooth[pale > 0]))
    near = cv2.dilate(pale, block(MARGIN_CAPS * cap, MARGIN_CAPS * cap)) > 0
    darkness[near & (darkness < GRAIN_RATIO * level)] = 0
    return True
