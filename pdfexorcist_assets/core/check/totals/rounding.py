"""Whether a table's totals were added up before or after its numbers were rounded.

Granting every sum the rounding of its parts would let a wrong last digit through in a table of counts.
So the table decides, for each precision that it prints: exact, unless it shows or says otherwise.
"""

import math
import re
from collections.abc import Sequence

from pdfexorcist_assets.core.check.totals.relation import Fit
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Ref

TOO_EXACT_FOR_CHANCE = 0.02  # that rounded numbers would add up exactly so often
TOO_EXACT_FOR_ITS_WORD = 0.001  # the same, in a table that says that it is rounded
ROUNDING_SHOWS_FROM = 0.15  # share of the near misses that rounding would be expected to cause

_SAYS_ROUNDED = re.compile(
    r"round|thousand|million|billion|lakh|crore|\b(?:mn|bn|mio)\b|000s?\b|estimate|weighted|%|per ?cent",
    re.IGNORECASE,
)


def says_rounded(text: str) -> bool:
    return _SAYS_ROUNDED.search(text) is not None


def is_rounded(table: Table, sums: Sequence[tuple[Fit, Sequence[Ref]]], scale: int) -> bool:
    """`sums` hold within rounding and share one precision; each comes with its cells."""
    near = [refs for fit, refs in sums if fit.state == "near"]
    chances = [_chance_of_exact(fit) for fit, _ in sums]
    if near and not set(near[0]).intersection(*near[1:]):  # no one wrong cell explains them all
        return len(near) >= ROUNDING_SHOWS_FROM * sum(1 - chance for chance in chances)
    columns = [table.columns[col] for col in {refs[0].col for _, refs in sums}]
    words = " ".join((table.caption, table.notes, *(text for column in columns for text in column.header)))
    says_so = any(column.type == "percent" for column in columns) or says_rounded(words)
    exact = (chance for chance, (fit, _) in zip(chances, sums, strict=True) if fit.state == "exact")
    if math.prod(exact) < (TOO_EXACT_FOR_ITS_WORD if says_so else TOO_EXACT_FOR_CHANCE):
        return False
    fit = sums[0][0]
    in_cents = 100 * fit.unit == scale and any(column.type == "money" for column in columns)
    if says_so or (fit.unit < scale and not in_cents):
        return True
    return all(fit.total == 100 * scale for fit, _ in sums if fit.state == "near") and bool(near)


def _chance_of_exact(fit: Fit) -> float:
    """Each rounded part adds an error of variance 1/12, in units of the last place."""
    parts = sum(map(bool, fit.terms))
    return 1.0 if parts < 2 else math.erf(0.5 / math.sqrt(2 * parts / 12))
