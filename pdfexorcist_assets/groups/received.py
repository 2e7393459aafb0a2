"""The documents in a download. Servers send error pages, and parts of files, with status 200."""

import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from pdfexorcist_assets.engines.archives import require_modest
from pdfexorcist_assets.engines.sheets import START_BYTES, markup_fault
from pdfexorcist_assets.model.document import WORKBOOK_STARTS, WORKBOOK_SUFFIXES, Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.download import SUFFIXES, DownloadError, safe_name

SEPARATORS = (b",", b";", b"\t", b"|")
MOST_MEMBERS = 2000


def documents_in(path: Path, origin: str, limits: Limits) -> Iterator[tuple[str, Path]]:
    """Each with its path in the archive: a plain file is its only document, and has none.

    An archive's are unpacked beside it, one at a time.
    """
    if path.suffix != ".zip":
        yield "", path
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = _reports(archive)
            if not 0 < len(members) <= MOST_MEMBERS:
                raise DownloadError(
                    f"{origin} is an archive with {len(members):,} PDFs, images and spreadsheets. "
                    f"It must have from 1 to {MOST_MEMBERS:,}."
                )
            require_modest(archive, origin, limits.file_mb, limits.file_mb, "file_mb")
            uses = Counter(PurePosixPath(member).name.casefold() for member in members)
            for member, entry in members.items():
                alone = uses[PurePosixPath(member).name.casefold()] == 1
                target = path.with_name(safe_name(member if alone else member.replace("/", "-"), ".csv"))
                with archive.open(entry) as content, target.open("wb") as file:
                    shutil.copyfileobj(content, file)
                yield member, target
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DownloadError(f"{origin} is an archive that cannot be unpacked ({error}).") from None


def _reports(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    named = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
    visible = {name: entry for name, entry in named.items() if not re.search(r"(^|/)(\.[^./]|~\$)", name)}
    reports = {name: entry for name, entry in visible.items() if name.lower().endswith(SUFFIXES)}
    # Beside other documents, a text file is a note about them.
    return reports or {name: entry for name, entry in visible.items() if name.lower().endswith(".txt")}


def require_document(path: Path, origin: str, session: Session) -> None:
    refusal = f"{origin} did not give a document"
    with path.open("rb") as file:
        start = file.read(START_BYTES)
    if not _looks_like(path.suffix, start):
        if path.suffix == ".xls" and b"<table" in start.lower() and (fault := markup_fault(path.name, start)):
            raise DownloadError(f"{refusal}: {fault}")
        raise DownloadError(f"{refusal}, but a web page or a message. Open the address in a browser.")
    if start.startswith(b"PK") and not _is_workbook(path):
        raise DownloadError(f"{refusal}: {path.name} is cut off, or is no workbook.")
    try:
        session.identify(path)
    except UnreadableError as error:
        if "password" not in str(error):  # a locked report is a report: it is held later, with that reason
            raise DownloadError(f"{refusal}: {error}") from None


def _looks_like(suffix: str, start: bytes) -> bool:
    if suffix == ".pdf":
        return b"%PDF-" in start
    if suffix in WORKBOOK_SUFFIXES:
        return start.startswith(WORKBOOK_STARTS)
    if suffix not in (".csv", ".tsv"):
        return True
    if start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith((b"<", b"{", b"[{")):
        return False
    return any(sum(mark in line for line in start.splitlines()) > 1 for mark in SEPARATORS)


def _is_workbook(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return False
