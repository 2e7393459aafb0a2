"""From a page of a document to a Page: which engines read it, and in what order.

A reading goes into the cache only after the ink witness has taken its hidden text out.
"""

from collections.abc import Callable
from dataclasses import replace

from pdfexorcist_assets.core.merge.mending import doubted_areas, mend, prevailing_angle
from pdfexorcist_assets.core.merge.page import INK, merge, sketch
from pdfexorcist_assets.core.merge.scrub import scrub
from pdfexorcist_assets.core.merge.tally import Electorate
from pdfexorcist_assets.engines.registry import ENGINES, version
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.reading import Reading, Sight
from pdfexorcist_assets.pipeline.desk import Desk, Failure

SURVEYOR = "pymupdf"
TABLE_PICTURE_PT = 40  # the shorter side of the smallest picture that may hold a table
OUTLINED_FIGURES = 40  # so many small figures may be text drawn as outlines

Wanted = Callable[[Page], bool]


def read_page(desk: Desk, number: int, wanted: Wanted) -> Page | None:
    """The page with its words voted on. None if `wanted` refuses a cheap sketch of it."""
    ink = _inspect(desk, number, wanted)
    if ink is None:
        return None
    if ink.sight is None:
        error = (ink.error or "").removeprefix("UnreadableError: ")
        trouble = error if error != ink.error else f"printed text cannot be told from hidden text ({error})"
        return Page(number, 0, 0, failures=((INK, error),), trouble=trouble, quorate=False)
    if _is_scan(desk, ink.sight):
        from pdfexorcist_assets.pipeline import pixels

        return pixels.read_scan(desk, number, ink if ink.tokens else None)
    page = _voted(desk, ink)
    if areas := doubted_areas(ink):
        from pdfexorcist_assets.pipeline import pixels

        seen = pixels.read_patches(desk, replace(page, words=(), rules=()), areas, prevailing_angle(ink))
        return mend(page, ink.sight.patches, seen)
    return page


def read_engine(desk: Desk, number: int, engine: str, wanted: Wanted) -> Reading | None:
    """One engine's part of `read_page`. None where it is not asked about this page."""
    ink = _inspect(desk, number, wanted)
    if ink is None or engine == INK:
        return ink if desk.document.kind == "pdf" else None
    if ink.sight is None:
        return None
    scan = _is_scan(desk, ink.sight)
    if engine in desk.names("text"):
        return None if scan else _printed(desk, engine, ink)
    areas = None if scan else doubted_areas(ink)
    if areas == ():
        return None
    from pdfexorcist_assets.pipeline import pixels

    return pixels.read_engine(desk, number, engine, areas, prevailing_angle(ink))


def _is_scan(desk: Desk, sight: Sight) -> bool:
    return sight.kind == "scan" or (sight.kind == "text" and not desk.names("text"))


def _inspect(desk: Desk, number: int, wanted: Wanted) -> Reading | None:
    """The ink witness's reading, unless the page is not wanted."""
    if desk.document.kind == "image":
        return Reading(INK, number, sight=Sight("scan"))
    survey = desk.ask(SURVEYOR, number, "survey", None, lambda: desk.reader(SURVEYOR).read(number))
    if isinstance(survey, Failure):
        ink = desk.read(INK, number)
        return ink if _needs_pixels(ink) or wanted(sketch(ink)) else None
    if wanted(sketch(survey)):
        return desk.read(INK, number)
    if _may_picture_text(survey) or _is_garbled(desk, number):
        return ink if _needs_pixels(ink := desk.read(INK, number)) else None
    return None


def _is_garbled(desk: Desk, number: int) -> bool:
    return desk.ask(INK, number, "garbled", None, lambda: desk.reader(INK).garbled(number)) is not False


def _needs_pixels(ink: Reading) -> bool:
    return ink.sight is None or ink.sight.kind == "scan" or bool(ink.sight.patches)


def _may_picture_text(survey: Reading) -> bool:
    """Whether the page may show text that its text layer does not have."""
    return (
        len(survey.figures) >= OUTLINED_FIGURES
        or any(min(box.width, box.height) >= TABLE_PICTURE_PT for box in survey.figures)
        or (bool(survey.figures or survey.rules) and not survey.glyphs.text.strip())
    )


def _printed(desk: Desk, engine: str, ink: Reading) -> Reading:
    def read() -> Reading:
        return scrub(desk.reader(engine).read(ink.page), ink)

    # What is taken out depends on the ink witness, and so on the version of its library.
    answer = desk.ask(engine, ink.page, f"printed, by {version(ENGINES[INK])}", Reading, read)
    return Reading(engine, ink.page, error=answer.error) if isinstance(answer, Failure) else answer


def _voted(desk: Desk, ink: Reading) -> Page:
    names = desk.names("text")
    electorate = Electorate({name: desk.family(name) for name in names}, desk.settings.min_agree)
    return merge([_printed(desk, name, ink) for name in names], electorate, ink)
