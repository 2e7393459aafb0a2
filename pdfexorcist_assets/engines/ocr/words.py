"""Cut a crop into words, where the gaps in its ink and the spaces that the engines read agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from pdfexorcist_assets.core.words.ocr_vote import Glance
from pdfexorcist_assets.engines.ocr.crops import MARGIN_CAPS, TextCrop
from pdfexorcist_assets.engines.ocr.strips import CropReading
from pdfexorcist_assets.engines.ocr.widths import advance

# By how much a space exceeds the usual gap between letters, in caps, when none, some or all engines read one.
SPACE_CAPS = (0.23, 0.16, 0.04)
LETTER_GAP_CAPS = (0.08, 0.3)  # from print to typescript
TYPESCRIPT_GAP_CAPS = 0.2
FEWEST_GAPS = 8
TYPED_DIGIT_CAPS = 0.15  # by which the gaps between typed digits vary, far less than a typed space
STOP_SPACE_CAPS = 0.35  # more, beside punctuation, which in typescript has a whole cell to itself
# The paper that a character keeps beside itself, beyond what any does.
BEARING_AFTER = {"1": 0.17, ".": 0.07, ",": 0.07}
BEARING_BEFORE = {"1": 0.09, ".": 0.1, ",": 0.1, ":": 0.1, ";": 0.1}
USUAL_GAP_CAPS = 0.12  # between letters, in a word too short to show it
SURE_SLACK_CAPS = 0.3  # by which a gap may miss the place of a space that all read
SLACK_CAPS = 0.15
FULL_SPACE_CAPS = 0.45  # a wider gap is no likelier
OFFSET_WEIGHT = 0.4  # of a gap's distance against its width
WAIST_CAPS = 0.2  # of ink, where two words touch
LETTER_ONE_IN_GAPS = 3  # the narrowest, which lie between letters
FEW_CHARACTERS = 3
LEAN_SHARE = 0.25  # of the difference in two characters' widths, by which their gap is off centre


@dataclass(frozen=True, slots=True, eq=False)
class WordCrop:
    """The picture of one word, and what each engine first read in it."""

    crop: TextCrop  # of this word alone
    glances: Mapping[str, Glance]
    source: int  # the index of the crop that it was cut from


class _Character(NamedTuple):
    text: str
    place: float
    confidence: float
    spaced: bool


def cut_words(crops: Sequence[TextCrop], readings: Sequence[Mapping[str, CropReading]]) -> list[WordCrop]:
    """`readings` has, for each crop, what each engine read."""
    digit_gaps = _digit_gaps(crops, readings)
    return [
        word_crop
        for n, crop in enumerate(crops)
        for word_crop in _word_crops(crop, n, readings[n], digit_gaps.get(crop.cap, 0))
    ]


def _digit_gaps(
    crops: Sequence[TextCrop], readings: Sequence[Mapping[str, CropReading]]
) -> dict[float, float]:
    """The usual gap between two digits at each size. In typescript it is as wide as a space in print."""
    found = defaultdict(list)
    for crop, read in zip(crops, readings, strict=True):
        text = next((reading.text.replace(" ", "") for reading in read.values()), "")
        if len(text) > 1 and len(gaps := _gaps(crop)) == len(text) - 1:
            for (left, right), (before, after) in zip(gaps.tolist(), pairwise(text), strict=True):
                if (before + after).isdigit():
                    found[crop.cap].append((right - left) / crop.cap - _bearing(before + after))
    return {cap: float(np.median(gaps)) for cap, gaps in found.items() if len(gaps) >= FEWEST_GAPS}


def _gaps(crop: TextCrop) -> np.ndarray:
    """The two ends of each stretch of paper between the glyphs, in pixels."""
    inked = np.flatnonzero(crop.ink.any(axis=0))
    before = np.flatnonzero(np.diff(inked) > 1)
    return np.column_stack([inked[before] + 1, inked[before + 1]])


def _bearing(pair: str) -> float:
    return BEARING_AFTER.get(pair[0], 0.0) + BEARING_BEFORE.get(pair[-1], 0)


def _word_crops(
    crop: TextCrop, source: int, readings: Mapping[str, CropReading], digit_gap: float
) -> list[WordCrop]:
    read = {name: _characters(reading) for name, reading in readings.items()}
    guide = max(
        (read[name] for name in sorted(read, key=lambda n: not readings[n].exact)), key=bool, default=[]
    )
    slots = {name: _slots(characters, guide) for name, characters in read.items()}
    votes = np.zeros(len(guide) + 1, int)
    for name, characters in read.items():
        votes[list({slot for slot, c in zip(slots[name], characters, strict=True) if c.spaced})] += 1
    inked = np.flatnonzero(crop.ink.any(axis=0))
    cuts = [] if crop.role == "note" else _cuts(guide, votes, len(read), crop, digit_gap)
    starts = [(0, int(inked[0])), *((slot, right) for slot, _, right in cuts)]
    ends = [*((slot, left) for slot, left, _ in cuts), (len(guide) + 1, int(inked[-1]) + 1)]
    margin = int(MARGIN_CAPS * crop.cap) + 1
    word_crops = []
    for n, ((first, left), (last, right)) in enumerate(zip(starts, ends, strict=True)):
        glances = {}
        for name, characters in read.items():
            own = [c for slot, c in zip(slots[name], characters, strict=True) if first <= slot < last]
            glances[name] = Glance(
                "".join(c.text for c in own), min((c.confidence for c in own), default=0.0)
            )
        low = max(left - margin, (ends[n - 1][1] + left) // 2 if n else 0)
        high = min(
            right + margin, (right + starts[n + 1][1] + 1) // 2 if n < len(cuts) else crop.ink.shape[1]
        )
        word_crops.append(WordCrop(crop.part(low, high), glances, source))
    return [word_crop for word_crop in word_crops if word_crop.crop.ink.any()]


def _characters(reading: CropReading) -> list[_Character]:
    text = reading.text
    return [
        _Character(text[n], reading.places[n], reading.confidences[n], n > 0 and text[n - 1] == " ")
        for n in range(len(text))
        if text[n] != " "
    ]


def _slots(characters: list[_Character], guide: list[_Character]) -> list[int]:
    """For each character, the index of the guide's that stands in the same place."""
    ours, theirs = "".join(c.text for c in characters), "".join(c.text for c in guide)
    slots = []
    for edit in Levenshtein.opcodes(ours, theirs):
        start, end, first, last = edit.src_start, edit.src_end, edit.dest_start, edit.dest_end
        for n in range(start, end):
            if last > first:
                slots.append(first + (n - start) * (last - first) // (end - start))
            else:
                # An extra character belongs to the word before it, unless a space parts them.
                opens = any(c.spaced for c in characters[start : n + 1])
                slots.append(first if opens else max(first - 1, 0))
    return slots


def _cuts(
    guide: list[_Character], votes: np.ndarray, voters: int, crop: TextCrop, digit_gap: float
) -> list[tuple[int, int, int]]:
    """Each cut as the index of the guide's character after it, and the ends of the gap in the ink."""
    if len(guide) < 2:
        return []
    gaps = _gaps(crop)
    widths, middles = (gaps[:, 1] - gaps[:, 0]) / crop.cap, gaps.mean(axis=1)
    places = np.array([c.place for c in guide])
    pairs = ["  ", *(before.text + after.text for before, after in pairwise(guide))]
    bearings = np.array([_bearing(pair) for pair in pairs])
    nearest = np.clip(np.searchsorted(np.sort(places), middles), 1, len(guide) - 1)
    # Letters that touch have a gap of nothing.
    between = np.sort(np.append(widths - bearings[nearest], np.zeros(len(guide))))[-(len(guide) - 1) :]
    usual = (
        np.clip(between[len(between) // LETTER_ONE_IN_GAPS], *LETTER_GAP_CAPS)
        if len(guide) > FEW_CHARACTERS
        else USUAL_GAP_CAPS
    )
    if digit_gap > TYPESCRIPT_GAP_CAPS and 2 * sum(c.text.isdigit() for c in guide) > len(guide):
        usual = max(usual, digit_gap)
        bearings += TYPED_DIGIT_CAPS * np.array([pair.isdigit() for pair in pairs])
    cuts: list[tuple[int, int, int]] = []

    def limits(slot: int, slack: float) -> tuple[float, float]:
        """Where a cut may lie, given those that are made."""
        low = max([places[slot - 1] - slack * crop.cap, *(right for other, _, right in cuts if other < slot)])
        return low, min([places[slot] + slack * crop.cap, *(left for other, left, _ in cuts if other > slot)])

    # The surest spaces choose their gaps first.
    for slot in sorted((n for n in range(1, len(guide)) if votes[n]), key=lambda n: -votes[n]):
        unanimous = votes[slot] >= voters
        low, high = limits(slot, SURE_SLACK_CAPS if unanimous else SLACK_CAPS)
        near = np.flatnonzero((middles > low) & (middles < high))
        if len(near):
            lean = LEAN_SHARE * (advance(guide[slot - 1].text) - advance(guide[slot].text)) * crop.cap
            off = np.abs(middles[near] - places[slot - 1 : slot + 1].mean() - lean) / crop.cap
            gap = near[(np.minimum(widths[near], FULL_SPACE_CAPS) - OFFSET_WEIGHT * off).argmax()]
            airy = usual > TYPESCRIPT_GAP_CAPS and not pairs[slot].isalnum()
            if widths[gap] - bearings[slot] - usual >= SPACE_CAPS[1 + unanimous] + airy * STOP_SPACE_CAPS:
                cuts.append((slot, int(gaps[gap, 0]), int(gaps[gap, 1])))
                continue
        if unanimous and pairs[slot].isalpha() and (at := _waist(crop, *limits(slot, 0))):
            cuts.append((slot, at, at))
    for gap in np.flatnonzero(widths - usual >= SPACE_CAPS[0]):
        slot = int(nearest[gap])
        least = SPACE_CAPS[0] + (0 if pairs[slot].isalnum() else STOP_SPACE_CAPS)
        free = all(
            other != slot and left != gaps[gap, 0] and (other < slot) == (left < gaps[gap, 0])
            for other, left, _ in cuts
        )
        if free and widths[gap] - bearings[slot] - usual >= least:
            cuts.append((slot, int(gaps[gap, 0]), int(gaps[gap, 1])))
    return sorted(cuts)


def _waist(crop: TextCrop, low: float, high: float) -> int | None:
    """The thinnest place between two letters, since an f or an italic may reach over a whole space."""
    first = int(max(low, 0)) + 1
    depths = crop.ink[:, first : max(first, int(high))].sum(axis=0)
    return first + int(depths.argmin()) if len(depths) and depths.min() < WAIST_CAPS * crop.cap else None
