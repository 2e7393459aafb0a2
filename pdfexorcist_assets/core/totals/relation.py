"""A supposed sum, how it fits each line, and how unlikely that fit is by chance."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pdfexorcist_assets.core.totals.axis import Axis, Hint

MISS_BITS = 3.0  # what a line that does not add up takes from the evidence
SHARE_STEPS = 50  # lines whose parts have the same shares to within 1 in this many are one piece of evidence
MANY_LINES = 8
HOLDS_PER_MISS = 3  # along many lines; along a few, more must hold than not
OVERWHELMING_BITS = 30.0


class Relation(NamedTuple):
    total: int  # an item
    parts: tuple[int, ...]
    signs: tuple[int, ...] = ()  # empty when all are added

    @property
    def members(self) -> tuple[int, ...]:
        return (self.total, *self.parts)


class Fit(NamedTuple):
    line: int
    # "near" is within rounding; "idle" has only zeros and blanks; "absent" has no total or no parts.
    state: Literal["exact", "near", "off", "idle", "absent", "withheld"]
    total: int
    terms: list[int]  # the parts, signed
    slack: int
    unit: int  # of the last printed place
    open: bool  # it rests on a cell that could not be read

    @property
    def error(self) -> int:
        return self.total - sum(self.terms)

    @property
    def holds(self) -> bool:
        return self.state in ("exact", "near")


class Weight(NamedTuple):
    holds: int  # lines
    bits: float
    prevails: bool  # it holds along most of the lines where it could


def fits(axis: Axis, relation: Relation) -> list[Fit]:
    found = []
    columns = (axis.items[item].amounts for item in relation.members)
    for line, cells in enumerate(zip(*columns, strict=True)):
        values, slacks, kinds = zip(*cells, strict=True)
        total, *terms = values
        if relation.signs:
            terms = [term * sign for term, sign in zip(terms, relation.signs, strict=True)]
        error, slack = abs(total - sum(terms)), sum(slacks)
        is_open = "open" in kinds
        state: Literal["exact", "near", "off", "idle", "absent", "withheld"]
        if kinds[0] in ("blank", "withheld") or (total and kinds.count("blank") == len(terms)):
            state = "absent"
        elif not any(values):
            state = "idle"
        elif error <= slack:
            state = "near" if error else "exact"
        else:
            state = "withheld" if "withheld" in kinds else "off"
        unit = 2 * (slacks[0] if kinds[0] == "number" else min(filter(None, slacks), default=1))
        found.append(Fit(line, state, total, terms, slack, unit, is_open))
    return found


def one_slip(fit: Fit) -> bool:
    """One wrong, swapped, lost or doubled digit in one of the cells would explain the miss."""
    error = fit.error
    pairs = [(fit.total, fit.total - error), *((term, term + error) for term in fit.terms)]
    return any(
        a and _one_edit(str(abs(a) // fit.unit), str(abs(b) // fit.unit)) and a * b > 0 for a, b in pairs
    )


def _one_edit(a: str, b: str) -> bool:
    if len(a) != len(b):
        short, long = sorted((a, b), key=len)
        return any(long[:i] + long[i + 1 :] == short for i in range(len(long)))
    at = [i for i in range(len(a)) if a[i] != b[i]]
    return len(at) == 1 or (len(at) == 2 and at[1] == at[0] + 1 and sorted(a) == sorted(b))


def chance_bits(fit: Fit, hinted: bool) -> float:
    """Minus log2 of the chance that unrelated numbers of this size would fit as well."""
    sizes = list(map(abs, fit.terms))
    # That a total is near its largest part is no surprise: the evidence is in the rest.
    spread = 2 * (sum(sizes) - max(sizes)) or (max(sizes) if hinted and not fit.error else 0)
    # Round numbers add up by chance as easily as small ones.
    step = math.gcd(fit.total, *sizes) if not hinted else fit.unit
    miss = abs(fit.error) if fit.state == "near" else 0
    bits = math.log2(1 + spread / (max(step, fit.unit) + 2 * miss))
    # Small numbers come near any sum, so with no label a near miss among them speaks against it.
    return bits - MISS_BITS if miss and not hinted else bits


def weigh(axis: Axis, relation: Relation) -> Weight:
    hinted = axis.items[relation.total].hint > Hint.NONE
    evidence: dict[tuple[int, ...], float] = {}
    holds, misses, slip = 0, 0, 0.0
    for fit in fits(axis, relation):
        if fit.state == "exact" or (fit.state == "near" and len(relation.parts) > 1):
            holds += 1
            key = _shares(fit)
            evidence[key] = max(chance_bits(fit, hinted), evidence.get(key, -math.inf))
        elif fit.state in ("off", "near") and not fit.open and not axis.lines[fit.line].rate:
            misses += 1
            if misses == 1 and len(relation.parts) > 1 and one_slip(fit):
                digits = len(str(abs(fit.total) // fit.unit))
                slip = max(chance_bits(fit, False) - math.log2(18 * digits), 0.0) + MISS_BITS
    bits = sum(evidence.values()) - MISS_BITS * misses + (slip if misses == 1 else 0.0)
    if holds + misses >= MANY_LINES or len(relation.parts) == 1:
        most = holds >= HOLDS_PER_MISS * misses
    else:
        most = holds > misses or (holds == misses == 1 and (hinted or slip > 0 or bits > 3 * MISS_BITS))
    # Columns of averages need not say so, and may outnumber those that add up.
    beside_rates = axis.by_rows and len(relation.parts) > 1 and _sum_beside_rates(axis, relation, evidence)
    if not most and beside_rates:
        return Weight(holds, sum(evidence.values()), True)
    return Weight(holds, bits, holds > 0 and most)


def _sum_beside_rates(axis: Axis, relation: Relation, evidence: dict[tuple[int, ...], float]) -> bool:
    bits = sum(evidence.values())
    if bits < (OVERWHELMING_BITS if axis.items[relation.total].hint == Hint.NONE else 2 * MISS_BITS):
        return False
    missed = [fit for fit in fits(axis, relation) if fit.state == "off" and not axis.lines[fit.line].rate]
    return sum(not like_an_average(fit.total, fit.terms, fit.unit) for fit in missed) <= 1


def like_an_average(total: int, terms: Sequence[int], unit: int) -> bool:
    present = [term for term in terms if term] or [0]
    return min(present) - unit <= total <= max(present) + unit


def _shares(fit: Fit) -> tuple[int, ...]:
    terms = [abs(term) for term in fit.terms if term]
    if len(terms) < 2 or not fit.total:
        return (fit.total, *terms)
    return tuple(round(SHARE_STEPS * math.log(term / abs(fit.total))) for term in terms[:3])
