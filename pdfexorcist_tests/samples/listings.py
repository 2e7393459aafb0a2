"""Pages that each print a titled, ruled table."""

import io

import pymupdf
from reportlab.pdfgen.canvas import Canvas

LEFT, TOP, COLUMN, ROW = 72, 130, 120, 20
HEIGHT = 792


def listing(*pages, redesigned_from=None):
    """The bytes of a PDF. A page is its title and its rows, each written with | between the cells.

    From the page `redesigned_from` on, the title stands elsewhere.
    """
    canvas = Canvas(io.BytesIO(), pagesize=(612, HEIGHT), invariant=True)
    for number, (title, rows) in enumerate(pages, 1):
        canvas.setFont("Helvetica-Bold", 12)
        moved = number >= (redesigned_from or len(pages) + 1)
        canvas.drawString(LEFT + 150 * moved, HEIGHT - TOP + 14 + 30 * moved, title)
        for row, line in enumerate(rows):
            canvas.setFont("Helvetica" if row else "Helvetica-Bold", 10)
            for col, text in enumerate(line.split("|")):
                canvas.drawString(LEFT + COLUMN * col + 6, HEIGHT - TOP - ROW * row - 14, text)
        if rows and "|" in rows[0]:
            xs = [LEFT + COLUMN * col for col in range(rows[0].count("|") + 2)]
            canvas.grid(xs, [HEIGHT - TOP - ROW * row for row in range(len(rows) + 1)])
        canvas.showPage()
    return canvas.getpdfdata()


def stacked(upper, lower):
    """One page with two such tables, of at most 12 rows each."""
    pdf, apart = pymupdf.open(), pymupdf.open(stream=listing(upper, lower))
    page, half = pdf.new_page(width=612, height=HEIGHT), HEIGHT / 2
    for at in (0, 1):
        place = pymupdf.Rect(0, at * half, 612, (at + 1) * half)
        page.show_pdf_page(place, apart, at, clip=pymupdf.Rect(0, 0, 612, half))
    return pdf.tobytes()
