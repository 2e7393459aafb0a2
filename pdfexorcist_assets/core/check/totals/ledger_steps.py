"""Follows a balance from row to row, once it is known which columns move it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from pdfexorcist_assets.core.check.totals.amounts import Amounts
from pdfexorcist_assets.core.text.labels import (
    is_carried,
    mentions_total,
    names_an_end_balance,
    names_an_opening,
)
from pdfexorcist_assets.model.table import Table

EITHER = 0  # the sign of a lone column of amounts that only the balance tells

_SIDES = {
    **dict.fromkeys(("cr", "c", "credit", "h", "haben", "+", "in", "deposit"), 1),
    **dict.fromkeys(("dr", "d", "db", "debit", "od", "s", "soll", "-", "−", "out", "withdrawal"), -1),
}

Moving = tuple[tuple[int, int], ...]  # columns, and their signs
Part = tuple[int, int, int]  # row, column and sign


class Scheme(NamedTuple):
    """One way in which a table may keep a balance."""

    balance: int  # a column
    moving: Moving
    newest_first: bool
    side: int | None = None  # a column that says Dr or Cr of each amount
    balance_side: int | None = None


class BalanceStep(NamedTuple):
    """From one printed balance to the next."""

    row: int
    parts: list[Part]  # the earlier balance first
    error: int
    slack: int
    moved: int


class RowWording(NamedTuple):
    opens: bool
    carries: bool
    states_a_balance: bool  # an opening, closing or carried one
    sums_up: bool  # any of those, or a total


class Book:
    def __init__(self, table: Table, amounts: Amounts) -> None:
        self.table, self.columns = table, amounts.columns
        worded = [col for col, column in enumerate(table.columns) if column.type == "text"]
        self.sides = {col: sides for col in worded if (sides := self._sides(col))}
        self.wording = cache(self._wording)

    def _sides(self, col: int) -> list[int]:
        """+1 or -1 for each row. Where only one side is marked, the unmarked rows are of the other."""
        marks = []
        for row in self.table.rows:
            mark = cell.text.strip(" .").casefold() if (cell := row.cells[col]) else ""
            if mark and mark not in _SIDES:
                return []
            marks.append(_SIDES.get(mark, 0))
        unmarked = -1 if -1 not in marks else 1
        return [mark or unmarked for mark in marks] if any(marks) else []

    def side(self, col: int | None, row: int) -> int:
        return 1 if col is None else self.sides[col][row]

    def _wording(self, index: int) -> RowWording:
        row = self.table.rows[index]
        texts = [cell.text for cell in row.cells if cell and any(map(str.isalpha, cell.text))]
        carries = any(map(is_carried, texts))
        states = carries or any(map(names_an_end_balance, texts))
        sums_up = states or row.role == "total" or any(map(mentions_total, texts))
        return RowWording(any(map(names_an_opening, texts)), carries, states, sums_up)

    def steps(self, scheme: Scheme) -> Iterator[BalanceStep]:
        """A balance may be printed only for the last row of each day."""
        balances, rows = self.columns[scheme.balance], range(len(self.table.rows))
        last: int | None = None
        since: list[int] = []
        for index in reversed(rows) if scheme.newest_first else rows:
            since.append(index)
            if balances[index].kind in ("blank", "withheld"):
                continue
            if last is not None:
                step = self._step(scheme, last, index, since)
                if step.error:
                    items = [row for row in since if not self.wording(row).sums_up]
                    step = min(step, self._step(scheme, last, index, items), key=lambda s: abs(s.error))
                if step.error and self._is_a_total(scheme, index):
                    since.pop()
                    continue
                if not step.error or not self._starts_an_account(scheme, last, since):
                    yield step
            last, since = index, []

    def _step(self, scheme: Scheme, last: int, index: int, since: Sequence[int]) -> BalanceStep:
        own, flip = self.columns[scheme.balance], self.side(scheme.balance_side, index)
        parts = [(last, scheme.balance, flip * self.side(scheme.balance_side, last))]
        rest = own[index].value - parts[0][2] * own[last].value
        moved, slack = 0, own[index].slack + own[last].slack
        for row, (col, sign) in product(since, scheme.moving):
            amount = self.columns[col][row]
            if amount.kind in ("number", "open"):
                sign = flip * sign * self.side(scheme.side, row) or (1 if rest >= 0 else -1)
                parts.append((row, col, sign))
                rest -= sign * amount.value
                moved, slack = moved + sign * amount.value, slack + amount.slack
        return BalanceStep(index, parts, rest, slack, abs(moved))

    def _is_a_total(self, scheme: Scheme, index: int) -> bool:
        """With both debits and credits, unlike a payment to "Total". As a balance it prints their net."""
        wording = self.wording(index)
        both = len(scheme.moving) > 1 and all(self.columns[col][index].value for col, _ in scheme.moving)
        return both and wording.sums_up and not wording.states_a_balance

    def _starts_an_account(self, scheme: Scheme, last: int, since: Sequence[int]) -> bool:
        *between, index = since
        rows, wording = self.table.rows, self.wording(index)
        if wording.opens:
            return True
        if not any(rows[row].role == "heading" or self.wording(row).sums_up for row in (last, *between)):
            return False
        if wording.carries:
            return rows[last].page == rows[index].page
        own = self._step(scheme, index, index, [index])
        return own.moved == abs(self.columns[scheme.balance][index].value) > 0  # from nothing
