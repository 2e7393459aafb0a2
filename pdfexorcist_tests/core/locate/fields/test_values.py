from dataclasses import replace
from datetime import date

import pytest

from pdfexorcist_assets.core.locate.fields import wants
from pdfexorcist_assets.model.errors import RecipeError, UsageError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell, Grid
from pdfexorcist_assets.model.result import Field
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.core.locate.fields.forms import Read, page, read, split, text

NUMBER = r"""number = { label = ["Invoice #", "Order #"], pattern = 'A-\d{3}' }"""
MONTH = r"""month = { pattern = '[A-Z][a-z]+ (?:- )?\d{4}', type = "date", scope = "page" }"""


def line(printed, number=1):
    return page((50, 50, printed), number=number)


def test_labels_are_tried_in_their_order_whatever_the_page():
    assert read(NUMBER, line("Order # A-001"), line("Invoice # A-002", 2)).values == {"number": "A-002"}
    assert read(NUMBER, line("Order # A-001"), line("Invoice #", 2)).values == {"number": "A-001"}


def test_a_malformed_value_under_the_first_label_does_not_give_way_to_the_second():
    found = read(NUMBER, line("Order # A-001"), line("Invoice # A-02", 2))
    assert (found.values, found.kinds) == ({"number": None}, ["unparsed"])
    assert '"A-02" does not match the pattern' in found.message


@pytest.mark.parametrize("printed", ["A-0015", "XA-001", "A-001-2"])
def test_a_pattern_does_not_cut_a_piece_out_of_a_longer_value(printed):
    assert read(NUMBER, line(f"Invoice # {printed}")).values == {"number": None}


def test_a_pattern_picks_its_group():
    assert read(r"rev = { label = 'Order', pattern = '/(\d+)' }", line("Order: 4417/3")).values == {
        "rev": "3"
    }


def test_two_values_for_one_label_are_a_conflict():
    found = read(NUMBER, line("Invoice # A-001"), line("Invoice # A-002", 2))
    assert (found.values, found.kinds) == ({"number": None}, ["conflict"])
    assert '"A-001" on page 1, "A-002" on page 2' in found.message


def test_one_value_spelled_twice_is_no_conflict():
    found = read('date = "date"', line("Date: 2025-05-21"), line("Date: May 21, 2025", 2))
    assert (found.values, found.problems) == ({"date": date(2025, 5, 21)}, ())


def test_a_split_vote_holds_unless_another_page_verifies_one_of_its_readings():
    doubtful = page((50, 50, "Invoice #"), split(110, 50, "A-007", "A-001"))
    assert read(NUMBER, doubtful).kinds == ["unresolved_field"]
    assert read(NUMBER, doubtful, line("Invoice # A-001", 2)).values == {"number": "A-001"}
    assert read(NUMBER, doubtful, line("Invoice # A-002", 2)).kinds == ["conflict"]


@pytest.mark.parametrize("printed", ["Owner: The", "Owner:"])
def test_unread_ink_in_a_fields_space_holds_it(printed):
    form = page((50, 50, printed), unread=(Box(102, 50, 130, 60),))
    assert read('owner = "text?"', form).values == {"owner": None}
    assert read('owner = "text?"', form).problems[0].blocking


def test_in_a_scan_look_alike_letters_match_a_label_and_the_pattern_decides_the_spaces():
    words = [replace(word, from_pixels=True) for word in text(50, 50, "lnvoice # A- 001")]
    assert read(NUMBER, page(words, scanned=True)).values == {"number": "A-001"}
    assert read(NUMBER, line("lnvoice # A-001")).kinds == ["missing_field"]


def test_a_missing_field_shows_the_nearest_text():
    (problem,) = read(NUMBER, line("Terms: 30 days"), line("Invoce No: A-001", 2)).problems
    assert (problem.kind, problem.subject, problem.page) == ("missing_field", "number", 2)
    assert 'the nearest text is "Invoce No:" on page 2' in problem.message


def test_an_optional_field_may_be_missing_but_not_malformed():
    status = 'status = { type = "text?", choices = ["APPROVED", "UNDER_REVIEW"] }'
    assert read(status, line("Terms: 30 days")).problems == ()
    assert read(status, line("Status: Under review")).values == {"status": "UNDER_REVIEW"}
    assert '"Not approved" is not one of' in read(status, line("Status: Not approved")).message


@pytest.mark.parametrize(("typed", "kinds"), [("A-003", []), ("A-03", ["unparsed"])])
def test_a_correction_releases_a_missing_field_if_it_has_the_pattern(typed, kinds):
    found = read(NUMBER, line("Terms: 30 days"))
    fields = (Field("number", Cell(1, FIELDS_GRID, 0, 0, typed, "corrected")),)
    assert Read(replace(found.voted, fields=fields), found.recipe).kinds == kinds


def test_an_ambiguous_date_is_held_until_a_format_or_another_date_settles_it():
    form = page((50, 50, "Date: 03/04/2026"), (50, 90, "Due: 25/04/2026"))
    assert read('date = "date"', form).kinds == ["ambiguous"]
    assert "format" in read('date = "date"', form).message
    assert read('date = { type = "date", format = "%m/%d/%Y" }', form).values["date"] == date(2026, 3, 4)
    assert read('date = "date"\ndue = "date"', form).values["date"] == date(2026, 4, 3)


def test_a_month_gets_no_day():
    month = 'month = { label = "Report for", type = "date", format = "%B %Y" }'
    found = read(month, line("Monthly Report for November 2015"))
    assert (found.values, found.tables[0].columns[0].type) == ({"month": "2015-11"}, "text")


def test_each_page_has_its_own_heading_and_a_month_in_a_sentence_gives_way():
    second = page((50, 50, "June 2023"), (50, 700, "Counted this way since March 1998."), number=2)
    assert read(MONTH, line("November - 2015"), second).rows == [{"month": "2015-11"}, {"month": "2023-06"}]


def test_a_page_with_a_table_needs_its_page_field_and_other_pages_do_not():
    recipe = f'{MONTH}\n[tables.counts]\ncolumns.state = "text"'
    pages = line("June 2023"), line("Notes", 2), line("Alaska", 3)
    found = read(recipe, *pages, grids=(Grid(1, 0, ()), Grid(3, 0, ())))
    assert [(problem.kind, problem.page) for problem in found.problems] == [("missing_field", 3)]


def test_the_file_name_and_the_caller_give_values_without_any_page():
    fields = r"""day = { source = "filename", type = "date", pattern = '_(\d{8})' }
                 stem.source = "filename"
                 batch = { source = "caller", type = "int" }"""
    found = read(fields, name="may/claims_20250521.xlsx", values=(("batch", "7"),))
    assert found.values == {"day": date(2025, 5, 21), "stem": "claims_20250521", "batch": 7}
    held = read(fields, name="claims.xlsx")
    assert 'the file name "claims.xlsx" does not match' in held.message
    assert "the caller gave no value" in held.message


def test_a_value_for_an_unknown_field_is_refused():
    with pytest.raises(UsageError, match="use batch"):
        read('batch.source = "caller"', values=(("bach", "7"),))


def test_only_a_page_that_may_print_a_field_is_wanted():
    recipe = parse_recipe(f"[fields]\n{NUMBER}\n{MONTH}")
    printed = ("INVOICE # A-001", "June 2023", "Terms and conditions")
    assert [wants(line(words), recipe) for words in printed] == [True, True, False]


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ('{ lable = "Date" }', "label"),
        ('{ pattern = "(" }', "regular expression"),
        ('{ format = "%Y" }', 'type = "date"'),
        ('{ label = { row = "Totals" } }', "column"),
        ('{ source = "filename", label = "Date" }', "no label"),
    ],
)
def test_a_faulty_field_is_refused_with_its_line(spec, advice):
    with pytest.raises(RecipeError, match=f"(?s)line 2.*{advice}"):
        parse_recipe(f"[fields]\ndate = {spec}")
