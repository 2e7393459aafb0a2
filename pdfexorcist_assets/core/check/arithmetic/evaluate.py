"""The value of one side of a check, and the cells that went into it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pdfexorcist_assets.core.check.arithmetic.expression import (
    AGGREGATES,
    Call,
    Chain,
    Constant,
    Name,
    Node,
    names_in,
)
from pdfexorcist_assets.core.check.arithmetic.scope import Amount, Blank, Operand, Scope, Unbound, Unknown
from pdfexorcist_assets.model.recipe_fields import PAGE_FIELDS_TABLE
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Ref

Group = tuple[Hashable, ...]


class Term(NamedTuple):
    amount: Amount
    parts: Sequence[tuple[Ref, int]] = ()  # each cell, with its sign if the term only adds


class Evaluator:
    """For one check. Each sum is computed once per group, however many rows use it."""

    def __init__(
        self, scope: Scope, sources: Mapping[str, Operand], by: Sequence[str], by_page: bool
    ) -> None:
        self._scope, self._sources = scope, sources
        self._by, self._by_page = by, by_page
        self._groups: dict[str, dict[Group, list[int]]] = {}
        self._aggregates: dict[tuple[int, Group], Term] = {}
        self.lists_summed_cells = True

    def table_of(self, names: Sequence[str]) -> Table | None:
        """The table whose rows these names run over: the longest, since the others give one value each."""
        tables = [self._sources[name].table for name in names]
        order = {FIELDS_TABLE: 0, PAGE_FIELDS_TABLE: 1}
        return max(tables, key=lambda table: (order.get(table.name, 2), len(table.rows)), default=None)

    def groups(self, table: Table) -> dict[Group, list[int]]:
        """Its data rows. Printed totals and headings take no part in a check."""
        if table.name not in self._groups:
            groups = defaultdict(list)
            for index, row in enumerate(table.rows):
                if row.role == "data":
                    groups[self._group(table, index)].append(index)
            self._groups[table.name] = dict(groups)
        return self._groups[table.name]

    def term(self, node: Node, table: Table, index: int, group: Group) -> Term:
        if isinstance(node, Name):
            return self._cell(node.name, table, index)
        if isinstance(node, Constant):
            return Term(node.value)
        if isinstance(node, Chain):
            terms = [(operator, self.term(operand, table, index, group)) for operator, operand in node.steps]
            return _added(terms) if node.adds else _multiplied(terms)
        if node.function in AGGREGATES:
            if (id(node), group) not in self._aggregates:
                self._aggregates[id(node), group] = self._aggregate(node, group)
            found = self._aggregates[id(node), group]
            return found if self.lists_summed_cells else Term(found.amount)
        amount, parts = self.term(node.argument, table, index, group)
        return Term(abs(amount) if isinstance(amount, Decimal) else amount, parts)

    def _cell(self, name: str, table: Table, index: int) -> Term:
        source = self._sources[name]
        row = self._scope.row_of(source, table, index)
        if row is None:
            return Term(Unknown(f"field {name} is missing"))
        amount, ref = source.amount(row), Ref(source.table.name, row, source.col)
        return Term(amount, ((ref, 1),) if source.table.rows[row].cells[source.col] else ())

    def _group(self, table: Table, index: int) -> Group:
        values: list[Hashable] = [table.rows[index].page] if self._by_page else []
        for name in self._by:
            source = self._sources[name]
            names = [column.name for column in table.columns]
            column = source.table.columns[source.col].name
            # Two tables are grouped together by the column of that name in each.
            owner, col = (table, names.index(column)) if column in names else (source.table, source.col)
            row = index if owner is table else self._scope.row_of(source, table, index)
            cell = None if row is None else owner.rows[row].cells[col]
            if row is None or (cell and cell.status == "unresolved") or col in owner.rows[row].unparsed:
                raise Unbound(f"{name} was not read in a row on page {table.rows[index].page}")
            values.append(owner.rows[row].values[col])
        return tuple(values)

    def _aggregate(self, call: Call, group: Group) -> Term:
        table = self.table_of(names_in(call.argument))
        assert table is not None, "the parser refuses an aggregate without a name"
        rows = self.groups(table).get(group, ())
        if call.function == "count" and isinstance(call.argument, Name):
            return self._count(self._sources[call.argument.name], rows)
        terms = [self.term(call.argument, table, index, group) for index in rows]
        parts = [part for term in terms for part in term.parts]
        if unknown := next((term.amount for term in terms if isinstance(term.amount, Unknown)), None):
            return Term(unknown, parts)
        amounts = [term.amount for term in terms if isinstance(term.amount, Decimal)]
        if call.function == "sum":
            return Term(sum(amounts, Decimal(0)), parts)
        if call.function == "count":
            return Term(Decimal(len(amounts)))
        return Term((min if call.function == "min" else max)(amounts) if amounts else Blank.NOT_GIVEN, parts)

    def _count(self, source: Operand, rows: Sequence[int]) -> Term:
        """Of the cells that print something, text included."""
        empty = [
            source.amount(index) for index in rows if source.table.rows[index].values[source.col] is None
        ]
        unread = [amount for amount in empty if isinstance(amount, Unknown)]
        return Term(unread[0] if unread else Decimal(len(rows) - len(empty)))


def _added(terms: Sequence[tuple[str, Term]]) -> Term:
    parts = [
        (ref, -sign if operator == "-" else sign) for operator, term in terms for ref, sign in term.parts
    ]
    total: Decimal | None = None
    gap: Amount | None = None
    for operator, (amount, _) in terms:
        if isinstance(amount, Decimal):
            total = (total or Decimal(0)) + (-amount if operator == "-" else amount)
        elif isinstance(amount, Unknown):
            return Term(amount, parts)
        elif amount is Blank.NOT_GIVEN:
            gap = amount
    return Term(gap or (Blank.NOTHING if total is None else total), parts)


def _multiplied(terms: Sequence[tuple[str, Term]]) -> Term:
    parts = [part for _, term in terms for part in term.parts]
    if unknown := next((term.amount for _, term in terms if isinstance(term.amount, Unknown)), None):
        return Term(unknown, parts)
    product = Decimal(1)
    for operator, (amount, _) in terms:
        if not isinstance(amount, Decimal):
            return Term(Blank.NOT_GIVEN, parts)
        if operator == "/" and not amount:
            return Term(Unknown("it divides by zero", parts[-1][0] if parts else None), parts)
        product = product * amount if operator == "*" else product / amount
    return Term(product, parts)
