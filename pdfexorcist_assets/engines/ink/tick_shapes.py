"""Whether a small picture shows a tick, a cross or a check box. Lengths are shares of the mark's size."""

import numpy as np

from pdfexorcist_assets.model.glyphs import Floats, Ints, Mask

INK_LEVELS = 28  # of 255, from the ground
PALE_LEVEL = 190  # a box's inside that is darker may be a colour that means something
SMALLEST_PX = 10
ASPECT = 2.0  # the longer side over the shorter, at most
BOX_ASPECT = 1.3
STROKE_REACH = 0.2  # from a stroke's middle line to its furthest ink
ON_STROKES = 0.93  # share of the ink
GAP = 0.12  # the furthest that a point of a stroke is from ink
NOTCH = 0.07  # the least depth of the angle between two strokes
SIDE = 0.62  # the least length of a box's side, which a tick may overshoot
_STEPS = np.linspace(0, 1, 13)[:, None]


def tick_shown(pixels: Floats, marked: Mask) -> str | None:
    """One of ✓ ✗ ☐ ☑ ☒, or None. `marked` are the pixels that differ from the ground."""
    if not marked.any():
        return None
    place = _extent(marked)
    marked, pixels = marked[place], pixels[place]
    if min(marked.shape) < SMALLEST_PX or max(marked.shape) > ASPECT * min(marked.shape):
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
    if (runs == 0).mean() > 0.1 or (runs > 1).mean() > 0.2:
        return False
    marked = marked[:, runs > 0]
    height, width = marked.shape
    top, bottom = marked.argmax(axis=0) / height, 1 - marked[::-1].argmax(axis=0) / height
    foot = int(np.flatnonzero(bottom == bottom.max()).mean())
    if not 0.08 * width < foot < (0.68 if boxed else 0.58) * width:
        return False
    tip = int(top[: foot + 1].argmin())
    notched = top[tip : foot + width // 5 + 1].max() > top[tip] + NOTCH
    rises = np.diff((top + bottom)[foot + width // 8 :], prepend=2).max() < NOTCH
    whole = 0.2 < top[tip] < 0.8 and top.argmin() > 0.7 * width and bottom[-1] < 0.4
    ends = whole or (boxed and bottom[-1] < 0.6 and foot > 0.2 * width)
    return bool(notched and rises and ends and marked.mean() < 0.55)


def _is_cross(marked: Mask) -> bool:
    """Two straight strokes from corner to corner account for the ink, and leave a notch in each side."""
    if max((_runs(marked) > 2).mean(), (_runs(marked.T) > 2).mean()) > 0.1:
        return False
    ink = np.argwhere(marked) / (np.array(marked.shape) - 1)
    corners = np.array([(0, 0), (1, 1), (0, 1), (1, 0)])
    reach = ink @ (2 * corners - 1).T
    tips = np.array([ink[own > own.max() - 0.15].mean(axis=0) for own in reach.T])
    points = np.vstack([start + (end - start) * _STEPS for start, end in (tips[:2], tips[2:])])
    apart = np.linalg.norm(ink[:, None] - points, axis=2)
    sides = (tips[[0, 0, 1, 1]] + tips[[2, 3, 2, 3]]) / 2
    notched = np.linalg.norm(ink[:, None] - sides, axis=2).min(axis=0)
    return bool(
        np.abs(tips - corners).max() < 0.36
        and (apart.min(axis=1) < STROKE_REACH).mean() > ON_STROKES
        and apart.min(axis=0).max() < GAP
        and notched.min() > 0.01
        and np.median(notched) > NOTCH / 2
    )


def _in_a_frame(marked: Mask) -> str | None:
    across, down = _sides(marked), _sides(marked.T)
    if across is None or down is None:
        return None
    inside = marked[across, down]
    if min(inside.shape) < 0.4 * max(marked.shape) or max(inside.shape) > BOX_ASPECT * min(inside.shape):
        return None
    height, width = inside.shape
    core = inside[height // 6 : height - height // 6, width // 6 : width - width // 6]
    if core.mean() < 0.02:
        return "☐"
    if mark := _strokes(inside, boxed=True):
        return "☑" if mark == "✓" else "☒"
    blot = inside[_extent(inside)]
    return "☑" if blot.mean() > 0.75 and max(blot.shape) < BOX_ASPECT * min(blot.shape) else None


def _sides(marked: Mask) -> slice | None:
    """The rows between the top and the bottom of a frame."""
    sides = np.flatnonzero(marked.mean(axis=1) > SIDE)
    upper, lower = sides[sides < 0.4 * len(marked)], sides[sides > 0.65 * len(marked)]
    if not len(upper) or not len(lower):
        return None
    top, bottom = upper[0], lower[-1]
    if top and marked[top - 1].mean() > 0.75 * SIDE:  # a ring widens gradually
        return None
    while top in sides:
        top += 1
    while bottom in sides:
        bottom -= 1
    return slice(top + 1, bottom) if top + 1 < bottom else None


def _in_a_disc_or_square(pixels: Floats, marked: Mask) -> str | None:
    """A mark in a ring, on a shaded box, or cut out of an icon."""
    if max(marked.shape) > BOX_ASPECT * min(marked.shape):
        return None
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in marked.shape), indexing="ij")
    radius, reach = np.hypot(x, y), np.maximum(np.abs(x), np.abs(y))
    square = marked[reach > 0.85].mean() > 0.8
    if not square and (marked[(radius > 0.82) & (radius <= 1)].mean() < 0.5 or marked[radius > 1.15].any()):
        return None
    inside = (reach if square else radius) < 0.74
    ground = np.median(pixels[inside & ((reach if square else radius) > 0.6)])
    contrast = np.abs(pixels - ground) * inside
    if contrast.max() < INK_LEVELS:
        framed = pixels[~inside].min() < ground - INK_LEVELS
        return "☐" if square and framed and ground > PALE_LEVEL else None
    mark = _strokes(contrast > contrast.max() / 2)
    if not square or mark is None:
        return mark
    return "☑" if mark == "✓" else "☒" if ground > PALE_LEVEL else None
