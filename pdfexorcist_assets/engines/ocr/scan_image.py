"""A picture of a page, made ready for the engines: clean, straight, without its rules, and cut into crops."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import Blobs, block, bounds, cap_height, find_blobs
from pdfexorcist_assets.engines.ocr.crops import TextCrop, find_crops
from pdfexorcist_assets.engines.ocr.darkness import CELL_REACHES, Shade, find_darkness, find_ink, sharpened
from pdfexorcist_assets.engines.ocr.rules import find_rules
from pdfexorcist_assets.engines.ocr.straighten import lies_sideways, moved, shift, straightening
from pdfexorcist_assets.engines.ocr.watermark import wash
from pdfexorcist_assets.model.geometry import Box, Transform
from pdfexorcist_assets.model.page import Fill, Rule

CAP_PIXELS = (22, 32)  # the picture is scaled until a capital's height is in this range
REACH_POINTS = 6.5  # wider than the strokes of any headline, narrower than any shaded row
MOST_PIXELS = 40e6  # of the straightened picture
MOST_BLOBS = 60_000  # a page of the smallest print has a third of this; more is a texture
LEAST_REACH_PIXELS = 9
CAP_MIN_REACHES, CAP_MAX_REACHES = 0.4, 2  # outside this range the reach is taken from the text
ALIASING_ZOOM = 0.7  # a picture that is shrunk more is blurred first
HALO_PIXELS = 5  # the side of the square that is wiped around foreign ink
ALIASING_BLUR_PIXELS = 0.4


@dataclass(frozen=True, slots=True)
class ScanImage:
    """The crops are placed in pixels; the rest is in the points of the straightened page."""

    width: float
    height: float
    crops: tuple[TextCrop, ...] = ()
    origin: tuple[float, float] = (0.0, 0.0)  # of the pixels, in points
    scale: float = 1.0  # pixels to the point
    rules: tuple[Rule, ...] = ()
    fills: tuple[Fill, ...] = ()
    figures: tuple[Box, ...] = ()
    blots: tuple[Box, ...] = ()  # where the ink of a figure lies, which may hide text
    to_page: Transform | None = None
    textured: bool = False  # too many marks to be print

    def in_points(self, box: Box) -> Box:
        return _in_points(box, self.origin, self.scale)


def prepare_page(grey: np.ndarray, scale: float, *, flipped: bool = False) -> ScanImage:
    """`scale` is in pixels to the point. Shapes alone cannot tell up from down, so the caller does."""
    darkness, shades, ink, blobs, cap = _inked(grey, scale)
    height, width = grey.shape
    if cap is None or len(blobs.boxes) > MOST_BLOBS:
        return ScanImage(width / scale, height / scale, textured=cap is not None)
    quarters = lies_sideways(ink, blobs, cap) + 2 * flipped
    turn, width, height = _turned(width, height, quarters)
    if quarters:
        blobs = find_blobs(np.rot90(ink, -quarters))
        cap = cap_height(blobs) or cap
    level = straightening(blobs, cap)
    left, top, right, bottom = bounds(blobs.boxes)
    corners = moved(level, np.array([(left, top), (right, top), (left, bottom), (right, bottom)]))
    # Straightening may push ink over the edge of the page, which then grows to hold it.
    spill = np.maximum(0, -corners.min(axis=0))
    level, corners = shift(*spill) @ level, corners + spill
    size = np.maximum((width, height), corners.max(axis=0)) / scale
    page = ScanImage(float(size[0]), float(size[1]), scale=scale, to_page=_back(level @ turn, scale))
    return _cut(page, darkness, shades, level @ turn, corners, cap)


def prepare_areas(
    grey: np.ndarray, scale: float, clip: Box, areas: Sequence[Box], angle: int = 0
) -> ScanImage:
    """Only what lies in some areas of a page whose text runs at `angle`. `grey` shows `clip`."""
    wanted = np.zeros(grey.shape, bool)
    for area in areas:
        left, top, right, bottom = np.maximum(0, (np.array(area) - clip[:2] * 2) * scale).astype(int)
        wanted[top : bottom + 1, left : right + 1] = True
    darkness, shades, ink, blobs, cap = _inked(grey, scale, wanted)
    turn, width, height = _turned(grey.shape[1], grey.shape[0], angle // 90)
    back = _back(turn @ shift(-clip.x0 * scale, -clip.top * scale), scale)
    page = ScanImage(width / scale, height / scale, scale=scale, to_page=back)
    if cap is None or len(blobs.boxes) > MOST_BLOBS:
        return replace(page, textured=cap is not None)
    if angle % 180:
        cap = cap_height(find_blobs(ink.T)) or cap
    left, top, right, bottom = bounds(blobs.boxes)
    return _cut(page, darkness, shades, turn, moved(turn, np.array([(left, top), (right, bottom)])), cap)


def _turned(width: int, height: int, quarters: int) -> tuple[np.ndarray, int, int]:
    """The map that turns a picture clockwise, and its size afterwards."""
    turn = np.eye(3)
    for _ in range(quarters):
        turn = np.array([[0, -1, height], [1, 0, 0], [0, 0, 1]]) @ turn
        width, height = height, width
    return turn, width, height


def _back(matrix: np.ndarray, scale: float) -> Transform:
    """The inverse of a map of pixels, in points."""
    to_points = np.diag([1 / scale, 1 / scale, 1])
    back = to_points @ np.linalg.inv(to_points @ matrix)
    return Transform(*(back / back[2, 2]).ravel()[:8].tolist())


def _inked(
    grey: np.ndarray, scale: float, wanted: np.ndarray | None = None
) -> tuple[np.ndarray, list[Shade], np.ndarray, Blobs, float | None]:
    reach = max(LEAST_REACH_PIXELS, round(REACH_POINTS * scale))
    for again in (False, True):
        darkness, shades = find_darkness(grey, reach)
        ink = find_ink(darkness, reach)
        blobs = find_blobs(ink)
        if wanted is None and (cap := cap_height(blobs)) and wash(darkness, ink, cap):
            shades = [shade for shade in shades if np.ptp(shade.corners, axis=0).max() > CELL_REACHES * reach]
            ink = find_ink(darkness, reach)
            blobs = find_blobs(ink)
        if wanted is not None:
            middles = (blobs.boxes[:, :2] + blobs.boxes[:, 2:]) // 2
            foreign = np.append(False, ~wanted[middles[:, 1], middles[:, 0]])[blobs.labels]
            darkness[cv2.dilate(foreign.view(np.uint8), block(HALO_PIXELS, HALO_PIXELS)) > 0] = ink[
                foreign
            ] = 0
            blobs = find_blobs(ink)
        cap = cap_height(blobs)
        # A photo says nothing true about its scale, so the text itself must.
        if again or cap is None or CAP_MIN_REACHES * reach < cap < CAP_MAX_REACHES * reach:
            break
        reach = max(LEAST_REACH_PIXELS, round(cap))
    return darkness, shades, ink, blobs, cap


def _cut(
    page: ScanImage,
    darkness: np.ndarray,
    shades: list[Shade],
    level: np.ndarray,
    corners: np.ndarray,
    cap: float,
) -> ScanImage:
    """Resample the inked part once, straight and at the working size, and find what is on it."""
    start, end = corners.min(axis=0) - cap, corners.max(axis=0) + cap
    zoom = min(float(np.clip(cap, *CAP_PIXELS)) / cap, float(np.sqrt(MOST_PIXELS / np.prod(end - start))))
    matrix = np.diag([zoom, zoom, 1]) @ shift(*-start) @ level
    if zoom < ALIASING_ZOOM:
        darkness = cv2.GaussianBlur(darkness, (0, 0), ALIASING_BLUR_PIXELS / zoom)
    width, height = np.ceil((end - start) * zoom).astype(int).tolist()
    between_centres = shift(-0.5, -0.5) @ matrix @ shift(0.5, 0.5)
    darkness = cv2.warpPerspective(darkness, between_centres, (width, height), flags=cv2.INTER_CUBIC)
    cap *= zoom
    darkness = sharpened(darkness, cap)
    ink = find_ink(darkness, round(cap))
    lines, ruled = find_rules(darkness, ink, cap)
    darkness[ruled > 0] = ink[ruled > 0] = 0
    crops, blobs, large = find_crops(darkness, ink, np.array(lines).reshape(-1, 4), cap)
    origin = float(start[0]) / page.scale, float(start[1]) / page.scale
    scale = page.scale * zoom

    def placed(box: Sequence[float]) -> Box:
        return _in_points(box, origin, scale)

    outlines = [(moved(matrix, shade.corners), shade.grey) for shade in shades]
    return ScanImage(
        page.width,
        page.height,
        tuple(crops),
        origin,
        scale,
        rules=tuple(Rule(placed(line)) for line in lines),
        fills=tuple(
            Fill(placed((*at.min(axis=0), *at.max(axis=0))), grey * 0x010101) for at, grey in outlines
        ),
        figures=tuple(placed(blobs.boxes[blob].tolist()) for blob in large),
        blots=tuple(placed(tile) for blob in large for tile in _tiles(blobs, blob, cap)),
        to_page=page.to_page,
    )


def _tiles(blobs: Blobs, blob: int, cap: float) -> list[tuple[int, int, int, int]]:
    """The squares, a cap wide, that hold some of a blob's ink."""
    side = int(cap)
    rows, cols = np.nonzero(blobs.shape(blob)[::2, ::2])
    squares = np.unique(np.column_stack([cols, rows]) * 2 // side, axis=0) * side + blobs.boxes[blob, :2]
    return [(x, y, x + side, y + side) for x, y in squares.tolist()]


def _in_points(box: Sequence[float], origin: tuple[float, float], scale: float) -> Box:
    return Box(*(round(float(origin[n % 2] + box[n] / scale), 2) for n in range(4)))
