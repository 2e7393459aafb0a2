"""What is put before the engines: every crop once, and then each doubtful word between trusted ones."""

from collections.abc import Sequence

import numpy as np

from pdfexorcist_assets.engines.ocr.crops import TextCrop
from pdfexorcist_assets.engines.ocr.strips import StripLine
from pdfexorcist_assets.engines.ocr.words import WordCrop

LINE_CAPS = 36  # longer strips are read no better, and fall out of the processor's cache
SHORT_CAPS = 3.6  # a word this short is read better in company
COMPANY_CAPS = (1.5, 6.0)  # the widths of a word that is worth setting beside it
SAMPLE_CROPS = 4
SAMPLE_CAPS = 8
COLUMN_HEIGHTS = 12  # of a word: how far up and down its column is looked at
GAP_HEIGHTS = 8  # likewise, for a gap
COLUMN_WORDS = 4
GAP_SLACKS_PER_HEIGHT = 3
COMPANY_COLUMN_WORDS = 6  # among which company is sought
LONG_QUANTILE = 0.75


def first_lines(crops: Sequence[TextCrop]) -> list[StripLine]:
    lines: list[list[TextCrop]] = []
    width = np.inf
    for crop in crops:
        if width + _width(crop) / 2 > LINE_CAPS:
            lines.append([])
            width = 0
        lines[-1].append(crop)
        width += _width(crop)
    return [StripLine(line, 0) for line in lines]


def sample(crops: Sequence[TextCrop], most: int = SAMPLE_CROPS) -> list[TextCrop]:
    """A few short stretches of text from all over the page, words rather than lone glyphs."""
    longer = sorted(crops, key=_width)[int(LONG_QUANTILE * len(crops)) :]
    few = longer[:: max(1, -(-len(longer) // most))]
    return [crop.part(0, min(crop.picture.shape[1], int(SAMPLE_CAPS * crop.cap))) for crop in few]


class Neighbours:
    """Finds the words that give a doubtful one its context."""

    def __init__(self, word_crops: Sequence[WordCrop], trusted: Sequence[bool]) -> None:
        self._word_crops = word_crops
        self._trusted = np.array(trusted, bool)
        self._places = np.array([word_crop.crop.place for word_crop in word_crops], float)
        self._widths = np.array([_width(word_crop.crop) for word_crop in word_crops])

    def in_column(self, index: int, most: int = COLUMN_WORDS) -> list[int]:
        """The nearest trusted words above and below."""
        left, top, right, bottom = self._places[index]
        over = self._trusted & (self._places[:, 0] < right) & (self._places[:, 2] > left)
        over &= np.abs(self._places[:, 1] - top) < COLUMN_HEIGHTS * (bottom - top)
        found = np.flatnonzero(over & (np.arange(len(over)) != index))
        return found[np.argsort(np.abs(self._places[found, 1] - top), kind="stable")][:most].tolist()

    def whole_column(self, index: int) -> list[int]:
        left, _, right, _ = self._places[index]
        over = np.flatnonzero((self._places[:, 0] < right) & (self._places[:, 2] > left))
        return over[over != index].tolist()

    def at_gap(self, index: int) -> tuple[list[int], int]:
        """The words near by that span the gap after this one, and how many crops have a gap there too."""
        left, top, right, bottom = self._places.T
        x, height = (right[index] + left[index + 1]) / 2, bottom[index] - top[index]
        near = (np.abs(top - top[index]) < GAP_HEIGHTS * height) & (np.abs(top - top[index]) > height / 2)
        across = (
            near & (left < x - height / GAP_SLACKS_PER_HEIGHT) & (right > x + height / GAP_SLACKS_PER_HEIGHT)
        )
        ending = np.flatnonzero(near & (np.abs(right - x) < height / GAP_SLACKS_PER_HEIGHT)).tolist()
        return np.flatnonzero(across).tolist(), sum(n + 1 in self.in_crop(n) for n in ending)

    def in_crop(self, index: int) -> list[int]:
        source = self._word_crops[index].source
        beside = (n for n in (index - 1, index + 1) if 0 <= n < len(self._word_crops))
        return [n for n in beside if self._word_crops[n].source == source]

    def company(self, index: int) -> tuple[list[TextCrop], int]:
        """The crops of a strip for a second look at a word, and the word's place among them."""
        crop = self._word_crops[index].crop
        if _width(crop) > SHORT_CAPS:
            return [crop], 0
        if beside := self.in_crop(index):
            return [self._word_crops[n].crop for n in sorted([index, *beside])], int(beside[0] < index)
        apt = self._trusted & (self._widths > COMPANY_CAPS[0]) & (self._widths < COMPANY_CAPS[1])
        near = sorted(np.flatnonzero(apt).tolist(), key=lambda n: abs(n - index))[:2]
        chosen = [n for n in (*self.in_column(index, COMPANY_COLUMN_WORDS), *near) if apt[n]][:2]
        crops = [self._word_crops[n].crop for n in chosen]
        return [*crops[:1], crop, *crops[1:]], min(1, len(crops))


def _width(crop: TextCrop) -> float:
    return crop.picture.shape[1] / crop.cap
