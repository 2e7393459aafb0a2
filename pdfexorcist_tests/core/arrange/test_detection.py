from dataclasses import replace

import pytest

from pdfexorcist_assets.core.arrange import arrange, detect
from pdfexorcist_assets.core.propose.screening import may_hold_table
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.page import Fill
from pdfexorcist_tests.core.arrange.sketches import (
    HEIGHT,
    PROSE,
    WIDTH,
    Sketch,
    only_layout,
    rows_of,
    slot_at,
    tables_of,
)

XS = [50, -170, -230]
ROWS = ["Area|Men|Women", "North|10|12", "South|7|9", "East|3|14", "West|22|5"]
OTHER = ["Area|Men|Women", "Ashby|1|2", "Dunby|6|8", "Elmby|30|41"]


def test_prose_title_and_page_number_stay_out():
    sketch = (
        Sketch().rows([50], PROSE, 40, 12).rows(XS, ROWS, 130).rows([50], PROSE, 215, 12).text(290, 820, "17")
    )
    assert tables_of(sketch) == [ROWS]


def test_prose_beside_a_table_stays_out():
    assert tables_of(Sketch().rows(XS, ROWS).rows([270], PROSE, 100, 14)) == [ROWS]


def test_stacked_tables_with_the_same_columns_are_two():
    assert tables_of(Sketch().rows(XS, ROWS).rows(XS, OTHER, 185)) == [ROWS, OTHER]


def test_tables_side_by_side_are_two():
    assert tables_of(Sketch().rows(XS, ROWS).rows([280, -400, -460], OTHER)) == [ROWS, OTHER]


def test_labels_beside_a_frame_are_its_first_column():
    sketch = Sketch().rows(XS, ROWS).across(130, 235, *range(89, 160, 14)).down(89, 159, 130, 180, 235)
    assert tables_of(sketch) == [ROWS]


def test_shading_alone_parts_the_cells():
    sketch = Sketch()
    sketch.setFillGray(0.9)
    for top, height in ((88, 15), (104, 27), (132, 15)):
        for x, width in ((45, 94), (140, 150)):
            sketch.rect(x, HEIGHT - top - height, width, height, stroke=0, fill=1)
    sketch.rows(
        [50, 145], ["Office|Duty", "Registry|Keeps Records", "|Issues Permits", "Treasury|Pays Bills"]
    )
    assert tables_of(sketch) == [
        ["Office|Duty", "Registry|Keeps Records Issues Permits", "Treasury|Pays Bills"]
    ]


@pytest.mark.parametrize(
    ("angle", "x", "y"), [(90, HEIGHT, 0), (180, WIDTH, 1.5 * HEIGHT), (270, -400, HEIGHT)]
)
def test_a_turned_table_is_read_its_own_way(angle, x, y):
    sketch = Sketch().text(290, 820, "17")
    sketch.translate(x, y)
    sketch.rotate(angle)
    sketch.rows(XS, ROWS)
    assert tables_of(sketch) == [ROWS]
    slot = slot_at(only_layout(sketch), 2, 1)
    assert slot.box.contains(*sketch.page().words[slot.words[0]].box.centre)


def bar_chart():
    sketch = Sketch().across(80, 380, *range(100, 201, 20)).down(100, 200, 80, 380)
    sketch.rows([-75, 385], [f"{n}|{n / 2:.0f}%" for n in range(100, -1, -20)], 103, 20, size=8)
    for n, height in enumerate((30, 72, 51, 88)):
        sketch.rect(110 + 70 * n, HEIGHT - 200, 25, height, stroke=0, fill=1)
        sketch.text(115 + 70 * n, 197 - height, str(height), size=8).text(
            112 + 70 * n, 212, str(2018 + n), size=8
        )
    return sketch


NO_TABLES = {
    "two columns of prose": lambda: Sketch().rows([50], PROSE * 2, 100, 12).rows([310], PROSE * 2, 100, 12),
    "a numbered list": lambda: Sketch().rows([50, 80], [f"{n}.|{line}" for n, line in enumerate(PROSE, 1)]),
    "footnotes": lambda: Sketch().rows([50, 80], [f"{n}|{line}" for n, line in enumerate(PROSE, 11)]),
    "contents": lambda: (
        Sketch()
        .text(50, 80, "Contents")
        .rows([50, 80, -400], ["1|Summary|3", "2|Methods|7", "3|Results|12", "4|Outlook|30"])
    ),
    "a bar chart": bar_chart,
    "a box of prose": lambda: (
        Sketch().rows([50], PROSE, 100, 12).across(45, 300, 88, 168).down(88, 168, 45, 300)
    ),
    "a running head and foot": lambda: Sketch().rows(
        [50, -540], ["Annual report|2021", "Chapter two|Page 14"], 30
    ),
}


@pytest.mark.parametrize("case", NO_TABLES)
def test_what_only_lines_up_is_no_table(case):
    assert tables_of(NO_TABLES[case]()) == []


def test_a_footnote_mark_goes_with_its_cell():
    sketch = Sketch().rows(XS, ROWS).text(170, 124, "2", size=6)
    sketch.words[-1] = replace(sketch.words[-1], role="note")
    assert tables_of(sketch)[0][2] == "South|7 2|9"


def test_text_inside_a_table_that_no_cell_claims_is_reported():
    sketch = Sketch().rows(XS, ROWS)
    sketch.translate(120, HEIGHT - 150)
    sketch.rotate(90)
    sketch.drawString(0, 0, "VOID")
    assert [sketch.words[n].text for n in only_layout(sketch).unclaimed] == ["VOID"]


def test_only_plain_prose_is_screened_out():
    assert may_hold_table(Sketch().rows(XS, ROWS).page())
    assert not may_hold_table(Sketch().rows([50], PROSE).page())


def test_a_region_of_one_row_is_a_table():
    page = Sketch().rows(XS, ROWS).page()
    layout = arrange(page, Region(Box(40, 104, 300, 118)))
    assert rows_of(page, layout) == ["North|10|12"]
    assert all(slot.placed for slot in layout.slots)
    assert detect(page)[0].box.height > layout.box.height


def test_drawn_dividers_are_the_only_columns():
    page = Sketch().rows(XS, ROWS).page()
    layout = arrange(page, Region(Box(40, 80, 300, 170), (100, 120, 185)))
    assert rows_of(page, layout)[:2] == ["Area||Men|Women", "North||10|12"]
    assert all(slot.placed for slot in layout.slots)


def test_an_empty_region_has_no_table():
    assert arrange(Sketch().rows(XS, ROWS).page(), Region(Box(300, 300, 400, 400))) is None


def test_codes_beside_descriptions_that_read_as_prose_stay_in_the_table():
    codes = ["23 05 93", "22 11 16", "26 51 00", "05 12 00", "07 54 23"]
    rows = [f"{codes[0]}|{PROSE[0]}|4|3,440.00", f"|{PROSE[1]}", f"|{PROSE[2]}"]
    rows += [f"{codes[1]}|{PROSE[3]}|125|71.25", *(f"{code}|Beams|8|646.80" for code in codes[2:])]
    (table,) = tables_of(Sketch().rows([50, 110, -420, -495], ["Code|Description|Count|Amount", *rows]))
    assert [row.split("|")[0] for row in table] == ["Code", *codes]


def test_bars_in_the_cells_of_a_full_grid_make_no_chart():
    sketch = Sketch().across(45, 250, *range(87, 178, 18)).down(87, 177, 45, 150, 250)
    rows = ["Area|Share", "North|12.5", "South|48.1", "East|30.2", "West|9.2"]
    page = sketch.rows([50, -245], rows, pitch=18).page()
    bars = [Box(152, 108 + 18 * n, 152 + length, 120 + 18 * n) for n, length in enumerate((25, 96, 60, 18))]
    page = replace(page, fills=tuple(Fill(box, 0xDDDDDD) for box in bars))
    assert [rows_of(page, layout) for layout in detect(page)] == [rows]


def test_the_edges_of_stacked_bars_make_no_grid():
    sketch, fills = Sketch(), []
    parts = [("Ashby", 20, 26), ("Belby", 26, 27), ("Dunby", 28, 37), ("Elby", 42, 14), ("Firby", 39, 12)]
    for n, (name, first, second) in enumerate(parts):
        top, joint, end = 108 + 18 * n, 103 + 1.8 * first, 103 + 1.8 * (first + second)
        middles = (103 + joint) / 2, (joint + end) / 2
        sketch.rows([-98, *(x - 4 for x in middles)], [f"{name}|{first}|{second}"], top + 7, size=7)
        fills += [
            Fill(Box(103, top, joint, top + 9), 0x99AACC),
            Fill(Box(joint, top, end, top + 9), 0xCCAA88),
        ]
    sketch.down(104, 194, 103, 211, 247, 283).across(57, 290, 96, 212).down(96, 212, 57, 290)
    assert detect(replace(sketch.page(), fills=tuple(fills))) == ()


def test_patches_of_grey_paper_in_a_sparse_table_are_no_bars():
    rows = ["Measure|Age 4|Age 5", "Colours|0.16|", "Letters||", "Spelling|0.15|", "Reading||0.11", "Sums||"]
    sketch = Sketch().across(45, 350, *range(87, 196, 18)).down(87, 195, 45, 200, 275, 350)
    page = sketch.rows([50, -270, -345], rows, pitch=18).page()
    grain = [Box(46, 108 + 18 * n, 46 + length, 120 + 18 * n) for n, length in enumerate((150, 96, 60, 120))]
    page = replace(page, fills=tuple(Fill(box, 0xEDEDED) for box in grain))
    assert [rows_of(page, layout) for layout in detect(page)] == [rows]


def test_tables_with_different_leading_part_where_they_share_the_fewest_lines():
    left = ["Year|Men|Women|Rural", *(f"{1995 + n}|{120 + 7 * n}|{340 - 9 * n}|{55 + n}" for n in range(16))]
    right = ["Year|Count", *(f"{1995 + n}|{16 + 3 * n}" for n in range(13))]
    sketch = Sketch()
    # Painted from the top, so that the order says nothing.
    lines = [(100 + 10 * n, [60, -135, -190, -250], row) for n, row in enumerate(left)]
    for y, xs, row in sorted(lines + [(104 + 14.3 * n, [330, -390], row) for n, row in enumerate(right)]):
        sketch.rows(xs, [row], y, size=8)
    assert sorted(tables_of(sketch)) == sorted([left, right])


def test_a_table_between_two_charts_is_no_part_of_them():
    tops = [60, 80, 100, 400, 420, 440]
    bars = [
        Box(45, top, 45 + length, top + 8)
        for top, length in zip(tops, (300, 90, 170, 40, 220, 130), strict=True)
    ]
    page = replace(Sketch().rows(XS, ROWS, y=220).page(), fills=tuple(Fill(box, 0) for box in bars))
    assert [rows_of(page, layout) for layout in detect(page)] == [ROWS]


def test_small_counts_that_fall_by_one_in_a_sparse_table_are_no_axis():
    counts = ["3||||3", "2|5|||7", "1||||1", "2||4||6", "1||||1", "1|||2|3"]
    rows = [
        "Cause|May|June|July|August|Total",
        *(f"Cause {k}|{c}" for k, c in zip("ABCDEF", counts, strict=True)),
    ]
    assert tables_of(Sketch().rows([50, -160, -210, -260, -310, -360], rows)) == [rows]


def test_frames_one_under_another_that_each_start_with_shaded_names_are_two_tables():
    panels = [["Roads|Parks|Ports", "14,201|1,013|999"], ["Rents|Fees|Fines", "769|736|388"]]
    sketch, fills = Sketch(), []
    for top, rows in zip((86, 140), panels, strict=True):
        sketch.rows([60, 160, 260], rows, top + 14, pitch=20).across(50, 350, top, top + 20, top + 40)
        sketch.down(top, top + 40, 50, 150, 250, 350)
        fills.append(Fill(Box(50, top, 350, top + 20), 0xCCCCCC))
    page = replace(sketch.page(), fills=tuple(fills))
    layouts = detect(page)
    assert [rows_of(page, layout) for layout in layouts] == panels
    assert not any(layout.structure.doubts for layout in layouts)


def test_a_shorter_table_close_beside_a_longer_one_is_apart_or_in_doubt():
    left = ["District|Cases", *(f"Ward {k}|{n}4" for n, k in enumerate("ABCDEFG", 1))]
    right = ["Party|Votes|Seats", "Green|1,204|3", "Labour|856|2", "Liberal|77|1"]
    page = Sketch().rows([50, -150], left).rows([170, -270, -320], right).page()
    layouts = detect(page)
    assert [rows_of(page, layout) for layout in layouts] == [left, right] or layouts[0].structure.doubts


def test_shades_of_uneven_width_behind_full_rows_make_no_chart():
    rows = ["Area|Paid|Due|Sold", "North|10|20|30", "South|11|21|31", "East|12|22|32", "West|13|23|33"]
    bars = (Fill(Box(150, 105 + 14 * n, 330 - 35 * n, 116 + 14 * n), 0x88AADD) for n in range(4))
    page = replace(Sketch().rows([50, -180, -210, -240], rows).page(), fills=tuple(bars))
    assert [rows_of(page, layout) for layout in detect(page)] == [rows]


def test_one_full_row_under_many_names_raises_no_doubt():
    rows = ["Quantity|Unit|Description|Rate|Amount", "2,465|SF|Gypsum board|4.10|10,106.50"]
    [layout] = detect(Sketch().rows([-100, 120, 170, -340, -420], rows).page())
    assert layout.header_rows == 1 and not layout.structure.doubts
