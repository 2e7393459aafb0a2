"""From a PDF's own coordinates to points from the top left of the upright, cropped page."""

from collections.abc import Sequence

Matrix = tuple[float, float, float, float, float, float]


def upright(media: Sequence[float], crop: Sequence[float], rotation: int) -> tuple[Matrix, float, float]:
    """The matrix, in PDF order, and the width and height of the page."""
    (left, right), (low, high) = (_shared(media[axis::2], crop[axis::2]) for axis in (0, 1))
    width, height = right - left, high - low
    turns: dict[int, tuple[Matrix, float, float]] = {
        0: ((1, 0, 0, -1, -left, high), width, height),
        90: ((0, 1, 1, 0, -low, -left), height, width),
        180: ((-1, 0, 0, 1, right, -low), width, height),
        270: ((0, -1, -1, 0, high, right), height, width),
    }
    return turns[round(rotation / 90) % 4 * 90]


def _shared(media: Sequence[float], crop: Sequence[float]) -> tuple[float, float]:
    start, end = max(min(media), min(crop)), min(max(media), max(crop))
    return (start, end) if start < end else (min(media), max(media))
