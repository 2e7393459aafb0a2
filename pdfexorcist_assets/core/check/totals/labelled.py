"""Totals that only their label vouches for: a lone column with a misprint, or a table that lost a row."""

import math
from collections.abc import Sequence

from pdfexorcist_assets.core.check.totals.applicability import looks_like_a_rate
from pdfexorcist_assets.core.check.totals.axis import Axis, Hint
from pdfexorcist_assets.core.check.totals.relation import (
    TELLING_BITS,
    Fit,
    Relation,
    fits,
    holds_as_a_sum,
    one_slip,
    slip_bits,
)
from pdfexorcist_assets.core.check.totals.runs import Stack
from pdfexorcist_assets.core.text.labels import mentions_total

FEW_LINES = 2  # with more, one misprint leaves enough lines that add up
LOST_SHARE = 0.5  # of a total, at most, that a lost row explains
TELLING_DIGITS = 4  # shorter numbers differ in one digit by chance
MAX_ITEMS = 2_000  # of a run that is tried on the word of a label


def labelled_totals(axis: Axis, left: Sequence[int], known: list[Relation]) -> list[int]:
    """Adds what it finds to `known`, and gives the items that are still no part of any total."""
    for direction in (1, -1):
        totals = {relation.total for relation in known}
        # A subtotal whose own parts do not add up may still have gone into a grand total.
        spent = {part for r in known for part in r.parts if axis.items[part].says_all} - totals - set(left)
        if not spent and all(item in totals or not axis.items[item].hint for item in left):
            break
        stack = Stack(axis)
        proved = sum(axis.items[total].says_all for total in totals)
        usual = proved >= sum(item.says_all for item in axis.items) - proved > 0
        for item in sorted({*left, *spent})[::direction]:
            relation = None
            if item not in totals and stack.items and axis.items[item].hint:
                match = stack.match(item, math.log2(2 * len(axis.items)))
                relation = match.relation if match else _by_label(stack, item, totals, usual)
            if relation:
                known.append(relation._replace(parts=tuple(sorted(relation.parts))))
                totals.add(item)
                stack.cut(len(stack.items) - len(relation.parts))
            stack.push(item, is_total=item in totals)
        left = [item for item in stack.items[::direction] if item not in spent]
    return list(left)


def _by_label(stack: Stack, total: int, totals: set[int], usual: bool) -> Relation | None:
    """`usual` says that most labels like this one have proved to be sums."""
    axis = stack.axis
    item = axis.items[total]
    is_bare = item.hint == Hint.TOTAL
    ranked = []
    for start in stack.marked_starts(total):
        count = len(stack.items) - start
        if not (1 < count <= MAX_ITEMS or (count == 1 and is_bare and axis.by_rows and start == 0)):
            continue
        relation = Relation(total, tuple(stack.items[start:]))
        if any(axis.items[part].rate for part in relation.parts) and not axis.by_rows:
            continue
        every = fits(axis, relation)
        missed = [
            f
            for f in every
            if f.state in ("off", "near")[: 1 + (count == 1)]
            and not f.open
            and not looks_like_a_rate(axis, relation, f, every)
        ]
        held = sum(fit.holds for fit in every)
        slipped = len(missed) == 1 and one_slip(missed[0])
        closes = start == 0 and total in (0, len(axis.items) - 1) and item.says_all
        if count == 1:
            plausible = slipped and len(str(missed[0].total // missed[0].unit)) >= TELLING_DIGITS
        elif not missed:
            fitting = any(map(holds_as_a_sum, every))
            plausible = item.says_all and (fitting or ((is_bare or closes) and any(f.open for f in every)))
        elif not slipped and (
            _counts_twice(axis, relation, totals) or (axis.of_rates and not held and missed[0].error < 0)
        ):
            plausible = False
        elif len(missed) == 1 and held < FEW_LINES:
            # A grand total far above these rows also counts those of another table.
            wider = "grand" in item.label.casefold() and missed[0].error > LOST_SHARE * missed[0].total
            close = usual and abs(missed[0].error) < LOST_SHARE * abs(missed[0].total)
            plausible = ((slipped or close) and mentions_total(item.label)) or (
                (is_bare or closes) and not wider
            )
            plausible = plausible and (
                is_bare or held > 0 or _may_be_its_sum(stack, relation, every, missed[0])
            )
        else:
            plausible = is_bare and axis.by_rows and all(0 < f.error < LOST_SHARE * f.total for f in missed)
        if plausible and (held or not _is_among_rates(axis, every, missed)):
            error = sum(abs(fit.error) / (abs(fit.total) or 1) for fit in missed)
            ranked.append((-held, bool(missed), not slipped, error, relation))
    return min(ranked)[-1] if ranked else None


def _is_among_rates(axis: Axis, every: Sequence[Fit], missed: Sequence[Fit]) -> bool:
    """No line adds up, and most are averages without saying so. Then so are the rest."""
    unsaid = sum(fit.state == "off" and not fit.open and not axis.lines[fit.line].rate for fit in every)
    telling = any(slip_bits(fit) >= TELLING_BITS or (min(fit.terms) >= 0 and one_slip(fit)) for fit in missed)
    growth = all(min(fit.terms) < 0 and fit.unit == axis.scale // 10 for fit in missed)
    return bool(missed) and not telling and (unsaid > FEW_LINES * len(missed) or (growth and unsaid > 1))


def _may_be_its_sum(stack: Stack, relation: Relation, every: Sequence[Fit], missed: Fit) -> bool:
    """ "Total protein" may be one quantity among others, which have their own sizes and decimals."""
    amounts = [stack.axis.items[member].amounts[missed.line] for member in relation.members]
    if len({amount.slack for amount in amounts if amount.kind == "number"}) > 1:
        return False
    sizes = sorted((abs(missed.total), abs(missed.total - missed.error)))
    alone = sum(fit.state == "off" and not stack.axis.lines[fit.line].rate for fit in every) <= 1
    return one_slip(missed) or (alone and sizes[0] > LOST_SHARE * sizes[1])


def _counts_twice(axis: Axis, relation: Relation, totals: set[int]) -> bool:
    """Among the parts is what seems a subtotal of some of the others, though it is not their sum."""
    parts = [axis.items[part] for part in relation.parts]
    levels = {part.level for part in parts}
    unproved = (axis.items[part] for part in relation.parts if part not in totals)
    return any(part.says_all or (part.hint and part.label and len(levels) > 1) for part in unproved)
