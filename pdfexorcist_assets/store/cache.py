"""Engines' answers, kept by file hash. Any entry may be lost or damaged: it is then computed again."""

import contextlib
import hashlib
import os
import uuid
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec


@dataclass(frozen=True)
class Cache:
    folder: Path

    def _path(self, sha256: str, key: str) -> Path:
        return self.folder / sha256[:2] / sha256 / hashlib.sha256(key.encode()).hexdigest()[:32]

    def get(self, sha256: str, key: str, kind: Any) -> Any | None:
        try:
            # zlib carries a checksum, so a damaged entry cannot decode to another value.
            packed = zlib.decompress(self._path(sha256, key).read_bytes())
            return msgspec.msgpack.decode(packed, type=kind)
        except (OSError, zlib.error, msgspec.DecodeError):
            return None

    def put(self, sha256: str, key: str, value: object) -> None:
        path = self._path(sha256, key)
        draft = path.with_name(f".{uuid.uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(zlib.compress(msgspec.msgpack.encode(value), 1))
            os.replace(draft, path)
        except OSError:
            # A full disk costs the entry, not the reading.
            with contextlib.suppress(OSError):
                draft.unlink()
