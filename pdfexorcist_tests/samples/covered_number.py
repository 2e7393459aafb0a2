"""A made-up report whose text layer has a number that the page does not show, in data/covered-number.

Run `python -m pdfexorcist_tests.samples.covered_number` to write it again.
"""

from pathlib import Path

import pymupdf

ROWS = (
    ("Library", "Loans", "Renewals"),
    ("Central", "12,480", "3,115"),
    ("Harbour", "4,962", "1,207"),
    ("Northgate", "7,305", "1,864"),
    ("Westfield", "2,718", "640"),
    ("Total", "27,465", "6,826"),
)
CORRECTED = (2, 1)  # row and column
COVERED = "9,431"
EDGES = (72, 240, 360, 480)
TOP, ROW_HEIGHT, PADDING, SIZE = 120, 22, 8, 10

RECIPE = """\
# Someone put a white box over 9,431 and typed 4,962 on it. Both are in the file; only one is printed.
[tables.loans]
columns = { library = "text", loans = "int", renewals = "int" }
totals = "Total"
"""


def report():
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)
    page.insert_text((72, 90), "Loans by library, 2024", fontname="hebo", fontsize=14)
    for row, line in enumerate(ROWS):
        font = "hebo" if row in (0, len(ROWS) - 1) else "helv"
        for col, text in enumerate(line):
            box = pymupdf.Rect(
                EDGES[col], TOP + ROW_HEIGHT * row, EDGES[col + 1], TOP + ROW_HEIGHT * (row + 1)
            )
            page.draw_rect(box, width=0.5)
            x = box.x1 - PADDING - pymupdf.get_text_length(text, font, SIZE) if col else box.x0 + PADDING
            if (row, col) == CORRECTED:
                page.insert_text((x, box.y0 + 15), COVERED, fontname=font, fontsize=SIZE)
                page.draw_rect(box + (2, 2, -2, -2), color=None, fill=(1, 1, 1))
            page.insert_text((x, box.y0 + 15), text, fontname=font, fontsize=SIZE)
    return document.tobytes(garbage=3, deflate=True, no_new_id=True)


def write_group(folder):
    (folder / "inbox").mkdir(parents=True, exist_ok=True)
    (folder / "recipe.toml").write_text(RECIPE)
    (folder / "inbox" / "loans-2024.pdf").write_bytes(report())


if __name__ == "__main__":
    write_group(Path(__file__).parents[2] / "data" / "covered-number")
