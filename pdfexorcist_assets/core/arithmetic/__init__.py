"""A recipe's checks: parsed without `eval`, and computed in Decimal."""

from pdfexorcist_assets.core.arithmetic.expression import Expression, parse_check

__all__ = ["Expression", "parse_check"]
