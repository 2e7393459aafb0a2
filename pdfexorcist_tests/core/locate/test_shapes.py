"""Shapes as layout may deliver them, what only resembles them, and what holds the document."""

from dataclasses import replace
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.conform.infer import infer
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_tests.samples.grids import changed, grid


def read(*grids):
    tables, problems = infer(grids)
    assert not problems
    return [[list(row.values) for row in table.rows] for table in tables]


def held(*grids):
    (problem,) = infer(grids)[1]
    assert problem.blocking
    return problem.message


def test_a_wide_grid_with_its_header_twice_is_one_list():
    wide = grid("Town | N | Town | N\nElm | 5 | Ash | 7\nFir | 6 | Oak | 8\nYew | 2 | |")
    assert read(wide) == [[["Elm", 5], ["Fir", 6], ["Yew", 2], ["Ash", 7], ["Oak", 8]]]


def test_a_list_that_is_in_order_only_across_is_read_across():
    wide = grid("No | Name | No | Name\n1 | Elm | 2 | Ash\n3 | Fir | 4 | Oak\n5 | Yew | 6 | Box")
    assert [row[0] for row in read(wide)[0]] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "rows",
    [
        "Item | Sum | Item | Sum\nRent | 5 | Sales | 7\nPay | 6 | Fees | 4\nTotal | 11 | Total | 11",
        "Town | N | Town | N\nElm | 5 | Fir | 7\nFir | 6 | Oak | 8\nOak | 2 | Elm | 9",
        "Yes | No | Yes | No\n51 | 5 | 13 | 7\n12 | 6 | 70 | 8\n33 | 2 | 41 | 9",
    ],
    ids=["two sides of an account", "two views of the same things", "figures"],
)
def test_other_tables_that_repeat_their_header_stay_wide(rows):
    assert len(read(grid(rows))[0][0]) == 4


def test_a_cell_across_two_blocks_holds_the_list():
    wide = grid("Town | N | Town | N\nElm | 5 | Ash | 7\nFir | 6 Oak | < | 8\nYew | 2 | Box | 1")
    assert '"6 Oak" lies across two' in held(wide)


LEFT = grid("Port | 2020 | 2021\nElm | 51 | 6\nFir | 7 | 8\nOak | 19 | 3", caption="Table 1. Cargo")


def test_further_columns_are_paired_by_label_in_any_order():
    right = grid("Port | 2022 | 2023\nOak | 1 | 2\nElm | 3 | 4\nFir | 5 | 6", page=2)
    assert read(LEFT, right) == [[["Elm", 51, 6, 3, 4], ["Fir", 7, 8, 5, 6], ["Oak", 19, 3, 1, 2]]]


def test_pairs_of_pages_go_on_from_each_other():
    pages = [
        grid(f"Port | {year} | {year + 1}\n{a} | 31 | 2\n{b} | 5 | 44", page=page)
        for page, (year, a, b) in enumerate(
            [(2020, "Elm", "Fir"), (2022, "Elm", "Fir"), (2020, "Oak", "Yew"), (2022, "Oak", "Yew")], 1
        )
    ]
    assert [(len(table), len(table[0])) for table in read(*pages)] == [(4, 5)]


def test_the_same_labels_under_another_title_or_banner_are_another_table():
    rows = "Elm | 1 | 2\nFir | 5 | 6\nOak | 3 | 4"
    assert len(read(LEFT, grid(f"Port | 2022 | 2023\n{rows}", page=2, caption="Table 2. Ships"))) == 2
    series = (
        grid(f"Port | {month} | <\n | In | Out\n{rows}", index=index, header_rows=2)
        for index, month in enumerate(["May", "June"])
    )
    assert len(read(*series)) == 2


def test_further_columns_whose_rows_cannot_be_paired_hold_the_document():
    rows = "Port | 2022 | 2023\nElm | 1 | 2\nFir | 5 | 6\nOak | 3 | 4\nYew | 9 | 9"
    assert 'cannot be paired, from "Yew" on' in held(LEFT, grid(rows, page=2, caption="Table 1 (continued)"))
    facing = grid("Rye | Oats\n17 | 2\n5 | 6\n31 | 4\n8 | 8", page=2)
    assert "their rows number 4 and 3" in held(LEFT, facing)


RECORDS = """
    Owner | Permit | Fee
    Address | Issued | Surcharge
    Alder | P-4274 | 673.54
    56 Mill Road | 2025-04-13 | 5.23
    Birch | P-6845 | 555.19
    72 Mill Road | 2025-04-14 | 4.54
    Cedar | P-9822 | 719.93
    The Lodge | 2025-04-15 |
"""


@pytest.mark.parametrize("header_rows", [1, 2])
def test_a_record_may_lack_a_line_or_a_value(header_rows):
    (rows,) = read(grid(RECORDS + "Elm | P-1 | 2.50\nTotal | | 1,951.16\n | | 9.77", header_rows=header_rows))
    assert [(row[0], row[3], row[5]) for row in rows[2:]] == [
        ("Cedar", "The Lodge", None),
        ("Elm", None, None),
        ("Total", None, Decimal("9.77")),
    ]


def test_a_line_that_fits_no_record_holds_the_document():
    rows = RECORDS + "9 Elm Way | 2025-04-16 | 1.10\nElm | P-1 | 2.50\n1 Elm Way | 2025-04-17 | 1.10"
    assert 'the one at "9 Elm Way 2025-04-16 1.10" does not fit' in held(grid(rows, header_rows=2))


@pytest.mark.parametrize(
    "rows",
    [
        "Term | Old | New\n | fit | model\nAge | 5 | 7\n | (1) | (2)\nSex | 15 | 17\n | (3) | (4)",
        "Area|Sex|New|Open\n||Cases|Files\nElm|M|1|2\n|F|3|4\nFir|M|5|6\n|F|7|8",
    ],
    ids=["estimates over their errors", "two rows in each group"],
)
def test_rows_that_alternate_under_a_wrapped_header_stay_rows(rows):
    assert len(read(grid(rows, header_rows=2))[0]) == 4


@pytest.mark.parametrize(
    ("header", "first", "second", "amounts"),
    [
        ("Amount | <", "1,204 | 05", "- | 50", ["1204.05", "0.50"]),
        ("Betrag | Ct.", "1.204 | 05", "(7 | 50)", ["1204.05", "-7.50"]),
        ("Whole | Part", "12 | 75", "3 | 50\nTotal | 16 | 25", ["12.75", "3.50", "16.25"]),
        ("£ | p", "12 | -", "3 | 25\nYew | 4 | 10", ["12", "3.25", "4.10"]),
    ],
)
def test_cents_join_their_amount(header, first, second, amounts):
    (rows,) = read(grid(f"Fund | {header}\nElm | {first}\nFir | {second}"))
    assert [row[1:] for row in rows] == [[Decimal(amount)] for amount in amounts]


def test_a_price_in_cents_is_no_part_of_a_quantity():
    assert read(grid("Item | Quantity | Cents\nElm | 12 | 45\nFir | 3 | 99")) == [
        [["Elm", 12, 45], ["Fir", 3, 99]]
    ]


def test_cents_that_are_no_cents_hold_the_document():
    rows = "Fund | $ | Cts.\nElm | 12 | 45\nFir | 3 | 99\nOak | 7 | 10\nYew | 4 | 125"
    assert '"4 125" is no amount' in held(grid(rows))


GROUPS = "Area | Level | N\nElm | Low | 11\n | High | 25\nFir | Low | 37\n | High | 43"


def test_a_group_goes_on_overleaf_and_a_grand_total_is_in_none():
    (rows,) = read(grid(GROUPS), grid("Area | Level | N\n | Adult | 5\n | Total | 121", page=2))
    assert [row[0] for row in rows] == ["Elm", "Elm", "Fir", "Fir", "Fir", None]


def test_a_row_with_few_figures_is_still_of_its_group():
    rows = "Elm | Low | 6/25 | 3/9 | 1/2 | 4/5\n | High | 2/7 | 1/8 | 3/4 | 5/6\n | Mid | 3/92 | | |\n"
    (found,) = read(grid("Area | Level | A | B | C | D\n" + rows + rows.replace("Elm", "Fir")))
    assert [row[0] for row in found] == ["Elm"] * 3 + ["Fir"] * 3


def test_nested_labels_and_one_that_wraps_are_given_to_their_rows():
    rows = "Year | Area | Sex | N\n2020 | Isle of | M | 11\n | Wight | F | 25\n | Fir | M | 3\n | | F | 41\n"
    (found,) = read(grid(rows + "2021 | Oak | M | 7\n | | F | 19"))
    assert [row[:2] for row in found[::2]] == [row[:2] for row in found[1::2]]
    assert [row[:2] for row in found[::2]] == [[2020, "Isle of Wight"], [2020, "Fir"], [2021, "Oak"]]


@pytest.mark.parametrize(
    "source",
    [
        grid("Code | Item | N\nA1 | Sand | 1\n | Lime | 25\nB7 | Clay | 3\nC2 | Marl | 4"),
        grid("Area | Site | N\nElm | A | 1\nElm | B | 25\n | C | 3\nFir | D | 4\n | E | 9"),
        grid("Paid | Name | N\n2025-01-05 | A | 1\n2025-01-09 | B | 25\n | C | 3\n | D | 9"),
    ],
    ids=["one missing code", "a label that is printed again", "dates not yet known"],
)
def test_a_blank_that_is_no_repeat_stays_blank(source):
    assert [not row[0] for row in read(source)[0]] == [not row[0].text for row in source.matrix()[1:]]


def test_a_struck_label_is_not_replaced_by_the_one_above():
    source = changed(grid(GROUPS + "\n | Low | 5\n | High | 9"), 5, 0, struck="Oak")
    assert [row[0] for row in read(source)[0]] == ["Elm", "Elm", "Fir", "Fir", None, None]


def test_labels_whose_groups_cannot_be_told_hold_the_document():
    rows = "Area | Site | N\n | A | 11\n | B | 2\nElm | C | 35\n | D | 4\nFir | E | 59\n | F | 6\n | G | 1"
    assert '"Elm" seems to label a group of rows' in held(grid(rows))


def test_a_page_without_a_table_amid_a_long_one_holds_the_document():
    pages = [grid(f"Item | N\nA{page} | 1\nB{page} | 2", page=page) for page in (1, 2, 4, 5)]
    assert held(*pages).startswith("Page 3: no table was found")


def test_blocks_side_by_side_are_one_list_unless_each_has_a_title():
    left = grid("Town | N\nElm | 5\nFir | 6", box=Box(0, 50, 200, 90))
    right = grid("Town | N\nAsh | 7\nOak | 8", index=1, box=Box(220, 50, 420, 90), caption="Table 2. South")
    assert len(read(left, right)) == 1
    assert len(read(replace(left, caption="Table 1. North"), right)) == 2
