"""A recipe's checks: parsed without `eval`, and computed in Decimal."""

from pdfexorcist_assets.core.arithmetic.checks import arithmetic_checks
from pdfexorcist_assets.core.arithmetic.expression import Expression, parse_check

__all__ = ["Expression", "arithmetic_checks", "parse_check"]
