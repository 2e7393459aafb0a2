"""The OCR engines at work on one scan: a first look at everything, then more looks at the doubtful words."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from pdfexorcist_assets.core.words import ocr_vote
from pdfexorcist_assets.core.words.ocr_vote import Glance, OcrOutcome
from pdfexorcist_assets.core.words.tally import OCR_QUORUM
from pdfexorcist_assets.engines.ocr.crops import TextCrop
from pdfexorcist_assets.engines.ocr.fit import find_glyphs, fits
from pdfexorcist_assets.engines.ocr.looks import Neighbours, first_lines, sample
from pdfexorcist_assets.engines.ocr.separators import Read, doubted
from pdfexorcist_assets.engines.ocr.strips import CropReading, StripLine
from pdfexorcist_assets.engines.ocr.words import WordCrop, cut_words
from pdfexorcist_assets.pipeline.engine_runner import EngineFailure, EngineRunner

# Odd, so that an engine's looks have a majority, and no more than it has styles for.
LOOKS = {"rapidocr": 3, "tesseract": 5}
SURE_CONFIDENCE = 0.9  # an agreed word is looked at again unless some engine was this sure of all of it
UPRIGHT_CONFIDENCE = 0.95  # mean confidence at which nobody asks whether the text is upside down
TEXTURE_CROPS = 1_500
TEXTURE_SAMPLE_CROPS = 30
LEGIBLE_SHARE = 0.3  # of the text, by width, on which the engines agree at first sight
TURNED_GAIN = 0.05  # in confidence, at which it is
TEXT_CONFIDENCE = 0.7  # of one reading in the sample, which shows that it is text
JUDGED_CAPS = 30  # less text than this is never called illegible


@dataclass
class _WordLooks:
    """A word, and all that the engines have said of it so far."""

    word_crop: WordCrop
    fits: Callable[[str], bool]
    glances: dict[str, list[Glance]]
    among_figures: bool = False

    def choice(self, name: str) -> tuple[str, int]:
        return ocr_vote.own_choice(self.glances[name], self.fits, self.among_figures)

    @property
    def settled(self) -> bool:
        """Whether the first look is enough: the engines agree, one is sure, and the ink fits."""
        first = {name: glances[0] for name, glances in self.glances.items()}
        readings = {name: ocr_vote.plain(glance.text) for name, glance in first.items()}
        outcome = ocr_vote.vote(readings, {n: n for n in first}, self.fits, among_figures=self.among_figures)
        sure = any(
            glance.confidence >= SURE_CONFIDENCE and readings[name] == outcome.text
            for name, glance in first.items()
        )
        return outcome.agreed and outcome.inked and sure


@dataclass
class OcrVoter:
    runner: EngineRunner
    page: int
    dpi: float  # of the scan itself
    failures: dict[str, str] = field(default_factory=dict)
    legible: bool = True

    @property
    def engines(self) -> list[str]:
        """Those that read crops, the better first. A plug-in reads pages, and is a witness by position."""
        return [name for name in LOOKS if name in self.runner.names("ocr")]

    def ask(self, name: str, lines: Sequence[StripLine]) -> list[CropReading] | None:
        if name in self.failures:
            return None
        if not lines:
            return []
        digest = hashlib.sha256()
        for line in lines:
            for crop in line.crops:
                digest.update(repr((line.look, crop.picture.shape, crop.baseline, crop.cap)).encode())
                digest.update(crop.picture.tobytes())
        answer = self.runner.ask(
            name,
            self.page,
            digest.hexdigest(),
            list[CropReading],
            lambda: self.runner.reader(name).transcribe(lines),
        )
        if isinstance(answer, EngineFailure):
            self.failures[name] = answer.error
            return None
        return answer

    def upside_down(self, crops: Sequence[TextCrop]) -> bool:
        """Whether a few of the crops read better the other way up."""
        few = sample(crops)
        for name in self.engines if few else ():
            if (upright := self._confidence(name, few)) is not None:
                if upright >= UPRIGHT_CONFIDENCE:
                    return False
                return (
                    self._confidence(name, [crop.upside_down() for crop in few]) or 0
                ) > upright + TURNED_GAIN
        return False

    def is_texture(self, crops: Sequence[TextCrop]) -> bool:
        """Whether a crowded scan is a texture, judged by a sample, since reading it would take minutes."""
        if len(crops) < TEXTURE_CROPS:
            return False
        lines = first_lines(sample(crops, TEXTURE_SAMPLE_CROPS))
        read = next((found for name in self.engines if (found := self.ask(name, lines))), None)
        return read is not None and not any(
            len(t.text) > 2 and min(t.confidences) > TEXT_CONFIDENCE for t in read
        )

    def first_look(self, crops: Sequence[TextCrop], names: Sequence[str]) -> list[WordCrop]:
        lines = first_lines(crops)
        read = {name: found for name in names if (found := self.ask(name, lines)) is not None}
        return cut_words(crops, [{name: found[n] for name, found in read.items()} for n in range(len(crops))])

    def decide(
        self,
        word_crops: Sequence[WordCrop],
        other_readings: Callable[[int, Sequence[str]], Mapping[str, str | None]],
        families: Mapping[str, str],
        tailless: Sequence[bool],
    ) -> list[OcrOutcome]:
        """The vote on each word.

        `other_readings` gives what other witnesses say, given what the engines read. `tailless` marks the
        words in which a comma would look like a point.
        """
        if not word_crops:
            return []
        cases = [
            _WordLooks(
                word_crop,
                cache(partial(fits, glyphs=find_glyphs(word_crop.crop))),
                {name: [glance] for name, glance in word_crop.glances.items()},
            )
            for word_crop in word_crops
        ]
        texts = [
            {ocr_vote.plain(glance.text) for glance in word_crop.glances.values()} for word_crop in word_crops
        ]
        alike = [len(read) == 1 and "" not in read for read in texts]
        trusted = [
            same and case.fits(min(read)) for same, case, read in zip(alike, cases, texts, strict=True)
        ]
        neighbours = Neighbours(word_crops, trusted)
        widths = [word_crop.crop.picture.shape[1] / word_crop.crop.cap for word_crop in word_crops]
        self.legible = sum(widths) < JUDGED_CAPS or bool(np.average(alike, weights=widths) >= LEGIBLE_SHARE)

        for n, case in enumerate(cases):
            if not trusted[n]:
                worded = not all(any(map(str.isdigit, "".join(texts[m]))) for m in neighbours.in_crop(n))
                column = [] if worded else [min(texts[m]) for m in neighbours.in_column(n)]
                case.among_figures = case.word_crop.crop.role == "note" or ocr_vote.expects_figure(
                    texts[n], column
                )
        doubtful = [n for n, case in enumerate(cases) if not case.settled]
        if self.legible and len(self.engines) - len(self.failures) > 1:
            for name in self.engines:
                self._look_again(name, {n: cases[n] for n in doubtful}, neighbours)
        quorum = self.runner.settings.min_agree or OCR_QUORUM
        outcomes = []
        for n, case in enumerate(cases):
            readings: dict[str, str | None] = {
                name: case.choice(name)[0] if name in case.glances else None for name in self.engines
            }
            readings |= other_readings(n, [text for text in readings.values() if text])
            outcomes.append(
                ocr_vote.vote(readings, families, case.fits, quorum=quorum, among_figures=case.among_figures)
            )
        words = [
            Read(outcome.text, {glance.text for own in case.glances.values() for glance in own}, hidden)
            for outcome, case, hidden in zip(outcomes, cases, tailless, strict=True)
        ]
        for n in doubted(words, neighbours):
            outcomes[n] = outcomes[n]._replace(inked=False)
        return outcomes

    def _look_again(self, name: str, cases: Mapping[int, _WordLooks], neighbours: Neighbours) -> None:
        """Give an engine all its looks at each word, but for those that could no longer change its choice."""
        looks = LOOKS[name]
        majority = looks // 2 + 1
        company = {n: neighbours.company(n) for n in cases}
        for batch in (range(1, majority), range(majority, looks)):
            asked = [(n, look) for n in cases for look in batch]
            readings = self.ask(name, [StripLine(company[n][0], look) for n, look in asked])
            if readings is None:
                return
            at = 0
            for n, _ in asked:
                read = readings[at + company[n][1]]
                at += len(company[n][0])
                cases[n].glances[name].append(
                    Glance(read.text.replace(" ", ""), min(read.confidences, default=0))
                )
            choices = {n: case.choice(name) for n, case in cases.items()}
            cases = {
                n: cases[n]
                for n, (text, times) in choices.items()
                if times < majority or not cases[n].fits(text)
            }

    def _confidence(self, name: str, crops: list[TextCrop]) -> float | None:
        readings = self.ask(name, first_lines(crops))
        if readings is None:
            return None
        return float(np.mean([np.mean(reading.confidences or 0) for reading in readings]))
