"""The sums across a row that hold in every edition."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from pdfexorcist_assets.core.check.total_parts import amount
from pdfexorcist_assets.drafting.attempt import Attempt
from pdfexorcist_assets.drafting.section import TableSection
from pdfexorcist_assets.drafting.sums import summed
from pdfexorcist_assets.model.table import Row

MAX_SUMMED_ACROSS = 14  # columns, among which sums of two are sought
SURE_ROWS = 3  # with two terms that are not zero, for a sum across to be no accident


def with_row_sums(section: TableSection, attempts: Sequence[Attempt]) -> TableSection:
    names, rows = list(section.columns), [row for attempt in attempts for row in attempt.data]
    table = attempts[0].table
    cols = [col for col in summed(section, table, by_default=True) if "unpivot" not in section.where]
    for total in cols if len(cols) > 3 and cols == summed(section, table) else ():
        if _holds(section, rows, total, [col for col in cols if col != total]):
            return replace(section, sums={**section.sums, "row_total": names[total]})
    pairs = combinations(cols, 2) if len(cols) <= MAX_SUMMED_ACROSS else ()
    found = [
        (*pair, total)
        for pair in pairs
        for total in cols
        if total not in pair and _holds(section, rows, total, pair)
    ]
    # The column that is printed last is the one that was worked out.
    checks = (
        f"{names[a]} + {names[b]} = {names[total]}"
        if total > b
        else f"{names[total]} - {names[a]} = {names[b]}"
        for a, b, total in found
    )
    return replace(section, checks=tuple(checks))


def _holds(section: TableSection, rows: Sequence[Row], total: int, parts: Sequence[int]) -> bool:
    keys = list(section.columns.values())
    rounded = any(keys[col].get("rounded") for col in (total, *parts))
    slack = Decimal(len(parts) + 1) / 2 * rounded
    telling = 0
    for row in (row for row in rows if row.cells[total]):
        terms = [Decimal(amount(row, col) or 0) for col in parts]
        if abs(sum(terms, Decimal(0)) - Decimal(amount(row, total) or 0)) > slack:
            return False
        telling += sum(map(bool, terms)) > 1
    return telling >= SURE_ROWS
