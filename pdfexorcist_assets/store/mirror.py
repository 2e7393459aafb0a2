"""A copy of the published Parquet in object storage, when the environment names a place.

A bucket replaces one object in one step, and never two. So each edition is stored under names that are never
written again, and a group's manifest, which names them, is replaced once all are there. The tables' folders
follow, for readers that take `*.parquet`.
"""

import hashlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.model.recipe_source import BUCKET_SCHEMES
from pdfexorcist_assets.store import bucket, codec
from pdfexorcist_assets.store.atomic import emptied
from pdfexorcist_assets.store.formats import newer_format
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import Group, published_folder, slug
from pdfexorcist_assets.store.records import DocumentState, load_record, load_records

URL = "EXORCIST_MIRROR_URL"
MANIFEST = "_manifest.json"
MANIFEST_VERSION = 1
EDITIONS = "_editions"
KEPT_SECONDS = 600  # that an object outlives its place in the manifest, for readers who have begun

Stamps = dict[str, tuple[int, int]]  # the size and time of a document's file, by table


@dataclass(frozen=True, slots=True)
class MirroredEdition:
    sha256: str  # of its source
    tables: dict[str, str]  # the object of each, below the mirror's address


@dataclass(frozen=True, slots=True)
class Manifest:
    version: int
    documents: dict[str, MirroredEdition]


@dataclass
class MirrorLedger:
    """What has been copied, so that a look at an unchanged group needs no network. It may be lost."""

    copied: dict[str, tuple[Stamps, MirroredEdition]] = field(default_factory=dict)
    placed: dict[str, str] = field(
        default_factory=dict
    )  # the object that each file in a table's folder equals
    unlisted: dict[str, float] = field(default_factory=dict)  # objects that left the manifest, and when
    finished: bool = False
    failure: str = ""


def is_behind(group: Group) -> bool:
    if not os.environ.get(URL):
        return False
    ledger = _ledger(group)
    local = {name: stamps for name, stamps in _local(group, load_records(group)) if stamps}
    if not local and not ledger.copied and not group.records.exists():
        return False
    expired = any(time.time() - when > KEPT_SECONDS for when in ledger.unlisted.values())
    return expired or not ledger.finished or local != {name: s for name, (s, _) in ledger.copied.items()}


def last_failure(group: Group) -> str:
    return _ledger(group).failure if os.environ.get(URL) else ""


def update(group: Group, *, verify: bool = False) -> None:
    """With `verify` it looks at the bucket even if nothing has changed here, and restores what is missing."""
    if not os.environ.get(URL) or not group.records.exists() or not (verify or is_behind(group)):
        return
    with lock(group.work / "mirror.lock"), emptied(group.work / ".mirroring") as scratch:
        ledger = _ledger(group)
        try:
            with bucket.opened(os.environ[URL]) as (storage, root):
                _MirrorUpdate(group, storage, root, ledger, scratch).run()
        except bucket.BucketError as error:
            ledger.finished = False
            ledger.failure = f"The mirror of {URL} is not up to date: {error}. The next run tries again."
            raise ExorcistError(ledger.failure) from None
        else:
            ledger.finished, ledger.failure = True, ""
        finally:
            codec.save(_ledger_path(group), ledger)


@dataclass(frozen=True)
class _MirrorUpdate:
    group: Group
    storage: Any
    root: str
    ledger: MirrorLedger
    scratch: Path

    def run(self) -> None:
        records, before = load_records(self.group), self._manifest()
        stored, placed = self._listed(f"{EDITIONS}/{self.group.name}"), self._listed(self.group.name)
        # Documents that this data folder has no record of are left alone: they may be another's.
        documents = {name: edition for name, edition in before.items() if name not in records}
        unsettled = []
        for name, stamps in _local(self.group, records):
            if stamps is None or (stamps and not self._store(records[name], stamps, stored, documents)):
                unsettled.append(name)
        # One that is being published keeps its last edition, unless another name has taken that over.
        sources = {edition.sha256 for edition in documents.values()}
        documents |= {n: before[n] for n in unsettled if n in before and before[n].sha256 not in sources}
        wanted = {
            path: item
            for name in documents.keys() & records
            for path, item in self._places(name, documents[name])
        }
        self.ledger.placed = {
            p: o for p, o in self.ledger.placed.items() if wanted.get(p) == o and p in placed
        }
        self.ledger.copied = {
            n: pair for n, pair in self.ledger.copied.items() if documents.get(n) == pair[1]
        }
        self.ledger.finished = False
        codec.save(_ledger_path(self.group), self.ledger)
        if documents != before:
            manifest = msgspec.to_builtins(Manifest(MANIFEST_VERSION, dict(sorted(documents.items()))))
            (self.scratch / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
            self._write("put_file", str(self.scratch / MANIFEST), f"{self.group.name}/{MANIFEST}")
        # Files go before others come, so that the rows of a renamed document are never there twice.
        ours = {f"{slug(name)}.parquet" for name in records}
        for path in sorted(placed - wanted.keys()):
            if path.rpartition("/")[2] in ours:
                self._remove(path)
        for path in sorted(wanted.keys() - self.ledger.placed.keys()):
            self._write("cp_file", f"{self.root}/{wanted[path]}", path)
            self.ledger.placed[path] = wanted[path]
        self._expire(stored - {item for edition in documents.values() for item in edition.tables.values()})

    def _store(
        self, record: DocumentState, stamps: Stamps, stored: set[str], documents: dict[str, MirroredEdition]
    ) -> bool:
        """Uploads an edition, and enters it in `documents`. False if it changed meanwhile."""
        assert record.published
        old_stamps, edition = self.ledger.copied.get(record.name, (None, None))
        same = edition and (old_stamps, edition.sha256) == (stamps, record.published.source)
        if not (edition and same and stored.issuperset(edition.tables.values())):
            copies = {table: self.scratch / str(number) for number, table in enumerate(stamps)}
            with suppress(FileNotFoundError):
                for table, copy in copies.items():
                    shutil.copyfile(self.group.published / table / f"{slug(record.name)}.parquet", copy)
            if load_record(self.group, record.name) != record or _stamps(self.group, record) != stamps:
                return False
            items = {
                table: f"{EDITIONS}/{self.group.name}/{hash_file(copy)}" for table, copy in copies.items()
            }
            for table, item in items.items():
                if item not in stored:
                    self._write("put_file", str(copies[table]), item)
                    stored.add(item)
            edition = MirroredEdition(record.published.source, items)
            self.ledger.copied[record.name] = stamps, edition
        documents[record.name] = edition
        return True

    def _places(self, name: str, edition: MirroredEdition) -> Iterator[tuple[str, str]]:
        return (
            (f"{self.group.name}/{table}/{slug(name)}.parquet", item)
            for table, item in edition.tables.items()
        )

    def _expire(self, unlisted: set[str]) -> None:
        now = time.time()
        self.ledger.unlisted = {item: self.ledger.unlisted.get(item, now) for item in unlisted}
        for item in [item for item, when in self.ledger.unlisted.items() if now - when > KEPT_SECONDS]:
            self._remove(item)
            del self.ledger.unlisted[item]

    def _manifest(self) -> dict[str, MirroredEdition]:
        try:
            content = self.storage.cat_file(f"{self.root}/{self.group.name}/{MANIFEST}")
            version = json.loads(content)["version"]
            if version > MANIFEST_VERSION:
                raise bucket.BucketError(str(newer_format("its manifest", version)).rstrip("."))
            return msgspec.json.decode(content, type=Manifest).documents
        except (FileNotFoundError, ValueError, KeyError, TypeError):  # a damaged one is written again
            return {}

    def _listed(self, folder: str) -> set[str]:
        found = self.storage.find(f"{self.root}/{folder}/")
        return {path.removeprefix(f"{self.root}/") for path in found}

    def _write(self, method: str, source: str, path: str) -> None:
        write, target = getattr(self.storage, method), f"{self.root}/{path}"
        if os.environ[URL].partition("://")[0] in BUCKET_SCHEMES:  # an object appears only once it is whole
            write(source, target)
            return
        partial = f"{self.root}/{EDITIONS}/{self.group.name}/{uuid.uuid4().hex}.partial"
        for place in (partial, target):
            self.storage.makedirs(place.rpartition("/")[0], exist_ok=True)
        write(source, partial)
        self.storage.mv(partial, target)

    def _remove(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self.storage.rm_file(f"{self.root}/{path}")


def _local(group: Group, records: dict[str, DocumentState]) -> Iterator[tuple[str, Stamps | None]]:
    return ((name, _stamps(group, record)) for name, record in records.items())


def _stamps(group: Group, record: DocumentState) -> Stamps | None:
    """None while its files are being moved, or if they are not those of its record."""
    root, stamps = published_folder(group.data), {}
    if not record.files and not record.complete:
        return None
    for path, size in record.files:
        if path.startswith(f"{group.name}/"):
            try:
                stat = os.stat(f"{root}/{path}")
            except FileNotFoundError:
                return None
            if stat.st_size != size:
                return None
            stamps[path.split("/")[1]] = size, stat.st_mtime_ns
    return stamps


def _ledger(group: Group) -> MirrorLedger:
    return codec.load(_ledger_path(group), MirrorLedger) or MirrorLedger()


def _ledger_path(group: Group) -> Path:
    return group.work / f"mirror-{hashlib.sha256(os.environ[URL].encode()).hexdigest()[:12]}"
