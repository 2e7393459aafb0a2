"""The rules and fills that show on the rendered page."""

from collections.abc import Sequence

import numpy as np

from pdfexorcist_assets.engines.ink.visibility import Exposure
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Fill, Rule

RULE_LEVELS = 5  # of 255: the least step across a rule, which may be pale and thinner than a pixel
RULE_STATIONS = np.linspace(0.1, 0.9, 5)
INSIDE_PT = 2.0  # from a fill's edge; a rule that is nearer is its border
SHORTEST_PART_PT = 4.0
MOST_PAIRS = 4_000_000  # of a rule and a fill; a page with more is a map or a chart
ACROSS_SAMPLES = 7
BESIDE_PX = 1.5
NEAR_WHITE_LEVEL = 250
FILL_STATIONS = np.linspace(0.02, 0.98, 5)  # shares of its width and height


def showing_rules(rules: Sequence[Rule], exposure: Exposure, fills: Sequence[Fill] = ()) -> tuple[Rule, ...]:
    """Those across which the page changes shade: not covered, and not of the colour of their ground.

    A shade that is painted over a part of one, as a spanning header is, takes that part out.
    """
    if not rules:
        return ()
    boxes = np.array([rule.box for rule in rules])
    shown = _stations_showing(boxes, exposure) >= 2
    covered = _covered_parts(boxes, fills, exposure) if fills else {}
    return tuple(
        part
        for index, rule in enumerate(rules)
        if shown[index] or index in covered
        for part in (_uncovered(rule, covered[index], exposure) if index in covered else (rule,))
    )


def _stations_showing(boxes: np.ndarray, exposure: Exposure) -> np.ndarray:
    x0, top, x1, bottom = boxes.T[:, :, None, None]
    level = x1 - x0 >= bottom - top
    along, across = RULE_STATIONS[:, None], np.linspace(-1, 1, ACROSS_SAMPLES)
    reach = np.minimum(x1 - x0, bottom - top) / 2 + BESIDE_PX / exposure.view.scale
    x = np.where(level, x0 + (x1 - x0) * along, (x0 + x1) / 2 + reach * across)
    y = np.where(level, (top + bottom) / 2 + reach * across, top + (bottom - top) * along)
    return (np.ptp(exposure.view.sample(exposure.bare, x, y), axis=2) >= RULE_LEVELS).sum(axis=1)


def _covered_parts(boxes: np.ndarray, fills: Sequence[Fill], exposure: Exposure) -> dict[int, list[Box]]:
    """By rule: where it runs through the inside of a fill, and does not show."""
    if len(boxes) * len(fills) > MOST_PAIRS:
        return {}
    shades = np.array([fill.box for fill in fills])
    inner = shades + np.array([1, 1, -1, -1]) * INSIDE_PT
    meets = (boxes[:, None, :2] < inner[:, 2:]).all(axis=2) & (boxes[:, None, 2:] > inner[:, :2]).all(axis=2)
    rule, fill = np.nonzero(meets)
    parts = np.hstack(
        [np.maximum(boxes[rule, :2], shades[fill, :2]), np.minimum(boxes[rule, 2:], shades[fill, 2:])]
    )
    long = (parts[:, 2:] - parts[:, :2]).max(axis=1) >= SHORTEST_PART_PT
    rule, parts = rule[long], parts[long]
    found: dict[int, list[Box]] = {}
    for at in np.nonzero(_stations_showing(parts, exposure) == 0)[0] if len(parts) else ():
        found.setdefault(int(rule[at]), []).append(Box(*parts[at].tolist()))
    return found


def _uncovered(rule: Rule, covered: Sequence[Box], exposure: Exposure) -> list[Rule]:
    box, start = rule.box, int(not rule.horizontal)
    reached, parts = box[start], []
    for low, high in (*sorted((part[start], part[start + 2]) for part in covered), (box[start + 2],) * 2):
        if low - reached >= SHORTEST_PART_PT:
            parts.append(box._replace(top=reached, bottom=low) if start else box._replace(x0=reached, x1=low))
        reached = max(reached, high)
    shown = _stations_showing(np.array(parts), exposure) >= 2 if parts else ()
    return [Rule(part) for part, shows in zip(parts, shown, strict=True) if shows]


def showing_fills(fills: Sequence[Fill], exposure: Exposure) -> tuple[Fill, ...]:
    """Without the shades that have been painted over in white."""
    if not fills:
        return ()
    x0, top, x1, bottom = np.array([fill.box for fill in fills]).T[:, :, None, None]
    stations = FILL_STATIONS
    x, y = np.broadcast_arrays(x0 + (x1 - x0) * stations[:, None], top + (bottom - top) * stations)
    darkest = exposure.view.sample(exposure.bare, x, y).min(axis=(1, 2)).tolist()
    return tuple(
        fill
        for fill, level in zip(fills, darkest, strict=True)
        if level < 255 or min(fill.colour.to_bytes(3)) > NEAR_WHITE_LEVEL
    )
