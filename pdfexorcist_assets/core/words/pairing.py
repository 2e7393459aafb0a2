"""Pairs one engine's characters with another's, by their places."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from pdfexorcist_assets.model.glyphs import (
    DIGITS,
    Floats,
    GlyphTable,
    Ints,
    Mask,
    Trait,
    solid,
    spread,
    unpack,
)
from pdfexorcist_assets.model.reading import Reading, Token

NOWHERE = -1
REACH_EM = 0.65  # the furthest that two engines' places for one character can be apart
OTHER_CHARACTER_EM = 0.3  # a different character must be so much nearer to be the better pair
SAME_SPOT_EM = 0.15  # fake bold and shadows repeat a glyph within this
OVERPRINT_EM = 0.3
MOST_NEIGHBOURS = 12
TOKEN_SLACK_PT = 0.3
_BATCH = 64


def characters(reading: Reading, guide: GlyphTable | None) -> GlyphTable:
    """A reading's characters, without spaces. Those of tokens are placed with the help of `guide`."""
    if not reading.tokens:
        return solid(unpack(reading.glyphs))
    tokens = [
        Token(text, token.box) if text != token.text else token
        for token in reading.tokens
        if (text := " ".join(token.text.split()))
    ]
    table = solid(spread(tokens))
    return _snapped(table, tokens, guide) if guide is not None and len(guide) else table


def nearest(table: GlyphTable, guide: GlyphTable) -> tuple[Ints, Floats]:
    """For each character, its row in `guide` or NOWHERE, and how far that is in ems."""
    rows = np.full(len(table), NOWHERE)
    if not len(table) or not len(guide):
        return rows, np.full(len(table), np.inf)
    rest = np.arange(len(table))
    for shift in (0.13, 0.63):
        if len(rest):
            keys, wanted = _spot_keys(guide, shift), _spot_keys(table, shift)[rest]
            order = np.argsort(keys, kind="stable")
            found = order[np.minimum(np.searchsorted(keys[order], wanted), len(order) - 1)]
            rows[rest] = np.where(keys[found] == wanted, found, NOWHERE)
            rest = np.flatnonzero(rows == NOWHERE)
    rest = rest[np.argsort(table.y[rest])]
    size = np.maximum(guide.size, 1)
    ligature = (guide.codes >= ord("ﬀ")) & (guide.codes <= ord("ﬆ"))
    for start in range(0, len(rest), _BATCH):
        batch = rest[start : start + _BATCH]
        x, y = table.x[batch, None], table.y[batch, None]
        band = np.flatnonzero((guide.y > y.min() - size) & (guide.y < y.max() + size))
        if len(band):
            apart = np.hypot(guide.x[band] - x, guide.y[band] - y) / size[band]
            cost = apart + OTHER_CHARACTER_EM * (
                (guide.codes[band] != table.codes[batch, None]) & ~ligature[band]
            )
            cost[apart > REACH_EM] = np.inf
            rows[batch] = np.where(np.isfinite(cost.min(axis=1)), band[cost.argmin(axis=1)], NOWHERE)
    distance = np.hypot(guide.x[rows] - table.x, guide.y[rows] - table.y) / size[rows]
    return rows, np.where(rows == NOWHERE, np.inf, distance)


def repeats(rows: Ints, table: GlyphTable) -> Mask:
    """The characters that repeat an earlier one paired with the same row."""
    again = np.ones(len(rows), bool)
    again[np.unique(rows << 21 | table.codes, return_index=True)[1]] = False
    return again & (rows != NOWHERE)


def undoubled(table: GlyphTable) -> GlyphTable:
    """Keeps one of each glyph that is painted several times on a spot, as fake bold is."""
    if len(table) < 2:
        return table
    reach = np.minimum(SAME_SPOT_EM * table.size, 0.6 * np.abs(table.advance))
    first = np.arange(len(table))
    for later, earlier in _neighbours(table, table.codes, SAME_SPOT_EM):
        apart = np.maximum(
            np.abs(table.x[later] - table.x[earlier]), np.abs(table.y[later] - table.y[earlier])
        )
        near = (apart <= reach[later]) & (table.angle[later] == table.angle[earlier])
        np.minimum.at(first, later[near], earlier[near])
    while (first[first] != first).any():
        first = first[first]
    again = first != np.arange(len(table))
    if not again.any():
        return table
    traits = table.traits.copy()
    traits[first[again]] |= int(Trait.DOUBLED)
    traits[first[again & ((table.x != table.x[first]) | (table.y != table.y[first]))]] |= int(Trait.BOLD)
    traits[first[again & ~table.has(Trait.FAINT)]] &= ~int(Trait.FAINT)  # the first was only its shadow
    traits[first[again & ~table.has(Trait.MAIMED)]] &= ~int(Trait.MAIMED)  # or a slice of it
    return replace(table, traits=traits)[~again]


def overprinted(table: GlyphTable) -> Mask:
    """The digits that are printed on top of other digits of their size, so that neither can be read."""
    rows = np.flatnonzero(table.among(DIGITS) & ~table.has(Trait.FAINT))
    digits, clash = table[rows], np.zeros(len(table), bool)
    for later, earlier in _neighbours(digits, digits.angle.round().astype(int), OVERPRINT_EM):
        apart = np.hypot(digits.x[later] - digits.x[earlier], digits.y[later] - digits.y[earlier])
        near = apart < np.minimum(OVERPRINT_EM * digits.size[later], 0.6 * digits.advance[earlier])
        clash[rows[later[near]]] = clash[rows[earlier[near]]] = True
    return clash


def _neighbours(table: GlyphTable, kinds: Ints, reach_em: float) -> Iterator[tuple[Ints, Ints]]:
    """Batches of (later, earlier) rows of one kind and about one size, among them all within reach."""
    cell = 3.2 * reach_em * 2 ** np.log2(np.maximum(table.size, 1)).round() * 2**0.5
    for shift in (0, 1 / 3, 2 / 3):  # two near points share a cell in at least one of three staggered grids
        keys = _keys(kinds, table.x / cell + shift, table.y / cell + shift)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        for lag in range(1, MOST_NEIGHBOURS + 1):
            shared = np.flatnonzero(keys[lag:] == keys[:-lag])
            if not len(shared):
                break
            yield order[shared + lag], order[shared]


def _keys(codes: Ints, x: Floats, y: Floats) -> Ints:
    return (
        codes << 42
        | (np.floor(x).astype(np.int64) & 0x1FFFFF) << 21
        | np.floor(y).astype(np.int64) & 0x1FFFFF
    )


def _spot_keys(table: GlyphTable, shift: float) -> Ints:
    return _keys(table.codes, 2 * table.x + shift, 2 * table.y + shift)


def _snapped(table: GlyphTable, tokens: Sequence[Token], guide: GlyphTable) -> GlyphTable:
    """A token does not say where each character is, so it takes the places of the guide's in its box."""
    text, (xs, ys) = guide.text, guide.centres()
    x, y = xs.tolist(), ys.tolist()
    by_height = np.argsort(ys)
    heights = ys[by_height]
    rows: list[int] = []
    cursor = 0
    for token in tokens:
        word, (x0, top, x1, bottom) = token.text.replace(" ", ""), token.box
        x0, top, x1, bottom = (
            x0 - TOKEN_SLACK_PT,
            top - TOKEN_SLACK_PT,
            x1 + TOKEN_SLACK_PT,
            bottom + TOKEN_SLACK_PT,
        )
        last = cursor + len(word) - 1
        if (
            text.startswith(word, cursor)
            and x0 <= x[cursor] <= x1
            and top <= y[cursor] <= bottom
            and x0 <= x[last] <= x1
            and top <= y[last] <= bottom
        ):
            rows.extend(range(cursor, last + 1))
            cursor = last + 1
            continue
        band = by_height[heights.searchsorted(top) : heights.searchsorted(bottom)]
        inside = np.sort(band[(xs[band] >= x0) & (xs[band] <= x1)]).tolist()
        aligned = _aligned(word, "".join([text[row] for row in inside]), inside)
        rows.extend(aligned)
        cursor = max(aligned) + 1 or cursor
    found = np.array(rows, int)
    known = found != NOWHERE
    for own, guided in zip(table.columns()[1:6], guide.columns()[1:6], strict=True):
        own[known] = guided[found[known]]
    return table


def _aligned(word: str, there: str, rows: list[int]) -> list[int]:
    if (start := there.find(word)) >= 0:
        return rows[start : start + len(word)]
    if there == word[::-1]:
        return rows[::-1]
    aligned = [NOWHERE] * len(word)
    for edit, a0, a1, b0, b1 in SequenceMatcher(None, word, there, autojunk=False).get_opcodes():
        if edit == "equal" or (edit == "replace" and a1 - a0 == b1 - b0):
            aligned[a0:a1] = rows[b0:b1]
    return aligned
