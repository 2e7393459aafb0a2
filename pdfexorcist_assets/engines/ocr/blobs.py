"""Connected pieces of ink, and the size of the text that they make."""

from dataclasses import dataclass

import cv2
import numpy as np

SMALLEST_GLYPH_PIXELS = 5
CAP_QUANTILE = 0.72  # of glyph heights: above the small letters, below the brackets
WIDEST_GLYPH_HEIGHTS = 6
TALLEST_GLYPH_WIDTHS = 12
INKED_SHARE = 0.12  # of a glyph's box, at least
HEAVIEST_MEDIANS = 4  # the most that one blob weighs


@dataclass(frozen=True, slots=True)
class Blobs:
    """Blob `n` has the label `n + 1`, and its box is row `n`: left, top, right and bottom, in pixels."""

    labels: np.ndarray
    boxes: np.ndarray
    areas: np.ndarray

    @property
    def widths(self) -> np.ndarray:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @property
    def heights(self) -> np.ndarray:
        return self.boxes[:, 3] - self.boxes[:, 1]

    def window(self, blob: int) -> tuple[slice, slice]:
        left, top, right, bottom = self.boxes[blob]
        return slice(top, bottom), slice(left, right)

    def shape(self, blob: int) -> np.ndarray:
        """Which pixels of its window are the blob's."""
        return self.labels[self.window(blob)] == blob + 1


def find_blobs(mask: np.ndarray) -> Blobs:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(np.ascontiguousarray(mask).view(np.uint8))
    corners = stats[1:, :2]
    return Blobs(labels, np.hstack([corners, corners + stats[1:, 2:4]]), stats[1:, 4])


def cap_height(blobs: Blobs) -> float | None:
    """The usual height of a capital in pixels, or None if nothing is shaped like a glyph."""
    heights, widths = blobs.heights, blobs.widths
    glyphs = (
        (heights >= SMALLEST_GLYPH_PIXELS)
        & (widths < WIDEST_GLYPH_HEIGHTS * heights)
        & (heights < TALLEST_GLYPH_WIDTHS * widths)
    )
    glyphs &= blobs.areas > INKED_SHARE * heights * widths
    if not glyphs.any():
        return None
    ranked = np.sort(heights[glyphs])
    # Weighing by height keeps dust from outnumbering the text; the ceiling does the same for a logo.
    weights = np.cumsum(np.minimum(ranked, HEAVIEST_MEDIANS * np.median(ranked)))
    return float(ranked[np.searchsorted(weights, CAP_QUANTILE * weights[-1])])


def block(width: float, height: float) -> np.ndarray:
    """A rectangle for morphology. Its sides are odd, since an even one would shift the result."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def opened(picture: np.ndarray, width: float, height: float) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_OPEN, block(width, height))


def closed(picture: np.ndarray, width: float, height: float) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_CLOSE, block(width, height))


def bounds(boxes: np.ndarray) -> tuple[int, int, int, int]:
    left, top = boxes[:, :2].min(axis=0)
    right, bottom = boxes[:, 2:].max(axis=0)
    return int(left), int(top), int(right), int(bottom)
