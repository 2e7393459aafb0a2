"""Single values of a document, found by their labels and voted like cells."""

from pdfexorcist_assets.core.locate.fields.find import find_fields, wants

__all__ = ["find_fields", "wants"]
