"""From a file to its voted cells. A session keeps its worker processes warm between documents."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar
from urllib.parse import urlsplit

import msgspec

from pdfexorcist_assets.core.text.page_ranges import parse_pages
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UnreadableError, UsageError
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.pipeline.in_process import portable
from pdfexorcist_assets.pipeline.packed import PackedPages
from pdfexorcist_assets.pipeline.workers.pool import Pool, Progress
from pdfexorcist_assets.pipeline.workers.tasks import (
    GuardedCall,
    PageResult,
    PageTask,
    identify,
    packed_sheets,
)
from pdfexorcist_assets.store.cache import Cache

if TYPE_CHECKING:
    from pdfexorcist_assets.core.words.keyed.transcript import Transcript
    from pdfexorcist_assets.model.recipe import Recipe

T = TypeVar("T")

SHORT_DOCUMENT_PAGES = 6  # of which a survey reads all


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

    @property
    def closed(self) -> bool:
        """Work that was under way when it closed fails through no fault of its document."""
        return self._pool.closed

    def warm(self) -> None:
        self._pool.warm()

    def close(self) -> None:
        self._pool.close()

    def identify(self, path: Path | str, recipe: "Recipe | None" = None) -> Document:
        path, settings = Path(path).absolute(), self._settings(recipe)
        return self._pool.call(GuardedCall(partial(identify, path, settings), settings), path.name)

    def call(self, document: Document, work: Callable[[], T]) -> T:
        """Do work that opens the document, such as rendering it, in a worker and under the limits."""
        return self._pool.call(GuardedCall(work, self.settings), document.name)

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
        answers = [
            answer for answer in self._pool.read_pages(replace(task, only_engine=engine)) if answer.read
        ]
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
        voted = self._vote(document, recipe, progress)
        if recipe is None or not recipe.repairs:
            return voted
        return self.for_repairs(replace(voted, repairs=recipe.repairs), recipe)

    def for_repairs(
        self, voted: Voted, recipe: "Recipe | None", corrections: Sequence[Correction] = ()
    ) -> Voted:
        """With the pages whose words its repairs need. It is the same object if it has them all."""
        from pdfexorcist_assets.core.correct import pages_needed

        if not (numbers := pages_needed(voted, corrections)):
            return voted
        return replace(voted, printed=(*voted.printed, *self.pages(voted.document, numbers, recipe).values()))

    def _vote(self, document: Document, recipe: "Recipe | None", progress: Progress | None) -> Voted:
        if document.kind == "sheet":
            # A recipe's page numbers are those of its PDFs.
            settings = replace(self._settings(recipe), pages=self.settings.pages)
            call = GuardedCall(partial(packed_sheets, document, settings, recipe), settings)
            return msgspec.msgpack.decode(self._pool.call(call, document.name), type=Voted)
        task = self._task(document, recipe)
        if recipe is None or recipe.every_table:
            return _gathered(document, self._pool.read_pages(task, progress))
        from pdfexorcist_assets.pipeline.declared import declared

        parses = any(spec.parser for spec in recipe.tables.values())
        task = replace(
            task, keep_pages=True, detect=bool(recipe.tables), every_page=parses, keep_lines=parses
        )
        answers = self._pool.read_pages(task, progress)
        return declared(_gathered(document, answers), answers, task, recipe, self._pool)

    def survey(
        self, document: Document, progress: Progress | None = None
    ) -> tuple[Voted, Mapping[int, Page]]:
        """The vote with no recipe, and from the same reading the pages with a table, and the first."""
        if document.kind == "sheet":
            return self.vote(document, None, progress), {}
        task = replace(self._task(document, None), keep_pages=True)
        task = replace(task, every_page=len(task.numbers) <= SHORT_DOCUMENT_PAGES)
        answers = self._pool.read_pages(task, progress)
        first = (
            []
            if answers[0].read
            else self._pool.read_pages(replace(task, numbers=task.numbers[:1], every_page=True))
        )
        return _gathered(document, answers), PackedPages(
            {a.number: a.page for a in (*first, *answers) if a.page}
        )

    def lines(self, document: Document) -> "Transcript":
        """Each engine's lines of every page, for a parser."""
        from pdfexorcist_assets.pipeline.parsers import transcript

        task = replace(self._task(document, None), every_page=True, detect=False, keep_lines=True)
        return transcript(task, self._pool.read_pages(task))

    def pages(
        self, document: Document, numbers: Iterable[int] | None = None, recipe: "Recipe | None" = None
    ) -> Mapping[int, Page]:
        """These pages as they are printed, whether or not they hold a table."""
        task = replace(self._task(document, recipe, numbers), every_page=True, detect=False, keep_pages=True)
        answers = self._pool.read_pages(task)
        for answer in answers:
            if answer.problems and not answer.page:
                raise UnreadableError(f"{document.name}: {answer.problems[0].message}")
        return PackedPages({answer.number: answer.page for answer in answers if answer.page})

    def arrange(self, document: Document, page: int, region: Region) -> Grid | None:
        """The table in an area that a person drew."""
        task = replace(self._task(document, None, [page]), every_page=True, region=region)
        [answer] = self._pool.read_pages(task)
        return answer.grids[0] if answer.grids else None

    def _settings(self, recipe: "Recipe | None") -> Settings:
        return recipe.settings(self.settings) if recipe else self.settings

    def _task(
        self, document: Document, recipe: "Recipe | None", numbers: Iterable[int] | None = None
    ) -> PageTask:
        settings = self._settings(recipe)
        spec = settings.pages if numbers is None else ",".join(map(str, numbers))
        try:
            chosen = parse_pages(spec or "all", document.pages)
        except UsageError as error:
            raise UnreadableError(f"{document.name}: {error}") from None
        engines = tuple(portable(engine, document) for engine in registry.select(settings))
        if any(engine.kind == "vision" for engine in engines):
            _warn_of_vision()
        return PageTask(document, settings, engines, self._cache, tuple(chosen), recipe)


def _gathered(document: Document, answers: Sequence[PageResult]) -> Voted:
    return Voted(
        document,
        grids=tuple(grid for answer in answers for grid in answer.grids),
        problems=tuple(problem for answer in answers for problem in answer.problems),
        engines=tuple(dict.fromkeys(name for answer in answers for name in answer.engines)),
        failures=tuple((name, answer.number, error) for answer in answers for name, error in answer.failures),
    )


@cache
def _warn_of_vision() -> None:
    host = urlsplit(os.environ["EXORCIST_VISION_URL"]).hostname
    logging.getLogger(__name__).warning(
        "The vision engine is on: pictures of pages leave this program for %s.", host
    )
