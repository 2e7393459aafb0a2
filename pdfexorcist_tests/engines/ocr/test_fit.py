"""The ink must refuse the mistakes that engines share, and accept what is printed."""

import numpy as np
import pymupdf
import pytest

from pdfexorcist_assets.engines.ocr.fit import find_glyphs, fits
from pdfexorcist_assets.engines.ocr.scan_image import prepare_page
from pdfexorcist_tests.samples.scans import picture, scanned

FONTS = ["tiro", "helv", "cour", "tibo"]


def glyphs_of(text, font="helv", more=lambda page, end: None):
    page = pymupdf.open().new_page(width=200, height=40)
    page.insert_text((10, 24), "HEDGE BANK", fontname=font, fontsize=10)
    page.insert_text((110, 24), text, fontname=font, fontsize=10)
    more(page, 110 + pymupdf.get_text_length(text, font, 10))
    scan = prepare_page(np.asarray(scanned(picture(page), skew=0)), 200 / 72)
    return find_glyphs([crop for crop in scan.crops if crop.role == "text"][-1])


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize(
    ("printed", "misread"),
    [
        ("12.5", ["125", "12,5", "1.25", "12.55", "2.5"]),
        ("4,508", ["4.508", "4508", "4,50", "4,508."]),
        ("-73", ["73", "473", ".73"]),
        ("(310)", ["310", "(310", "-310"]),
        (".75", ["75", "0.75"]),
        ("$87.10", ["87.10", "$8710"]),
        ("46%", ["46", "4.6%"]),
        ("121", ["1211", "12", "-121"]),
    ],
)
def test_only_the_printed_figure_fits(font, printed, misread):
    glyphs = glyphs_of(printed, font)
    assert [text for text in (printed, *misread) if fits(text, glyphs)] == [printed]


def test_a_minus_that_touches_its_digit_must_be_read():
    glyphs = glyphs_of("60", more=lambda page, end: page.draw_line((107, 21), (111, 21), width=0.8))
    assert fits("-60", glyphs)
    assert not fits("60", glyphs)


def test_a_footnote_mark_that_touches_its_number_is_no_digit():
    glyphs = glyphs_of("48", more=lambda page, end: page.insert_text((end - 1.4, 20.4), "2", fontsize=6.2))
    assert not fits("482", glyphs)


def test_a_word_must_be_about_as_long_as_its_ink_and_end_as_it_does():
    glyphs = glyphs_of("Inc.")
    assert [text for text in ("Inc.", "Inc", "Inc,", "Incorporated.") if fits(text, glyphs)] == ["Inc."]


def test_a_digit_whose_hairlines_dropped_out_fits_but_two_ones_are_not_one():
    def slit(page, end):
        page.draw_line((end - 2.5, 15), (end - 2.5, 26), color=(1,), width=1.3)

    assert fits("60", glyphs_of("60", "tiro", slit))
    assert not fits("1", glyphs_of("11", "tiro"))
