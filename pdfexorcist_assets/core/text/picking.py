"""Picks a column's value out of a heading, the head of a page or a header."""

import re
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.text.wording import wildcard_text

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec

MAX_CHARACTERS = 2_000  # that a pattern is tried on

_CONTINUED = re.compile(r"[\s,:–—-]*[(\[]?\bcont(?:inued|['’]?d|\.)\W*$", re.IGNORECASE)


class Picker:
    """By what * stands for in the column's label, and then by its pattern's first group or whole match."""

    def __init__(self, column: "ColumnSpec") -> None:
        self.labels = [label if "*" in label else f"{label} *" for label in column.label]
        self.pattern = re.compile(column.pattern) if column.pattern else None
        self.picks = bool(self.labels or self.pattern)

    def pick(self, text: str) -> str:
        """Nothing if the text does not fit."""
        text = _CONTINUED.sub("", " ".join(text[:MAX_CHARACTERS].split()))
        if self.labels:
            text = next(filter(None, (wildcard_text(label, text) for label in self.labels)), "")
        if self.pattern is None or not text:
            return text
        match = self.pattern.search(text)
        return (match[1 if self.pattern.groups else 0] or "").strip() if match else ""
