"""The search for total columns and differences."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from pdfexorcist_assets.core.check.totals.axis import Axis, Hint, Item
from pdfexorcist_assets.core.check.totals.labelled import FEW_LINES, labelled_totals
from pdfexorcist_assets.core.check.totals.relation import Relation, fits, weigh
from pdfexorcist_assets.core.check.totals.runs import NEEDED_BITS, further_breakdowns, nested_runs

SAMPLE_LINES = 16  # the search runs on these rows; what it finds is then weighed on all
PROBE_LINES = 3
MAX_STRIDE = 6  # columns between the parts of a total, as when each region has several columns
MAX_COLUMNS_FOR_PAIRS = 60
SIGNED_RUNS = (4, 5)  # columns, as in opening + received - issued = closing


def column_relations(axis: Axis, partial: bool) -> list[Relation]:
    if len(axis.items) < 3:
        return []
    sample = axis.on_lines(_fullest_lines(axis))
    every = [i for i, item in enumerate(axis.items) if not item.of_which]
    adjacent: list[Relation] = []
    left = nested_runs(sample, every, adjacent)
    if len(plain := [i for i in left if not axis.items[i].rate]) < len(left):
        left = nested_runs(sample, plain, adjacent)
    further_breakdowns(sample, left, adjacent)

    apart: list[Relation] = []
    for stride in range(2, min(MAX_STRIDE, len(every) // 3) + 1):
        for offset in range(stride):
            found: list[Relation] = []
            nested_runs(sample, every[offset::stride], found)
            apart += found
    strided = {frozenset(relation.members) for relation in apart}
    apart += (
        relation for relation in _signed(sample, left, adjacent) if frozenset(relation.members) not in strided
    )
    apart = [r for r in apart if not _restates(r, adjacent)]
    apart.sort(key=lambda relation: -weigh(sample, relation).bits)

    known: list[Relation] = []
    for number, relation in enumerate((*adjacent, *apart)):
        is_adjacent = number < len(adjacent)
        if not is_adjacent and _restates(relation, known):
            continue
        relation = _completed(axis, relation)
        if (len(relation.parts) > 1 or is_adjacent) and weigh(axis, relation).prevails:
            known.append(relation)
    if not partial and not known and len(axis.lines) <= FEW_LINES:
        labelled_totals(axis, left, known)
    return [_as_printed(axis, relation) for relation in known]


def _as_printed(axis: Axis, relation: Relation) -> Relation:
    """Supply = demand + surplus, with the surplus printed last, was worked out as a subtraction."""
    if len(relation.parts) != 2 or relation.signs:
        return relation
    first, last = sorted(relation.parts)
    if first < relation.total < last and axis.items[last].remainder:
        return Relation(last, (relation.total, first), (1, -1))
    return relation


def _restates(relation: Relation, known: Sequence[Relation]) -> bool:
    """Two members in common make it another form of a known relation, or a piece of one."""
    members = set(relation.members)
    return any(len(members.intersection(other.members)) > 1 for other in known)


def _fullest_lines(axis: Axis) -> list[int]:
    count = len(axis.lines)
    if count <= SAMPLE_LINES:
        return list(range(count))
    filled = [sum(cell.value != 0 for cell in line.amounts) for line in axis.lines]
    stretches = (
        range(count * i // SAMPLE_LINES, count * (i + 1) // SAMPLE_LINES) for i in range(SAMPLE_LINES)
    )
    return [max(stretch, key=filled.__getitem__) for stretch in stretches]


def _signed(axis: Axis, left: Sequence[int], known: Sequence[Relation]) -> Iterator[Relation]:
    """Any column that is the sum or difference of two others, and short runs with some subtracted."""
    count = len(axis.items)
    candidates = set(_triples(axis)) if count <= MAX_COLUMNS_FOR_PAIRS else set()
    probes = [line.amounts for line in _probes(axis)]
    for length in SIGNED_RUNS:
        for start in range(len(left) - length + 1):
            *parts, total = left[start : start + length]
            for signs in product((1, -1), repeat=length - 2):
                terms = list(zip((total, *parts), (-1, 1, *signs), strict=True))
                if -1 in signs and any(
                    abs(sum(cells[i].value * sign for i, sign in terms)) <= length * cells[total].slack
                    for cells in probes
                ):
                    candidates.add(Relation(total, tuple(parts), (1, *signs)))
    needed = NEEDED_BITS[Hint.NONE] + math.log2(count**3 / 2)
    for relation in sorted(c for c in candidates if not _restates(c, known)):
        weight = weigh(axis, relation)
        if weight.prevails and weight.holds > 1 and weight.bits >= needed:
            yield relation


def _probes(axis: Axis) -> list[Item]:
    """The rows with the most different numbers."""
    return sorted(axis.lines, key=lambda line: -len({cell.value for cell in line.amounts}))[:PROBE_LINES]


def _triples(axis: Axis) -> Iterator[Relation]:
    for line in _probes(axis):
        holding: dict[int, list[int]] = {}
        for item, (value, slack, _) in enumerate(line.amounts):
            for near in {value - 2 * slack, value, value + 2 * slack}:
                holding.setdefault(near, []).append(item)
        filled = [(item, cell.value) for item, cell in enumerate(line.amounts) if cell.value]
        for (a, first), (b, second) in combinations(filled, 2):
            for total in holding.get(first + second, ()):
                if total in (a, b):
                    continue
                # What is worked out stands to the right of what it comes from, unless it says "total".
                if total > b or axis.items[total].hint > axis.items[b].hint:
                    yield Relation(total, (a, b))
                else:
                    yield Relation(b, (total, a), (1, -1))


def _completed(axis: Axis, relation: Relation) -> Relation:
    """A further column that is mostly zero may be what the failing rows lack."""
    while missed := [fit for fit in fits(axis, relation) if fit.state in ("off", "near") and not fit.open]:
        signs = relation.signs or (1,) * len(relation.parts)
        options = [
            Relation(relation.total, (*relation.parts, index), (*signs, sign) if -1 in (*signs, sign) else ())
            for index, item in enumerate(axis.items)
            if index not in relation.members
            for sign in (1, -1)
            if any(sign * item.amounts[fit.line].value == fit.error for fit in missed[:PROBE_LINES])
        ]
        misses = [
            sum(fit.state in ("off", "near") and not fit.open for fit in fits(axis, o)) for o in options
        ]
        if not options or min(misses) >= len(missed):
            break
        relation = options[misses.index(min(misses))]
    return relation
