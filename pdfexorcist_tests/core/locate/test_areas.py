"""An area that a longer edition outgrows."""

import pytest

from pdfexorcist_tests.core.locate.typescript import Read

RECIPE = """
    [tables.t]
    pages = 1
    area = [30, 30, 300, 83]
    columns = { site = "text", early = "int", late = "int" }
"""
HEADER = "Site        Early      Late\n"
SHORT = HEADER + "North          10        12\nSouth          20        21\n"
EAST = "East           30        31\n"


@pytest.mark.parametrize("pages", [[SHORT + EAST], [SHORT, EAST], [SHORT, HEADER + EAST]])
def test_rows_that_go_on_outside_an_area_hold_the_document_unless_it_is_partial(pages):
    [problem] = Read(RECIPE, *pages).held
    assert (problem.kind, '"East 30 31" goes on outside' in problem.message) == ("cut_off", True)
    read = Read(RECIPE + "partial = true", *pages)
    assert (len(read.rows["t"]), read.held) == (2, [])


@pytest.mark.parametrize(
    "pages",
    [
        [SHORT],
        [SHORT + "Total          30        33"],
        [SHORT + "Table 2: Others\n" + EAST],
        [SHORT, "Table 2: Others\n" + HEADER + EAST],
        [SHORT, "Site         Cats      Dogs\n" + EAST],
    ],
)
def test_a_total_or_another_table_outside_an_area_holds_nothing(pages):
    assert Read(RECIPE, *pages).held == []
