"""The stages that need only one page: survey, read, arrange and vote."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from pdfexorcist_assets.core import layouts
from pdfexorcist_assets.core.keyed.lines import engine_lines
from pdfexorcist_assets.core.merge.page import sketch
from pdfexorcist_assets.core.outside_grids import OutsideCell, with_vote
from pdfexorcist_assets.core.vote import vote_grid
from pdfexorcist_assets.engines.registry import LAYOUT_MODEL
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Opinion, Region
from pdfexorcist_assets.model.lines import Line
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.reading import Reading
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.desk import Desk, Failure
from pdfexorcist_assets.pipeline.packed import pack
from pdfexorcist_assets.pipeline.page import read_engine, read_page
from pdfexorcist_assets.pipeline.tasks import Studied, Study
from pdfexorcist_assets.pipeline.vision import shows_table, with_vision

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe


def study(desk: Desk, task: Study, number: int) -> Studied:
    def wanted(page: Page) -> bool:
        return task.every_page or _worth_reading(page, task.recipe)

    if task.sought:
        return Studied(number, read=shows_table(desk, number, task.sought))
    if task.only_engine in desk.names("vision"):
        return Studied(number)  # it is asked during the vote, about what the others dispute
    if task.only_engine:
        reading = read_engine(desk, number, task.only_engine, wanted)
        if reading is None:
            return Studied(number)
        failures = ((task.only_engine, reading.error),) if reading.error else ()
        return Studied(number, read=True, failures=failures, words=_words(reading))
    page = read_page(desk, number, wanted)
    if page is None:
        return Studied(number)
    page = with_vision(desk, page)
    return Studied(
        number,
        read=True,
        grids=_grids(desk, task, page) if task.detect else (),
        page=pack(page) if task.keep_pages else b"",
        engines=page.engines,
        failures=page.failures,
        problems=_trouble(page),
        words=len(page.words),
        scanned=page.scanned,
        lines=tuple(_lines(desk, page)) if task.keep_lines else (),
    )


def _worth_reading(page: Page, recipe: "Recipe | None") -> bool:
    if recipe is None or recipe.every_table:
        return layouts.may_hold_table(page)
    from pdfexorcist_assets.core import fields, locate

    return bool(recipe.tables and locate.wants(page, recipe) or recipe.fields and fields.wants(page, recipe))


def _grids(desk: Desk, task: Study, page: Page) -> tuple[Grid, ...]:
    # The learned model looks at the text layer, so it has nothing to say about a scan.
    arbiter = None if page.scanned else cache(partial(_opinions, desk, page.number))
    if task.region is None:
        found = layouts.detect(page, arbiter)
    else:
        drawn = layouts.arrange(page, _straightened(task.region, page), arbiter)
        found = (drawn,) if drawn else ()
    for engine in desk.engines:
        if engine.grids and found and engine.name in page.engines:
            cells = _outside_cells(desk, engine.name, page.number)
            found = tuple(with_vote(layout, page, engine.name, cells) for layout in found)
    return tuple(vote_grid(page, layout, index) for index, layout in enumerate(found))


def _straightened(drawn: Region, page: Page) -> Region:
    """People draw on the original page, while the words of a scan are in its straightened copy."""
    if page.to_page is None:
        return drawn
    back, middle = page.to_page.inverse(), drawn.box.centre[1]
    return Region(back.box(drawn.box), tuple(sorted(back.point(x, middle)[0] for x in drawn.dividers)))


def _opinions(desk: Desk, number: int) -> tuple[Opinion, ...] | None:
    name = LAYOUT_MODEL.name
    answer = desk.ask(name, number, "tables", tuple[Opinion, ...], lambda: desk.reader(name).tables(number))
    return None if isinstance(answer, Failure) else answer


def _outside_cells(desk: Desk, name: str, number: int) -> tuple[OutsideCell, ...]:
    answer = desk.ask(name, number, "grids", tuple[OutsideCell, ...], lambda: desk.reader(name).grids(number))
    return () if isinstance(answer, Failure) else answer


def _words(reading: Reading) -> int:
    return len(reading.tokens or sketch(reading).words) if not reading.error else 0


def _lines(desk: Desk, page: Page) -> Iterator[tuple[str, list[Line]]]:
    """A plug-in that gives lines is taken at its word, unless the page has hidden text to keep out."""

    def own(name: str) -> list[Line]:
        return desk.reader(name).lines(page.number)

    in_lines = {engine.name for engine in desk.engines if engine.function and not engine.boxes}
    for name in page.engines:
        if name in dict(page.failures):
            continue
        if name not in in_lines or page.hidden:
            yield name, engine_lines(page, name)
        elif not isinstance(lines := desk.ask(name, page.number, "lines", None, partial(own, name)), Failure):
            yield name, lines


def _trouble(page: Page) -> tuple[Problem, ...]:
    if not page.trouble:
        return ()
    return (Problem("unreadable_page", f"Page {page.number}: {page.trouble}", page=page.number),)
