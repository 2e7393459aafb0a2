import pytest

from pdfexorcist_tests.core.locate.typescript import Read

TWO_TABLES = """
    Table 10: Deaths by state

    State          Male     Female
    Goa               1          2
    Kerala            3          4
    Assam             5          6

    Source: registrars

    Table 1: Cases by state

    State          Male     Female
    Goa              10         20
    Kerala           30         40
    Assam            50         60

    Source: hospitals
"""
DEATHS = [("Goa", 1, 2), ("Kerala", 3, 4), ("Assam", 5, 6)]
CASES = [("Goa", 10, 20), ("Kerala", 30, 40), ("Assam", 50, 60)]
COLUMNS = 'columns = { state = "text", male = "int", female = "int" }'


def recipe(keys, columns=COLUMNS):
    return f"[tables.cases]\n{keys}\n{columns}"


@pytest.mark.parametrize("columns", [COLUMNS, ""])
@pytest.mark.parametrize("detect", [True, False])
def test_table_1_is_not_table_10(columns, detect):
    read = Read(recipe('after = "Table 1"\nbefore = "Source:"', columns), TWO_TABLES, detect=detect)
    assert (read.rows, read.held) == ({"cases": CASES}, [])


@pytest.mark.parametrize("title", ["Table 1.2", "Table 1a", "Table 1-2", "Subtable 1"])
def test_an_anchor_matches_whole_words_and_numbers(title):
    read = Read(recipe('after = "Table 1"'), TWO_TABLES.replace("Table 10", title))
    assert read.rows == {"cases": CASES}


@pytest.mark.parametrize("anchor", ['"TABLE1"', '"table  1"', '["Exhibit A", "Cases by State"]'])
def test_anchors_ignore_case_and_spacing_and_take_alternatives(anchor):
    assert Read(recipe(f"after = {anchor}"), TWO_TABLES).rows == {"cases": CASES}


@pytest.mark.parametrize("columns", [COLUMNS, ""])
def test_without_an_end_the_section_is_the_first_table_after_its_anchor(columns):
    assert Read(recipe('after = "Table 10"', columns), TWO_TABLES).rows == {"cases": DEATHS}


def test_the_next_table_of_a_series_on_the_next_page_is_no_continuation():
    first, second = TWO_TABLES.split("Source: registrars")
    assert Read(recipe('after = "Table 10"'), first, second).rows == {"cases": DEATHS}


def test_several_named_tables_come_out_of_one_document():
    both = recipe('after = "Table 1"') + f'\n[tables.deaths]\nafter = "Table 10"\n{COLUMNS}'
    read = Read(both, TWO_TABLES)
    assert read.rows == {"cases": CASES, "deaths": DEATHS}
    assert len({(grid.page, grid.index) for grid in read.grids}) == 2


@pytest.mark.parametrize("leader", ["..........", "          "])
@pytest.mark.parametrize("columns", [COLUMNS, ""])
def test_a_hit_on_a_contents_page_is_passed_over(leader, columns):
    contents = f"""
        Contents

        Table 1: Cases by state    {leader}   2
        Table 10: Deaths by state  {leader}   2
        Table 11: Births by state  {leader}   3
    """
    read = Read(recipe('after = "Table 1"\nbefore = "Source:"', columns), contents, TWO_TABLES)
    assert (read.rows, read.held) == ({"cases": CASES}, [])


def test_a_mention_in_a_sentence_yields_to_the_title():
    text = "    The rise is plain to see in Table 1 below.\n" + TWO_TABLES
    assert Read(recipe('after = "Table 1"\nbefore = "Source:"'), text).rows == {"cases": CASES}


@pytest.mark.parametrize("header", ["State          Male     Female", ""])
@pytest.mark.parametrize("columns", [COLUMNS, ""])
def test_a_section_spans_pages(header, columns):
    first = TWO_TABLES.replace("Source: hospitals", "")
    second = f"""
    {header}
    Bihar            70         80
    Delhi            90        100
    Punjab          110        120

    Source: hospitals

    State          Male     Female
    Sikkim            7          7
    Tripura           8          8
    """
    read = Read(recipe('after = "Table 1"\nbefore = "Source:"', columns), first, second)
    assert read.rows["cases"] == [*CASES, ("Bihar", 70, 80), ("Delhi", 90, 100), ("Punjab", 110, 120)]
    assert read.held == []


def test_a_section_that_is_titled_again_on_the_next_page_goes_on():
    again = TWO_TABLES.split("Source: registrars")[0].replace(
        "Table 10: Deaths by state", "Table 1 (continued)"
    )
    read = Read(recipe('after = "Table 1"\nbefore = "Source:"'), TWO_TABLES, again + "Source: hospitals")
    assert read.rows == {"cases": CASES + DEATHS}


@pytest.mark.parametrize(("include", "rows"), [("true", DEATHS), ("false", DEATHS[:2])])
def test_an_anchor_is_included_or_excluded(include, rows):
    keys = 'after = { text = "State Male", include = true }\n'
    keys += f'before = {{ text = "Assam", include = {include} }}'
    read = Read(recipe(keys), TWO_TABLES.split("Source")[0])
    assert (read.rows, read.held) == ({"cases": rows}, [])


SIDE_BY_SIDE = """
    Deaths                               Cases

    State     Male   Female              State     Male   Female
    Goa          1        2              Goa         10       20
    Kerala       3        4              Kerala      30       40
    Assam        5        6              Assam       50       60
"""


@pytest.mark.parametrize(
    ("keys", "rows"),
    [('left_of = "Cases"', DEATHS), ('right_of = { text = "Cases", include = true }', CASES)],
)
def test_side_anchors_pick_one_of_two_tables(keys, rows):
    read = Read(recipe(keys), SIDE_BY_SIDE)
    assert (read.rows, read.held) == ({"cases": rows}, [])


def test_a_table_is_picked_by_page_and_area():
    read = Read(recipe("pages = 2\narea = [195, 65, 340, 130]"), SIDE_BY_SIDE, SIDE_BY_SIDE)
    assert read.rows == {"cases": CASES}
    assert [grid.page for grid in read.grids] == [2]


def test_an_area_without_the_header_takes_the_columns_in_order():
    read = Read(recipe("area = [195, 82, 340, 130]\ndividers = [242, 275]"), SIDE_BY_SIDE)
    assert (read.rows, read.held) == ({"cases": CASES}, [])


@pytest.mark.parametrize(
    ("keys", "nearest"),
    [
        ('after = "Table 1: Cases by district"', "Table 1: Cases by state"),
        ('after = "Table 1"\nbefore = "Sources: hospitals"', "Source: hospitals"),
    ],
)
def test_a_section_that_is_not_found_holds_the_document_and_shows_the_nearest_text(keys, nearest):
    [problem] = Read(recipe(keys), TWO_TABLES).held
    assert problem.kind == "missing_table"
    assert problem.suggestions[0] == nearest
    assert f'"{nearest}", on page 1' in problem.message


def test_an_optional_section_may_be_absent():
    read = Read(recipe('after = "Table 7"\noptional = true'), TWO_TABLES)
    assert (read.rows, read.problems) == ({}, ())


def test_a_section_with_other_headers_is_drift():
    read = Read(
        recipe('after = "Table 1"\nbefore = "Source:"'),
        TWO_TABLES.replace(" Male     Female", "  Men      Women"),
    )
    assert {problem.subject for problem in read.held if problem.kind == "drift"} == {"Men", "Women"}
