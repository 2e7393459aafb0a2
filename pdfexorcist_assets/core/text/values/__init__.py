"""Printed text to typed values. Text with two readings is refused, never guessed."""

from pdfexorcist_assets.core.text.values.column import parse, parse_column
from pdfexorcist_assets.core.text.values.marks import Unparsed, is_null
from pdfexorcist_assets.core.text.values.numbers import decimal_mark

__all__ = ["Unparsed", "decimal_mark", "is_null", "parse", "parse_column"]
