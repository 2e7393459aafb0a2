from dataclasses import replace
from decimal import Decimal

import pytest

from pdfexorcist_tests.core.conform.piped import Conformed, grid

KEYS = """
    columns.description = "text"
    columns.quantity = "number?"
    columns.unit = ["EA", "SF", "LS"]
    columns.rate = "money?"
    columns.amount = "money"
    checks = ["quantity * rate = amount"]
"""
HEAD = "Description | Quantity | Unit | Rate | Amount\n"
DOORS, SLAB = "Doors | 2 | EA | 5.00 | 10.00\n", "Slab | 3 | SF | 7.00 | 21.00\n"
ITEMS = [("Doors", 2, "EA", 5, 10), ("Slab", 3, "SF", 7, 21)]
NET_CHANGE = '[fields]\ntotal = { label = "Net Change", type = "money" }'


@pytest.mark.parametrize("head", [HEAD, ""])
def test_a_description_wraps_over_a_page_break(head):
    conformed = Conformed(KEYS, HEAD + DOORS, head + "Building 4 | | | |\n" + SLAB)
    assert (conformed.rows, conformed.problems) == ([("Doors Building 4", *ITEMS[0][1:]), ITEMS[1]], ())


def test_an_item_whose_figures_are_on_the_next_page_is_one_row():
    conformed = Conformed(KEYS, HEAD + DOORS + "Slab at | | | |", HEAD + "Building 4 | 3 | SF | 7.00 | 21.00")
    assert conformed.rows == [ITEMS[0], ("Slab at Building 4", *ITEMS[1][1:])]


def test_a_wrapped_part_that_is_unresolved_leaves_the_description_unresolved():
    conformed = Conformed(KEYS, HEAD + DOORS, HEAD + "?Building 4 | | | |\n" + SLAB)
    assert conformed.rows[0][0] is None
    assert conformed.table.rows[0].cells[0].status == "unresolved"


def carried(amount):
    forward = f"Carried forward | | | | {amount}\n"
    return HEAD + DOORS + forward, HEAD + forward.replace(
        "Carried", "Brought"
    ) + "and frames | | | |\n" + SLAB


def test_carried_lines_are_checked_and_are_no_items():
    conformed = Conformed(KEYS, *carried("10.00"))
    assert conformed.rows == [("Doors and frames", *ITEMS[0][1:]), ITEMS[1]]
    assert conformed.outcomes == {"column totals": "passed"}
    assert Conformed(KEYS, *carried("99.00")).outcomes == {"column totals": "failed"}


def test_a_carried_line_is_not_the_declared_total():
    assert Conformed(KEYS + 'totals = "Total"', *carried("10.00")).outcomes == {"column totals": "unjudged"}


def test_an_approval_block_between_items_is_left_out_and_reported():
    block = "Approved by: J. Smith | | | Date: | 03/04/2026\nProject Manager | | | |\n"
    conformed = Conformed(KEYS, HEAD + DOORS + block + SLAB)
    assert (conformed.rows, conformed.held) == (ITEMS, [])
    assert [problem.kind for problem in conformed.problems] == ["left_out"] * 2


@pytest.mark.parametrize("quantity", ["", "Lump Sum", "L.S.", "N/A", "-"])
def test_a_lump_sum_has_no_quantity(quantity):
    conformed = Conformed(KEYS, HEAD + f"Scaffolding | {quantity} | LS | | $7,200.00")
    assert (conformed.rows, conformed.problems) == ([("Scaffolding", None, "LS", None, 7200)], ())


@pytest.mark.parametrize("credit", ["({})", "-{}", "(${})", "-${}"])
def test_a_credit_is_negative(credit):
    conformed = Conformed(
        KEYS, HEAD + f"Delete door | 2 | EA | {credit.format('5.50')} | {credit.format('11.00')}"
    )
    assert conformed.rows[0][3:] == (Decimal("-5.50"), -11)


@pytest.mark.parametrize(
    "line", ["| | | Total: | 31.00", "Grand Total | < | < | < | 31.00", "| | | Net Change | 31.00"]
)
def test_a_total_line_inside_the_grid_is_no_item(line):
    foot = "\n| | Original Contract Sum | < | 900.00\nRevised Contract Total | | | | 931.00"
    conformed = Conformed(KEYS, HEAD + DOORS + SLAB + line + foot, top=NET_CHANGE)
    assert (conformed.rows, conformed.held, conformed.outcomes) == (ITEMS, [], {"column totals": "passed"})


def test_a_tax_between_the_subtotal_and_the_total_is_a_part_of_the_total():
    foot = "Subtotal | | | | 31.00\nTax | | | | 3.10\nTotal | | | | 34.10"
    conformed = Conformed(KEYS + 'totals = "Total"', HEAD + DOORS + SLAB + foot)
    assert (conformed.rows, conformed.outcomes) == (ITEMS, {"column totals": "passed"})


@pytest.mark.parametrize(
    "line",
    [
        "Total station survey | 1 | EA | 4.00 | 4.00",
        "Approved by owner: paint | | LS | | 4.00",
        "Paint | | | | 4.00",
        "Paint | 1 | EA | |",
        "Paint | | | |",
        "| | | | ?",
    ],
)
@pytest.mark.parametrize("last", [True, False])
def test_a_line_that_may_be_an_item_stays_one(line, last):
    conformed = Conformed(KEYS, HEAD + DOORS + line + ("" if last else "\n" + SLAB))
    assert len(conformed.rows) == 3 - last
    assert conformed.rows[0] == ITEMS[0]


def test_a_bold_line_of_text_is_a_heading():
    conformed = Conformed(KEYS, HEAD + DOORS, HEAD + "!Concrete | | | |\n" + SLAB)
    assert conformed.rows == ITEMS
    assert [row.role for row in conformed.table.rows] == ["data", "heading", "data"]


@pytest.mark.parametrize(("from_pixels", "code"), [(True, "02 41 19"), (False, "0241 19")])
def test_spaces_that_ocr_lost_are_restored_by_the_columns_pattern(from_pixels, code):
    read = grid("Code | Amount\n0241 19 | 5")
    read = replace(read, cells=tuple(replace(cell, from_pixels=from_pixels) for cell in read.cells))
    keys = r"columns = { code = { pattern = '\d{2} \d{2} \d{2}' }, amount = 'int' }"
    assert Conformed(keys, read).rows == [(code, 5)]


def test_a_row_whose_status_is_approved_is_no_approval_block():
    keys = 'columns = { project = "text", status = "text?", cost = "money?" }'
    conformed = Conformed(keys, "Project | Status | Cost\nDepot | Approved |\nLibrary | |\nSchool | Open | 5")
    assert [row[0] for row in conformed.rows] == ["Depot", "Library", "School"]


@pytest.mark.parametrize("above", ["Approved by: J. Smith | | | |", "Subtotal | | | | 10.00"])
def test_an_item_without_its_amount_is_kept_below_a_line_that_is_none(above):
    conformed = Conformed(KEYS, HEAD + DOORS + above + "\nPaint | | LS | |")
    assert conformed.rows == [ITEMS[0], ("Paint", None, "LS", None, None)]
