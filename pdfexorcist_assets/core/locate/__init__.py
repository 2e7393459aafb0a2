"""Finds a recipe's tables: by anchors, by page and area, or by nothing but their columns."""

from pdfexorcist_assets.core.locate.needs import locating_key, wants
from pdfexorcist_assets.core.locate.tables import locate, table_pages

__all__ = ["locate", "locating_key", "table_pages", "wants"]
