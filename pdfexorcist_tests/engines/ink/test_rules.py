import pytest
from reportlab.lib.colors import black, red, white

from pdfexorcist_tests.drawn_pages import page_of, sound


def marked(mark, turn=0):
    def paint(canvas):
        canvas.translate(200, 150)
        canvas.rotate(turn)
        canvas.drawString(0, 0, "512")
        canvas.setLineWidth(0.7)
        mark(canvas)

    return paint


def minus(canvas):
    canvas.line(-6, 3.2, -1.2, 3.2)


@pytest.mark.parametrize("turn", [0, 90, 270])
@pytest.mark.parametrize("mark", [minus, lambda canvas: canvas.rect(-5, 3, 4, 0.7, stroke=0, fill=1)])
def test_a_short_line_before_a_number_is_its_minus_sign(tmp_path, mark, turn):
    page = page_of(tmp_path, marked(mark, turn))
    assert sound(page) == ["-512"]
    assert [(b.text, "ink" in b.engines) for b in page.words[0].ballots] == [("-512", True), ("512", False)]
    assert not page.rules


def test_a_minus_sign_may_stand_near_the_border_of_its_cell(tmp_path):
    assert sound(page_of(tmp_path, marked(lambda c: (minus(c), c.rect(-8, -4, 40, 15))))) == ["-512"]


NOT_SIGNS = {
    "the tick of an axis": lambda canvas: (minus(canvas), canvas.line(-6, -50, -6, 50)),
    "a plus": lambda canvas: (minus(canvas), canvas.line(-3.6, 0.8, -3.6, 5.6)),
    "the last of many dashes": lambda canvas: canvas.lines([(x, 3.2, x + 4, 3.2) for x in range(-47, -4, 6)]),
    "a rule": lambda canvas: canvas.line(-60, 3.2, -1, 3.2),
    "an underscore": lambda canvas: canvas.line(-6, -1, -1, -1),
    "a white line": lambda canvas: (canvas.setStrokeColor(white), minus(canvas)),
    "a chart's key": lambda canvas: (canvas.setStrokeColor(red), minus(canvas)),
}


@pytest.mark.parametrize("mark", NOT_SIGNS)
def test_other_lines_are_no_minus_signs(tmp_path, mark):
    assert sound(page_of(tmp_path, marked(NOT_SIGNS[mark]))) == ["512"]


def test_a_drawn_decimal_point_is_part_of_its_number(tmp_path):
    def paint(canvas):
        canvas.drawString(100, 200, "12")
        canvas.circle(112.5, 200.6, 0.6, stroke=0, fill=1)
        canvas.drawString(113.9, 200, "50")

    assert sound(page_of(tmp_path, paint)) == ["12.50"]


def test_a_rule_ends_where_a_spanning_header_is_painted_over_it(tmp_path):
    def paint(canvas):
        canvas.line(200, 50, 200, 250)
        canvas.setFillGray(0.9)
        canvas.rect(100, 235, 200, 15, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.drawString(40, 100, "512")

    [rule] = page_of(tmp_path, paint).rules
    assert (rule.box.top, rule.box.bottom) == pytest.approx((65, 250), abs=1)


def test_only_rules_and_fills_that_show_are_kept(tmp_path):
    def paint(canvas):
        canvas.drawString(20, 280, "Title")
        canvas.line(20, 250, 200, 250)
        canvas.rect(20, 229.8, 180, 0.4, stroke=0, fill=1)
        canvas.line(20, 200, 200, 200)
        canvas.rect(20, 185, 180, 8, stroke=0, fill=1)
        canvas.setFillColor(white)
        canvas.rect(10, 180, 300, 30, stroke=0, fill=1)
        canvas.setFillColor(black)
        canvas.rect(20, 40, 180, 40, stroke=0, fill=1)
        canvas.setStrokeColor(white)
        canvas.lines([(20, 150, 200, 150), (20, 60, 200, 60)])

    page = page_of(tmp_path, paint)
    assert [round(rule.box.centre[1]) for rule in page.rules] == [50, 70, 240]
    assert [fill.box.top for fill in page.fills if fill.colour == 0] == [220]


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(("dash", "size", "rise"), [("_", 10, 4.2), ("–", 7, 3)])
def test_a_raised_dash_that_is_painted_after_its_number_is_its_minus_sign(tmp_path, dash, size, rise, turn):
    def mark(canvas):
        canvas.setFontSize(size)
        canvas.drawRightString(-0.5, rise, dash)

    assert sound(page_of(tmp_path, marked(mark, turn))) == ["-512"]


def test_a_number_in_drawn_brackets_is_not_verified_without_them(tmp_path):
    def mark(canvas):
        canvas.bezier(-0.5, -2, -3, 0, -3, 5.5, -0.5, 7.5)
        canvas.bezier(17, -2, 19.5, 0, 19.5, 5.5, 17, 7.5)

    assert sound(page_of(tmp_path, marked(mark))) == []
