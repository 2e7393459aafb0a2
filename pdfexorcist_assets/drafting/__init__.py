"""Writes a first recipe: from what a document was found to hold, or from a tabula-plus schema."""

from pdfexorcist_assets.drafting.recipe import Drafted, Drawn, draft_drawn, draft_recipe
from pdfexorcist_assets.drafting.tabula_plus import convert_schema, is_schema

__all__ = ["Drafted", "Drawn", "convert_schema", "draft_drawn", "draft_recipe", "is_schema"]
