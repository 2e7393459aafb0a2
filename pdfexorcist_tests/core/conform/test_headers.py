from datetime import date
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.locate import locate
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.core.conform.piped import Conformed, grid

KEYS = 'columns = { state = "text", long_gun = "int", other = "int" }'
GROUPS = """
    [tables.t.columns]
    state = "text"
    hand = "int"
    long = "int"
    other = "int"
    pawn_hand = "int"
    pawn_long = "int"
    pawn_other = "int"
    sale_hand = "int"
    sale_long = "int"
    sale_other = "int"
"""


@pytest.mark.parametrize(
    "text",
    [
        "State | Long Gun | Other \n Goa | 1 | 2",
        "STATE: | LongGun² | **other \n Goa | 1 | 2",
        "Other | long-gun | State \n 2 | 1 | Goa",
        "Checks | < | < \n | | \n State | Long Gun | Other \n | | \n Goa | 1 | 2 \n | | ",
        " | Long | \n State | Gun | Other \n Goa | 1 | 2",
        "State | Firearm | < \n ^ | Long Gun | Other \n Goa | 1 | 2",
        "State | | Long Gun | Other \n Goa | | 1 | 2",
        "State | Long Gun | < | Other \n Goa | | 1 | 2",
        " | Long Gun | Other \n Goa | 1 | 2",
        "State | Long Gun | Other \n | (number) | (number) \n Goa | 1 | 2",
        "State | Long Gun | Other \n Goa | 1 | 2 \n State | Long Gun | Other",
    ],
)
def test_a_header_maps_however_it_is_written(text):
    conformed = Conformed(KEYS, text)
    assert (conformed.rows, conformed.problems) == ([("Goa", 1, 2)], ())


@pytest.mark.parametrize(
    "upper",
    ["| | | | Pawn | < | < | Sale | < | <", "| | | | Pawn | | | Sale | |", "| | | | | Pawn | | | Sale |"],
)
def test_a_group_header_names_the_columns_under_it_even_where_it_does_not_span_them(upper):
    text = f"{upper}\nState{'| Hand | Long | Other' * 3}\nGoa | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9"
    conformed = Conformed(GROUPS, text)
    assert (conformed.rows, conformed.problems) == ([("Goa", *range(1, 10))], ())


def test_a_group_header_over_two_columns_stands_beside_their_middle():
    keys = GROUPS.replace('pawn_other = "int"', "")
    text = "| | | | | Pawn | | Sale |\nState | Hand | Long | Other | Hand | Long | Hand | Long | Other"
    conformed = Conformed(keys, text + "\nGoa | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8")
    assert (conformed.rows, conformed.problems) == ([("Goa", *range(1, 9))], ())


def test_columns_with_one_label_take_its_printed_columns_from_the_left():
    keys = 'columns = { first = { label = "Age" }, count = "int", second = { label = "Age" } }'
    conformed = Conformed(keys, "Age | Count | Age \n young | 1 | old")
    assert (conformed.rows, conformed.problems) == ([("young", 1, "old")], ())


def test_columns_come_and_go_between_pages():
    keys = 'columns = { state = "text", old = "int", new = { type = "int", may_be_absent = true } }'
    conformed = Conformed(keys, "State | New | Old \n Goa | 1 | 2", "State | Old \n Goa | 3")
    assert (conformed.rows, conformed.problems) == ([("Goa", 2, 1), ("Goa", 3, None)], ())
    assert conformed.table.rows[1].cells[2] is None


def test_a_renamed_header_is_suggested_and_never_applied():
    conformed = Conformed(KEYS, "State | Long Guns | Other \n Goa | 1 | 2")
    assert [(p.kind, p.subject, p.suggestions) for p in conformed.held] == [
        ("drift", "Long Guns", ("long_gun",)),
        ("missing_column", "long_gun", ("Long Guns",)),
    ]
    assert conformed.rows == [("Goa", None, 2)]


@pytest.mark.parametrize(
    ("ignore", "held"), [("[]", 1), ('"notes"', 0), ('"No*"', 0), ('"*"', 0), ('"N"', 1)]
)
def test_a_new_header_holds_the_document_unless_it_is_ignored(ignore, held):
    conformed = Conformed(f"{KEYS}\nignore = {ignore}", "State | Long Gun | Other | Notes \n Goa | 1 | 2 | x")
    assert [problem.kind for problem in conformed.held] == ["drift"] * held


def test_a_percentage_is_not_the_count_of_the_same_name():
    conformed = Conformed(KEYS, "State | Long Gun | Other % \n Goa | 1 | 2")
    assert [problem.kind for problem in conformed.held] == ["drift", "missing_column"]


def test_a_header_that_two_columns_share_is_given_to_neither():
    text = "State | Long Gun | 2019 | 2020 \n ^ | ^ | Other | Other \n Goa | 1 | 2 | 3"
    conformed = Conformed(KEYS, text)
    assert conformed.rows == [("Goa", 1, None)]
    assert [p.subject for p in conformed.held] == ["2019 Other", "2020 Other", "other"]


def test_a_column_with_no_header_is_drift_and_can_be_named_by_its_position():
    text = "State | Long Gun | \n Goa | 1 | 2"
    assert Conformed(KEYS, text).held[0].subject == "column 3"
    named = KEYS.replace('other = "int"', 'other = { type = "int", label = "column 3" }')
    assert Conformed(named, text).rows == [("Goa", 1, 2)]


def test_a_sheet_is_found_by_its_columns_without_pages():
    notes = grid("Read me | \n State figures | are provisional", 1, "direct")
    data = grid("Report | | \n | | \n State | Long Gun | Other \n Goa | 1 | 2", 2, "direct")
    grids, problems = locate({}, [notes, data], parse_recipe(f"[tables.t]\n{KEYS}"))
    assert ([found.page for found in grids], problems) == ([2], ())
    assert Conformed(KEYS, *grids).rows == [("Goa", 1, 2)]


def test_values_are_mapped_and_the_cell_keeps_the_printed_text():
    keys = f'{KEYS}\nvalues.state = {{ Illinois = "llinois", Statewide = ["total", "all"] }}'
    conformed = Conformed(
        keys, "State | Long Gun | Other \n llinois | 1 | 2 \n ILLINOIS | 1 | 2 \n TOTAL | 9 | 9"
    )
    assert [row[0] for row in conformed.rows] == ["Illinois", "Illinois", "Statewide"]
    assert conformed.table.rows[0].cells[0].text == "llinois"


def test_the_recipe_gives_the_decimal_mark_null_marks_and_date_formats():
    top = 'decimal = ","\nnulls = "k.A."\ndate_format = "%d/%m/%Y"'
    text = "On | Sum \n 03/04/2026 | 1.234 \n k.A. | k.A."
    conformed = Conformed('columns = { on = "date?", sum = "number?" }', text, top=top)
    assert conformed.rows == [(date(2026, 4, 3), Decimal(1234)), (None, None)]


def test_text_that_is_not_of_its_type_holds_the_document_and_has_no_value():
    conformed = Conformed(KEYS, "State | Long Gun | Other \n Goa | 1O | 2")
    [problem] = conformed.held
    assert problem.message.startswith('Page 1, t, row "Goa') and "column long_gun" in problem.message
    assert (conformed.rows, conformed.table.rows[0].unparsed) == ([("Goa", None, 2)], (1,))


def test_an_unresolved_cell_has_no_value():
    assert Conformed(KEYS, "State | Long Gun | Other \n Goa | ?1 | 2").rows == [("Goa", None, 2)]


def test_a_label_holds_for_the_rows_that_it_spans_and_an_amount_counts_once():
    conformed = Conformed(KEYS, "State | Long Gun | Other \n Goa | 1 | 2 \n ^ | 3 | ^")
    assert conformed.rows == [("Goa", 1, 2), ("Goa", 3, None)]


@pytest.mark.parametrize(
    "text",
    ["State | Long Gun | Other \n Goa | 1 | <", "State | Long Gun | < | Other \n Goa | 1 | 234 | 2"],
)
def test_a_figure_that_belongs_to_no_one_column_holds_the_document(text):
    assert [problem.kind for problem in Conformed(KEYS, text).held] == ["misplaced"]


def test_unclaimed_text_holds_the_document():
    stray = grid("State | Long Gun | Other \n Goa | 1 | 2", unclaimed=(("77", Box(0, 0, 9, 9)),))
    assert [(p.kind, p.subject) for p in Conformed(KEYS, stray).held] == [("unclaimed", "77")]


def test_a_table_with_no_rows_holds_the_document():
    assert [problem.kind for problem in Conformed(KEYS, "State | Long Gun | Other").held] == ["empty_table"]
