"""Takes out the lines that carry a sum over a page break. Only the arithmetic shows which they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from pdfexorcist_assets.core.locate.continuation import JOINT_ROWS, SplitGrid
from pdfexorcist_assets.core.locate.headers import Matrix
from pdfexorcist_assets.core.text.labels import (
    is_carried,
    is_continued,
    may_be_carried,
    mentions_total,
    names_a_balance,
)
from pdfexorcist_assets.core.text.values import decimal_mark
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.verdict import Problem

CARRY = "carry"  # a Problem's kind
TELLING_AMOUNT = 100  # below it, a line with no telling label equals a sum by chance

Line = Sequence[Cell]


def without_carries(chain: Sequence[SplitGrid]) -> tuple[list[SplitGrid], list[Problem]]:
    """A line that is worded as a carry and is not the sum of the rows before it is a problem."""
    if len(chain) < 2:
        return list(chain), []
    balances = {col for row in chain[0].header for col, cell in enumerate(row) if names_a_balance(cell.text)}
    joints = _Joints([piece.body for piece in chain], balances)
    kept = [replace(p, body=[line for line in p.body if id(line) not in joints.dropped]) for p in chain]
    return kept, joints.problems


def carry_lines(pages: Sequence[Matrix]) -> set[int]:
    """The id of each."""
    return _Joints(pages, set()).dropped if len(pages) > 1 else set()


class _Joints:
    def __init__(self, pages: Sequence[Matrix], balances: set[int]) -> None:
        self.comma = decimal_mark({cell.text for line in pages[0] for cell in line}) == ","
        self.balances = balances
        self.before: list[Line] = []
        self.dropped: set[int] = set()
        self.problems: list[Problem] = []
        for above, below in pairwise(pages):
            self._take(above, below)

    def _take(self, above: Sequence[Line], below: Sequence[Line]) -> None:
        lines = [line for line in above if id(line) not in self.dropped]
        self.before += lines
        feet, tops = lines[-JOINT_ROWS:], below[:JOINT_ROWS]
        for line in (*feet, *tops):
            label = _label(line)
            if (is_carried(label) or is_continued(label)) and _is_read(line) and not self._amounts(line):
                self.dropped.add(id(line))
        for foot in feet:
            if top := next((top for top in tops if self._repeats(top, foot)), None):
                self._pair(foot, top)
        for line in (*feet, *tops):
            if id(line) not in self.dropped and may_be_carried(_label(line)):
                self._lone(line)

    def _pair(self, foot: Line, top: Line) -> None:
        labels = _label(foot), _label(top)
        amounts = self._amounts(foot)
        telling = any(map(may_be_carried, labels)) or max(map(abs, amounts.values())) >= TELLING_AMOUNT
        worded = any(map(is_carried, labels))
        summed = telling and self._follows(foot, balance=worded or all(map(may_be_carried, labels)))
        if summed or worded:
            self.dropped |= {id(foot), id(top)}
        if worded and not summed:
            self._report(foot)

    def _lone(self, line: Line) -> None:
        worded = is_carried(_label(line))
        if _is_read(line) and self._amounts(line) and self._follows(line, balance=worded):
            self.dropped.add(id(line))
        elif worded:
            self._report(line)

    def _repeats(self, top: Line, foot: Line) -> bool:
        amounts = self._amounts(foot)
        return bool(amounts) and amounts == self._amounts(top) and _is_read(foot) and _is_read(top)

    def _follows(self, line: Line, balance: bool) -> bool:
        """Each amount is the sum of some last rows, or with `balance` of as few as one."""
        return all(
            any(
                total == amount and (balance or count > 1)
                for plain in (False, True)
                for count, total in enumerate(self._sums(line, col, plain), 1)
            )
            for col, amount in self._amounts(line).items()
        )

    def _sums(self, line: Line, col: int, plain: bool) -> Iterator[Decimal]:
        """Of ever more rows, upwards from the line. `plain` leaves out those that are called totals."""
        last = self.before[-JOINT_ROWS:]
        below = next((len(last) - n for n, other in enumerate(last) if other is line), 0)
        total = Decimal(0)
        for index in range(len(self.before) - below - 1, -1, -1):
            other = self.before[index]
            amount = None if id(other) in self.dropped else self._amount(other[col])
            if amount is not None and not (plain and mentions_total(_label(other))):
                total += amount
                yield total

    def _amounts(self, line: Line) -> dict[int, Decimal]:
        """A number that leads the label, such as a day, is none."""
        start = next((col for col, cell in enumerate(line) if _is_wording(cell)), 0)
        return {col: a for col in range(start + 1, len(line)) if (a := self._amount(line[col]))}

    def _amount(self, cell: Cell) -> Decimal | None:
        if (number := read_number(cell.text)) is None:
            return None
        use_comma = number.with_point is None or (self.comma and number.with_comma is not None)
        return number.with_comma if use_comma else number.with_point

    def _report(self, line: Line) -> None:
        amounts = self._amounts(line)
        if amounts.keys() & self.balances:
            return  # the running balance is checked across the break
        cell = line[min(amounts, default=0)]
        message = (
            f"Page {cell.page}: {quoted(_label(line))} prints {cell.text}, which is not what the rows before "
            "it come to. Correct the row that was misread, or approve the line as it is printed"
        )
        self.problems.append(Problem(CARRY, message, page=cell.page, box=cell.box, subject=_label(line)))


def _is_wording(cell: Cell) -> bool:
    return any(map(str.isalpha, cell.text)) and read_number(cell.text) is None


def _label(line: Line) -> str:
    """Its words, or the cell among them that says "carried forward", as beside a date."""
    texts = dict.fromkeys(cell.text for cell in line if _is_wording(cell))
    return next(filter(is_carried, texts), " ".join(texts))


def _is_read(line: Line) -> bool:
    return all(cell.status != "unresolved" for cell in line)
