"""Rows with others indented under them. Where most are the sum of those rows, the rest should be."""

from collections.abc import Sequence
from functools import partial

from pdfexorcist_assets.core.check.totals.applicability import looks_like_a_rate
from pdfexorcist_assets.core.check.totals.axis import Axis
from pdfexorcist_assets.core.check.totals.relation import Relation, fits, holds_as_a_sum, one_slip

MIN_OUTLINED = 8  # rows that add up several others
OUTLINED_SHARE = 0.8  # of the rows that have others under them
CERTAIN_SHARE = 0.95


def outlined_totals(axis: Axis, known: list[Relation]) -> list[int] | None:
    """Where nearly every row adds up those indented under it, the indents say what all the sums are.

    Among small counts, a search by the numbers alone finds runs that fit by chance. Gives the items left.
    """
    # "Age" may be a rate, or a subject like any other.
    plain = {family.total: family for family in _families(axis)}
    families = [
        family
        if (other := plain.get(family.total, family)) == family
        else min(family, other, key=partial(_misses, axis))
        for family in _families(axis, with_rates=True)
    ]
    if len(families) < MIN_OUTLINED:
        return None
    states = [{fit.state for fit in fits(axis, family)} for family in families]
    holding = ["off" not in found and "exact" in found for found in states]
    telling = sum(holds and len(family.parts) > 1 for family, holds in zip(families, holding, strict=True))
    if telling < MIN_OUTLINED or sum(holding) < OUTLINED_SHARE * len(families):
        return None
    # A row whose parts miss it in most columns is of another kind, unless all the others are sums.
    certain = sum(holding) >= CERTAIN_SHARE * len(families)
    found = [
        family
        for family, holds in zip(families, holding, strict=True)
        if holds or certain or _mostly_holds(axis, family)
    ]
    known += found
    used = {part for family in found for part in family.parts}
    return [i for i, item in enumerate(axis.items) if i not in used and not item.of_which]


def _misses(axis: Axis, relation: Relation) -> int:
    return sum(fit.state in ("off", "near") for fit in fits(axis, relation))


def _mostly_holds(axis: Axis, relation: Relation) -> bool:
    states = [fit.state for fit in fits(axis, relation)]
    return states.count("exact") + states.count("near") > states.count("off")


def indented_totals(axis: Axis, left: Sequence[int], known: list[Relation]) -> list[int]:
    """Adds what it finds to `known`, and gives the items that are still no part of any total."""
    totals = {relation.total for relation in known}
    free = set(left)
    proved, refuted = 0, 0
    exact: list[Relation] = []
    alone: list[Relation] = []
    faulty: list[Relation] = []
    for relation in _families(axis):
        if relation.total in totals:
            proved += 1
            continue
        every = fits(axis, relation)
        missed = [f for f in every if f.state == "off" and not looks_like_a_rate(axis, relation, f, every)]
        held = any(holds_as_a_sum(fit) for fit in every) or not any(fit.state == "off" for fit in every)
        if not free.issuperset(relation.parts):
            refuted += 1
        elif held and not missed:
            (exact if len(relation.parts) > 1 else alone).append(relation)
        # Parts that fall short on the only line may be a selection, unless one digit would mend it.
        elif len(missed) == 1 and (held or one_slip(missed[0]) or missed[0].error < 0):
            faulty.append(relation)
        else:
            refuted += 1
    if proved + len(exact) <= refuted or proved + len(exact) + len(alone) + len(faulty) < 2:
        return list(left)
    found = exact + alone + (faulty if proved + len(exact) + len(alone) >= len(faulty) + 3 * refuted else [])
    known += found
    free.difference_update(part for relation in found for part in relation.parts)
    return [item for item in left if item in free]


def _families(axis: Axis, with_rates: bool = False) -> list[Relation]:
    children: dict[int, list[int]] = {}
    above: list[int] = []
    for index, item in enumerate(axis.items):
        while above and (
            axis.items[above[-1]].level >= item.level or axis.items[above[-1]].section != item.section
        ):
            above.pop()
        if above and not item.of_which and (with_rates or item.rate == axis.items[above[-1]].rate):
            children.setdefault(above[-1], []).append(index)
        above.append(index)
    return [Relation(total, tuple(parts)) for total, parts in children.items()]
