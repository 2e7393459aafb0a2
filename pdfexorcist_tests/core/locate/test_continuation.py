import pytest

from pdfexorcist_assets.core.conform.infer import infer, infer_tables
from pdfexorcist_tests.samples.grids import grid

FIRST = "Item | Amount\nSand | 10\nLime | 25"
SECOND = "Item | Amount\nClay | 31\nSlate | 47"


def labels(*grids):
    return [[row.values[0] for row in table.rows] for table in infer_tables(grids)]


@pytest.mark.parametrize(
    "second",
    [
        grid(SECOND, page=2),
        grid(SECOND, page=2, caption="Table 1 (continued)"),
        grid("Clay | 31\nSlate | 47", page=2, header_rows=0),
        grid("Clay | 31\nSlate | 47", page=2, header_rows=1),
    ],
)
def test_a_table_continues_on_the_next_page(second):
    assert labels(grid(FIRST, caption="Table 1. Stock"), second) == [["Sand", "Lime", "Clay", "Slate"]]


def test_carried_forward_lines_are_removed_at_the_break_only():
    first = grid("Item | Amount\nBalance brought forward | 5\nSand | 10\nLime | 25\nCarried forward | 40")
    second = grid("Item | Amount\nBrought forward | 40\nClay | 31", page=2)
    assert labels(first, second) == [["Balance brought forward", "Sand", "Lime", "Clay"]]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (grid(FIRST, caption="Table 1"), grid(SECOND, page=2, caption="Table 10")),
        (grid(FIRST), grid(SECOND, page=3)),
        (grid(FIRST), grid(SECOND, index=1)),
        (grid(FIRST), grid("Item | Weight\nClay | 31", page=2)),
        (grid(FIRST + "\nTotal | 35"), grid(SECOND, page=2)),
        (grid(FIRST), grid("Item | Amount\nSand | 12\nLime | 29", page=2)),
    ],
)
def test_another_table_of_the_same_shape_is_not_joined(first, second):
    assert [table.name for table in infer_tables([first, second])] == ["table_1", "table_2"]


@pytest.mark.parametrize(
    ("foot", "top", "kept"),
    [
        ("Tax losses carried forward | 90", "Marl | 7", ["Tax losses carried forward", "Marl"]),
        ("Losses carried over | 90", "Losses b/f | 90", ["Losses carried over", "Losses b/f"]),
        ("Marl | 250", "Chalk | 250", ["Marl", "Chalk"]),
        ("Sales ledger c/f | 350", "Sales ledger b/f | 350", []),
        ("Siirto | 350", "Siirto | 350", []),
        ("Marl | 7", "Brought forward | 357", ["Marl"]),
        ("Continued on next page |", "Marl | 7", ["Marl"]),
    ],
)
def test_a_line_is_dropped_only_where_the_arithmetic_shows_a_carry(foot, top, kept):
    first = grid(f"Item | Amount\nSand | 100\nLime | 250\n{foot}")
    (table,), problems = infer([first, grid(f"Item | Amount\n{top}\nClay | 31", page=2)])
    assert [row.values[0] for row in table.rows] == ["Sand", "Lime", *kept, "Clay"]
    assert not problems


@pytest.mark.parametrize("top", ["Brought forward | 36", "Marl | 7"])
def test_a_carry_that_does_not_add_up_holds_the_document(top):
    _, (problem,) = infer([grid(FIRST + "\nCarried forward | 36"), grid(f"Item | Amount\n{top}", page=2)])
    assert problem.blocking
    assert problem.message.startswith('Page 1: "Carried forward" prints 36, which is not what the rows')


def test_a_heading_across_the_figures_under_the_header_names_no_column():
    [table] = infer_tables([grid("Site | Mass | Depth\n | Current month | <\nT1 | 12 | 7\nT2 | 31 | 9")])
    assert [column.header for column in table.columns] == [("Site",), ("Mass",), ("Depth",)]
