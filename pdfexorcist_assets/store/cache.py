"""Engines' answers, by code and file hash. Any entry may be lost or damaged: it is then computed again."""

import contextlib
import hashlib
import os
import uuid
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec


class CacheKey(NamedTuple):
    code: str  # this and the file's hash are folders, so that their entries can be deleted together
    sha256: str
    question: str


@dataclass(frozen=True)
class Cache:
    folder: Path

    def _path(self, key: CacheKey) -> Path:
        name = hashlib.sha256(key.question.encode()).hexdigest()[:32]
        return self.folder / key.code / key.sha256[:2] / key.sha256 / name

    def get(self, key: CacheKey, kind: Any) -> Any | None:
        try:
            # zlib carries a checksum, so a damaged entry cannot decode to another value.
            packed = zlib.decompress(self._path(key).read_bytes())
            return msgspec.msgpack.decode(packed, type=kind)
        except (OSError, zlib.error, msgspec.DecodeError):
            return None

    def put(self, key: CacheKey, value: object) -> None:
        path = self._path(key)
        draft = path.with_name(f".{uuid.uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(zlib.compress(msgspec.msgpack.encode(value), 1))
            os.replace(draft, path)
        except OSError:
            # A full disk costs the entry, not the reading.
            with contextlib.suppress(OSError):
                draft.unlink()
