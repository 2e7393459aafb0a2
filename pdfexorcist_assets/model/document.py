"""A file to be read, and how to read it."""

import math
import os
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from pdfexorcist_assets.model.errors import UsageError

LIMITS_VARIABLE = "EXORCIST_LIMITS"

Kind = Literal["pdf", "image", "sheet"]

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")  # Excel gives the last to its tab-separated files
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    name: str
    sha256: str
    size: int  # bytes
    kind: Kind
    pages: int  # frames of an image, sheets of a workbook
    encoding: str = ""  # of a CSV file, where the caller named one


@dataclass(frozen=True, slots=True)
class Limits:
    """What one document may cost. Each is far above what real reports need."""

    file_mb: int = 2_000
    pages: int = 20_000
    megapixels: int = 40  # of one rendering: a larger page is rendered coarser
    image_megapixels: int = 250  # of one image file or embedded picture: a larger one is refused
    page_characters: int = 200_000
    workbook_cells: int = 50_000_000
    page_seconds: float = 180  # for one engine on one page
    memory_mb: int = 4_000  # of one reading process

    def size_fault(self, name: str, size: int) -> str:
        """Why a file of so many bytes is refused, or nothing."""
        if size <= self.file_mb * 1_000_000:
            return ""
        return (
            f"{name} is larger than the limit of {self.file_mb:,} MB. Split it, or raise the limit file_mb."
        )

    def moved(self, text: str, source: str) -> "Limits":
        """With the changes in a list such as "pages=50000,page_seconds=600". `source` is for the message."""
        kinds = {limit.name: limit.type for limit in fields(self)}
        changes: dict[str, Any] = {}
        for entry in filter(str.strip, text.split(",")):
            name, _, value = map(str.strip, entry.partition("="))
            if name not in kinds:
                raise UsageError(
                    f"{source}: {name!r} is no limit. Write NAME=NUMBER, with a name from {', '.join(kinds)}."
                )
            try:
                changes[name] = int(value) if kinds[name] is int else float(value)
            except ValueError:
                changes[name] = 0
            if not 0 < changes[name] < math.inf:
                kind = "whole number" if kinds[name] is int else "number"
                raise UsageError(f"{source}: {name} must be a positive {kind}, not {value!r}.")
        return replace(self, **changes)


def environment_limits() -> Limits:
    return Limits().moved(os.environ.get(LIMITS_VARIABLE, ""), LIMITS_VARIABLE)


@dataclass(frozen=True, slots=True)
class Settings:
    engines: tuple[str, ...] | None = None  # None: the default engines that are installed
    pages: str | None = None  # such as "1-3,7"
    password: str | None = field(default=None, repr=False)
    languages: tuple[str, ...] = ("eng",)
    min_agree: int | None = None  # None: 3 text engines, or 2 OCR engines
    families: tuple[tuple[str, str], ...] = ()  # (engine, family), in place of the engine's own
    values: tuple[tuple[str, str], ...] = ()  # (field, text), given by the caller
    limits: Limits = field(default_factory=environment_limits)
    encoding: str = ""  # of CSV files, in place of the recipe's


def known_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)  # unlike codecs.lookup, this refuses codecs that are not for text
    except (LookupError, ValueError):
        raise UsageError(f'{encoding!r} is no known encoding, such as "cp1252" or "utf-16"') from None
    return encoding
