"""Find the tables on a page, and vote on the row and column of every word: see docs/how-it-works.md."""

from pdfexorcist_assets.core.arrange.tables import arrange, detect

__all__ = [
    "arrange",
    "detect",
]
