"""A recipe's column rules: not blank, range, allowed set, unique, pattern.

A call of Great Expectations costs about 20 ms whatever its size, which is a fifth of reading a page. So
it is asked about each distinct value once, and what it has passed is remembered.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pdfexorcist_assets.core.check.expectations.blanks import blank_findings
from pdfexorcist_assets.core.check.expectations.columns import data_values, failures
from pdfexorcist_assets.core.check.expectations.runner import validate
from pdfexorcist_assets.model.table import Table, Value
from pdfexorcist_assets.model.verdict import Check, Finding

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec

REMEMBERED_RULES = 256
REMEMBERED_VALUES = 10_000  # of one rule


class ColumnRule(NamedTuple):
    name: str  # reads on from the column's name
    broken: str  # reads on from a value
    type: str
    arguments: tuple[tuple[str, Any], ...] = ()


class NotRun(Exception):
    """Great Expectations could not apply the rule."""


NOT_BLANK = ColumnRule("is not blank", "", "expect_column_values_to_not_be_null")
UNIQUE = ColumnRule("is unique", "occurs more than once", "expect_column_values_to_be_unique")
_BETWEEN = "expect_column_values_to_be_between"


def column_rules(table: Table, specs: Mapping[str, "ColumnSpec"]) -> Iterator[Check]:
    for col, column in enumerate(table.columns):
        spec = specs.get(column.name)
        if spec is None or not (rules := list(_rules(spec))):
            continue
        rows, values = data_values(table, col)
        for rule in rules:
            try:
                findings = (
                    _not_blank(table, col, rows, values, specs)
                    if rule is NOT_BLANK
                    else _apply(table, col, rule, rows, values)
                )
            except NotRun as error:
                message = f'The rule "{column.name} {rule.name}" could not be run on {table.name}: {error}'
                findings = (Finding("unjudged", message),)
            if findings:
                yield Check(f"{column.name} {rule.name}", "expectations", table.name, findings)


def _rules(spec: "ColumnSpec") -> Iterator[ColumnRule]:
    if not spec.optional:
        yield NOT_BLANK
    if spec.min is not None or spec.max is not None:
        bounds = {"min_value": spec.min, "max_value": spec.max}
        words = [f"at least {spec.min}"] * (spec.min is not None) + [f"at most {spec.max}"] * (
            spec.max is not None
        )
        given = tuple((key, bound) for key, bound in bounds.items() if bound is not None)
        yield ColumnRule(f"is {' and '.join(words)}", f"must be {' and '.join(words)}", _BETWEEN, given)
    if spec.choices:
        listed = ", ".join(spec.choices)
        arguments = (("value_set", tuple(spec.choices)),)
        broken = f"is not one of {listed}; add it to the recipe, or map it under values"
        yield ColumnRule(f"is one of {listed}", broken, "expect_column_values_to_be_in_set", arguments)
    if spec.unique:
        yield UNIQUE
    if spec.pattern is not None and not spec.source:  # else it finds the text
        broken = f"does not match {spec.pattern}"
        regex = (("regex", _whole(spec.pattern)),)
        yield ColumnRule(f"matches {spec.pattern}", broken, "expect_column_values_to_match_regex", regex)


def _whole(pattern: str) -> str:
    """The library searches within a value. Flags such as (?i) must stay at the very start."""
    flags = re.match(r"(?:\(\?[aiLmsux]+\))*", pattern)
    start = flags.end() if flags else 0
    return rf"{pattern[:start]}\A(?:{pattern[start:]})\Z"


def _not_blank(
    table: Table, col: int, rows: Sequence[int], values: list[Value], specs: Mapping[str, "ColumnSpec"]
) -> tuple[Finding, ...]:
    pairs = zip(rows, values, strict=True)
    blank = [row for row, value in pairs if value is None and _is_blank(table, row, col)]
    if blank and _unexpected(NOT_BLANK, [None]):
        return blank_findings(table, col, blank, specs)
    return (Finding("passed"),) if any(value is not None for value in values) else ()


def _apply(
    table: Table, col: int, rule: ColumnRule, rows: Sequence[int], values: list[Value]
) -> tuple[Finding, ...]:
    """Nothing where there is no value to test: the library would call that a pass."""
    present = {row: value for row, value in zip(rows, values, strict=True) if value is not None}
    if not present:
        return ()
    refused = (
        _unexpected(rule, list(present.values())) if rule is UNIQUE else _refused(rule, present.values())
    )
    broken = [row for row, value in present.items() if value in refused]
    return failures(table, col, broken, lambda row: f'"{present[row]}" {rule.broken}') or (Finding("passed"),)


def _is_blank(table: Table, index: int, col: int) -> bool:
    """A cell that is unresolved or unparsed, and a column that is absent, are reported as such."""
    row = table.rows[index]
    cell = row.cells[col]
    return cell is not None and cell.status != "unresolved" and col not in row.unparsed


@lru_cache(maxsize=REMEMBERED_RULES)
def _passed(rule: ColumnRule) -> set[Any]:
    return set()


def _refused(rule: ColumnRule, values: Iterable[Any]) -> set[Any]:
    passed = _passed(rule)
    distinct = set(values)
    if rule.type == _BETWEEN:
        # What lies between two values in range is in range.
        ends = sorted(passed.copy())
        distinct = {value for value in distinct if not (ends and ends[0] <= value <= ends[-1])}
    # A value that is itself listed is in the list, and most recipes then never load the library.
    asked = list(distinct - passed - set(dict(rule.arguments).get("value_set", ())))
    refused = _unexpected(rule, asked) if asked else set()
    accepted = [value for value in asked if value not in refused]
    if accepted and rule.type == _BETWEEN:
        accepted = [min(accepted), max(accepted)]
    if len(passed) + len(accepted) <= REMEMBERED_VALUES:
        passed.update(accepted)
    return refused


def _unexpected(rule: ColumnRule, values: list[Any]) -> set[Any]:
    import pandas

    arguments = dict(rule.arguments)
    column = values
    if rule is UNIQUE or rule.type == _BETWEEN:
        # The library would turn a Decimal into a float. Ranks keep order and equality exact.
        rank = {value: place for place, value in enumerate(sorted({*values, *arguments.values()}))}
        column = [rank[value] for value in values]
        arguments = {key: rank[bound] for key, bound in arguments.items()}
    elif rule is not NOT_BLANK:
        column = [str(value) for value in values]
    answer = validate(pandas.DataFrame({"value": column}), rule.type, {"column": "value", **arguments})
    if answer.error or not (answer.success or answer.unexpected):
        raise NotRun(answer.error or "it failed without naming a row")
    return {values[position] for position in answer.unexpected}
