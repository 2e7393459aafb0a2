"""Repeated blocks, and columns from outside the grid."""

import pytest

from pdfexorcist_tests.core.locate.typescript import Read

RECIPE = """
    [tables.votes]
    skip = ["Statistics", "Blank", "Not assigned"]
    totals = "Total *"
    needs_total = false
    columns.ward = { source = "page" }
    columns.contest = { source = "heading" }
    columns.option = "text"
    columns.early = "int"
    columns.late = "int"
"""
HEADER = f"{'':24}{'Early':>8}{'Late':>10}"


def block(heading, *rows):
    return [heading, HEADER, *(f"{label:24}{a:>8}{b:>10}" for label, a, b in rows), ""]


def page(ward, *blocks, number=1):
    head = [f"Town election{f'Page {number}':>60}", "", ward, "", ""]
    return "\n".join((*head, *(line for lines in blocks for line in lines)))


PARK = block("New park", ("Yes", 10, 20), ("No", 3, 4), ("Total cast", 13, 24))
POOL = block("New pool", ("Yes", 7, 1), ("No", 5, 9))


def outcomes(read):
    return {finding.outcome for check in read.checks for finding in check.findings}


def test_blocks_are_one_table_under_their_headings_and_the_running_head():
    read = Read(RECIPE, page("North", PARK, POOL), page("South", POOL, PARK, number=2))
    assert [row[:3] for row in read.rows["votes"][::2]] == [
        ("North", "New park", "Yes"),
        ("North", "New pool", "Yes"),
        ("South", "New pool", "Yes"),
        ("South", "New park", "Yes"),
    ]
    assert (read.held, outcomes(read)) == ([], {"passed"})


def test_a_heading_carries_over_a_page_break():
    rest = [f"{'Maybe':24}{2:>8}{2:>10}", f"{'Total cast':24}{14:>8}{12:>10}", ""]
    pages = page("North", PARK, POOL), page("North", rest, PARK, number=2), page("South", PARK, number=3)
    read = Read(RECIPE, *pages)
    assert read.rows["votes"][4] == ("North", "New pool", "Maybe", 2, 2)
    assert (read.held, outcomes(read)) == ([], {"passed"})


def test_a_running_head_that_never_changes_holds_until_a_label_finds_it():
    text = page("Ward: North", PARK, POOL)
    [problem] = Read(RECIPE, text).held
    assert (problem.subject, "a pattern or a label" in problem.message) == ("ward", True)
    for keys in ('label = "Ward: *"', r"pattern = 'Ward: (\w+)'", "area = [65, 65, 200, 85]"):
        read = Read(RECIPE.replace('source = "page"', f'source = "page", {keys}'), text)
        assert ({row[0] for row in read.rows["votes"]}, read.held) == ({"North"}, [])


def test_a_skipped_block_is_left_out_whole_and_a_skipped_row_still_counts():
    statistics = block("Statistics", ("Turnout", "83.1%", "2.0%"))
    blank = block("New pool", ("Yes", 7, 1), ("Blank", 2, 2), ("Total cast", 9, 3))
    read = Read(RECIPE, page("North", statistics, blank), page("South", PARK, POOL, number=2))
    assert [row[1:3] for row in read.rows["votes"][:2]] == [("New pool", "Yes"), ("New park", "Yes")]
    assert (read.held, outcomes(read)) == ([], {"passed"})


def test_rows_that_break_down_the_one_above_are_not_counted_twice():
    rows = (
        ("Yes", 7, 1),
        ("Other totals", 3, 2),
        ("  Other: A", 2, 2),
        ("  Not assigned", 1, 0),
        ("Total cast", 10, 3),
    )
    read = Read(RECIPE, page("North", block("New pool", *rows), PARK), page("South", PARK, POOL, number=2))
    assert outcomes(read) == {"passed"}


def test_an_optional_total_that_is_printed_must_add_up():
    wrong = block("New park", ("Yes", 10, 20), ("No", 3, 4), ("Total cast", 13, 25))
    read = Read(RECIPE, page("North", POOL, wrong), page("South", PARK, POOL, number=2))
    [failed] = [f for check in read.checks for f in check.findings if f.outcome != "passed"]
    assert (failed.printed, failed.computed) == (25, 24)
    assert 'row "North / New park / Total cast"' in failed.message


def test_an_optional_total_with_a_new_label_is_not_published_as_a_row():
    renamed = block("New park", ("Yes", 10, 20), ("No", 3, 4), ("Contest total", 13, 24))
    read = Read(RECIPE, page("North", POOL, renamed), page("South", POOL, renamed, number=2))
    [finding] = [f for check in read.checks for f in check.findings]
    assert (finding.outcome, '"Contest total" adds up the rows above it' in finding.message) == (
        "unjudged",
        True,
    )


def test_a_label_that_has_lost_its_figures_is_no_heading_among_blocks():
    lost = block("New park", ("Yes", 10, 20), ("Maybe", "", ""), ("No", 3, 4))
    read = Read(RECIPE, page("North", POOL, lost), page("South", PARK, POOL, number=2))
    assert read.rows["votes"][3:5] == [
        ("North", "New park", "Maybe", None, None),
        ("North", "New park", "No", 3, 4),
    ]


def test_a_figure_between_two_columns_holds_the_document():
    askew = [*block("New park", ("Yes", 10, 20), ("No", 3, 4), ("Maybe", 1, 1))[:-1], f"{'Never':33}77", ""]
    read = Read(RECIPE, page("North", askew, POOL), page("South", PARK, POOL, number=2))
    assert [problem.kind for problem in read.held] == ["drift"]


TAXES = """
                              Month of {month}        Year to date
                              2023       2022        2023      2022

    Wages
      Current                  100         90         500       450
      Prior years               10          5          40        30
    Total wages                110         95         {wages}       480
    Less refunds                20         10          60        50
    Total net wages             90         85         480       430
    Other
      Sales                      7          6          30        20
    Total revenue               97         91         510       450
"""
TAX_RECIPE = """
    [tables.taxes]
    totals = "Total *"
    subtract = "Less *"
    ignore = "Year to date *2022"
    columns.heading = { source = "heading", type = "text?" }
    columns.period = { source = "header", label = "Month of *" }
    columns.line = "text"
    columns.now = { label = "Month of *", type = "int" }
    columns.before = { label = "Month of *", type = "int" }
    columns.ytd = { label = "Year to date *", type = "int", rounded = true }
"""


@pytest.mark.parametrize(
    ("wages", "outcome"), [(540, {"passed"}), (541, {"passed"}), (545, {"passed", "failed"})]
)
def test_totals_are_nested_signed_and_rounded_under_headers_that_change(wages, outcome):
    read = Read(TAX_RECIPE, TAXES.format(month="March", wages=wages))
    assert read.rows["taxes"] == [
        ("Wages", "March 2023", "Current", 100, 90, 500),
        ("Wages", "March 2023", "Prior years", 10, 5, 40),
        (None, "March 2023", "Less refunds", 20, 10, 60),
        ("Other", "March 2023", "Sales", 7, 6, 30),
    ]
    assert (read.held, outcomes(read)) == ([], outcome)


PRISONS = """
    POPULATION DETAIL

    Site                 Felons     Total
    MALE
    North                    10        12
    South                    20        21
    MALE TOTAL               30        33
"""


def test_the_first_label_that_is_printed_wins_and_a_plain_heading_is_no_row():
    recipe = """
        [tables.sites]
        totals = "* total"
        columns = { site = "text", people = { label = ["Total", "Felons"], type = "int" } }
    """
    later = "\n".join(line[:36] for line in PRISONS.splitlines())
    assert [(read.rows["sites"], read.held) for read in (Read(recipe, PRISONS), Read(recipe, later))] == [
        ([("North", 12), ("South", 21)], []),
        ([("North", 10), ("South", 20)], []),
    ]


def test_a_label_with_a_footnote_mark_keeps_its_own_column():
    recipe = """
        [tables.t]
        ignore = "*"
        columns = { site = "text", permits = { label = "Permit*", type = "int" } }
    """
    text = """
        Site      Permit recheck     Permit
        North                 10         12
        South                 20         21
    """
    assert Read(recipe, text).rows["t"] == [("North", 12), ("South", 21)]
