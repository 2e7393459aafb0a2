"""When the vision model is asked: about disputed words or whole pages, and about a missing table."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pdfexorcist_assets.core.words.keyed.align import lay_lines
from pdfexorcist_assets.core.words.late_ballot import with_ballot
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.pipeline.engine_runner import EngineFailure, EngineRunner

VISION = "vision"
MOST_CROPS_A_PAGE = 60

Answers = Mapping[int, str | EngineFailure]  # by the index of the word


def with_vision(runner: EngineRunner, page: Page) -> Page:
    if not runner.names("vision"):
        return page
    whole = os.environ.get("EXORCIST_VISION_READS", "").lower() == "pages"
    answers = _whole_page(runner, page) if whole else _disputed(runner, page)
    if not answers:
        return page
    families = {name: name for name in page.engines} | {e.name: e.family for e in runner.engines}
    for name in runner.names("ink"):
        del families[name]
    words = list(page.words)
    for index, answer in answers.items():
        text = None if isinstance(answer, EngineFailure) else answer
        words[index] = with_ballot(words[index], VISION, text, families, runner.settings.min_agree)
    errors = [(VISION, answer.error) for answer in answers.values() if isinstance(answer, EngineFailure)]
    return replace(page, words=tuple(words), failures=(*page.failures, *errors[:1]))


def shows_table(runner: EngineRunner, number: int, columns: Sequence[str]) -> bool:
    answer = runner.ask(
        VISION, number, f"holds {columns}", bool, lambda: runner.reader(VISION).holds(number, columns)
    )
    return answer is True


def _whole_page(runner: EngineRunner, page: Page) -> Answers:
    lines = runner.ask(
        VISION, page.number, "lines", list[str], lambda: runner.reader(VISION).lines(page.number)
    )
    if isinstance(lines, EngineFailure):
        return dict.fromkeys(range(len(page.words)), lines)
    return dict.fromkeys(range(len(page.words)), "") | lay_lines(lines, page.words)


def _disputed(runner: EngineRunner, page: Page) -> Answers:
    def crop(box: Box) -> str:
        return runner.reader(VISION).crop(page.number, page.to_page.box(box) if page.to_page else box)

    answers: dict[int, str | EngineFailure] = {}
    disputed = [index for index, word in enumerate(page.words) if not word.agreed and word.role == "text"]
    for index in disputed[:MOST_CROPS_A_PAGE]:
        box = page.words[index].box
        answers[index] = answer = runner.ask(VISION, page.number, f"crop {box}", str, partial(crop, box))
        if isinstance(answer, EngineFailure) and "endpoint" in answer.error:
            break  # the other words would each wait for the same failure
    return answers
