"""A made-up monthly report of repeated blocks, and the editions of it in docs/samples.

Run `python -m pdfexorcist_tests.samples.library_loans` to write them again.
"""

import random
from pathlib import Path

import pymupdf

BRANCHES = ("Canal Street", "Hilltop", "Old Market")
SHELVES = ("Fiction", "Non-fiction", "Children's books", "Languages", "Local history")
FORMATS = ("Hardback", "Paperback", "Large print", "Audio", "E-book")
BLOCKS_PER_PAGE = 3
RIGHT_EDGES = (330, 420, 510)
LEFT, PITCH, SIZE = 72, 15, 10


def figures(month):
    """The true rows: branch, shelf, format, desk, online, total."""
    chance = random.Random(month)
    return [
        (
            branch,
            shelf,
            form,
            desk := chance.randint(0, 1400),
            online := chance.randint(0, 600),
            desk + online,
        )
        for branch in BRANCHES
        for shelf in SHELVES
        for form in FORMATS[: chance.randint(3, len(FORMATS))]
    ]


def write(path, month):
    blocks = {}
    for branch, shelf, *row in figures(month):
        blocks.setdefault((branch, shelf), []).append(row)
    with pymupdf.open() as pdf:
        for (branch, shelf), rows in blocks.items():
            if SHELVES.index(shelf) % BLOCKS_PER_PAGE == 0:
                page, y = new_page(pdf, month, branch), 150
            page.insert_text((LEFT, y), shelf, fontsize=12, fontname="hebo")
            page.insert_text((LEFT, y + 12), "Loans and renewals", fontsize=8)
            total = ["All formats", *(sum(row[col] for row in rows) for col in (1, 2, 3))]
            for row in (["Format", "At the desk", "Online", "Total"], *rows, total):
                y += PITCH if row[0] != "Format" else 2 * PITCH
                write_row(page, y, row, "helv" if row in rows else "hebo")
            y += 3 * PITCH
        pdf.save(path, garbage=4, clean=True, deflate=True, no_new_id=True)
    return path


def new_page(pdf, month, branch):
    page = pdf.new_page()
    page.insert_text((LEFT, 50), "Town libraries", fontsize=SIZE)
    page.insert_text((LEFT, 65), f"Report for {month}", fontsize=SIZE)
    page.insert_text((LEFT, 105), branch, fontsize=16, fontname="hebo")
    page.insert_text((470, 800), f"Page {len(pdf)}", fontsize=8)
    return page


def write_row(page, y, row, font):
    page.insert_text((LEFT, y), row[0], fontsize=SIZE, fontname=font)
    for right, cell in zip(RIGHT_EDGES, row[1:], strict=True):
        text = cell if isinstance(cell, str) else f"{cell:,}"
        x = right - pymupdf.get_text_length(text, font, SIZE)
        page.insert_text((x, y), text, fontsize=SIZE, fontname=font)


if __name__ == "__main__":
    folder = Path(__file__).parents[2] / "docs" / "samples"
    folder.mkdir(exist_ok=True)
    for name in ("April", "May", "June"):
        write(folder / f"loans-{name.lower()}.pdf", f"{name} 2025")
