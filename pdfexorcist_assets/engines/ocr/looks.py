"""What is put before the engines: every run once, and then each doubtful word between trusted ones."""

from collections.abc import Sequence

import numpy as np

from pdfexorcist_assets.engines.ocr.crops import TextCrop
from pdfexorcist_assets.engines.ocr.strips import StripLine
from pdfexorcist_assets.engines.ocr.words import WordCrop

LINE_CAPS = 36  # longer strips are read no better, and fall out of the processor's cache
SHORT_CAPS = 3.6  # a word this short is read better in company
COMPANY_CAPS = (1.5, 6.0)  # the widths of a word that is worth setting beside it
SAMPLE_RUNS = 4
SAMPLE_CAPS = 8


def first_lines(runs: Sequence[TextCrop]) -> list[StripLine]:
    lines: list[list[TextCrop]] = []
    width = np.inf
    for run in runs:
        if width + _width(run) / 2 > LINE_CAPS:
            lines.append([])
            width = 0
        lines[-1].append(run)
        width += _width(run)
    return [StripLine(line, 0) for line in lines]


def sample(runs: Sequence[TextCrop], most: int = SAMPLE_RUNS) -> list[TextCrop]:
    """A few short stretches of text from all over the page, words rather than lone glyphs."""
    longer = sorted(runs, key=_width)[len(runs) * 3 // 4 :]
    few = longer[:: max(1, -(-len(longer) // most))]
    return [run.part(0, min(run.picture.shape[1], int(SAMPLE_CAPS * run.cap))) for run in few]


class Neighbours:
    """Finds the words that give a doubtful one its context."""

    def __init__(self, pieces: Sequence[WordCrop], trusted: Sequence[bool]) -> None:
        self._pieces = pieces
        self._trusted = np.array(trusted, bool)
        self._places = np.array([piece.run.place for piece in pieces], float)
        self._widths = np.array([_width(piece.run) for piece in pieces])

    def in_column(self, index: int, most: int = 4) -> list[int]:
        """The nearest trusted words above and below."""
        left, top, right, bottom = self._places[index]
        over = self._trusted & (self._places[:, 0] < right) & (self._places[:, 2] > left)
        over &= np.abs(self._places[:, 1] - top) < 12 * (bottom - top)
        found = np.flatnonzero(over & (np.arange(len(over)) != index))
        return found[np.argsort(np.abs(self._places[found, 1] - top), kind="stable")][:most].tolist()

    def whole_column(self, index: int) -> list[int]:
        left, _, right, _ = self._places[index]
        over = np.flatnonzero((self._places[:, 0] < right) & (self._places[:, 2] > left))
        return over[over != index].tolist()

    def at_gap(self, index: int) -> tuple[list[int], int]:
        """The words near by that span the gap after this one, and how many runs have a gap there too."""
        left, top, right, bottom = self._places.T
        x, height = (right[index] + left[index + 1]) / 2, bottom[index] - top[index]
        near = (np.abs(top - top[index]) < 8 * height) & (np.abs(top - top[index]) > height / 2)
        across = near & (left < x - height / 3) & (right > x + height / 3)
        ending = np.flatnonzero(near & (np.abs(right - x) < height / 3)).tolist()
        return np.flatnonzero(across).tolist(), sum(n + 1 in self.in_run(n) for n in ending)

    def in_run(self, index: int) -> list[int]:
        source = self._pieces[index].source
        beside = (n for n in (index - 1, index + 1) if 0 <= n < len(self._pieces))
        return [n for n in beside if self._pieces[n].source == source]

    def company(self, index: int) -> tuple[list[TextCrop], int]:
        """The runs of a strip for a second look at a word, and the word's place among them."""
        run = self._pieces[index].run
        if _width(run) > SHORT_CAPS:
            return [run], 0
        if beside := self.in_run(index):
            return [self._pieces[n].run for n in sorted([index, *beside])], int(beside[0] < index)
        apt = self._trusted & (self._widths > COMPANY_CAPS[0]) & (self._widths < COMPANY_CAPS[1])
        near = sorted(np.flatnonzero(apt).tolist(), key=lambda n: abs(n - index))[:2]
        chosen = [n for n in (*self.in_column(index, 6), *near) if apt[n]][:2]
        runs = [self._pieces[n].run for n in chosen]
        return [*runs[:1], run, *runs[1:]], min(1, len(runs))


def _width(run: TextCrop) -> float:
    return run.picture.shape[1] / run.cap
