"""How much ink each pixel holds, whatever the light, the shading or the colour of the text."""

from dataclasses import dataclass

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import block, closed, find_blobs, opened

DIMMEST_PAPER_LEVEL = 48
DIM_GROUND_SHARE = (
    0.7  # of the paper: contrast is not raised further on a darker ground, nor its grain with it
)
SHADE_SHARE = 0.93  # of the paper's brightness: anything darker and flat is a fill
DARK_SHADE_SHARE = 0.8  # a fill this dark may carry white text
BLACK_SHADE_SHARE = 0.5  # one this dark may do so whatever its shape
CELL_REACHES = 5  # the least length of a paler one that is a rectangle
BAND_REACHES = 25  # and of one that is not
LEVEL_TOLERANCE = 14  # grey levels within one fill
FAINTEST_INK_LEVEL = 30  # darkness, of 255
SURE_INK_LEVEL = 120  # however grainy the page, since what is dropped here is missed by nobody
SCREEN_SHARE = 0.025  # of the pixels of a halftone are specks, and fewer of any text
BLUR_CAPS = 0.09
SHARPENING = 0.9
INK_SHARE = 0.36  # of the darkest ink nearby: where a stroke ends
PAGE_INK_SHARE = 0.22  # of the page's usual ink: anything fainter shows through from the back
INVERTED_SHARE = 0.9  # of a fill that needs no second turn
SQUARE_SHARE = 0.85  # of its rectangle that a shade fills
GRAIN_SPREADS = 4  # from the paper's median darkness to the faintest ink
INK_PERCENTILE = 85  # of the marks: the page's usual ink
PAPER_TILES = 24  # along the page
BRIGHT_SHARE = 0.45  # of the brightest paper: anything darker is no paper
FLAT_TOLERANCES = 1.5  # the most that a fill varies between pixels
FILL_SQUARE_REACHES = 1.5  # the least area of a fill
TEXT_HOLE_REACHES = 1.5  # the holes that text leaves in one
FILL_SIDE_REACHES = 0.9
FILLED_SHARE = 0.45  # of a fill that text leaves bare, at least
LIGHT_TEXT_SHARE = 0.35  # of the way from a fill to white
DARK_TEXT_SHARE = 0.65  # of a fill's level
LIGHT_STROKE_REACHES = 0.6
SPECK_LEVELS = 128  # by which a halftone's dot is darker than its surroundings
STEPS_PER_REACH = 8  # of the coarse picture in which paper and fills are found
SAMPLE_STEP_PIXELS = 3
GRAIN_QUANTILE = 0.75  # whose distance from the median is one spread
NEARBY_PER_REACH = 3  # windows, in each of which the threshold follows the darkest ink
PAPER_FIT_ROUNDS = 4
FILL_EDGE_REACHES = 0.25
SCREEN_STEPS_PER_REACH = 4
SCREEN_WIDTH_STEPS = 15
SCREEN_HEIGHT_STEPS = 5
SCREEN_BLURS_PER_REACH = 14


@dataclass(frozen=True, slots=True)
class Shade:
    """A filled area, by its corners in pixels."""

    corners: np.ndarray
    grey: int


def find_darkness(grey: np.ndarray, reach: int) -> tuple[np.ndarray, list[Shade]]:
    """Ink as 0 to 255 on a ground of 0, and the fills. `reach` is wider than any stroke, in pixels."""
    grey = _descreened(grey, reach)
    smooth = cv2.blur(grey, (3, 3))
    step = max(1, reach // STEPS_PER_REACH)
    small = _shrunk(grey, step)
    paper = _paper(small)
    ground = closed(smooth, reach, reach)
    darkness = cv2.divide(
        cv2.subtract(ground, grey), np.maximum(ground, int(DIM_GROUND_SHARE * paper.max())), scale=255
    )
    lit = cv2.divide(small, paper, scale=255)
    shades, inverted = [], np.zeros(lit.shape, bool)
    for level in _fill_levels(lit, reach / step):
        for window, inside in _fills(lit, level, reach / step):
            if inverted[window][inside > 0].mean() > INVERTED_SHARE:
                continue
            outline = cv2.findNonZero(inside).reshape(-1, 2) + np.array([window[1].start, window[0].start])
            rectangle = cv2.minAreaRect(outline.astype(np.int32))
            # Shadows are flat too, but neither square nor clear of the picture's edges.
            clear = outline.min() > 0 and np.all(outline.max(axis=0) < np.array(lit.shape[::-1]) - 1)
            square = inside.sum() > SQUARE_SHARE * np.prod(rectangle[1])
            if clear and square:
                shades.append(Shade(cv2.boxPoints(rectangle) * step, level))
            # The letters of a watermark are grey too, and the paper between their strokes is no text.
            length = max(rectangle[1]) * step / reach
            shaped = level < BLACK_SHADE_SHARE * 255 or length > (CELL_REACHES if square else BAND_REACHES)
            if shaped and level < DARK_SHADE_SHARE * 255 and _has_light_text(lit[window][inside > 0], level):
                inverted[window] |= inside > 0
                whole = tuple(slice(side.start * step, side.stop * step) for side in window)
                contrast = float(np.median(paper[window])) * (1 - level / 255)
                _invert(darkness[whole], grey[whole], smooth[whole], inside, contrast, reach)
    return darkness, shades


def find_ink(darkness: np.ndarray, reach: int) -> np.ndarray:
    """Ink as 1 and paper as 0. The threshold follows the ink nearby, so that pale text keeps its shape."""
    sample = darkness[::SAMPLE_STEP_PIXELS, ::SAMPLE_STEP_PIXELS]
    counts = np.bincount(sample.ravel(), minlength=256).cumsum()
    middle, upper = np.searchsorted(counts, [0.5 * counts[-1], GRAIN_QUANTILE * counts[-1]])
    floor = min(max(FAINTEST_INK_LEVEL, middle + GRAIN_SPREADS * (upper - middle)), SURE_INK_LEVEL)
    marks = sample[sample > floor]
    if marks.size:
        floor = max(floor, PAGE_INK_SHARE * np.percentile(marks, INK_PERCENTILE))
    nearby = cv2.dilate(darkness, block(reach / NEARBY_PER_REACH, reach / NEARBY_PER_REACH))
    threshold = np.clip(INK_SHARE * np.arange(256), floor, None).astype(np.uint8)
    return (darkness > cv2.LUT(nearby, threshold)).view(np.uint8)


def sharpened(darkness: np.ndarray, cap: float) -> np.ndarray:
    """Undo some of a scanner's blur, which fades hairlines and fuses neighbouring glyphs."""
    blurred = cv2.GaussianBlur(darkness, (0, 0), BLUR_CAPS * cap)
    return cv2.addWeighted(darkness, 1 + SHARPENING, blurred, -SHARPENING, 0)


def _shrunk(grey: np.ndarray, step: int) -> np.ndarray:
    height, width = max(1, grey.shape[0] // step), max(1, grey.shape[1] // step)
    return cv2.resize(grey[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)


def _paper(small: np.ndarray) -> np.ndarray:
    """The brightness of bare paper at each place: a smooth surface laid over the brightest parts."""
    side = max(1, max(small.shape) // PAPER_TILES)
    tops = cv2.dilate(small, block(side, side))[::side, ::side].astype(float)
    y, x = (axis.ravel() / max(tops.shape) for axis in np.indices(tops.shape))
    terms, levels = np.column_stack([x**0, x, y, x * x, x * y, y * y]), tops.ravel()
    bright = levels >= BRIGHT_SHARE * levels.max()
    for _ in range(PAPER_FIT_ROUNDS):
        surface = terms @ np.linalg.lstsq(terms[bright], levels[bright])[0]
        bright &= levels >= SHADE_SHARE * surface
    lowest = max(DIMMEST_PAPER_LEVEL, BRIGHT_SHARE * levels.max())
    surface = np.clip(surface, lowest, max(lowest, levels.max())).reshape(tops.shape)
    return cv2.resize(surface.astype(np.uint8), small.shape[::-1])


def _fill_levels(lit: np.ndarray, reach: float) -> list[int]:
    """The grey levels at which there are flat areas, the largest first."""
    flat = cv2.morphologyEx(lit, cv2.MORPH_GRADIENT, block(3, 3)) < FLAT_TOLERANCES * LEVEL_TOLERANCE
    counts = np.bincount(lit[flat & (lit < SHADE_SHARE * 255)], minlength=256)
    levels = []
    while counts.any():
        level = int(counts.argmax())
        near = slice(max(0, level - LEVEL_TOLERANCE), level + LEVEL_TOLERANCE + 1)
        if counts[near].sum() >= reach * reach:
            levels.append(level)
        counts[near] = 0
    return levels


def _fills(lit: np.ndarray, level: int, reach: float) -> list[tuple[tuple[slice, slice], np.ndarray]]:
    """Each area of one level with the text on it filled in, as a window and a mask."""
    ceiling = min(level + LEVEL_TOLERANCE, (level + 255) // 2)
    blobs = find_blobs(cv2.inRange(lit, np.array(level - LEVEL_TOLERANCE), np.array(ceiling)))
    found = []
    for blob in np.flatnonzero(
        (blobs.heights >= reach) & (blobs.areas >= FILL_SQUARE_REACHES * reach * reach)
    ):
        margin = int(2 * reach)
        shape = np.pad(blobs.shape(int(blob)).view(np.uint8), margin)
        solid = opened(
            closed(shape, TEXT_HOLE_REACHES * reach, TEXT_HOLE_REACHES * reach),
            FILL_SIDE_REACHES * reach,
            FILL_SIDE_REACHES * reach,
        )
        if solid.any() and shape[solid > 0].mean() > FILLED_SHARE:
            # The window takes in the fill's blurred edge.
            left, top, right, bottom = blobs.boxes[blob].tolist()
            rows = slice(max(0, top - 2), min(lit.shape[0], bottom + 2))
            cols = slice(max(0, left - 2), min(lit.shape[1], right + 2))
            inside = solid[margin + rows.start - top :, margin + cols.start - left :]
            found.append(((rows, cols), inside[: rows.stop - rows.start, : cols.stop - cols.start].copy()))
    return found


def _has_light_text(pixels: np.ndarray, level: int) -> bool:
    lighter = np.count_nonzero(pixels > level + LIGHT_TEXT_SHARE * (255 - level))
    darker = np.count_nonzero(pixels < min(DARK_TEXT_SHARE * level, level - 2 * LEVEL_TOLERANCE))
    return bool(lighter > darker) or level < DIMMEST_PAPER_LEVEL


def _invert(
    darkness: np.ndarray,
    grey: np.ndarray,
    smooth: np.ndarray,
    inside: np.ndarray,
    contrast: float,
    reach: int,
) -> None:
    """Within one dark fill, take the thin things that are lighter than the fill for the ink."""
    mask = cv2.resize(inside, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    light = cv2.subtract(
        grey,
        cv2.dilate(opened(smooth, LIGHT_STROKE_REACHES * reach, LIGHT_STROKE_REACHES * reach), block(3, 3)),
    )
    # The mask is coarse, so along its edge lies paper, which would turn into a ragged line.
    core = cv2.erode(mask, block(FILL_EDGE_REACHES * reach, FILL_EDGE_REACHES * reach), borderValue=0) > 0
    darkness[cv2.dilate(mask, block(FILL_EDGE_REACHES * reach, FILL_EDGE_REACHES * reach)) > 0] = 0
    darkness[core] = cv2.convertScaleAbs(light, alpha=255 / max(contrast, DIMMEST_PAPER_LEVEL))[core]


def _descreened(grey: np.ndarray, reach: int) -> np.ndarray:
    """Melt the dots that stand for shading in a black-and-white scan into an even grey."""
    # What a median filter wipes out, away from the strokes that it leaves.
    specks = cv2.subtract(cv2.erode(cv2.medianBlur(grey, 3), block(3, 3)), grey)
    specks = cv2.threshold(specks, SPECK_LEVELS, 255, cv2.THRESH_BINARY)[1]
    if cv2.countNonZero(specks) < reach * reach:
        return grey
    step = max(1, reach // SCREEN_STEPS_PER_REACH)
    dense = cv2.blur(_shrunk(specks, step), (3, 3)) > SCREEN_SHARE * 255
    screens = cv2.dilate(
        opened(closed(dense.view(np.uint8), 3, 3), SCREEN_WIDTH_STEPS, SCREEN_HEIGHT_STEPS), block(3, 3)
    )
    if not screens.any():
        return grey
    screened = cv2.resize(screens, grey.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
    return np.where(screened, cv2.GaussianBlur(grey, (0, 0), reach / SCREEN_BLURS_PER_REACH), grey)
