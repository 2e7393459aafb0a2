import zlib

import pymupdf
import pytest
from reportlab.lib.colors import Color, black, white, yellow

from pdfexorcist_assets.core.arrange.cells import vote_words
from pdfexorcist_assets.pipeline.page import read_engine, read_page
from pdfexorcist_assets.store.cache import Cache
from pdfexorcist_tests.drawn_pages import drawn, page_of, picture, runner_for, sound, texts, unanimous

SECRET = "XQZJ"
SPOT = (98, 196, 40, 14)


def secret(canvas, **options):
    canvas.drawString(100, 200, SECRET, **options)


def box(canvas, colour, place=SPOT, alpha=1):
    canvas.saveState()
    canvas.setFillColor(colour, alpha=alpha)
    canvas.rect(*place, stroke=0, fill=1)
    canvas.restoreState()


def in_colour(colour, ground=None, alpha=1):
    def paint(canvas):
        if ground:
            box(canvas, ground)
        canvas.setFillColor(colour, alpha=alpha)
        secret(canvas)

    return paint


def under(cover):
    def paint(canvas):
        secret(canvas)
        cover(canvas)

    return paint


def clipped_to(*corners):
    def paint(canvas):
        path = canvas.beginPath()
        path.moveTo(*corners[0])
        for corner in corners[1:]:
            path.lineTo(*corner)
        path.close()
        canvas.clipPath(path, stroke=0)
        secret(canvas)

    return paint


def scribble(canvas):
    canvas.setLineWidth(2)
    canvas.lines([(98, y, 138, y) for y in range(196, 211)])


HIDINGS = {
    "render mode 3": lambda canvas: secret(canvas, mode=3),
    "clip-only render mode": lambda canvas: secret(canvas, mode=7),
    "transparent": in_colour(black, alpha=0),
    "nearly transparent": in_colour(black, alpha=0.01),
    "white": in_colour(white),
    "nearly white": in_colour(Color(0.99, 0.99, 0.99)),
    "black on black": in_colour(black, black),
    "yellow on yellow": in_colour(yellow, yellow),
    "under white": under(lambda canvas: box(canvas, white)),
    "under black": under(lambda canvas: box(canvas, black)),
    "under a box that leaves a sliver": under(lambda canvas: box(canvas, black, (98, 200.8, 40, 10))),
    "under a rounded box": under(lambda canvas: canvas.roundRect(*SPOT, 3, fill=1)),
    "under a scribble": under(scribble),
    "under a picture": under(lambda canvas: canvas.drawImage(picture(lambda _: None, (40, 14)), *SPOT)),
    "clipped": clipped_to((0, 0), (50, 0), (50, 50), (0, 50)),
    "clipped by a triangle": clipped_to((0, 0), (400, 0), (400, 300)),
    "off the page": lambda canvas: canvas.drawString(420, 200, SECRET),
    "a speck": lambda canvas: (canvas.setFontSize(0.3), secret(canvas)),
    "shrunk to fit": lambda canvas: (canvas.setFontSize(1.1), secret(canvas)),
}


def beside_a_number(paint, at=(40, 200)):
    def both(canvas):
        canvas.saveState()
        paint(canvas)
        canvas.restoreState()
        canvas.drawString(*at, "1,234")

    return both


@pytest.mark.parametrize("hiding", HIDINGS)
def test_hidden_text_reaches_no_page_reading_or_cache(tmp_path, hiding):
    runner = runner_for(tmp_path, beside_a_number(HIDINGS[hiding]), Cache(tmp_path / "cache"))
    page = read_page(runner, 1, lambda _: True)
    readings = [read_engine(runner, 1, name, lambda _: True) for name in ("ink", *runner.names("text"))]
    assert sound(page) == ["1,234"]
    assert not page.outvoted
    assert not set(SECRET) & set("".join(ballot.text for word in page.words for ballot in word.ballots))
    assert not set(SECRET) & set("".join(r.glyphs.text + "".join(t.text for t in r.tokens) for r in readings))
    stored = [zlib.decompress(path.read_bytes()) for path in tmp_path.glob("cache/*/*/*/*")]
    assert stored and not any(SECRET.encode() in entry for entry in stored)


@pytest.mark.parametrize("hiding", ["render mode 3", "white", "under white", "clipped by a triangle"])
def test_hidden_text_does_not_merge_with_a_number_on_the_same_spot(tmp_path, hiding):
    page = page_of(tmp_path, beside_a_number(HIDINGS[hiding], at=(100, 200)))
    assert texts(page) == unanimous(page) == ["1,234"]


def test_a_covered_number_gives_way_to_the_one_printed_over_it_and_the_cell_says_so(tmp_path):
    def paint(canvas):
        canvas.drawString(100, 200, "7,239")
        box(canvas, white)
        canvas.drawString(100, 200, "1,234")

    cell = vote_words(page_of(tmp_path, paint), [0], grid=0, row=0, col=0)
    assert (cell.text, cell.status) == ("1,234", "verified")
    assert [(ballot.text, ballot.note) for ballot in cell.ballots] == [
        ("1,234", ""),
        ("1,234", "hidden text removed"),
    ]


def test_text_that_is_covered_and_painted_again_counts_once(tmp_path):
    page = page_of(tmp_path, under(lambda canvas: (box(canvas, white), secret(canvas))))
    assert texts(page) == sound(page) == [SECRET]


def test_redacting_part_of_a_line_keeps_the_rest(tmp_path):
    def paint(canvas):
        canvas.drawString(100, 200, f"Paid {SECRET} today")
        box(canvas, black, (122, 196, 27, 14))

    assert sound(page_of(tmp_path, paint)) == ["Paid", "today"]


@pytest.mark.parametrize("kind", ["square", "block glyphs", "layer that is off"])
def test_annotations_block_glyphs_and_layers_can_hide_text(tmp_path, kind):
    pdf = pymupdf.open(stream=drawn(beside_a_number(secret if "layer" not in kind else lambda _: None)))
    page = pdf[0]
    if kind == "square":
        square = page.add_rect_annot((98, 88, 140, 106))
        square.set_colors(stroke=(0, 0, 0), fill=(0, 0, 0))
        square.update()
    elif kind == "block glyphs":
        for x in (97, 107, 117):
            page.insert_text((x, 102), "█", fontname="china-s", fontsize=18)
    else:
        page.insert_text((100, 100), SECRET, oc=pdf.add_ocg("draft", on=False))
    read = page_of(tmp_path, pdf.tobytes())
    assert [text for text in texts(read) if "█" not in text] == ["1,234"]
    assert SECRET not in repr(read)


SHOWINGS = {
    "under a tint": under(lambda canvas: box(canvas, black, alpha=0.4)),
    "under a highlight": under(lambda canvas: (canvas.setBlendMode("Multiply"), box(canvas, yellow))),
    "in a frame": under(lambda canvas: canvas.roundRect(*SPOT, 3)),
    "struck through": under(lambda canvas: canvas.line(98, 203, 138, 203)),
    "white on black": in_colour(white, black),
    "light grey": in_colour(Color(0.85, 0.85, 0.85)),
    "red on a green of the same lightness": in_colour(Color(1, 0, 0), Color(0, 0.508, 0)),
    "outlined": lambda canvas: secret(canvas, mode=1),
    "filled and outlined": lambda canvas: secret(canvas, mode=2),
    "tiny": lambda canvas: (canvas.setFontSize(2.5), secret(canvas)),
    "with its feet clipped": clipped_to((0, 201.5), (400, 201.5), (400, 300), (0, 300)),
}


@pytest.mark.parametrize("showing", SHOWINGS)
def test_text_that_shows_raises_no_alarm(tmp_path, showing):
    page = page_of(tmp_path, SHOWINGS[showing])
    assert sound(page) == [SECRET]
    assert not page.hidden


def cut_at(x, text, low=0):
    def paint(canvas):
        path = canvas.beginPath()
        path.rect(0, low, x, 300)
        canvas.clipPath(path, stroke=0)
        canvas.drawString(100, 200, text)

    return paint


def test_a_label_keeps_the_letter_in_which_it_is_cut(tmp_path):
    assert sound(page_of(tmp_path, cut_at(123.2, "Missingness items"))) == ["Missin"]


def test_a_word_that_lacks_only_its_last_letter_is_whole(tmp_path):
    (word,) = page_of(tmp_path, cut_at(123.2, "Missing items")).words
    assert (word.text, word.agreed, word.inked) == ("Missing", True, True)
    assert word.box.x1 < 129


def test_a_number_that_is_painted_in_a_slice_and_then_whole_is_verified(tmp_path):
    def paint(canvas):
        canvas.saveState()
        window = canvas.beginPath()
        window.rect(90, 204, 60, 10)
        canvas.clipPath(window, stroke=0)
        canvas.drawString(100, 200, "2772")
        canvas.restoreState()
        canvas.drawString(100, 200, "2772")

    assert sound(page_of(tmp_path, paint)) == ["2772"]


@pytest.mark.parametrize(("hidden", "read"), [("Team", ["Team"]), ("Tear", [])])
def test_a_hidden_word_is_printed_where_outlines_show_its_very_shapes(tmp_path, hidden, read):
    page = pymupdf.open(stream=drawn(lambda canvas: canvas.drawString(100, 200, "Team")))[0]
    pdf = pymupdf.open(stream=pymupdf.open("svg", page.get_svg_image().encode()).convert_to_pdf())
    pdf[0].insert_text((100, 100), hidden, fontsize=10, render_mode=3)
    pdf[0].insert_text((40, 30), "The heading of a page with ordinary text", fontsize=10)
    words = page_of(tmp_path, pdf.tobytes()).words
    assert [word.text for word in words if word.box.top > 50 and not word.from_pixels] == read


def test_a_number_that_is_cut_short_is_not_verified(tmp_path):
    cell = vote_words(page_of(tmp_path, cut_at(119.5, "1,234,567")), [0], grid=0, row=0, col=0)
    assert (cell.text, cell.status) == ("1,23", "unresolved")
    assert "cut off" in cell.reason


def test_a_number_with_a_digit_blacked_out_is_not_verified(tmp_path):
    page = page_of(tmp_path, lambda c: (c.drawString(100, 200, "1234"), box(c, black, (116.7, 196, 9, 14))))
    assert (texts(page), sound(page)) == (["123"], [])


def test_one_digit_may_be_corrected_in_place(tmp_path):
    def paint(canvas):
        canvas.drawString(100, 200, "1234")
        box(canvas, white, (116.7, 196, 9, 14))
        canvas.drawString(116.68, 200, "9")

    page = page_of(tmp_path, paint)
    cell = vote_words(page, range(len(page.words)), grid=0, row=0, col=0)
    assert (cell.text, cell.status) == ("1239", "verified")


def test_white_digits_that_only_pad_a_number_do_not_spoil_it(tmp_path):
    def paint(canvas):
        canvas.setFillColor(white)
        canvas.drawString(200, 200, "00")
        canvas.setFillColor(black)
        canvas.drawString(211.12, 200, "57")

    assert sound(page_of(tmp_path, paint)) == ["57"]


def test_a_number_with_its_feet_clipped_keeps_its_decimal_point(tmp_path):
    assert sound(page_of(tmp_path, cut_at(400, "12.5", low=201.5))) == ["12.5"]


def test_a_heading_clipped_above_and_below_keeps_every_digit(tmp_path):
    def paint(canvas):
        path = canvas.beginPath()
        path.rect(0, 201.5, 400, 9)
        canvas.clipPath(path, stroke=0)
        canvas.setFont("Times-Roman", 20)
        canvas.drawString(100, 200, "April 2019")

    assert sound(page_of(tmp_path, paint)) == ["April", "2019"]


def test_no_text_is_given_when_the_ink_witness_fails(tmp_path):
    runner = runner_for(tmp_path, beside_a_number(HIDINGS["white"]))
    runner.lost = {("ink", 1): "it crashed"}
    page = read_page(runner, 1, lambda _: True)
    assert not page.words
    assert "it crashed" in page.trouble
