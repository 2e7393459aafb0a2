"""Accept a failed check as the source's own misprint, for exactly the table that the person saw."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.correct.anchors import anchor_of, squash
from pdfexorcist_assets.model.correction import Anchor, Correction, standing
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Check, Finding, Problem, Ref

LAPSED = "lapsed_approval"  # a Problem's kind; its subject is the entry's id
WAIVED = "waived"  # the kind of a Problem that has been approved
FINGERPRINT_DIGITS = 20
# Problems that say "data may have been left out here", which a person who looks at the page can deny.
WAIVABLE = ("carry", "shape", "unclaimed", "passed_over", "unreadable_page")


def approvable(check: Check, finding: Finding) -> bool:
    """Text that is not of its column's type has no value to publish, so it needs a correction instead."""
    return finding.outcome == "failed" and check.kind != "schema"


class Fingerprints:
    """Names a failure by what is printed, so that renaming a column or a check lapses no approval."""

    def __init__(self, voted: Voted, tables: Sequence[Table]) -> None:
        self._voted = voted
        self._tables = {table.name: table for table in tables}
        self._digests: dict[str, str] = {}

    def cell(self, ref: Ref | None) -> Cell | None:
        return self._tables[ref.table].rows[ref.row].cells[ref.col] if ref else None

    def anchor(self, finding: Finding) -> Anchor:
        cell = self.cell(finding.at)
        return (anchor_of(self._voted, cell) if cell else None) or Anchor()

    def of(self, check: Check, finding: Finding) -> str:
        refs = [ref for ref in (finding.at, *finding.parts) if ref]
        names = {ref.table for ref in refs} or {check.table}
        cells = [cell for ref in refs if (cell := self.cell(ref))]
        return _digest(
            sorted(self._table(name) for name in names),
            [
                (squash(cell.text), cell.grid != FIELDS_GRID and (cell.page, cell.row, cell.col))
                for cell in cells
            ],
            check.name if finding.computed is None else str(finding.computed.normalize()),
        )

    def _table(self, name: str) -> str:
        if name not in self._digests:
            table = self._tables.get(name)
            keys = set(table.grids) if table and name != FIELDS_TABLE else set()
            grids = [grid for grid in self._voted.grids if (grid.page, grid.index) in keys]
            self._digests[name] = _digest([[squash(cell.text) for cell in grid.cells] for grid in grids])
        return self._digests[name]


def _digest(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:FINGERPRINT_DIGITS]


def apply_approvals(
    voted: Voted, tables: Sequence[Table], checks: Sequence[Check], corrections: Iterable[Correction]
) -> tuple[tuple[Check, ...], tuple[Problem, ...]]:
    """The checks with their approved failures marked, and a note on each approval that has lapsed.

    The note does not block: the failure that lost its approval holds the document by itself.
    """
    approvals = {
        entry.was[0]: entry
        for entry in standing(corrections, voted.document.sha256)
        if entry.action == "approve"
    }
    if not approvals:
        return tuple(checks), ()
    prints = Fingerprints(voted, tables)
    failing: set[Anchor] = set()
    used: set[str] = set()

    def judged(check: Check, finding: Finding) -> Finding:
        if not approvable(check, finding):
            return finding
        if entry := approvals.get(prints.of(check, finding)):
            used.add(entry.id)
            return replace(finding, approval=entry.credit)
        failing.add(prints.anchor(finding))
        return finding

    marked = tuple(
        replace(check, findings=tuple(judged(check, finding) for finding in check.findings))
        for check in checks
    )
    lapsed = [entry for entry in approvals.values() if entry.id not in used and entry.anchor in failing]
    return marked, tuple(map(_lapsed, lapsed))


def _lapsed(entry: Correction) -> Problem:
    message = (
        f"The approval {entry.id} ({entry.anchor}) has lapsed, because the table changed after it was given. "
        "Look at the failed check again."
    )
    return Problem(LAPSED, message, blocking=False, page=entry.anchor.page, subject=entry.id)


def problem_fingerprint(problem: Problem) -> str:
    place = [round(edge) for edge in problem.box] if problem.box else problem.message
    return _digest(problem.kind, problem.page, squash(problem.subject), place)


def waive_problems(
    voted: Voted, problems: Sequence[Problem], corrections: Iterable[Correction]
) -> tuple[Problem, ...]:
    """The problems, with those that a person has approved turned into notes that say so."""
    entries = standing(corrections, voted.document.sha256)
    approvals = {entry.was[0]: entry for entry in entries if entry.action == "approve"}

    def judged(problem: Problem) -> Problem:
        entry = approvals.get(problem_fingerprint(problem)) if problem.kind in WAIVABLE else None
        if entry is None:
            return problem
        message = f"{problem.message.rstrip('.')}. Approved as it is by {entry.credit}"
        return replace(problem, kind=WAIVED, message=message, blocking=False)

    return tuple(map(judged, problems)) if approvals else tuple(problems)
