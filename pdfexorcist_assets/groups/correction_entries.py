"""Turn what a person does to a cell into entries for corrections.csv."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pdfexorcist_assets.core.check.approvals import WAIVABLE, Fingerprints, approvable, problem_fingerprint
from pdfexorcist_assets.core.correct.anchors import anchor_of, cells_at
from pdfexorcist_assets.core.correct.rows import neighbour, row_texts
from pdfexorcist_assets.model.correction import Action, Anchor, Correction, CorrectionError, standing
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell, Grid
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.verdict import Check, Finding, Problem

Entries = tuple[Correction, ...]


@dataclass(frozen=True, slots=True)
class Editor:
    """One person at one document. Every cell given to it is one of `result`."""

    read: Voted  # before any correction
    result: Result
    entries: Entries  # those that gave `result`
    who: str
    why: str = ""

    def set(self, cell: Cell, text: str) -> Entries:
        if added := self._added(cell):
            now = tuple(text if col == cell.col else old for col, old in enumerate(added.now))
            return (*self.undo(added.id), self._entry(added.action, added.anchor, added.was, now))
        return (self._entry("set", self._anchor(cell), (cell.text,), (text,)),)

    def set_field(self, name: str, text: str, page: int | None = None) -> Entries:
        fields = self.result.voted.fields
        was = [field.cell.text for field in fields if field.name == name and page in (None, field.cell.page)]
        if len(was) > 1:
            raise CorrectionError(f"The field {name} has a value on each page. Say which page.")
        return (self._entry("set", Anchor(page=page, field=name), (was[0] if was else "",), (text,)),)

    def add_row(self, beside: Cell, texts: Sequence[str], below: bool = True) -> Entries:
        if not any(text.strip() for text in texts):
            raise CorrectionError("The new row is empty. Type its cells.")
        if added := self._added(beside):
            action, anchor, was, width = added.action, added.anchor, added.was, len(added.now)
        else:
            grid, cell, anchor = self._row(beside)
            action = "add_below" if below else "add_above"
            was, width = (cell.text, neighbour(grid, cell, below)), grid.n_cols
        if len(texts) != width:
            raise CorrectionError(f"The table has {width} columns, and the new row has {len(texts)} cells.")
        return (self._entry(action, anchor, was, tuple(texts)),)

    def drop_row(self, cell: Cell) -> Entries:
        if added := self._added(cell):
            return self.undo(added.id)
        grid, cell, anchor = self._row(cell)
        return (self._entry("drop_row", anchor, row_texts(grid, cell.row), ()),)

    def approve(self, failures: Sequence[tuple[Check, Finding]]) -> Entries:
        if not self.why.strip():
            raise CorrectionError("An approval needs a reason: say how you know that the source is wrong.")
        if not failures or not all(approvable(*failure) for failure in failures):
            raise CorrectionError("There is no failed check to approve there.")
        prints = Fingerprints(self.result.voted, self.result.tables)
        return tuple(
            self._entry("approve", prints.anchor(finding), (prints.of(check, finding),), (finding.message,))
            for check, finding in failures
        )

    def waive(self, problems: Sequence[Problem]) -> Entries:
        if not self.why.strip():
            raise CorrectionError("An approval needs a reason: say why no data is left out there.")
        if not problems or any(problem.kind not in WAIVABLE for problem in problems):
            raise CorrectionError("There is no left-out text or page to approve there.")
        return tuple(
            self._entry(
                "approve", Anchor(page=problem.page), (problem_fingerprint(problem),), (problem.message,)
            )
            for problem in problems
        )

    def undo(self, entry_id: str | None = None) -> Entries:
        """Undo one entry; by default this person's last."""
        entries = standing(self.entries, self.read.document.sha256)
        found = [e for e in entries if (e.id == entry_id if entry_id else e.who == self.who)]
        if not found:
            what = f"{entry_id} is not a correction in force" if entry_id else "you have nothing to undo"
            raise CorrectionError(f"{self.read.document.name}: {what}.")
        entry = found[-1]
        for later in entries[entries.index(entry) + 1 :]:
            if later.action == entry.action == "set" and (later.anchor, later.was) == (
                entry.anchor,
                entry.now,
            ):
                raise CorrectionError(f"{later.who} changed that value again. Undo {later.id} first.")
        return (replace(self._entry("undo", entry.anchor, (), ()), undoes=entry.id),)

    def _entry(
        self, action: Action, anchor: Anchor, was: tuple[str, ...], now: tuple[str, ...]
    ) -> Correction:
        document = self.read.document
        return Correction(
            action, document.sha256, anchor, was, now, self.why.strip(), self.who, document.name
        )

    def _added(self, cell: Cell) -> Correction | None:
        rows = (entry for entry in self.entries if entry.action in ("add_below", "add_above"))
        return next((entry for entry in rows if entry.id == cell.correction), None)

    def _anchor(self, cell: Cell) -> Anchor:
        if anchor := anchor_of(self.result.voted, cell):
            return anchor
        raise CorrectionError("That cell has no place on the page, so a correction cannot be tied to it.")

    def _row(self, cell: Cell) -> tuple[Grid, Cell, Anchor]:
        """The cell's row as it was read, by the cell that will most surely be read the same way again."""
        if cell.grid == FIELDS_GRID:
            raise CorrectionError("A field is not in a row. Choose a cell of a table.")
        position, read = next(
            found for found in cells_at(self.read.grids, self._anchor(cell)) if found[1].grid == cell.grid
        )
        grid = self.read.grids[position]
        row = [other for other in grid.cells if other.row == read.row and (other.box or other.address)]
        best = min(row, key=lambda other: (other.row_span, not other.text, other.status == "unresolved"))
        return grid, best, self._anchor(best)
