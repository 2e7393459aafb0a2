"""Wording that carries a date, and so changes from one edition to the next."""

import re

from pdfexorcist_assets.core.text.values.months import month_number

_WORD = re.compile(r"[^\W\d_]{3,}")
_YEAR_OR_DATE = re.compile(r"\d+(?:[-/.]\d+){2}|(?<!\d)(?:19|20)\d\d(?:[-/–]\d{2,4})?(?!\d)")
_RUN = re.compile(r"(?:\b\d{1,2}\.? )?\*(?:[\s,.]*(?:\*|\d{1,2}\b))*")


def undated(text: str) -> str:
    """With a * in place of each date: "Month of May 2023" gives "Month of *"."""
    text = _WORD.sub(
        lambda word: "*" if month_number(word[0], english_only=True) else word[0], text.replace("*", "")
    )
    return " ".join(_RUN.sub("*", _YEAR_OR_DATE.sub("*", text)).split())
