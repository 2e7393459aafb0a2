"""Items of several lines, their units, and what a hold says where the recipe does not know of them."""

from decimal import Decimal

import pytest

from pdfexorcist_assets.core.text.units import split_unit
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_tests.core.locate.typescript import DOCUMENT, Read

INVOICE = """
    Name                      Quantity        Amount
    Dividers A4                 20 Stk
                                              198.00
    List price applies
    Lawn                          3 m²
                                               10.00
"""
RECIPE = """
    [tables.items]
    row_start = "quantity"
    columns.name = "text"
    columns.quantity = { type = "number", unit = "unit" }
    columns.unit = "text?"
    columns.amount = "money"
"""


def reasons(recipe, *texts):
    read = Read(recipe, *texts)
    return judge(Voted(DOCUMENT, read.grids), read.recipe).verdict.reasons


def test_an_item_takes_its_amount_from_below_and_keeps_its_unit_and_notes():
    read = Read(RECIPE + 'columns.notes = { source = "notes", type = "text?" }', INVOICE)
    assert read.rows["items"] == [
        ("Dividers A4", 20, "Stk", Decimal("198.00"), "List price applies"),
        ("Lawn", 3, "m²", Decimal("10.00"), None),
    ]
    assert read.problems == ()


def test_notes_that_no_column_takes_are_left_out_with_a_notice():
    [notice] = Read(RECIPE, INVOICE).problems
    assert (notice.blocking, '"List price applies" is a note' in notice.message) == (False, True)


def test_a_second_amount_under_an_item_is_never_swallowed():
    [reason] = reasons(RECIPE, INVOICE.replace("List price applies", f"Freight{'5.00':>41}"))
    assert "Freight" in reason


def test_a_line_that_is_no_whole_row_is_named_once_and_no_type_is_loosened():
    recipe = '[tables.t]\ntotals = "Total"\ncolumns = { site = "text", early = "int", late = "int" }'
    text = """
        Site        Early      Late
        North          10        12
                       20        21
        South           1         1
        Total          11        13
    """
    [reason] = reasons(recipe, text)
    assert 'the line "20 21" is no whole row' in reason and "?" not in reason


def test_a_renamed_header_is_the_one_reason_and_its_date_becomes_a_wildcard():
    recipe = """
        [tables.t]
        checks = "early + late = both"
        columns = { site = "text", early = "int", late = "int", both = { label = "Sum May", type = "int" } }
    """
    text = """
        Site        Early      Late     Sum June 2024
        North          10        12                22
        South           1         1                 2
    """
    [reason] = reasons(recipe, text)
    assert 'give that the label "Sum *"' in reason


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("20 Stk", "Stk"),
        ("-2,5 m²", "m²"),
        ("5kg", "kg"),
        ("1O", ""),
        ("10 x 5", ""),
        ("19 %", ""),
        ("5 EUR", ""),
    ],
)
def test_a_unit_is_split_only_from_one_plain_number(text, unit):
    assert split_unit(text)[1] == unit
