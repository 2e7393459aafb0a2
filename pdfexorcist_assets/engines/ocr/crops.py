"""Cut the ink of a straightened picture into upright crops of one phrase each, ready for an engine."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import Blobs, block, bounds, find_blobs
from pdfexorcist_assets.engines.ocr.dirt import DUST_CAPS, continues_rule, find_dirt, without_dirt
from pdfexorcist_assets.engines.ocr.phrases import InkPhrase, leaders, link, measure, whole_glyphs
from pdfexorcist_assets.model.geometry import Box

FIGURE_CAPS = 5.0  # no glyph is taller
ITALIC_SLANT = 0.21
ITALIC_BLOBS = 8  # fewer may slant because they are sevens
ITALIC_GAIN = 1.08  # in how closely the ink stacks into columns
MARGIN_CAPS = 0.2  # around a crop, so that the engines also see ink too faint to be a blob
FIGURE_WIDTH_CAPS = 2
TALL_FIGURE_CAPS = 12  # however narrow
ROW_STEP_CAPS = 0.4  # between the baselines of two rows
TWO_LINES_MIN_CAPS, TWO_LINES_MAX_CAPS = 1.7, 3.2  # the height of a blob that joins two lines
BESIDE_CAPS = 3  # how far to look for those lines
LETTER_MIN_CAPS, LETTER_MAX_CAPS = 0.5, 1.5
VALLEY_MARGIN_CAPS = 0.6  # from the blob's ends to the gap between the lines
VALLEY_SHARE = 0.2  # of the ink of the fullest row
TURNED_GLYPH_CAPS = 0.45
CHAIN_GAP_CAPS = 0.28  # between glyphs of one chain
ALONE_CAPS = 1.7  # the length of a level chain that is no word
ALONE_SHARE = 0.8  # or this much of its upright one
SIDEWAYS_CAPS = 0.55  # the least width of a glyph on its side
CHAIN_LENGTH_CAPS = 2.2
CHAIN_WIDTH_CAPS = 1.8
TURNED_GAP_CAPS = 0.25  # between turned letters; lines are further apart
SEED_SHARE = 0.3  # of a turned phrase's glyphs
NOTE_RISE_CAPS = 0.28  # of a raised mark's foot
NOTE_DIGIT_CAPS = 0.5
NOTE_DIGIT_PEAK_CAPS = 1.04
NOTE_LETTER_CAPS = 0.36
NOTE_LETTER_WIDTH_CAPS = 0.3
NOTE_LETTER_PEAK_CAPS = 0.85
TALLEST_NOTE_CAPS = 0.95
BODY_CAPS = 0.4  # the least height of a glyph that bears a note
NOTE_OVERLAP_SHARE = 0.25  # of its width
NOTE_GAP_CAPS = 0.45  # between two notes
IN_WORD_CAPS = 0.25  # a mark this close to glyphs on both sides is no note
NOTE_SIZE_CAPS = 0.62  # the least size that a note is read at
STRONG_PERCENTILE = 90  # of a crop's ink
GRAIN_SHARE = 0.08  # of that strength
GRAIN_LEVELS = 4
VALLEY_PIXELS = 3
STEPS_PER_CAP = 12  # of the coarse picture in which glyphs are chained
HALO_PIXELS = 5  # the side of the square by which ink is grown
LEAST_INK_TO_GRAIN_RATIO = 3


@dataclass(frozen=True, slots=True, eq=False)
class TextCrop:
    picture: np.ndarray  # darkness, with the ink of other crops wiped
    ink: np.ndarray  # which of its pixels are the crop's glyphs
    baseline: float  # in pixels from the top of the picture
    cap: float  # in pixels
    place: Box  # of the picture on the scan
    angle: int = 0
    role: Literal["text", "note", "leader"] = "text"

    def on_scan(self, box: Box) -> Box:
        """Where a part of the picture lies on the scan."""
        left, top, right, bottom = self.place
        if self.angle == 90:
            return Box(left + box.top, bottom - box.x1, left + box.bottom, bottom - box.x0)
        if self.angle == 270:
            return Box(right - box.bottom, top + box.x0, right - box.top, top + box.x1)
        if self.angle == 180:
            return Box(right - box.x1, bottom - box.bottom, right - box.x0, bottom - box.top)
        return Box(left + box.x0, top + box.top, left + box.x1, top + box.bottom)

    def part(self, left: int, right: int) -> "TextCrop":
        place = self.on_scan(Box(left, 0, right, len(self.picture)))
        return replace(self, picture=self.picture[:, left:right], ink=self.ink[:, left:right], place=place)

    def upside_down(self) -> "TextCrop":
        ink = self.ink[::-1, ::-1]
        boxes = find_blobs(ink).boxes
        baseline = measure(boxes, np.arange(len(boxes))).baseline
        turned = self.picture[::-1, ::-1]
        return replace(self, picture=turned, ink=ink, baseline=baseline, angle=(self.angle + 180) % 360)


def find_crops(
    darkness: np.ndarray, ink: np.ndarray, rules: np.ndarray, cap: float
) -> tuple[list[TextCrop], Blobs, np.ndarray]:
    """The crops in reading order, all the blobs, and those among them that are too large to be glyphs."""
    blobs = find_blobs(ink)
    if _part_lines(ink, blobs, cap):
        blobs = find_blobs(ink)
    boxes = blobs.boxes
    large = (blobs.heights > FIGURE_CAPS * cap) & (blobs.widths > FIGURE_WIDTH_CAPS * cap) | (
        blobs.heights > TALL_FIGURE_CAPS * cap
    )
    waiting = ~large & ~find_dirt(blobs, rules, cap)
    across = rules[:, 2] - rules[:, 0] > rules[:, 3] - rules[:, 1]
    crops = []
    for phrase in _upward(boxes, np.flatnonzero(waiting), rules[across], cap):
        waiting[list(phrase.blobs)] = False
        crops.append(_crop(darkness, blobs, phrase, 90))
    boxes = whole_glyphs(boxes, np.flatnonzero(waiting), cap)
    for dots in leaders(boxes, np.flatnonzero(waiting), cap):
        waiting[dots] = False
        box = bounds(boxes[dots])
        crops.append(_crop(darkness, blobs, InkPhrase(tuple(dots), box, box[3], cap, "leader"), 0))
    for phrase in link(boxes, np.flatnonzero(waiting), rules[~across], cap):
        if continues_rule(phrase, rules[~across], cap):
            continue
        crops += [
            _crop(darkness, blobs, part, 0) for part in _without_notes(boxes, without_dirt(boxes, phrase))
        ]
    return _in_reading_order(crops), blobs, np.flatnonzero(large)


def _in_reading_order(crops: list[TextCrop]) -> list[TextCrop]:
    """Row by row, with the turned crops last. The crops of a row are each other's context for the engines."""
    rows: list[list[TextCrop]] = []
    last = -np.inf
    for crop in sorted(
        (crop for crop in crops if not crop.angle), key=lambda crop: crop.place.top + crop.baseline
    ):
        if crop.place.top + crop.baseline - last > ROW_STEP_CAPS * crop.cap:
            rows.append([])
        last = crop.place.top + crop.baseline
        rows[-1].append(crop)
    rows.append([crop for crop in crops if crop.angle])
    return [crop for row in rows for crop in sorted(row, key=lambda crop: crop.place.x0)]


def _part_lines(ink: np.ndarray, blobs: Blobs, cap: float) -> bool:
    """Cut each blob in which a descender touches the next line, along the gap between the two lines."""
    parted = False
    for blob in np.flatnonzero(
        (blobs.heights > TWO_LINES_MIN_CAPS * cap) & (blobs.heights < TWO_LINES_MAX_CAPS * cap)
    ):
        left, top, right, bottom = blobs.boxes[blob]
        beside = blobs.labels[
            top:bottom, max(0, left - int(BESIDE_CAPS * cap)) : right + int(BESIDE_CAPS * cap)
        ]
        others = np.unique(beside)
        others = others[(others > 0) & (others != blob + 1)] - 1
        others = others[
            (blobs.heights[others] > LETTER_MIN_CAPS * cap) & (blobs.heights[others] < LETTER_MAX_CAPS * cap)
        ]
        middles = (blobs.boxes[others, 1] + blobs.boxes[others, 3]) / 2
        if min(np.sum(middles < top + cap), np.sum(middles > bottom - cap)) < 2:
            continue
        profile = np.isin(beside, others + 1).sum(axis=1)
        margin = int(VALLEY_MARGIN_CAPS * cap)
        valley = (
            margin + int(np.convolve(profile[margin:-margin], np.ones(VALLEY_PIXELS), "valid").argmin()) + 1
        )
        if profile[valley] < VALLEY_SHARE * profile.max():
            ink[top + valley, left:right] &= ~blobs.shape(int(blob))[valley]
            parted = True
    return parted


def _turned(boxes: np.ndarray) -> np.ndarray:
    """Boxes as they lie when the scan is turned clockwise about its corner, so that upward text is level."""
    return np.column_stack([-boxes[:, 3], boxes[:, 0], -boxes[:, 1], boxes[:, 2]])


def _upward(boxes: np.ndarray, among: np.ndarray, walls: np.ndarray, cap: float) -> list[InkPhrase]:
    """The phrases that run up or down: their glyphs are closer above and below than at either side."""
    sizes = boxes[among, 2:] - boxes[among, :2]
    glyphs = among[sizes.max(axis=1) > TURNED_GLYPH_CAPS * cap] if len(among) else among
    if not len(glyphs):
        return []
    step = max(1, int(cap / STEPS_PER_CAP))
    small = boxes[glyphs] // step
    canvas = np.zeros(small[:, :1:-1].max(axis=0) + 1, np.uint8)
    for left, top, right, bottom in small.tolist():
        canvas[top : max(bottom, top + 1), left : max(right, left + 1)] = 1

    def chains(width: float, height: float) -> np.ndarray:
        """The width and the height of the chain that each glyph is in, in caps."""
        joined = find_blobs(cv2.dilate(canvas, block(width, height)))
        own = joined.labels[small[:, 1], small[:, 0]] - 1
        return (
            np.column_stack([joined.widths[own] - int(width), joined.heights[own] - int(height)]) * step / cap
        )

    gap = CHAIN_GAP_CAPS * cap / step
    down, across = chains(1, gap), chains(gap, 1)
    alone = across[:, 0] < np.maximum(ALONE_CAPS, ALONE_SHARE * down[:, 1])
    sideways = (boxes[glyphs, 2] - boxes[glyphs, 0]) > SIDEWAYS_CAPS * cap
    seeds = glyphs[alone & sideways & (down[:, 1] > CHAIN_LENGTH_CAPS) & (down[:, 0] < CHAIN_WIDTH_CAPS)]
    if len(seeds) < 2:
        return []
    free = np.setdiff1d(among, glyphs[~alone])
    turned = _turned(boxes)
    found = []
    for phrase in link(turned, free, _turned(walls), cap):
        own = turned[list(phrase.blobs)]
        big = own[own[:, 3] - own[:, 1] > TURNED_GLYPH_CAPS * cap]
        big = big[np.argsort(big[:, 0])]
        # A column of digits is also a chain, but with the gaps of line spacing.
        close = len(big) > 1 and np.median(big[1:, 0] - big[:-1, 2]) < TURNED_GAP_CAPS * cap
        if close and np.isin(phrase.blobs, seeds).sum() >= max(2, SEED_SHARE * len(big)):
            found.append(phrase)
    return found


def _without_notes(boxes: np.ndarray, phrase: InkPhrase) -> list[InkPhrase]:
    """Take the raised marks at either end of a word out of a phrase, each group as a note."""
    blobs = np.array(sorted(phrase.blobs, key=lambda blob: boxes[blob, 0]))
    left, top, right, bottom = boxes[blobs].T / phrase.cap
    rise, peak = phrase.baseline / phrase.cap - bottom, phrase.baseline / phrase.cap - top
    lifted = rise > NOTE_RISE_CAPS
    digit = (peak - rise >= NOTE_DIGIT_CAPS) & (peak > NOTE_DIGIT_PEAK_CAPS)
    letter = (
        (peak - rise >= NOTE_LETTER_CAPS)
        & (right - left >= NOTE_LETTER_WIDTH_CAPS)
        & (peak > NOTE_LETTER_PEAK_CAPS)
    )
    raised = lifted & (digit | letter) & (peak - rise < TALLEST_NOTE_CAPS)
    body = ~lifted & (peak - rise > BODY_CAPS)
    if not raised.any() or not body.any():
        return [phrase]
    for n in np.flatnonzero(raised):
        # The ring of a per cent sign and the top of a broken glyph stand over other ink.
        shared = np.minimum(right[~lifted], right[n]) - np.maximum(left[~lifted], left[n])
        raised[n] = shared.max() < NOTE_OVERLAP_SHARE * (right[n] - left[n])
    notes, kept = [], np.ones(len(blobs), bool)
    marks = np.flatnonzero(raised)
    for group in np.split(marks, np.flatnonzero(left[marks[1:]] - right[marks[:-1]] > NOTE_GAP_CAPS) + 1):
        if not len(group):
            continue
        start, end = left[group].min(), right[group].max()
        before = np.any(body & (left < start) & (right > start - IN_WORD_CAPS))
        after = np.any(body & (right > end) & (left < end + IN_WORD_CAPS))
        if not (before and after):
            inside = (left + right > 2 * start) & (left + right < 2 * end) & lifted
            kept &= ~inside
            note = measure(boxes, blobs[inside])
            notes.append(replace(note, cap=max(note.cap, NOTE_SIZE_CAPS * phrase.cap), role="note"))
    return [replace(phrase, blobs=tuple(blobs[kept].tolist()), box=bounds(boxes[blobs[kept]])), *notes]


def _crop(darkness: np.ndarray, blobs: Blobs, phrase: InkPhrase, angle: int) -> TextCrop:
    left, top, right, bottom = bounds(blobs.boxes[list(phrase.blobs)])
    margin = int(MARGIN_CAPS * phrase.cap) + 1
    left, top = max(0, left - margin), max(0, top - margin)
    window = slice(top, bottom + margin), slice(left, right + margin)
    labels = blobs.labels[window]
    own = np.zeros(len(blobs.boxes) + 1, bool)
    own[np.array(phrase.blobs) + 1] = True
    ink = own[labels]
    picture = darkness[window].copy()
    foreign = (labels > 0) & ~ink
    if foreign.any():
        # Dust right beside a glyph may be the tip of a faint stroke.
        tips = (blobs.areas[labels - 1] < (DUST_CAPS * phrase.cap) ** 2) & (_grown(ink, HALO_PIXELS) > 0)
        picture[(_grown(foreign & ~tips, HALO_PIXELS) > 0) & ~ink] = 0
    # The grain of the paper goes, and pale ink becomes as dark as any.
    strength = float(np.percentile(picture[ink], STRONG_PERCENTILE))
    grain = min(GRAIN_SHARE * strength + GRAIN_LEVELS, strength / LEAST_INK_TO_GRAIN_RATIO)
    picture = cv2.convertScaleAbs(
        cv2.subtract(picture, np.array(grain)), alpha=255 / max(strength - grain, 1)
    )
    place = Box(left, top, left + labels.shape[1], top + labels.shape[0])
    if angle:
        picture, ink = np.rot90(picture, -1), np.rot90(ink, -1)
    crop = TextCrop(
        picture, ink, phrase.baseline - (left if angle else top), phrase.cap, place, angle, phrase.role
    )
    return _roman(crop) if len(phrase.blobs) >= ITALIC_BLOBS else crop


def _grown(mask: np.ndarray, pixels: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), block(pixels, pixels))


def _roman(crop: TextCrop) -> TextCrop:
    """Stand italics upright, so that paper shows between their words."""
    rows, cols = np.nonzero(crop.ink)
    middle = crop.baseline - crop.cap / 2

    def sharpness(slant: float) -> int:
        counts = np.bincount((cols + slant * rows + 0.5).astype(int))
        return int(counts @ counts)

    if sharpness(ITALIC_SLANT) < ITALIC_GAIN * sharpness(0):
        return crop
    shear, size = np.array([[1, ITALIC_SLANT, -ITALIC_SLANT * middle], [0, 1, 0]]), crop.ink.shape[::-1]
    ink = cv2.warpAffine(crop.ink.astype(np.uint8), shear, size, flags=cv2.INTER_NEAREST) > 0
    return replace(crop, picture=cv2.warpAffine(np.ascontiguousarray(crop.picture), shear, size), ink=ink)
