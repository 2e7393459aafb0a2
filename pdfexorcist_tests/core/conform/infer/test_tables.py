from datetime import date
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.check.totals import discover
from pdfexorcist_assets.core.conform.infer import infer_tables, plain_output
from pdfexorcist_assets.core.locate.headers import header_paths
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import CellLine
from pdfexorcist_tests.samples.grids import changed, grid


def table(rows, **more):
    (only,) = infer_tables([grid(rows, **more)])
    return only


def column(*texts, header="Value", **more):
    found = table([["Name", header], *([f"row {n}", text] for n, text in enumerate(texts))], **more)
    return found.columns[1], [row.values[1] for row in found.rows]


def test_header_levels_join_into_unique_names():
    rows = "State | Male | < | Share (%) | Share (%) |\n | Under 18 | Adult | | |\nGoa | 1 | 2 | 3 | 4 | 5"
    assert header_paths(grid(rows, header_rows=2))[2] == ("Male", "Adult")
    assert [c.name for c in table(rows, header_rows=2).columns] == [
        "state",
        "male_under_18",
        "male_adult",
        "share_percent",
        "share_percent_2",
        "column_6",
    ]


def test_a_header_that_layout_missed_is_found():
    found = table("State | A | B | C\n1 | 2 | 3 | 4\nGoa | 5 | 6 | 7\nAssam | 8 | 9 | 1", header_rows=0)
    assert [c.name for c in found.columns] == ["state", "a", "b", "c"]
    assert len(found.rows) == 2


def test_a_first_row_of_consecutive_numbers_is_data():
    assert table("A | B | C | D\n1 | 2 | 3 | 4\n5 | 9 | 2 | 6").rows[0].values == (1, 2, 3, 4)


@pytest.mark.parametrize(
    ("texts", "type", "values"),
    [
        (["1,234", "–", "98 452"], "int", [1234, None, 98452]),
        (["1.234,5", "(3,0)"], "number", [Decimal("1234.5"), -3]),
        (["$5.00", "6.50"], "money", [5, Decimal("6.5")]),
        (["5%", "6.5"], "percent", [5, Decimal("6.5")]),
        (["3/4/2026", "3/25/2026"], "date", [date(2026, 3, 4), date(2026, 3, 25)]),
    ],
)
def test_a_column_gets_the_type_of_all_that_it_prints(texts, type, values):
    found, read = column(*texts)
    assert (found.type, read) == (type, values)


@pytest.mark.parametrize(
    ("texts", "why"),
    [
        (["02134", "90210"], "leading zero"),
        (["1.234", "5.678"], "1.234 or 1234"),
        (["03/04/2026", "05/06/2026"], "2026-03-04 or 2026-04-03"),
        (["1", "2", "<5"], '"<5" is not a number'),
        (["$1", "€2"], "mixes"),
        (["-1.5", "(2.5)"], "brackets"),
        (["1" * 25, "2"], "code"),
    ],
)
def test_an_ambiguous_column_stays_text_and_says_why(texts, why):
    found, read = column(*texts)
    assert (found.type, read) == ("text", texts)
    assert why in found.note


def test_another_column_settles_the_decimal_mark():
    assert table("Crop | Area | Yield\nRye | 1.234 | 2,5").rows[0].values[1] == 1234


def test_brackets_for_a_small_sample_are_not_negative():
    found, read = column(
        "41.0", "(35.8)", notes="Figures in parentheses are based on 25-49 unweighted cases."
    )
    assert read == [41, Decimal("35.8")]
    assert "small sample" in found.note


def test_an_unresolved_cell_has_no_value_and_no_say_in_the_type():
    (found,) = infer_tables([changed(grid("Name | N\nA | 1\nB | 2O"), 2, 1, status="unresolved")])
    assert [row.values[1] for row in found.rows] == [1, None]


def test_indents_and_totals_reach_the_output():
    found = table("Offence | N\nViolent | 731\n>Murder | 112\n>Robbery | 619\nFraud | 40\n>>Total | 771")
    (output,) = plain_output([discover(found)[0]])
    assert [c.name for c in output.columns][2:] == ["_role", "_level", "_parent"]
    assert [row.values[2:] for row in output.rows] == [
        ("total", 0, None),
        ("data", 1, "Violent"),
        ("data", 1, "Violent"),
        ("data", 0, None),
        ("total", 0, None),
    ]


def test_a_flat_table_gets_no_extra_columns():
    found = table("Name | N\nA | 1\nB | 5")
    assert plain_output([found]) == (found,)


def test_a_centred_heading_and_a_total_that_is_set_out_invent_no_parent():
    rows = (
        "Item | N\n>>>>Assets |\n>Cash | 5\n>Land | 31\nTotal assets | 36\n>Loans | 7\n>>>>Notes |\nRest | 2"
    )
    assert [row.parent for row in table(rows).rows] == [None, 0, 0, None, None, None, None]


def test_centred_labels_are_not_indented():
    source = grid("Name | N\nElm | 1\nHawthorn | 5\nAsh | 31\nSycamore tree | 7")
    for cell in source.cells[2::2]:
        box = Box(45 - 3 * len(cell.text), cell.box.top, 45 + 3 * len(cell.text), cell.box.bottom)
        source = changed(source, cell.row, 0, indent=box.x0, lines=(CellLine(cell.text, box),))
    assert not any(row.level for row in infer_tables([source])[0].rows)
