"""The files in a group's inbox. Each is hashed once, and again only after it has been touched."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pdfexorcist_assets.model.document import Limits, environment_limits
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import Group

# What browsers, sync tools and office programs leave beside documents.
IGNORED_PREFIXES = (".", "~$")
IGNORED_SUFFIXES = (".part", ".partial", ".crdownload", ".download", ".filepart", ".opdownload", ".tmp", "~")
IGNORED_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})

# Size, modification time and change time: a copy that keeps the first two still moves the third.
Stamp = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class InboxFile:
    name: str  # its path below the inbox, with `/`
    path: Path
    stamp: Stamp
    sha256: str  # empty if it cannot be opened, or is still being written
    error: str = ""  # why it cannot be opened
    settled: bool = True  # false while it may still be growing

    def unchanged(self) -> bool:
        try:
            return _stamp(self.path.stat()) == self.stamp
        except OSError:
            return False


def scan(
    group: Group, *, settle_seconds: float = 0, remember: bool = True, limits: Limits | None = None
) -> dict[str, InboxFile]:
    """The inbox by name. A file modified in the last `settle_seconds` is listed, but not opened."""
    limits = limits or environment_limits()
    index = group.work / "hashes"
    known = codec.load(index, dict[str, tuple[Stamp, str]]) or {}
    now = time.time()
    files = {}
    for name, path, stat in sorted(_walk(group.inbox, "")):
        stamp, sha256 = known.get(name, (None, ""))
        if stamp == _stamp(stat):
            files[name] = InboxFile(name, path, stamp, sha256)
        elif abs(now - stat.st_mtime) < settle_seconds:
            files[name] = InboxFile(name, path, _stamp(stat), "", settled=False)
        elif fault := limits.size_fault(name, stat.st_size):  # hashing it could stall every other document
            files[name] = InboxFile(name, path, _stamp(stat), "", fault)
        else:
            files[name] = _hashed(name, path, _stamp(stat))
    hashes = {name: (file.stamp, file.sha256) for name, file in files.items() if file.sha256}
    if remember and hashes != known:
        with suppress(OSError):  # the index only saves time, and a full disk must not hide the inbox
            codec.save(index, hashes)
    return files


def listed(group: Group, name: str) -> bool:
    return (group.inbox / name).is_file() and any(found == name for found, _, _ in _walk(group.inbox, ""))


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hashed(name: str, path: Path, stamp: Stamp) -> InboxFile:
    if not path.as_posix().endswith(name):
        return InboxFile(name, path, stamp, "", f"{name} has a name that is not UTF-8. Rename it.")
    try:
        return InboxFile(name, path, stamp, hash_file(path))
    except OSError as error:
        return InboxFile(name, path, stamp, "", f"{name} cannot be opened: {error.strerror}.")


def _stamp(stat: os.stat_result) -> Stamp:
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path, os.stat_result]]:
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except (FileNotFoundError, NotADirectoryError):
        return
    for name, entry in entries.items():
        # Firefox keeps an empty file under the final name until its download ends.
        if _ignored(name) or f"{name}.part" in entries:
            continue
        printable = prefix + os.fsencode(name).decode(errors="backslashreplace")
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(folder / name, f"{printable}/")
        elif entry.is_file():
            with suppress(FileNotFoundError):
                yield printable, folder / name, entry.stat()


def _ignored(name: str) -> bool:
    lower = name.lower()
    return lower.startswith(IGNORED_PREFIXES) or lower.endswith(IGNORED_SUFFIXES) or lower in IGNORED_NAMES
