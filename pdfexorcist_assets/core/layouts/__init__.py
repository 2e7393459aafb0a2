"""Find the tables on a page, and vote on the row and column of every word: see docs/how-it-works.md."""

from pdfexorcist_assets.core.layouts.screening import may_hold_table
from pdfexorcist_assets.core.layouts.tables import arrange, detect

__all__ = ["arrange", "detect", "may_hold_table"]
