"""Whether a small picture shows a tick, a cross or a check box. Lengths are shares of the mark's size."""

import numpy as np

from pdfexorcist_assets.model.glyphs import Floats, Ints, Mask

INK_LEVELS = 28  # of 255, from the ground
PALE_LEVEL = 190  # a box's inside that is darker may be a colour that means something
SMALLEST_PX = 10
ASPECT_RATIO = 2.0  # the longer side over the shorter, at most
BOX_ASPECT_RATIO = 1.3
STROKE_REACH_SIDES = 0.2  # from a stroke's middle line to its furthest ink
ON_STROKES_SHARE = 0.93  # share of the ink
GAP_SIDES = 0.12  # the furthest that a point of a stroke is from ink
NOTCH_SIDES = 0.07  # the least depth of the angle between two strokes
SIDE_SHARE = 0.62  # the least length of a box's side, which a tick may overshoot
TICK_BROKEN_SHARE = 0.1  # of a tick's columns of pixels may be blank
TICK_DOUBLED_SHARE = 0.2  # and may meet two strokes
FOOT_MIN_WIDTHS = 0.08  # from the left
FOOT_MAX_WIDTHS = 0.58
BOXED_FOOT_MAX_WIDTHS = 0.68
BOXED_FOOT_MIN_WIDTHS = 0.2
NOTCH_REACHES_PER_WIDTH = 5  # past the foot
FOOT_REACHES_PER_WIDTH = 8
TIP_MIN_HEIGHTS = 0.2  # from the top to the tip of the short arm
TIP_MAX_HEIGHTS = 0.8
PEAK_MIN_WIDTHS = 0.7
END_MAX_HEIGHTS = 0.4  # from the top to the end of the long arm
BOXED_END_MAX_HEIGHTS = 0.6
TICK_INK_SHARE = 0.55
CROSS_STRAY_SHARE = 0.1  # of a cross's rows or columns may meet more than two strokes
TIP_SIDES = 0.15  # the length of an arm's tip
CORNER_SIDES = 0.36  # from a tip to its corner
LEAST_NOTCH_SIDES = 0.01
INSIDE_SHARE = 0.4  # of a frame's side
FRAME_MARGINS_PER_SIDE = 6
EMPTY_INK_SHARE = 0.02
BLOT_INK_SHARE = 0.75
UPPER_SIDE_HEIGHTS = 0.4
LOWER_SIDE_HEIGHTS = 0.65
RING_SHARE = 0.75  # of SIDE_SHARE, in the row above
SQUARE_RIM_RADII = 0.85
SQUARE_RIM_SHARE = 0.8
DISC_RIM_RADII = 0.82
DISC_RIM_SHARE = 0.5
OUTSIDE_RADII = 1.15
INSIDE_RADII = 0.74
GROUND_RADII = 0.6
_STEPS = np.linspace(0, 1, 13)[:, None]


def tick_shown(pixels: Floats, marked: Mask) -> str | None:
    """One of ✓ ✗ ☐ ☑ ☒, or None. `marked` are the pixels that differ from the ground."""
    if not marked.any():
        return None
    place = _extent(marked)
    marked, pixels = marked[place], pixels[place]
    if min(marked.shape) < SMALLEST_PX or max(marked.shape) > ASPECT_RATIO * min(marked.shape):
        return None
    return _strokes(marked) or _in_a_frame(marked) or _in_a_disc_or_square(pixels, marked)


def _extent(marked: Mask) -> tuple[slice, slice]:
    rows, columns = np.nonzero(marked)
    return slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)


def _strokes(marked: Mask, boxed: bool = False) -> str | None:
    if not marked.any() or min((marked := marked[_extent(marked)]).shape) < SMALLEST_PX / 2:
        return None
    return "✓" if _is_tick(marked, boxed) else "✗" if _is_cross(marked) else None


def _runs(marked: Mask) -> Ints:
    """How many strokes each column meets."""
    return np.count_nonzero(marked & np.diff(marked, axis=0, prepend=False), axis=0)


def _is_tick(marked: Mask, boxed: bool) -> bool:
    """One stroke of any weight: a short way down, and then a long way up, unless a box cuts it short."""
    runs = _runs(marked)
    if (runs == 0).mean() > TICK_BROKEN_SHARE or (runs > 1).mean() > TICK_DOUBLED_SHARE:
        return False
    marked = marked[:, runs > 0]
    height, width = marked.shape
    top, bottom = marked.argmax(axis=0) / height, 1 - marked[::-1].argmax(axis=0) / height
    foot = int(np.flatnonzero(bottom == bottom.max()).mean())
    if not FOOT_MIN_WIDTHS * width < foot < (BOXED_FOOT_MAX_WIDTHS if boxed else FOOT_MAX_WIDTHS) * width:
        return False
    tip = int(top[: foot + 1].argmin())
    notched = top[tip : foot + width // NOTCH_REACHES_PER_WIDTH + 1].max() > top[tip] + NOTCH_SIDES
    rises = np.diff((top + bottom)[foot + width // FOOT_REACHES_PER_WIDTH :], prepend=2).max() < NOTCH_SIDES
    whole = (
        TIP_MIN_HEIGHTS < top[tip] < TIP_MAX_HEIGHTS
        and top.argmin() > PEAK_MIN_WIDTHS * width
        and bottom[-1] < END_MAX_HEIGHTS
    )
    ends = whole or (boxed and bottom[-1] < BOXED_END_MAX_HEIGHTS and foot > BOXED_FOOT_MIN_WIDTHS * width)
    return bool(notched and rises and ends and marked.mean() < TICK_INK_SHARE)


def _is_cross(marked: Mask) -> bool:
    """Two straight strokes from corner to corner account for the ink, and leave a notch in each side."""
    if max((_runs(marked) > 2).mean(), (_runs(marked.T) > 2).mean()) > CROSS_STRAY_SHARE:
        return False
    ink = np.argwhere(marked) / (np.array(marked.shape) - 1)
    corners = np.array([(0, 0), (1, 1), (0, 1), (1, 0)])
    reach = ink @ (2 * corners - 1).T
    tips = np.array([ink[own > own.max() - TIP_SIDES].mean(axis=0) for own in reach.T])
    points = np.vstack([start + (end - start) * _STEPS for start, end in (tips[:2], tips[2:])])
    apart = np.linalg.norm(ink[:, None] - points, axis=2)
    sides = (tips[[0, 0, 1, 1]] + tips[[2, 3, 2, 3]]) / 2
    notched = np.linalg.norm(ink[:, None] - sides, axis=2).min(axis=0)
    return bool(
        np.abs(tips - corners).max() < CORNER_SIDES
        and (apart.min(axis=1) < STROKE_REACH_SIDES).mean() > ON_STROKES_SHARE
        and apart.min(axis=0).max() < GAP_SIDES
        and notched.min() > LEAST_NOTCH_SIDES
        and np.median(notched) > NOTCH_SIDES / 2
    )


def _in_a_frame(marked: Mask) -> str | None:
    across, down = _sides(marked), _sides(marked.T)
    if across is None or down is None:
        return None
    inside = marked[across, down]
    if min(inside.shape) < INSIDE_SHARE * max(marked.shape) or max(inside.shape) > BOX_ASPECT_RATIO * min(
        inside.shape
    ):
        return None
    height, width = inside.shape
    core = inside[
        height // FRAME_MARGINS_PER_SIDE : height - height // FRAME_MARGINS_PER_SIDE,
        width // FRAME_MARGINS_PER_SIDE : width - width // FRAME_MARGINS_PER_SIDE,
    ]
    if core.mean() < EMPTY_INK_SHARE:
        return "☐"
    if mark := _strokes(inside, boxed=True):
        return "☑" if mark == "✓" else "☒"
    blot = inside[_extent(inside)]
    return (
        "☑" if blot.mean() > BLOT_INK_SHARE and max(blot.shape) < BOX_ASPECT_RATIO * min(blot.shape) else None
    )


def _sides(marked: Mask) -> slice | None:
    """The rows between the top and the bottom of a frame."""
    sides = np.flatnonzero(marked.mean(axis=1) > SIDE_SHARE)
    upper, lower = (
        sides[sides < UPPER_SIDE_HEIGHTS * len(marked)],
        sides[sides > LOWER_SIDE_HEIGHTS * len(marked)],
    )
    if not len(upper) or not len(lower):
        return None
    top, bottom = upper[0], lower[-1]
    if top and marked[top - 1].mean() > RING_SHARE * SIDE_SHARE:  # a ring widens gradually
        return None
    while top in sides:
        top += 1
    while bottom in sides:
        bottom -= 1
    return slice(top + 1, bottom) if top + 1 < bottom else None


def _in_a_disc_or_square(pixels: Floats, marked: Mask) -> str | None:
    """A mark in a ring, on a shaded box, or cut out of an icon."""
    if max(marked.shape) > BOX_ASPECT_RATIO * min(marked.shape):
        return None
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in marked.shape), indexing="ij")
    radius, reach = np.hypot(x, y), np.maximum(np.abs(x), np.abs(y))
    square = marked[reach > SQUARE_RIM_RADII].mean() > SQUARE_RIM_SHARE
    if not square and (
        marked[(radius > DISC_RIM_RADII) & (radius <= 1)].mean() < DISC_RIM_SHARE
        or marked[radius > OUTSIDE_RADII].any()
    ):
        return None
    inside = (reach if square else radius) < INSIDE_RADII
    ground = np.median(pixels[inside & ((reach if square else radius) > GROUND_RADII)])
    contrast = np.abs(pixels - ground) * inside
    if contrast.max() < INK_LEVELS:
        framed = pixels[~inside].min() < ground - INK_LEVELS
        return "☐" if square and framed and ground > PALE_LEVEL else None
    mark = _strokes(contrast > contrast.max() / 2)
    if not square or mark is None:
        return mark
    return "☑" if mark == "✓" else "☒" if ground > PALE_LEVEL else None
