"""Pictures of pages. A worker process draws them one at a time, so a bad file costs only that process."""

import io
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.pipeline.session import Session

if TYPE_CHECKING:
    from PIL import Image

DPI = 216  # at which 5-point print can still be told apart in a cell's enlargement
LONGEST_PIXELS = 4_000
JPEG_QUALITY = 85


class Picture(NamedTuple):
    content: bytes
    media_type: str
    width: float  # of the page, in points
    height: float


def picture(session: Session, document: Document, settings: Settings, page: int) -> Picture:
    _require_page(document, page)
    return session.call(document, partial(_encoded, document, settings, page))


def rendering(session: Session, document: Document, settings: Settings, page: int, dpi: int) -> "Image.Image":
    _require_page(document, page)
    return session.call(document, partial(_rendered, document, settings, page, dpi))


def _require_page(document: Document, page: int) -> None:
    if document.kind == "sheet":
        raise UsageError(f"{document.name} is a spreadsheet, which has no picture of a page.")
    if not 1 <= page <= document.pages:
        raise UsageError(f"{document.name} has no page {page}: its last is {document.pages}.")


def _rendered(document: Document, settings: Settings, page: int, dpi: int) -> "Image.Image":
    from pdfexorcist_assets.engines.render import render

    return render(document, settings, page, dpi)


def _encoded(document: Document, settings: Settings, page: int) -> Picture:
    image = _rendered(document, settings, page, DPI)
    width, height = (pixels * 72 / image.info["dpi"][0] for pixels in image.size)
    image = image.convert("RGB")
    image.thumbnail((LONGEST_PIXELS, LONGEST_PIXELS))
    out = io.BytesIO()
    image.save(out, "JPEG", quality=JPEG_QUALITY)
    return Picture(out.getvalue(), "image/jpeg", width, height)
