"""Single values of a document, found by their labels and voted like cells."""

from pdfexorcist_assets.core.fields.conform import PAGE_FIELDS_TABLE, conform_fields
from pdfexorcist_assets.core.fields.find import find_fields, wants

__all__ = ["PAGE_FIELDS_TABLE", "conform_fields", "find_fields", "wants"]
