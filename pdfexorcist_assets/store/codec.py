"""The stored form of the product's own values. Whatever is damaged or of another version reads as absent."""

import zlib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from pdfexorcist_assets.store.atomic import write_bytes

T = TypeVar("T")

FORMAT_VERSION = 1
_HEADER = b"exorcist/%d\n" % FORMAT_VERSION


def encode(value: Any) -> bytes:
    # zlib's checksum is what shows damage.
    return _HEADER + zlib.compress(msgspec.msgpack.encode(value), 1)


def decode(content: bytes, type_: type[T]) -> T | None:
    if not content.startswith(_HEADER):
        return None
    try:
        return msgspec.msgpack.decode(zlib.decompress(content[len(_HEADER) :]), type=type_)
    except (zlib.error, msgspec.DecodeError):
        return None


def save(path: Path, value: Any, *, scratch: Path | None = None) -> None:
    write_bytes(path, encode(value), scratch=scratch)


def load(path: Path, type_: type[T]) -> T | None:
    try:
        return decode(path.read_bytes(), type_)
    except FileNotFoundError:
        return None
