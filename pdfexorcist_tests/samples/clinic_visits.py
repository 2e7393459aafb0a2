"""A made-up monthly report, and the editions of it in data/clinic-visits.

Run `python -m pdfexorcist_tests.samples.clinic_visits` to write them again.
"""

import random
from datetime import date
from pathlib import Path

import pymupdf

DISTRICTS = (
    "Ashford",
    "Birchwood",
    "Cedar Falls",
    "Dunmore",
    "Eastlake",
    "Fairview",
    "Glenrock",
    "Harbor Point",
)
HEADER = ("District", "Adults", "Children", "Total")
EDGES = (72, 240, 340, 440, 540)
TOP, ROW_HEIGHT, PADDING, SIZE = 150, 22, 8, 10

RECIPE = """\
[fields]
month = { label = "Report for", type = "date", format = "%B %Y" }

[tables.visits]
after = "Table 1"
before = "Source:"
totals = "All districts"
checks = ["adults + children = total"]

[tables.visits.columns]
district = { type = "text", unique = true }
adults = { type = "int", min = 0 }
children = { type = "int", min = 0 }
total = "int"
"""
# Without column rules, and so without the seconds that Great Expectations takes to load.
PLAIN_RECIPE = RECIPE.replace(", unique = true", "").replace(", min = 0", "")

# It maps the 7 to one byte where two are due. Other engines forgive that, and pdfplumber loses the digit.
SLOPPY_MAP = b"""/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CMapName /Sloppy def /CMapType 2 def 1 begincodespacerange <00> <FF> endcodespacerange
1 beginbfchar <37> <37> endbfchar
endcmap CMapName currentdict /CMap defineresource pop end end"""


def figures(seed):
    """The true rows: district, adults, children, total. The last is the sum of the others."""
    chance = random.Random(seed)
    pairs = [(chance.randint(400, 4000), chance.randint(100, 1500)) for _ in DISTRICTS]
    rows = [
        [name, adults, children, adults + children]
        for name, (adults, children) in zip(DISTRICTS, pairs, strict=True)
    ]
    return [*rows, ["All districts", *(sum(row[col] for row in rows) for col in (1, 2, 3))]]


def edition(seed=1, *, misprint=False, dissent=False, pages=1):
    """The bytes of the report on the seed's month.

    With `misprint`, the total of the children is 900 too high. With `dissent`, one number is set in a font
    with a sloppy character map, which pdfplumber alone misreads.
    Pages after the first hold only notes.
    """
    rows = figures(seed)
    rows[-1][2] += 900 * misprint
    texts = [HEADER, *([row[0], *(f"{number:,}" for number in row[1:])] for row in rows)]
    disputed = disputed_cell(seed) if dissent else None
    month = date(2024 + (seed - 1) // 12, (seed - 1) % 12 + 1, 1)
    bottom = TOP + ROW_HEIGHT * len(texts)
    marks = [
        _text(72, 72, "Lakeside County Health Department", "B", 16),
        _text(72, 94, f"Report for {month:%B %Y}", "R", 11),
        _text(72, TOP - 12, "Table 1. Clinic visits by district", "B", 11),
        f"0.92 g 72 {792 - TOP - ROW_HEIGHT} 468 {ROW_HEIGHT} re f 0 g 0.5 w",
        *(f"72 {792 - y} m 540 {792 - y} l S" for y in range(TOP, bottom + 1, ROW_HEIGHT)),
        *(f"{x} {792 - TOP} m {x} {792 - bottom} l S" for x in EDGES),
    ]
    for row, line in enumerate(texts):
        for col, text in enumerate(line):
            bold = row in (0, len(texts) - 1)
            width = pymupdf.get_text_length(text, "hebo" if bold else "helv", SIZE)
            x = EDGES[col + 1] - PADDING - width if col else EDGES[0] + PADDING
            y = TOP + ROW_HEIGHT * row + 15
            marks.append(_text(x, y, text, "S" if (row, col) == disputed else "B" if bold else "R", SIZE))
    marks.append(_text(72, bottom + 20, "Source: made-up figures, to show how a report is checked.", "R", 8))
    notes = [_text(72, 72, f"Notes, continued on page {number}", "R", SIZE) for number in range(2, pages + 1)]
    return _pdf(["\n".join(marks), *notes])


def disputed_cell(seed):
    """The row and column, from 0 and with the header, of the first number that has a 7."""
    rows = figures(seed)[:-1]
    return next((r + 1, c) for r, row in enumerate(rows) for c in (1, 2, 3) if "7" in str(row[c]))


def _text(x, y, text, font, size):
    return f"BT /{font} {size} Tf {x:.2f} {792 - y} Td ({text}) Tj ET"


def _pdf(contents):
    document = pymupdf.open()

    def stream(content):
        number = document.get_new_xref()
        document.update_object(number, "<<>>")
        document.update_stream(number, content)
        return f"{number} 0 R"

    font = "<< /Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /{} >>".format
    sloppy = font(f"Helvetica /ToUnicode {stream(SLOPPY_MAP)}")
    resources = f"<< /Font << /R {font('Helvetica')} /B {font('Helvetica-Bold')} /S {sloppy} >> >>"
    for content in contents:
        page = document.new_page(width=612, height=792)
        document.xref_set_key(page.xref, "Resources", resources)
        document.xref_set_key(page.xref, "Contents", stream(content.encode()))
    return document.tobytes(no_new_id=True)


def write_group(folder):
    (folder / "inbox").mkdir(parents=True, exist_ok=True)
    (folder / "recipe.toml").write_text(RECIPE)
    (folder / "inbox" / "2024-01-clean.pdf").write_bytes(edition(1))
    (folder / "inbox" / "2024-02-dissent.pdf").write_bytes(edition(2, dissent=True))
    (folder / "inbox" / "2024-03-misprint.pdf").write_bytes(edition(3, misprint=True))


if __name__ == "__main__":
    write_group(Path(__file__).parents[2] / "data" / "clinic-visits")
