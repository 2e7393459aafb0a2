import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.runs import make_line, make_run
from pdfexorcist_tests.core.arrange.sketches import (
    HEIGHT,
    WIDTH,
    Sketch,
    only_layout,
    rows_of,
    slot_at,
    tables_of,
)

XS = [50, -200, -260, -320, -380]
BODY = ["North|10.5|20.5|30.5|40.5", "South|11.5|21.5|31.5|41.5", "East|12.5|22.5|32.5|42.5"]


def spans(layout):
    return [
        (s.row, s.col, s.row_span, s.col_span) for s in layout.slots if s.words and s.row < layout.header_rows
    ]


@pytest.mark.parametrize("underlined", [False, True])
def test_a_name_over_two_columns_spans_them(underlined):
    sketch = Sketch().rows([208, 321], ["Men|Women"], 86).rows(XS, ["Area|Paid|Due|Sold|Kept", *BODY])
    if underlined:
        sketch.across(175, 260, 90).across(295, 380, 90)
    assert spans(only_layout(sketch))[:3] == [(0, 0, 2, 1), (0, 1, 1, 2), (0, 3, 1, 2)]


def test_repeated_names_show_the_reach_of_a_name_set_to_one_side():
    sketch = Sketch().rows([178, 298], ["2020|2021"], 86).rows(XS, ["Area|Paid|Due|Paid|Due", *BODY])
    assert spans(only_layout(sketch))[1:3] == [(0, 1, 1, 2), (0, 3, 1, 2)]


def test_the_lines_of_a_wrapped_name_are_one_cell():
    sketch = (
        Sketch().rows(XS, ["|Cost per||Staff in|", "Area|head|Rate|post|Total"], 88, 12).rows(XS, BODY, 116)
    )
    assert tables_of(sketch)[0][0] == "Area|Cost per head|Rate|Staff in post|Total"


@pytest.mark.parametrize(
    "names", ["Area|2018|2019|2020|2021", "Area|0-4|5-14|15-64|65+", "Area|10%|25%|50%|90%", "|5|10|20|40"]
)
def test_figures_above_the_rule_name_columns(names):
    layout = only_layout(Sketch().rows(XS, [names, *BODY]).across(45, 385, 88, 104, 147))
    assert layout.header_rows == 1


def test_the_numbers_of_the_columns_are_a_level_of_the_header():
    layout = only_layout(Sketch().rows(XS, ["Area|Paid|Due|Sold|Kept", "(1)|(2)|(3)|(4)|(5)", *BODY]))
    assert layout.header_rows == 2


@pytest.mark.parametrize(
    "rows",
    [BODY, [f"AB-{n}01|Open|Rail|Ashby|North" for n in range(1, 6)], ["All|1|2|3|6", *BODY]],
    ids=["figures", "text", "counting"],
)
def test_a_continued_table_has_no_header(rows):
    assert only_layout(Sketch().rows(XS, rows)).header_rows == 0


def test_vertical_names_head_their_columns():
    sketch = Sketch()
    for x, lines in (
        (192, ["Total votes"]),
        (246, ["Votes cast", "by post"]),
        (312, ["Spoilt"]),
        (372, ["Blank"]),
    ):
        for n, line in enumerate(lines):
            sketch.saveState()
            sketch.translate(x + 11 * n, HEIGHT - 100)
            sketch.rotate(90)
            sketch.drawString(0, 0, line)
            sketch.restoreState()
    assert tables_of(sketch.rows(XS, BODY, 116))[0][0] == "|Total votes|Votes cast by post|Spoilt|Blank"


def test_title_and_notes_inside_the_frame_are_no_rows():
    rows = ["Area|Paid|Due|Sold|Kept", *BODY]
    sketch = Sketch().text(50, 82, "Table 4. Rents by area").rows(XS, rows).text(50, 157, "Source: returns.")
    sketch.across(45, 385, 70, 89, 103, 117, 131, 145, 163).down(70, 163, 45, 385).down(
        89, 145, 150, 205, 265, 325
    )
    layout = only_layout(sketch)
    assert rows_of(sketch.page(), layout) == rows
    assert (layout.caption, layout.notes) == ("Table 4. Rents by area", "Source: returns.")


def test_a_note_of_units_belongs_to_the_caption():
    sketch = Sketch().text(50, 68, "Table 4. Rents").text(-380, 82, "(in thousands)")
    layout = only_layout(sketch.rows(XS, ["Area|Paid|Due|Sold|Kept", *BODY]).across(45, 385, 88, 104, 147))
    assert layout.caption == "Table 4. Rents (in thousands)"
    assert slot_at(layout, 0, 4).row_span == layout.header_rows == 1


@pytest.mark.parametrize(("text", "data"), [("4 153 841 3 904 305", True), ("2019 2020 2021", False)])
def test_thousands_that_ran_together_are_a_row_of_data(text, data):
    page = Sketch().rows([50, 150], [f"Total|{text}"]).page()
    line = make_line([make_run(page.words, [0]), make_run(page.words, range(1, len(page.words)))])
    assert holds_data(line) == data


def test_the_first_rows_of_a_table_painted_column_by_column_are_no_part_of_its_names():
    rows = [
        "|Share|Paid",
        "Roads|18.58|37.11",
        "Fishing|76.75|48.17",
        "Police|41.13|3.27",
        "Water|6.83|16.00",
    ]
    sketch = Sketch()
    for x, column in zip([50, -200, -280], zip(*(row.split("|") for row in rows), strict=True), strict=True):
        sketch.rows([x], column)
    assert tables_of(sketch) == [rows]
    assert only_layout(sketch).header_rows == 1


@pytest.mark.parametrize("middle", [215, WIDTH / 2])
def test_a_title_in_the_middle_of_the_table_or_the_page_names_no_column(middle):
    rows, title = ["Area|Paid|Due|Sold|Kept", *BODY], "Rents of the year"
    sketch = (
        Sketch().text(middle - stringWidth(title, "Helvetica", 11) / 2, 87.5, title, size=11).rows(XS, rows)
    )
    layout = only_layout(sketch)
    assert (rows_of(sketch.page(), layout), layout.caption) == (rows, title)


def test_a_wrapped_name_of_the_labels_takes_no_columns_from_a_name_half_a_line_higher():
    sketch = Sketch().rows([50], ["Age", "group"], 80, pitch=10).rows([208, 321], ["Men|Women"], 85)
    sketch.rows(XS, ["(years)|Paid|Due|Paid|Due", *BODY]).across(175, 260, 89).across(295, 380, 89)
    layout = only_layout(sketch.across(45, 385, 70, 104, 147))
    assert spans(layout)[:3] == [(0, 0, 2, 1), (0, 1, 1, 2), (0, 3, 1, 2)]


def test_the_last_line_of_the_longest_name_spans_none_of_its_shorter_neighbours():
    names = ["Area|Paid|Due|Sold|Kept", "|in|to|by|for", "||state||", "1|2|3|4|5"]
    sketch = Sketch().rows(XS, names[:3], 60, pitch=11).rows(XS, [names[3], *BODY])
    rows = rows_of(sketch.page(), only_layout(sketch.across(45, 385, 48, 88, 104, 147)))
    assert rows[:2] == ["Area|Paid in|Due to state|Sold by|Kept for", names[3]]


def test_typed_names_of_two_words_part_at_a_single_space():
    [rows] = tables_of(
        Sketch().typed(
            """
         Total  Change Since Change Since  Design  Percent
Prison   Count   Last Month   Last Year   Capacity Occupied
Avenal   4,165         -293         +931     2,920    142.6
Folsom   2,310          -36         +588     2,066    111.8
Solano   3,834          -57       +1,343     2,610    146.9
"""
        )
    )
    assert rows[0].split("|")[2:4] == ["Change Since Last Month", "Change Since Last Year"]


def test_a_name_that_stands_alone_and_under_groups_raises_no_doubt():
    sketch = (
        Sketch()
        .rows([268], ["Rented"], 86)
        .across(235, 320, 90)
        .rows([390], ["Sold"], 86)
        .across(355, 440, 90)
    )
    rows = ["Area|Flats|Flats|Houses|Flats|Houses", *(f"{row}|5{n}.5" for n, row in enumerate(BODY))]
    assert not only_layout(sketch.rows([*XS, -440], rows)).structure.doubts


def test_lines_in_display_type_are_a_title_even_inside_the_frame():
    rows = ["Area|Paid|Due|Sold|Kept", *BODY]
    sketch = Sketch().text(190, 64, "Rents", size=20).text(170, 84, "May 2020", size=18).rows(XS, rows)
    sketch.across(45, 385, 42, 104, 147).across(150, 325, 89).down(42, 147, 45, 385)
    layout = only_layout(sketch.down(89, 147, 150, 205, 265, 325))
    assert rows_of(sketch.page(), layout) == rows and "May 2020" in layout.caption


def test_a_line_that_is_flush_with_the_name_below_does_not_span_the_columns_around_it():
    xs, body = (
        [50, 150, 250, 310, 420],
        [f"Site {k}|Road {k}|Open|Ward {k}|{n}.5" for n, k in enumerate("ABCD")],
    )
    sketch = Sketch().text(250, 82, "Contract").rows(xs, ["Site|Premises|state|District|Share", *body])
    assert rows_of(sketch.page(), only_layout(sketch))[0] == "Site|Premises|Contract state|District|Share"
