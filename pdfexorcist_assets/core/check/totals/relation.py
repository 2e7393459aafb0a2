"""A supposed sum, how it fits each line, and how unlikely that fit is by chance."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pdfexorcist_assets.core.check.totals.axis import Axis, Hint

MISS_BITS = 3.0  # what a line that does not add up takes from the evidence
SHARE_STEPS = 50  # lines whose parts have the same shares to within 1 in this many are one piece of evidence
MANY_LINES = 8
TELLING_BITS = 6.0
HOLDS_PER_MISS = 3  # along many lines; along a few, more must hold than not
OVERWHELMING_BITS = 30.0
SLIPS_PER_PART = 6  # the swapped and lost digits that it offers, beside the wrong digits that all parts share
DISTINCT_SHARE = 0.75  # of the sum, at most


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


def slip_bits(fit: Fit) -> float:
    """Minus log2 of the chance that unrelated numbers would be one slip from adding up."""
    if len(fit.terms) < 2 or not one_slip(fit):
        return 0.0
    slips = 18 * len(str(abs(fit.total) // fit.unit)) + SLIPS_PER_PART * len(fit.terms)
    return max(chance_bits(fit, False) - math.log2(slips), 0.0)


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
    hinted, is_copy = axis.items[relation.total].hint > Hint.NONE, len(relation.parts) == 1
    alike: dict[tuple[int, ...], list[Fit]] = {}
    missed = []
    for fit in fits(axis, relation):
        if fit.state == "exact" or (fit.state == "near" and not is_copy):
            alike.setdefault(_shares(fit), []).append(fit)
        elif (
            fit.state in ("off", "near")
            and not fit.open
            and (is_copy or not axis.lines[fit.line].rate)
            or fit.state == "absent"
            and is_copy
            and fit.total
        ):
            missed.append(fit)
    holds, misses = sum(map(len, alike.values())), len(missed)
    evidence = sum(_joint_bits(lines, hinted) for lines in alike.values())
    # Columns of averages need not say so, and may outnumber those that add up.
    odd = [fit for fit in missed if not unlike_a_sum(fit)] if axis.by_rows and not relation.signs else missed
    suspect = missed if misses == 1 else odd
    slip = slip_bits(suspect[0]) if len(suspect) == 1 else 0.0
    if not holds:
        return Weight(0, slip - MISS_BITS * (misses if hinted else misses - 1), slip > 0)
    bits = evidence - MISS_BITS * misses + (slip + MISS_BITS if slip else 0.0)
    if holds + misses >= MANY_LINES or is_copy:
        most = holds >= HOLDS_PER_MISS * misses
    else:
        most = holds > misses or (holds == misses == 1 and (hinted or slip > 0 or bits > 3 * MISS_BITS))
    if not most and axis.by_rows and not is_copy and len(odd) <= 1:
        return Weight(holds, evidence, evidence >= (2 * MISS_BITS if hinted else OVERWHELMING_BITS))
    return Weight(holds, bits, most)


def _joint_bits(lines: Sequence[Fit], hinted: bool) -> float:
    """Lines in proportion fit or fail together, so a further one counts only for how it departs from that."""
    bits, first = max((chance_bits(fit, hinted), fit) for fit in lines)
    further = next((fit for fit in lines if fit is not first), None)
    if further is None or not first.total or further.error:
        return bits
    ratio = further.total / first.total
    departure = sum(abs(b - a * ratio) for a, b in zip(first.terms, further.terms, strict=True))
    return bits + math.log2(max(departure / (further.slack + ratio * first.slack or 1), 1))


def unlike_a_sum(fit: Fit) -> bool:
    return like_an_average(fit.total, fit.terms, fit.unit) or like_a_distinct_count(fit)


def holds_as_a_sum(fit: Fit) -> bool:
    """It holds, and an average of those parts would not."""
    if not fit.holds:
        return False
    return not like_an_average(fit.total, fit.terms, fit.unit) or chance_bits(fit, False) >= TELLING_BITS


def like_a_distinct_count(fit: Fit) -> bool:
    """Far less than the sum, though no less than any part; a standard error behaves so too."""
    return min(fit.terms) >= 0 and max(fit.terms) <= fit.total <= DISTINCT_SHARE * sum(fit.terms)


def like_an_average(total: int, terms: Sequence[int], unit: int) -> bool:
    present = [term for term in terms if term] or [0]
    return min(present) - unit <= total <= max(present) + unit


def _shares(fit: Fit) -> tuple[int, ...]:
    terms = [abs(term) for term in fit.terms if term]
    if len(terms) < 2 or not fit.total:
        return (fit.total, *terms)
    return tuple(round(SHARE_STEPS * math.log(term / abs(fit.total))) for term in terms[:3])
