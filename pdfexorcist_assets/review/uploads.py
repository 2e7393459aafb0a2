"""Files that arrive from a browser: named safely, cut off at a limit, and kept in a folder of their own."""

import re
import secrets
import shutil
import unicodedata
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import anyio

from pdfexorcist_assets.model.document import Document, known_encoding
from pdfexorcist_assets.model.errors import ExorcistError, UnreadableError, UsageError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.review.unlocking import unlock
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.inbox import IGNORED_NAMES, IGNORED_SUFFIXES

STEM_BYTES = 150
ADVICE = {"password": r"Give [\w ]+ with --password", "encoding": "Name its encoding"}
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class TooLargeError(ExorcistError):
    """More was sent than the server takes."""


class UnopenedError(UnreadableError):
    """A file that can be read once a person gives its password or its encoding."""

    def __init__(self, message: str, needs: str) -> None:
        super().__init__(message)
        self.needs = needs


class MissingError(ExorcistError):
    """An address names nothing that is here."""


@dataclass(frozen=True, slots=True)
class Upload:
    folder: Path
    document: Document

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def corrections(self) -> Path:
        return self.folder / "corrections.csv"

    def selection(self, name: str = "") -> Path:
        """Each tab has its own. Without a name, the one that was saved last."""
        if name and not re.fullmatch(r"[0-9a-f]{16}", name):
            raise MissingError("This upload has no such choice of tables.")
        return self.folder / (f"selection-{name}" if name else "selection")


def safe_name(given: str) -> str:
    """The last part of a name, without what a file system would obey or an inbox would pass over."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", given)[-1])
    name = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in name).strip(". ~$")
    stem, suffix = Path(name).stem, Path(name).suffix[:10]
    name = (stem.encode()[:STEM_BYTES].decode(errors="ignore") or "document") + suffix
    if name.lower().endswith(IGNORED_SUFFIXES) or name.lower() in IGNORED_NAMES:
        raise UsageError(
            f"{name} looks like a temporary file or an unfinished download. Choose the document."
        )
    return f"_{name}" if WINDOWS_DEVICES.fullmatch(name) else name


async def receive(data: Path, name: str, chunks: AsyncIterator[bytes], megabytes: float) -> Path:
    """Write the body into a new upload's folder. Nothing is left of one that fails."""
    path = _root(data) / secrets.token_hex(8) / "file" / safe_name(name)
    path.parent.mkdir(parents=True)
    try:
        size = 0
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in chunks:
                size += len(chunk)
                require_size(path.name, size, megabytes)
                await file.write(chunk)
    except BaseException:
        shutil.rmtree(path.parents[1], ignore_errors=True)
        raise
    return path


def require_size(name: str, size: int, megabytes: float) -> None:
    if size > megabytes * 1e6:
        raise TooLargeError(
            f"{name} is larger than the {megabytes:g} MB that can be uploaded. Copy it into a group's inbox."
        )


def admit(
    path: Path, session: Session, *, for_a_group: bool, password: str = "", encoding: str = ""
) -> Upload:
    """Keep a received file if it can be read, and otherwise say why not."""
    folder = path.parents[1]
    try:
        if password:
            session.call(Document(str(path), path.name, "", 0, "pdf", 0), partial(unlock, path, password))
        document = replace(session.identify(path), encoding=known_encoding(encoding) if encoding else "")
        # Only reading a workbook counts its sheets. A group's recipe may know how to, as with an encoding.
        if document.kind == "sheet" and not for_a_group:
            document = session.vote(document).document
        upload = Upload(folder, document)
        codec.save(folder / "document", upload.document)
    except (ExorcistError, OSError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise for_the_page(str(error).replace(str(path.absolute()), path.name)) from None
    return upload


def for_the_page(message: str) -> UnreadableError:
    """Where a dialog can ask for what is lacking, the advice for the command line is left out."""
    for needs, advice in ADVICE.items():
        if found := re.search(advice, message):
            return UnopenedError(message[: found.start()].strip(), needs)
    return UnreadableError(message)


def find_upload(data: Path, upload_id: str) -> Upload:
    upload = _load(_root(data) / upload_id) if re.fullmatch(r"[0-9a-f]{16}", upload_id) else None
    if upload is None:
        raise MissingError("That upload is no longer here. Drop the file on the first page again.")
    return upload


def list_uploads(data: Path) -> list[Upload]:
    """The newest first."""
    received = sorted(_root(data).glob("*/file"), key=lambda path: path.stat().st_mtime, reverse=True)
    return [upload for path in received if (upload := _load(path.parent))]


def discard(upload: Upload) -> None:
    shutil.rmtree(upload.folder, ignore_errors=True)


def _load(folder: Path) -> Upload | None:
    document = codec.load(folder / "document", Document)
    if document is None:
        return None
    return Upload(folder, replace(document, path=str(folder / "file" / document.name)))


def _root(data: Path) -> Path:
    return data.absolute() / "_work" / "uploads"
