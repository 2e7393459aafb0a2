"""Pages that each print a titled, ruled table."""

import io

from reportlab.pdfgen.canvas import Canvas

LEFT, TOP, COLUMN, ROW = 72, 130, 120, 20
HEIGHT = 792


def listing(*pages):
    """The bytes of a PDF. A page is its title and its rows, each written with | between the cells."""
    canvas = Canvas(io.BytesIO(), pagesize=(612, HEIGHT), invariant=True)
    for title, rows in pages:
        canvas.setFont("Helvetica-Bold", 12)
        canvas.drawString(LEFT, HEIGHT - TOP + 14, title)
        for row, line in enumerate(rows):
            canvas.setFont("Helvetica" if row else "Helvetica-Bold", 10)
            for col, text in enumerate(line.split("|")):
                canvas.drawString(LEFT + COLUMN * col + 6, HEIGHT - TOP - ROW * row - 14, text)
        if rows and "|" in rows[0]:
            xs = [LEFT + COLUMN * col for col in range(rows[0].count("|") + 2)]
            canvas.grid(xs, [HEIGHT - TOP - ROW * row for row in range(len(rows) + 1)])
        canvas.showPage()
    return canvas.getpdfdata()
