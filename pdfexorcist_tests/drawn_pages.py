"""Draws one small page, and reads it with the real engines."""

import io

import pymupdf
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline.engine_runner import EngineRunner
from pdfexorcist_assets.pipeline.page import read_page

WIDTH, HEIGHT = 400, 300
ROWS = [
    ["District", "2023", "2024"],
    ["Ashford", "1,204", "1,377"],
    ["Belmouth", "856", "9,012"],
    ["Cranwick", "4,630", "598"],
    ["Total", "6,690", "10,987"],
]

registerFont(TTFont("Vera", "Vera.ttf"))


def drawn(paint, size=(WIDTH, HEIGHT), **options):
    """The bytes of a PDF on which `paint` has drawn, starting in 10-point Helvetica."""
    canvas = Canvas(io.BytesIO(), pagesize=size, invariant=True, **options)
    canvas.setFont("Helvetica", 10)
    paint(canvas)
    canvas.showPage()
    return canvas.getpdfdata()


def with_content(content):
    """The bytes of a PDF with this content stream, in which /F1 is Helvetica."""
    pdf = pymupdf.open(stream=drawn(lambda canvas: canvas.drawString(0, 0, "x")))
    pdf.update_stream(pdf[0].get_contents()[0], content)
    return pdf.tobytes()


def table(canvas, skip=()):
    for row, line in enumerate(ROWS):
        for col, text in enumerate(line):
            if (row, col) not in skip:
                canvas.drawString(40 + 90 * col, 220 - 20 * row, text)


def picture(paint, size=(WIDTH, HEIGHT), dpi=200):
    pixels = pymupdf.open(stream=drawn(paint, size))[0].get_pixmap(dpi=dpi)
    return ImageReader(Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples))


def runner_for(tmp_path, source, cache=None, **settings):
    """`source` is the bytes of a PDF, or a function that paints one."""
    path = tmp_path / f"page-{len(list(tmp_path.glob('*.pdf')))}.pdf"
    path.write_bytes(source if isinstance(source, bytes) else drawn(source))
    chosen = Settings(**settings)
    return EngineRunner(identify(path, chosen), chosen, cache=cache)


def page_of(tmp_path, source, **settings):
    runner = runner_for(tmp_path, source, **settings)
    try:
        return read_page(runner, 1, lambda _: True)
    finally:
        runner.close()


def texts(page):
    return [word.text for word in page.words]


def sound(page):
    """The words that have their quorum and their ink."""
    return [word.text for word in page.words if word.agreed and word.inked]


def unanimous(page):
    return [word.text for word in page.words if word.agreed and len(word.ballots) == 1]
