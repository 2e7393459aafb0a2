import os

import pytest

from pdfexorcist_tests.drawn_pages import page_of, picture, texts
from pdfexorcist_tests.samples.marked_tables import (
    MarkedTable,
    column,
    only_table,
    printed,
    under_a_recipe,
)

SEEDS = range(int(os.environ.get("MARKS_SEEDS", 12)))


def stroke(canvas, x, y, half, points, fill=False):
    path = canvas.beginPath()
    for n, (across, up) in enumerate(points):
        (path.lineTo if n else path.moveTo)(x + across * half, y + up * half)
    canvas.drawPath(path, stroke=not fill, fill=fill)


def tick(canvas, x, y, half):
    stroke(canvas, x, y, half, [(-1, 0), (-0.3, -0.8), (1, 0.9)])


def cross(canvas, x, y, half):
    canvas.line(x - half, y - half, x + half, y + half)
    canvas.line(x - half, y + half, x + half, y - half)


def dingbat(canvas, x, y, half, text):
    canvas.setFont("ZapfDingbats", 2.4 * half)
    canvas.drawCentredString(x, y - 0.85 * half, text)


def mark(canvas, x, y, half, style, value):
    """Returns what it is to be read as."""
    if style == "tick or blank":
        return tick(canvas, x, y, half) or True if value else None
    if style == "tick or cross":
        (tick if value else cross)(canvas, x, y, half)
    elif style == "outlined tick":
        outline = [(-1, 0), (-0.3, -0.9), (1, 0.7), (0.8, 0.95), (-0.3, -0.35), (-0.75, 0.2)]
        return stroke(canvas, x, y, half, outline, fill=True) or True if value else None
    elif style == "dingbats":
        dingbat(canvas, x, y, half, "✔" if value else "✘")
    elif style == "icons":
        canvas.setFillColorRGB(*((0, 0.6, 0.2) if value else (0.8, 0, 0)))
        canvas.circle(x, y, 1.3 * half, stroke=0, fill=1)
        canvas.setStrokeGray(1)
        (tick if value else cross)(canvas, x, y, 0.55 * half)
    elif style == "pictures":
        image = picture(lambda c: (c.setLineWidth(2), (tick if value else cross)(c, 10, 10, 7)), (20, 20))
        canvas.drawImage(image, x - 1.2 * half, y - 1.2 * half, 2.4 * half, 2.4 * half)
    else:
        canvas.rect(x - 1.1 * half, y - 1.1 * half, 2.2 * half, 2.2 * half)
        if value and style == "box and tick":
            tick(canvas, x, y, 0.7 * half)
        elif value and style == "box and large tick":
            tick(canvas, x + 0.4 * half, y + 0.4 * half, 1.1 * half)
        elif value and style == "box and cross":
            cross(canvas, x, y, 1.1 * half)
        elif value and style == "box and dingbat":
            dingbat(canvas, x, y, 0.7 * half, "✓")
        elif value:
            canvas.setFontSize(2 * half)
            canvas.drawCentredString(x, y - 0.7 * half, "X")
    return value


STYLES = ("tick or blank", "tick or cross", "outlined tick", "dingbats", "icons", "pictures", "box and tick")
STYLES += ("box and cross", "box and dingbat", "box and letter", "box and large tick")


def ticked(seed, style, cols):
    sheet = MarkedTable(seed)
    truth = {col: [] for col in cols}
    for row in range(1, len(sheet.rows)):
        for col in cols:
            sheet.rows[row][col] = ""
            sheet.canvas.saveState()
            sheet.canvas.setLineWidth(sheet.random.uniform(0.6, 1.0))
            value = row == col or sheet.random.random() < 0.6
            truth[col].append(mark(sheet.canvas, *sheet.middle(row, col), 0.38 * sheet.size, style, value))
            sheet.canvas.restoreState()
    sheet.write()
    return sheet, truth


@pytest.mark.parametrize("seed", range(2 * len(SEEDS)))
def test_ticks_crosses_and_boxes_are_booleans(tmp_path, seed):
    sheet, truth = ticked(seed, STYLES[seed % len(STYLES)], [(1,), (2,), (3,), (2, 3), (1, 2, 3)][seed % 5])
    table = only_table(tmp_path, sheet.pdf(turn=90 if seed % 9 == 7 else 0))
    assert {col: column(table, col) for col in truth} == truth
    assert {table.columns[col].type for col in truth} == {"bool"}
    assert not any("?" in row for row in printed(table))


def test_a_column_of_ticks_stays_apart_from_the_words_after_it(tmp_path):
    sheet = MarkedTable(5)
    for row, line in enumerate(sheet.rows):
        y = sheet.baseline(row)
        for x, text in (
            (0, line[0]),
            (100, "" if row else "OK"),
            (128, "See file" if row else "Remark"),
            (200, line[3]),
        ):
            sheet.canvas.drawString(sheet.left + x, y, text)
        if row:
            tick(sheet.canvas, sheet.left + 106, y + 3, 3)
    assert set(column(only_table(tmp_path, sheet.pdf()), 1)) == {True}


@pytest.mark.parametrize("font", ["Wingdings", "Wingdings2"])
def test_a_symbol_font_that_is_not_embedded_is_read_by_its_codes(tmp_path, font):
    sheet = MarkedTable(0)
    truth = [row % 3 > 0 for row in range(1, len(sheet.rows))]
    for line in sheet.rows[1:]:
        line[2] = ""
    sheet.write()
    sheet.canvas.setFont("Times-Bold", sheet.size)
    for row, value in enumerate(truth, 1):
        sheet.canvas.drawString(
            sheet.middle(row, 2)[0], sheet.baseline(row), {"s": "¨þ", "2": "OP"}[font[-1]][value]
        )
    pdf = sheet.pdf()
    (xref,) = (entry[0] for entry in pdf[0].get_fonts() if entry[3] == "Times-Bold")
    pdf.xref_set_key(xref, "BaseFont", f"/{font}")
    assert column(only_table(tmp_path, pdf), 2) == truth


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_a_forms_check_boxes_are_booleans(tmp_path, seed):
    sheet = MarkedTable(seed)
    truth = [row % 3 > 0 for row in range(1, len(sheet.rows))]
    for row, value in enumerate(truth, 1):
        sheet.rows[row][2] = ""
        x, y = sheet.middle(row, 2)
        style = ("check", "cross", "circle")[seed]
        sheet.canvas.acroForm.checkbox(value, style, name=f"box{row}", x=x - 5, y=y - 5, size=10)
    sheet.write()
    assert column(only_table(tmp_path, sheet.pdf()), 2) == truth


@pytest.mark.parametrize("seed", SEEDS)
def test_other_ink_leaves_an_empty_cell_unresolved(tmp_path, seed):
    sheet = MarkedTable(seed)
    row, col = sheet.random.randrange(1, len(sheet.rows)), sheet.random.randint(1, 3)
    sheet.rows[row][col] = sheet.rows[row % 5 + 1][col] = ""
    sheet.write()
    canvas, (x, y), half = sheet.canvas, sheet.middle(row, col), 0.4 * sheet.size
    if seed % 5 == 0:
        canvas.circle(x, y, half, fill=1)
    elif seed % 5 == 1:
        stroke(canvas, x, y, half, [(-1, -1), (0, 1), (1, -1)], fill=True)
    elif seed % 5 == 2:
        canvas.bezier(x - 12, y - 3, x - 5, y + 14, x + 3, y - 14, x + 12, y + 3)
    elif seed % 5 == 3:
        canvas.setFillColorRGB(0.9, 0.6, 0)
        canvas.rect(x - half, y - half, 2 * half, 2 * half, stroke=0, fill=1)
    else:
        canvas.drawImage(
            picture(lambda c: c.wedge(2, 2, 18, 18, 20, 280, fill=1), (20, 20)), x - 5, y - 5, 10, 10
        )
    sheet.rows[row][col] = "?"
    assert printed(only_table(tmp_path, sheet.pdf())) == sheet.rows[1:]


def test_bullets_and_keys_are_no_values(tmp_path):
    def paint(canvas):
        for n, label in enumerate(("Exports", "Imports", "Balance")):
            canvas.rect(40, 200 - 15 * n, 7, 7)
            canvas.drawString(52, 200 - 15 * n, label)
            tick(canvas, 200, 203 - 15 * n, 3)
            canvas.drawString(207, 200 - 15 * n, "Done")

    assert set(texts(page_of(tmp_path, paint))) == {"Exports", "Imports", "Balance", "Done"}


def test_a_recipe_declares_a_column_of_booleans(tmp_path):
    sheet, truth = ticked(2, "box and tick", (2,))
    report = under_a_recipe(tmp_path, sheet, sheet.pdf(), ("int", "bool", "int"))
    assert report.route == "publish"
    assert list(report["items"]["b"]) == truth[2]
    assert [row.b for row in report.record.tables.items] == truth[2]
