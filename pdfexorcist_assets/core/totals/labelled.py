"""Totals that only their label vouches for: a lone column with a misprint, or a table that lost a row."""

import math
from collections.abc import Sequence

from pdfexorcist_assets.core.labels import mentions_total
from pdfexorcist_assets.core.totals.axis import Axis, Hint
from pdfexorcist_assets.core.totals.lines import looks_like_a_rate
from pdfexorcist_assets.core.totals.relation import Relation, fits, one_slip
from pdfexorcist_assets.core.totals.runs import Stack

FEW_LINES = 2  # with more, one misprint leaves enough lines that add up
LOST_SHARE = 0.5  # of a total, at most, that a lost row explains
MAX_ITEMS = 2_000  # of a run that is tried on the word of a label


def labelled_totals(axis: Axis, left: Sequence[int], known: list[Relation]) -> None:
    """Adds what it finds to `known`."""
    for direction in (1, -1):
        totals = {relation.total for relation in known}
        if all(item in totals or not axis.items[item].hint for item in left):
            return
        stack = Stack(axis)
        for item in left[::direction]:
            relation = None
            if item not in totals and stack.items and axis.items[item].hint:
                match = stack.match(item, math.log2(2 * len(left)))
                relation = match.relation if match else _by_label(stack, item)
            if relation:
                known.append(relation._replace(parts=tuple(sorted(relation.parts))))
                stack.cut(len(stack.items) - len(relation.parts))
            stack.push(item, is_total=relation is not None or item in totals)
        left = stack.items[::direction]


def _by_label(stack: Stack, total: int) -> Relation | None:
    axis = stack.axis
    is_bare = axis.items[total].hint == Hint.TOTAL
    ranked = []
    for start in stack.marked_starts(total):
        if not 1 < len(stack.items) - start <= MAX_ITEMS:
            continue
        relation = Relation(total, tuple(stack.items[start:]))
        if any(axis.items[part].rate for part in relation.parts) and not axis.by_rows:
            continue
        every = fits(axis, relation)
        missed = [
            f
            for f in every
            if f.state == "off" and not f.open and not looks_like_a_rate(axis, relation, f, every)
        ]
        held = sum(fit.holds for fit in every)
        slipped = len(missed) == 1 and one_slip(missed[0])
        closes = start == 0 and total in (0, len(axis.items) - 1) and axis.items[total].says_all
        if not missed:
            fitting = held > 0 and not any(fit.state == "off" or axis.lines[fit.line].rate for fit in every)
            plausible = (is_bare or closes) and (fitting or any(fit.open for fit in every))
        elif len(missed) == 1 and held < FEW_LINES:
            label = axis.items[total].label
            # A grand total far above these rows also counts those of another table.
            wider = "grand" in label.casefold() and missed[0].error > LOST_SHARE * missed[0].total
            plausible = (slipped and mentions_total(label)) or ((is_bare or closes) and not wider)
        else:
            plausible = is_bare and axis.by_rows and all(0 < f.error < LOST_SHARE * f.total for f in missed)
        if plausible:
            error = sum(abs(fit.error) / (abs(fit.total) or 1) for fit in missed)
            ranked.append((-held, not slipped, error, relation))
    return min(ranked)[-1] if ranked else None
