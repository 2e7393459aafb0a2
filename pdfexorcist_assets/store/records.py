"""What became of each document of a group, and which of its editions is published.

Records lie beside the published rows, so that _work can be deleted at any time.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pdfexorcist_assets.model.verdict import Route
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import Group, slug

Fate = Route | Literal["duplicate", "removed"]


@dataclass(frozen=True, slots=True)
class Inputs:
    """A digest of each thing that a verdict depends on."""

    source: str
    recipe: str
    corrections: str
    suite: str
    code: str


@dataclass(frozen=True, slots=True)
class Publication:
    source: str  # the hash of the edition whose rows are published
    rows: tuple[tuple[str, int], ...]  # per table


@dataclass(frozen=True, slots=True)
class DocumentState:
    name: str
    inputs: Inputs
    route: Fate
    confidence: float | None = None
    reasons: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    unreadable: bool = False
    retry: bool = False  # an engine failed, which may not happen again
    unresolved: int = 0  # cells
    duplicate_of: str | None = None
    published: Publication | None = None
    files: tuple[tuple[str, int], ...] = ()  # path and size of each file that it owns below _published
    complete: bool = True  # false while those files are being moved, so that a crash is seen and mended
    withdrawn: bool = False  # it had published rows, and a hold or its removal took them away

    @property
    def stale(self) -> bool:
        """Its published rows are those of an edition that has since been replaced."""
        return self.published is not None and self.published.source != self.inputs.source


def load_record(group: Group, name: str) -> DocumentState | None:
    return codec.load_kept(group.records / slug(name), DocumentState)


def load_records(group: Group) -> dict[str, DocumentState]:
    records = (codec.load_kept(path, DocumentState) for path in group.records.glob("[!.]*"))
    return {record.name: record for record in records if record}


def save_record(group: Group, record: DocumentState, scratch: Path) -> None:
    codec.save(group.records / slug(record.name), record, scratch=scratch)
