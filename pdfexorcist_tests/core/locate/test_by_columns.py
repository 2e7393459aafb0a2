from dataclasses import replace
from textwrap import indent

import pytest

from pdfexorcist_assets.core.arrange import arrange
from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.locate import locate, locating_key, table_pages, wants
from pdfexorcist_assets.core.locate.column_profile import straightener
from pdfexorcist_assets.model.geometry import Box, Transform
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.core.locate.typescript import Read, page

RECIPE = """
[tables.members]
columns.plan = { label = ["Plan Name", "MCO Name"] }
columns.county = "text"
columns.members = "int"
columns.waiting = "int?"
"""
FIRST = """
    Enrollment in March

    MCO Name          County        Members     Waiting
    Blue Plan         Adams           1,200          12
    Green Plan        Brown             340           3
    Red Plan          Clark              56           1
"""
ROWS = [("Blue Plan", "Adams", 1200, 12), ("Green Plan", "Brown", 340, 3), ("Red Plan", "Clark", 56, 1)]
HEADLESS = "\n".join(FIRST.split("\n")[4:])
OTHER = """
    County            Clinics          Beds      Nurses
    Adams                   4            80          21
    Brown                   2            35           9
    Clark                   1            12           4
"""
PROSE = "The number of members in each county rose again, and so did the waiting list of each plan.\n" * 20


def without_layouts(monkeypatch):
    monkeypatch.setattr("pdfexorcist_assets.core.locate.parts.arrange", lambda *_: None)
    monkeypatch.setattr("pdfexorcist_assets.core.locate.by_line.search.line_blocks", lambda *_: ())


def test_the_pages_of_a_table_are_found_by_its_header_in_a_long_report():
    texts = [PROSE, OTHER] * 40
    texts[36] = texts[37] = FIRST
    read = Read(RECIPE, *texts)
    assert (read.rows, read.held) == ({"members": ROWS * 2}, [])
    assert table_pages(read.grids, "members") == [37, 38]


def test_a_table_that_detection_missed_is_found_from_its_header():
    read = Read(RECIPE, FIRST + "\n    The figures are provisional until the audit of 2026.", detect=False)
    assert (read.rows, read.held) == ({"members": ROWS}, [])


@pytest.mark.parametrize("detect", [True, False])
def test_a_table_continues_without_its_header(detect):
    read = Read(RECIPE, FIRST, HEADLESS, HEADLESS, OTHER, detect=detect)
    assert (read.rows, read.held) == ({"members": ROWS * 3}, [])


def test_a_last_row_alone_on_its_page_is_kept():
    read = Read(RECIPE, FIRST, "Gold Plan         Davis              78           2\n\n\n\n\nPage 2 of 2")
    assert (read.rows, read.held) == ({"members": [*ROWS, ("Gold Plan", "Davis", 78, 2)]}, [])


def test_a_column_that_is_blank_on_a_continuation_stays_blank():
    first = FIRST.replace("340           3", "340").replace("56           1", "56")
    second = "\n".join(line[:43] for line in HEADLESS.split("\n"))
    read = Read(RECIPE, first, second)
    assert read.rows["members"][3:] == [(*row[:3], None) for row in ROWS]


def test_rows_below_an_approval_block_belong_to_the_table():
    block = "\n\n    Approved by: J. Smith\n    Signature: ____________\n\n\n"
    read = Read(RECIPE, FIRST + block + HEADLESS)
    assert (read.rows, read.held) == ({"members": ROWS * 2}, [])


def test_rows_that_cannot_be_arranged_hold_the_document(monkeypatch):
    without_layouts(monkeypatch)
    [problem] = Read(RECIPE, FIRST, "Gold Plan         Davis              78           2").held
    assert (problem.kind, problem.page) == ("passed_over", 2)
    assert "Gold Plan" in problem.message


def test_headless_rows_under_another_title_are_another_table():
    assert Read(RECIPE, FIRST, "    Table 2: Last year\n\n" + HEADLESS).rows == {"members": ROWS}


def test_a_page_whose_header_drifted_is_not_passed_over():
    held = Read(RECIPE, FIRST, FIRST.replace("Waiting", "  Queue")).held
    assert [(p.kind, p.page, p.subject) for p in held] == [
        ("drift", 2, "Queue"),
        ("missing_column", 2, "waiting"),
    ]


def test_a_header_with_most_of_its_labels_reworded_has_drifted():
    reworded = FIRST.replace("MCO Name ", "Plan Code").replace("    Members", "All Members")
    held = Read(RECIPE, OTHER, reworded.replace("    Waiting", "   Waitlist")).held
    assert [(p.page, p.subject, p.suggestions) for p in held if p.kind == "drift"] == [
        (2, "Plan Code", ("plan",)),
        (2, "All Members", ("members",)),
        (2, "Waitlist", ("waiting",)),
    ]


def test_a_missing_table_shows_the_nearest_header():
    [problem] = Read(RECIPE, PROSE, OTHER).held
    assert problem.kind == "missing_table"
    assert 'on page 2, is "County | Clinics | Beds | Nurses"' in problem.message


def test_two_recipes_tables_may_share_a_grid():
    recipe = RECIPE + '[tables.counties]\nignore = "*"\ncolumns = { county = "text", members = "int" }'
    read = Read(recipe, FIRST)
    assert read.rows == {"members": ROWS, "counties": [row[1:3] for row in ROWS]}
    assert all(cell.grid == grid.index for grid in read.grids for cell in grid.cells)
    assert len({grid.index for grid in read.grids}) == 2


def test_a_table_with_a_parser_is_left_to_it():
    assert locate({1: page(FIRST)}, [], parse_recipe(RECIPE + 'parser = "parse_rows"')) == ((), ())


def test_only_pages_that_may_hold_the_table_are_wanted():
    recipe = parse_recipe(RECIPE)
    assert wants(page(FIRST), recipe)
    assert not wants(page(PROSE), recipe)
    assert not wants(page(FIRST), parse_recipe(RECIPE + "pages = 2"))
    assert wants(page(PROSE + "Part B"), parse_recipe(RECIPE + 'after = "Part B"'))


@pytest.mark.parametrize(
    ("addition", "same"),
    [
        ('values.county = { Adams = "Addams" }', True),
        ('checks = ["waiting <= members"]\nkey = "plan"\n[routing]\npublish = 0.99', True),
        ('after = "March"', False),
        ('ignore = "Notes"', False),
        ('[fields]\nmonth = "date"', False),
    ],
)
def test_the_locating_key_changes_only_with_what_is_read(addition, same):
    assert (locating_key(parse_recipe(RECIPE)) == locating_key(parse_recipe(RECIPE + addition))) == same


def test_a_place_on_a_scan_is_taken_back_to_the_straightened_page():
    to_page = Transform(0.99, 0.03, 5, -0.03, 1.01, -7, 1e-5, 2e-5)
    x, y = to_page.point(100, 200)
    back = straightener(replace(page(FIRST), to_page=to_page))(Box(x, y, x, y))
    assert back == pytest.approx((100, 200, 100, 200))


def test_a_sibling_table_under_its_own_title_is_passed_over_with_a_notice():
    sibling = FIRST.replace("Enrollment in March", "Table 2: Regions").replace("County", "Region")
    read = Read(RECIPE, FIRST, sibling)
    assert (read.rows, read.held) == ({"members": ROWS}, [])
    assert [(problem.kind, problem.page) for problem in read.problems] == [("passed_over", 2)]


def test_a_header_with_no_table_under_it_that_can_be_laid_out_holds_the_document(monkeypatch):
    without_layouts(monkeypatch)
    assert [p.kind for p in Read(RECIPE, FIRST, detect=False).held] == ["missing_table", "passed_over"]


def test_a_table_that_detection_split_is_put_together_again():
    one = page(FIRST + "\n".join(line[:43] for line in HEADLESS.split("\n")))
    halves = (Region(Box(30, 65, 300, 128)), Region(Box(30, 128, 300, 200)))
    upper, lower = (vote_grid(one, arrange(one, half), n) for n, half in enumerate(halves))
    assert (upper.n_cols, lower.n_cols) == (4, 3)
    [grid], problems = locate({1: one}, [upper, replace(lower, header_rows=1)], parse_recipe(RECIPE))
    assert (grid.n_rows, grid.n_cols, problems) == (7, 4, ())


def test_rows_far_down_the_next_page_are_neither_taken_nor_passed_over_in_silence():
    read = Read(RECIPE, FIRST, indent(PROSE, "    ") + "\n\n" + HEADLESS)
    assert read.rows == {"members": ROWS}
    assert [(problem.kind, problem.page) for problem in read.held] == [("passed_over", 2)]


def test_the_rest_of_a_wrapped_cell_above_a_lone_row_is_kept():
    read = Read(RECIPE, FIRST, "                  North\nGold Plan         Davis              78           2")
    assert read.rows["members"][2:] == [("Red Plan", "Clark North", 56, 1), ("Gold Plan", "Davis", 78, 2)]


def test_a_table_goes_on_without_its_header_after_a_pages_own_total():
    total = "    Total                             1,596          16\n"
    read = Read(RECIPE + 'totals = "Total"', FIRST + total, HEADLESS + total)
    assert read.rows == {"members": ROWS * 2}
    assert [(check.outcome, len(check.findings)) for check in read.checks] == [("passed", 4)]


@pytest.mark.parametrize("detect", [True, False])
def test_the_end_of_a_label_at_the_top_of_the_next_page_is_not_dropped_in_silence(detect):
    read = Read(RECIPE, FIRST, "\n    of the north\n" + HEADLESS, detect=detect)
    assert [(problem.page, problem.subject) for problem in read.held] == [(2, "of the north")]
