"""Apply people's corrections after the vote."""

from collections.abc import Iterable
from dataclasses import replace

from pdfexorcist_assets.core.correct.anchors import Misfit
from pdfexorcist_assets.core.correct.rows import RowEdits
from pdfexorcist_assets.core.correct.values import set_cell, set_field
from pdfexorcist_assets.model.correction import Correction, standing
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Problem

__all__ = [
    "STALE",
    "apply_corrections",
]

STALE = "stale_correction"  # a Problem's kind; its subject is the entry's id


def apply_corrections(voted: Voted, corrections: Iterable[Correction]) -> tuple[Voted, tuple[Problem, ...]]:
    """The corrected document, and a blocking problem for each correction that no longer fits it."""
    rows = RowEdits(voted.grids)
    problems = []
    for entry in standing(corrections, voted.document.sha256):
        try:
            if entry.action == "set":
                voted = set_field(voted, entry) if entry.anchor.field else set_cell(voted, entry)
            elif entry.action != "approve":
                rows.take(entry)
        except Misfit as misfit:
            problems.append(_stale(entry, misfit))
    # Rows move last, so that every anchor above was looked up among the rows as they were read.
    return replace(voted, grids=rows.apply(voted.grids)), tuple(problems)


def _stale(entry: Correction, misfit: Misfit) -> Problem:
    message = (
        f"Correction {entry.id} ({entry.anchor}) no longer fits: {misfit}. "
        "Undo it, and correct the document again if it is still wrong."
    )
    return Problem(STALE, message, page=entry.anchor.page, subject=entry.id)
