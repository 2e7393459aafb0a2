import random

import pytest

from pdfexorcist_assets.core.check.totals import coverage, discover
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.model.verdict import Ref
from pdfexorcist_tests.samples.grids import changed, grid

CASES = grid("""
    State | Male | Female | Total
    Goa | 412 | 388 | 800
    Assam | 1,207 | 951 | 2,158
    Bihar | 733 | 1,046 | 1,779
    INDIA | 2,352 | 2,385 | 4,737
""")


def discovered(source, **more):
    return discover(infer_tables([grid(source, **more) if isinstance(source, str | list) else source])[0])


def outcomes(source, **more):
    return {check.name: check.outcome for check in discovered(source, **more)[1]}


def troubles(source, **more):
    return [f for check in discovered(source, **more)[1] for f in check.findings if f.outcome != "passed"]


def test_totals_are_found_whatever_their_label():
    table, checks = discovered(CASES)
    assert {check.name: check.outcome for check in checks} == {
        'row "INDIA" = row "Goa" + row "Assam" + row "Bihar"': "passed",
        "total = male + female": "passed",
    }
    assert [row.role for row in table.rows] == ["data", "data", "data", "total"]
    assert coverage(table, checks) == (12, 12)


def test_a_failure_names_the_cell_at_the_crossing():
    down, across = troubles(changed(CASES, 2, 2, text="961"))
    assert down.suspect == across.suspect == Ref("table_1", 1, 2)
    assert down.message == (
        'Page 1, table_1, row "INDIA", column female: the printed total is 2,385, '
        'but its parts come to 2,395. The checks point at row "Assam", column female, which prints 961'
    )


def test_subtotals_nest_above_and_below_their_parts():
    table, checks = discovered("""
        Crop | 2012 | 2013
        Cotton | 1393 | 886
        Beans | 3262 | 2952
        First | 1241 | 1022
        Second | 2021 | 1930
        Subtotal | 4655 | 3838
        Oat | 153 | 168
        Wheat | 2166 | 1895
        Subtotal | 2319 | 2063
        Brazil | 6974 | 5901
    """)
    assert [i for i, row in enumerate(table.rows) if row.role == "total"] == [1, 4, 7, 8]
    assert [check.outcome for check in checks] == ["passed"] * 4


def test_one_total_can_be_split_two_ways():
    rows = "Group | N | Cases\nTotal | 9431 | 812\nMen | 4410 | 377\nWomen | 5021 | 435\n"
    rows += "Young | 2718 | 101\nOld | 6713 | 711"
    assert list(outcomes(rows).values()) == ["passed"] * 2


def test_differences_and_balances_are_found():
    chance = random.Random(1)
    amounts = [[chance.randint(100, 9000) for _ in range(3)] for _ in range(6)]
    rows = [[f"Store {n}", a, b, c, a + b - c] for n, (a, b, c) in enumerate(amounts)]
    assert outcomes([["Store", "Opening", "In", "Out", "Closing"], *rows]) == {
        "closing = opening + in - out": "passed"
    }
    rows = [[f"Store {n}", a, c, b, b - a] for n, (a, b, c) in enumerate(amounts)]
    assert outcomes([["Store", "Was", "Staff", "Now", "Change"], *rows]) == {"change = now - was": "passed"}


def test_a_part_that_is_nearly_always_zero_belongs_to_the_sum():
    rows = [[f"Ward {n}", 300 + 37 * n * n, 900 - 11 * n, int(n == 17)] for n in range(40)]
    rows = [[name, a + b + c, a, b, c] for name, a, b, c in rows]
    assert outcomes([["Ward", "Total", "A", "B", "Other"], *rows]) == {"total = a + b + other": "passed"}


def test_rates_averages_and_of_which_rows_raise_no_failure():
    table, checks = discovered("""
        Region | Staff | Sites | Pay | Growth (%) | Days
        North | 1,204 | 31 | 41.5 | 2.5 | 212
        of which part-time | 377 | 9 | 22.1 | 4.0 | 120
        South | 2,315 | 58 | 38.2 | -1.1 | 220
        West | 871 | 17 | 44.9 | 0.7 | 205
        Total | 4,390 | 106 | 40.4 | 0.2 | 215
        Average | 1,463 | 35 | 41.5 | 0.7 | 212
    """)
    (check,) = checks
    assert [(f.outcome, f.at.col) for f in check.findings] == [("passed", 1), ("passed", 2)]


def test_rounding_is_allowed_where_the_table_shows_or_says_it():
    shares = "Kind | Share\nA | 33.3\nB | 33.3\nC | 33.3\nTotal | 100.0"
    counts = "Kind | N\nA | 120\nB | 431\nC | 77\nTotal | 629"
    assert not troubles(shares)
    assert not troubles(counts, notes="Details may not add up because of rounding.")
    assert troubles(counts)[0].outcome == "failed"
    assert troubles(shares.replace("100.0", "100.3"))[0].outcome == "failed"


def test_a_row_that_was_lost_fails_the_total():
    rows = "State | A | B | C\nGoa | 412 | 38 | 9\nAssam | 1207 | 95 | 14\nTotal | 1842 | 160 | 30"
    assert [finding.outcome for finding in troubles(rows)] == ["failed"] * 3


def test_a_table_of_selected_parts_need_not_add_up():
    assert not outcomes("State | N\nGoa | 412\nAssam | 1207\nTotal | 1842", caption="The two largest states")


@pytest.mark.parametrize("changes", [{"status": "unresolved"}, {"text": "9S1"}])
def test_a_part_that_was_not_read_leaves_its_totals_unjudged(changes):
    assert [finding.outcome for finding in troubles(changed(CASES, 2, 2, **changes))] == ["unjudged"] * 2


@pytest.mark.parametrize(("row", "col"), [(2, 2), (4, 2), (2, 3), (4, 3)])
def test_a_cell_that_was_blacked_out_does_not_pass(row, col):
    assert troubles(changed(CASES, row, col, text=""))


def test_a_dash_adds_nothing_and_a_withheld_part_is_no_misprint():
    rows = "Kind | A | B | C\nX | 412 | - | 5210\nY | 77 | 31 | (D)\nZ | 903 | 58 | 118\n"
    rows += "Total | 1392 | 89 | 7000"
    (check,) = discovered(rows)[1]
    assert [(f.outcome, f.at.col) for f in check.findings] == [("passed", 1), ("passed", 2)]


def test_unrelated_numbers_give_no_relation():
    chance = random.Random(2)
    for _ in range(150):
        width, top, step = chance.choice([1, 3, 8]), chance.choice([3, 30, 9000]), chance.choice([1, 100])
        rows = [
            [f"Row {n}", *(step * chance.randint(0, top) for _ in range(width))]
            for n in range(chance.choice([3, 8, 30]))
        ]
        assert not outcomes([["Name", *"ABCDEFGH"[:width]], *rows])


def test_a_multiplication_table_has_no_total():
    rows = [[f"Row {r}", *(r * c * 100 for c in range(1, 6))] for r in range(1, 9)]
    assert not outcomes([["Name", *"ABCDE"], *rows])


def summed(chance):
    height, width = chance.choice([2, 3, 5, 12, 25]), chance.choice([1, 1, 2, 3, 6])
    top = chance.choice([50, 900, 90_000])
    body = [[chance.randint(1, top) for _ in range(width)] for _ in range(height)]
    header = ["Name", *"ABCDEF"[:width]]
    if width > 1 and chance.random() < 0.5:
        body, header = [[*row, sum(row)] for row in body], [*header, "Total"]
    rows = [[f"Row {n}", *row] for n, row in enumerate(body)]
    label = chance.choice(["Total", "All India", *["Odisha"] * (width > 2)])
    rows.insert(chance.choice([0, height]), [label, *map(sum, zip(*body, strict=True))])
    return grid([header, *rows])


def test_one_changed_number_is_caught_99_times_in_100():
    chance = random.Random(3)
    caught = trials = 0
    while trials < 600:
        source = summed(chance)
        table, checks = discovered(source)
        assert all(check.outcome == "passed" for check in checks)
        covered = sorted({ref for check in checks for f in check.findings for ref in (f.at, *f.parts)})
        if not covered:
            assert any(row.values[0] == "Odisha" for row in table.rows)
            continue
        ref = chance.choice(covered)
        cell = table.rows[ref.row].cells[ref.col]
        at = chance.randrange(len(cell.text))
        digit = chance.choice([d for d in "123456789" if d != cell.text[at]])
        text = chance.choice([cell.text[:at] + digit + cell.text[at + 1 :], str(int(cell.text) * 3 // 2 + 1)])
        trials += 1
        caught += bool(troubles(changed(source, cell.row, cell.col, text=text)))
    assert caught >= 0.99 * trials


@pytest.mark.parametrize(
    "rows",
    [
        "Area | Yes | No | Total\nA | 67.5 | 32.5 | 100\nB | 62.9 | 37.1 | 100\nTotal | 65.7 | 34.3 | 100",
        "Area | Oui | N\nA | 11 | 622\nB | 7 | 520\nC | 24 | 873\nTotal | 15 | 2,015",
        "Shop | Sales | Output\nA | 86,933 | 561\nB | 81,566 | 321\nTotal | 168,499 | 412",
        "Item | Each | Cost\nSand | 12 | 3,612\nLime | 31 | 1,240\nTotal | - | 4,852",
        "State | Light | Heavy\nA | 412 | 20\nB | 1,207 | 45\nC | 733 | 105\nTotal | 2,352 | (X)",
        "Test | Mean\nSodium | 141\nUrea | 31.5\nPlatelets | 9,453\nTotal protein | 5.67",
    ],
)
def test_a_total_that_is_no_sum_raises_no_failure(rows):
    assert not troubles(rows)


def outlined(chance):
    """Small counts on three levels, among which many runs add up by chance."""
    rows = []
    for port in range(6):
        kinds = [
            [[chance.choice([0, 0, 1, 2]) for _ in range(4)] for _ in range(chance.randint(1, 3))]
            for _ in range(3)
        ]
        sums = [[sum(column) for column in zip(*leaves, strict=True)] for leaves in kinds]
        rows.append([f"Port {port}", *map(sum, zip(*sums, strict=True))])
        for total, leaves in zip(sums, kinds, strict=True):
            rows += [[">Kind", *total], *([f">>{chance.choice(['Age', 'Lost'])}", *leaf] for leaf in leaves)]
    return grid([["Category", *"ABCD"], *rows])


@pytest.mark.parametrize("seed", range(5))
def test_the_indents_of_an_outlined_table_say_what_adds_up(seed):
    source = outlined(random.Random(seed))
    table, checks = discovered(source)
    assert all(check.outcome == "passed" for check in checks)
    assert [row.role for row in table.rows] == ["data" if row.level == 2 else "total" for row in table.rows]
    assert troubles(changed(source, 3, 1, text="7"))
