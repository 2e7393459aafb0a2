"""A recipe's checks: parsed without `eval`, and computed in Decimal."""

from pdfexorcist_assets.core.check.arithmetic.checks import arithmetic_checks
from pdfexorcist_assets.core.check.arithmetic.expression import Expression, parse_check

__all__ = ["Expression", "arithmetic_checks", "parse_check"]
