"""Turn what a person does to a cell into entries for corrections.csv."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pdfexorcist_assets.core.check.approvals import WAIVABLE, Fingerprints, approvable, problem_fingerprint
from pdfexorcist_assets.core.correct import apply_corrections, page_edits
from pdfexorcist_assets.core.correct.anchors import anchor_of, cells_at, squash
from pdfexorcist_assets.core.correct.repairs import for_a_recipe
from pdfexorcist_assets.core.correct.rows import NEW_ROW, neighbour, row_texts
from pdfexorcist_assets.model.correction import Action, Anchor, Correction, CorrectionError, actions, standing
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
        return (self.entry("set", self.anchor(cell), (cell.text,), (text,)),)

    def set_field(self, name: str, text: str, page: int | None = None) -> Entries:
        fields = self.result.voted.fields
        was = [field.cell.text for field in fields if field.name == name and page in (None, field.cell.page)]
        if len(was) > 1:
            raise CorrectionError(f"The field {name} has a value on each page. Say which page.")
        return (self.entry("set", Anchor(page=page, field=name), (was[0] if was else "",), (text,)),)

    def add_row(self, beside: Cell, texts: Sequence[str], below: bool = True) -> Entries:
        if not any(text.strip() for text in texts):
            raise CorrectionError("The new row is empty. Type its cells.")
        shown = self.grid_of(beside)
        if len(texts) != shown.n_cols:
            raise CorrectionError(
                f"The table has {shown.n_cols} columns, and the new row has {len(texts)} cells."
            )
        rows = page_edits(self.read, self._standing, beside.page).rows
        if added := rows.adding(beside.added):
            others = rows.added_with(added)
            entry = self.entry(added.action, added.anchor, added.was[:2], tuple(texts))
            place = others.index(added) + below
        else:
            grid, cell = self._row(rows.read, beside)
            was = cell.text, neighbour(grid, cell, below)
            entry = self.entry("add_below" if below else "add_above", self.anchor(cell), was, tuple(texts))
            others = rows.added_with(entry)
            place = 0 if below else len(others)
        self._require_new(shown, texts, others)
        order = [other.id for other in others]
        order.insert(place, NEW_ROW)
        return (replace(entry, was=(*entry.was, *order)) if others else entry,)

    def drop_row(self, cell: Cell) -> Entries:
        grid = self.grid_of(cell)
        if cell.box is None and cell.added:
            return (self.entry("drop_row", self.anchor(cell), row_texts(grid, cell.row), ()),)
        grid, cell = self._row(page_edits(self.read, self._standing, cell.page).rows.read, cell)
        return (self.entry("drop_row", self.anchor(cell), row_texts(grid, cell.row), ()),)

    def approve(self, failures: Sequence[tuple[Check, Finding]]) -> Entries:
        if not self.why.strip():
            raise CorrectionError("An approval needs a reason: say how you know that the source is wrong.")
        if not failures or not all(approvable(*failure) for failure in failures):
            raise CorrectionError("There is no failed check to approve there.")
        prints = Fingerprints(self.result.voted, self.result.tables)
        return tuple(
            self.entry("approve", prints.anchor(finding), (prints.of(check, finding),), (finding.message,))
            for check, finding in failures
        )

    def waive(self, problems: Sequence[Problem]) -> Entries:
        if not self.why.strip():
            raise CorrectionError("An approval needs a reason: say why no data is left out there.")
        if not problems or any(problem.kind not in WAIVABLE for problem in problems):
            raise CorrectionError("There is no left-out text or page to approve there.")
        return tuple(
            self.entry(
                "approve", Anchor(page=problem.page), (problem_fingerprint(problem),), (problem.message,)
            )
            for problem in problems
        )

    def undo(self, entry_id: str | None = None) -> Entries:
        """Undo all of one action; by default this person's last."""
        found = [
            action
            for action in actions(self._standing)
            if any(entry.id == entry_id if entry_id else entry.who == self.who for entry in action)
        ]
        if not found:
            what = f"{entry_id} is not a correction in force" if entry_id else "you have nothing to undo"
            raise CorrectionError(f"{self.read.document.name}: {what}.")
        if any(entry.repair and for_a_recipe(entry.repair) in self.read.repairs for entry in found[-1]):
            raise CorrectionError(
                "The recipe keeps that repair, and would make it again. Take it out there first."
            )
        if later := self._resting_on(found[-1]):
            who = later.who or "Someone"
            raise CorrectionError(f"{who} has built on that since ({later.summary}). Undo {later.id} first.")
        return tuple(
            replace(self.entry("undo", entry.anchor, (), ()), undoes=entry.id) for entry in found[-1]
        )

    def entry(self, action: Action, anchor: Anchor, was: tuple[str, ...], now: tuple[str, ...]) -> Correction:
        document = self.read.document
        return Correction(
            action, document.sha256, anchor, was, now, self.why.strip(), self.who, document.name
        )

    def anchor(self, cell: Cell) -> Anchor:
        if anchor := anchor_of(self.result.voted, cell):
            return anchor
        raise CorrectionError("That cell has no place on the page, so a correction cannot be tied to it.")

    def grid_of(self, cell: Cell) -> Grid:
        if cell.grid == FIELDS_GRID:
            raise CorrectionError("A field is not in a row. Choose a cell of a table.")
        return next(grid for grid in self.result.voted.grids if (grid.page, grid.index) == cell.key[:2])

    @property
    def _standing(self) -> Entries:
        return standing(self.entries, self.read.document.sha256)

    def _resting_on(self, action: Entries) -> Correction | None:
        """The last of the later entries that would no longer fit, or would fit another cell."""
        entries, last = self._standing, action[-1]
        rest = [entry for entry in entries if entry not in action]
        before, after = ({p.subject for p in apply_corrections(self.read, own)[1]} for own in (entries, rest))
        moves_columns = last.repair and last.action not in ("header", "confirm") and last.id not in before

        def rests(later: Correction) -> bool:
            again = later.action == last.action == "set" and (later.anchor, later.was) == (
                last.anchor,
                last.now,
            )
            by_column = moves_columns and later.anchor.added and later.anchor.page == last.anchor.page
            return later.id not in before and bool(later.id in after or again or by_column)

        return next(filter(rests, reversed(entries[entries.index(last) + 1 :])), None)

    def _require_new(self, grid: Grid, texts: Sequence[str], others: Sequence[Correction]) -> None:
        """Two people who see the same gap may both fill it."""
        authors = {other.id: other.who for other in others if other.who != self.who}
        for cell in grid.cells:
            if cell.added in authors and list(map(squash, row_texts(grid, cell.row))) == list(
                map(squash, texts)
            ):
                raise CorrectionError(f"{authors[cell.added] or 'Someone'} has added that row already.")

    def _row(self, grids: Sequence[Grid], cell: Cell) -> tuple[Grid, Cell]:
        """The cell's row before any moved, by the cell that will most surely be read the same way again."""
        position, read = next(
            found for found in cells_at(grids, self.anchor(cell)) if found[1].grid == cell.grid
        )
        row = [c for c in grids[position].cells if c.row == read.row and (c.box or c.address or c.added)]
        return grids[position], surest(row)


def surest(cells: Sequence[Cell]) -> Cell:
    """The one that makes the best anchor."""
    return min(
        cells, key=lambda cell: (cell.row_span, not cell.text, cell.status in ("unresolved", "corrected"))
    )
