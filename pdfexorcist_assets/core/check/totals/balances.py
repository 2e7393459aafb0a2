"""A running balance as a check."""

from dataclasses import replace
from decimal import Decimal

from pdfexorcist_assets.core.check.totals.amounts import Amounts, read_amounts
from pdfexorcist_assets.core.check.totals.judge import judge_terms, term_at
from pdfexorcist_assets.core.check.totals.ledger import SAMPLE_ROWS, Ledger, find_ledger, may_be_a_ledger
from pdfexorcist_assets.core.check.totals.ledger_steps import EITHER, BalanceStep
from pdfexorcist_assets.core.check.totals.rounding import says_rounded
from pdfexorcist_assets.core.text.places import place, row_name
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Ref

NAMED_ROWS = 8  # between two balances; more are named by their ends
MIN_ROUNDED_STEPS = 3  # that are slightly off; one wrong cell can make two so


def running_balance(table: Table) -> tuple[tuple[Check, ...], int | None]:
    """For a table whose other sums a recipe declares: the check, and the column that holds only balances."""
    head = replace(table, rows=table.rows[:SAMPLE_ROWS])
    if not may_be_a_ledger(head, read_amounts(head)):
        return (), None
    amounts = read_amounts(table)
    if (ledger := find_ledger(table, amounts)) is None:
        return (), None
    return (balance_check(table, amounts, ledger),), None if ledger.is_between_ends else ledger.scheme.balance


def balance_check(table: Table, amounts: Amounts, ledger: Ledger) -> Check:
    near = sum(0 < abs(step.error) <= step.slack for step in ledger.steps)
    words = " ".join((table.caption, *table.columns[ledger.scheme.balance].header))
    rounded = near >= MIN_ROUNDED_STEPS or says_rounded(words)
    findings = tuple(_finding(table, amounts, ledger, step, rounded) for step in ledger.steps)
    return Check(_name(table, ledger), "totals", table.name, findings, discovered=True)


def _name(table: Table, ledger: Ledger) -> str:
    names = [column.name for column in table.columns]
    scheme = ledger.scheme
    if ledger.is_between_ends:
        return "closing balance = opening balance and the movements"
    terms = (
        f"{'±' if sign == EITHER or scheme.side is not None else '+' if sign > 0 else '-'} {names[col]}"
        for col, sign in scheme.moving
    )
    return f"{names[scheme.balance]} = previous {names[scheme.balance]} {' '.join(terms)}"


def _finding(table: Table, amounts: Amounts, ledger: Ledger, step: BalanceStep, rounded: bool) -> Finding:
    at = Ref(table.name, step.row, ledger.scheme.balance)
    parts = [Ref(table.name, row, col) for row, col, _ in step.parts]
    terms = [term_at(table, amounts, ref) for ref in (at, *parts)]
    tolerance = amounts.decimal(step.slack) if rounded else Decimal(0)
    finding = judge_terms(table, at, parts, terms, tolerance, [sign for *_, sign in step.parts])
    if finding.outcome != "failed":
        return finding
    cell = table.rows[at.row].cells[at.col]
    rows = sorted({part.row for part in parts[1:]})
    if len(rows) > NAMED_ROWS:
        since = f"the {len(rows)} rows from {row_name(table, rows[0])} to {row_name(table, rows[-1])}"
    else:
        since = (
            ", ".join("this row" if row == at.row else row_name(table, row) for row in rows) or "no movement"
        )
    message = (
        f"{place(table, at)}: the balance breaks at row {at.row + 1}. It prints {cell.text if cell else ''}, "
        f"but the balance before it and {since} give {finding.computed:,f}"
    )
    return replace(finding, message=message)
