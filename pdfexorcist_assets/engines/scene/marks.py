"""Sorts a page's shapes into rules, fills and figures."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pdfexorcist_assets.engines.scene.paths import THIN_PT
from pdfexorcist_assets.engines.scene.trace import Shape
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import Floats, Mask
from pdfexorcist_assets.model.page import Fill, Rule

WHITE = 0xFFFFFF
GREY = 0xC0C0C0  # stands for a gradient or a pattern
SHORTEST_RULE_PT = 1.5  # anything shorter is the joint between two rules


def is_rule(shape: Shape) -> bool:
    x0, top, x1, bottom = shape.box
    thickness, length = sorted((x1 - x0, bottom - top))
    return (
        shape.form not in ("curve", "outline")
        and thickness <= THIN_PT
        and length >= max(SHORTEST_RULE_PT, 1.5 * thickness)
    )


def marks(shapes: Sequence[Shape]) -> tuple[tuple[Rule, ...], tuple[Fill, ...], tuple[Box, ...]]:
    """White paint counts only where it lies on a shade."""
    rules: dict[Box, Rule] = {}
    fills: dict[Box, Fill] = {}
    figures: dict[Box, None] = {}
    shades, count = np.empty((len(shapes), 4)), 0
    for shape in shapes:
        box = shape.box
        if shape.colour == WHITE and not _on_any(box, shades[:count]):
            continue
        if is_rule(shape):
            rules[box] = Rule(box)
        elif shape.form in ("curve", "outline", "picture"):
            figures[box] = None
        elif min(box.width, box.height) > THIN_PT:
            fills[box] = Fill(box, _on_paper(shape))
            if shape.colour != WHITE:
                shades[count] = box
                count += 1
    return tuple(rules.values()), tuple(fills.values()), tuple(figures)


def without(shapes: Sequence[Shape], places: Sequence[Box]) -> list[Shape]:
    """Less those that were read as characters in these places: the sides of a check box are no rules."""
    return list(compress(shapes, ~within([shape.box for shape in shapes], places)))


def within(boxes: Sequence[Box], places: Sequence[Box]) -> Mask:
    edges, found = np.array(boxes, float).reshape(-1, 4), np.zeros(len(boxes), bool)
    for place in places:
        around = place.padded(1)
        found |= (edges[:, :2] >= around[:2]).all(axis=1) & (edges[:, 2:] <= around[2:]).all(axis=1)
    return found


def _on_any(box: Box, shades: Floats) -> bool:
    x0, top, x1, bottom = shades.T
    return bool(
        len(shades) and ((x0 < box.x1) & (box.x0 < x1) & (top < box.bottom) & (box.top < bottom)).any()
    )


def _on_paper(shape: Shape) -> int:
    if shape.colour is None:
        return GREY
    if shape.opacity >= 1:
        return shape.colour
    return int.from_bytes(
        bytes(round(255 - (255 - part) * shape.opacity) for part in shape.colour.to_bytes(3))
    )
