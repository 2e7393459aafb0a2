"""Find the rules of a straightened picture and lift them off the text that touches them."""

from dataclasses import dataclass

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import block, closed, find_blobs, opened

SEED_CAPS = 1.45  # of unbroken ink, which is more than any stroke of the body text
SHORTEST_CAPS = 3.2  # unless it runs from one rule to another
SURELY_CAPS = 14  # no row of touching serifs is this long
BREAK_CAPS = 0.25  # a worn rule goes on after a gap of this size
THICKEST_CAPS = 0.6
SLENDERNESS_RATIO = 13  # length to thickness; the stems of a headline are stouter
PALE_LEVEL = 130  # darkness, of 255, that any glyph exceeds somewhere
FAINTEST_RULE_LEVEL = 16
BARE_SHARE = 0.55  # of a short rule's length, where nothing touches it
PALE_SPREADS = 3  # from the paper's median darkness to that of a pale rule
STOUT_RATIO = 1.6  # to that slenderness, below which a rule must be all but bare
ALL_BUT_BARE_SHARE = 0.8
FOLLOWED_CAPS = 4  # past the ends of a seed
THICKNESS_PERCENTILE = 35  # of the ink's depths along a rule
RAGGED_PIXELS = 1.5  # by which a bare rule may thicken
RAGGED_CAPS = 0.07
FAR_SIDE_CAPS = 0.12  # the most that a rule's edge frays under a glyph
CONTINUED_SHARE = 0.6  # of a rule's continuation that is bare
GLYPH_SHARE = 0.34  # of a rule's thickness that is left to a glyph on it
SAMPLE_STEP_PIXELS = 7
GRAIN_PERCENTILE = 80  # whose distance from the median is one spread
SLACKS_PER_CAP = 3  # past a rule's ends, and to each side of it
LANDING_CAPS = 0.125  # from a rule's end to the rule that it meets
SEED_BAND_PIXELS = 5
SEED_JOIN_PIXELS = 3


@dataclass(frozen=True, slots=True)
class _Trace:
    """A line followed from left to right. Each array has an entry for each of its columns."""

    start: int
    top: np.ndarray  # its first row
    bottom: np.ndarray  # the row after its last
    above: np.ndarray  # whether other ink touches it there
    below: np.ndarray
    thickness: float
    unbroken: int  # the length of its longest straight piece

    @property
    def length(self) -> int:
        return len(self.top)

    @property
    def box(self) -> tuple[float, float, float, float]:
        middle = float(np.median(self.top + self.bottom)) / 2
        return self.start, middle - self.thickness / 2, self.start + self.length, middle + self.thickness / 2


def find_rules(
    darkness: np.ndarray, ink: np.ndarray, cap: float
) -> tuple[list[tuple[float, ...]], np.ndarray]:
    """The box of each rule, and a mask of the pixels that are rule and not glyph."""
    pale = cv2.bitwise_and(
        darkness, darkness, mask=1 - cv2.dilate((darkness > PALE_LEVEL).view(np.uint8), block(3, 3))
    )
    across = _traces(ink | _pale_lines(pale, cap, upright=False), cap)
    down = _traces(cv2.transpose(ink | _pale_lines(pale, cap, upright=True)), cap)
    rows = [trace for trace in across if _stands_alone(trace, cap)]
    cols = [trace for trace in down if _stands_alone(trace, cap) or _bridges(trace, rows, cap)]
    rows += [trace for trace in across if not _stands_alone(trace, cap) and _bridges(trace, cols, cap)]
    mask = np.zeros_like(ink)
    for trace in rows:
        _paint(mask, trace)
    for trace in cols:
        _paint(mask.T, trace)
    upright = [(top, left, bottom, right) for left, top, right, bottom in (trace.box for trace in cols)]
    return [*(trace.box for trace in rows), *upright], mask


def _pale_lines(pale: np.ndarray, cap: float, upright: bool) -> np.ndarray:
    """Hairlines and grey rules, of which only scraps are dark enough for ink. Scraps would read as dashes."""
    order = -1 if upright else 1
    smooth = cv2.blur(pale, (int(cap / 2) | 1, 1)[::order])
    middle, upper = np.percentile(smooth[::SAMPLE_STEP_PIXELS, ::SAMPLE_STEP_PIXELS], [50, GRAIN_PERCENTILE])
    above = smooth > max(FAINTEST_RULE_LEVEL, middle + PALE_SPREADS * (upper - middle))
    return opened(above.view(np.uint8), *(SHORTEST_CAPS * cap, 1)[::order])


def _stands_alone(trace: _Trace, cap: float) -> bool:
    if trace.length < max(SHORTEST_CAPS * cap, SLENDERNESS_RATIO * trace.thickness):
        return False
    bare = float(np.mean(~trace.above & ~trace.below))
    # The crossbars of a headline join into a line too, but a stout or broken one, touched all along.
    if (
        trace.length < STOUT_RATIO * SLENDERNESS_RATIO * trace.thickness
        or trace.unbroken < SHORTEST_CAPS * cap
    ):
        return bare > ALL_BUT_BARE_SHARE
    return trace.length > SURELY_CAPS * cap or bare > BARE_SHARE


def _bridges(trace: _Trace, crossing: list[_Trace], cap: float) -> bool:
    """Whether both ends lie on rules that run the other way."""

    def lands(along: int, across: int) -> bool:
        for other in crossing:
            if (
                other.start - cap / SLACKS_PER_CAP
                <= across
                <= other.start + other.length + cap / SLACKS_PER_CAP
            ):
                at = min(max(across - other.start, 0), other.length - 1)
                if other.top[at] - LANDING_CAPS * cap <= along <= other.bottom[at] + LANDING_CAPS * cap:
                    return True
        return False

    return lands(trace.start, trace.top[0]) and lands(trace.start + trace.length, trace.top[-1])


def _traces(ink: np.ndarray, cap: float) -> list[_Trace]:
    seeds = opened(ink, SEED_CAPS * cap, 1)
    rows = np.flatnonzero(cv2.dilate(seeds.max(axis=1, keepdims=True), block(1, SEED_BAND_PIXELS)))
    if not len(rows):
        return []
    # Only the rows that hold a seed are labelled, which on most pages is a small part.
    joined = find_blobs(closed(cv2.dilate(seeds[rows], block(1, SEED_JOIN_PIXELS)), 2 * BREAK_CAPS * cap, 1))
    traces = []
    for blob, (left, top, right, bottom) in enumerate(joined.boxes):
        seed = seeds[rows[top:bottom], left:right] * joined.shape(blob)
        counts = seed.sum(axis=0)
        known = np.flatnonzero(counts)
        thickness = float(np.median(counts[known]))
        if thickness <= THICKEST_CAPS * cap:
            middles = (rows[top:bottom] @ seed[:, known]) / counts[known]
            traces.append(_follow(ink, known + left, middles, thickness, cap))
    return traces


def _follow(ink: np.ndarray, known: np.ndarray, middles: np.ndarray, thickness: float, cap: float) -> _Trace:
    """Measure the ink across the line at every column, and go on past the seed while the line does."""
    reach, depth = int(FOLLOWED_CAPS * cap), int(thickness + cap / SLACKS_PER_CAP) + 2
    cols = np.arange(max(0, known[0] - reach), min(ink.shape[1], known[-1] + reach + 1))
    centre = np.rint(np.interp(cols, known, middles)).astype(int)
    offsets = np.arange(-depth, depth + 1)[:, None]
    section = ink[np.clip(centre + offsets, 0, ink.shape[0] - 1), cols] > 0
    inked = section[depth - 1 : depth + 2].any(axis=0)
    section[depth] = True
    up = np.cumprod(section[depth - 1 :: -1], axis=0).sum(axis=0)
    down = np.cumprod(section[depth + 1 :], axis=0).sum(axis=0)
    first, last = known[0] - cols[0], known[-1] - cols[0]
    usual = float(np.percentile((up + down + 1)[first : last + 1], THICKNESS_PERCENTILE))
    thickness = min(max(thickness, usual), thickness + 2)
    bare = inked & (up + down + 1 <= thickness + max(RAGGED_PIXELS, RAGGED_CAPS * cap))
    first -= _continues(inked[:first][::-1], bare[:first][::-1], cap)
    last += _continues(inked[last + 1 :], bare[last + 1 :], cap)
    span = slice(first, last + 1)
    centre, up, down, bare = centre[span], up[span], down[span], bare[span]
    top, bottom = centre - up, centre + down + 1
    if bare.any():
        along, clear = np.arange(len(bare)), np.flatnonzero(bare)
        middle = np.interp(along, clear, (top + bottom)[clear] / 2)
        middle = cv2.blur(middle[None], (int(cap) | 1, 1), borderType=cv2.BORDER_REPLICATE)[0]
    else:
        middle = centre + 0.5
    upper, lower = np.rint(middle - thickness / 2).astype(int), np.rint(middle + thickness / 2).astype(int)
    above, below = ~bare & (top < upper - 1), ~bare & (bottom > lower + 1)
    # A glyph that only stands on the rule must not keep the rule's ragged far side.
    slight = max(2, FAR_SIDE_CAPS * cap)
    above, below = above & ~(below & (top >= upper - slight)), below & ~(above & (bottom <= lower + slight))
    return _Trace(
        int(cols[first]),
        np.where(above, upper, np.minimum(top, upper)),
        np.where(below, lower, np.maximum(bottom, lower)),
        above,
        below,
        thickness,
        int(np.diff(np.flatnonzero(np.diff(known, prepend=-2, append=-2) != 1)).max()),
    )


def _continues(inked: np.ndarray, bare: np.ndarray, cap: float) -> int:
    """For how many columns a line goes on, up to its last bare stretch before a real gap."""
    at = np.flatnonzero(inked)
    breaks = np.flatnonzero(np.diff(at, prepend=-1) > BREAK_CAPS * cap)
    end = len(inked) if not len(breaks) else at[breaks[0]]
    clear = np.flatnonzero(bare[:end])
    return int(clear[-1]) + 1 if len(clear) and len(clear) > CONTINUED_SHARE * clear[-1] else 0


def _paint(mask: np.ndarray, trace: _Trace) -> None:
    """Mark the rule with its blurred fringe, but leave a glyph the part of the rule that it shares."""
    shared = int(trace.thickness * GLYPH_SHARE)
    top = np.where(trace.above, trace.top + shared, trace.top - 1)
    bottom = np.where(trace.below, trace.bottom - shared, trace.bottom + 1)
    first, last = max(0, int(top.min())), min(mask.shape[0], int(bottom.max()))
    rows = np.arange(first, max(first, last))[:, None]
    covered = (rows >= top) & (rows < bottom) & ~(trace.above & trace.below)
    mask[first : max(first, last), trace.start : trace.start + trace.length] |= covered
