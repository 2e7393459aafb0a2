"""What is found in a picture before any engine looks at it."""

import numpy as np
import pytest

from pdfexorcist_assets.engines.ocr.scan_image import prepare_page
from pdfexorcist_tests.samples.scans import (
    RETURNS,
    cell_box,
    faxed,
    photographed,
    picture,
    scanned,
    table_page,
)

CELLS = len(RETURNS) * len(RETURNS[0])


def prepared(image):
    return prepare_page(np.asarray(image.convert("L")), 200 / 72)


@pytest.mark.parametrize("skew", [-9, -1.5, 0, 4])
def test_a_skewed_table_is_levelled(skew):
    scan = prepared(scanned(picture(table_page(RETURNS)), skew))
    assert np.degrees(np.arctan2(-scan.to_page.d, scan.to_page.a)) == pytest.approx(skew, abs=0.15)
    assert len(scan.crops) == 1 + CELLS


def test_a_photo_is_squared_up():
    scan = prepared(photographed(picture(table_page(RETURNS, ruled=True))))
    last = [crop for crop in scan.crops if crop.place.top > scan.crops[0].place.bottom][:CELLS]
    feet = np.array([crop.place.top + crop.baseline for crop in last]).reshape(len(RETURNS), -1)
    ends = np.array([crop.place.x1 for crop in last]).reshape(len(RETURNS), -1)[:, 1:]
    assert np.ptp(feet, axis=1).max() < 0.25 * last[0].cap
    assert np.ptp(ends, axis=0).max() < 0.4 * last[0].cap


def test_rules_are_reported_where_they_are_drawn_and_part_the_cells():
    scan = prepared(scanned(picture(table_page(RETURNS, ruled=True, pad=0.5)), skew=0))
    upright = sorted(rule.box.centre[0] for rule in scan.rules if not rule.horizontal)
    assert upright == pytest.approx([cell_box(0, col).x0 for col in range(6)], abs=0.8)
    assert sum(rule.horizontal for rule in scan.rules) == len(RETURNS) + 1
    assert len(scan.crops) == 1 + CELLS


def test_the_strokes_of_a_headline_are_no_rules():
    page = table_page(RETURNS, title="")
    page.insert_text((24, 34), "FREE ORDER TEETH", fontname="hebo", fontsize=22)
    assert prepared(scanned(picture(page))).rules == ()


@pytest.mark.parametrize("spoil", [scanned, lambda image: faxed(image, dither=True)])
def test_shaded_rows_are_fills_and_keep_their_text(spoil):
    scan = prepared(spoil(picture(table_page(RETURNS, fills={2: (0.85, 0), 4: (0.85, 0)}))))
    middles = [cell_box(row, 0).y0 + 8.5 for row in (2, 4)]
    assert sorted(fill.box.centre[1] for fill in scan.fills) == pytest.approx(middles, abs=2)
    assert len(scan.crops) == 1 + CELLS


def test_a_descender_that_touches_the_next_line_does_not_join_the_two():
    page = table_page([["", ""]] * 3, title="")
    for y in (50, 58.6):
        page.insert_text((24, y), "Digging highly edgy Highlights", fontname="helv", fontsize=10)
    page.draw_line((40.5, 51), (40.5, 54), width=0.9)
    assert len(prepared(scanned(picture(page), skew=0)).crops) == 2


def test_dust_between_the_columns_is_no_text():
    pixels = np.array(faxed(picture(table_page(RETURNS))).convert("L"))
    for y in range(130, 440, 23):
        pixels[y : y + 2, 285:287] = 0
    assert len(prepare_page(pixels, 200 / 72).crops) == 1 + CELLS


def test_what_is_left_of_light_shading_is_no_text():
    pixels = np.array(faxed(picture(table_page(RETURNS))).convert("L"))
    screen = np.mgrid[70:870:8, 218:262:8].reshape(2, -1).T
    for x, y in np.random.default_rng(0).permutation(screen)[:260]:
        pixels[y : y + 2, x : x + 2] = 0
    assert len(prepare_page(pixels, 200 / 72).crops) == 1 + CELLS


def test_a_glyph_that_has_broken_across_is_one_crop():
    page = table_page([["Alder Creek", "2", "987"], ["Birch Hollow", "356", "412"]])
    box = cell_box(0, 1)
    page.draw_rect((box.x0, box.y1 - 7, box.x1, box.y1 - 6), color=None, fill=(1,))
    assert len(prepared(scanned(picture(page), skew=0)).crops) == 1 + 6


def test_the_crumbs_of_a_worn_rule_are_no_dashes():
    page, y = table_page(RETURNS), cell_box(2, 0).y1
    page.draw_line((24, y), (200, y), width=0.5)
    page.draw_line((200, y), (310, y), width=0.5, dashes="[3 2.5] 0")
    assert len(prepared(scanned(picture(page), skew=0)).crops) == 1 + CELLS
