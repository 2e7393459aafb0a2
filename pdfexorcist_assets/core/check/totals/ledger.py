"""Find a running balance, and the rows at which it breaks."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from pdfexorcist_assets.core.check.totals.amounts import Amounts
from pdfexorcist_assets.core.text.labels import (
    is_carried,
    mentions_total,
    names_a_balance,
    names_a_rate,
    names_an_end_balance,
    names_an_opening,
)
from pdfexorcist_assets.model.table import Table

SAMPLE_ROWS = 60  # on which the columns are chosen
MAX_MOVING = 3  # columns that move the balance, such as debit, credit and fee
MAX_CANDIDATES = 6  # columns, the nearest to the balance
NAMED_BITS = 7.0  # of evidence, under a header that says "balance"
UNNAMED_BITS = 30.0
HOLDS_PER_FAULT = 2  # where no header says so; where one does, as many faults per step that holds
MIN_DATED_ROWS = 2

EITHER = 0  # the sign of a lone column of amounts that only the balance tells

_SIDES = {
    **dict.fromkeys(("cr", "c", "credit", "h", "haben", "+", "in", "deposit"), 1),
    **dict.fromkeys(("dr", "d", "db", "debit", "od", "s", "soll", "-", "−", "out", "withdrawal"), -1),
}
_DAY = re.compile(r"\d\d?[-/.]\d\d?(?:[-/.]\d*)?|\d\d?\W{1,2}[^\W\d]{3,9}\.?|[^\W\d]{3,9}\.? \d\d?")


class Reading(NamedTuple):
    """One way in which a table may keep a balance."""

    balance: int  # a column
    moving: tuple[tuple[int, int], ...]  # columns, and their signs
    newest_first: bool
    side: int | None = None  # a column that says Dr or Cr of each amount
    balance_side: int | None = None


class Step(NamedTuple):
    """From one printed balance to the next."""

    row: int
    parts: list[tuple[int, int, int]]  # row, column and sign; the earlier balance first
    error: int
    slack: int
    moved: int


class Ledger(NamedTuple):
    reading: Reading
    steps: list[Step]
    is_between_ends: bool = False  # only its opening and closing balances are printed


def may_be_a_ledger(table: Table, amounts: Amounts) -> bool:
    cols = _filled(amounts)
    named = any(_is_named(table, col) for col in cols)
    return len(table.rows) > 2 and bool(cols) and (named or _is_dated(table) or _take_turns(amounts, cols))


def _filled(amounts: Amounts) -> list[int]:
    return [col for col, cells in amounts.columns.items() if any(cell.value for cell in cells)]


def find_ledger(table: Table, amounts: Amounts) -> Ledger | None:
    if not may_be_a_ledger(table, amounts):
        return None
    cols = _filled(amounts)
    named = [col for col in cols if _is_named(table, col)]
    book = _Book(table, amounts)
    sample = range(min(len(table.rows), SAMPLE_ROWS))
    best: tuple[tuple[int, int], Reading] | None = None
    for reading in book.readings(named or cols[-2:], cols):
        merit = sum(not step.error and bool(step.moved) for step in book.steps(reading, sample))
        rank = merit, -len(reading.moving) - sum(sign == EITHER for _, sign in reading.moving)
        if merit and (best is None or rank > best[0]):
            best = rank, reading
    if best:
        steps = list(book.steps(best[1], range(len(table.rows))))
        if _is_shown(steps, best[1].balance in named):
            return Ledger(best[1], steps)
    return book.between_ends(cols) if _is_dated(table) else None


def _is_named(table: Table, col: int) -> bool:
    column = table.columns[col]
    label = " ".join((*column.header, column.name.replace("_", " ")))
    return names_a_balance(label) and not names_a_rate(label)


def _is_dated(table: Table) -> bool:
    days = sum(
        any(
            cell and (column.type == "date" or _DAY.fullmatch(cell.text)) and cell.text
            for column, cell in pairs
        )
        for pairs in (zip(table.columns, row.cells[:2], strict=False) for row in table.rows[:SAMPLE_ROWS])
    )
    return days >= MIN_DATED_ROWS and any(column.type in ("text", "date") for column in table.columns[:2])


def _take_turns(amounts: Amounts, cols: Sequence[int]) -> bool:
    """As debits and credits do: a row has one or the other."""
    columns = [amounts.columns[col][:SAMPLE_ROWS] for col in cols[-MAX_CANDIDATES:]]
    return any(
        2 * sum(bool(a.value) != bool(b.value) for a, b in zip(left, right, strict=True)) > len(left)
        and sum(bool(a.value and b.value) for a, b in zip(left, right, strict=True)) <= 1
        for left, right in pairwise(columns)
    )


def _is_shown(steps: Sequence[Step], named: bool) -> bool:
    held = [step for step in steps if abs(step.error) <= step.slack and step.moved]
    bits = sum(math.log2(1 + size / (step.slack or 1)) for size, step in {s.moved: s for s in held}.items())
    missed = [step for step in steps if abs(step.error) > step.slack]
    # A wrong balance breaks two steps, by the same amount.
    faults = len(missed) - sum(abs(a.error) == abs(b.error) for a, b in pairwise(missed))
    if named:
        return bits >= NAMED_BITS + math.log2(len(steps)) and faults <= HOLDS_PER_FAULT * len(held)
    return bits >= UNNAMED_BITS and len(held) >= HOLDS_PER_FAULT * faults


class _Book:
    def __init__(self, table: Table, amounts: Amounts) -> None:
        self.table, self.columns = table, amounts.columns
        worded = [col for col, column in enumerate(table.columns) if column.type == "text"]
        self.sides = {col: sides for col in worded if (sides := self._sides(col))}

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

    def _texts(self, index: int) -> list[str]:
        return [
            cell.text for cell in self.table.rows[index].cells if cell and any(map(str.isalpha, cell.text))
        ]

    def readings(self, balances: Sequence[int], cols: Sequence[int]) -> Iterator[Reading]:
        for balance in balances[-2:]:
            others = sorted((col for col in cols if col != balance), key=lambda col: abs(col - balance))
            of_balance = [None, *(col for col in self.sides if col == balance + 1)]
            for moving, side in self._movements(sorted(others[:MAX_CANDIDATES])):
                for newest_first, balance_side in product((False, True), of_balance):
                    yield Reading(balance, moving, newest_first, side, balance_side)

    def _movements(self, cols: Sequence[int]) -> Iterator[tuple[tuple[tuple[int, int], ...], int | None]]:
        for count in range(1, MAX_MOVING + 1):
            for chosen, signs in product(combinations(cols, count), product((1, -1), repeat=count)):
                for side in (None, *self.sides) if count == 1 else (None,):
                    yield tuple(zip(chosen, signs, strict=True)), side
        for col in cols:
            if all(cell.value >= 0 for cell in self.columns[col]):
                yield ((col, EITHER),), None

    def steps(self, reading: Reading, rows: range) -> Iterator[Step]:
        """A balance may be printed only for the last row of each day."""
        balances = self.columns[reading.balance]
        last: int | None = None
        since: list[int] = []
        for index in reversed(rows) if reading.newest_first else rows:
            since.append(index)
            if balances[index].kind in ("blank", "withheld"):
                continue
            if last is not None:
                step = self._step(reading, last, index, since)
                excused = self._excused(reading, last, step, since) if step.error else step
                if excused:
                    yield excused
                elif self._is_a_summary(index) and not any(map(names_an_opening, self._texts(index))):
                    since = since[:-1]
                    continue
            last, since = index, []

    def _step(self, reading: Reading, last: int, index: int, since: Sequence[int]) -> Step:
        own = self.columns[reading.balance]
        turns = self.sides[reading.balance_side] if reading.balance_side is not None else None
        flip = turns[index] if turns else 1
        parts = [(last, reading.balance, flip * turns[last] if turns else 1)]
        rest = own[index].value - parts[0][2] * own[last].value
        moved, slack = 0, own[index].slack + own[last].slack
        for row, (col, sign) in product(since, reading.moving):
            amount = self.columns[col][row]
            if amount.kind in ("number", "open"):
                sign = flip * sign * (self.sides[reading.side][row] if reading.side is not None else 1)
                sign = sign or (1 if rest >= 0 else -1)
                parts.append((row, col, sign))
                rest -= sign * amount.value
                moved, slack = moved + sign * amount.value, slack + amount.slack
        return Step(index, parts, rest, slack, abs(moved))

    def _excused(self, reading: Reading, last: int, step: Step, since: Sequence[int]) -> Step | None:
        """The step without the totals among its rows; or none, where another account starts."""
        index = step.row
        items = [row for row in since if not self._is_a_summary(row)]
        plain = self._step(reading, last, index, items) if len(items) < len(since) else step
        if not plain.error:
            return plain
        texts = self._texts(index)
        parted = any(
            self.table.rows[row].role == "heading" or self._is_a_summary(row) for row in (last, *since[:-1])
        )
        turned = self.table.rows[last].page != self.table.rows[index].page
        opens = any(names_an_opening(text) or is_carried(text) for text in texts)
        if (
            opens
            and not (turned and any(map(is_carried, texts)))
            and (parted or not any(map(is_carried, texts)))
        ):
            return None
        own = self._step(reading, index, index, [index])
        if parted and own.moved and abs(own.error) == abs(self.columns[reading.balance][index].value):
            return None  # from nothing
        # A total of the balances themselves, or a blank one, is no balance.
        is_total = index not in items and not any(names_an_end_balance(t) or is_carried(t) for t in texts)
        if (
            is_total
            and all(self.columns[col][index].value for col, _ in reading.moving)
            and len(reading.moving) > 1
        ):
            return None
        return min(step, plain, key=lambda step: abs(step.error))

    def _is_a_summary(self, index: int) -> bool:
        return self.table.rows[index].role == "total" or any(
            mentions_total(text) or is_carried(text) or names_an_end_balance(text)
            for text in self._texts(index)
        )

    def between_ends(self, cols: Sequence[int]) -> Ledger | None:
        """With no balance on each row, the opening balance and all the movements give the closing one."""
        count = len(self.table.rows)
        edges = sorted({*range(min(2, count)), *range(max(count - 3, 0), count)})
        ends = [i for i in edges if any(names_an_end_balance(t) or is_carried(t) for t in self._texts(i))]
        printed = [[col for col in cols if self.columns[col][index].kind == "number"] for index in ends]
        if len(ends) != 2 or any(len(found) != 1 for found in printed) or ends[1] - ends[0] <= MIN_DATED_ROWS:
            return None
        if any(map(names_an_opening, self._texts(ends[1]))) and not any(
            map(names_an_opening, self._texts(ends[0]))
        ):
            ends, printed = ends[::-1], printed[::-1]
        (first, last), ((start,), (end,)) = ends, printed
        rows = range(min(ends) + 1, max(ends))
        moving = [col for col in cols if any(self.columns[col][row].value for row in rows)][-2:]
        signed = len(moving) == 1 and any(self.columns[moving[0]][row].value < 0 for row in rows)
        paired = len(moving) == 2 and all(
            not (self.columns[moving[0]][row].value and self.columns[moving[1]][row].value)
            or self._is_a_summary(row)
            for row in rows
        )
        if not (signed or paired or (len(moving) == 1 and self.sides)):
            return None
        options = []
        for (chosen, side), plain in product(self._movements(moving), (False, True)):
            signs = dict(chosen)
            if len(chosen) == len(moving) and EITHER not in signs.values():
                # A balance in the column of debits is on the other side from one among the credits.
                parts = [(first, start, signs.get(start, 1) * signs.get(end, 1))]
                parts += (
                    (row, col, sign * (self.sides[side][row] if side is not None else 1))
                    for row, (col, sign) in product(rows, chosen)
                    if self.columns[col][row].kind in ("number", "open")
                    and not (plain and self._is_a_summary(row))
                )
                error = self.columns[end][last].value - sum(self.columns[c][r].value * s for r, c, s in parts)
                options.append(
                    Ledger(Reading(end, chosen, first > last, side), [Step(last, parts, error, 0, 1)], True)
                )
        return min(options, key=lambda ledger: abs(ledger.steps[0].error), default=None)
