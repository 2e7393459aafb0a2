"""Join the boxes of glyphs into phrases: stretches of one line with no wide gap and no rule between."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.blobs import bounds

TALL_CAPS = 0.42  # anything lower is a mark, which takes its line from the glyphs beside it
GAP_CAPS = 1.0  # wider than a space, even after a 1
DOT_GAP_CAPS = 0.6  # a dot that stands further off is no part of the word
MARK_SHARE = 0.68  # a group this much lower than its neighbour is punctuation or a footnote mark
SAME_SIZE_SHARE = 0.13  # share by which the heights of one font differ
LEADER_DOTS = 4
SHORT_BLOBS = 5  # a phrase of no more may have no capital, or only glyphs that hang
STACKED_SHARE = 0.7  # of the narrower box; a comma tucked under a 7 overlaps less
CORE_FAR_SHARE = 0.68  # a glyph's core is the middle third of its height
CORE_NEAR_SHARE = 0.32
SMALLEST_CAPS = 0.8  # the sizes between which a glyph's reach follows its height
LARGEST_CAPS = 2
CORE_TOP_CAPS = 0.6  # of a phrase, above its baseline
CORE_BOTTOM_CAPS = 0.35
USUAL_QUANTILE = 0.85  # of the heights and the feet of a phrase's glyphs
DESCENT_SHARE = 0.36  # of the usual height
BODY_SHARE = 0.55  # likewise
BASELINE_QUANTILE = 0.33  # of the feet
STANDING_SHARE = 0.15  # of the height, from a glyph's foot to the baseline
TOP_QUANTILE = 0.15
HALF_HEIGHT_CAPS = 0.9  # of a part of a broken glyph
HALF_WIDTH_CAPS = 0.25
HALF_OVERLAP_CAPS = 0.25
HALF_GAP_CAPS = 0.3
LEADER_HEIGHT_CAPS = 0.33  # of one of its dots or dashes
LEADER_WIDTH_CAPS = 1.2
LEADER_GAP_CAPS = 1.1
LEADER_LENGTH_CAPS = 0.9
LEADER_STEP_CAPS = 0.15  # by which even steps differ
EVEN_SHARE = 0.6  # of a leader's steps
SMALL_LETTER_CAPS = 0.6  # the least height of small letters
DOT_CAPS = 0.25
MARK_MIN_CAPS, MARK_MAX_CAPS = -0.3, 1.35  # from the baseline up to the middle of a phrase's mark
MARK_BLOBS = 4  # in a group that may be punctuation
ROW_DROP_CAPS = 0.1  # below a row's baseline, for the middle of a phrase in it
ROW_PHRASES = 5  # the nearest, which give a row's size
STANDING_GLYPH_CAPS = 0.5  # the least height
OFF_BASELINE_CAPS = 0.3
ASCENT_CAPS = 1.2
DESCENT_CAPS = 0.4
X_HEIGHT_MIN_CAPS = 0.62
FEW_GLYPHS = 3
X_HEIGHT_MAX_CAPS = 0.78
SHORT_CAPS = 3  # the length of a word that may have no tall letter
ASCENDER_MIN_CAPS, ASCENDER_MAX_CAPS = 0.8, 1.15
LONE_MIN_CAPS, LONE_MAX_CAPS = -0.05, 0.95  # from a row's baseline up to the middle of a lone mark
DASH_MIN_CAPS, DASH_MAX_CAPS = 0.15, 0.7  # likewise
DASH_LENGTH_CAPS = 0.22
DASH_HEIGHTS = 1.5  # its least length
SMALLEST_DOT_CAPS = 0.1
BULLET_CAPS = 0.3
STEPS_PER_CAP = 12  # of the coarse picture in which blobs are linked
OFF_LINE_WEIGHT = 3  # of a mark's distance above or below a phrase, against that beside it
SAME_SIZE_PIXELS = 0.5


@dataclass(frozen=True, slots=True)
class InkPhrase:
    """In pixels of the frame in which it reads from left to right."""

    blobs: tuple[int, ...]
    box: tuple[int, int, int, int]
    baseline: float
    cap: float
    role: Literal["text", "note", "leader"] = "text"


def link(boxes: np.ndarray, among: np.ndarray, walls: np.ndarray, cap: float) -> list[InkPhrase]:
    """The phrases of some blobs. `walls` are the boxes of the rules that cross the lines."""
    heights = boxes[among, 3] - boxes[among, 1]
    tall, marks = among[heights >= TALL_CAPS * cap], among[heights < TALL_CAPS * cap]
    top, bottom = boxes[tall, 1], boxes[tall, 3]
    cores = np.column_stack(
        [
            boxes[tall, 0],
            CORE_FAR_SHARE * top + CORE_NEAR_SHARE * bottom,
            boxes[tall, 2],
            CORE_NEAR_SHARE * top + CORE_FAR_SHARE * bottom,
        ]
    )
    reach = GAP_CAPS * np.clip(bottom - top, SMALLEST_CAPS * cap, LARGEST_CAPS * cap)
    phrases = [measure(boxes, tall[group]) for group in _touching(cores, reach, walls, cap)]
    phrases, left_over = _attach(boxes, phrases, marks, walls, cap)
    cores = np.array(
        [
            (p.box[0], p.baseline - CORE_TOP_CAPS * p.cap, p.box[2], p.baseline - CORE_BOTTOM_CAPS * p.cap)
            for p in phrases
        ]
    )
    reach = np.array([GAP_CAPS * p.cap for p in phrases])
    phrases = [
        phrases[group[0]]
        if len(group) == 1
        else measure(boxes, np.concatenate([phrases[n].blobs for n in group]))
        for group in _touching(cores, reach, walls, cap)
    ]
    phrases = _steadied(boxes, phrases, cap)
    return phrases + _lone_marks(boxes, left_over, phrases, walls, cap)


def measure(boxes: np.ndarray, blobs: np.ndarray) -> InkPhrase:
    """A phrase with its baseline and its cap height, which descenders and raised marks do not move."""
    own = stacked(boxes[blobs])
    heights = own[:, 3] - own[:, 1]
    usual = np.sort(heights)[int(USUAL_QUANTILE * len(heights))]
    body = own[heights >= BODY_SHARE * usual]
    body = body[body[:, 3] >= np.sort(body[:, 3])[int(USUAL_QUANTILE * len(body))] - DESCENT_SHARE * usual]
    standing = body[
        np.abs(body[:, 3] - np.sort(body[:, 3])[int(BASELINE_QUANTILE * len(body))]) <= STANDING_SHARE * usual
    ]
    baseline = float(np.sort(standing[:, 3])[len(standing) // 2])
    top = np.sort(standing[:, 1])[int(TOP_QUANTILE * len(standing))]
    return InkPhrase(tuple(blobs.tolist()), bounds(own), baseline, max(1.0, baseline - float(top)))


def stacked(boxes: np.ndarray) -> np.ndarray:
    """From left to right, with the boxes that stand over one another, as a broken glyph's do, made one.

    Any further column is summed.
    """
    merged: list[list[float]] = []
    for box in sorted(boxes.tolist()):
        last = merged[-1] if merged else None
        if last and min(box[2], last[2]) - box[0] > STACKED_SHARE * min(box[2] - box[0], last[2] - last[0]):
            sums = [a + b for a, b in zip(last[4:], box[4:], strict=True)]
            last[1:] = min(last[1], box[1]), max(last[2], box[2]), max(last[3], box[3]), *sums
        else:
            merged.append(box)
    return np.array(merged)


def whole_glyphs(boxes: np.ndarray, among: np.ndarray, cap: float) -> np.ndarray:
    """The boxes, with both halves of a glyph that has broken across, as a thin 2 does, given the whole's."""
    sizes = boxes[among, 2:] - boxes[among, :2]
    halves = among[
        (sizes[:, 1] < HALF_HEIGHT_CAPS * cap) & (sizes[:, 0] > HALF_WIDTH_CAPS * cap) & (sizes[:, 0] < cap)
    ]
    halves = halves[np.argsort(boxes[halves, 1], kind="stable")]
    left, top, right, bottom = boxes[halves].T
    starts, ends = np.searchsorted(top, [bottom - HALF_OVERLAP_CAPS * cap, bottom + HALF_GAP_CAPS * cap])
    whole = boxes.copy()
    for n in np.flatnonzero(ends > starts):
        under = slice(max(starts[n], n + 1), ends[n])
        shared = np.minimum(right[under], right[n]) - np.maximum(left[under], left[n])
        narrower = np.minimum(right[under] - left[under], right[n] - left[n])
        fitting = (shared > STACKED_SHARE * narrower) & (
            np.abs((bottom[under] - top[n]) / cap - 1) < SAME_SIZE_SHARE
        )
        if fitting.any():
            pair = [halves[n], halves[under][fitting.argmax()]]
            whole[pair] = bounds(boxes[pair])
    return whole


def leaders(boxes: np.ndarray, among: np.ndarray, cap: float) -> list[np.ndarray]:
    """Rows of evenly spaced dots or dashes with nothing between them."""
    sizes = boxes[among, 2:] - boxes[among, :2]
    flat = (sizes[:, 1] < LEADER_HEIGHT_CAPS * cap) & (sizes[:, 0] < LEADER_WIDTH_CAPS * cap)
    dots, glyphs = among[flat], boxes[among[sizes[:, 1] >= TALL_CAPS * cap]]
    posts = np.column_stack([(glyphs[:, 0] + glyphs[:, 2]) / 2, glyphs[:, 1] - cap / 2, glyphs[:, 2:]])
    posts[:, 2] = posts[:, 0] + 1
    found = []
    for group in _touching(boxes[dots].astype(float), np.full(len(dots), LEADER_GAP_CAPS * cap), posts, cap):
        if len(group) >= LEADER_DOTS and np.ptp(boxes[dots[group], 0]) > LEADER_LENGTH_CAPS * cap:
            row = dots[group][np.argsort(boxes[dots[group], 0])]
            steps = np.diff(boxes[row, 0])
            even = np.abs(steps - np.median(steps)) <= LEADER_STEP_CAPS * cap
            if even.mean() > EVEN_SHARE:
                # A last dot that is out of step may be the point of the figure that follows.
                found.append(row if even[-1] else row[:-1])
    return found


def _touching(cores: np.ndarray, reach: np.ndarray, walls: np.ndarray, cap: float) -> list[np.ndarray]:
    """Group the boxes that meet when each is stretched sideways by half its reach."""
    if not len(cores):
        return []
    step = max(1.0, cap / STEPS_PER_CAP)
    origin = np.tile(cores[:, :2].min(axis=0) - reach.max(), 2)
    spread = ((cores + np.outer(reach / 2, (-1, 0, 1, 0)) - origin) / step).astype(int)
    canvas = np.zeros(spread[:, :1:-1].max(axis=0) + 2, np.uint8)
    for left, top, right, bottom in spread.tolist():
        canvas[top : bottom + 1, left : right + 1] = 1
    for left, top, right, bottom in np.maximum((walls - origin) / step, -1).astype(int).tolist():
        if (middle := (left + right) // 2) >= 0 and left >= 0:
            canvas[max(top, 0) : bottom + 1, middle : middle + 1] = 0
    centres = (((cores[:, :2] + cores[:, 2:]) / 2 - origin[:2]) / step).astype(int)
    labels = cv2.connectedComponents(canvas, connectivity=4)[1][centres[:, 1], centres[:, 0]]
    labels = np.where(labels == 0, -1 - np.arange(len(labels)), labels)
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _walled(walls: np.ndarray, x: float, other: float, y: float) -> bool:
    middles = (walls[:, 0] + walls[:, 2]) / 2
    return bool(
        np.any((min(x, other) < middles) & (middles < max(x, other)) & (walls[:, 1] < y) & (y < walls[:, 3]))
    )


def _attach(
    boxes: np.ndarray, phrases: list[InkPhrase], marks: np.ndarray, walls: np.ndarray, cap: float
) -> tuple[list[InkPhrase], np.ndarray]:
    """Give each mark, and each low group such as a comma, to the phrase that it stands beside."""
    if not phrases:
        return [], marks
    spans = np.array([p.box for p in phrases], float)
    baselines, caps = np.array([(p.baseline, p.cap) for p in phrases]).T
    # A phrase of small letters only is as roomy as one with capitals.
    room = np.asarray(np.where(caps > SMALL_LETTER_CAPS * cap, np.maximum(caps, cap), caps))
    members = [list(p.blobs) for p in phrases]
    alive = np.ones(len(phrases), bool)

    def adopt(blobs: list[int], box: np.ndarray) -> bool:
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        rise, gap = (baselines - y) / room, np.maximum(spans[:, 0] - box[2], box[0] - spans[:, 2]) / room
        reach = DOT_GAP_CAPS if max(box[2] - box[0], box[3] - box[1]) < DOT_CAPS * cap else GAP_CAPS
        near = (
            alive
            & (rise > MARK_MIN_CAPS)
            & (rise < MARK_MAX_CAPS)
            & (gap < reach)
            & (box[3] - box[1] < MARK_SHARE * room)
        )
        cost = np.maximum(gap, 0) + OFF_LINE_WEIGHT * np.maximum(0, np.abs(rise - 0.5) - 0.5)
        for host in sorted(np.flatnonzero(near), key=cost.__getitem__):
            if not _walled(walls, x, min(max(x, spans[host, 0]), spans[host, 2]), y):
                members[host] += blobs
                spans[host] = *np.minimum(spans[host, :2], box[:2]), *np.maximum(spans[host, 2:], box[2:])
                return True
        return False

    for n in np.argsort(caps, kind="stable"):
        if len(members[n]) <= MARK_BLOBS and spans[n, 3] - spans[n, 1] < MARK_SHARE * room.max():
            alive[n] = False
            alive[n] = not adopt(members[n], spans[n].copy())
    waiting = marks.tolist()
    for _ in range(2):
        waiting = [mark for mark in waiting if not adopt([mark], boxes[mark])]
    grown = [
        phrases[n] if len(members[n]) == len(phrases[n].blobs) else measure(boxes, np.array(members[n]))
        for n in np.flatnonzero(alive)
    ]
    return grown, np.array(waiting, int)


def _steadied(boxes: np.ndarray, phrases: list[InkPhrase], cap: float) -> list[InkPhrase]:
    """Let a phrase with too few capitals to show its size or its baseline take those of its row."""
    if not phrases:
        return []
    baselines, caps, lefts = np.array([(p.baseline, p.cap, p.box[0]) for p in phrases]).T
    steadied = []
    for phrase in phrases:
        middle = (phrase.box[1] + phrase.box[3]) / 2
        row = np.flatnonzero(
            (middle < baselines + ROW_DROP_CAPS * caps)
            & (middle > baselines - caps)
            & (lefts != phrase.box[0])
        )
        row = row[np.argsort(np.abs(lefts[row] - phrase.box[0]))[:ROW_PHRASES]]
        baseline, size = (
            (np.median(baselines[row]), np.median(caps[row])) if len(row) else (phrase.baseline, cap)
        )
        own = stacked(boxes[list(phrase.blobs)]) if len(phrase.blobs) <= SHORT_BLOBS else None
        if own is not None and len(row):
            feet = own[own[:, 3] - own[:, 1] > STANDING_GLYPH_CAPS * size, 3]
            stands = len(feet) and np.abs(feet - baseline).min() < OFF_BASELINE_CAPS * size
            if (
                stands
                and SMALL_LETTER_CAPS * size < baseline - phrase.box[1] < ASCENT_CAPS * size
                and phrase.box[3] < baseline + DESCENT_CAPS * size
            ):
                near = feet[np.abs(feet - baseline).argmin()]
                level = near if abs(near - baseline) < STANDING_SHARE * size else baseline
                phrase = replace(phrase, baseline=float(level), cap=float(size))
            elif phrase.box[3] - phrase.box[1] < X_HEIGHT_MIN_CAPS * size and len(own) <= FEW_GLYPHS:
                phrase = replace(phrase, baseline=float(baseline), cap=float(size))
        elif (
            own is not None
            and X_HEIGHT_MIN_CAPS * cap < phrase.cap < X_HEIGHT_MAX_CAPS * cap
            and phrase.box[2] - phrase.box[0] < SHORT_CAPS * cap
        ):
            phrase = replace(phrase, cap=cap)
        elif (
            X_HEIGHT_MIN_CAPS * size
            < phrase.cap
            < ASCENDER_MIN_CAPS * size
            < phrase.baseline - phrase.box[1]
            < ASCENDER_MAX_CAPS * size
        ):
            phrase = replace(phrase, cap=float(size))  # small letters, but for one or two
        steadied.append(phrase)
    return _in_few_sizes(steadied)


def _in_few_sizes(phrases: list[InkPhrase]) -> list[InkPhrase]:
    caps, weights = np.array([(p.cap, len(p.blobs)) for p in phrases]).T
    waiting = np.ones(len(caps), bool)
    while waiting.any():
        common = np.bincount(np.rint(caps[waiting]).astype(int), weights[waiting]).argmax()
        near = waiting & (np.abs(caps - common) <= max(SAME_SIZE_SHARE * common, SAME_SIZE_PIXELS))
        caps[near] = np.average(caps[near], weights=weights[near])
        waiting &= ~near
    return [replace(phrase, cap=float(size)) for phrase, size in zip(phrases, caps, strict=True)]


def _lone_marks(
    boxes: np.ndarray, marks: np.ndarray, phrases: list[InkPhrase], walls: np.ndarray, cap: float
) -> list[InkPhrase]:
    """The dashes and dots that stand for "none" in a row of text. Any other lone mark is dirt."""
    if not phrases:
        return []
    baselines, caps, lefts = np.array([(p.baseline, p.cap, p.box[0]) for p in phrases]).T
    found: list[InkPhrase] = []
    single_dots: list[InkPhrase] = []
    specks = 0
    for group in _touching(boxes[marks].astype(float), np.full(len(marks), DOT_GAP_CAPS * cap), walls, cap):
        left, top, right, bottom = box = bounds(boxes[marks[group]])
        rise = (baselines - (top + bottom) / 2) / caps
        row = np.flatnonzero((rise > LONE_MIN_CAPS) & (rise < LONE_MAX_CAPS))
        if not len(row):
            specks += 1
            continue
        beside = row[np.abs(lefts[row] - left).argmin()]
        phrase = InkPhrase(tuple(marks[group].tolist()), box, float(baselines[beside]), float(caps[beside]))
        width, height = right - left, bottom - top
        if DASH_MIN_CAPS < rise[beside] < DASH_MAX_CAPS and width > max(
            DASH_LENGTH_CAPS * cap, DASH_HEIGHTS * height
        ):
            found.append(phrase)
        elif rise[beside] < DOT_CAPS and height > SMALLEST_DOT_CAPS * cap:
            (found if len(group) > 1 else single_dots).append(phrase)
        elif min(width, height) > BULLET_CAPS * cap:
            found.append(phrase)
        else:
            specks += 1
    return found + single_dots if len(single_dots) > specks else found
