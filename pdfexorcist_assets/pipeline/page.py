"""From a page of a document to a Page: which engines read it, and in what order."""

from collections.abc import Callable

from pdfexorcist_assets.core.merge.page import merge, sketch
from pdfexorcist_assets.core.merge.tally import Electorate
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.reading import Reading
from pdfexorcist_assets.pipeline.desk import Desk


def read_page(desk: Desk, number: int, wanted: Callable[[Page], bool]) -> Page | None:
    first = sketch(desk.read("pymupdf", number))
    if desk.document.kind == "image" or (first.figures and len(first.words) < 3):
        from pdfexorcist_assets.pipeline import pixels

        return pixels.read_scan(desk, number, None)
    if not wanted(first):
        return None
    names = desk.names("text")
    electorate = Electorate({name: desk.family(name) for name in names}, desk.settings.min_agree)
    return merge([desk.read(name, number) for name in names], electorate)


def read_engine(desk: Desk, number: int, engine: str, wanted: Callable[[Page], bool]) -> Reading | None:
    if engine in desk.names("text") and wanted(sketch(desk.read("pymupdf", number))):
        return desk.read(engine, number)
    return None
