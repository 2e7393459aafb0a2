"""Run the parsers that a recipe names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.parsed import parsed_grids
from pdfexorcist_assets.core.text.page_ranges import ranges
from pdfexorcist_assets.core.words.keyed.parsers import BUILT_IN
from pdfexorcist_assets.core.words.keyed.transcript import Transcript, parse_each
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.lines import PageLines
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.workers.tasks import PageResult, PageTask
from pdfexorcist_assets.store.user_code import load_function

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

FIRST_INDEX = 1000  # of a parser's grids, clear of those that layout finds


def transcript(task: PageTask, answers: Sequence[PageResult]) -> Transcript:
    pages: dict[str, list[PageLines]] = {}
    for answer in answers:
        for engine, lines in answer.lines:
            pages.setdefault(engine, []).append((answer.number, lines))
    return Transcript(
        pages,
        asked={answer.number: answer.engines for answer in answers if answer.engines},
        scans=frozenset(answer.number for answer in answers if answer.scanned),
        families={engine.name: engine.family for engine in task.engines},
        min_agree=task.settings.min_agree,
        problems=tuple(problem for answer in answers for problem in answer.problems),
    )


def with_parsed(voted: Voted, lines: Transcript, recipe: "Recipe") -> Voted:
    grids: list[Grid] = []
    problems = []
    for index, (name, spec) in enumerate(recipe.tables.items(), FIRST_INDEX):
        if not spec.parser:
            continue
        parser = BUILT_IN.get(spec.parser) or load_function(recipe.folder, spec.parser)
        try:
            found = parsed_grids(lines, parse_each(_within(lines, spec.pages), parser), name, spec, index)
        except Exception as error:
            message = f"The parser {spec.parser} failed: {type(error).__name__}: {error}"
            problems.append(Problem("parser", message, table=name))
            continue
        if not found and not spec.optional:
            problems.append(Problem("missing_table", f"The parser found no cell of {name}.", table=name))
        grids += found
    return replace(voted, grids=(*voted.grids, *grids), problems=(*voted.problems, *problems))


def _within(lines: Transcript, spec: str | None) -> Transcript:
    spans = ranges(spec or "all")
    pages = {
        engine: [page for page in own if any(first <= page[0] <= (last or page[0]) for first, last in spans)]
        for engine, own in lines.pages.items()
    }
    return replace(lines, pages=pages)
