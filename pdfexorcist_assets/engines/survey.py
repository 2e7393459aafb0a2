"""What a file is, and whether it can be read at all."""

import hashlib
import os
from pathlib import Path

from pdfexorcist_assets.model.document import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, Document, Kind, Settings
from pdfexorcist_assets.model.errors import UnreadableError

IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
HEAD_BYTES = 1024  # within which a PDF must declare itself
TAIL_BYTES = 65_536  # within which a PDF must end: servers and scanners pad files


def identify(path: str | os.PathLike[str], settings: Settings) -> Document:
    """Raises UnreadableError for a file that is missing, damaged, locked or past a limit."""
    file, limits = Path(path).absolute(), settings.limits
    try:
        if file.exists() and not file.is_file():
            raise UnreadableError(f"{file.name} is not a file. Name the documents themselves.")
        size = file.stat().st_size
        if size == 0:
            raise UnreadableError(f"{file.name} is empty (0 bytes). Get a new copy.")
        if fault := limits.size_fault(file.name, size):
            raise UnreadableError(fault)
        with file.open("rb") as stream:
            kind = _kind(file, stream.read(HEAD_BYTES))
            stream.seek(max(size - TAIL_BYTES, 0))
            tail = stream.read()
            stream.seek(0)
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise UnreadableError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
    pages = 1
    if kind == "pdf":
        pages = _pdf_pages(file, tail, settings)
    elif kind == "image":
        pages = _frames(file, settings)
    if pages > limits.pages:
        raise UnreadableError(
            f"{file.name} has {pages:,} pages, more than the limit of {limits.pages:,}. "
            "Split it, or raise the limit pages."
        )
    return Document(str(file), file.name, sha256, size, kind, pages, settings.encoding)


def needed_password(document: Document, settings: Settings) -> str | None:
    """None for a file that opens without. A password given for a whole batch would be a wrong one for it."""
    if not settings.password:
        return None
    import pymupdf

    with pymupdf.open(document.path, filetype="pdf") as pdf:
        return settings.password if pdf.needs_pass else None


def _kind(file: Path, head: bytes) -> Kind:
    if head.startswith(IMAGE_SIGNATURES):
        return "image"
    suffix = file.suffix.lower()
    tabular = b"\t" in head and b"%PDF-" not in head if suffix == ".txt" else not head.startswith(b"%PDF-")
    if suffix in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES) and tabular:
        return "sheet"
    if b"%PDF-" in head:
        return "pdf"
    if suffix == ".zip":
        raise UnreadableError(f"{file.name} is an archive. Unpack it, and give the documents themselves.")
    if any(tag in head.lower() for tag in (b"<!doctype html", b"<html", b"<head", b"<body")):
        raise UnreadableError(
            f"{file.name} is a web page (HTML), not a PDF: perhaps a login or error page. Download it again."
        )
    raise UnreadableError(
        f"{file.name} is not a PDF, an image (PNG, JPEG, TIFF) or a spreadsheet (CSV, TSV, XLSX, XLS, ODS). "
        "Save it as one of these."
    )


def _pdf_pages(file: Path, tail: bytes, settings: Settings) -> int:
    from pdfexorcist_assets.engines.scene.open_pdf import open_pdf

    # MuPDF would repair such a file without a word, and read the part that is there.
    _, end, after = tail.rpartition(b"%%EOF")
    if not end or b" obj" in after:
        raise UnreadableError(f"{file.name} is truncated: the end of the PDF is missing. Get a new copy.")
    with open_pdf(str(file), file.name, settings.password) as pdf:
        try:
            pages = pdf.page_count
        except RuntimeError as error:
            raise UnreadableError(
                f"{file.name} is damaged: its pages cannot be found. Get a new copy."
            ) from error
    if not pages:
        raise UnreadableError(f"{file.name} has no pages, or is damaged. Get a new copy.")
    return pages


def _frames(file: Path, settings: Settings) -> int:
    from pdfexorcist_assets.engines.render import open_image

    with open_image(str(file), file.name, settings.limits) as image:
        try:
            # A phone's JPEG may hold a preview or a depth map as a further frame.
            frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            image.draft("L", (1, 1))
            image.load()
        except (OSError, SyntaxError, ValueError, TypeError, EOFError) as error:
            raise UnreadableError(f"{file.name} is a damaged or truncated image. Get a new copy.") from error
    return frames
