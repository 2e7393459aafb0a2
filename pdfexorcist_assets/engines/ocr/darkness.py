"""How much ink each pixel holds, whatever the light, the shading or the colour of the text."""

from dataclasses import dataclass

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import block, closed, find_blobs, opened

DIMMEST_PAPER = 48  # grey level; below it, dividing by the ground would only magnify noise
SHADE = 0.94  # of the paper's brightness: anything darker and flat is a fill
DARK_SHADE = 0.8  # a fill this dark may carry white text
LEVEL_TOLERANCE = 14  # grey levels within one fill
FAINTEST_INK = 30  # darkness, of 255
BLUR_CAPS = 0.09
SHARPENING = 0.9
INK_SHARE = 0.36  # of the darkest ink nearby: where a stroke ends
PAGE_INK_SHARE = 0.22  # of the page's usual ink: anything fainter shows through from the back


@dataclass(frozen=True, slots=True)
class Shade:
    """A filled area, by its corners in pixels."""

    corners: np.ndarray
    grey: int


def find_darkness(grey: np.ndarray, reach: int) -> tuple[np.ndarray, list[Shade]]:
    """Ink as 0 to 255 on a ground of 0, and the fills. `reach` is wider than any stroke, in pixels."""
    ground = np.maximum(closed(cv2.blur(grey, (3, 3)), reach, reach), DIMMEST_PAPER)
    darkness = 255 - cv2.divide(grey, ground, scale=255)
    darkness[ground == DIMMEST_PAPER] = 0
    step = max(1, reach // 8)
    small = _shrunk(grey, step)
    paper = _paper(small, reach / step)
    lit = cv2.divide(small, paper, scale=255)
    shades = []
    for level in _fill_levels(lit, reach / step):
        for window, inside in _fills(lit, level, reach / step):
            outline = cv2.findNonZero(inside) + np.array([window[1].start, window[0].start])
            shades.append(Shade(cv2.boxPoints(cv2.minAreaRect(outline.astype(np.int32))) * step, level))
            if level < DARK_SHADE * 255 and not _has_dark_text(lit[window][inside > 0], level):
                whole = tuple(slice(side.start * step, side.stop * step) for side in window)
                bright = float(np.median(paper[window]))
                _invert(darkness[whole], grey[whole], inside, bright, reach)
    return darkness, shades


def find_ink(darkness: np.ndarray, reach: int) -> np.ndarray:
    """Ink as 1 and paper as 0. The threshold follows the ink nearby, so that pale text keeps its shape."""
    sample = darkness[::3, ::3]
    counts = np.bincount(sample.ravel(), minlength=256).cumsum()
    middle, upper = np.searchsorted(counts, [0.5 * counts[-1], 0.75 * counts[-1]])
    floor = max(FAINTEST_INK, middle + 4 * (upper - middle))
    marks = sample[sample > floor]
    if marks.size:
        floor = max(floor, PAGE_INK_SHARE * np.percentile(marks, 85))
    nearby = cv2.dilate(darkness, block(reach / 3, reach / 3))
    threshold = np.clip(INK_SHARE * np.arange(256), min(floor, 254), None).astype(np.uint8)
    return (darkness > cv2.LUT(nearby, threshold)).view(np.uint8)


def sharpened(darkness: np.ndarray, cap: float) -> np.ndarray:
    """Undo some of a scanner's blur, which fades hairlines and fuses neighbouring glyphs."""
    blurred = cv2.GaussianBlur(darkness, (0, 0), BLUR_CAPS * cap)
    return cv2.addWeighted(darkness, 1 + SHARPENING, blurred, -SHARPENING, 0)


def _shrunk(grey: np.ndarray, step: int) -> np.ndarray:
    height, width = max(1, grey.shape[0] // step), max(1, grey.shape[1] // step)
    return cv2.resize(grey[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)


def _paper(small: np.ndarray, reach: float) -> np.ndarray:
    """The brightness of bare paper at each place: light changes slowly, fills do not."""
    coarse = closed(_shrunk(small, 4), 4 * reach, 4 * reach)
    coarse = np.maximum(coarse, max(DIMMEST_PAPER, int(0.5 * coarse.max())))
    return cv2.resize(coarse, small.shape[::-1])


def _fill_levels(lit: np.ndarray, reach: float) -> list[int]:
    """The grey levels at which there are flat areas, the largest first."""
    flat = cv2.morphologyEx(lit, cv2.MORPH_GRADIENT, block(3, 3)) < 1.5 * LEVEL_TOLERANCE
    counts = np.bincount(lit[flat & (lit < SHADE * 255)], minlength=256)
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
    for blob in np.flatnonzero((blobs.heights >= reach) & (blobs.areas >= 1.5 * reach * reach)):
        margin = int(2 * reach)
        shape = np.pad(blobs.shape(blob).view(np.uint8), margin)
        solid = opened(closed(shape, 1.5 * reach, 1.5 * reach), 0.9 * reach, 0.9 * reach)
        if solid.any() and shape[solid > 0].mean() > 0.45:
            found.append((blobs.window(blob), np.ascontiguousarray(solid[margin:-margin, margin:-margin])))
    return found


def _has_dark_text(pixels: np.ndarray, level: int) -> bool:
    lighter = np.count_nonzero(pixels > level + 0.35 * (255 - level))
    darker = np.count_nonzero(pixels < min(0.65 * level, level - 2 * LEVEL_TOLERANCE))
    return darker > lighter or (lighter == 0 and level > DIMMEST_PAPER)


def _invert(darkness: np.ndarray, grey: np.ndarray, inside: np.ndarray, paper: float, reach: int) -> None:
    """Within one dark fill, take what is lighter than the fill for the ink."""
    mask = cv2.resize(inside, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    fill = float(np.median(grey[mask > 0]))
    light = np.clip((grey.astype(np.float32) - fill) * (255 / max(paper - fill, DIMMEST_PAPER)), 0, 255)
    # The mask is coarse, so along its edge lies paper, which would turn into a ragged line.
    core = cv2.erode(mask, block(reach / 6, reach / 6), borderValue=0)
    darkness[cv2.dilate(mask, block(reach / 4, reach / 4)) > 0] = 0
    darkness[core > 0] = light[core > 0]
