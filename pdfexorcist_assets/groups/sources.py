"""Bring a group's new and changed editions from its source into its inbox."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from html.parser import HTMLParser
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urldefrag, urljoin

import httpx

from pdfexorcist_assets.groups.rules import Rules, digest, load_rules
from pdfexorcist_assets.model.errors import ExorcistError, UnreadableError, UsageError
from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.atomic import flush
from pdfexorcist_assets.store.download import Download, DownloadError, download, is_url, shown, web_client
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import CATALOG, HISTORY, Group, published_folder, slug

PAGE_MB = 20
MOST_LINKS = 2000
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
    rules, source = load_rules(group), source_of(group)
    if source is None:
        raise UsageError(f"{group.recipe} has no [source]. Give it a url.")
    group.inbox.mkdir(parents=True, exist_ok=True)
    with (
        lock(group.work / "source.lock"),
        web_client() as client,
        Session(rules.settings) as session,
        # Hidden from the sensor, and on the inbox's file system, so that a file arrives in one step.
        tempfile.TemporaryDirectory(prefix=".fetch-", dir=group.inbox) as folder,
    ):
        try:
            urls = _linked(client, source, Path(folder) / "page") if source.links else [source.url]
        except DownloadError as error:
            return [Fetched(shown(source.url), "failed", str(error))]
        return list(_each(group, rules, source, urls, client, session, Path(folder)))


def _each(
    group: Group,
    rules: Rules,
    source: Source,
    urls: list[str],
    client: httpx.Client,
    session: Session,
    folder: Path,
) -> Iterator[Fetched]:
    # Beside the published rows, since _work may be deleted and this says which file is whose.
    ledger = published_folder(group.data) / CATALOG / "sources" / slug(group.name)
    known = codec.load(ledger, dict[str, Known]) or {}
    for url in urls:
        address, last = shown(url), known.get(shown(url))
        conditions = last.conditions if last and (group.inbox / last.name).exists() else None
        try:
            got = download(client, url, folder / "body", rules.settings.limits.file_mb, conditions)
            if got is None:
                yield Fetched(address, "unchanged", last.name if last else "")
                continue
            path = (folder / "body").replace(folder / got.name)
            require_document(path, got, session)
            sha256 = hash_file(path)
            name = _name(group, source, address, got.name, sha256, last)
            # The ledger goes first: after a crash the file is then fetched again, not taken for a stranger's.
            codec.save(ledger, known | {address: Known(name, sha256)})
            change = _deliver(group, path, name, sha256)
            known[address] = Known(name, sha256, got.conditions)
            codec.save(ledger, known)
            yield Fetched(address, change, name)
        except ExorcistError as error:
            yield Fetched(address, "failed", str(error))


@contextmanager
def downloaded(url: str, session: Session) -> Iterator[Path]:
    """One document, for as long as the block lasts."""
    with web_client() as client, tempfile.TemporaryDirectory() as folder:
        got = download(client, url, Path(folder, "body"), session.settings.limits.file_mb)
        assert got
        path = Path(folder, "body").replace(Path(folder, got.name))
        require_document(path, got, session)
        yield path


def require_document(path: Path, got: Download, session: Session) -> None:
    """Servers send error pages, and parts of files, with status 200."""
    with path.open("rb") as file:
        start = file.read(4096)
    refusal = f"{shown(got.url)} did not give a document"
    if path.suffix in (".csv", ".tsv"):
        text = start.removeprefix(b"\xef\xbb\xbf").strip()
        if text.startswith((b"<", b"{", b"[{")) or len(text.splitlines()) < 2 and len(start) < 4096:
            raise DownloadError(f"{refusal}, but a message or a web page.")
    elif path.suffix in (".xlsx", ".xls", ".ods") and not start.startswith(WORKBOOK_STARTS):
        raise DownloadError(f"{refusal}: it is no workbook.")
    try:
        session.identify(path)
    except UnreadableError as error:
        if "password" not in str(error):  # a locked report is a report: it is held later, with that reason
            raise DownloadError(f"{refusal}: {error}") from None


def _name(group: Group, source: Source, address: str, given: str, sha256: str, last: Known | None) -> str:
    if last and (last.sha256 == sha256 or not source.keep and Path(last.name).suffix == Path(given).suffix):
        return last.name
    stem, suffix = os.path.splitext(given)
    stamp = datetime.now(UTC).strftime("%Y-%m-%dT%H%M%S")
    mark = hashlib.sha256(f"{address} {sha256}".encode()).hexdigest()[:8]
    names = [f"{stem}-{stamp}{suffix}"] if source.keep else [given]
    # A name that holds other bytes belongs to another address, or to a file that a person put there.
    free = (
        name for name in names if not (group.inbox / name).exists() or hash_file(group.inbox / name) == sha256
    )
    return next(free, f"{Path(names[0]).stem}-{mark}{suffix}")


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


def _linked(client: httpx.Client, source: Source, scratch: Path) -> list[str]:
    page = download(client, source.url, scratch, PAGE_MB)
    assert page and source.links
    links = _Links(page.url)
    links.feed(scratch.read_text(page.charset, errors="replace"))
    pattern = re.compile(source.links, re.IGNORECASE)
    urls = [
        url
        for url, text in links.found.items()
        if is_url(url) and (pattern.search(unquote(url)) or pattern.search(" ".join(text.split())))
    ]
    if not 0 < len(urls) <= MOST_LINKS:
        raise DownloadError(
            f"{len(urls)} of the {len(links.found)} links on {shown(source.url)} match {source.links!r}. "
            f"From 1 to {MOST_LINKS} must: look at the page, and mend `links`."
        )
    return urls


class _Links(HTMLParser):
    """The text of each link, by its whole address."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self.found: dict[str, str] = {}
        self._base, self._open = base, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("a", "base") and (href := dict(attrs).get("href")):
            try:
                url = urldefrag(urljoin(self._base, href.strip())).url
            except ValueError:
                return
            if tag == "base":
                self._base = url
            else:
                self._open = url
                self.found.setdefault(url, "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._open = ""

    def handle_data(self, data: str) -> None:
        if self._open:
            self.found[self._open] += data
