from datetime import date
from decimal import Decimal

import pytest

from pdfexorcist_tests.core.locate.fields.forms import box, page, read

PROJECT = 'project = "text"'
GROSS = 'gross = { label = { row = "Totals", column = "Gross Amount" }, type = "money" }'


@pytest.mark.parametrize(
    "things",
    [
        [(50, 50, "Project: North Depot")],
        [(50, 50, "PROJECT :"), (150, 50, "North Depot")],
        [(50, 50, "Project:North Depot")],
        [(50, 50, "Project: North Depot"), (200, 50, "Owner: The City")],
        [(50, 50, "Project", True), (89, 50, "North Depot")],
        [
            (50, 50, "Project"),
            (150, 50, "North Depot"),
            (50, 64, "Permit"),
            (150, 64, "A-17"),
            (50, 78, "Due"),
            (150, 78, "May 2"),
        ],
        [
            (50, 50, "Project"),
            (50, 64, "North Depot"),
            (200, 50, "Permit"),
            (200, 64, "A-17"),
            (300, 50, "Due"),
            (300, 64, "May 2"),
        ],
        [(50, 50, "Project", True), (50, 64, "North Depot"), (200, 50, "Owner", True), (200, 64, "The City")],
        [box(45, 45, 140, 65), box(140, 45, 300, 65), (50, 50, "Project"), (145, 50, "North Depot")],
        [
            box(45, 45, 190, 80),
            box(190, 45, 300, 80),
            (50, 48, "Project"),
            (90, 66, "North Depot"),
            (195, 48, "Owner"),
        ],
        [
            (50, 50, "Project:"),
            (100, 50, "North"),
            (100, 61, "Depot"),
            (50, 72, "Owner:"),
            (100, 72, "The City"),
        ],
    ],
)
def test_a_value_is_found_beside_below_or_in_a_box(things):
    found = read(PROJECT, page(*things))
    assert (found.values, found.problems) == ({"project": "North Depot"}, ())


@pytest.mark.parametrize(
    "things",
    [
        [(50, 50, "Project:"), (200, 50, "Owner:"), (260, 50, "The City")],
        [(50, 50, "Project"), (200, 50, "Permit Holder"), (300, 50, "The City")],
        [(50, 50, "Project", True), (200, 50, "Permit Holder", True), (300, 50, "The City")],
        [(50, 50, "Project", True), (200, 50, "Owner", True), (200, 64, "The City")],
        [(50, 50, "Project"), (200, 50, "Permit"), (200, 64, "A-17")],
        [(50, 50, "Project"), (50, 64, "Permit Holder"), (150, 64, "The City")],
        [(50, 50, "Project", True), (50, 64, "Remarks", True)],
        [(50, 50, "Project:"), (50, 64, "Owner: The City")],
        [(50, 36, "Owner: The City"), (50, 50, "Project:"), (50, 64, "The work is changed as follows.")],
        [box(45, 45, 140, 65), box(140, 45, 300, 65), (50, 50, "Project"), (320, 50, "Draft copy")],
        [
            box(45, 45, 190, 80),
            box(190, 45, 300, 80),
            (50, 48, "Project"),
            (195, 48, "Owner"),
            (195, 66, "The City"),
        ],
        [(50, 50, "Project Manager"), (200, 50, "The City")],
    ],
)
def test_a_label_with_an_empty_space_takes_no_neighbour(things):
    found = read(PROJECT, page(*things))
    assert found.values == {"project": None}
    assert [problem.blocking for problem in found.problems] == [True]


def test_a_value_that_is_worded_like_a_label_is_taken_after_a_colon():
    assert read('cause = "text"', page((50, 50, "Cause: Building Code"))).values == {"cause": "Building Code"}


def test_words_on_both_sides_of_a_label_are_held_until_the_position_is_given():
    form = page((50, 50, "Project"), (150, 50, "Alpha"), (50, 64, "Beta"), (150, 64, "Gamma"))
    assert "position" in read(PROJECT, form).message
    assert read('project = { position = "below" }', form).values == {"project": "Beta"}
    assert read('project = { position = "right" }', form).values == {"project": "Alpha"}


@pytest.mark.parametrize(
    "other",
    [
        [(50, 50, "Completion Date: 2026-01-30")],
        [(50, 50, "Date Signed: 2026-01-30")],
        [(50, 39, "Completion"), (50, 50, "Date: 2026-01-30")],
        [box(45, 35, 140, 65), (50, 39, "Completion"), (50, 50, "Date"), (150, 50, "2026-01-30")],
    ],
)
def test_date_is_not_a_longer_label_that_holds_the_word(other):
    assert read('date = "date"', page(*other)).kinds == ["missing_field"]
    assert read('date = "date"', page(*other, (50, 150, "Date: 2025-05-21"))).values["date"] == date(
        2025, 5, 21
    )


def test_pairs_that_run_on_with_single_spaces_are_told_apart():
    found = read('no = "text"\ndate = "date"', page((50, 50, "No: A-17 Date: 21 May 2025")))
    assert found.values == {"no": "A-17", "date": date(2025, 5, 21)}


def test_a_wrapped_label_is_one_label():
    form = page((50, 39, "Completion"), (50, 50, "Date:"), (150, 50, "2026-01-30"))
    assert read('completion_date = "date"', form).values == {"completion_date": date(2026, 1, 30)}


def test_a_column_heading_is_no_label():
    table = [
        (50, 50, "Item"),
        (300, 50, "Total"),
        (50, 64, "Pipe"),
        (300, 64, "$4.00"),
        (50, 78, "Valve"),
        (300, 78, "$6.00"),
    ]
    assert read('total = "money"', page(*table)).kinds == ["missing_field"]
    assert read('total = "money"', page(*table, (200, 130, "Total: $10.00"))).values["total"] == 10


@pytest.mark.parametrize(
    ("figures", "amount"),
    [
        ([(200, 50, "$"), (280, 50, "1,200.50")], "1200.50"),
        ([(200, 50, "$"), (270, 50, "(1,200.50)")], "-1200.50"),
        ([(200, 50, "-"), (280, 50, "$1,200.50")], "-1200.50"),
        ([(200, 50, "24"), (280, 50, "$1,200.50")], "1200.50"),
        ([(200, 50, "24"), (280, 50, "1,200.50")], None),
        ([(200, 50, "1,200.50"), (280, 50, "CR")], None),
        ([(200, 50, "$1.2 million")], None),
    ],
)
def test_an_amount_keeps_its_signs_and_a_row_of_figures_is_not_guessed_at(figures, amount):
    found = read('total = "money"', page((50, 50, "Total:"), *figures))
    assert found.values["total"] == (amount and Decimal(amount))
    assert bool(found.problems) == (amount is None)


def summary(gross="$250.00"):
    headings = [(50, 50, "Month"), (150, 50, "Gross Amount"), (250, 50, "Net Amount")]
    row = [(50, 64, "May"), (175, 64, "$250.00"), (265, 64, "$212.50")]
    return [*headings, *row, (50, 78, "Totals"), (175, 78, gross), (265, 78, "$212.50")]


def test_a_crossing_takes_the_value_in_its_row_and_column():
    assert read(GROSS, page(*summary())).values == {"gross": Decimal("250.00")}


def test_an_empty_crossing_does_not_take_the_next_column():
    assert read(GROSS, page(*summary(gross=""))).kinds == ["missing_field"]


def test_the_totals_of_a_later_table_are_not_at_the_crossing():
    later = [(50, 120, "Line"), (175, 120, "Spots"), (50, 134, "Totals"), (175, 134, "12")]
    found = read(GROSS, page(*summary(), *later))
    assert (found.values["gross"], found.problems) == (250, ())


def test_a_star_in_a_label_stands_for_any_text():
    printed = page((50, 50, "Total for May 2025:"), (280, 50, "1,200.50"))
    assert read('total = { label = "Total for *", type = "money" }', printed).values["total"] == Decimal(
        "1200.50"
    )
