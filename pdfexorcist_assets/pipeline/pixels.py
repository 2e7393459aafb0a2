"""Pages and parts of pages that have to be read from their pixels.

A picture without ink is answered here, before OpenCV or any engine is loaded.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PIL import Image

from pdfexorcist_assets.engines.render import POINTS_PER_INCH, native_dpi, page_size, render
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.page import Page, Rule
from pdfexorcist_assets.model.reading import Reading
from pdfexorcist_assets.pipeline.engine_runner import EngineRunner

if TYPE_CHECKING:
    from pdfexorcist_assets.engines.ocr.scan_image import ScanImage
    from pdfexorcist_assets.pipeline.ocr_voter import OcrVoter

BLANK = "the scan is blank"
DPI = 300  # for what has no resolution of its own
DPI_RANGE = (150, 330)  # a scan in this range is read pixel for pixel; finer ones show no more of a glyph
FLAT_LEVELS = 24  # grey levels between the darkest and the lightest part of bare paper
MARGIN_POINTS = 6  # around the areas, so that no glyph is cut and a rule can be told from a stroke


def read_scan(runner: EngineRunner, number: int, layer: Reading | None) -> Page:
    """A whole page. `layer` is the text that a scanner's own OCR left in the file."""
    if found := _prepared(runner, number, None):
        from pdfexorcist_assets.pipeline.scan import voted_page

        page = voted_page(*found, layer)
        return page if page.words or page.trouble else replace(page, trouble=BLANK)
    width, height = page_size(runner.document, runner.settings, number)
    return Page(number, width, height, engines=runner.names("ocr"), scanned=True, trouble=BLANK)


def read_patches(runner: EngineRunner, page: Page, areas: Sequence[Box], angle: int = 0) -> Page:
    """The page with the words added that are printed in some areas of it, reading at `angle`."""
    if not areas or not (found := _prepared(runner, page.number, areas, angle)):
        return page
    from pdfexorcist_assets.pipeline.scan import voted_page

    patch = voted_page(*found, None)
    assert patch.to_page
    back = patch.to_page.box
    known = [word.box for word in page.words if any(word.box.overlaps(area) for area in areas)]

    def is_new(box: Box) -> bool:
        return not any(other.contains(*box.centre) for other in known)

    words = (replace(word, box=back(word.box), angle=(word.angle + angle) % 360) for word in patch.words)
    return replace(
        page,
        words=(*page.words, *(word for word in words if is_new(word.box))),
        rules=(*page.rules, *(Rule(back(rule.box)) for rule in patch.rules)),
        unread=(*page.unread, *filter(is_new, map(back, patch.unread))),
        failures=(*page.failures, *patch.failures),
    )


def read_engine(
    runner: EngineRunner, number: int, engine: str, areas: Sequence[Box] | None, angle: int = 0
) -> Reading:
    """What one engine reads at first sight, in the whole page or in some areas."""
    if (areas is not None and not areas) or not (found := _prepared(runner, number, areas, angle)):
        return Reading(engine, number, *page_size(runner.document, runner.settings, number))
    from pdfexorcist_assets.pipeline.scan import engine_reading

    return engine_reading(*found, engine) if engine in found[0].engines else runner.read(engine, number)


def _prepared(
    runner: EngineRunner, number: int, areas: Sequence[Box] | None, angle: int = 0
) -> "tuple[OcrVoter, ScanImage] | None":
    """The picture made ready for the engines, or None if it has no ink."""
    document, settings = runner.document, runner.settings
    clip = enclosing(areas).padded(MARGIN_POINTS) if areas else None
    native = native_dpi(document, settings, number) if clip is None else None
    dpi = min(max(native, DPI_RANGE[0]), DPI_RANGE[1]) if native else DPI
    image = render(document, settings, number, dpi, clip, grey=True)
    if _is_bare(image):
        return None
    from pdfexorcist_assets.pipeline.ocr_voter import OcrVoter
    from pdfexorcist_assets.pipeline.scan import areas_scan, page_scan

    dpi = image.info["dpi"][0]
    voter, scale = OcrVoter(runner, number, min(native or dpi, dpi)), dpi / POINTS_PER_INCH
    if clip and areas:
        return voter, areas_scan(voter, image, scale, clip, areas, angle)
    return voter, page_scan(voter, image, scale)


def _is_bare(image: Image.Image) -> bool:
    levels = [level for level, count in enumerate(image.reduce(2).histogram()) if count]
    return levels[-1] - levels[0] < FLAT_LEVELS
