"""A recipe's column rules and a user's own suite, run by Great Expectations."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.core.check.expectations.rules import column_rules
from pdfexorcist_assets.core.check.expectations.suite import suite_checks
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

__all__ = ["expect"]


def expect(
    tables: Sequence[Table], recipe: "Recipe | None", suite: Mapping[str, Any] | None
) -> tuple[Check, ...]:
    checks: list[Check] = []
    for table in tables:
        if recipe is not None and table.name in recipe.tables:
            checks += column_rules(table, recipe.tables[table.name].columns)
    if suite is not None:
        checks += suite_checks(tables, suite)
    return tuple(checks)
