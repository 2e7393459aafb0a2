"""Finds a recipe's tables: by anchors, by page and area, or by nothing but their columns."""

from pdfexorcist_assets.core.locate.needs import locating_key, wants
from pdfexorcist_assets.core.locate.sections import matched_anchors
from pdfexorcist_assets.core.locate.tables import locate, table_pages

__all__ = ["locate", "locating_key", "matched_anchors", "table_pages", "wants"]
