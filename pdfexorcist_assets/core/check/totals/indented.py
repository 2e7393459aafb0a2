"""Rows with others indented under them. Where most are the sum of those rows, the rest should be."""

from collections.abc import Sequence

from pdfexorcist_assets.core.check.totals.applicability import looks_like_a_rate
from pdfexorcist_assets.core.check.totals.axis import Axis
from pdfexorcist_assets.core.check.totals.relation import Relation, fits, holds_as_a_sum, one_slip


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


def _families(axis: Axis) -> list[Relation]:
    children: dict[int, list[int]] = {}
    above: list[int] = []
    for index, item in enumerate(axis.items):
        while above and (
            axis.items[above[-1]].level >= item.level or axis.items[above[-1]].section != item.section
        ):
            above.pop()
        if above and not item.of_which and item.rate == axis.items[above[-1]].rate:
            children.setdefault(above[-1], []).append(index)
        above.append(index)
    return [Relation(total, tuple(parts)) for total, parts in children.items()]
