"""Find a running balance: its column, the columns that move it, and the direction of time."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from pdfexorcist_assets.core.check.totals.amounts import Amounts
from pdfexorcist_assets.core.check.totals.ledger_steps import EITHER, BalanceStep, Book, Moving, Part, Scheme
from pdfexorcist_assets.core.check.totals.relation import MISS_BITS
from pdfexorcist_assets.core.text.labels import names_a_balance, names_a_rate
from pdfexorcist_assets.core.text.values.days import names_a_day
from pdfexorcist_assets.model.table import Table

SAMPLE_ROWS = 60  # on which the columns are chosen
PROBE_STEPS = 5  # of which one must hold for the others to be tried
MAX_MOVING = 3  # columns that move the balance, such as debit, credit and fee
MAX_CANDIDATES = 5  # columns, the nearest to the balance
NAMED_BITS = 7.0  # of evidence, under a header that says "balance"
UNNAMED_BITS = 30.0
HOLDS_PER_FAULT = 2  # where no header says so; where one does, as many faults per step that holds
MIN_DATED_ROWS = 2
END_ROWS = 3  # at each end of a statement, among which its opening and closing balances stand

Sums = dict[tuple[int, int | None], int]  # of a step's rows, by column and by the column of its sides


class Ledger(NamedTuple):
    scheme: Scheme
    steps: list[BalanceStep]
    is_between_ends: bool = False  # only its opening and closing balances are printed


def may_be_a_ledger(table: Table, amounts: Amounts) -> bool:
    cols = _filled(amounts)
    named = any(_is_named(table, col) for col in cols)
    return len(table.rows) > 2 and bool(cols) and (named or _is_dated(table) or _take_turns(amounts, cols))


def find_ledger(table: Table, amounts: Amounts) -> Ledger | None:
    if not may_be_a_ledger(table, amounts):
        return None
    book, cols = Book(table, amounts), _filled(amounts)
    named = [col for col in cols if _is_named(table, col)]
    ranked = (found for balance in (named or cols)[-2:] for found in _schemes(book, balance, cols))
    if best := max(ranked, key=lambda found: found[0], default=None):
        steps = list(book.steps(best[1]))
        if _is_shown(steps, best[1].balance in named):
            return Ledger(best[1], steps)
    return _between_ends(book, cols) if _is_dated(table) else None


def _filled(amounts: Amounts) -> list[int]:
    return [col for col, cells in amounts.columns.items() if any(cell.value for cell in cells)]


def _is_named(table: Table, col: int) -> bool:
    column = table.columns[col]
    label = " ".join((*column.header, column.name.replace("_", " ")))
    return names_a_balance(label) and not names_a_rate(label)


def _is_dated(table: Table) -> bool:
    for col, column in enumerate(table.columns[:2]):
        texts = [cell.text for row in table.rows[:SAMPLE_ROWS] if (cell := row.cells[col]) and cell.text]
        days = len(texts) if column.type == "date" else sum(map(names_a_day, texts)) * (column.type == "text")
        if days >= MIN_DATED_ROWS:
            return True
    return False


def _take_turns(amounts: Amounts, cols: Sequence[int]) -> bool:
    """As debits and credits do: a row has one or the other, unless it is their total."""
    columns = [amounts.columns[col][:SAMPLE_ROWS] for col in cols[-MAX_CANDIDATES:]]
    for left, right in pairwise(columns):
        counts = [bool(a.value) + bool(b.value) for a, b in zip(left, right, strict=True)]
        if 2 * counts.count(1) > len(counts) and counts.count(2) <= 1:
            return True
    return False


def _movements(book: Book, cols: Sequence[int]) -> Iterator[tuple[Moving, int | None]]:
    """Each with the column that gives the side of its amounts, if any."""
    for count in range(1, MAX_MOVING + 1):
        for chosen, signs in product(combinations(cols, count), product((1, -1), repeat=count)):
            for side in (None, *book.sides) if count == 1 else (None,):
                yield tuple(zip(chosen, signs, strict=True)), side


def _schemes(book: Book, balance: int, cols: Sequence[int]) -> Iterator[tuple[tuple[int, ...], Scheme]]:
    """Those that hold at all, ranked by the steps that hold, how near the others are, and simplicity."""
    others = sorted(sorted(set(cols) - {balance}, key=lambda col: abs(col - balance))[:MAX_CANDIDATES])
    own = book.columns[balance][:SAMPLE_ROWS]
    printed = [row for row, amount in enumerate(own) if amount.kind == "number"]
    unsigned = [col for col in others if all(amount.value >= 0 for amount in book.columns[col][:SAMPLE_ROWS])]
    movements = [*_movements(book, others), *((((col, EITHER),), None) for col in unsigned)]
    for newest_first, balance_side in product((False, True), (None, *book.sides.keys() & {balance + 1})):
        steps = []
        for a, b in pairwise(printed):
            change = own[b].value * book.side(balance_side, b) - own[a].value * book.side(balance_side, a)
            rows = range(a, b) if newest_first else range(a + 1, b + 1)
            sums = {
                (col, side): sum(book.columns[col][row].value * book.side(side, row) for row in rows)
                for col, side in product(others, (None, *book.sides))
            }
            steps += [(-change if newest_first else change, sums)] * bool(change)
        for moving, side in movements:
            if 0 in _errors(steps[:: max(len(steps) // PROBE_STEPS, 1)], moving, side):
                errors = _errors(steps, moving, side)
                rank = errors.count(0), -sum(errors), -len(moving) - (moving[0][1] == EITHER)
                yield rank, Scheme(balance, moving, newest_first, side, balance_side)


def _errors(steps: Sequence[tuple[int, Sums]], moving: Moving, side: int | None) -> list[int]:
    if moving[0][1] == EITHER:
        return [abs(abs(change) - sums[moving[0][0], None]) for change, sums in steps]
    return [abs(change - sum(sums[col, side] * sign for col, sign in moving)) for change, sums in steps]


def _is_shown(steps: Sequence[BalanceStep], named: bool) -> bool:
    held = [step for step in steps if not step.error and step.moved]
    bits = sum(math.log2(1 + size / (step.slack or 1)) for size, step in {s.moved: s for s in held}.items())
    missed = [step for step in steps if abs(step.error) > step.slack]
    # A wrong balance breaks two steps, by the same amount.
    faults = len(missed) - sum(abs(a.error) == abs(b.error) for a, b in pairwise(missed))
    bits -= MISS_BITS * faults
    if named:
        return bits >= NAMED_BITS + math.log2(len(steps) or 1) and faults <= HOLDS_PER_FAULT * len(held)
    return bits >= UNNAMED_BITS and len(held) >= HOLDS_PER_FAULT * faults


def _between_ends(book: Book, cols: Sequence[int]) -> Ledger | None:
    """With no balance on each row, the opening balance and all the movements give the closing one."""
    rows = range(len(book.table.rows))
    ends = [
        row for row in sorted({*rows[:END_ROWS], *rows[-END_ROWS:]}) if book.wording(row).states_a_balance
    ]
    printed = {row: [col for col in cols if book.columns[col][row].kind == "number"] for row in ends}
    if len(ends) != 2 or any(len(found) != 1 for found in printed.values()):
        return None
    between = rows[ends[0] + 1 : ends[1]]
    first, last = ends[::-1] if book.wording(ends[1]).opens and not book.wording(ends[0]).opens else ends
    (start,), (end,) = printed[first], printed[last]
    moving = [col for col in cols if any(book.columns[col][row].value for row in between)][-2:]
    if len(between) < MIN_DATED_ROWS or not _have_sides(book, moving, between):
        return None
    options = []
    items = [row for row in between if not book.wording(row).sums_up]
    for (chosen, side), counted in product(_movements(book, moving), (between, items)):
        signs = dict(chosen)
        if len(signs) == len(moving):
            # A balance among the debits is on the other side from one among the credits.
            parts: list[Part] = [(first, start, signs.get(start, 1) * signs.get(end, 1))]
            parts += (
                (row, col, sign * book.side(side, row))
                for row, (col, sign) in product(counted, chosen)
                if book.columns[col][row].kind in ("number", "open")
            )
            error = book.columns[end][last].value - sum(book.columns[c][r].value * s for r, c, s in parts)
            options.append(
                Ledger(Scheme(end, chosen, first > last, side), [BalanceStep(last, parts, error, 0, 1)], True)
            )
    return min(options, key=lambda ledger: abs(ledger.steps[0].error))


def _have_sides(book: Book, moving: Sequence[int], rows: range) -> bool:
    """The page says which movements add and which subtract: by a sign, a mark or their column."""
    if len(moving) == 1:
        return bool(book.sides) or any(book.columns[moving[0]][row].value < 0 for row in rows)
    both = (row for row in rows if all(book.columns[col][row].value for col in moving))
    return bool(moving) and all(book.wording(row).sums_up for row in both)
