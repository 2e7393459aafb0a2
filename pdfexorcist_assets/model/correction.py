"""What a person said about a document, anchored so that it outlives the reading that they saw."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pdfexorcist_assets.model.errors import ExorcistError

Action = Literal["set", "add_below", "add_above", "drop_row", "approve", "undo"]


class CorrectionError(ExorcistError):
    """A correction, or the file that holds them, cannot be used."""


@dataclass(frozen=True, slots=True)
class Anchor:
    """A page and a point, a sheet and an address, or a field's name. Never a row number, which can shift."""

    page: int | None = None
    point: tuple[float, float] | None = None
    sheet: str = ""
    address: str = ""
    field: str = ""

    def __str__(self) -> str:
        if self.field:
            return f"field {self.field}" + (f" on page {self.page}" if self.page else "")
        if self.address:
            return f"{self.sheet}!{self.address}" if self.sheet else self.address
        if self.point:
            return f"page {self.page} at {self.point[0]:g},{self.point[1]:g}"
        return f"page {self.page}" if self.page else "the document"


@dataclass(frozen=True, slots=True)
class Correction:
    """One entry of corrections.csv.

    `was` and `now` hold one text for `set`, and a row's texts for the row actions: the row that is
    dropped, or the anchor's cell with its neighbour and then the new row. An approval's `was` is a
    fingerprint of the table, and its `now` the failure in words.
    """

    action: Action
    sha256: str
    anchor: Anchor = Anchor()
    was: tuple[str, ...] = ()
    now: tuple[str, ...] = ()
    why: str = ""
    who: str = ""
    document: str = ""  # the file's name, for the reader; only the hash binds
    undoes: str = ""  # the id of an earlier entry
    id: str = ""  # the store gives it, with the time
    when: datetime | None = None

    @property
    def credit(self) -> str:
        who = self.who or "a person"
        return f"{who}: {self.why}" if self.why else who

    @property
    def summary(self) -> str:
        """What it does, in words."""
        if self.action == "set":
            was, now = (f"“{texts[0]}”" if texts[0] else "blank" for texts in (self.was, self.now))
            what = f"Confirmed {now}" if was == now else f"Changed {was} to {now}"
        elif self.action == "approve":
            return "Approved as printed" + "".join(f": {text.rstrip('.')}" for text in self.now)
        elif self.action == "undo":
            return f"Undid {self.undoes}"
        else:
            verb, row = ("Dropped", self.was) if self.action == "drop_row" else ("Added", self.now)
            what = f"{verb} the row “{' | '.join(row)}”"
        return f"{what}, page {self.anchor.page}" if self.anchor.point else f"{what}, {self.anchor}"


def standing(corrections: Iterable[Correction], sha256: str) -> tuple[Correction, ...]:
    """The entries for one file that nobody has undone, in order."""
    mine = [entry for entry in corrections if entry.sha256 == sha256]
    undone = {entry.undoes for entry in mine if entry.action == "undo"}
    return tuple(entry for entry in mine if entry.action != "undo" and entry.id not in undone)
