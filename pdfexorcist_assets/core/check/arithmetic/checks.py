"""Apply a recipe's checks to a document's tables and fields."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Context, Decimal, DecimalException, localcontext
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.check.arithmetic.evaluate import Evaluator, Group, Term
from pdfexorcist_assets.core.check.arithmetic.expression import (
    AGGREGATES,
    Call,
    Chain,
    Constant,
    Expression,
    Name,
    Node,
    aggregates_in,
    names_in,
    parse_check,
    walk,
)
from pdfexorcist_assets.core.check.arithmetic.scope import Blank, Scope, Unbound, Unknown, decimals_of
from pdfexorcist_assets.core.text.places import place
from pdfexorcist_assets.model.recipe_fields import PAGE_FIELDS_TABLE
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Check, CheckKind, Finding, Outcome, Ref

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

EXACT = Context(prec=200, Emax=999, Emin=-999)  # more digits than any product of printed numbers has
FLOAT_NOISE = Decimal("1e-13")  # share of a spreadsheet's value that binary arithmetic may have changed
EXTRA_DECIMALS = 2  # of a computed value in a message, beyond those printed

_STRICT = {"<": operator.lt, ">": operator.gt}


def arithmetic_checks(tables: Sequence[Table], recipe: "Recipe") -> tuple[Check, ...]:
    scope = Scope(tables, recipe)
    written = [(name, text, spec.tolerance) for name, spec in recipe.tables.items() for text in spec.checks]
    written += [(FIELDS_TABLE, text, None) for text in recipe.checks]
    checks = []
    for home, text, tolerance in written:
        expression = parse_check(text)
        owners = [scope.owner(name, home)[0] for name in expression.names]
        if any(map(scope.is_left_out, (home, *owners))):
            continue
        try:
            with localcontext(EXACT):
                findings = _Applied(expression, scope, home, tolerance).findings()
        except (Unbound, DecimalException) as error:
            why = error if isinstance(error, Unbound) else "its result is out of range"
            findings = (Finding("unjudged", f'The check "{expression.text}" cannot be made: {why}'),)
        table = owners[0] if home == FIELDS_TABLE else home
        checks.append(Check(expression.text, _kind(expression), table, findings))
    return tuple(checks)


def _only_adds(expression: Expression) -> bool:
    return all(
        node.adds if isinstance(node, Chain) else not isinstance(node, Call) or node.function == "sum"
        for side in (expression.left, expression.right)
        for node in walk(side)
    )


def _kind(expression: Expression) -> CheckKind:
    """A total's findings list all that it adds, so a constant may only stand alone on its side."""
    sides = [side for side in (expression.left, expression.right) if not isinstance(side, Constant)]
    constants = any(isinstance(node, Constant) for side in sides for node in walk(side))
    return (
        "totals"
        if expression.comparison == "=" and _only_adds(expression) and not constants
        else "arithmetic"
    )


def _outside_aggregates(node: Node) -> list[str]:
    if isinstance(node, Chain):
        return [name for _, operand in node.steps for name in _outside_aggregates(operand)]
    if isinstance(node, Call):
        return [] if node.function in AGGREGATES else _outside_aggregates(node.argument)
    return names_in(node)


class _Applied:
    """One check on one document."""

    def __init__(self, expression: Expression, scope: Scope, home: str, tolerance: Decimal | None) -> None:
        self.expression, self.scope = expression, scope
        self.sources = {name: scope.source(name, home) for name in expression.names}
        self.tables = {source.table.name: source.table for source in self.sources.values()}
        self.adds, self.is_total = _only_adds(expression), _kind(expression) == "totals"
        self.tolerance = tolerance if self.is_total else None
        # The side that the page prints as one number is the result, and the other is computed.
        self.flipped = isinstance(expression.left, Name) and not isinstance(expression.right, Name | Constant)
        sides = expression.left, expression.right
        self.computed, self.printed = sides[::-1] if self.flipped else sides
        self.result = self.sources[self.printed.name] if isinstance(self.printed, Name) else None
        self.bare = [name for side in sides for name in _outside_aggregates(side)]
        self.summed = [call for side in sides for call in aggregates_in(side)]
        by_page = bool(self.summed) and any(
            self.sources[n].table.name == PAGE_FIELDS_TABLE for n in self.bare
        )
        self.grouped = by_page or bool(expression.by)
        self.evaluator = Evaluator(scope, self.sources, expression.by, by_page)

    def findings(self) -> tuple[Finding, ...]:
        places = list(self.places())
        self.evaluator.lists_summed_cells = len(places) == len({group for _, _, group in places})
        findings = tuple(found for at in places if (found := self.finding(*at)))
        if findings:
            return findings
        lead = f'The check "{self.expression.text}" had nothing to test'
        if places and all(map(self.scope.declares, self.sources.values())):
            return (Finding("passed", f"{lead}: every row has a blank that the recipe allows"),)
        return (
            Finding("unjudged", f"{lead}: " + ("every row has a blank" if places else "there are no rows")),
        )

    def places(self) -> Iterator[tuple[Table, int, Group]]:
        """The rows at which it is judged. A sum alone is judged once for each group."""
        table = self.evaluator.table_of(self.bare)
        if table is not None and (table.name != FIELDS_TABLE or not self.grouped):
            for group, rows in self.evaluator.groups(table).items():
                yield from ((table, index, group) for index in self.distinct(table, rows))
            return
        seen: set[Group] = set()
        for call in self.summed:
            table = self.evaluator.table_of(names_in(call))
            assert table is not None, "the parser refuses an aggregate without a name"
            for group, rows in (self.evaluator.groups(table) or {(): [0]}).items():
                if group not in seen:
                    seen.add(group)
                    yield table, rows[0], group

    def distinct(self, table: Table, rows: list[int]) -> list[int]:
        """A group's total that each of its rows repeats is judged once."""
        if not self.grouped or len(self.bare) != 1:
            return rows
        source = self.sources[self.bare[0]]
        return list({source.amount(index): index for index in reversed(rows)}.values())[::-1]

    def finding(self, table: Table, index: int, group: Group) -> Finding | None:
        """None for a row that is skipped."""
        computed = self.evaluator.term(self.computed, table, index, group)
        printed = self.evaluator.term(self.printed, table, index, group)
        at = printed.parts[0][0] if self.result and printed.parts else None
        signed = [*computed.parts, *(() if at else ((ref, -sign) for ref, sign in printed.parts))]
        parts = tuple(ref for ref, _ in signed)
        signs = tuple(sign for _, sign in signed) if self.adds and any(sign < 0 for _, sign in signed) else ()
        if at is None and parts and not self.is_total:
            at, parts, signs = parts[0], parts[1:], ()
        if unknown := next((t.amount for t in (printed, computed) if isinstance(t.amount, Unknown)), None):
            message = f'{self.where(at or unknown.ref, group)}: "{self.expression.text}" cannot be checked, '
            unjudged = Finding("unjudged", f"{message}because {unknown.reason}", at, parts, signs=signs)
            return self.with_the_rest(unjudged, computed) if self.is_total else unjudged
        if not (isinstance(computed.amount, Decimal) and isinstance(printed.amount, Decimal)):
            return None
        tolerance = self.allowed(computed, printed.amount, at)
        left, right = (printed.amount, computed.amount) if self.flipped else (computed.amount, printed.amount)
        holds = _holds(left, self.expression.comparison, right, tolerance)
        message = (
            "" if holds else self.failure(at or next(iter(parts), None), group, computed, printed.amount)
        )
        outcome: Outcome = "passed" if holds else "failed"
        return Finding(outcome, message, at, parts, None, printed.amount, computed.amount, tolerance, signs)

    def with_the_rest(self, finding: Finding, computed: Term) -> Finding:
        """With one cell open, what the others come to lets the totals choose among its readings."""
        if finding.at is None:
            return finding
        sources = {(source.table.name, source.col): source for source in self.sources.values()}
        refs = (finding.at, *finding.parts)
        total, *amounts = every = [sources[ref.table, ref.col].amount(ref.row) for ref in refs]
        unread = [ref for ref, amount in zip(refs, every, strict=True) if isinstance(amount, Unknown)]
        if len(unread) != 1 or Blank.NOT_GIVEN in every:
            return finding
        signed = zip(amounts, finding.signs or [1] * len(amounts), strict=True)
        rest = sum((amount * sign for amount, sign in signed if isinstance(amount, Decimal)), Decimal(0))
        printed = total if isinstance(total, Decimal) else None
        tolerance = self.allowed(computed, rest if printed is None else printed, finding.at)
        return replace(finding, suspect=unread[0], printed=printed, computed=rest, tolerance=tolerance)

    def allowed(self, computed: Term, printed: Decimal, at: Ref | None) -> Decimal:
        """Operands are exact, and the result is rounded to its last printed digit."""
        if (given := self.expression.tolerance) is not None:
            return given * abs(printed) if self.expression.relative else given
        if self.tolerance is not None:
            return self.tolerance
        refs = [ref for ref, _ in computed.parts]
        if self.is_total and any(map(self.scope.is_rounded, self.sources.values())):
            return (len(refs) + bool(self.result)) * _half_unit(0)
        values = [self.tables[ref.table].rows[ref.row].values[ref.col] for ref in refs]
        cell = (ref := at or next(iter(refs), None)) and self.tables[ref.table].rows[ref.row].cells[ref.col]
        noise = abs(printed) * FLOAT_NOISE if cell and cell.status == "direct" else Decimal(0)
        types = {self.sources[name].type for name in self.expression.operands}
        finest = max(map(decimals_of, (printed, *values)))
        if self.is_total and types <= {"number", "percent"} and (finest or types == {"percent"}):
            # Unlike counts and money, measures are added up before they are rounded.
            return max(noise, (len(values) + bool(self.result)) * _half_unit(finest))
        if self.result and (self.expression.comparison == "=" or not self.adds):
            rounding = _half_unit(max(decimals_of(printed), self.result.decimals))
        elif self.adds or isinstance(self.printed, Constant):
            rounding = Decimal(0)
        else:
            rounding = _half_unit(max(source.decimals for source in self.sources.values()))
        return max(rounding, noise)

    def failure(self, at: Ref | None, group: Group, computed: Term, printed: Decimal) -> str:
        assert isinstance(computed.amount, Decimal)
        found, lead = (
            self.shown(computed.amount, printed),
            f'{self.where(at, group)}: "{self.expression.text}" fails',
        )
        if self.result is None:
            return f"{lead}: the left side is {found} and the right side {self.shown(printed, printed)}"
        difference = f" (off by {self.shown(abs(computed.amount - printed), printed)})"
        cell = self.tables[at.table].rows[at.row].cells[at.col] if at else None
        origin = "typed" if cell and cell.status == "corrected" else "printed"
        return f"{lead}: {origin} {self.shown(printed, printed)}, computed {found}" + (
            "" if self.result.type == "date" else difference
        )

    def shown(self, amount: Decimal, printed: Decimal) -> str:
        if self.result and self.result.type == "date" and 1 <= amount <= date.max.toordinal():
            return date.fromordinal(int(amount)).isoformat()
        whole, _, fraction = f"{amount:,.{decimals_of(printed) + EXTRA_DECIMALS}f}".partition(".")
        return f"{whole}.{fraction.rstrip('0').ljust(decimals_of(printed), '0')}".rstrip(".")

    def where(self, at: Ref | None, group: Group) -> str:
        values = group[len(group) - len(self.expression.by) :]
        within = "".join(
            f', for {name} "{value}"' for name, value in zip(self.expression.by, values, strict=True)
        )
        return (place(self.tables[at.table], at) if at else f"Table {', '.join(self.tables)}") + within


def _half_unit(decimals: int) -> Decimal:
    return Decimal(5).scaleb(-decimals - 1)


def _holds(left: Decimal, comparison: str, right: Decimal, tolerance: Decimal) -> bool:
    if comparison in _STRICT:
        return _STRICT[comparison](left, right)
    return (comparison == ">=" or left - right <= tolerance) and (
        comparison == "<=" or right - left <= tolerance
    )
