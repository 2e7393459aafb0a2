"""Ink that is no text: dust, the dots of a halftone, and what is left of a worn rule."""

from dataclasses import replace

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import Blobs, block, bounds
from pdfexorcist_assets.engines.ocr.phrases import TALL_CAPS, InkPhrase

DUST_CAPS = 0.085  # the side of a square that holds less ink than any full stop
SPECK_CAPS = 0.2  # the shortest hyphen is longer
DOT_CAPS = 0.3  # no dot of a halftone is larger
SCREEN_DOTS = 6  # within a word's length of one another
STEPS = 8  # to a cap, on the maps of where things are
ON_RULE_CAPS = 0.13  # by which a sliver may stand off a rule's line
RULE_REACH_CAPS = 3  # past its end
CRUMB_GAP_CAPS = 0.6
TALLEST_GLYPH_CAPS = 3
DOT_AREA_RATIO = 1.3  # to the area of the larger stray dots
STROKE_CAPS = 0.3  # the widest scrap of an upright rule
DIGIT_MIN_CAPS, DIGIT_MAX_CAPS = 0.8, 1.2
POINT_OFFSET_CAPS = 0.1  # from the baseline
POINT_HEIGHT_CAPS = 0.09
IN_WORD_CAPS = 0.3  # from a speck to the glyph beside it
STACKED_CAPS = 0.05
MINUS_MIN_CAPS, MINUS_MAX_CAPS = 0.2, 0.5  # above the baseline
FOOT_REACH_STEPS = 3  # to each side of a glyph
OTHER_LINES_CAPS = 1.6
CROWD_WIDTH_CAPS = 10
SCREEN_WIDTH_CAPS = 9
SCREEN_HEIGHT_CAPS = 1.5
BESIDE_GLYPH_STEPS = (7, 5)  # across and down: a speck in this window of a glyph is not stray


def find_dirt(blobs: Blobs, rules: np.ndarray, cap: float) -> np.ndarray:
    """Which blobs can be told from text before it is joined into phrases."""
    slivers = _slivers(blobs, rules, cap)
    return (blobs.areas < (DUST_CAPS * cap) ** 2) | slivers | _screen_dots(blobs, ~slivers, cap)


def _slivers(blobs: Blobs, rules: np.ndarray, cap: float) -> np.ndarray:
    """What is left of a ragged or broken rule: thin blobs on its line."""
    found = np.zeros(len(blobs.boxes), bool)
    for rule in rules:
        along = int(rule[3] - rule[1] > rule[2] - rule[0])
        low, high = blobs.boxes[:, 1 - along], blobs.boxes[:, 3 - along]
        on_line = np.flatnonzero(
            (low >= rule[1 - along] - ON_RULE_CAPS * cap) & (high <= rule[3 - along] + ON_RULE_CAPS * cap)
        )
        starts, ends = blobs.boxes[on_line, along], blobs.boxes[on_line, 2 + along]
        first, last, known = rule[along], rule[2 + along], 0
        # A level rule may go on in crumbs. Those of an upright one could be ones.
        reach = 0 if along else CRUMB_GAP_CAPS * cap
        while (beside := (ends > first - reach) & (starts < last + reach)).sum() > known:
            known = beside.sum()
            if not along:
                first, last = min(first, starts[beside].min()), max(last, ends[beside].max())
        found[on_line[beside]] = True
    return found


def _screen_dots(blobs: Blobs, among: np.ndarray, cap: float) -> np.ndarray:
    """What a black-and-white scan leaves of light shading: specks, one over another, which no leader is."""
    small = among & (np.maximum(blobs.widths, blobs.heights) < DOT_CAPS * cap)
    if small.sum() < SCREEN_DOTS:
        return small & False
    boxes = (blobs.boxes * STEPS / cap).astype(int)
    x, y = (boxes[:, :2] + boxes[:, 2:]).T // 2
    bodies, feet, dots = np.zeros((3, *(boxes[:, :1:-1].max(axis=0) + 2)), np.uint8)
    glyphs = (blobs.heights >= TALL_CAPS * cap) & (blobs.heights < TALLEST_GLYPH_CAPS * cap)
    for left, top, right, bottom in boxes[glyphs].tolist():
        bodies[top : bottom + 1, left : right + 1] = 1
        feet[
            max(0, bottom - 2) : bottom + 2, max(0, left - FOOT_REACH_STEPS) : right + 1 + FOOT_REACH_STEPS
        ] = 1
    stray = small & (cv2.dilate(bodies, block(*BESIDE_GLYPH_STEPS))[y, x] == 0)
    dots[y[stray], x[stray]] = 1
    other_lines = block(2 * STEPS, OTHER_LINES_CAPS * STEPS)
    other_lines[len(other_lines) // 2 - 1 : len(other_lines) // 2 + 2] = 0
    dots &= cv2.dilate(dots, other_lines)
    crowded = dots & (
        cv2.boxFilter(dots, -1, (CROWD_WIDTH_CAPS * STEPS, 2 * STEPS), normalize=False) >= SCREEN_DOTS
    )
    screened = small & (
        cv2.dilate(crowded, block(SCREEN_WIDTH_CAPS * STEPS, SCREEN_HEIGHT_CAPS * STEPS))[y, x] > 0
    )
    if not (screened & stray).any():
        return screened & stray
    slight = blobs.areas <= DOT_AREA_RATIO * np.percentile(blobs.areas[screened & stray], 90)
    # One that stands where a point would is left for the engines and the vote to judge.
    return screened & (stray | slight & (feet[y, x] == 0))


def continues_rule(phrase: InkPhrase, rules: np.ndarray, cap: float) -> bool:
    """Whether a lone stroke is a piece of a worn upright rule: in its line, and not of a digit's height."""
    left, top, right, bottom = phrase.box
    if right - left > STROKE_CAPS * cap or DIGIT_MIN_CAPS < (bottom - top) / cap < DIGIT_MAX_CAPS:
        return False
    reach = np.array([-ON_RULE_CAPS, -RULE_REACH_CAPS, ON_RULE_CAPS, RULE_REACH_CAPS]) * cap
    near = rules + reach
    return bool(
        np.any((near[:, 0] <= left) & (right <= near[:, 2]) & (near[:, 1] < bottom) & (top < near[:, 3]))
    )


def without_dirt(boxes: np.ndarray, phrase: InkPhrase) -> InkPhrase:
    """Drop the specks that lie where no punctuation does: off the baseline, and neither in nor on a word."""
    own = boxes[list(phrase.blobs)] / phrase.cap
    left, top, right, bottom = own.T
    small = np.maximum(right - left, bottom - top) < SPECK_CAPS
    if small.all() or not small.any():
        return phrase
    kept = ~small | (np.abs(phrase.baseline / phrase.cap - bottom) < POINT_OFFSET_CAPS) & (
        bottom - top > POINT_HEIGHT_CAPS
    )
    for n in np.flatnonzero(~kept):
        before = np.any(~small & (left < left[n]) & (right > left[n] - IN_WORD_CAPS))
        after = np.any(~small & (right > right[n]) & (left < right[n] + IN_WORD_CAPS))
        stacked = np.sum((left < right[n] + STACKED_CAPS) & (right > left[n] - STACKED_CAPS)) > 1
        worn_minus = after and MINUS_MIN_CAPS < phrase.baseline / phrase.cap - bottom[n] < MINUS_MAX_CAPS
        kept[n] = stacked or (before and after) or worn_minus
    blobs = np.array(phrase.blobs)[kept]
    return replace(phrase, blobs=tuple(blobs.tolist()), box=bounds(boxes[blobs]))
