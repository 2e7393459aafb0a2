"""Takes unprinted text out of a reading, before it is stored or can merge with a printed word."""

from dataclasses import replace

import numpy as np

from pdfexorcist_assets.core.words.pairing import NOWHERE, characters, nearest, repeats
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import Floats, GlyphTable, Mask, Trait, pack, unpack
from pdfexorcist_assets.model.reading import Glyphs, Reading

ON_THE_SPOT_EM = 0.15
_BATCH = 256


def scrub(reading: Reading, ink: Reading) -> Reading:
    """The reading without the characters that the ink witness found hidden."""
    if ink.sight and ink.sight.unit != 1 and reading.width and abs(reading.width - ink.width) > 1:
        reading = _enlarged(reading, ink.sight.unit)
    if ink.sight is None or not ink.sight.hidden.text:
        return reading
    printed, hidden = unpack(ink.glyphs), unpack(ink.sight.hidden)
    table = characters(reading, printed)
    if not len(printed):
        return replace(reading, tokens=(), glyphs=Glyphs())
    rows, distance = nearest(table, printed)
    # Only a character that is printed can vouch for itself on a spot where another is hidden.
    same = (table.codes == printed.codes[rows]) & (distance <= ON_THE_SPOT_EM)
    doubtful = ~same | repeats(np.where(same, rows, NOWHERE), table)
    unprinted = np.zeros(len(table), bool)
    unprinted[doubtful] = _near(table[doubtful], hidden, distance[doubtful])
    x, y = table.centres()
    unprinted |= (rows == NOWHERE) & ((x < 0) | (y < 0) | (x > ink.width) | (y > ink.height))
    kept = table[~unprinted]
    return replace(reading, tokens=(), glyphs=pack(replace(kept, traits=kept.traits & int(Trait.SPACED))))


def _enlarged(reading: Reading, unit: float) -> Reading:
    table = unpack(reading.glyphs)
    table = replace(
        table, x=table.x * unit, y=table.y * unit, advance=table.advance * unit, size=table.size * unit
    )
    tokens = tuple(replace(t, box=Box(*(edge * unit for edge in t.box))) for t in reading.tokens)
    return replace(
        reading, width=reading.width * unit, height=reading.height * unit, tokens=tokens, glyphs=pack(table)
    )


def _near(table: GlyphTable, hidden: GlyphTable, from_printed: Floats) -> Mask:
    """Whether each character is within an em of hidden text, and not clearly nearer to a printed one."""
    near = np.zeros(len(table), bool)
    order, size = np.argsort(table.y), np.maximum(hidden.size, 1)
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        x, y = table.x[batch, None], table.y[batch, None]
        band = (hidden.y > y.min() - size) & (hidden.y < y.max() + size)
        apart = (np.hypot(hidden.x[band] - x, hidden.y[band] - y) / size[band]).min(axis=1, initial=np.inf)
        near[batch] = apart <= np.minimum(from_printed[batch] + 0.45, 1.2)
    return near
