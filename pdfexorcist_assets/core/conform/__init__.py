"""Turns located grids into the tables that a recipe declares, checks their totals, and shapes the output."""

from pdfexorcist_assets.core.conform.shape import shape
from pdfexorcist_assets.core.conform.tables import conform
from pdfexorcist_assets.core.conform.totals import declared_totals

__all__ = ["conform", "declared_totals", "shape"]
