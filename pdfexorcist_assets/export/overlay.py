"""A picture of a page with its cells outlined by status. A sign doubles each colour."""

from collections import Counter

from PIL import Image, ImageDraw, ImageFont

from pdfexorcist_assets.engines.render import render
from pdfexorcist_assets.export.marks import MEANINGS, Mark, Marks, failures
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.result import Result

Colour = tuple[int, int, int]

STYLES: dict[Mark, tuple[Colour, str]] = {
    "unresolved": ((178, 98, 0), "?"),
    "suspect": ((190, 30, 45), "!"),
    "failed": ((190, 30, 45), "X"),
    "approved": ((110, 70, 160), "A"),
    "corrected": ((25, 95, 190), "C"),
    "dissent": ((70, 100, 110), "~"),
    "verified": ((30, 130, 85), ""),
}
TINT_ALPHA = 38
SIGN_POINTS = 8
LEGEND_POINTS = 9


def draw_overlay(result: Result, page: int, settings: Settings | None = None, dpi: int = 110) -> Image.Image:
    """Renders in this process, which PyMuPDF allows to one thread at a time."""
    document = result.voted.document
    if document.kind == "sheet":
        raise UsageError(f"{document.name} is a spreadsheet, which has no page to draw on.")
    if not 1 <= page <= document.pages:
        raise UsageError(f"{document.name} has no page {page}: its last is {document.pages}.")
    return draw_on(render(document, settings or Settings(), page, dpi), result, page)


def draw_on(rendering: Image.Image, result: Result, page: int) -> Image.Image:
    """`rendering` says its resolution in `info["dpi"]`. The legend goes below it."""
    scale = rendering.info["dpi"][0] / 72
    image = rendering.convert("RGB")
    draw = ImageDraw.Draw(image, "RGBA")
    marks = Marks(failures(result))
    grids = [grid for grid in result.voted.grids if grid.page == page]
    cells = [cell for grid in grids for cell in grid.cells]
    cells += [field.cell for field in result.voted.fields if field.cell.page == page]
    marked = [(marks.of(cell), cell.box) for cell in cells if cell.box]
    marked += [("unresolved", box) for grid in grids for _, box in grid.unclaimed]
    marked += [("failed", p.box) for p in result.problems if p.page == page and p.box and p.blocking]
    # The gravest are drawn last, on top of their neighbours' outlines.
    for mark, box in sorted(marked, key=lambda pair: -list(STYLES).index(pair[0])):
        _outline(draw, Box(*(edge * scale for edge in box)), mark, SIGN_POINTS * scale)
    return _with_legend(image, Counter(mark for mark, _ in marked), LEGEND_POINTS * scale)


def _outline(draw: ImageDraw.ImageDraw, box: Box, mark: Mark, size: float) -> None:
    colour, sign = STYLES[mark]
    if not sign:
        draw.rectangle(box, outline=(*colour, 120))
        return
    draw.rectangle(box, fill=(*colour, TINT_ALPHA), outline=colour, width=max(1, round(size / 8)))
    # Astride the top edge, where it hides no digit of this cell or the next.
    size = max(min(size, box.height * 0.8), 8)
    badge = Box(box.x0, box.top - size / 2, box.x0 + size * 0.8, box.top + size / 2)
    draw.rectangle(badge, fill=colour)
    draw.text(badge.centre, sign, fill="white", font=ImageFont.load_default(size * 0.9), anchor="mm")


def _with_legend(image: Image.Image, counts: Counter[Mark], size: float) -> Image.Image:
    size = max(size, 10)
    font = ImageFont.load_default(size)
    x, y = size, image.height + size / 2
    entries: list[tuple[Mark, str, float, float]] = []
    for mark in (mark for mark in STYLES if counts[mark]):
        words = f"{MEANINGS[mark]}: {counts[mark]:,}"
        width = size * 4.5 + font.getlength(words)
        if entries and x + width > image.width:
            x, y = size, y + size * 1.8
        entries.append((mark, words, x, y))
        x += width
    sheet = Image.new("RGB", (image.width, round(y + size * 1.8)), "white")
    sheet.paste(image)
    draw = ImageDraw.Draw(sheet, "RGBA")
    for mark, words, x, y in entries:
        _outline(draw, Box(x + size, y, x + size * 2.5, y + size * 1.2), mark, size)
        draw.text((x + size * 3, y + size * 0.6), words, fill="black", font=font, anchor="lm")
    return sheet
