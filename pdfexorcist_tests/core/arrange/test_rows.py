import pytest

from pdfexorcist_tests.core.arrange.sketches import Sketch, only_layout, slot_at, tables_of

XS = [50, -260, -320]
HEADER = "Service|2020|2021"
JOINED = [HEADER, "Roads|1|2", "Water supply and drainage of land|3|4", "Parks|5|6"]


@pytest.mark.parametrize(
    "wrapped",
    [["Water supply and|3|4", "drainage of land"], ["Water supply and", "drainage of land|3|4"]],
    ids=["downward", "upward"],
)
def test_a_wrapped_label_is_one_cell(wrapped):
    assert tables_of(Sketch().rows(XS, [HEADER, "Roads|1|2", *wrapped, "Parks|5|6"], pitch=12)) == [JOINED]


def test_figures_centred_on_a_wrapped_label_share_its_row():
    sketch = (
        Sketch()
        .rows(XS, [HEADER, "Roads|1|2"])
        .rows(XS, ["Water supply and", "|3|4", "drainage of land"], 130, 6)
    )
    assert tables_of(sketch.rows(XS, ["Parks|5|6"], 158)) == [JOINED]


def test_tight_leading_joins_lines_that_begin_with_capitals():
    sketch = Sketch().rows(XS, [HEADER, "Roads|1|2", "Parks|5|6", "Office of the Chief|3|4"], pitch=17)
    sketch.text(50, 162, "Medical Officer").rows(XS, ["Ports|7|8"], 179)
    assert tables_of(sketch)[0][3:] == ["Office of the Chief Medical Officer|3|4", "Ports|7|8"]


def test_a_heading_among_the_rows_is_a_row():
    rows = [HEADER, "Current||", "Roads|1|2", "Parks|5|6", "Capital||", "Roads|3|4", "Parks|7|8"]
    assert tables_of(Sketch().rows(XS, rows, pitch=12)) == [rows]


def test_a_heading_centred_over_the_figures_spans_them():
    sketch = Sketch().rows([50, -260, -320, -380], ["Area|A|B|C", "North|11|22|33", "South|14|25|36"])
    sketch.text(268, 142, "Percent of the total").rows(
        [50, -260, -320, -380], ["North|44|47|48", "South|56|53|52"], 156
    )
    heading = slot_at(only_layout(sketch), 3, 1)
    assert (heading.col_span, len(heading.words)) == (3, 4)


def test_errors_in_brackets_under_their_estimates_stay_figures_of_their_own():
    rows = [HEADER, "Age|0.12|0.15", "|(0.03)|(0.04)", "Income|1.40|1.22", "|(0.51)|(0.47)"]
    assert tables_of(Sketch().rows(XS, rows, pitch=12)) == [rows]


def test_the_last_row_needs_no_closing_rule():
    rows = [HEADER, "Roads|1|2", "Parks|5|6", "Total|6|8"]
    sketch = Sketch().rows(XS, rows).across(45, 325, 89, 103, 117, 131).down(89, 131, 45, 200, 270, 325)
    assert tables_of(sketch) == [rows]


def test_rules_around_several_rows_do_not_join_them():
    rows = [HEADER, "Roads|1|2", "Parks|5|6", "Ports|3|4", "Total|9|12"]
    sketch = Sketch().rows(XS, rows).across(45, 325, 89, 103, 145, 160).down(89, 160, 45, 200, 270, 325)
    assert tables_of(sketch) == [rows]


def test_a_rule_that_stops_short_leaves_a_tall_cell():
    rows = ["Illness|Measure|Cases", "Asthma|Count|31", "|Share|6.3", "Injury|Count|7", "|Share|1.5"]
    sketch = (
        Sketch().rows([50, 130, -260], rows).across(45, 265, 89, 103, 131, 159).across(125, 265, 117, 145)
    )
    layout = only_layout(sketch.down(89, 159, 45, 125, 200, 265))
    assert [slot_at(layout, row, 0).row_span for row in (1, 3)] == [2, 2]


def test_paragraphs_between_horizontal_rules_are_cells():
    text = [
        "The office that collects the returns from each of",
        "the districts, checks them against the accounts and",
        "sends them on to the ministry before the end of",
        "the quarter in which they fall due for payment.",
    ]
    sketch = (
        Sketch()
        .rows([50, 150], ["Term|Meaning"], font="Helvetica-Bold")
        .across(45, 420, 88, 104, 160, 216, 272)
    )
    for y, term in ((117, "Registry"), (173, "Treasury"), (229, "Audit")):
        sketch.text(50, y, term).rows([150], text, y, 12)
    assert tables_of(sketch) == [
        ["Term|Meaning", *(f"{t}|{' '.join(text)}" for t in ("Registry", "Treasury", "Audit"))]
    ]


def test_an_unruled_text_table_is_parted_by_the_space_between_rows():
    sketch = (
        Sketch()
        .rows([50, 150, 330], ["Source|Coverage|Timing"], font="Helvetica-Bold")
        .across(45, 420, 88, 104, 200)
    )
    for y, name in ((117, "Census"), (148, "Survey"), (179, "Register")):
        sketch.rows(
            [50, 150, 330], [f"{name}|All households in the|Every year,", "|United Kingdom|in March"], y, 12
        )
    assert tables_of(sketch)[0][1:] == [
        f"{name}|All households in the United Kingdom|Every year, in March"
        for name in ("Census", "Survey", "Register")
    ]


def test_a_forms_total_line_is_no_row():
    rows = ["Code|Work|Qty|Rate|Amount", "A1|Concrete|2|10.00|20.00", "B2|Paint|3|5.00|15.00"]
    sketch = Sketch().rows([50, 100, -300, -370, -450], rows).rows([-360, -450], ["Total|35.00"], 148)
    assert tables_of(sketch) == [rows]


def test_one_wrapped_row_under_a_header_is_a_table():
    rows = [
        "Work|Qty|Rate|Amount",
        "Concrete for the slab as shown on Sheet|2|10.00|20.00",
        "A-206 in Area 4",
    ]
    assert tables_of(Sketch().rows([50, -300, -370, -450], rows, pitch=12))[0][1:] == [
        "Concrete for the slab as shown on Sheet A-206 in Area 4|2|10.00|20.00"
    ]


def test_a_year_under_its_month_is_one_label():
    sketch = Sketch().rows([50, -200, -280], ["Quarter|Paid|Owed"], font="Helvetica-Bold")
    for n, month in enumerate(("Mar", "Jun", "Sep", "Dec")):
        sketch.rows([50, -200, -280], [month, f"2011|{410 + n}|{75 + n}"], 118 + 28 * n, pitch=12)
    assert tables_of(sketch) == [
        ["Quarter|Paid|Owed", "Mar 2011|410|75", "Jun 2011|411|76", "Sep 2011|412|77", "Dec 2011|413|78"]
    ]


def test_a_range_that_breaks_at_its_dash_is_one_label():
    sketch = Sketch().rows([50, -200, -280], ["Age|Men|Women"], font="Helvetica-Bold")
    for n, (low, high) in enumerate([("10-", "14"), ("15-", "19"), ("20-", "24")]):
        y = 120 + 30 * n
        sketch.rows([50], [low, high], y, pitch=12).rows([-200, -280], [f"{410 + n}|{75 + n}"], y + 6)
    sketch.across(45, 285, 107, 137, 167, 197)
    assert tables_of(sketch) == [["Age|Men|Women", "10- 14|410|75", "15- 19|411|76", "20- 24|412|77"]]
