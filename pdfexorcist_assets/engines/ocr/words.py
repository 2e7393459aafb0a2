"""Cut a run into words, where the gaps in its ink and the spaces that the engines read agree."""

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


@dataclass(frozen=True, slots=True, eq=False)
class WordCrop:
    """The picture of one word, and what each engine first read in it."""

    run: TextCrop  # of this word alone
    glances: Mapping[str, Glance]
    source: int  # the index of the run that it was cut from


class _Character(NamedTuple):
    text: str
    place: float
    confidence: float
    spaced: bool


def cut_words(runs: Sequence[TextCrop], transcripts: Sequence[Mapping[str, CropReading]]) -> list[WordCrop]:
    """`transcripts` has, for each run, what each engine read."""
    digit_gaps = _digit_gaps(runs, transcripts)
    return [
        piece
        for n, run in enumerate(runs)
        for piece in _pieces(run, n, transcripts[n], digit_gaps.get(run.cap, 0))
    ]


def _digit_gaps(
    runs: Sequence[TextCrop], transcripts: Sequence[Mapping[str, CropReading]]
) -> dict[float, float]:
    """The usual gap between two digits at each size. In typescript it is as wide as a space in print."""
    found = defaultdict(list)
    for run, read in zip(runs, transcripts, strict=True):
        text = next((transcript.text.replace(" ", "") for transcript in read.values()), "")
        if len(text) > 1 and len(gaps := _gaps(run)) == len(text) - 1:
            for (left, right), (before, after) in zip(gaps.tolist(), pairwise(text), strict=True):
                if (before + after).isdigit():
                    found[run.cap].append((right - left) / run.cap - _bearing(before + after))
    return {cap: float(np.median(gaps)) for cap, gaps in found.items() if len(gaps) >= FEWEST_GAPS}


def _gaps(run: TextCrop) -> np.ndarray:
    """The two ends of each stretch of paper between the glyphs, in pixels."""
    inked = np.flatnonzero(run.ink.any(axis=0))
    before = np.flatnonzero(np.diff(inked) > 1)
    return np.column_stack([inked[before] + 1, inked[before + 1]])


def _bearing(pair: str) -> float:
    return BEARING_AFTER.get(pair[0], 0.0) + BEARING_BEFORE.get(pair[-1], 0)


def _pieces(
    run: TextCrop, source: int, transcripts: Mapping[str, CropReading], digit_gap: float
) -> list[WordCrop]:
    read = {name: _characters(transcript) for name, transcript in transcripts.items()}
    guide = max(
        (read[name] for name in sorted(read, key=lambda n: not transcripts[n].exact)), key=bool, default=[]
    )
    slots = {name: _slots(characters, guide) for name, characters in read.items()}
    votes = np.zeros(len(guide) + 1, int)
    for name, characters in read.items():
        votes[list({slot for slot, c in zip(slots[name], characters, strict=True) if c.spaced})] += 1
    inked = np.flatnonzero(run.ink.any(axis=0))
    cuts = [] if run.role == "note" else _cuts(guide, votes, len(read), run, digit_gap)
    starts = [(0, int(inked[0])), *((slot, right) for slot, _, right in cuts)]
    ends = [*((slot, left) for slot, left, _ in cuts), (len(guide) + 1, int(inked[-1]) + 1)]
    margin = int(MARGIN_CAPS * run.cap) + 1
    pieces = []
    for n, ((first, left), (last, right)) in enumerate(zip(starts, ends, strict=True)):
        glances = {}
        for name, characters in read.items():
            own = [c for slot, c in zip(slots[name], characters, strict=True) if first <= slot < last]
            glances[name] = Glance(
                "".join(c.text for c in own), min((c.confidence for c in own), default=0.0)
            )
        low = max(left - margin, (ends[n - 1][1] + left) // 2 if n else 0)
        high = min(right + margin, (right + starts[n + 1][1] + 1) // 2 if n < len(cuts) else run.ink.shape[1])
        pieces.append(WordCrop(run.part(low, high), glances, source))
    return [piece for piece in pieces if piece.run.ink.any()]


def _characters(transcript: CropReading) -> list[_Character]:
    text = transcript.text
    return [
        _Character(text[n], transcript.places[n], transcript.confidences[n], n > 0 and text[n - 1] == " ")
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
    guide: list[_Character], votes: np.ndarray, voters: int, run: TextCrop, digit_gap: float
) -> list[tuple[int, int, int]]:
    """Each cut as the index of the guide's character after it, and the ends of the gap in the ink."""
    if len(guide) < 2:
        return []
    gaps = _gaps(run)
    widths, middles = (gaps[:, 1] - gaps[:, 0]) / run.cap, gaps.mean(axis=1)
    places = np.array([c.place for c in guide])
    pairs = ["  ", *(before.text + after.text for before, after in pairwise(guide))]
    bearings = np.array([_bearing(pair) for pair in pairs])
    nearest = np.clip(np.searchsorted(np.sort(places), middles), 1, len(guide) - 1)
    # Letters that touch have a gap of nothing.
    between = np.sort(np.append(widths - bearings[nearest], np.zeros(len(guide))))[-(len(guide) - 1) :]
    usual = np.clip(between[len(between) // 3], *LETTER_GAP_CAPS) if len(guide) > 3 else 0.12
    if digit_gap > TYPESCRIPT_GAP_CAPS and 2 * sum(c.text.isdigit() for c in guide) > len(guide):
        usual = max(usual, digit_gap)
        bearings += TYPED_DIGIT_CAPS * np.array([pair.isdigit() for pair in pairs])
    cuts: list[tuple[int, int, int]] = []

    def limits(slot: int, slack: float) -> tuple[float, float]:
        """Where a cut may lie, given those that are made."""
        low = max([places[slot - 1] - slack * run.cap, *(right for other, _, right in cuts if other < slot)])
        return low, min([places[slot] + slack * run.cap, *(left for other, left, _ in cuts if other > slot)])

    # The surest spaces choose their gaps first.
    for slot in sorted((n for n in range(1, len(guide)) if votes[n]), key=lambda n: -votes[n]):
        unanimous = votes[slot] >= voters
        low, high = limits(slot, 0.3 if unanimous else 0.15)
        near = np.flatnonzero((middles > low) & (middles < high))
        if len(near):
            lean = (advance(guide[slot - 1].text) - advance(guide[slot].text)) * run.cap / 4
            off = np.abs(middles[near] - places[slot - 1 : slot + 1].mean() - lean) / run.cap
            gap = near[(np.minimum(widths[near], 0.45) - 0.4 * off).argmax()]
            airy = usual > TYPESCRIPT_GAP_CAPS and not pairs[slot].isalnum()
            if widths[gap] - bearings[slot] - usual >= SPACE_CAPS[1 + unanimous] + airy * STOP_SPACE_CAPS:
                cuts.append((slot, int(gaps[gap, 0]), int(gaps[gap, 1])))
                continue
        if unanimous and pairs[slot].isalpha() and (at := _waist(run, *limits(slot, 0))):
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


def _waist(run: TextCrop, low: float, high: float) -> int | None:
    """The thinnest place between two letters, since an f or an italic may reach over a whole space."""
    first = int(max(low, 0)) + 1
    depths = run.ink[:, first : max(first, int(high))].sum(axis=0)
    return first + int(depths.argmin()) if len(depths) and depths.min() < 0.2 * run.cap else None
