"""Small printed tables, and what a scanner, a fax and a camera make of them.

python -m pdfexorcist_tests.samples.scans data/levy-returns/inbox
"""

import io
import sys
from pathlib import Path

import cv2
import numpy as np
import pymupdf
from PIL import Image, ImageFilter

RETURNS = [
    ["Precinct", "Yes", "No", "Blank", "Total"],
    ["Alder Creek", "1,204", "987", "11", "2,202"],
    ["Birch Hollow", "356", "412", "0", "768"],
    ["Cedar Point", "2,871", "1,630", "7", "4,508"],
    ["Dover Mills", "98", "145", "1", "244"],
    ["Elm Ridge", "643", "559", "4", "1,206"],
    ["All precincts", "5,172", "3,733", "23", "8,928"],
]
LEFT, TOP, PITCH, LABEL, COLUMN = 24, 44, 17, 84, 52


def cell_box(row, col):
    left = LEFT + (LABEL + (col - 1) * COLUMN if col else 0)
    return pymupdf.Rect(left, TOP + row * PITCH, left + (COLUMN if col else LABEL), TOP + (row + 1) * PITCH)


def table_page(rows, *, title="Library levy: official count", font="tiro", ruled=False, pad=5, fills=None):
    """A page just large enough for a table. `fills` maps a row to the grey of its ground and of its text."""
    corner = cell_box(len(rows) - 1, len(rows[0]) - 1).br
    page = pymupdf.open().new_page(width=corner.x + LEFT, height=corner.y + LEFT)
    page.insert_text((LEFT, 30), title, fontname=font, fontsize=12)
    for row, texts in enumerate(rows):
        ground, colour = (fills or {}).get(row, (None, 0))
        if ground is not None:
            page.draw_rect(cell_box(row, 0) | cell_box(row, len(texts) - 1), color=None, fill=(ground,))
        for col, text in enumerate(texts):
            box = cell_box(row, col)
            x = box.x1 - pad - pymupdf.get_text_length(text, font, 10) if col else box.x0 + 4
            page.insert_text((x, box.y1 - 5), text, fontname=font, fontsize=10, color=(colour,))
            if ruled:
                page.draw_rect(box, width=0.7)
    return page


def picture(page, dpi=200):
    pixels = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
    return Image.frombytes("L", (pixels.width, pixels.height), pixels.samples)


def scanned(image, skew=0.8, blur=0.6, grain=5):
    image = image.rotate(skew, Image.Resampling.BICUBIC, expand=abs(skew) > 2, fillcolor=255)
    noise = np.random.default_rng(0).normal(-8, grain, image.size[::-1])
    blurred = np.asarray(image.filter(ImageFilter.GaussianBlur(blur)))
    return Image.fromarray(np.clip(blurred + noise, 0, 255).astype(np.uint8))


def faxed(image, dither=False):
    """In black and white: shading is lost, or turns into a screen of dots."""
    return image.convert("1") if dither else scanned(image, grain=12).point(lambda v: 255 * (v > 150), "1")


def photographed(image):
    """On a dark desk, held at an angle, and lit from one side."""
    width, height = image.size
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height)
    seen = np.float32([(0.14, 0.12), (1.08, 0.08), (1.14, 1.12), (0.08, 1.08)]) * (width, height)
    matrix = cv2.getPerspectiveTransform(np.float32(corners), np.float32(seen))
    size = int(1.22 * width), int(1.22 * height)
    warped = cv2.warpPerspective(np.asarray(image), matrix, size, flags=cv2.INTER_CUBIC, borderValue=70)
    lit = warped * np.linspace(0.95, 0.5, size[0])
    return scanned(Image.fromarray(lit.astype(np.uint8)), skew=0, grain=3)


def as_pdf(image, path, dpi=200, quality=70):
    image.convert("L").save(jpeg := io.BytesIO(), "JPEG", quality=quality)
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=image.width * 72 / dpi, height=image.height * 72 / dpi)
        page.insert_image(page.rect, stream=jpeg.getvalue())
        pdf.save(path, no_new_id=True)
    return path


if __name__ == "__main__":
    inbox = Path(sys.argv[1])
    inbox.mkdir(parents=True, exist_ok=True)
    as_pdf(scanned(picture(table_page(RETURNS, ruled=True)), skew=1.3), inbox / "levy-scan.pdf")
