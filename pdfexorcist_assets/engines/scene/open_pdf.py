"""The PDF that this process has open in MuPDF, shared so that each page is interpreted once."""

from functools import lru_cache

import pymupdf

from pdfexorcist_assets.engines.scene.trace import Scene, trace
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UnreadableError

BROKEN_STREAM = "read error; treating as end of file"

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)


def open_pdf(path: str, name: str, password: str | None) -> pymupdf.Document:
    try:
        pdf = pymupdf.open(path, filetype="pdf")
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableError(f"{name} is damaged and cannot be opened as a PDF. Get a new copy.") from error
    if pdf.needs_pass and not pdf.authenticate(password or ""):
        pdf.close()
        if password:
            raise UnreadableError(f"{name}: the password is wrong. Give the right one with --password.")
        raise UnreadableError(f"{name} needs a password. Give it with --password.")
    return pdf


@lru_cache(maxsize=1)
def shared_pdf(document: Document, password: str | None) -> pymupdf.Document:
    return open_pdf(document.path, document.name, password)


@lru_cache(maxsize=1)
def scene_of(document: Document, settings: Settings, number: int) -> tuple[pymupdf.Page, Scene]:
    most = settings.limits.page_characters
    pymupdf.TOOLS.reset_mupdf_warnings()
    try:
        page = shared_pdf(document, settings.password)[number - 1]
        scene = trace(page, most)
    except (pymupdf.mupdf.FzErrorSyntax, pymupdf.mupdf.FzErrorFormat) as error:
        raise UnreadableError(f"it is damaged ({error.m_text}). Get a new copy of the file") from error
    # Every engine would read as far as the damage, and agree on a table without its last rows.
    if BROKEN_STREAM in pymupdf.TOOLS.mupdf_warnings():
        raise UnreadableError("its content is damaged and breaks off. Get a new copy of the file")
    if scene.characters > most:
        raise UnreadableError(
            f"it has more than the limit of {most:,} characters. Raise the limit page_characters to read it"
        )
    if scene.largest_picture > settings.limits.image_megapixels * 1e6:
        raise UnreadableError(
            f"it has a picture past the limit of {settings.limits.image_megapixels} megapixels. "
            "Raise the limit image_megapixels to read it"
        )
    return page, scene


def release() -> None:
    scene_of.cache_clear()
    shared_pdf.cache_clear()
