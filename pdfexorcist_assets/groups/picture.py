"""A picture of the spot on which the engines disagreed."""

import io
from functools import partial

from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import opened
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.pipeline.session import Session

DPI = 130
CONTEXT_POINTS = (170, 40)  # shown beside the cell, and above and below it
FRAME_POINTS = 2
FRAME_COLOUR = (214, 39, 40)


def picture(job: Job, session: Session, page: int, box: Box) -> bytes | None:
    """A PNG, or None if the page cannot be drawn now: a picture is never a reason to fail."""
    try:
        with opened(job, session) as document:
            return session.call(document, partial(_draw, document, session.settings, page, box))
    except ExorcistError:
        return None


def _draw(document: Document, settings: Settings, page: int, box: Box) -> bytes:
    from PIL import ImageDraw

    from pdfexorcist_assets.engines.render import render

    across, down = CONTEXT_POINTS
    clip = Box(max(box.x0 - across, 0), max(box.top - down, 0), box.x1 + across, box.bottom + down)
    image = render(document, settings, page, DPI, clip).convert("RGB")
    origin = (clip.x0, clip.top) * 2
    frame = [(edge - start) * DPI / 72 for edge, start in zip(box.padded(FRAME_POINTS), origin, strict=True)]
    ImageDraw.Draw(image).rectangle(frame, outline=FRAME_COLOUR, width=2)
    png = io.BytesIO()
    image.quantize(32).save(png, "PNG")
    return png.getvalue()
