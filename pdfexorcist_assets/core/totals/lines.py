"""On which lines a relation is a check. A total row also holds averages and rates, which do not add up."""

from collections.abc import Sequence
from statistics import median

from pdfexorcist_assets.core.totals.axis import Axis
from pdfexorcist_assets.core.totals.relation import Fit, Relation, like_an_average, one_slip

AVERAGE_WITHIN = 2  # times the median of the parts
TELLING_UNITS = 100  # in smaller numbers, almost any miss looks like one wrong digit
WHOLE = 100  # percent


def looks_like_a_rate(axis: Axis, fit: Fit) -> bool:
    """For a line that does not add up."""
    averaged = like_an_average(fit.total, fit.terms, fit.unit)
    slipped = max(map(abs, (fit.total, *fit.terms))) >= TELLING_UNITS * fit.unit and one_slip(fit)
    if axis.lines[fit.line].rate:
        if averaged:
            return True
        # Shares of a whole do add up, and so may anything else that one digit would mend.
        return not slipped and not (fit.total == WHOLE * axis.scale and abs(fit.error) < fit.total)
    if not averaged or slipped:
        return False
    middle = median([term for term in fit.terms if term] or [0])
    return min(fit.terms) < 0 or middle / AVERAGE_WITHIN <= fit.total <= middle * AVERAGE_WITHIN


def checked_lines(
    axis: Axis, relation: Relation, found: Sequence[Fit], crossing: dict[int, list[Relation]]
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
        elif fit.state == "off":
            keep = adds_up(fit.line) or not looks_like_a_rate(axis, fit)
            if fit.open and axis.lines[fit.line].rate:
                keep = adds_up(fit.line)
        elif fit.state == "near":
            # Small rates come within rounding of their sum by chance.
            keep = not (axis.lines[fit.line].rate and like_an_average(fit.total, fit.terms, fit.unit))
        else:
            keep = fit.state != "withheld"
        if keep:
            kept.append(fit)
    return kept
