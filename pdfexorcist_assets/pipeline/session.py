"""From a file to its voted cells. A session keeps its worker processes warm between documents."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from pdfexorcist_assets.core.page_ranges import parse_pages
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UnreadableError, UsageError
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.pipeline.packed import PackedPages
from pdfexorcist_assets.pipeline.pool import Pool, Progress
from pdfexorcist_assets.pipeline.tasks import Call, Study, identify
from pdfexorcist_assets.store.cache import Cache

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

T = TypeVar("T")


@dataclass(frozen=True)
class EngineSummary:
    engine: str
    version: str = ""
    pages: int = 0  # on which it was asked
    words: int = 0
    failures: tuple[tuple[int, str], ...] = ()  # (page, error)
    skipped: str = ""  # why it was not asked at all


class Session:
    """Safe to use from several threads: they share the `jobs` workers."""

    def __init__(self, settings: Settings | None = None, jobs: int = 1, cache: Path | None = None) -> None:
        if jobs < 1:
            raise UsageError("The number of jobs must be at least 1.")
        self.settings = settings or Settings()
        self._cache = Cache(cache.absolute()) if cache else None
        self._pool = Pool(jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self) -> None:
        self._pool.warm()

    def close(self) -> None:
        self._pool.close()

    def identify(self, path: Path | str, recipe: "Recipe | None" = None) -> Document:
        path, settings = Path(path).absolute(), self._settings(recipe)
        return self._pool.call(Call(partial(identify, path, settings), settings), path.name)

    def call(self, document: Document, work: Callable[[], T]) -> T:
        """Do work that opens the document, such as rendering it, in a worker and under the limits."""
        return self._pool.call(Call(work, self.settings), document.name)

    def read(self, document: Document, engine: str, recipe: "Recipe | None" = None) -> EngineSummary:
        """One engine's reading of the pages that the vote will want, left in the cache."""
        known = registry.all_engines()[engine]
        if not known.installed:
            return EngineSummary(engine, skipped=f"It is not installed. To get it, {known.remedy}.")
        if document.kind == "sheet":
            return EngineSummary(engine, skipped="A spreadsheet has one exact reader.")
        task = self._task(document, recipe)
        if engine not in (chosen.name for chosen in task.engines):
            return EngineSummary(engine, skipped="The recipe names other engines.")
        answers = [answer for answer in self._pool.study(replace(task, only_engine=engine)) if answer.read]
        return EngineSummary(
            engine,
            registry.version(known),
            pages=len(answers),
            words=sum(answer.words for answer in answers),
            failures=tuple((answer.number, error) for answer in answers for _, error in answer.failures),
            skipped="" if answers else "No page needs it.",
        )

    def vote(
        self, document: Document, recipe: "Recipe | None" = None, progress: Progress | None = None
    ) -> Voted:
        declares = recipe is not None and not recipe.every_table
        task = self._task(document, recipe)
        task = replace(task, keep_pages=declares, detect=not declares or bool(recipe and recipe.tables))
        answers = self._pool.study(task, progress)
        voted = Voted(
            document,
            grids=tuple(grid for answer in answers for grid in answer.grids),
            problems=tuple(problem for answer in answers for problem in answer.problems),
            engines=tuple(dict.fromkeys(name for answer in answers for name in answer.engines)),
            failures=tuple((name, a.number, error) for a in answers for name, error in a.failures),
        )
        if recipe is None or not declares:
            return voted
        pages = PackedPages({answer.number: answer.page for answer in answers if answer.page})
        return _located(voted, pages, task.settings, recipe)

    def pages(self, document: Document, numbers: Iterable[int] | None = None) -> Mapping[int, Page]:
        """These pages as they are printed, whether or not they hold a table."""
        task = replace(self._task(document, None, numbers), every_page=True, detect=False, keep_pages=True)
        answers = self._pool.study(task)
        for answer in answers:
            if answer.problems and not answer.page:
                raise UnreadableError(f"{document.name}: {answer.problems[0].message}")
        return PackedPages({answer.number: answer.page for answer in answers if answer.page})

    def arrange(self, document: Document, page: int, region: Region) -> Grid | None:
        """The table in an area that a person drew."""
        task = replace(self._task(document, None, [page]), every_page=True, region=region)
        [answer] = self._pool.study(task)
        return answer.grids[0] if answer.grids else None

    def _settings(self, recipe: "Recipe | None") -> Settings:
        return recipe.settings(self.settings) if recipe else self.settings

    def _task(
        self, document: Document, recipe: "Recipe | None", numbers: Iterable[int] | None = None
    ) -> Study:
        settings = self._settings(recipe)
        spec = settings.pages if numbers is None else ",".join(map(str, numbers))
        try:
            chosen = parse_pages(spec or "all", document.pages)
        except UsageError as error:
            raise UnreadableError(f"{document.name}: {error}") from None
        return Study(document, settings, registry.select(settings), self._cache, tuple(chosen), recipe)


def _located(voted: Voted, pages: Mapping[int, Page], settings: Settings, recipe: "Recipe") -> Voted:
    """Keep only the tables that the recipe declares, and find its fields."""
    from pdfexorcist_assets.core.fields import find_fields
    from pdfexorcist_assets.core.locate import locate

    grids, missing_tables = locate(pages, voted.grids, recipe) if recipe.tables else ((), ())
    fields, missing_fields = (
        find_fields(pages, voted.document, settings, recipe) if recipe.fields else ((), ())
    )
    problems = (*voted.problems, *missing_tables, *missing_fields)
    return replace(voted, grids=grids, fields=fields, problems=problems)
