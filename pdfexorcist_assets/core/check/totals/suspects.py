"""Name the cell at which failing checks cross."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from pdfexorcist_assets.core.text.places import cell_name
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Ref


def name_suspects(tables: Sequence[Table], checks: Sequence[Check]) -> tuple[Check, ...]:
    """A cell is cleared by a passing sum that would have shown the error; of the rest, one may stand out."""
    arithmetic = [f for c in checks if c.kind in ("totals", "arithmetic") for f in c.findings]
    failed = [finding for finding in arithmetic if finding.outcome == "failed"]
    if not failed:
        return tuple(checks)
    failures = Counter(ref for finding in failed for ref in set(_refs(finding)))
    confirmed: dict[Ref, Decimal] = {}  # to within this much
    for finding in arithmetic:
        if finding.outcome == "passed":
            tolerance = finding.tolerance or Decimal(0)
            for ref in filter(failures.__contains__, _refs(finding)):
                confirmed[ref] = min(tolerance, confirmed.get(ref, tolerance))
    by_name = {table.name: table for table in tables}

    def named(finding: Finding) -> Finding:
        if finding.outcome != "failed" or finding.suspect is not None or not finding.parts:
            return finding
        error = abs(Decimal(finding.printed or 0) - Decimal(finding.computed or 0))
        refs = list(dict.fromkeys(_refs(finding)))
        uncleared = [ref for ref in refs if ref not in confirmed or confirmed[ref] >= error]
        # A total that was worked out from a wrong part passes, so a crossing counts even when "cleared".
        crossings = [ref for ref in uncleared or refs if failures[ref] > 1] or uncleared
        most = max((failures[ref] for ref in crossings), default=0)
        leading = [ref for ref in crossings if failures[ref] == most]
        if len(leading) != 1 or leading[0].table not in by_name:
            return finding
        return replace(finding, suspect=leading[0], message=_pointing(finding, leading[0], by_name))

    return tuple(
        replace(check, findings=tuple(map(named, check.findings)))
        if check.kind in ("totals", "arithmetic")
        else check
        for check in checks
    )


def _refs(finding: Finding) -> Iterator[Ref]:
    if finding.at is not None:
        yield finding.at
    yield from finding.parts


def _pointing(finding: Finding, suspect: Ref, tables: dict[str, Table]) -> str:
    message = finding.message.rstrip(".")
    if suspect == finding.at:
        return f"{message}. The other checks point at this cell"
    table = tables[suspect.table]
    cell = table.rows[suspect.row].cells[suspect.col]
    prints = ""
    if cell and cell.status != "corrected":
        prints = f", which prints {cell.text}" if cell.text else ", which is blank"
    return f"{message}. The checks point at {cell_name(table, suspect)}{prints}"
