"""Turns located grids into the tables that a recipe declares, and shapes the output."""

from pdfexorcist_assets.core.conform.shape import shape
from pdfexorcist_assets.core.conform.tables import conform

__all__ = ["conform", "shape"]
