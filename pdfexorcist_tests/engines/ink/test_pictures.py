import random

import pymupdf
import pytest
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader

from pdfexorcist_assets.core.arrange.cells import vote_words
from pdfexorcist_assets.pipeline.page import read_page
from pdfexorcist_tests.drawn_pages import (
    HEIGHT,
    ROWS,
    WIDTH,
    drawn,
    page_of,
    picture,
    runner_for,
    sound,
    table,
)

LETTER = (612, 792)
EVERY_TEXT = [text for row in ROWS for text in row]


def ink_of(tmp_path, source):
    return runner_for(tmp_path, source).read("ink", 1)


def in_a_report(paint):
    def page(canvas):
        for line in range(6):
            canvas.drawString(
                72, 720 - 14 * line, "These figures come from the returns of each district office."
            )
        canvas.translate(72, 250)
        paint(canvas)

    return drawn(page, LETTER)


def pasted(paint):
    return lambda canvas: canvas.drawImage(picture(paint), 0, 0, WIDTH, HEIGHT)


def patched_cell(canvas):
    table(canvas, skip=[(2, 1)])
    canvas.drawImage(picture(lambda c: c.drawString(2, 3, "856"), (30, 13), dpi=300), 128, 177, 30, 13)


def outlined(paint):
    svg = pymupdf.open(stream=drawn(paint))[0].get_svg_image(text_as_path=True)
    return pymupdf.open(stream=svg.encode(), filetype="svg").convert_to_pdf()


def test_a_picture_of_a_number_in_a_cell_is_read(tmp_path):
    page = page_of(tmp_path, patched_cell)
    assert sorted(sound(page)) == sorted(EVERY_TEXT)
    assert [word.text for word in page.words if word.from_pixels] == ["856"]


def test_a_number_drawn_as_outlines_among_text_is_read(tmp_path):
    pdf = pymupdf.open(stream=drawn(lambda canvas: table(canvas, skip=[(2, 1)])))
    pdf[0].show_pdf_page(pdf[0].rect, pymupdf.open(stream=outlined(lambda c: c.drawString(130, 180, "856"))))
    assert sorted(sound(page_of(tmp_path, pdf.tobytes()))) == sorted(EVERY_TEXT)


def test_a_small_table_drawn_as_outlines_is_read(tmp_path):
    assert sorted(sound(read_page(runner_for(tmp_path, outlined(table)), 1, lambda _: False))) == sorted(
        EVERY_TEXT
    )


def test_a_picture_in_a_cell_that_nobody_reads_is_not_a_blank(tmp_path):
    runner = runner_for(tmp_path, patched_cell)
    runner.lost = {(name, 1): "it crashed" for name in runner.names("ocr")}
    page = read_page(runner, 1, lambda _: True)
    pixels = [index for index, word in enumerate(page.words) if word.from_pixels]
    assert page.unread or vote_words(page, pixels, grid=0, row=0, col=0).status == "unresolved"


def test_a_picture_of_a_table_is_read_though_the_text_around_it_is_not_wanted(tmp_path):
    page = read_page(runner_for(tmp_path, in_a_report(pasted(table))), 1, lambda _: False)
    assert not page.scanned
    assert set(EVERY_TEXT) <= set(sound(page))


def ruled(canvas):
    canvas.setFillGray(0.2)
    canvas.rect(30, 214, 270, 20, fill=1)
    canvas.grid([30, 120, 210, 300], list(range(134, 235, 20)))
    table(canvas, skip=[(0, col) for col in range(3)])
    canvas.setFillGray(1)
    table(canvas, skip=[(row, col) for row in range(1, 5) for col in range(3)])


@pytest.mark.parametrize(
    "paint",
    [
        ruled,
        lambda canvas: (canvas.scale(0.7, 0.7), table(canvas)),
        lambda canvas: (canvas.translate(350, 0), canvas.rotate(90), table(canvas)),
        lambda canvas: (canvas.rotate(1), table(canvas)),
    ],
)
def test_ruled_small_sideways_and_skewed_pictures_of_tables_are_found(tmp_path, paint):
    assert len(ink_of(tmp_path, in_a_report(pasted(paint))).sight.patches) == 1


def chart(canvas):
    canvas.lines([(40, 40, 40, 260), (40, 40, 380, 40)])
    for step in range(6):
        canvas.drawRightString(35, 40 + 40 * step, str(20 * step))
        canvas.rect(60 + 50 * step, 40, 30, 30 + 33 * step, fill=1)
        canvas.drawString(62 + 50 * step, 25, str(2019 + step))


def photograph(canvas):
    noise = Image.frombytes("L", (100, 75), random.Random(1).randbytes(7500)).resize((800, 600))
    canvas.drawImage(ImageReader(noise.filter(ImageFilter.GaussianBlur(2))), 0, 0, WIDTH, HEIGHT)


def logo(canvas):
    canvas.drawImage(picture(lambda c: c.drawString(2, 3, "ACME Inc"), (50, 13)), 400, 500, 50, 13)


def icons(canvas):
    table(canvas)
    for y in (200, 180, 160):
        canvas.circle(165, y + 3, 3.5, fill=1)


@pytest.mark.parametrize("paint", [pasted(chart), photograph, logo, icons])
def test_charts_photographs_logos_and_icons_are_not_sent_to_ocr(tmp_path, paint):
    sight = ink_of(tmp_path, in_a_report(paint)).sight
    assert (sight.kind, sight.patches) == ("text", ())


def long_table(canvas):
    for shift in (70, -30, -130):
        canvas.saveState()
        canvas.translate(0, shift)
        table(canvas)
        canvas.restoreState()


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (lambda _: None, "blank"),
        (table, "text"),
        (pasted(table), "scan"),
        (lambda canvas: (pasted(long_table)(canvas), canvas.drawString(300, 10, "No. 0042")), "scan"),
        (lambda canvas: (photograph(canvas), table(canvas)), "text"),
        (outlined(long_table), "scan"),
    ],
    ids=["blank", "text", "scan", "stamped scan", "text on a background", "outlines"],
)
def test_a_page_is_text_a_scan_or_blank(tmp_path, source, kind):
    assert ink_of(tmp_path, source).sight.kind == kind


@pytest.mark.parametrize("burnt_in", [True, False])
def test_an_ocr_layer_loses_the_words_that_were_blacked_out(tmp_path, burnt_in):
    def black_out(canvas):
        canvas.rect(126, 176, 30, 14, fill=1)

    def paint(canvas):
        pasted(lambda c: (table(c), burnt_in and black_out(c)))(canvas)
        if not burnt_in:
            black_out(canvas)
        canvas.setFillAlpha(0)
        table(canvas)

    layer = [token.text for token in ink_of(tmp_path, paint).tokens]
    assert layer == [text for text in EVERY_TEXT if text != "856"]
