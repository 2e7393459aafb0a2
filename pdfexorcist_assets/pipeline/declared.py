"""From a document's pages to the tables and fields that its recipe declares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.locate import locate
from pdfexorcist_assets.core.locate.fields import find_fields
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.packed import PackedPages
from pdfexorcist_assets.pipeline.parsers import transcript, with_parsed
from pdfexorcist_assets.pipeline.workers.pool import Pool
from pdfexorcist_assets.pipeline.workers.tasks import PageResult, PageTask


def declared(
    voted: Voted, answers: Sequence[PageResult], task: PageTask, recipe: Recipe, pool: Pool
) -> Voted:
    """`voted` has every table that was detected."""
    pages = PackedPages({answer.number: answer.page for answer in answers if answer.page})
    voted = located(voted, pages, task.settings, recipe)
    if any(engine.kind == "vision" for engine in task.engines):
        voted = replace(voted, problems=tuple(_with_sighting(p, task, recipe, pool) for p in voted.problems))
    return with_parsed(voted, transcript(task, answers), recipe) if task.keep_lines else voted


def located(voted: Voted, pages: Mapping[int, Page], settings: Settings, recipe: Recipe) -> Voted:
    grids, of_tables = locate(pages, voted.grids, recipe) if recipe.tables else ((), ())
    fields, of_fields = find_fields(pages, voted.document, settings, recipe) if recipe.fields else ((), ())
    return replace(voted, grids=grids, fields=fields, problems=(*voted.problems, *of_tables, *of_fields))


def _with_sighting(problem: Problem, task: PageTask, recipe: Recipe, pool: Pool) -> Problem:
    """The vision model only points at pages. The document stays held until a person amends the recipe."""
    if problem.kind != "missing_table" or problem.table not in recipe.tables:
        return problem
    columns = tuple(spec.labels(name)[0] for name, spec in recipe.tables[problem.table].columns.items())
    answers = pool.read_pages(replace(task, sought=columns)) if columns else []
    if pages := ",".join(str(answer.number) for answer in answers if answer.read):
        advice = f'The vision model sees such a table: try pages = "{pages}" in [tables.{problem.table}].'
        return replace(problem, message=f"{problem.message.rstrip('.')}. {advice}")
    return problem
