"""From a page of a document to a Page: which engines read it, and in what order.

A reading goes into the cache only after the ink witness has taken its hidden text out.
"""

from collections.abc import Callable
from dataclasses import replace

from pdfexorcist_assets.core.words.mending import doubted_areas, mend, prevailing_angle
from pdfexorcist_assets.core.words.page import INK, merge, sketch
from pdfexorcist_assets.core.words.scrub import scrub
from pdfexorcist_assets.core.words.tally import Electorate
from pdfexorcist_assets.engines.registry import ENGINES, version
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.reading import Reading, Sight
from pdfexorcist_assets.pipeline.engine_runner import EngineFailure, EngineRunner

SURVEYOR = "pymupdf"
TABLE_PICTURE_PT = 40  # the shorter side of the smallest picture that may hold a table
OUTLINED_FIGURES = 40  # so many small figures may be text drawn as outlines

Wanted = Callable[[Page], bool]


def read_page(runner: EngineRunner, number: int, wanted: Wanted) -> Page | None:
    """The page with its words voted on. None if `wanted` refuses a cheap sketch of it."""
    ink = _inspect(runner, number, wanted)
    if ink is None:
        return None
    if ink.sight is None:
        error = (ink.error or "").removeprefix("UnreadableError: ")
        trouble = error if error != ink.error else f"printed text cannot be told from hidden text ({error})"
        return Page(number, 0, 0, failures=((INK, error),), trouble=trouble, quorate=False)
    if _is_scan(runner, ink.sight):
        from pdfexorcist_assets.pipeline import pixels

        return pixels.read_scan(runner, number, ink if ink.tokens else None)
    page = _voted(runner, ink)
    if areas := doubted_areas(ink):
        from pdfexorcist_assets.pipeline import pixels

        seen = pixels.read_patches(runner, replace(page, words=(), rules=()), areas, prevailing_angle(ink))
        return mend(page, ink.sight.patches, seen)
    return page


def read_engine(runner: EngineRunner, number: int, engine: str, wanted: Wanted) -> Reading | None:
    """One engine's part of `read_page`. None where it is not asked about this page."""
    ink = _inspect(runner, number, wanted)
    if ink is None or engine == INK:
        return ink if runner.document.kind == "pdf" else None
    if ink.sight is None:
        return None
    scan = _is_scan(runner, ink.sight)
    if engine in runner.names("text"):
        return None if scan else _printed(runner, engine, ink)
    areas = None if scan else doubted_areas(ink)
    if areas == ():
        return None
    from pdfexorcist_assets.pipeline import pixels

    return pixels.read_engine(runner, number, engine, areas, prevailing_angle(ink))


def _is_scan(runner: EngineRunner, sight: Sight) -> bool:
    return sight.kind == "scan" or (sight.kind == "text" and not runner.names("text"))


def _inspect(runner: EngineRunner, number: int, wanted: Wanted) -> Reading | None:
    """The ink witness's reading, unless the page is not wanted."""
    if runner.document.kind == "image":
        return Reading(INK, number, sight=Sight("scan"))
    survey = runner.ask(SURVEYOR, number, "survey", None, lambda: runner.reader(SURVEYOR).read(number))
    if isinstance(survey, EngineFailure):
        ink = runner.read(INK, number)
        return ink if _needs_pixels(ink) or wanted(sketch(ink)) else None
    if wanted(sketch(survey)):
        return runner.read(INK, number)
    if _may_picture_text(survey) or _is_garbled(runner, number):
        return ink if _needs_pixels(ink := runner.read(INK, number)) else None
    return None


def _is_garbled(runner: EngineRunner, number: int) -> bool:
    return runner.ask(INK, number, "garbled", None, lambda: runner.reader(INK).garbled(number)) is not False


def _needs_pixels(ink: Reading) -> bool:
    return ink.sight is None or ink.sight.kind == "scan" or bool(ink.sight.patches)


def _may_picture_text(survey: Reading) -> bool:
    """Whether the page may show text that its text layer does not have."""
    return (
        len(survey.figures) >= OUTLINED_FIGURES
        or any(min(box.width, box.height) >= TABLE_PICTURE_PT for box in survey.figures)
        or (bool(survey.figures or survey.rules) and not survey.glyphs.text.strip())
    )


def _printed(runner: EngineRunner, engine: str, ink: Reading) -> Reading:
    def read() -> Reading:
        return scrub(runner.reader(engine).read(ink.page), ink)

    # What is taken out depends on the ink witness, and so on the version of its library.
    answer = runner.ask(engine, ink.page, f"printed, by {version(ENGINES[INK])}", Reading, read)
    return Reading(engine, ink.page, error=answer.error) if isinstance(answer, EngineFailure) else answer


def _voted(runner: EngineRunner, ink: Reading) -> Page:
    names = runner.names("text")
    electorate = Electorate({name: runner.family(name) for name in names}, runner.settings.min_agree)
    return merge([_printed(runner, name, ink) for name in names], electorate, ink)
