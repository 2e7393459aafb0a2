"""A value that a workbook or a DataFrame stores, as text that has one reading."""

import re
from datetime import datetime, time
from decimal import Decimal

PERCENT = "%"
LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def stored_text(value: object, decimal: str = ".", shown: str = "") -> str:
    """`shown` is PERCENT, or the zeros that a code is padded to, where the cell's format says so."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if not isinstance(value, int | float | Decimal):
        return "" if value is None else str(value)
    # Excel keeps 15 digits. The rest of a float is the noise of binary arithmetic.
    number = (
        Decimal(f"{value:.15g}") if isinstance(value, float) and abs(value) < 1e15 else Decimal(str(value))
    )
    text = f"{number.scaleb(2) if shown == PERCENT else number or abs(number):f}"
    if LIKE_THOUSANDS.fullmatch(text):
        text += "0"  # 1.234 could be read as 1234, and 1.2340 cannot
    text = text.replace(".", decimal)
    return text + PERCENT if shown == PERCENT else text.zfill(len(shown))
