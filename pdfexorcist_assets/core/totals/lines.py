"""On which lines a relation is a check. A total row also holds averages and rates, which do not add up."""

from collections.abc import Sequence
from statistics import median

from pdfexorcist_assets.core.totals.axis import Axis
from pdfexorcist_assets.core.totals.relation import Fit, Relation, like_an_average, one_slip

AVERAGE_WITHIN = 2  # times the median of the parts
TELLING_UNITS = 100  # in smaller numbers, almost any miss looks like one wrong digit
MANY_PARTS = 4
SAMPLE_LINES = 100
WHOLE = 100  # percent


def looks_like_a_rate(axis: Axis, relation: Relation, fit: Fit, found: Sequence[Fit]) -> bool:
    """For a line that does not add up, among all that were `found`."""
    averaged = not relation.signs and like_an_average(fit.total, fit.terms, fit.unit)
    slipped = max(map(abs, (fit.total, *fit.terms))) >= TELLING_UNITS * fit.unit and one_slip(fit)
    if axis.lines[fit.line].rate:
        # Shares of a whole do add up, and so may anything else that one digit would mend.
        whole = WHOLE * axis.scale
        of_a_whole = abs(fit.total - fit.error - whole) <= fit.slack or (
            fit.total == whole and abs(fit.error) < whole
        )
        return averaged or not (slipped or of_a_whole)
    if not averaged or slipped:
        return False
    # Among a few parts a misprint often lands between them too, so an average needs another sign.
    parts = [term for term in fit.terms if term] or [0]
    others = [other for other in found[:SAMPLE_LINES] if other.line != fit.line]
    units = {other.unit for other in others if other.holds} or {axis.scale}
    has_company = any(o.state == "off" and like_an_average(o.total, o.terms, o.unit) for o in others)
    if has_company or fit.unit not in units:
        return True
    middle = median(parts)
    is_typical = min(parts) < 0 or middle <= fit.total * AVERAGE_WITHIN <= middle * AVERAGE_WITHIN**2
    return len(parts) >= MANY_PARTS and is_typical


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
            keep = adds_up(fit.line) or not looks_like_a_rate(axis, relation, fit, found)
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
