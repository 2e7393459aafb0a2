"""Apply a recipe's repairs and people's corrections after the vote."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.correct.anchors import Misfit, cells_at
from pdfexorcist_assets.core.correct.page import PageEdits
from pdfexorcist_assets.core.correct.repairs import pages_needed
from pdfexorcist_assets.core.correct.values import set_field
from pdfexorcist_assets.model.correction import Correction, standing
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Problem

__all__ = ["STALE", "apply_corrections", "page_edits", "pages_needed"]

STALE = "stale_correction"  # a Problem's kind; its subject is the entry's id


def apply_corrections(voted: Voted, corrections: Iterable[Correction]) -> tuple[Voted, tuple[Problem, ...]]:
    """The corrected document, and a blocking problem for each correction that no longer fits it."""
    entries = [entry for entry in standing(corrections, voted.document.sha256) if entry.action != "approve"]
    misfits: list[tuple[Correction, Misfit]] = []
    for entry in (entry for entry in entries if entry.anchor.field):
        try:
            voted = set_field(voted, entry)
        except Misfit as misfit:
            misfits.append((entry, misfit))
    numbers = {_page_of(voted, entry) for entry in entries if not entry.anchor.field}
    numbers.update(grid.page for grid in voted.grids if voted.repairs)
    edited = {number: page_edits(voted, entries, number) for number in sorted(numbers)}
    new = {number: edits.result() for number, edits in edited.items()}
    misfits += [misfit for edits in edited.values() for misfit in edits.misfits]
    grids: list[Grid] = []
    for grid in voted.grids:
        grids += new.pop(grid.page, ()) if grid.page in edited else [grid]
    return replace(voted, grids=tuple(grids)), tuple(_stale(*misfit) for misfit in misfits)


def page_edits(voted: Voted, entries: Sequence[Correction], number: int) -> PageEdits:
    """One page with those of the standing entries that are its own."""
    placed = (entry for entry in entries if entry.action != "approve" and not entry.anchor.field)
    return PageEdits(
        [grid for grid in voted.grids if grid.page == number],
        next((page for page in voted.printed if page.number == number), None),
        voted.repairs,
        [entry for entry in placed if _page_of(voted, entry) == number],
    )


def _page_of(voted: Voted, entry: Correction) -> int:
    """An entry that was written by hand may name its sheet, and not the sheet's number."""
    return entry.anchor.page or next((cell.page for _, cell in cells_at(voted.grids, entry.anchor)), 1)


def _stale(entry: Correction, misfit: Misfit) -> Problem:
    message = (
        f"Correction {entry.id} ({entry.anchor}) no longer fits: {misfit}. "
        "Undo it, and correct the document again if it is still wrong."
    )
    return Problem(STALE, message, page=entry.anchor.page, subject=entry.id)
