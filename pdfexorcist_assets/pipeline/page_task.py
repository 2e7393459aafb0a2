"""The stages that need only one page: survey, read, arrange and vote."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.arrange import arrange, detect
from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.arrange.placement import Sights
from pdfexorcist_assets.core.arrange.vote import MODEL, TAGS
from pdfexorcist_assets.core.propose.screening import may_hold_table
from pdfexorcist_assets.core.words.keyed.lines import engine_lines
from pdfexorcist_assets.core.words.page import sketch
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Region, SeenTable
from pdfexorcist_assets.model.lines import Line
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.reading import Reading
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.engine_runner import EngineFailure, EngineRunner
from pdfexorcist_assets.pipeline.packed import pack
from pdfexorcist_assets.pipeline.page import read_engine, read_page
from pdfexorcist_assets.pipeline.vision import shows_table, with_vision
from pdfexorcist_assets.pipeline.workers.tasks import PageResult, PageTask

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe


def run_task(runner: EngineRunner, task: PageTask, number: int) -> PageResult:
    def wanted(page: Page) -> bool:
        return task.every_page or _worth_reading(page, task.recipe)

    if task.sought:
        return PageResult(number, read=shows_table(runner, number, task.sought))
    if task.only_engine in runner.names("vision"):
        return PageResult(number)  # it is asked during the vote, about what the others dispute
    if task.only_engine:
        reading = read_engine(runner, number, task.only_engine, wanted)
        if reading is None:
            return PageResult(number)
        failures = ((task.only_engine, reading.error),) if reading.error else ()
        return PageResult(number, read=True, failures=failures, words=_words(reading))
    page = read_page(runner, number, wanted)
    if page is None:
        return PageResult(number)
    page = with_vision(runner, page)
    return PageResult(
        number,
        read=True,
        grids=_grids(runner, task, page) if task.detect else (),
        page=pack(page) if task.keep_pages else b"",
        engines=page.engines,
        failures=page.failures,
        problems=_trouble(page),
        words=len(page.words),
        scanned=page.scanned,
        lines=tuple(_lines(runner, page)) if task.keep_lines else (),
    )


def _worth_reading(page: Page, recipe: "Recipe | None") -> bool:
    if recipe is None or recipe.every_table:
        return may_hold_table(page)
    from pdfexorcist_assets.core import locate
    from pdfexorcist_assets.core.locate import fields

    return bool(recipe.tables and locate.wants(page, recipe) or recipe.fields and fields.wants(page, recipe))


def _grids(runner: EngineRunner, task: PageTask, page: Page) -> tuple[Grid, ...]:
    sights = sights_of(runner, page)
    if task.region is None:
        found = detect(page, sights)
    else:
        drawn = arrange(page, _straightened(task.region, page), sights)
        found = (drawn,) if drawn else ()
    return tuple(vote_grid(page, layout, index) for index, layout in enumerate(found))


def sights_of(runner: EngineRunner, page: Page) -> Sights:
    """These engines look at the text layer, so they have nothing to say about a scan."""
    names = {TAGS: registry.TAGS.name, MODEL: registry.LAYOUT_MODEL.name}
    names |= {e.name: e.name for e in runner.engines if e.grids and e.name in page.engines}
    asked = {source: cache(partial(_seen, runner, name, page.number)) for source, name in names.items()}
    return {} if page.scanned else asked


def _straightened(drawn: Region, page: Page) -> Region:
    """People draw on the original page, while the words of a scan are in its straightened copy."""
    if page.to_page is None:
        return drawn
    back, middle = page.to_page.inverse(), drawn.box.centre[1]
    return Region(back.box(drawn.box), tuple(sorted(back.point(x, middle)[0] for x in drawn.dividers)))


def _seen(runner: EngineRunner, name: str, number: int) -> tuple[SeenTable, ...] | None:
    answer = runner.ask(
        name, number, "tables", tuple[SeenTable, ...], lambda: runner.reader(name).tables(number)
    )
    return None if isinstance(answer, EngineFailure) else answer


def _words(reading: Reading) -> int:
    return len(reading.tokens or sketch(reading).words) if not reading.error else 0


def _lines(runner: EngineRunner, page: Page) -> Iterator[tuple[str, list[Line]]]:
    """A plug-in that gives lines is taken at its word, unless the page has hidden text to keep out."""

    def own(name: str) -> list[Line]:
        return runner.reader(name).lines(page.number)

    in_lines = {engine.name for engine in runner.engines if engine.function and not engine.boxes}
    for name in page.engines:
        if name in dict(page.failures):
            continue
        if name not in in_lines or page.hidden:
            yield name, engine_lines(page, name)
        elif not isinstance(
            lines := runner.ask(name, page.number, "lines", None, partial(own, name)), EngineFailure
        ):
            yield name, lines


def _trouble(page: Page) -> tuple[Problem, ...]:
    if not page.trouble:
        return ()
    return (Problem("unreadable_page", f"Page {page.number}: {page.trouble}", page=page.number),)
