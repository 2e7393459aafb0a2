"""Test one printed total against its parts."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from functools import partial

from pdfexorcist_assets.core.check.totals.amounts import Amounts, Kind, decimals, read_cell
from pdfexorcist_assets.core.text.places import cell_name, place
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Finding, Ref

EXACT_DIGITS = 400  # more than any sum of parsed numbers has
ZERO = Decimal(0)

Term = tuple[Kind, Decimal | None]


def term_at(table: Table, amounts: Amounts, ref: Ref) -> Term:
    value, _, kind = amounts.columns[ref.col][ref.row]
    typed = table.rows[ref.row].values[ref.col]
    if kind != "number":
        return kind, None
    return kind, Decimal(typed) if isinstance(typed, int | Decimal) else amounts.decimal(value).normalize()


def judge_sum(
    table: Table,
    at: Ref,
    parts: Sequence[Ref],
    tolerance: Decimal | None = None,
    signs: Sequence[int] = (),
) -> Finding:
    """With no tolerance, counts and money must add up exactly, and other numbers within their rounding."""
    terms = [read_cell(table.rows[ref.row], ref.col) for ref in (at, *parts)]
    if tolerance is None:
        rounded = table.columns[at.col].type in ("number", "percent")
        places = [decimals(value) for _, value in terms if value is not None]
        finest = max(places, default=0)
        tolerance = Decimal(5 * len(places)).scaleb(-finest - 1) if rounded and finest else ZERO
    return judge_terms(table, at, parts, terms, tolerance, signs)


def judge_terms(
    table: Table,
    at: Ref,
    parts: Sequence[Ref],
    terms: Sequence[Term],
    tolerance: Decimal,
    signs: Sequence[int],
) -> Finding:
    """`terms` are the total's, then those of the parts."""
    (total_kind, printed), *added = terms
    with localcontext(prec=EXACT_DIGITS):
        values = [value if kind == "number" and value is not None else ZERO for kind, value in added]
        computed = sum((v * s for v, s in zip(values, signs, strict=True)) if signs else values, ZERO)
        holds = abs((printed or ZERO) - computed) <= tolerance
    refs = (at, *parts)
    finding = partial(Finding, at=at, parts=tuple(parts), tolerance=tolerance, signs=tuple(signs))

    if opened := [ref for ref, (kind, _) in zip(refs, terms, strict=True) if kind == "open"]:
        culprit = "the total" if opened[0] == at else cell_name(table, opened[0])
        message = (
            f"{place(table, at)}: the total cannot be checked, because {culprit} {_trouble(table, opened[0])}"
        )
        if len(opened) > 1:
            return finding("unjudged", message)
        # With one cell open, what the rest come to tells which of its candidates is right.
        known = None if total_kind in ("open", "blank", "withheld") else printed or ZERO
        return finding("unjudged", message, suspect=opened[0], printed=known, computed=computed)
    if total_kind in ("blank", "withheld") and any(values):
        message = f"{place(table, at)}: no total is printed; the parts come to {computed:,f}"
        return finding("unjudged", message, computed=computed)
    if holds:
        return finding("passed", printed=printed or ZERO, computed=computed)
    cell = table.rows[at.row].cells[at.col]
    origin = "typed" if cell and cell.status == "corrected" else "printed"
    message = f"{place(table, at)}: the {origin} total is {cell.text if cell else printed}, "
    message += f"but its parts come to {computed:,f}"
    withheld = [ref for ref, (kind, _) in zip(refs, terms, strict=True) if kind == "withheld"]
    if withheld:
        return finding("unjudged", f"{message}, and {cell_name(table, withheld[0])} is not given")
    return finding("failed", message, printed=printed or ZERO, computed=computed)


def _trouble(table: Table, ref: Ref) -> str:
    cell = table.rows[ref.row].cells[ref.col]
    if cell is None:
        return "is not a number"
    verb = "holds" if cell.status == "corrected" else "prints"
    return "is unresolved" if cell.status == "unresolved" else f'{verb} "{cell.text}", which is not a number'
