"""Find totals that stand next to a run of their parts, before or after it, nested to any depth.

A pass walks the items with a stack. An item that equals the sum of the top of the stack replaces those
items, so that a grand total meets only subtotals. Running sums find the start of a run by bisection.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from operator import mul
from typing import NamedTuple

from pdfexorcist_assets.core.check.totals.axis import Axis, Hint
from pdfexorcist_assets.core.check.totals.relation import Relation, Weight, weigh

# The evidence that a relation needs, by what the label of its total says.
NEEDED_BITS = {Hint.TOTAL: 1.0, Hint.SOME: 5.0, Hint.NONE: 10.0}
FREE_START_BITS = 5.0  # more, when nothing on the page marks where the run starts
PROBE_LINES = 3
SHORT_RUN = 8  # items; where numbers are negative, bisection fails and only such runs are tried
LONG_RUN = 100  # items; a longer run is weighed only if it fits some line
SIGNED_PARTS = (2, 3, 4)
SIGNS_BITS = 3.0  # more, for the choice of what is subtracted
FLAWLESS_BITS = 2.0  # are enough for a hinted total that holds on every line: it can raise no false alarm
MAX_ROUNDS = 8
MAX_ANCHORS = 6
MAX_UNPROVED = 6  # items that are called totals and are none, in a run that only the page suggests


class Found(NamedTuple):
    relation: Relation
    holds: int
    margin: float  # bits beyond those needed


class Stack:
    def __init__(self, axis: Axis) -> None:
        self.axis = axis
        self.items: list[int] = []
        self.sums: list[list[int]] = [[0] for _ in axis.lines]  # by line, of the first n items
        self.negatives = [0] * len(axis.lines)
        self.section_starts: list[int] = []  # for each item, where its section starts
        self.after_total: list[int] = []  # for each item, the position after the last total up to it
        self.unproved = [0]  # how many of the first n items are called totals, and have no parts

    def push(self, item: int, is_total: bool = False) -> None:
        items, size = self.axis.items, len(self.items)
        same = size and items[self.items[-1]].section == items[item].section
        self.section_starts.append(self.section_starts[-1] if same else size)
        self.unproved.append(self.unproved[-1] + (items[item].says_all and not is_total))
        is_total = is_total or items[item].says_all
        self.after_total.append(size + 1 if is_total else self.after_total[-1] if size else 0)
        self.items.append(item)
        for line, (sums, amount) in enumerate(zip(self.sums, items[item].amounts, strict=True)):
            sums.append(sums[-1] + amount.value)
            if amount.value < 0:
                self.negatives[line] += 1

    def cut(self, size: int) -> None:
        del self.items[size:], self.section_starts[size:], self.after_total[size:], self.unproved[size + 1 :]
        for sums in self.sums:
            del sums[size + 1 :]

    def marked_starts(self, total: int) -> set[int]:
        """Where the page suggests that a run starts: the top, a heading, an earlier total, an indent."""
        items, size = self.axis.items, len(self.items)
        starts = {0, self.section_starts[-1], self.after_total[-1]}
        indented = size
        while indented and items[self.items[indented - 1]].level > items[total].level:
            indented -= 1
        starts = (starts | {indented}) - {size}
        return {start for start in starts if self.unproved[-1] - self.unproved[start] <= MAX_UNPROVED}

    def fitting_starts(self, total: int) -> set[int]:
        """Where a run starts whose sum is within rounding of the total, on one of its largest lines."""
        amounts, size = self.axis.items[total].amounts, len(self.items)
        lines: Iterable[int] = range(len(amounts))
        if len(amounts) > PROBE_LINES:
            lines = sorted(lines, key=lambda line: -abs(amounts[line].value) // (amounts[line].slack or 1))
            lines = lines[:PROBE_LINES]
        starts = set()
        for line in lines:
            value, slack, _ = amounts[line]
            if not value:
                continue
            sums = self.sums[line]
            target = sums[-1] - value
            at = bisect_left(sums, target)
            tried = (*range(max(size - SHORT_RUN, 0), size), at) if self.negatives[line] else (at - 1, at)
            for start in tried:
                if 0 <= start < size - 1 and abs(sums[start] - target) <= slack * (size - start + 1):
                    starts.add(start)
        return starts

    def promise(self, total: int, start: int) -> float:
        """At least as many bits as weighing would find in the lines that hold, at no cost per part."""
        count, bits = len(self.items) - start + 1, 0.0
        for sums, (value, slack, _) in zip(self.sums, self.axis.items[total].amounts, strict=True):
            error = abs(sums[-1] - sums[start] - value)
            if value and error <= slack * count:
                bits += math.log2(1 + 2 * abs(value) / (slack + error or 1))
        return bits

    def match(self, total: int, chances: float, at_end: bool = False) -> Found | None:
        """The best run on top of the stack. `chances` is log2 of the number of places that are searched."""
        if not self.items:
            return None
        hint, size = self.axis.items[total].hint, len(self.items)
        marked = self.marked_starts(total) if hint else {0} if at_end else set()
        best: Found | None = None
        for start in sorted(marked | self.fitting_starts(total) | ({size - 1} if hint else set())):
            needed = NEEDED_BITS[hint]
            if start not in marked:
                needed += FREE_START_BITS + math.log2(size - start) + (0 if hint else chances)
                needed += FREE_START_BITS if len(self.sums) == 1 else 0  # no second line can refute it
            if size - start == 1 and not hint:
                continue
            # Half, since a line with one slip in it is evidence too.
            if (start not in marked or size - start > LONG_RUN) and self.promise(total, start) < needed / 2:
                continue
            relation, weight = self._extended(total, start)
            if hint and start in marked and size - start > 1 and weight.holds == len(self.sums):
                needed = min(needed, FLAWLESS_BITS)
            found = Found(relation, weight.holds, weight.bits - needed)
            if weight.prevails and found.margin >= 0 and (best is None or found[1:] > best[1:]):
                best = found
        return best

    def difference(self, total: int) -> Found | None:
        """The last few items with some subtracted, as in an income statement or under a discount."""
        best: Found | None = None
        for relation in self._signed(total):
            weight = weigh(self.axis, relation)
            found = Found(relation, weight.holds, weight.bits - NEEDED_BITS[Hint.SOME] - SIGNS_BITS)
            if weight.prevails and found.margin >= 0 and (best is None or found[1:] > best[1:]):
                best = found
        return best

    def _signed(self, total: int) -> Iterator[Relation]:
        """Those that fit one of the first lines. A lone line may hold the misprint: there, all."""
        items = self.axis.items
        probes = [(line, a) for line, a in enumerate(items[total].amounts) if a.value][:PROBE_LINES]
        for count in (count for count in SIGNED_PARTS if count <= len(self.items)):
            parts = tuple(self.items[-count:])
            columns = [([items[part].amounts[line].value for part in parts], a) for line, a in probes]
            # Under a plain total, a subtraction that no label asks for would hide a lost minus sign.
            either = [items[total].remainder or items[part].deduction for part in parts[1:]]
            for signs in product((1,), *((1, -1) if may else (1,) for may in either)):
                if (-1 in signs or items[total].remainder) and (
                    len(self.sums) == 1
                    or any(
                        abs(sum(map(mul, v, signs)) - a.value) <= (count + 1) * a.slack for v, a in columns
                    )
                ):
                    yield Relation(total, parts, signs if -1 in signs else ())

    def _extended(self, total: int, start: int) -> tuple[Relation, Weight]:
        """A part that is nearly always zero does not show in the probes, but belongs to the run."""
        relation = Relation(total, tuple(self.items[start:]))
        weight = weigh(self.axis, relation)
        for earlier in (
            range(start - 1, max(start - SHORT_RUN, 0) - 1, -1) if weight.prevails and weight.holds else ()
        ):
            longer = Relation(total, tuple(self.items[earlier:]))
            other = weigh(self.axis, longer)
            if other.holds < weight.holds:
                break
            if other[:2] > weight[:2]:
                relation, weight = longer, other
        return relation, weight


def one_pass(axis: Axis, order: Sequence[int], totals: set[int]) -> list[Found]:
    """The totals that follow their parts in this order. Those in `totals` have their parts already."""
    stack, found = Stack(axis), []
    chances = math.log2(2 * len(order) or 1)
    forward = order[0] < order[-1]
    for item in order:
        match = None if item in totals else stack.match(item, chances, at_end=item == order[-1])
        if not match and forward and item not in totals and _may_be_a_difference(axis, item):
            match = stack.difference(item)
        if match:
            found.append(match)
            stack.cut(len(stack.items) - len(match.relation.parts))
        stack.push(item, is_total=bool(match) or item in totals)
    return found


def _may_be_a_difference(axis: Axis, item: int) -> bool:
    return axis.by_rows and (axis.items[item].remainder or axis.items[item].says_all)


def nested_runs(axis: Axis, order: Sequence[int], known: list[Relation]) -> list[int]:
    """Adds what it finds to `known`, and gives the items that are no part of any total."""
    left = list(order)
    for _ in range(MAX_ROUNDS):
        if len(left) < 2:
            break
        totals = {relation.total for relation in known}
        # The better direction goes first, lest a near miss in the other take its parts.
        passes = one_pass(axis, left, totals), one_pass(axis, left[::-1], totals)
        found = max(passes, key=lambda found: sum(match.margin + 1 for match in found))
        if not found:
            break
        known += (match.relation._replace(parts=tuple(sorted(match.relation.parts))) for match in found)
        used = {part for match in found for part in match.relation.parts}
        left = [item for item in left if item not in used]
    return left


def further_breakdowns(axis: Axis, left: Sequence[int], known: list[Relation]) -> None:
    """One total may be split several ways, as by sex and then by age, and so stand apart from its parts."""
    totals = {relation.total for relation in known}
    anchors = [item for item in left if axis.items[item].hint == Hint.TOTAL]
    anchors += [item for item in (*left[:1], *left[-1:]) if axis.items[item].hint or item in totals]
    if len(set(anchors)) > MAX_ANCHORS:
        return
    used: set[int] = set()
    for anchor in dict.fromkeys(anchors):
        stack = Stack(axis)
        for item, following in zip(left, (*left[1:], None), strict=True):
            if item == anchor or item in used:
                stack.cut(0)
                continue
            stack.push(item)
            match = stack.match(anchor, math.log2(2 * len(left))) if stack.fitting_starts(anchor) else None
            if not match or len(match.relation.parts) < 2 or match.margin < math.log2(len(left)):
                continue
            if following is not None and following != anchor:
                longer = weigh(axis, Relation(anchor, (*match.relation.parts, following)))
                if longer[:2] > weigh(axis, match.relation)[:2]:
                    continue
            known.append(match.relation)
            used.update(match.relation.parts)
            stack.cut(0)
