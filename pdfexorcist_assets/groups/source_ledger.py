"""Which file of an inbox came from which address, so that a changed file replaces its own old copy alone."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from urllib.parse import unquote

from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.addresses import lasting, without_password
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.places import CATALOG, Group, published_folder, slug


@dataclass(frozen=True, slots=True)
class Known:
    """What an address gave last."""

    name: str
    sha256: str
    conditions: dict[str, str] = field(default_factory=dict)
    lasting: str = ""  # a digest of what stays of the address


class SourceLedger:
    """Its keys are the digest of an address, which may hold a key, and then a path within an archive."""

    def __init__(self, group: Group, keep: bool, offered: Collection[str]) -> None:
        self._inbox, self._keep, self._offered = group.inbox, keep, set(map(_key, offered))
        # Beside the published rows, since _work may be deleted and this says which file is whose.
        self._path = published_folder(group.data) / CATALOG / "sources" / slug(group.name)
        stored = codec.load_kept(self._path, dict[str, Known]) or {}
        self._known: dict[str, Known] = {}
        for key, known in stored.items():
            if not known.lasting:  # earlier releases filed it under the address itself
                key, known = _key(key), replace(known, lasting=_lasting(key))
            self._known[key] = known
        if self._known != stored:
            self._save()

    def standing(self, url: str) -> list[Known]:
        """The files of an address, if they are all still in the inbox."""
        own = [self._known[key] for key in self._keys(url)]
        return own if all((self._inbox / known.name).exists() for known in own) else []

    def assign(self, url: str, member: str, given: str, sha256: str) -> str:
        """The name in the inbox. Call it first: after a crash the file is then not taken for a stranger's."""
        key = _key(url) + member
        self._inherit(key, _lasting(url), member, given)
        name = self._name(key, given, sha256)
        self._known[key] = Known(name, sha256, {}, _lasting(url))
        self._save()
        return name

    def complete(self, url: str, members: Collection[str], conditions: dict[str, str]) -> None:
        """All its files are in the inbox, so from now on it is asked for only if it has changed."""
        for key in self._keys(url):
            if key.removeprefix(_key(url)) in members:
                self._known[key] = replace(self._known[key], conditions=conditions)
            else:
                del self._known[key]
        self._save()

    def _keys(self, url: str) -> list[str]:
        own = _key(url)
        return [key for key in self._known if key.startswith(own)]

    def _inherit(self, key: str, lasting: str, member: str, given: str) -> None:
        """A link that took another's place, as ?ver=2 does that of ?ver=1, goes on with its file."""
        stem, suffix = map(re.escape, os.path.splitext(given))
        for other, known in list(self._known.items()):
            address, _, path = other.partition(" ")
            gone = (
                other != key
                and known.lasting == lasting
                and path == member
                and f"{address} " not in self._offered
            )
            if gone and re.fullmatch(rf"{stem}(_[0-9a-f]{{8}})?{suffix}", known.name):
                self._known[key] = self._known.pop(other)

    def _name(self, key: str, given: str, sha256: str) -> str:
        stem, suffix = os.path.splitext(given)
        if last := self._known.get(key):
            own = sum(known.name == last.name for known in self._known.values()) == 1
            same_format = last.name.endswith((suffix, f"{suffix}.xlsx"))  # as an .xlsm was once named
            if last.sha256 == sha256 or (own and not self._keep and same_format):
                return last.name
        if self._keep:
            if name := next((known.name for known in self._known.values() if known.sha256 == sha256), None):
                return name
            stem += datetime.now(UTC).strftime("-%Y-%m-%dT%H%M%S")
        # A name that holds other bytes belongs to another address, or to a file that a person put there.
        there = self._inbox / f"{stem}{suffix}"
        if not there.exists() or hash_file(there) == sha256:
            return there.name
        return f"{stem}_{digest(f'{key}{sha256}'.encode())[:8]}{suffix}"

    def _save(self) -> None:
        codec.save(self._path, self._known)


def _key(url: str) -> str:
    return digest(unquote(without_password(url)).encode()) + " "


def _lasting(url: str) -> str:
    return digest(lasting(url).encode())
