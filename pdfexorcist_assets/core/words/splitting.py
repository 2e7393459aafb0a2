"""Cuts a page's characters into words, and tells what part each word plays."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from pdfexorcist_assets.core.text.direction import has_right_to_left
from pdfexorcist_assets.model.glyphs import Floats, GlyphTable, Ints, Mask, Trait
from pdfexorcist_assets.model.page import Rule

Role = Literal["text", "note", "leader"]

GAP_EM = 0.16  # the narrowest gap that parts two words
SPACE_EM = 0.07  # the same, where the file paints a space that is not inside a number
SEAM_EM = 0.06  # the same, either way, between a letter and a digit, which fonts do not kern
JOINT_EM = 0.03  # either way, between two characters that were not set one after the other
OVERRUN_EM = 0.2  # of a name over the rule at its side
OVERLAP_EM = 0.28  # more than any kerning
TRACKING_EM = 0.3  # the widest even spacing of the letters of one word
DIGIT_TRACKING_EM = 0.22  # less, since tight columns of single digits are evenly spaced too
SHIFT_EM = 0.13  # of the baseline
POINT_EM = 0.7  # the same, for a vowel point
WIDEST_SPACE_EM = 0.7
NOTE_SIZE = 0.87  # of the size of the text that it marks, at most
SUNK_NOTE_SIZE = 0.78  # the same, for a digit that follows a digit and is not raised
NOTE_RISE_EM = (0.14, 0.75)
NOTE_GAP_EM = 0.6
NOTE_CHARACTERS = 7
WATERMARK_SIZE = 1.6  # times the page's usual size, at least
SLANT_DEGREES = 8
TILT_DEGREES = 2  # of a stamp

_LEADER = re.compile(r"[.·․]{4,}|…[….]+|_{4,}")
_RAISED_DIGITS = re.compile(r"(?<=[\d%)])[⁰¹²³⁴-⁹]+")
_REFERENCES = re.compile(r"(?:※\d{1,2})+")  # Japanese footnote marks, which are not raised
_ACCENTS = np.array([*map(ord, "`^~¨¯´¸ˆˇ˘˙˚˛˜˝"), *range(0x300, 0x370)])
_VOWEL_POINTS = np.array([*range(0x5B0, 0x5BE), 0x5C1, 0x5C2, *range(0x64B, 0x656), 0x670])


def from_the_left(table: GlyphTable) -> GlyphTable:
    """Files paint a line of Hebrew or Arabic in any order. This puts it in the one in which it is seen."""
    if not len(table) or table.codes.max() < ord("א") or not has_right_to_left(text := table.text):
        return table
    dx, dy = table.direction()
    along, across = table.x * dx + table.y * dy, table.x * dy - table.y * dx
    pointed = np.isin(table.codes, _VOWEL_POINTS)
    level = (
        np.abs(np.diff(across)) < np.where(pointed[:-1] | pointed[1:], POINT_EM, SHIFT_EM) * table.size[1:]
    )
    order, traits = np.arange(len(table)), table.traits.copy()
    for line in np.split(order.copy(), np.flatnonzero(~level | (np.diff(table.angle) != 0)) + 1):
        if has_right_to_left(text[line[0] : line[-1] + 1]) and (np.diff(along[line]) < 0).any():
            seen: Ints = line[np.argsort(along[line] + table.advance[line] / 2, kind="stable")]
            if pointed[line].any():
                seen = _with_points_first(seen, pointed, along, table.advance)
            gaps = (along[seen[1:]] - (along + table.advance)[seen[:-1]]) / np.maximum(
                table.size[seen[1:]], 0.1
            )
            spaced = (gaps > GAP_EM) & (gaps < WIDEST_SPACE_EM) & ~pointed[seen[1:]] & ~pointed[seen[:-1]]
            traits[seen] &= ~int(Trait.SPACED | Trait.CUT)
            traits[seen[1:][spaced]] |= int(Trait.SPACED)
            order[line] = seen
    return replace(table, traits=traits)[order]


def _with_points_first(seen: Ints, pointed: Mask, along: Floats, advance: Floats) -> Ints:
    """A vowel point is read after its letter, and so comes before it from the left."""
    letters = seen[~pointed[seen]]
    if not len(letters):
        return seen
    own = letters[np.maximum(along[letters].searchsorted(along[seen] + 0.1 * advance[letters].mean()) - 1, 0)]
    return seen[np.lexsort((~pointed[seen], np.where(pointed[seen], along[own], along[seen])))]


def word_starts(table: GlyphTable, rules: Sequence[Rule]) -> Ints:
    """The row of the first character of each word."""
    if not len(table):
        return np.zeros(0, int)
    before, after = table[:-1], table[1:]
    dx, dy = before.direction()
    em = np.maximum(np.maximum(before.size, after.size), 0.1)
    step_x, step_y = after.x - before.x, after.y - before.y
    gap = (step_x * dx + step_y * dy - before.advance) / em
    shift = (step_x * dy - step_y * dx) / em
    digit = (table.codes >= ord("0")) & (table.codes <= ord("9"))
    letter = ((table.codes | 32) >= ord("a")) & ((table.codes | 32) <= ord("z"))
    accent = np.isin(table.codes, _ACCENTS)
    accented = (accent[:-1] | accent[1:]) & (gap > -1) & (np.abs(shift) < 0.5)
    even = np.abs(np.diff(gap)) < 0.02
    tracked = gap < np.where(letter[:-1] & letter[1:], TRACKING_EM, DIGIT_TRACKING_EM)
    tracked &= np.append(even, False)[: len(gap)] | np.append(False, even)[: len(gap)]
    figure = digit | table.among(".,")
    spaced = after.has(Trait.SPACED) & ~(figure[:-1] & figure[1:])
    parts = np.where(spaced, gap > SPACE_EM, (gap > GAP_EM) & ~tracked)
    parts |= ((gap < -OVERLAP_EM) | (np.abs(shift) > SHIFT_EM)) & ~accented
    pointed = np.isin(table.codes, _VOWEL_POINTS)  # these stand anywhere over or under their letters
    parts &= ~((pointed[:-1] | pointed[1:]) & ~spaced & (np.abs(gap) < 1) & (np.abs(shift) < POINT_EM))
    parts |= ((letter[:-1] & digit[1:]) | (digit[:-1] & letter[1:])) & (np.abs(gap) > SEAM_EM)
    parts |= (np.abs((after.angle - before.angle + 180) % 360 - 180) > SLANT_DEGREES) | before.has(Trait.CUT)
    # Smaller digits at the end of a number are a mark, even on its baseline.
    ends = np.append(parts | ~figure[1:], [True, True])
    parts |= digit[:-1] & digit[1:] & (after.size < SUNK_NOTE_SIZE * before.size) & (ends[1:-1] | ends[2:])
    parts |= before.has(Trait.STRUCK) != after.has(Trait.STRUCK)
    parts |= after.has(Trait.TICK)
    starts = np.append(True, parts)
    text = table.text
    for pattern in (_LEADER, _RAISED_DIGITS):
        for match in pattern.finditer(text):
            # The point of ".5" belongs to the number where a gap sets it off from the leader.
            end = match.end() - (starts[match.end() - 1] and text[match.end() : match.end() + 1].isdigit())
            if pattern is _RAISED_DIGITS or starts[match.start() + 1 : end].sum() < (end - match.start()) / 4:
                starts[match.start()] = True
                starts[end : end + 1] = True
            elif (
                np.ptp(gap[match.start() : match.end() - 1][:2]) < SEAM_EM
            ):  # its first dot touches the label
                starts[match.start()] = True
    for match in _REFERENCES.finditer(text) if "※" in text else ():
        starts[match.start()] = True
    starts[1:] |= _ruled_apart(table, ~starts[1:], rules)
    return np.flatnonzero(starts)


def _ruled_apart(table: GlyphTable, together: Mask, rules: Sequence[Rule]) -> Mask:
    """Where an upright rule passes between two characters and through neither."""
    apart = np.zeros(len(together), bool)
    lines = np.array([rule.box for rule in rules if not rule.horizontal], float).reshape(-1, 4)
    if not len(lines):
        return apart
    pairs = np.flatnonzero(together & (table.angle[:-1] == 0))
    end, start = table.x[pairs] + table.advance[pairs], table.x[pairs + 1]
    # A rule that strikes through a word meets a joint by chance, but the joint then has no width.
    overlap = (end - start) / table.size[pairs]
    # The names of two narrow columns may run into each other, and over the rule.
    capital = (table.codes[pairs + 1] >= ord("A")) & (table.codes[pairs + 1] <= ord("Z"))
    roomy = (overlap < -JOINT_EM) | ((overlap > JOINT_EM) & capital)
    pairs, end, start = pairs[roomy], end[roomy, None], start[roomy, None]
    x, y, size = (lines[:, 0] + lines[:, 2]) / 2, table.y[pairs, None], table.size[pairs, None]
    slack = np.where(capital[roomy, None], OVERRUN_EM, SEAM_EM) * size
    between = (x >= end - slack) & (x <= start + slack)
    apart[pairs] = (between & (lines[:, 1] < y - 0.6 * size) & (lines[:, 3] > y)).any(axis=1)
    return apart


def word_boxes(table: GlyphTable, starts: Ints) -> Floats:
    boxes = table.boxes()
    if (beyond := table.has(Trait.BEYOND)).any():
        shown = np.logical_or.reduceat(~beyond, starts)
        boxes[beyond & np.repeat(shown, np.diff(starts, append=len(table)))] = np.nan
    return np.hstack([np.fmin.reduceat(boxes[:, :2], starts), np.fmax.reduceat(boxes[:, 2:], starts)])


def roles(table: GlyphTable, starts: Ints, texts: Sequence[str]) -> list[Role]:
    found: list[Role] = ["leader" if _LEADER.fullmatch(text) else "text" for text in texts]
    heads, tails = table[starts], table[np.append(starts[1:], len(table)) - 1]
    _mark_spaced_leaders(found, texts, heads)
    size = np.maximum.reduceat(table.size, starts)
    short = np.diff(starts, append=len(table)) <= NOTE_CHARACTERS
    for index in np.flatnonzero(short & _above_larger_text(heads, size)).tolist():
        if found[index] == "text" and _raised(index, heads, tails, size, found):
            found[index] = "note"
    # Some programs raise a mark without making it smaller.
    dx, dy = tails[:-1].direction()
    step_x, step_y, em = heads.x[1:] - tails.x[:-1], heads.y[1:] - tails.y[:-1], np.maximum(size[:-1], 0.1)
    gap, rise = (step_x * dx + step_y * dy - tails.advance[:-1]) / em, (step_x * dy - step_y * dx) / em
    lifted = (
        (np.abs(gap) < SEAM_EM) & (rise > 2 * NOTE_RISE_EM[0]) & (rise < NOTE_RISE_EM[1]) & (size[1:] <= em)
    )
    for index in np.flatnonzero(lifted).tolist():
        if len(texts[index + 1]) <= 2 and len(texts[index]) > 1:
            found[index + 1] = "note"
    sunk = (np.abs(gap) < GAP_EM) & (np.abs(rise) < 0.4) & (size[1:] < SUNK_NOTE_SIZE * tails.size[:-1])
    for index in np.flatnonzero(sunk).tolist():
        if texts[index][-1].isdigit() and texts[index + 1].isdigit() and len(texts[index + 1]) <= 2:
            found[index + 1] = "note"
    for index, text in enumerate(texts):
        if text.isascii():
            continue
        if _REFERENCES.fullmatch(text) or (
            index and _RAISED_DIGITS.fullmatch(texts[index - 1][-1:] + text, 1)
        ):
            found[index] = "note"
    return found


def _mark_spaced_leaders(found: list[Role], texts: Sequence[str], heads: GlyphTable) -> None:
    """Dots a space apart. Dots a column apart are the marks of missing values."""
    near = (np.hypot(np.diff(heads.x), np.diff(heads.y)) < 1.1 * heads.size[1:]).tolist()
    run = 0
    for index, text in enumerate(texts):
        run = (run + 1 if run and near[index - 1] else 1) if text in (".", "·") else 0
        if run >= 4:
            found[index - 3 : index + 1] = ["leader"] * 4
    # After a long label there is room for only a dot or two, in line with those of the other rows.
    dots = [(index, round(heads.x[index])) for index, text in enumerate(texts) if text in (".", "·")]
    stops = {x for index, x in dots if found[index] == "leader"}
    for index, x in dots:
        if index and stops & {x - 1, x, x + 1} and heads.y[index] == heads.y[index - 1]:
            found[index] = "leader"


def _above_larger_text(heads: GlyphTable, size: Floats) -> Mask:
    """A quick first test for footnote marks, on the page's few distinct baselines."""
    dx, dy = heads.direction()
    lines, line = np.unique((heads.x * dy - heads.y * dx).round(1) + 1j * size.round(1), return_inverse=True)
    height, em = lines.real, np.maximum(lines.imag, 0.1)
    raised = np.zeros(len(lines), bool)
    for start in range(0, len(lines), 256):
        part = slice(start, start + 256)
        rise = (height[part, None] - height) / em
        smaller = em[part, None] <= NOTE_SIZE * em + 0.1
        raised[part] = (smaller & (rise > 0.1) & (rise < NOTE_RISE_EM[1])).any(axis=1)
    return raised[line]


def _raised(index: int, heads: GlyphTable, tails: GlyphTable, size: Floats, found: list[Role]) -> bool:
    """Whether a word stands small and high against the end or the start of a larger one."""
    x, y, angle = heads.x[index], heads.y[index], heads.angle[index]
    reach = (NOTE_GAP_EM + 2) * size
    near = np.flatnonzero(
        (size * NOTE_SIZE >= size[index])
        & (
            ((np.abs(tails.x - x) < reach) & (np.abs(tails.y - y) < reach))
            | ((np.abs(heads.x - x) < reach) & (np.abs(heads.y - y) < reach))
        )
    )
    dx, dy = np.cos(np.radians(angle)), -np.sin(np.radians(angle))
    end = (tails.x[index] - x) * dx + (tails.y[index] - y) * dy + tails.advance[index]
    for other in near.tolist():
        rise = ((x - tails.x[other]) * dy - (y - tails.y[other]) * dx) / size[other]
        after = ((x - tails.x[other]) * dx + (y - tails.y[other]) * dy - tails.advance[other]) / size[other]
        ahead = ((heads.x[other] - x) * dx + (heads.y[other] - y) * dy - end) / size[other]
        touches = -OVERLAP_EM < after < NOTE_GAP_EM or -OVERLAP_EM < ahead < NOTE_GAP_EM
        if heads.angle[other] == angle and touches and NOTE_RISE_EM[0] < rise < NOTE_RISE_EM[1]:
            return True
    # The second of two marks, as in "1, 2".
    previous = index - 1
    return bool(
        index
        and found[previous] == "note"
        and size[previous] == size[index]
        and abs((x - tails.x[previous]) * dy - (y - tails.y[previous]) * dx) < SHIFT_EM * size[index]
        and np.hypot(x - tails.x[previous], y - tails.y[previous]) < 1.2 * size[index]
    )


def watermarks(table: GlyphTable, starts: Ints, boxes: Floats) -> Mask:
    """Words laid across the page's own: large and aslant, or pale and on top of others."""
    heads = table[starts]
    large = heads.size >= WATERMARK_SIZE * np.median(table.size)
    aslant = np.abs((heads.angle + 45) % 90 - 45) > SLANT_DEGREES
    faint = heads.has(Trait.FAINT)
    tilted = np.abs((heads.angle + 45) % 90 - 45) > TILT_DEGREES
    marks = aslant & large
    suspects = (large | (aslant & faint)) & ~marks
    if suspects.any():
        x, y = table[np.repeat(~(marks | suspects), np.diff(starts, append=len(table)))].centres()
        for index in np.flatnonzero(suspects):
            x0, top, x1, bottom = boxes[index]
            under = np.count_nonzero((x > x0) & (x < x1) & (y > top) & (y < bottom))
            marks[index] = (
                under > 0
                if faint[index] or tilted[index]
                else under > 10 and bottom - top > 3 * np.median(table.size)
            )
    # The other words of the same line may happen to lie on bare paper.
    for index in np.flatnonzero(marks):
        marks |= (
            (heads.size == heads.size[index])
            & (heads.angle == heads.angle[index])
            & ((faint & faint[index]) | tilted)
        )
    return marks | _pale_phrases(table, starts, boxes, ~marks)


def _pale_phrases(table: GlyphTable, starts: Ints, boxes: Floats, open_: Mask) -> Mask:
    """Pale lines of any size that run through several dark words, and the lines that repeat them."""
    heads, marks = table[starts], np.zeros(len(starts), bool)
    faint = heads.has(Trait.FAINT)
    pale = np.flatnonzero(faint & open_)
    if len(pale) < 2 or faint.all():
        return marks
    apart = (np.diff(pale) > 1) | (np.diff(heads.y[pale]) != 0)
    apart |= np.abs(boxes[pale[1:], 0] - boxes[pale[:-1], 2]) > 0.6 * heads.size[pale[1:]]
    x0, top, x1, bottom = boxes[~faint].T
    text, bounds = table.text, np.append(starts, len(table))
    phrases = [run for run in np.split(pale, np.flatnonzero(apart) + 1) if len(run) > 1]
    wordings = [text[bounds[run[0]] : bounds[run[-1] + 1]] for run in phrases]
    crossing = set()
    for run, wording in zip(phrases, wordings, strict=True):
        (left, high, _, low), right, inset = boxes[run[0]], boxes[run[-1], 2], 0.35 * heads.size[run[0]]
        if np.count_nonzero((x0 < right) & (x1 > left) & (top < low - inset) & (bottom > high + inset)) > 1:
            crossing.add(wording)
    for run, wording in zip(phrases, wordings, strict=True):
        marks[run] = wording in crossing
    return marks
