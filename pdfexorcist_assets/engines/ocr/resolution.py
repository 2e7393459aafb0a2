"""The resolution at which a page was scanned."""

import math

from pdfexorcist_assets.engines.render import POINTS_PER_INCH, open_image, page_size
from pdfexorcist_assets.model.document import Document, Settings


def native_dpi(document: Document, settings: Settings, page: int) -> float | None:
    from pdfexorcist_assets.engines.scene.stage import shared_pdf

    if document.kind == "image":
        with open_image(document.path, document.name, settings.limits, page) as image:
            return POINTS_PER_INCH * max(image.size) / max(page_size(document, settings, page))
    pictures = shared_pdf(document, settings.password)[page - 1].get_image_info()
    return max(
        (POINTS_PER_INCH * p["width"] / max(math.hypot(*p["transform"][:2]), 1) for p in pictures),
        default=None,
    )
