"""The rules and fills that show on the rendered page."""

from collections.abc import Sequence

import numpy as np

from pdfexorcist_assets.engines.ink.visibility import Exposure
from pdfexorcist_assets.model.page import Fill, Rule

RULE_LEVELS = 5  # of 255: the least step across a rule, which may be pale and thinner than a pixel
RULE_STATIONS = np.linspace(0.1, 0.9, 5)


def showing_rules(rules: Sequence[Rule], exposure: Exposure) -> tuple[Rule, ...]:
    """Those across which the page changes shade: not covered, and not of the colour of their ground."""
    if not rules:
        return ()
    x0, top, x1, bottom = np.array([rule.box for rule in rules]).T[:, :, None, None]
    level = x1 - x0 >= bottom - top
    along, across = RULE_STATIONS[:, None], np.linspace(-1, 1, 7)
    reach = np.minimum(x1 - x0, bottom - top) / 2 + 1.5 / exposure.view.scale
    x = np.where(level, x0 + (x1 - x0) * along, (x0 + x1) / 2 + reach * across)
    y = np.where(level, (top + bottom) / 2 + reach * across, top + (bottom - top) * along)
    steps = np.ptp(exposure.view.sample(exposure.bare, x, y), axis=2) >= RULE_LEVELS
    return tuple(rule for rule, count in zip(rules, steps.sum(axis=1).tolist(), strict=True) if count >= 2)


def showing_fills(fills: Sequence[Fill], exposure: Exposure) -> tuple[Fill, ...]:
    """Without the shades that have been painted over in white."""
    if not fills:
        return ()
    x0, top, x1, bottom = np.array([fill.box for fill in fills]).T[:, :, None, None]
    stations = np.linspace(0.02, 0.98, 5)
    x, y = np.broadcast_arrays(x0 + (x1 - x0) * stations[:, None], top + (bottom - top) * stations)
    darkest = exposure.view.sample(exposure.bare, x, y).min(axis=(1, 2)).tolist()
    return tuple(
        fill
        for fill, level in zip(fills, darkest, strict=True)
        if level < 255 or min(fill.colour.to_bytes(3)) > 250
    )
