import random

import pymupdf
import pytest
from bidi.algorithm import get_display

from pdfexorcist_assets import read_tables
from pdfexorcist_assets.core.text.direction import logical
from pdfexorcist_tests.samples.marked_tables import column, only_table

HEBREW = (
    ["שם המחוז", "בנים", "שינוי (%)"],
    ["תל אביב", "תעשייה (ללא יהלומים)", "גיל 15 ומעלה", "מדד CPI כללי", "באר שבע - דרום", "עלייה של 12.5%"],
)
ARABIC = (
    ["اسم المحافظة", "الذكور", "التغير"],
    ["شمال سيناء", "الإسكندرية", "القاهرة (الجديدة)", "عام 2020", "خدمات الاتصالات", "كفر الشيخ"],
)
EASTERN_DIGITS = str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫")


def typeset(page, box, text, size, font):
    """Shaped and ordered by MuPDF, as a browser would."""
    direction = "rtl" if any(map(str.isalpha, text)) else "ltr"
    font += "; text-align: right" * (direction == "ltr")
    page.insert_htmlbox(box, f'<p dir="{direction}" style="font: {size}px {font}">{text}</p>')


def by_letter(page, box, text, size, backward):
    shown, font, x, placed = get_display(text), pymupdf.Font("helv"), box.x0, []
    for letter in shown:
        face = font if letter.isascii() else pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_HEBREW)
        placed.append(((x, box.y0 + size), letter, face))
        x += face.text_length(letter, size)
    writer = pymupdf.TextWriter(page.rect)
    for place, letter, face in placed[::-1] if backward and not text.isascii() else placed:
        writer.append(place, letter, face, size)
    writer.write_text(page)


@pytest.mark.parametrize("seed", range(8))
def test_a_table_is_read_in_logical_order(tmp_path, seed):
    chance = random.Random(seed)
    header, labels = ARABIC if seed % 2 else HEBREW
    labels = chance.sample(labels, len(labels))
    counts, changes = (
        [chance.randint(100, 999) for _ in labels],
        [chance.randint(-90, 90) / 10 for _ in labels],
    )
    rows = [header, *([label, str(n), str(x)] for label, n, x in zip(labels, counts, changes, strict=True))]
    pdf = pymupdf.open()
    page, size = pdf.new_page(), chance.choice((9, 10, 12))
    right, top = chance.uniform(480, 560), chance.uniform(50, 300)
    for row, line in enumerate(rows):
        for col, text in enumerate(line):
            box = pymupdf.Rect(
                right - 150 * (col + 1), top + 26 * row, right - 150 * col, top + 26 * (row + 1)
            )
            if seed % 3 == 0:
                page.draw_rect(box, width=0.5)
            text = text.translate(EASTERN_DIGITS) if seed % 4 == 3 and col else text
            if seed in (4, 6):
                by_letter(page, box + (4, 4, 0, 0), text, size, backward=seed == 6)
            else:
                typeset(page, box + (4, 2, -4, 0), text, size, chance.choice(("serif", "sans-serif")))
    table = only_table(tmp_path, pdf)
    assert [col.header[0] for col in table.columns] == header[::-1]
    assert column(table, 2) == labels
    assert column(table, 1) == counts
    assert list(map(float, column(table, 0))) == changes


@pytest.mark.parametrize(
    "text",
    ["שינוי של -4.3", "ב-2020 עלה", "גרסה Windows 10", "عام 2019-2020", "نمو 12%", "Bank לאומי Limited"],
)
def test_what_is_shown_is_turned_back(text):
    assert logical(get_display(text)) == text


def test_shaped_letters_are_plain():
    assert logical("\ufee1\ufefc\ufeb4\ufedf\ufe8d") == "السلام"


def test_a_recipe_gives_its_anchor_and_labels_in_logical_order(tmp_path):
    header, labels = HEBREW
    pdf = pymupdf.open()
    page = pdf.new_page()
    typeset(page, pymupdf.Rect(100, 40, 540, 66), "תלמידים לפי מחוז", 14, "serif")
    for row, line in enumerate([header, *([label, str(100 + n), "1.5"] for n, label in enumerate(labels))]):
        for col, text in enumerate(line):
            box = pymupdf.Rect(390 - 150 * col, 80 + 24 * row, 540 - 150 * col, 104 + 24 * row)
            typeset(page, box, text, 10, "serif")
    pdf.save(tmp_path / "pupils.pdf")
    recipe = f"""
        [tables.pupils]
        after = "תלמידים לפי מחוז"
        [tables.pupils.columns]
        district = {{ label = "{header[0]}" }}
        boys = {{ label = "{header[1]}", type = "int" }}
        change = {{ label = "{header[2]}", type = "number" }}
    """
    (tmp_path / "recipe.toml").write_text(recipe, "utf-8")
    report = read_tables(tmp_path / "pupils.pdf", tmp_path / "recipe.toml")
    assert report.route == "publish"
    assert list(report["pupils"]["district"]) == labels
