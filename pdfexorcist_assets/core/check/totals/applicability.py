"""On which lines a relation is a check. A total row also holds averages and rates, which do not add up."""

from collections.abc import Iterable, Sequence
from statistics import median

from pdfexorcist_assets.core.check.totals.axis import Axis
from pdfexorcist_assets.core.check.totals.relation import (
    TELLING_BITS,
    Fit,
    Relation,
    holds_as_a_sum,
    like_a_distinct_count,
    like_an_average,
    one_slip,
    slip_bits,
)

AVERAGE_WITHIN = 2  # times the median of the parts
TELLING_UNITS = 100  # in smaller numbers, almost any miss looks like one wrong digit
MANY_PARTS = 4
SAMPLE_LINES = 100
WHOLE = 100  # percent
SHORT_UNITS = 1_000
MEAN_SPREAD_UNITS = 20  # among closer parts, any number between them is near their mean
MIN_MEAN_UNITS = 8  # but from this size, a slip seldom leaves a total between them


def looks_like_a_rate(axis: Axis, relation: Relation, fit: Fit, found: Sequence[Fit]) -> bool:
    """For a line that does not add up, among all that were `found`."""
    others = [other for other in found[:SAMPLE_LINES] if other.line != fit.line]
    averaged = not relation.signs and like_an_average(fit.total, fit.terms, fit.unit)
    if averaged and (_is_a_mean(fit, others) or _is_constant(axis, fit)):
        return True
    # Numbers of both signs, such as rates of growth, come close to their sum by chance.
    if averaged and min(fit.terms) < 0:
        return slip_bits(fit) < TELLING_BITS
    slipped = max(map(abs, (fit.total, *fit.terms))) >= TELLING_UNITS * fit.unit and one_slip(fit)
    if axis.lines[fit.line].rate:
        # Shares of a whole do add up, and so may anything else that one digit would mend.
        whole = WHOLE * axis.scale
        of_a_whole = abs(fit.total - fit.error - whole) <= fit.slack or (
            fit.total == whole and abs(fit.error) < whole
        )
        return averaged or not (slipped or of_a_whole)
    if not averaged:
        in_company = any(other.state == "off" and like_a_distinct_count(other) for other in others)
        doubtful = not one_slip(fit) or (in_company and not slipped)
        return not relation.signs and like_a_distinct_count(fit) and doubtful
    # A short average is often one digit from the sum by chance, so other averages beside it count for more.
    if slipped:
        short = abs(fit.total) < SHORT_UNITS * fit.unit
        return short and any(_is_plainly_an_average(other) for other in others)
    # Among a few parts a misprint often lands between them too, so an average needs another sign.
    parts = [term for term in fit.terms if term] or [0]
    units = {other.unit for other in others if other.holds} or {axis.scale}
    has_company = any(o.state == "off" and like_an_average(o.total, o.terms, o.unit) for o in others)
    if has_company or fit.unit not in units or axis.of_rates:
        return True
    if len(parts) > 2 and fit.total in (parts[-1], max(parts)):  # a closing balance, or a maximum
        return True
    middle = median(parts)
    return len(parts) >= MANY_PARTS and middle <= fit.total * AVERAGE_WITHIN <= middle * AVERAGE_WITHIN**2


def _is_constant(axis: Axis, fit: Fit) -> bool:
    """As where each row's shares come to 100, and so do those of the total row."""
    parts = [term for term in fit.terms if term]
    return len(parts) > 1 and {*parts} == {fit.total} and (len(parts) > 2 or fit.total == WHOLE * axis.scale)


def _is_plainly_an_average(fit: Fit) -> bool:
    return fit.state == "off" and like_an_average(fit.total, fit.terms, fit.unit) and not one_slip(fit)


def _is_a_mean(fit: Fit, others: Sequence[Fit]) -> bool:
    """Plain, or weighted by a line that does add up."""
    if (
        fit.total < MIN_MEAN_UNITS * fit.unit
        and max(fit.terms) - min(fit.terms) < MEAN_SPREAD_UNITS * fit.unit
    ):
        return False
    for weights in ([1] * len(fit.terms), *(other.terms for other in others if other.holds)):
        weight = sum(weights)
        weighted = sum(w * term for w, term in zip(weights, fit.terms, strict=True))
        if weight > 0 and abs(weighted - fit.total * weight) <= fit.unit * weight:
            return True
        # The line may also be what the ratio divides, as sales are in sales per head.
        if weight > 0 and min(fit.terms) > 0:
            divisor = sum(w / term for w, term in zip(weights, fit.terms, strict=True))
            if abs(weight - fit.total * divisor) <= fit.unit * divisor:
                return True
    return False


def additive_lines(found: Iterable[Sequence[Fit]]) -> dict[int, bool]:
    """Whether each line adds up, where several relations together show it. One may be a misprint."""
    holds: dict[int, int] = {}
    misses: dict[int, list[int]] = {}
    for fits in found:
        # Where no line holds, a row was lost, which says nothing about any one line.
        for fit in fits if any(fit.holds for fit in fits) else ():
            if fit.state == "off" and not fit.open:
                misses.setdefault(fit.line, []).append(abs(fit.error))
            elif holds_as_a_sum(fit):
                holds[fit.line] = holds.get(fit.line, 0) + 1
    verdicts = {}
    for line, errors in misses.items():
        # A wrong subtotal breaks two sums, by the same amount.
        faults = 1 if len(errors) == 2 and abs(errors[0] - errors[1]) * 20 <= errors[0] else len(errors)
        if holds.get(line, 0) >= faults:
            verdicts[line] = True
        elif faults > 1:
            verdicts[line] = False
    return verdicts


def checked_lines(
    axis: Axis,
    relation: Relation,
    found: Sequence[Fit],
    crossing: dict[int, list[Relation]],
    additive: dict[int, bool],
) -> list[Fit]:
    """`crossing` gives, for each line, the relations of the other direction that it is a member of."""
    holding = {fit.line for fit in found if fit.holds}

    def adds_up(line: int) -> bool:
        """It is the sum, or a part of the sum, of lines that add up."""
        return any(
            2 * sum(member in holding for member in other.members) >= len(other.members)
            for other in crossing.get(line, ())[:2]
        )

    kept = []
    for fit in found:
        if fit.state == "absent":
            blank = axis.items[relation.total].amounts[fit.line].kind == "blank"
            keep = blank and any(fit.terms) and adds_up(fit.line)
        elif fit.state == "withheld":
            keep = False
        elif additive.get(fit.line) is False and axis.by_rows and holding:
            keep = adds_up(fit.line)
        elif fit.state == "off" and axis.items[relation.total].amounts[fit.line].kind == "dash":
            # Under prices or rates, a dash says that there is no total.
            keep = adds_up(fit.line) or additive.get(fit.line, False) or len(found) == 1
        elif fit.state == "off":
            keep = (adds_up(fit.line) or additive.get(fit.line, False)) and not _is_constant(axis, fit)
            if not (keep or (fit.open and axis.lines[fit.line].rate)):
                keep = not looks_like_a_rate(axis, relation, fit, found)
        elif fit.state == "near":
            # Small rates come within rounding of their sum by chance.
            of_rates = axis.lines[fit.line].rate or any(map(_is_plainly_an_average, found[:SAMPLE_LINES]))
            keep = not (of_rates and like_an_average(fit.total, fit.terms, fit.unit))
        else:
            keep = True
        if keep:
            kept.append(fit)
    return kept
