"""Bring a group's new and changed editions from its source into its inbox."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import httpx

from pdfexorcist_assets.groups.inputs import digest, load_rules
from pdfexorcist_assets.model.errors import ExorcistError, UnreadableError, UsageError
from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.atomic import emptied, flush
from pdfexorcist_assets.store.download import Download, DownloadError, download, shown, web_client
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import CATALOG, HISTORY, Group, published_folder, slug
from pdfexorcist_assets.store.web_page import linked

START_BYTES = 65_536
SEPARATORS = (b",", b";", b"\t", b"|")
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Change = Literal["new", "changed", "unchanged", "failed"]


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    change: Change
    detail: str  # the name in the inbox, or what went wrong


@dataclass(frozen=True, slots=True)
class Known:
    """What an address gave last."""

    name: str
    sha256: str
    conditions: dict[str, str] = field(default_factory=dict)


def source_of(group: Group) -> Source | None:
    recipe = load_rules(group).recipe
    return recipe.source if recipe else None


def fingerprint(source: Source) -> str:
    """Changes when other files are sought. The address itself may hold a password."""
    return digest(repr((source.url, source.links)).encode())


def fetch(group: Group) -> list[Fetched]:
    """A failure of one address never stops the others, and leaves its file in the inbox as it was."""
    require_known_format(group.data)
    rules, source = load_rules(group), source_of(group)
    if source is None:
        raise UsageError(f"{group.recipe} has no [source]. Give it a url.")
    # Hidden from the sensor, and on the inbox's file system, so that a file arrives in one step.
    scratch = group.inbox / ".fetching"
    with (
        lock(group.work / "source.lock"),
        emptied(scratch),
        web_client() as client,
        Session(rules.settings) as session,
    ):
        try:
            urls = linked(client, source, scratch / "page") if source.links else [source.url]
        except DownloadError as error:
            return [Fetched(shown(source.url), "failed", str(error))]
        # Beside the published rows, since _work may be deleted and this says which file is whose.
        ledger = published_folder(group.data) / CATALOG / "sources" / slug(group.name)
        known = codec.load_kept(ledger, dict[str, Known]) or {}
        visit = _Fetch(group, source, client, session, scratch, ledger, known)
        return [visit.fetch(url) for url in urls]


@dataclass(frozen=True)
class _Fetch:
    group: Group
    source: Source
    client: httpx.Client
    session: Session
    scratch: Path
    ledger: Path
    known: dict[str, Known]  # by address

    def fetch(self, url: str) -> Fetched:
        address, last = shown(url), self.known.get(shown(url))
        conditions = last.conditions if last and (self.group.inbox / last.name).exists() else None
        try:
            got = _document(self.client, url, self.scratch, self.session, conditions)
        except ExorcistError as error:
            return Fetched(address, "failed", str(error))
        if got is None:
            return Fetched(address, "unchanged", last.name if last else "")
        path = self.scratch / got.name
        sha256 = hash_file(path)
        name = self._name(address, got.name, sha256)
        # The ledger goes first: after a crash the file is then fetched again, not taken for a stranger's.
        self._remember(address, Known(name, sha256))
        change = _deliver(self.group, path, name, sha256)
        self._remember(address, Known(name, sha256, got.conditions))
        return Fetched(address, change, name)

    def _remember(self, address: str, known: Known) -> None:
        self.known[address] = known
        codec.save(self.ledger, self.known)

    def _name(self, address: str, given: str, sha256: str) -> str:
        stem, suffix = os.path.splitext(given)
        if last := self.known.get(address):
            own = sum(known.name == last.name for known in self.known.values()) == 1
            if last.sha256 == sha256 or (own and not self.source.keep and last.name.endswith(suffix)):
                return last.name
        if self.source.keep:
            same = (known.name for known in self.known.values() if known.sha256 == sha256)
            if name := next(same, None):
                return name
            stem += datetime.now(UTC).strftime("-%Y-%m-%dT%H%M%S")
        # A name that holds other bytes belongs to another address, or to a file that a person put there.
        there = self.group.inbox / f"{stem}{suffix}"
        if not there.exists() or hash_file(there) == sha256:
            return there.name
        return f"{stem}_{digest(f'{address} {sha256}'.encode())[:8]}{suffix}"


@contextmanager
def downloaded(url: str, session: Session) -> Iterator[Path]:
    """One document, for as long as the block lasts."""
    with web_client() as client, tempfile.TemporaryDirectory() as folder:
        got = _document(client, url, Path(folder), session)
        assert got
        yield Path(folder, got.name)


def _document(
    client: httpx.Client, url: str, folder: Path, session: Session, conditions: dict[str, str] | None = None
) -> Download | None:
    """Into the folder, under its name. Servers send error pages, and parts of files, with status 200."""
    got = download(client, url, folder / "body", session.settings.limits.file_mb, conditions)
    if got is None:
        return None
    path = (folder / "body").replace(folder / got.name)
    refusal = f"{shown(url)} did not give a document"
    if not _looks_like_its_name(path):
        raise DownloadError(f"{refusal}, but a web page or a message. Open the address in a browser.")
    try:
        session.identify(path)
    except UnreadableError as error:
        if "password" not in str(error):  # a locked report is a report: it is held later, with that reason
            raise DownloadError(f"{refusal}: {error}") from None
    return got


def _looks_like_its_name(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(START_BYTES)
    if path.suffix == ".pdf":
        return b"%PDF-" in start
    if path.suffix in (".xlsx", ".xls", ".ods"):
        return start.startswith(WORKBOOK_STARTS)
    if path.suffix not in (".csv", ".tsv"):
        return True
    if start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith((b"<", b"{", b"[{")):
        return False
    return any(sum(mark in line for line in start.splitlines()) > 1 for mark in SEPARATORS)


def _deliver(group: Group, path: Path, name: str, sha256: str) -> Change:
    target = group.inbox / name
    old = hash_file(target) if target.exists() else None
    if old == sha256:
        return "unchanged"
    if old:
        kept = published_folder(group.data) / HISTORY / group.name / "_replaced" / f"{old[:12]}-{name}"
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(target, kept)
    flush(path)
    os.replace(path, target)
    return "changed" if old else "new"
