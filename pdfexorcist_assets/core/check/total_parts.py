"""Which of the rows above it a declared total adds up. The arithmetic decides, among few candidates."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.core.check.summed import allowance
from pdfexorcist_assets.core.text.labels import mentions_total
from pdfexorcist_assets.core.text.wording import any_of
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.table import Row, Table

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

MAX_STARTS = 2_000  # earlier totals, headings and blocks, from which a total may add up
INDENT_EMS = 0.3


class _TriedSum(NamedTuple):
    columns_off: int
    distance: Decimal
    start: int  # among the open rows


class TotalParts:
    def __init__(self, table: Table, spec: "TableSpec", cols: Sequence[int]) -> None:
        self.table, self.spec, self.rows, self.cols = table, spec, table.rows, cols
        # A table of blocks that declares no totals has none that it needs.
        self.optional = not spec.needs_total or (spec.has_source("heading") and not spec.totals)
        self._subtracts, self._skips = any_of(spec.subtract), any_of(spec.skip)
        self._own = [col for col, column in enumerate(table.columns) if not column.outside]

    def labels(self, index: int) -> list[Cell]:
        cells = (self.rows[index].cells[col] for col in self._own)
        return [cell for cell in cells if cell and any(map(str.isalpha, cell.text))]

    def sign(self, index: int) -> int:
        """A deduction counts against a total, whether or not it is printed with a minus."""
        if not self.spec.subtract or not any(self._subtracts(cell.text) for cell in self.labels(index)):
            return 1
        amounts = [value for col in self.cols if (value := amount(self.rows[index], col))]
        return 1 if amounts and max(amounts) < 0 else -1

    def of(self, total: int, above: Sequence[int]) -> tuple[int, list[int]]:
        """Where its parts start among the rows that no total has taken in yet, and the parts."""
        nearest: list[tuple[_TriedSum, frozenset[int]]] = []
        for without in self._left_out():
            nearest.append((self._nearest(total, above, without), without))
            if not nearest[-1][0].columns_off:
                break
        found, without = (
            nearest[-1] if not nearest[-1][0].columns_off else min(nearest, key=lambda n: n[0][:2])
        )
        return found.start, [index for index in above[found.start :] if index not in without]

    def adding_up_to(self, row: int, above: Sequence[int]) -> Sequence[int]:
        """The last of these rows, if they come to this one."""
        found = self._nearest(row, above, frozenset())
        return () if found.columns_off else above[found.start :]

    def _left_out(self) -> Iterator[frozenset[int]]:
        """Every row counts, unless the total holds only without the breakdowns or the skipped rows."""
        yield frozenset()
        skipped = self._skipped
        yield from dict.fromkeys(filter(None, (self._breakdowns, skipped, self._breakdowns | skipped)))

    def _nearest(self, total: int, above: Sequence[int], without: frozenset[int]) -> _TriedSum:
        """The rows since the last total if they fit, and else the run that comes closest."""
        best: _TriedSum | None = None
        past_the_last_total = False
        for found in islice(self._sums(total, above, without), MAX_STARTS):
            if best is None or found[:2] < best[:2] or (found[:2] == best[:2] and not past_the_last_total):
                best = found
            before = above[found.start - 1]
            past_the_last_total |= self.rows[before].role == "total"
            if not best.columns_off and (
                past_the_last_total or self._starts_a_grid(before, above[found.start])
            ):
                break
        assert best is not None
        return best

    def _sums(self, total: int, above: Sequence[int], without: frozenset[int]) -> Iterator[_TriedSum]:
        """Of ever more rows, back to each earlier total, heading and start of a block."""
        gaps = {col: Decimal(v) for col in self.cols if (v := amount(self.rows[total], col)) is not None}
        for start in range(len(above) - 1, -1, -1):
            index = above[start]
            if index not in without:
                sign = self.sign(index)
                for col in gaps:
                    gaps[col] -= sign * (amount(self.rows[index], col) or 0)
            if not start or self._may_start(above[start - 1], index):
                parts = len(above) - start
                off = sum(
                    abs(gap) > (allowance(self.spec, self.table.columns[col].name, parts) or 0)
                    for col, gap in gaps.items()
                )
                yield _TriedSum(off, sum(map(abs, gaps.values()), Decimal(0)), start)

    def _may_start(self, before: int, index: int) -> bool:
        if "total" in (self.rows[before].role, self.rows[index].role):
            return True
        headed = index - 1 != before and self.rows[index - 1].role == "heading"
        return headed or self._starts_a_grid(before, index)

    def _starts_a_grid(self, before: int, index: int) -> bool:
        """A block has a total of its own. A page's grid has not, unless rows may go without one."""
        one, other = (self.rows[at].cells[self.cols[0]] for at in (before, index))
        return (self.optional or self.spec.has_source("heading")) and bool(
            one and other and one.key[:2] != other.key[:2]
        )

    @cached_property
    def _skipped(self) -> frozenset[int]:
        rows = (index for index, row in enumerate(self.rows) if row.role == "heading")
        return frozenset(i for i in rows if any(self._skips(cell.text) for cell in self.labels(i)))

    @cached_property
    def _breakdowns(self) -> frozenset[int]:
        """Rows that add up to the one above, if they are indented under it or it is called a total."""
        found: set[int] = set()
        for index, row in enumerate(self.rows[:-1]):
            own, below = self.labels(index)[:1], self.labels(index + 1)[:1]
            if row.role == "total" or not own or not below or index in found:
                continue
            if mentions_total(own[0].text) or below[0].indent - own[0].indent > INDENT_EMS * own[0].size:
                found.update(self._breakdown(index))
        return frozenset(found)

    def _breakdown(self, parent: int) -> range:
        gaps = [amount(self.rows[parent], col) or 0 for col in self.cols]
        for index in range(parent + 1, len(self.rows)) if any(gaps) else ():
            row = self.rows[index]
            gaps = [gap - (amount(row, col) or 0) for gap, col in zip(gaps, self.cols, strict=True)]
            if row.role == "total" or min(gaps) < 0:
                break
            if not any(gaps):
                return range(parent + 1, index + 1)
        return range(0)


def amount(row: Row, col: int) -> Decimal | int | None:
    value = row.values[col]
    return value if isinstance(value, Decimal | int) else None
