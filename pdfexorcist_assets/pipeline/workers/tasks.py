"""What a worker process is asked to do, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from pdfexorcist_assets.engines.registry import Engine
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.lines import Line
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.store.cache import Cache

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe


class Fault(Exception):
    """An exception that nobody expected, as text: its own class may not exist in the caller."""


@dataclass(frozen=True)
class GuardedCall:
    """Do something that opens a document, and so may hang or crash. The answer is what it returns."""

    work: Callable[[], object]
    settings: Settings


@dataclass(frozen=True)
class PageTask:
    """Read some pages of a document. The answer is one PageResult for each, in order."""

    document: Document
    settings: Settings
    engines: tuple[Engine, ...]
    cache: Cache | None
    numbers: tuple[int, ...] = ()
    recipe: "Recipe | None" = None
    every_page: bool = False  # also those that the survey would pass over
    detect: bool = True
    keep_pages: bool = False
    keep_lines: bool = False  # each engine's, for a parser
    sought: tuple[
        str, ...
    ] = ()  # only ask the vision model whether the pages show a table with these columns
    only_engine: str | None = None
    region: Region | None = None  # arrange this in place of detecting tables
    lost: Mapping[tuple[str, int], str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PageResult:
    number: int
    read: bool = False  # the survey found it worth reading
    grids: tuple[Grid, ...] = ()
    page: bytes = b""  # packed, since a long document's pages do not fit in memory as objects
    engines: tuple[str, ...] = ()
    failures: tuple[tuple[str, str], ...] = ()  # (engine, error)
    problems: tuple[Problem, ...] = ()
    words: int = 0
    scanned: bool = False
    lines: tuple[tuple[str, list[Line]], ...] = ()  # by engine; one that failed has none


def identify(path: Path, settings: Settings) -> Document:
    """Imports the survey on use, so that only workers load PyMuPDF."""
    from pdfexorcist_assets.engines import survey

    return survey.identify(path, settings)


def packed_sheets(document: Document, settings: Settings, recipe: "Recipe | None") -> bytes:
    """Packed, since pickling a sheet's cells takes longer than reading them."""
    from pdfexorcist_assets.pipeline.sheets import vote_sheets

    return msgspec.msgpack.encode(vote_sheets(document, settings, recipe))
