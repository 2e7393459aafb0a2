"""Find the arithmetic that a table prints, and turn it into checks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pdfexorcist_assets.core.places import row_name
from pdfexorcist_assets.core.totals.amounts import Amounts, read_amounts
from pdfexorcist_assets.core.totals.axis import Axis, Hint, axes
from pdfexorcist_assets.core.totals.columns import column_relations
from pdfexorcist_assets.core.totals.judge import Term, judge_terms
from pdfexorcist_assets.core.totals.lines import checked_lines
from pdfexorcist_assets.core.totals.relation import Fit, Relation, fits
from pdfexorcist_assets.core.totals.rounding import is_rounded
from pdfexorcist_assets.core.totals.rows import row_relations
from pdfexorcist_assets.core.totals.suspects import name_suspects
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Ref

NAMED_PARTS = 4  # a longer sum is named by its ends

_PARTIAL = re.compile(
    r"\b(?:top|selected|largest|leading)\b|more than one|multiple (?:respons|answer)"
    r"|not (?:shown|listed) separately|not mutually exclusive",
    re.IGNORECASE,
)


class Sum(NamedTuple):
    """A relation, with the lines on which it is a check and their cells, the total first."""

    axis: Axis
    relation: Relation
    lines: list[tuple[Fit, list[Ref]]]


def discover(table: Table) -> tuple[Table, tuple[Check, ...]]:
    """The table with its total rows marked, and a check for each relation."""
    amounts = read_amounts(table)
    by_rows, by_columns = axes(table, amounts)
    if not by_rows.items or not by_columns.items:
        return table, ()
    partial = _PARTIAL.search(f"{table.caption} {table.notes}") is not None
    of_rows, of_columns = row_relations(by_rows, partial), column_relations(by_columns, partial)
    sums = _sums(table, by_rows, of_rows, of_columns) + _sums(table, by_columns, of_columns, of_rows)
    sums = _without_unprinted_parts(sums)

    rates = {item.index for item in by_columns.items if item.rate}

    def precision(fit: Fit, refs: Sequence[Ref]) -> tuple[int, bool]:
        """Whole percentages are rounded, while the counts beside them are exact."""
        return fit.unit, refs[0].col in rates

    by_unit: dict[tuple[int, bool], list[tuple[Fit, Sequence[Ref]]]] = {}
    for fit, refs in (line for found in sums for line in found.lines):
        if fit.holds and not fit.open:
            by_unit.setdefault(precision(fit, refs), []).append((fit, refs))
    rounded = {unit: is_rounded(table, lines, amounts.scale) for unit, lines in by_unit.items()}
    checks = [
        Check(
            _name(table, found),
            "totals",
            table.name,
            tuple(
                _finding(
                    table, amounts, found.relation, refs, fit.slack * rounded.get(precision(fit, refs), False)
                )
                for fit, refs in found.lines
            ),
            discovered=True,
        )
        for found in sums
    ]
    totals = {by_rows.items[r.total].index for r in of_rows if not r.signs}
    totals.update(item.index for item in by_rows.items if item.hint == Hint.TOTAL)
    rows = tuple(replace(row, role="total") if i in totals else row for i, row in enumerate(table.rows))
    return replace(table, rows=rows), name_suspects([table], checks)


def _sums(table: Table, axis: Axis, relations: Sequence[Relation], across: Sequence[Relation]) -> list[Sum]:
    crossing: dict[int, list[Relation]] = {}
    for other in across:
        for member in other.members:
            crossing.setdefault(member, []).append(other)
    sums = []
    for relation in sorted(relations):
        lines = [
            (fit, [axis.ref(table.name, item, fit.line) for item in relation.members])
            for fit in checked_lines(axis, relation, fits(axis, relation), crossing)
        ]
        if lines:
            sums.append(Sum(axis, relation, lines))
    return sums


def _without_unprinted_parts(sums: list[Sum]) -> list[Sum]:
    """A misprint also breaks the sum that crosses it. Misses that do not are a part that the table leaves out."""
    if not any(fit.state == "off" for found in sums for fit, _ in found.lines):
        return sums
    confirmed: dict[bool, set[Ref]] = {True: set(), False: set()}
    for found in sums:
        confirmed[found.axis.by_rows].update(ref for fit, refs in found.lines if fit.holds for ref in refs)

    def lacks_a_part(found: Sum) -> bool:
        missed = [(fit, refs) for fit, refs in found.lines if fit.state == "off" and not fit.open]
        explained = sum(
            all(
                ref in confirmed[not found.axis.by_rows]
                for ref, value in zip(refs, (fit.total, *fit.terms), strict=True)
                if value
            )
            for fit, refs in missed
        )
        # Where every line misses, a row was lost, and that must show.
        return explained > 1 and 2 * len(missed) < len(found.lines)

    return [found for found in sums if not lacks_a_part(found)]


def _finding(table: Table, amounts: Amounts, relation: Relation, refs: Sequence[Ref], slack: int) -> Finding:
    terms: list[Term] = []
    for ref in refs:
        value, _, kind = amounts.columns[ref.col][ref.row]
        typed = table.rows[ref.row].values[ref.col]
        if kind != "number":
            terms.append((kind, None))
        elif isinstance(typed, int | Decimal):
            terms.append((kind, Decimal(typed)))
        else:
            terms.append((kind, amounts.decimal(value).normalize()))
    tolerance = amounts.decimal(slack) if slack else Decimal(0)
    return judge_terms(table, refs[0], refs[1:], terms, tolerance, relation.signs)


def _name(table: Table, found: Sum) -> str:
    axis, relation = found.axis, found.relation
    shown = relation.parts if len(relation.parts) <= NAMED_PARTS or relation.signs else ()

    def name(item: int) -> str:
        index = axis.items[item].index
        return row_name(table, index) if axis.by_rows else table.columns[index].name

    if not shown:
        kind = "rows" if axis.by_rows else "columns"
        ends = f"{name(relation.parts[0])} to {name(relation.parts[-1])}"
        return f"{name(relation.total)} = sum of {len(relation.parts)} {kind}, from {ends}"
    signs = relation.signs or (1,) * len(shown)
    terms = " ".join(f"{'+' if sign > 0 else '-'} {name(p)}" for p, sign in zip(shown, signs, strict=True))
    return f"{name(relation.total)} = {terms.removeprefix('+ ')}"
