"""Find the arithmetic that a table prints, and turn it into checks."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple

from pdfexorcist_assets.core.check.totals.amounts import Amount, Amounts, read_amounts
from pdfexorcist_assets.core.check.totals.applicability import WHOLE, additive_lines, checked_lines
from pdfexorcist_assets.core.check.totals.axis import Axis, Hint, axes
from pdfexorcist_assets.core.check.totals.balances import balance_check
from pdfexorcist_assets.core.check.totals.columns import column_relations
from pdfexorcist_assets.core.check.totals.judge import judge_terms, term_at
from pdfexorcist_assets.core.check.totals.ledger import Ledger, find_ledger
from pdfexorcist_assets.core.check.totals.proved import with_proved_thousands, with_total_rows
from pdfexorcist_assets.core.check.totals.relation import Fit, Relation, fits
from pdfexorcist_assets.core.check.totals.rounding import is_rounded, says_rounded
from pdfexorcist_assets.core.check.totals.rows import row_relations
from pdfexorcist_assets.core.check.totals.suspects import name_suspects
from pdfexorcist_assets.core.text.labels import mentions_continued
from pdfexorcist_assets.core.text.places import row_name
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Ref

NAMED_PARTS = 4  # a longer sum is named by its ends

_PARTIAL = re.compile(
    r"\b(?:top|selected|largest|leading)\b|more than one|multiple (?:respons|answer)"
    r"|(?:several|many) (?:respons|answer)|not (?:shown|listed)|mutually exclusive|overlap"
    r"|double.count|duplicat|(?:more than|only|each) once|\bunknown"
    r"|\bincludes? (?:\w+ ){0,3}(?:other|unspecified|not stated)"
    r"|not (?:sum|add|equal)\b(?![^.]*round)",
    re.IGNORECASE,
)


class Sum(NamedTuple):
    """A relation, with the lines on which it is a check and their cells, the total first."""

    axis: Axis
    relation: Relation
    lines: list[tuple[Fit, list[Ref]]]


def discover(table: Table) -> tuple[Table, tuple[Check, ...]]:
    """The table with what its sums show, such as which rows are totals, and a check for each relation."""
    with _uncollected():
        amounts = read_amounts(table)
        ledger = find_ledger(table, amounts)
        table, checks = _with_sums(table, amounts, ledger)
        balances = [balance_check(table, amounts, ledger)] if ledger else []
        return table, name_suspects([table], [*balances, *checks])


@contextmanager
def _uncollected() -> Iterator[None]:
    """The search makes many tuples and next to no cycles, and each collection would walk the whole table."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _with_sums(table: Table, amounts: Amounts, ledger: Ledger | None) -> tuple[Table, list[Check]]:
    by_rows, by_columns = axes(table, _without_balances(amounts, ledger))
    if not by_rows.items or not by_columns.items:
        return table, []
    # A table that starts as a continuation has rows on a page that is not here.
    partial = bool(_PARTIAL.search(f"{table.caption} {table.notes}")) or mentions_continued(table.caption)
    of_rows, of_columns = row_relations(by_rows, partial), column_relations(by_columns, partial)
    # A row that moves the balance is an entry, whatever it is called and whatever it adds up to.
    entries = (
        {row for step in ledger.steps if not step.error for row, *_ in step.parts[1:]} if ledger else set()
    )
    of_rows = [relation for relation in of_rows if by_rows.items[relation.total].index not in entries]
    sums = _sums(table, by_rows, of_rows, of_columns) + _sums(table, by_columns, of_columns, of_rows)
    sums = _without_unprinted_parts(sums)
    checked = list(zip(sums, _checks(table, amounts, by_columns, sums), strict=True))
    if partial:
        checked = [(found, check) for found, check in checked if _mostly_holds(check)]

    checks = [check for _, check in checked]
    parts = {
        item.index: list[int]()
        for item in by_rows.items
        if item.hint == Hint.TOTAL and item.index not in entries
    }
    for (axis, relation, _), _ in checked:
        if axis.by_rows and not relation.signs:
            parts[axis.items[relation.total].index] = [axis.items[part].index for part in relation.parts]
    return with_proved_thousands(with_total_rows(table, parts), checks), checks


def _without_balances(amounts: Amounts, ledger: Ledger | None) -> Amounts:
    """Balances add up to nothing."""
    if ledger is None:
        return amounts
    columns = dict(amounts.columns)
    ends = [(ledger.steps[0].row, ledger.scheme.balance), ledger.steps[0].parts[0][:2]]
    for row, col in ends if ledger.is_between_ends else ():
        columns[col] = [*columns[col][:row], Amount(0, 0, "blank"), *columns[col][row + 1 :]]
    # Beside an opening balance on each row, it is also a part of that row's own sum.
    if not ledger.is_between_ends and len(columns) <= len(ledger.scheme.moving) + 1:
        del columns[ledger.scheme.balance]
    return amounts._replace(columns=columns)


def _checks(table: Table, amounts: Amounts, by_columns: Axis, sums: Sequence[Sum]) -> Iterator[Check]:
    inexact = {item.index for item in by_columns.items if item.rate or says_rounded(item.label)}

    def precision(fit: Fit, refs: Sequence[Ref]) -> tuple[int, bool]:
        """Whole percentages and millions are rounded, while the counts beside them are exact."""
        return fit.unit, refs[0].col in inexact

    alike: dict[tuple[int, bool], list[tuple[Fit, Sequence[Ref]]]] = {}
    for fit, refs in (line for found in sums for line in found.lines):
        if fit.holds and not fit.open:
            alike.setdefault(precision(fit, refs), []).append((fit, refs))
    rounded = {key for key, lines in alike.items() if is_rounded(table, lines, amounts.scale)}
    for found in sums:
        # Shares are printed as coming to 100, however they were rounded.
        wholes = [fit.line for fit, _ in found.lines if fit.total == WHOLE * amounts.scale]
        shares = set(wholes) if len(wholes) > 1 else set()
        findings = tuple(
            _finding(
                table,
                amounts,
                found.relation,
                refs,
                fit,
                fit.line in shares or precision(fit, refs) in rounded,
            )
            for fit, refs in found.lines
        )
        yield Check(_name(table, found), "totals", table.name, findings, discovered=True)


def _mostly_holds(check: Check) -> bool:
    return 2 * sum(finding.outcome == "failed" for finding in check.findings) < len(check.findings)


def _sums(table: Table, axis: Axis, relations: Sequence[Relation], across: Sequence[Relation]) -> list[Sum]:
    crossing: dict[int, list[Relation]] = {}
    for other in across:
        for member in other.members:
            crossing.setdefault(member, []).append(other)
    sums = []
    found = {relation: fits(axis, relation) for relation in sorted(relations)}
    additive = additive_lines(found.values())
    for relation, every in found.items():
        lines = [
            (fit, [axis.ref(table.name, item, fit.line) for item in relation.members])
            for fit in checked_lines(axis, relation, every, crossing, additive)
        ]
        if lines:
            sums.append(Sum(axis, relation, lines))
    return sums


def _without_unprinted_parts(sums: list[Sum]) -> list[Sum]:
    """A misprint also breaks the sum that crosses it. Misses that do not are a part that is not printed."""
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


def _finding(
    table: Table, amounts: Amounts, relation: Relation, refs: Sequence[Ref], fit: Fit, rounded: bool
) -> Finding:
    terms = [term_at(table, amounts, ref) for ref in refs]
    tolerance = amounts.decimal(fit.slack) if rounded and fit.slack else Decimal(0)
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


def mark_totals(table: Table) -> Table:
    return discover(table)[0]
