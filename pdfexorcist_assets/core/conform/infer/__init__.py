"""From grids to data with no recipe: named, typed columns, joined across pages."""

from pdfexorcist_assets.core.conform.infer.output import plain_output
from pdfexorcist_assets.core.conform.infer.tables import infer, infer_tables

__all__ = ["infer", "infer_tables", "plain_output"]
