"""A document's verdict, its pages and its would-be rows, bound together in one archive.

Each page is a member of its own, so that one page of a long document is read without the rest.
"""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.grid import CellKey, Grid
from pdfexorcist_assets.model.result import Field
from pdfexorcist_assets.model.verdict import CheckKind, Outcome, Problem, Verdict
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.atomic import replacing
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.records import Inputs

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class PlacedFinding:
    """A Finding whose places are cells of pages, not rows of a table."""

    check: str
    kind: CheckKind
    table: str
    blocking: bool
    outcome: Outcome
    message: str
    at: CellKey | None
    parts: tuple[CellKey, ...]
    suspect: CellKey | None
    printed: Decimal | None
    computed: Decimal | None
    approval: str


@dataclass(frozen=True, slots=True)
class StoredPage:
    number: int
    grids: tuple[Grid, ...]  # with corrections applied
    fields: tuple[Field, ...]
    findings: tuple[PlacedFinding, ...]  # those that touch this page, with only this page's parts
    unparsed: tuple[CellKey, ...] = ()  # cells whose text is not of their column's type


@dataclass(frozen=True, slots=True)
class PageSummary:
    number: int
    grids: int
    unresolved: int  # cells
    faults: int  # findings that failed or are unjudged, and are not approved


@dataclass(frozen=True, slots=True)
class CheckSummary:
    name: str
    kind: CheckKind
    table: str
    blocking: bool
    outcome: Outcome
    passed: int  # findings
    failed: int
    unjudged: int
    findings: tuple[PlacedFinding, ...]  # the first of those that did not pass


@dataclass(frozen=True, slots=True)
class Dissent:
    page: int
    table: str
    row: int  # from 1, in the table as that page prints it
    column: int
    text: str | None  # what this engine read; None where it failed
    winner: str
    status: str
    box: tuple[float, float, float, float] | None
    label: str = ""  # the row's first text and the column's header


@dataclass(frozen=True, slots=True)
class Agreement:
    """How one engine's ballots compare with the vote."""

    engine: str
    cells: int  # that it cast a ballot on
    dissents: int
    examples: tuple[Dissent, ...]  # the first of them
    failures: tuple[tuple[int, str], ...]  # (page, error)


@dataclass(frozen=True, slots=True)
class TableSummary:
    name: str
    columns: tuple[tuple[str, str], ...]  # (name, type)
    rows: int
    sample: tuple[tuple[str | None, ...], ...]


@dataclass(frozen=True, slots=True)
class Summary:
    inputs: Inputs
    verdict: Verdict
    document: Document | None = None  # None if the file cannot be read
    problems: tuple[Problem, ...] = ()
    checks: tuple[CheckSummary, ...] = ()
    tables: tuple[TableSummary, ...] = ()
    pages: tuple[PageSummary, ...] = ()  # those with a table or a field
    agreement: tuple[Agreement, ...] = ()
    unresolved: int = 0  # cells of the output
    files: tuple[tuple[str, str], ...] = ()  # (path below _published, hash) of the data it was passed on
    rows_digest: str = ""  # of all that those files were written from


def save_outcome(
    group: Group, name: str, summary: Summary, pages: Iterable[StoredPage], files: Mapping[str, Path]
) -> Summary:
    """`files` gives the content for each path below _published."""
    digests = []
    with replacing(_path(group, name)) as partial, zipfile.ZipFile(partial, "w") as archive:
        for page in pages:
            archive.writestr(f"pages/{page.number}", codec.encode(page))
        for target, source in files.items():
            archive.write(source, f"files/{target}")
            with source.open("rb") as file:
                digests.append((target, hashlib.file_digest(file, "sha256").hexdigest()))
        summary = replace(summary, files=tuple(digests))
        archive.writestr("summary", codec.encode(summary))
    return summary


def load_summary(group: Group, name: str) -> Summary | None:
    return _load(group, name, "summary", Summary)


def load_page(group: Group, name: str, number: int) -> StoredPage | None:
    return _load(group, name, f"pages/{number}", StoredPage)


def extract_files(group: Group, name: str, summary: Summary, folder: Path) -> dict[str, Path] | None:
    """Copies out the data that the summary's verdict was passed on. None if any of it is not that data."""
    copies = {}
    with _open(group, name) as archive:
        if archive is None:
            return None
        for index, (target, expected) in enumerate(summary.files):
            copies[target] = folder / str(index)
            digest = hashlib.sha256()
            with archive.open(f"files/{target}") as source, copies[target].open("wb") as copy:
                while chunk := source.read(1 << 20):
                    digest.update(chunk)
                    copy.write(chunk)
            if digest.hexdigest() != expected:
                return None
        return copies
    return None


def discard_outcome(group: Group, name: str) -> None:
    _path(group, name).unlink(missing_ok=True)


def _path(group: Group, name: str) -> Path:
    return group.work_file("outcomes", name, ".zip")


def _load(group: Group, name: str, member: str, type_: type[T]) -> T | None:
    with _open(group, name) as archive:
        return codec.decode(archive.read(member), type_) if archive else None
    return None


@contextmanager
def _open(group: Group, name: str) -> Iterator[zipfile.ZipFile | None]:
    """A missing or damaged member ends the block quietly."""
    damage = (zipfile.BadZipFile, KeyError, EOFError, NotImplementedError, UnicodeDecodeError)
    try:
        archive = zipfile.ZipFile(_path(group, name))
    except (OSError, *damage):
        yield None
        return
    try:
        with archive:
            yield archive
    except damage:
        return
