import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfexorcist_assets.core.conform import shape
from pdfexorcist_assets.model.table import Column, Row, Table
from pdfexorcist_assets.model.verdict import Ref
from pdfexorcist_tests.core.conform.piped import Conformed

KEYS = """
    columns = { state = "text", male = "int", female = "int", both = "int" }
    totals = ["All India", "Subtotal *"]
    row_total = "both"
"""
HEAD = "State | Male | Female | Both\n"
BODY = "Goa | 1 | 2 | 3\nKerala | 10 | 20 | 30\n"
TOTAL = "All India | 11 | 22 | 33\n"
PASSED = {"column totals": "passed", "row totals": "passed"}


@pytest.mark.parametrize(
    "pages",
    [
        [HEAD + BODY + TOTAL],
        [HEAD + TOTAL + BODY],
        [HEAD + BODY + TOTAL] * 3,
        [HEAD + BODY, BODY + "ALL  INDIA | 22 | 44 | 66"],
        [HEAD + (BODY + "Subtotal A | 11 | 22 | 33\n") * 2 + "All India | 22 | 44 | 66"],
        [HEAD + BODY + "Subtotal A | 11 | 22 | 33\n" + BODY + "All India | 22 | 44 | 66"],
        [HEAD + "All India | 22 | 44 | 66\n" + ("Subtotal A | 11 | 22 | 33\n" + BODY) * 2],
    ],
)
def test_totals_are_checked_and_not_published(pages):
    conformed = Conformed(KEYS, *pages)
    assert conformed.outcomes == PASSED
    assert [row[0] for row in conformed.rows] == ["Goa", "Kerala"] * "".join(pages).count("Goa")


@given(st.integers(0, 2), st.integers(1, 3), st.integers(1, 500))
def test_one_changed_number_is_pointed_at(row, col, change):
    rows = [line.split("|") for line in (BODY + TOTAL).splitlines()]
    rows[row][col] = str(int(rows[row][col]) + change)
    conformed = Conformed(KEYS, HEAD + BODY + TOTAL, HEAD + "\n".join(map("|".join, rows)))
    assert {(fault.outcome, fault.suspect) for fault in conformed.faults} == {
        ("failed", Ref("t", 3 + row, col))
    }


@pytest.mark.parametrize(
    "pages",
    [
        [HEAD + BODY],
        [HEAD + BODY + TOTAL, HEAD + BODY],
        [HEAD + BODY + "All India | | |"],
        [HEAD + BODY + "All India | | 22 | 33"],
        [HEAD + BODY + "All India | ?11 | 22 | 33"],
        [HEAD + BODY + "All India | l1 | 22 | 33"],
        [HEAD + BODY + "All India | N/A | 22 | 33"],
        [HEAD + BODY.replace("| 1 |", "| ?1 |") + TOTAL],
        [HEAD + BODY + "Subtotal A | 11 | 22 | 33\n" + BODY],
    ],
)
def test_a_total_that_is_missing_unparsed_or_unresolved_is_unjudged(pages):
    assert Conformed(KEYS, *pages).outcomes["column totals"] == "unjudged"


def test_a_page_that_lost_its_total_is_not_covered_by_the_next():
    assert Conformed(KEYS, HEAD + BODY, HEAD + BODY + TOTAL).outcomes["column totals"] == "failed"


def test_a_row_total_adds_whichever_columns_are_present():
    keys = KEYS.replace('female = "int"', 'female = { type = "int", may_be_absent = true }')
    assert (
        Conformed(keys, HEAD + BODY + TOTAL, "State | Male | Both\nGoa | 4 | 4\nAll India | 4 | 4").outcomes
        == PASSED
    )


def test_rates_serial_numbers_and_unsummed_columns_are_not_added_up():
    keys = """
        totals = "Total"
        [tables.t.columns]
        no = "int"
        state = "text"
        cases = "int"
        share = "percent"
        death_rate = "number"
        oldest = { type = "int", summed = false }
    """
    text = """No | State | Cases | Share | Death rate | Oldest
        1 | Goa | 1 | 5% | 1.5 | 80
        2 | Kerala | 2 | 7% | 2.5 | 90
        Total | < | 3 | 6% | 2.1 | 90"""
    conformed = Conformed(keys, text)
    assert ([finding.printed for finding in conformed.checks[0].findings], conformed.faults) == ([3], [])
    assert conformed.problems == ()


@pytest.mark.parametrize(("tolerance", "outcome"), [("", "failed"), ("tolerance = 1", "passed")])
def test_a_tolerance_allows_for_rounded_counts(tolerance, outcome):
    conformed = Conformed(KEYS + tolerance, HEAD + BODY + "All India | 12 | 22 | 34")
    assert conformed.outcomes["column totals"] == outcome


LEVELS = """
    levels = ["airport", "year", "category"]
    columns = { airport = { label = "Categories" }, year = "int", category = "text", count = "int" }
    totals = "Total"
"""
NESTED = (
    "Categories | Count\n_ABE | 9\n__2019 | 6\n___Locks | 1",
    "Categories | Count\n___Patdown | 2\n___Patdown | 3",
    "Categories | Count\n__2020 | 3\n___Locks | 3\n_ABI | 4\n__2019 | 4\n___Locks | 4\nTotal | 13",
)


def test_indent_levels_become_columns_across_pages():
    conformed = Conformed(LEVELS, *NESTED)
    assert conformed.rows == [
        ("ABE", 2019, "Locks", 1),
        ("ABE", 2019, "Patdown", 2),
        ("ABE", 2019, "Patdown", 3),
        ("ABE", 2020, "Locks", 3),
        ("ABI", 2019, "Locks", 4),
    ]
    assert conformed.outcomes == dict.fromkeys(
        ["column totals", "airport subtotals", "year subtotals"], "passed"
    )
    assert conformed.problems == ()


def test_a_lost_page_fails_the_subtotal_above_it():
    [fault] = Conformed(LEVELS, NESTED[0], NESTED[2]).faults
    assert (fault.outcome, fault.printed, fault.computed) == ("failed", 6, 1)
    assert fault.at == Ref("t", 1, 3)


def test_a_subtotal_that_is_blank_among_printed_ones_is_unjudged():
    conformed = Conformed(LEVELS, NESTED[0].replace("2019 | 6", "2019 |"), *NESTED[1:])
    assert conformed.outcomes["year subtotals"] == "unjudged"


def test_levels_that_are_bare_headings_have_no_subtotals():
    text = "Categories | Count\nABE |\n_2019 |\n__Locks | 1\n_2020 |\n__Locks | 2\nTotal | 3"
    conformed = Conformed(LEVELS, text)
    assert conformed.rows == [("ABE", 2019, "Locks", 1), ("ABE", 2020, "Locks", 2)]
    assert conformed.outcomes == {"column totals": "passed"}


def test_a_level_more_than_the_recipe_has_holds_the_document():
    [problem] = Conformed(LEVELS, NESTED[0] + "\n____Broken | 1").held
    assert problem.kind == "levels" and "Broken" in problem.message


YEARS = """
    columns = { state = "text", year = "int", cases = "int", both = "int" }
    unpivot = { header = "year", value = "cases" }
    totals = "All India"
    row_total = "both"
"""
WIDE = "State | 2019 | 2020 | Both\n" + BODY + TOTAL


def test_years_as_columns_are_unpivoted_and_their_totals_checked():
    conformed = Conformed(YEARS, WIDE)
    assert conformed.rows == [
        ("Goa", 2019, 1, 3),
        ("Goa", 2020, 2, 3),
        ("Kerala", 2019, 10, 30),
        ("Kerala", 2020, 20, 30),
    ]
    assert (conformed.outcomes, conformed.problems) == (PASSED, ())
    assert {fault.suspect for fault in Conformed(YEARS, WIDE.replace("| 20 |", "| 21 |")).faults} == {
        Ref("t", 3, 2)
    }


def test_a_header_that_is_no_year_is_drift():
    assert [p.subject for p in Conformed(YEARS, WIDE.replace("2020", "Change")).held] == ["Change"]


def test_months_are_unpivoted_through_their_values():
    keys = """
        columns = { state = "text", month = "int", cases = "int" }
        unpivot = { header = "month", value = "cases" }
        values.month = { 1 = "Jan", 2 = "Feb" }
    """
    assert Conformed(keys, "State | Jan | FEB\nGoa | 7 | 8").rows == [("Goa", 1, 7), ("Goa", 2, 8)]


def test_a_table_without_declared_columns_has_its_labelled_total_checked():
    assert Conformed('totals = "All India"', HEAD + BODY + TOTAL).outcomes == {"column totals": "passed"}
    assert Conformed('totals = "All India"', HEAD + BODY).outcomes == {"column totals": "unjudged"}


def test_published_rows_carry_the_documents_fields_and_their_pages():
    top = '[fields]\nmonth = { scope = "page" }\nnumber = "text"'
    conformed = Conformed(KEYS, HEAD + BODY + TOTAL, HEAD + BODY + TOTAL, top=top)
    fields = Table("fields", (Column("number"),), (Row(1, (None,), ("R-1",)),))
    months = Table("page_fields", (Column("month"),), (Row(1, (None,), ("May",)), Row(2, (None,), ("June",))))
    table, last = shape((conformed.table, fields, months), conformed.recipe)
    assert [row.values[-2:] for row in table.rows] == [("May", "R-1")] * 2 + [("June", "R-1")] * 2
    assert last == fields
