"""A value that a workbook or a DataFrame stores, as text that has one reading."""

import re
from datetime import datetime, time, timedelta
from decimal import Decimal

from xlfmt import format_value

LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def stored_text(value: object, decimal: str = ".") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float | Decimal):
        return number_text(exact(value), decimal)
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, timedelta):
        return "-" * (value < timedelta()) + format_value(abs(value) / timedelta(days=1), "[h]:mm:ss")
    return "" if value is None else str(value)


def exact(value: float | Decimal) -> Decimal:
    """Excel keeps 15 digits. The rest of a float is the noise of binary arithmetic."""
    return Decimal(f"{value:.15g}") if isinstance(value, float) and abs(value) < 1e15 else Decimal(str(value))


def number_text(number: Decimal, decimal: str) -> str:
    text = f"{number or abs(number):f}"
    if LIKE_THOUSANDS.fullmatch(text):
        text += "0"  # 1.234 could be read as 1234, and 1.2340 cannot
    return text.replace(".", decimal)
