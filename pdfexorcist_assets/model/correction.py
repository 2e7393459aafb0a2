"""What a person said about a document, anchored so that it outlives the reading that they saw."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.model.repair import REPAIR_ACTIONS, Repair, RepairAction

Action = Literal["set", "add_below", "add_above", "drop_row", "approve", "undo", RepairAction]

SAME_ACTION = timedelta(milliseconds=1)  # between the entries that one action writes, and between no others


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
    added: str = ""  # the id of the entry that added the cell's row, which is printed nowhere
    col: int = 0  # in that row

    def __str__(self) -> str:
        if self.field:
            return f"field {self.field}" + (f" on page {self.page}" if self.page else "")
        if self.added:
            return f"page {self.page}, in the row that {self.added} added"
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
    fingerprint of the table, and its `now` the failure in words. A repair's `was` is the anchor's cell,
    the one below and the recipe's name for the table, and its `now` the keys of the Repair.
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
    def repair(self) -> Repair | None:
        return Repair.from_texts(self.action, self.now) if self.action in REPAIR_ACTIONS else None

    @property
    def summary(self) -> str:
        """What it does, in words."""
        if repair := self.repair:
            what = repair.summary
        elif self.action == "set":
            was, now = (f"“{texts[0]}”" if texts[0] else "blank" for texts in (self.was, self.now))
            what = f"Confirmed {now}" if was == now else f"Changed {was} to {now}"
        elif self.action == "approve":
            return "Approved" + "".join(f": {text.rstrip('.')}" for text in self.now)
        elif self.action == "undo":
            return f"Undid {self.undoes}"
        else:
            verb, row = ("Dropped", self.was) if self.action == "drop_row" else ("Added", self.now)
            what = f"{verb} the row “{' | '.join(row)}”"
        on_a_page = self.anchor.point or self.anchor.added
        return f"{what}, page {self.anchor.page}" if on_a_page else f"{what}, {self.anchor}"


def standing(corrections: Iterable[Correction], sha256: str) -> tuple[Correction, ...]:
    """The entries for one file that nobody has undone, in order."""
    mine = [entry for entry in corrections if entry.sha256 == sha256]
    undone = {entry.undoes for entry in mine if entry.action == "undo"}
    return tuple(entry for entry in mine if entry.action != "undo" and entry.id not in undone)


def actions(entries: Iterable[Correction]) -> list[tuple[Correction, ...]]:
    """The entries by what a person did at once, such as approving the two totals that one misprint fails."""
    found: list[tuple[Correction, ...]] = []
    for entry in entries:
        last = found[-1][-1] if found else None
        if last and last.when and last.who == entry.who and entry.when == last.when + SAME_ACTION:
            found[-1] += (entry,)
        else:
            found.append((entry,))
    return found
