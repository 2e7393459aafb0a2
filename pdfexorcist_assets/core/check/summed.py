"""Which of a table's columns its totals add up."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.check.arithmetic.expression import Chain, Name, parse_check, walk
from pdfexorcist_assets.core.text.labels import names_a_rate
from pdfexorcist_assets.model.table import Column, Table
from pdfexorcist_assets.model.verdict import Finding

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

_IDENTIFIER = re.compile(r"(?:.*_)?(?:id|no|code|zip|fips|rank|serial)|(?:fiscal_)?year|month|week|line")


def summed_columns(table: Table, spec: "TableSpec") -> list[int]:
    labels = {*spec.levels, *spec.key, *([spec.unpivot.header] if spec.unpivot else [])}

    def is_summed(column: Column) -> bool:
        declared = spec.columns.get(column.name)
        if declared and declared.summed is not None:
            return declared.summed
        if (
            column.type not in ("int", "number", "money")
            or column.name in labels
            or (declared and declared.source)
        ):
            return False
        if column.type == "int":
            return not _IDENTIFIER.fullmatch(column.name.lower())
        return not names_a_rate(column.name.replace("_", " "))

    return [col for col, column in enumerate(table.columns) if is_summed(column)]


def allowance(spec: "TableSpec", name: str, parts: int) -> Decimal | None:
    """By how much a total of so many parts may differ. None leaves it to the column's type."""
    if spec.tolerance is None and name in spec.columns and spec.columns[name].rounded:
        return Decimal(parts + 1) / 2
    return spec.tolerance


def is_rounding(finding: Finding) -> bool:
    """It failed by no more than rounding to whole units would explain."""
    gap = abs(Decimal(finding.printed or 0) - Decimal(finding.computed or 0))
    return finding.outcome == "failed" and gap % 1 == 0 and 2 * gap <= len(finding.parts) + 1


def factors(spec: "TableSpec") -> set[str]:
    """Columns that a check multiplies, such as a quantity and a rate. A total row need not print them."""
    sides = [side for check in map(parse_check, spec.checks) for side in (check.left, check.right)]
    products = [node for side in sides for node in walk(side) if isinstance(node, Chain) and not node.adds]
    return {operand.name for product in products for _, operand in product.steps if isinstance(operand, Name)}
