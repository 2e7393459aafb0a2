"""The search for total rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.check.totals.axis import Axis, Hint
from pdfexorcist_assets.core.check.totals.indented import indented_totals, outlined_totals
from pdfexorcist_assets.core.check.totals.labelled import labelled_totals
from pdfexorcist_assets.core.check.totals.relation import Relation
from pdfexorcist_assets.core.check.totals.runs import further_breakdowns, nested_runs


def row_relations(axis: Axis, partial: bool) -> list[Relation]:
    """`partial` says that the table admits to listing only some parts of its totals."""
    known: list[Relation] = []
    every = [i for i, item in enumerate(axis.items) if not item.of_which]
    left = nested_runs(axis, outlined_totals(axis, known) or every, known)
    if styled := _styled_like_totals(axis, known):
        axis = replace(
            axis,
            items=[replace(it, hint=Hint.SOME) if i in styled else it for i, it in enumerate(axis.items)],
        )
        left = nested_runs(axis, left, known)
    if len(rest := indented_totals(axis, left, known)) < len(left):
        left = nested_runs(axis, rest, known)
    if len(plain := _without_asides(axis, left)) < len(left):
        before = len(known)
        rest = nested_runs(axis, plain, known)
        left = rest if len(known) > before else left
    further_breakdowns(axis, left, known)
    if not partial:
        before = len(known)
        left = labelled_totals(axis, left, known)
        if len(known) > before:
            nested_runs(axis, left, known)
    return [_as_printed(axis, relation) for relation in known]


def _styled_like_totals(axis: Axis, known: Sequence[Relation]) -> set[int]:
    """Where most rows in capitals, or in bold, proved to be totals, the others are likely to be."""
    totals = {relation.total for relation in known}
    proved = Counter(axis.items[total].style for total in totals)
    every = Counter(item.style for item in axis.items)
    styles = {style for style, count in proved.items() if count > 1 and 2 * count > every[style]}
    return {
        i for i, item in enumerate(axis.items) if item.style in styles and not item.hint and i not in totals
    }


def _without_asides(axis: Axis, left: Sequence[int]) -> list[int]:
    """Leaves out rates, and rows indented under a row that they do not add up to."""
    kept: list[int] = []
    for index in left:
        item = axis.items[index]
        above = axis.items[kept[-1]] if kept else None
        under = (
            above and above.section == item.section and above.level < item.level and above.hint < Hint.TOTAL
        )
        if item.hint == Hint.TOTAL or not (item.rate or under):
            kept.append(index)
    return kept


def _as_printed(axis: Axis, relation: Relation) -> Relation:
    """Revenue = cost + profit is printed as a subtraction, and revenue is no total."""
    total, last = axis.items[relation.total], axis.items[relation.parts[-1]]
    leads = relation.total < relation.parts[0] and len(relation.parts) > 1
    if not leads or total.level < last.level or total.hint == Hint.TOTAL or not last.remainder:
        return relation
    subtracted = relation.parts[:-1]
    return Relation(relation.parts[-1], (relation.total, *subtracted), (1, *[-1] * len(subtracted)))
