"""One small table with a total row and a total column."""

from reportlab.pdfgen.canvas import Canvas

HEADER = ["District", "Homes", "Shops", "Total"]
ROWS = [
    ["North Quay", "1,204", "318", "1,522"],
    ["Eastfield", "877", "95", "972"],
    ["Southgate", "2,310", "441", "2,751"],
    ["Westmoor", "659", "73", "732"],
    ["Old Town", "1,048", "266", "1,314"],
    ["Total", "6,098", "1,193", "7,291"],
]
VALUES = [value for row in ROWS for value in row[1:]]


def with_cell(row, col, text):
    rows = [list(cells) for cells in ROWS]
    rows[row][col] = text
    return rows


def draw_permits(path, rows=ROWS, titles=("Permits issued",), hidden="", ruled=True, **canvas):
    """A page for each title. `hidden` is invisible text beside the first label."""
    pdf, edges = Canvas(str(path), pagesize=(420, 260), invariant=True, **canvas), [40, 170, 240, 310, 380]
    for title in titles:
        pdf.setFont("Helvetica-Bold", 13)
        pdf.drawString(40, 225, title)
        for r, (label, *values) in enumerate([HEADER, *rows]):
            y = 180 - 20 * r
            pdf.setFont("Helvetica-Bold" if r == 0 else "Helvetica", 10)
            pdf.drawString(45, y, label)
            for edge, value in zip(edges[2:], values, strict=True):
                pdf.drawRightString(edge - 6, y, value)
            if ruled:
                pdf.grid(edges, [y + 14, y - 6])
        if hidden:
            pdf.drawString(110, 160, hidden, mode=3)
        pdf.showPage()
    pdf.save()
    return path
