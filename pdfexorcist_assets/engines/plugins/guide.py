"""Where a page's words are, for engines that do not say."""

from pdfexorcist_assets.core.words.page import sketch
from pdfexorcist_assets.engines.text import pymupdf_
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.page import Word


def guide_words(document: Document, settings: Settings, page: int) -> tuple[Word, ...]:
    """Unprinted words are among them, so that an engine's copy of one lands on it and is removed with it."""
    return sketch(pymupdf_.PymupdfReader(document, settings).read(page)).words
