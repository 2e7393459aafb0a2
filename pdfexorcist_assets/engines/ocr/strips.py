"""Lay crops side by side on strips for an engine, and give each crop its share of what was read.

An engine reads a row of figures far better than a lone digit, and is paid by the pixel, so a strip has the
crops of a row with the space between the columns taken out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np

from pdfexorcist_assets.engines.ocr.crops import MARGIN_CAPS, TextCrop
from pdfexorcist_assets.engines.ocr.widths import advance

SLIP_CHARACTERS = 3  # by which an engine's boxes may be off
BEARINGS_CAPS = 0.15  # by which a text's advance exceeds its ink
SPACE_COST = 0.6  # of a space within a short crop; a width that is wholly wrong costs about 1
SHORT_CAPS = 3
CUT_COST = 0.5  # of parting a word
SLIP_COST = 0.06  # for each character
GAP_CAPS = 0.3
SYMBOL_SLACK_CAPS = 0.25
WIDTH_TOLERANCE_SHARE = 0.5  # of a crop's width


class StripStyle(NamedTuple):
    """How a strip is drawn, in pixels."""

    height: int
    baseline: int
    cap: float
    stretch: float = 1.0  # of widths against heights
    gap: float = GAP_CAPS  # between two pictures, in caps; each has a margin of its own
    weight: float = 1.0  # exponent of the darkness: above 1 thins the strokes
    blur: float = 0.0  # smooths the ragged edges of a black-and-white scan
    spread: float = 0.0  # paper added at every gap between glyphs, in caps


class Symbol(NamedTuple):
    """A character or a word that an engine read, and its ends on the strip."""

    text: str
    left: float
    right: float
    confidence: float
    spaced: bool  # from the symbol before
    exact: bool = False


@dataclass(frozen=True, slots=True)
class CropReading:
    """What one engine read in one crop."""

    text: str = ""
    places: tuple[float, ...] = ()  # x of each character in the crop's picture, spaces included
    confidences: tuple[float, ...] = ()
    exact: bool = False  # the engine placed each character, and not only each word


class StripLine(NamedTuple):
    """The crops of one strip, and which of an engine's styles it is drawn in."""

    crops: Sequence[TextCrop]
    look: int


def transcribe(
    lines: Sequence[StripLine],
    styles: Sequence[StripStyle],
    read: Callable[[list[np.ndarray]], list[list[Symbol]]],
) -> list[CropReading]:
    """A reading for each crop, in order. `read` gets a strip for each line, dark on white."""
    laid = [_lay(line.crops, styles[line.look]) for line in lines]
    symbols = read([strip for strip, _ in laid]) if laid else []
    return [
        reading
        for line, (_, spans), found in zip(lines, laid, symbols, strict=True)
        for reading in _share_out(found, spans, styles[line.look])
    ]


def _lay(crops: Sequence[TextCrop], style: StripStyle) -> tuple[np.ndarray, np.ndarray]:
    """The strip, and for each crop its left and right ends there and its zoom."""
    gap = round(style.gap * style.cap * style.stretch)
    pictures, spans, x = [], [], gap
    for crop in crops:
        zoom = style.cap / crop.cap
        whole = _spread(crop, round(style.spread * crop.cap))
        height, width = whole.shape
        size = max(1, round(width * zoom * style.stretch)), max(1, round(height * zoom))
        way = cv2.INTER_AREA if size[0] < width else cv2.INTER_CUBIC
        picture = cv2.resize(np.ascontiguousarray(whole), size, interpolation=way)
        pictures.append((picture, round(style.baseline - crop.baseline * zoom)))
        spans.append((x, x + size[0], size[0] / crop.picture.shape[1]))
        x += size[0] + gap
    strip: np.ndarray = np.zeros((style.height, max(x, style.height)), np.uint8)
    for (picture, top), (left, right, _) in zip(pictures, spans, strict=True):
        shown = picture[max(0, -top) : max(0, style.height - top)]
        strip[max(0, top) : max(0, top) + len(shown), left:right] = shown
    if style.blur:
        strip = cv2.GaussianBlur(strip, (0, 0), style.blur)
    tones = np.rint(255 - 255 * np.linspace(0, 1, 256) ** style.weight).astype(np.uint8)
    return cv2.LUT(strip, tones), np.array(spans)


def _spread(crop: TextCrop, pixels: int) -> np.ndarray:
    if not pixels:
        return crop.picture
    inked = np.flatnonzero(crop.ink.any(axis=0))
    before = np.flatnonzero(np.diff(inked) > 1)
    return np.insert(crop.picture, np.repeat((inked[before] + inked[before + 1] + 1) // 2, pixels), 0, axis=1)


def _share_out(symbols: list[Symbol], spans: np.ndarray, style: StripStyle) -> list[CropReading]:
    characters = [
        symbol._replace(text=character, left=x, right=x, spaced=symbol.spaced and n == 0)
        for symbol in symbols
        for n, character in enumerate(symbol.text)
        for x in [symbol.left + (symbol.right - symbol.left) * (n + 0.5) / len(symbol.text)]
    ]
    borders = (spans[1:, 0] + spans[:-1, 1]) / 2
    ends = [*np.searchsorted(sorted(c.left for c in characters), borders).tolist(), len(characters)]
    exact = all(symbol.exact for symbol in symbols)
    if not exact and len(spans) > 1 and not _one_each(symbols, spans, SYMBOL_SLACK_CAPS * style.cap):
        ends = _ends_by_width(characters, spans[:, :2] / (style.cap * style.stretch), ends)
    readings = []
    for start, end, (left, _, zoom) in zip([0, *ends], ends, spans.tolist(), strict=False):
        text, places, confidences = "", [], []
        for character in characters[start:end]:
            piece = f" {character.text}" if character.spaced and text else character.text
            text += piece
            places += [round((character.left - left) / zoom, 1)] * len(piece)
            confidences += [round(character.confidence, 3)] * len(piece)
        readings.append(CropReading(text, tuple(places), tuple(confidences), exact))
    return readings


def _one_each(symbols: list[Symbol], spans: np.ndarray, slack: float) -> bool:
    """Whether every word lies within a crop, and every crop has a word."""
    starts, ends = np.array([(symbol.left, symbol.right) for symbol in symbols]).T
    crops: np.ndarray = np.searchsorted(spans[:, 0] - slack, np.asarray(starts), "right") - 1
    return len(set(crops.tolist()) - {-1}) == len(spans) and bool(np.all(ends <= spans[crops, 1] + slack))


def _ends_by_width(characters: list[Symbol], spans: np.ndarray, guesses: list[int]) -> list[int]:
    """Where each crop's text ends, for an engine whose boxes are only roughly right.

    The best division stays near the boxes, cuts at spaces, and gives each crop about as much as it can hold.
    """
    total = list(accumulate((advance(c.text) for c in characters), initial=0.0))
    spaces = list(accumulate((c.spaced for c in characters), initial=0))
    space = advance(" ")
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for n, ((left, right), guess) in enumerate(zip(spans.tolist(), guesses, strict=True)):
        room = right - left - 2 * MARGIN_CAPS + BEARINGS_CAPS

        def cost(start: int, end: int, room: float = room) -> float:
            inner = spaces[end] - spaces[min(start + 1, end)]
            width = total[end] - total[start] + space * inner
            return abs(width - room) / (1 + WIDTH_TOLERANCE_SHARE * room) + (
                SPACE_COST * inner if room < SHORT_CAPS else 0
            )

        reach = range(max(0, guess - SLIP_CHARACTERS), min(len(characters), guess + SLIP_CHARACTERS) + 1)
        step = {}
        for end in reach if n < len(spans) - 1 else [len(characters)]:
            cut = CUT_COST * (0 < end < len(characters) and not characters[end].spaced) + SLIP_COST * abs(
                end - guess
            )
            options = [(c + cost(s, end) + cut, [*ends, end]) for s, (c, ends) in best.items() if s <= end]
            if options:
                step[end] = min(options)
        best = step
    return best[len(characters)][1]
