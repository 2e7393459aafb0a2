"""The turn, skew and perspective of a picture of a page.

The right map is the one that stacks the most ink on the fewest rows, and then on the fewest columns.
"""

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import Blobs, block, find_blobs

MOST_SKEW_DEGREES = 15
MOST_SHEAR_DEGREES = 6
MOST_TAPER_SHARE = 0.14  # by which the scale at the edge of the text may differ from that at its centre
FEWEST_POINTS = 12
MOST_POINTS = 2_500
ROW_GAIN = 1.03  # in sharpness, before rows are believed to converge
COLUMN_GAIN = 1.15  # before columns are believed to lean; fewer points speak for them than for rows
SIDEWAYS_SHARE = 0.75  # smearing glyphs down leaves this share of the pieces that smearing across leaves
LETTER_GAP_CAPS = 0.45
SKEW_STEP_DEGREES = 0.2
MOST_SLOPE_DEGREES = 3  # left over after the skew
GLYPH_MIN_CAPS, GLYPH_MAX_CAPS = 0.5, 3
RULE_CAPS = 8  # the least length
SPARSE_SHARE = 0.15  # of its box that a grid inks
SPARSE_SQUARE_CAPS = 20
MOST_STEPS = 14  # of the search, each way
STEPS_PER_CAP = 10  # of the coarse picture in which glyphs join
FINE_WINDOWS_PER_CAP = 5
REFINING_STEPS = (0.5, 0.5, 0.25, 0.25, 0.1, 0.1, 0.05)


def lies_sideways(ink: np.ndarray, blobs: Blobs, cap: float) -> bool:
    """Whether the glyphs join into words from top to bottom."""
    glyphs = _painted(ink.shape, blobs.boxes[_glyphs(blobs, cap)], step := max(1, int(cap / STEPS_PER_CAP)))
    gap = LETTER_GAP_CAPS * cap / step
    across, down = (cv2.connectedComponents(cv2.dilate(glyphs, block(*k)))[0] for k in ((gap, 1), (1, gap)))
    return down < SIDEWAYS_SHARE * across


def straightening(blobs: Blobs, cap: float) -> np.ndarray:
    """The 3×3 map that levels the rows and plumbs the columns, leaving the middle of the text in place."""
    boxes = blobs.boxes[_glyphs(blobs, cap)]
    if len(boxes) < FEWEST_POINTS:
        return np.eye(3)
    feet = np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 3]])
    centre = (feet.min(axis=0) + feet.max(axis=0)) / 2
    lines = _line_points(blobs, cap)
    points = _thinned(np.vstack([feet, lines])) - centre
    angles = np.radians(np.arange(-MOST_SKEW_DEGREES, MOST_SKEW_DEGREES + 0.1, SKEW_STEP_DEGREES))
    angle = max(sorted(angles, key=abs), key=lambda a: _sharpness(moved(_rotation(a), points)[:, 1], cap / 2))
    level = _rotation(angle)
    slope, taper = _lean(moved(level, points), cap, MOST_SLOPE_DEGREES, ROW_GAIN)
    level = np.array([[1, 0, 0], [0, 1, 0], [taper, 0, 1]]) @ _rotation(np.arctan(slope)) @ level

    edges = _thinned(np.vstack([_word_edges(blobs, boxes, cap), lines])) - centre
    upright = moved(level, edges)[:, ::-1]
    shear, taper = _lean(upright, cap, MOST_SHEAR_DEGREES, COLUMN_GAIN)
    plumb = np.array([[1, -shear, 0], [0, 1, 0], [0, taper, 1]])
    if _score(upright, (shear, taper), cap / FINE_WINDOWS_PER_CAP) < COLUMN_GAIN * _score(
        upright, (0, 0), cap / FINE_WINDOWS_PER_CAP
    ):
        plumb = np.eye(3)
    return shift(*centre) @ plumb @ level @ shift(*-centre)


def shift(x: float, y: float) -> np.ndarray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def moved(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def _rotation(angle: float) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _glyphs(blobs: Blobs, cap: float) -> np.ndarray:
    longer = np.maximum(blobs.heights, blobs.widths)
    return (longer > GLYPH_MIN_CAPS * cap) & (longer < GLYPH_MAX_CAPS * cap)


def _painted(shape: tuple[int, ...], boxes: np.ndarray, step: int) -> np.ndarray:
    canvas = np.zeros((shape[0] // step + 1, shape[1] // step + 1), np.uint8)
    for left, top, right, bottom in (boxes // step).tolist():
        canvas[top : max(bottom, top + 1), left : max(right, left + 1)] = 1
    return canvas


def _thinned(points: np.ndarray, most: int = MOST_POINTS) -> np.ndarray:
    if len(points) <= most:
        return points
    return points[np.random.default_rng(0).choice(len(points), most, replace=False)]


def _line_points(blobs: Blobs, cap: float) -> np.ndarray:
    """A sample of the pixels of long, sparse blobs, which are rules and grids."""
    long = np.maximum(blobs.heights, blobs.widths) > RULE_CAPS * cap
    sparse = blobs.areas < np.maximum(
        SPARSE_SHARE * blobs.heights * blobs.widths, cap * cap * SPARSE_SQUARE_CAPS
    )
    rows, cols = np.nonzero(np.append(False, long & sparse)[blobs.labels[::2, ::2]])
    return _thinned(np.column_stack([cols, rows]) * 2.0, min(MOST_POINTS // 2, int(len(rows) / cap * 2)))


def _word_edges(blobs: Blobs, boxes: np.ndarray, cap: float) -> np.ndarray:
    """The left end, the middle and the right end of each phrase: a column lines up one of them."""
    step = max(1, int(cap / STEPS_PER_CAP))
    reach = int(cap / step) | 1
    phrases = find_blobs(cv2.dilate(_painted(blobs.labels.shape, boxes, step), block(reach, 1))).boxes
    left, right = phrases[:, 0] + reach // 2, phrases[:, 2] - reach // 2
    middle = (phrases[:, 1] + phrases[:, 3]) / 2
    return np.vstack([np.column_stack([x, middle]) for x in (left, (left + right) / 2, right)]) * step


def _sharpness(values: np.ndarray, width: float) -> float:
    """How closely the values bunch, in windows of that width."""
    counts = np.bincount(((values - values.min()) * (3 / width)).astype(np.intp))
    windows = np.convolve(counts, (1, 2, 3, 2, 1))
    return float(windows @ windows)


def _score(points: np.ndarray, lean: np.ndarray | tuple[float, float], width: float) -> float:
    slope, taper = lean
    along, across = points[:, 0], points[:, 1]
    return _sharpness((across - slope * along) / (1 + taper * along), width)


def _lean(points: np.ndarray, cap: float, degrees: float, gain: float) -> tuple[float, float]:
    """The slope and the convergence of lines that run along the first axis."""
    length, breadth = np.maximum(np.abs(points).max(axis=0), cap)
    # One step of either moves a corner of the text by half a cap.
    steps = np.array([cap / 2 / length, cap / 2 / length / breadth])
    most = np.minimum(
        np.array([np.tan(np.radians(degrees)), MOST_TAPER_SHARE / length]) // steps, MOST_STEPS
    ).astype(int)
    few = _thinned(points, MOST_POINTS // 2)

    def best(tapers: int) -> tuple[float, np.ndarray]:
        grid = [(s, t) for s in range(-most[0], most[0] + 1) for t in range(-tapers, tapers + 1)]
        grid.sort(key=lambda at: abs(at[0]) + abs(at[1]))
        at = np.array(max(grid, key=lambda at: _score(few, steps * at, cap / 2)), float)
        moves = [np.array([s, t]) for s in (0, -1, 1) for t in ((0, -1, 1) if tapers else (0,))]
        for size in REFINING_STEPS:
            at = max(
                (at + size * move for move in moves),
                key=lambda to: _score(points, steps * to, cap / FINE_WINDOWS_PER_CAP),
            )
        return _score(points, steps * at, cap / FINE_WINDOWS_PER_CAP), steps * at

    (plain, parallel), (tapered, converging) = best(0), best(most[1])
    slope, taper = converging if tapered > gain * plain else parallel
    return float(slope), float(taper)
