"""Pages held compressed, and unpacked when they are looked at."""

import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache

import msgspec

from pdfexorcist_assets.model.page import Page

UNPACKED_PAGES = 16  # kept at a time


def pack(page: Page) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(page), 1)


def _unpack(packed: bytes) -> Page:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Page)


class PackedPages(Mapping[int, Page]):
    def __init__(self, packed: Mapping[int, bytes]) -> None:
        self._packed = packed
        self._unpack = lru_cache(UNPACKED_PAGES)(_unpack)

    def __getitem__(self, number: int) -> Page:
        return self._unpack(self._packed[number])

    def __contains__(self, number: object) -> bool:
        return number in self._packed

    def __iter__(self) -> Iterator[int]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)
