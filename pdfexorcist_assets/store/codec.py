"""The stored form of the product's own values. Whatever is damaged or of another version reads as absent.

Fields are stored by name. To rename one of a kept value, migrate what is stored; a new one needs a default.
"""

import zlib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from pdfexorcist_assets.model.errors import ExorcistError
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


def load_kept(path: Path, type_: type[T]) -> T | None:
    """For what cannot be made again. A field that `type_` would drop or cannot read is an error."""
    stored = load(path, Any)
    if stored is None:
        return None
    try:
        value = msgspec.convert(stored, type_)
        lost = _lost_field(stored, msgspec.to_builtins(value))
    except msgspec.ValidationError as error:
        lost = str(error)
    if lost:
        raise ExorcistError(
            f"{path} holds what this release cannot read ({lost}): upgrade pdfexorcist-assets."
        )
    return value


def _lost_field(stored: Any, read: Any) -> str:
    if isinstance(stored, dict):
        found = (_lost_field(v, read[k]) if k in read else f"the field `{k}`" for k, v in stored.items())
        return next(filter(None, found), "")
    return next(filter(None, map(_lost_field, stored, read)), "") if isinstance(stored, list) else ""


def load(path: Path, type_: type[T]) -> T | None:
    try:
        return decode(path.read_bytes(), type_)
    except FileNotFoundError:
        return None
