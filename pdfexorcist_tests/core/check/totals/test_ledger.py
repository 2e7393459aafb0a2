from random import Random

import pytest

from pdfexorcist_assets.core.check.totals import discover
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_tests.samples.grids import changed, grid
from pdfexorcist_tests.samples.shaped_tables import entries

STATEMENT = """
    Date | Details | Out | In | Balance
    | Opening balance | | | 1,200.00
    2025-03-01 | Rent | 450.25 | | 749.75
    2025-03-02 | Total Energies | 61.10 | | 688.65
    2025-03-04 | Wages | | 2,310.40 | 2,999.05
    2025-03-09 | Grocer | 83.17 | | 2,915.88
    | Total | 594.52 | 2,310.40 |
"""
WITHOUT_BALANCES = """
    Datum | Text | Betrag
    | Alter Kontostand | 1.200,00
    01.03.2025 | Miete | -450,25
    14.03.2025 | Lohn | 2.310,40
    19.03.2025 | Markt | -83,17
    | Neuer Kontostand | 2.976,98
"""


def checked(source):
    table, checks = discover(infer_tables([source])[0])
    return table, checks, [f for check in checks for f in check.findings if f.outcome != "passed"]


def test_a_balance_and_the_totals_beside_it_are_checked():
    table, checks, troubles = checked(grid(STATEMENT))
    assert checks[0].name == "balance = previous balance - out + in"
    assert (len(checks), troubles) == (2, [])
    assert [row.role for row in table.rows] == [*["data"] * 5, "total"]


@pytest.mark.parametrize(("col", "text"), [(3, "2,810.40"), (4, "2,099.05")])
def test_a_break_names_its_row_and_the_cell_at_fault(col, text):
    first, *_ = checked(changed(grid(STATEMENT), 4, col, text=text))[2]
    assert first.message.startswith(
        'Page 1, table_1, row "2025-03-04 / Wages", column balance: the balance breaks'
    )
    assert first.suspect[1:] == (3, col)


def test_a_row_that_was_lost_breaks_the_balance():
    rows = [line for line in STATEMENT.splitlines() if "Energies" not in line and "| Total" not in line]
    (trouble,) = checked(grid("\n".join(rows)))[2]
    assert "Wages" in trouble.message


def test_an_amount_that_was_not_read_leaves_its_step_unjudged():
    troubles = checked(changed(grid(STATEMENT), 2, 2, status="unresolved"))[2]
    assert [finding.outcome for finding in troubles] == ["unjudged"] * 2


def test_a_further_account_starts_from_its_own_opening_balance():
    second = (
        "| Opening balance | | | 75.00\n2025-03-05 | Fee | 12.50 | | 62.50\n2025-03-06 | Fee | 3.75 | | 58.75"
    )
    _, checks, troubles = checked(grid(STATEMENT + second))
    assert (len(checks[0].findings), troubles) == (6, [])


def test_the_opening_and_closing_balances_are_checked_without_any_between():
    _, checks, troubles = checked(grid(WITHOUT_BALANCES))
    assert ([check.name for check in checks], troubles) == (
        ["closing balance = opening balance and the movements"],
        [],
    )
    assert checked(changed(grid(WITHOUT_BALANCES), 2, 2, text="-850,25"))[2]


def test_a_column_of_unrelated_balances_is_no_ledger():
    chance = Random(1)
    for _ in range(60):
        top, height = chance.choice([9, 90, 9000]), chance.choice([3, 8, 30])
        rows = [[f"Fund {n}", *(chance.randint(0, top) for _ in range(3))] for n in range(height)]
        assert not checked(grid([["Fund", "Debit", "Credit", "Balance"], *rows]))[1]


def test_a_changed_amount_is_caught_99_times_in_100_with_its_row_named():
    named, trials = 0, 300
    for seed in range(trials):
        header, printed, *_ = entries(Random(seed), changed=False)
        assert not checked(grid([header, *printed]))[2], seed
        header, printed, broken, *_ = entries(Random(seed), changed=True)
        named += any(broken[1] in finding.message for finding in checked(grid([header, *printed]))[2])
    assert named >= 0.99 * trials
