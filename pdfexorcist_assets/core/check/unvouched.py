"""The total that must vouch for a table from a parser."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.check.totals import coverage
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe


def unvouched(tables: Sequence[Table], checks: Sequence[Check], recipe: "Recipe") -> Iterator[Problem]:
    """Nothing voted on where a parser put its cells, so a printed total has to bear them out."""
    for table in tables:
        spec = recipe.tables.get(table.name)
        if spec and spec.parser and spec.needs_total:
            covered, numbers = coverage(table, checks)
            if covered < numbers or not covered:
                message = (
                    f"The table {table.name} is from a parser, and only {covered} of its {numbers} numbers "
                    "lie under a passing total. Declare its totals, or set needs_total = false."
                )
                yield Problem("needs_total", message, table=table.name)
