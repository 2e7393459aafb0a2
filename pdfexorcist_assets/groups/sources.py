"""Bring a group's new and changed editions from its source into its inbox."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import httpx

from pdfexorcist_assets.groups.inputs import digest, load_rules
from pdfexorcist_assets.groups.received import documents_in, require_document
from pdfexorcist_assets.groups.source_ledger import SourceLedger
from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.addresses import shown
from pdfexorcist_assets.store.atomic import emptied, flush, temporary_folder
from pdfexorcist_assets.store.bucket_source import BucketSource
from pdfexorcist_assets.store.download import Download, DownloadError, download, web_client
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import HISTORY, Group, published_folder
from pdfexorcist_assets.store.web_page import linked

Change = Literal["new", "changed", "unchanged", "failed"]
# From an address, the file to write, and the conditions under which it is wanted. None if they do not hold.
Getter = Callable[[str, Path, dict[str, str] | None], Download | None]


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    change: Change
    detail: str  # the name in the inbox, or what went wrong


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
            urls, get = _offered(source, client, session, scratch)
        except DownloadError as error:
            return [Fetched(shown(source.url), "failed", str(error))]
        ledger = SourceLedger(group, source.keep, urls)
        visit = _Fetch(group, get, session, scratch, ledger)
        return [file for url in urls for file in visit.fetch(url)]


def _offered(
    source: Source, client: httpx.Client, session: Session, scratch: Path
) -> tuple[list[str], Getter]:
    if source.in_bucket:
        objects = BucketSource(source.url, source.links, session.settings.limits.file_mb)
        return objects.urls, objects.get
    urls = linked(client, source, scratch / "page") if source.links else [source.url]
    return urls, _web_getter(client, session)


def _web_getter(client: httpx.Client, session: Session) -> Getter:
    most_mb = session.settings.limits.file_mb
    return lambda url, target, conditions: download(client, url, target, most_mb, conditions)


@dataclass(frozen=True)
class _Fetch:
    group: Group
    get: Getter
    session: Session
    scratch: Path
    ledger: SourceLedger

    def fetch(self, url: str) -> Iterator[Fetched]:
        """One for each file: an archive has several."""
        address, last = shown(url), self.ledger.standing(url)
        conditions = last[0].conditions if last and all(known.conditions for known in last) else None
        try:
            got = self.get(url, self.scratch / "body", conditions)
            if got is None:
                yield from (Fetched(address, "unchanged", known.name) for known in last)
                return
            path = (self.scratch / "body").replace(self.scratch / got.name)
            changes = {}
            for member, document in documents_in(path, address, self.session.settings.limits):
                yield (taken := self._take(url, member, document))
                changes[member] = taken.change
                document.unlink(missing_ok=True)
            path.unlink(missing_ok=True)
        except ExorcistError as error:
            yield Fetched(address, "failed", str(error))
            return
        if "failed" not in changes.values():
            self.ledger.complete(url, changes, got.conditions)

    def _take(self, url: str, member: str, path: Path) -> Fetched:
        address = shown(url)
        try:
            require_document(path, f"{member} in {address}" if member else address, self.session)
        except ExorcistError as error:
            return Fetched(address, "failed", str(error))
        sha256 = hash_file(path)
        name = self.ledger.assign(url, member, path.name, sha256)
        return Fetched(address, _deliver(self.group, path, name, sha256), name)


@contextmanager
def downloaded(url: str, session: Session) -> Iterator[Path]:
    """One document, for as long as the block lasts."""
    with web_client() as client, temporary_folder() as folder:
        got = _web_getter(client, session)(url, folder / "body", None)
        assert got
        path = (folder / "body").replace(folder / got.name)
        (_, path), *others = list(islice(documents_in(path, shown(url), session.settings.limits), 2))
        if others:
            raise DownloadError(
                f"{shown(url)} is an archive of several documents. Unpack it, or make it a group's [source]."
            )
        require_document(path, shown(url), session)
        yield path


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
