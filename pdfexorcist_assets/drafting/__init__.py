"""Writes a first recipe: from what some editions were found to hold, or from a tabula-plus schema."""

from pdfexorcist_assets.drafting.editions import draft_editions
from pdfexorcist_assets.drafting.recipe import Drafted, Drawn, draft_drawn, draft_recipe
from pdfexorcist_assets.drafting.samples import Edition
from pdfexorcist_assets.drafting.tabula_plus import convert_schema, is_schema

__all__ = [
    "Drafted",
    "Drawn",
    "Edition",
    "convert_schema",
    "draft_drawn",
    "draft_editions",
    "draft_recipe",
    "is_schema",
]
