"""From grids to data with no recipe: named, typed columns, joined across pages."""

from pdfexorcist_assets.core.infer.headers import header_paths
from pdfexorcist_assets.core.infer.output import plain_output
from pdfexorcist_assets.core.infer.tables import infer_tables

__all__ = ["header_paths", "infer_tables", "plain_output"]
