"""A page as a person sees it."""

import math

from PIL import Image, ImageOps

from pdfexorcist_assets.model.document import Document, Limits, Settings
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.geometry import Box

POINTS_PER_INCH = 72
LOWEST_SCAN_DPI = 100  # cameras and screenshots declare 72 or 96, whatever they show
ASSUMED_LONG_SIDE_PT = 842  # of an image that declares no useful resolution: that of A4
EXIF_ORIENTATION = 0x0112

Image.MAX_IMAGE_PIXELS = None  # Limits.image_megapixels takes its place


def render(
    document: Document, settings: Settings, page: int, dpi: float, clip: Box | None = None, grey: bool = False
) -> Image.Image:
    """The upright page, or the part `clip` of it, in RGB or in grey.

    Past the pixel limit it comes out coarser: `info["dpi"]` is the resolution that was used.
    """
    width, height = page_size(document, settings, page)
    area = clip or Box(0, 0, width, height)
    scale = capped_scale(area, dpi, settings.limits)
    size = max(round(area.width * scale), 1), max(round(area.height * scale), 1)
    if document.kind == "image":
        image = _from_image(document, settings, page, area, width, size).convert("L" if grey else "RGB")
    else:
        image = _from_pdf(document, settings, page, area, size, grey)
    image.info = {"dpi": (scale * POINTS_PER_INCH,) * 2}
    return image


def native_dpi(document: Document, settings: Settings, page: int, clip: Box | None = None) -> float | None:
    """The resolution of the largest picture on the page, or in the part `clip` of it. None without one."""
    if document.kind == "image":
        width, height = page_size(document, settings, page)
        with open_image(document.path, document.name, settings.limits, page) as image:
            return POINTS_PER_INCH * math.sqrt(image.width * image.height / (width * height))
    from pdfexorcist_assets.engines.scene.open_pdf import scene_of

    shapes = scene_of(document, settings, page)[1].shapes
    pictures = [shape for shape in shapes if shape.dpi and (clip is None or shape.box.overlaps(clip))]
    return max(pictures, key=lambda shape: shape.box.width * shape.box.height).dpi if pictures else None


def capped_scale(area: Box, dpi: float, limits: Limits) -> float:
    """Pixels per point."""
    return min(dpi / POINTS_PER_INCH, math.sqrt(limits.megapixels * 1e6 / max(area.width * area.height, 1)))


def page_size(document: Document, settings: Settings, page: int) -> tuple[float, float]:
    """Width and height of the upright page, in points."""
    if document.kind == "pdf":
        from pdfexorcist_assets.engines.scene.open_pdf import shared_pdf

        rect = shared_pdf(document, settings.password)[page - 1].rect
        return rect.width, rect.height
    with open_image(document.path, document.name, settings.limits, page) as image:
        across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
        sideways = image.getexif().get(EXIF_ORIENTATION) in (5, 6, 7, 8)
        if sideways and image.format == "TIFF":  # Pillow turns its size by itself, but not its resolution
            across, down, sideways = down, across, False
        if not (min(across, down) > 0 and max(across, down) >= LOWEST_SCAN_DPI):
            across = down = max(image.size) * POINTS_PER_INCH / ASSUMED_LONG_SIDE_PT
        width, height = image.width * POINTS_PER_INCH / across, image.height * POINTS_PER_INCH / down
    return (height, width) if sideways else (width, height)


def open_image(path: str, name: str, limits: Limits, page: int = 1) -> Image.Image:
    try:
        image = Image.open(path, formats=("PNG", "JPEG", "TIFF"))
        image.filename = ""  # or Pillow maps an uncompressed TIFF, and scrambles one that lies on its side
        image.seek(page - 1)
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise UnreadableError(f"{name} is a damaged or truncated image. Get a new copy.") from error
    if image.width * image.height > limits.image_megapixels * 1e6:
        image.close()
        raise UnreadableError(
            f"{name} has {image.width:,} by {image.height:,} pixels, more than the limit of "
            f"{limits.image_megapixels} megapixels. Scan it at 300 dpi, or raise the limit image_megapixels."
        )
    return image


def _from_pdf(
    document: Document, settings: Settings, page: int, area: Box, size: tuple[int, int], grey: bool
) -> Image.Image:
    from pymupdf import mupdf

    from pdfexorcist_assets.engines.scene.open_pdf import shared_pdf

    across, down = size[0] / max(area.width, 1e-3), size[1] / max(area.height, 1e-3)
    space = mupdf.fz_device_gray() if grey else mupdf.fz_device_rgb()
    pixmap = mupdf.fz_new_pixmap_with_bbox(space, mupdf.FzIrect(0, 0, *size), mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 255)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap)
    matrix = mupdf.FzMatrix(across, 0, 0, down, -area.x0 * across, -area.top * down)
    mupdf.fz_run_page(
        shared_pdf(document, settings.password)[page - 1].this, device, matrix, mupdf.FzCookie()
    )
    mupdf.fz_close_device(device)
    return Image.frombytes("L" if grey else "RGB", size, mupdf.fz_pixmap_samples_memoryview(pixmap))


def _from_image(
    document: Document, settings: Settings, page: int, area: Box, width: float, size: tuple[int, int]
) -> Image.Image:
    with open_image(document.path, document.name, settings.limits, page) as stored:
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    across, down = image.width / width, image.height / page_size(document, settings, page)[1]
    left, top = round(area.x0 * across), round(area.top * down)
    part = Image.new(
        image.mode, (max(round(area.width * across), 1), max(round(area.height * down), 1)), "white"
    )
    part.paste(image, (-left, -top))
    return part.resize(size, Image.Resampling.LANCZOS)
