import os
import shutil

import pymupdf
import pytest

from pdfexorcist_assets import read_tables
from pdfexorcist_tests.drawn_pages import drawn, page_of, sound
from pdfexorcist_tests.samples.marked_tables import (
    HEIGHT,
    WIDTH,
    MarkedTable,
    only_table,
    printed,
    under_a_recipe,
)

SEEDS = range(int(os.environ.get("MARKS_SEEDS", 12)))


def strike(sheet, start, end, row, style):
    canvas, em = sheet.canvas, sheet.size
    y = sheet.baseline(row) + sheet.random.uniform(0.24, 0.38) * em
    canvas.saveState()
    canvas.setStrokeColorRGB(sheet.random.choice((0, 0.8)), 0, 0)
    if style == "bar":
        canvas.rect(start, y - 0.3, end - start, 0.6, stroke=0, fill=1)
    elif style == "double":
        canvas.lines([(start, y + step, end, y + step) for step in (-0.7, 0.7)])
    elif style in ("slanted", "cross"):
        for rise in (0.35 * em, -0.35 * em)[: 1 + (style == "cross")]:
            canvas.line(start - 1, y - rise, end + 1, y + rise)
    else:
        canvas.line(start, y, end, y)
    canvas.restoreState()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_struck_number_is_left_out_and_kept_as_struck(tmp_path, seed):
    sheet = MarkedTable(seed)
    style = ("line", "bar", "double", "slanted", "cross", "annotation", "line")[seed % 7]
    row, col = sheet.random.randrange(1, len(sheet.rows)), sheet.random.randint(1, 3)
    sheet.write()
    start, end = sheet.span(row, col)
    if style != "annotation":
        strike(sheet, start, end, row, style)
    pdf = sheet.pdf(turn=90 if seed % 7 == 6 else 0)
    if style == "annotation":
        y = HEIGHT - sheet.baseline(row)
        pdf[0].add_strikeout_annot(pymupdf.Rect(start, y - 0.9 * sheet.size, end, y + 0.2 * sheet.size))
    table = only_table(tmp_path, pdf)
    assert table.rows[row - 1].cells[col].struck == sheet.rows[row][col]
    sheet.rows[row][col] = ""
    assert printed(table) == sheet.rows[1:]


@pytest.mark.parametrize("seed", SEEDS)
def test_struck_rows_are_left_out(tmp_path, seed):
    sheet = MarkedTable(seed)
    gone = sheet.random.sample(range(1, len(sheet.rows)), sheet.random.randint(1, 3))
    sheet.write()
    by_cell = sheet.random.random() < 0.3
    for row in gone:
        for start, end in (
            [sheet.span(row, col) for col in range(4)] if by_cell else [(sheet.left, sheet.right)]
        ):
            strike(sheet, start, end, row, "slanted" if seed % 5 == 4 else "line")
    kept = [line for row, line in enumerate(sheet.rows) if row and row not in gone]
    assert printed(only_table(tmp_path, sheet.pdf())) == kept


@pytest.mark.parametrize("seed", SEEDS)
def test_the_figure_beside_a_struck_one_takes_its_place(tmp_path, seed):
    sheet = MarkedTable(seed)
    row, col = sheet.random.randrange(1, len(sheet.rows)), sheet.random.randint(1, 2)
    sheet.write()
    start, end = sheet.span(row, col)
    width, gap = end - start, sheet.random.choice((0, 0.3, 0.8)) * sheet.size
    sheet.canvas.drawString(start - gap - width, sheet.baseline(row), "987")
    strike(sheet, start - gap - width, start - gap, row, "line")
    table = only_table(tmp_path, sheet.pdf())
    assert printed(table) == sheet.rows[1:]
    assert table.rows[row - 1].cells[col].struck == "987"


def test_a_figure_written_above_a_struck_one_takes_its_place(tmp_path):
    sheet = MarkedTable(5)
    sheet.write()
    strike(sheet, *sheet.span(3, 2), 3, "line")
    sheet.canvas.setFontSize(0.7 * sheet.size)
    sheet.canvas.drawString(sheet.span(3, 2)[0], sheet.baseline(3) + 0.8 * sheet.size, "1050")
    sheet.rows[3][2] = "1050"
    assert printed(only_table(tmp_path, sheet.pdf())) == sheet.rows[1:]


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_underlines_frames_and_rings_strike_nothing(tmp_path, seed):
    sheet = MarkedTable(seed)
    canvas, em = sheet.canvas, sheet.size
    sheet.write()
    for row, rise in ((1, -0.1), (2, 0.0), (3, 0.85)):
        y = sheet.baseline(row) + rise * em
        canvas.line(sheet.span(row, 2)[0], y, sheet.span(row, 2)[1], y)
    (start, end), y = sheet.span(4, 1), sheet.baseline(4)
    canvas.ellipse(start - 3, y - 0.3 * em, end + 3, y + em)
    (start, end), y = sheet.span(5, 3), sheet.baseline(5)
    canvas.roundRect(start - 2, y - 0.3 * em, end - start + 4, 1.3 * em, 3)
    assert printed(only_table(tmp_path, sheet.pdf())) == sheet.rows[1:]


def test_a_large_cross_leaves_its_rows_unresolved(tmp_path):
    sheet = MarkedTable(1)
    sheet.write()
    high, low = sheet.top - 2 * sheet.pitch, sheet.top - 5 * sheet.pitch
    sheet.canvas.lines([(sheet.left, high, sheet.right, low), (sheet.left, low, sheet.right, high)])
    assert printed(only_table(tmp_path, sheet.pdf())) == [sheet.rows[1], *[["?"] * 4] * 3, *sheet.rows[5:]]


def test_a_rule_through_a_label_that_spans_rows_or_behind_a_title_strikes_nothing(tmp_path):
    def paint(canvas):
        canvas.line(30, 253, 300, 253)
        canvas.setFillGray(1)
        canvas.rect(120, 245, 50, 16, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.drawString(125, 250, "Returns")
        for y in (230, 210, 194, 170, 140):
            canvas.line(30, y, 300, y)
        canvas.drawString(35, 191, "North")
        for y in (199, 181):
            canvas.drawString(150, y, "Men 120")

    page = page_of(tmp_path, paint)
    assert all(word.inked and not word.struck for word in page.words)


def test_a_recipe_leaves_struck_rows_out_and_says_so(tmp_path):
    sheet = MarkedTable(1)
    sheet.write()
    strike(sheet, sheet.left, sheet.right, 2, "line")
    strike(sheet, *sheet.span(4, 3), 4, "line")
    report = under_a_recipe(tmp_path, sheet, sheet.pdf(), ("int", "int", "int?"))
    assert report.route == "publish"
    assert list(report["items"]["name"]) == [
        line[0] for row, line in enumerate(sheet.rows) if row not in (0, 2)
    ]
    assert list(report["items"]["c"].isna()).index(True) == 2
    assert sum("is struck out" in message for message in report.review["message"]) == 2


def test_a_struck_field_gives_way_to_the_figure_beside_it(tmp_path):
    def paint(canvas):
        canvas.drawString(40, 200, "Amount due: $1,200.00 $1,050.00")
        start = 40 + canvas.stringWidth("Amount due: ")
        canvas.line(start, 203, start + canvas.stringWidth("$1,200.00"), 203)

    (tmp_path / "bill.pdf").write_bytes(drawn(paint))
    (tmp_path / "recipe.toml").write_text('[fields]\namount_due = "money"', "utf-8")
    assert read_tables(tmp_path / "bill.pdf", tmp_path / "recipe.toml").record.fields.amount_due == 1050


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_what_a_scan_strikes_out_is_not_verified(tmp_path):
    sheet = MarkedTable(0)
    sheet.write()
    strike(sheet, sheet.left, sheet.right, 2, "line")
    strike(sheet, *sheet.span(4, 3), 4, "line")
    scan = pymupdf.open()
    page = scan.new_page(width=WIDTH, height=HEIGHT)
    page.insert_image(page.rect, pixmap=sheet.pdf()[0].get_pixmap(dpi=200))
    verified = set(sound(page_of(tmp_path, scan.tobytes())))
    assert verified >= set(sheet.rows[3][1:])
    assert not verified & {*sheet.rows[2][1:], sheet.rows[4][3]}
