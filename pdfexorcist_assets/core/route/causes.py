"""Tells the first causes of a hold from their effects, so that the reasons name what to change."""

from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Problem

# While a table is not found or its columns are not known, nothing else about it means much.
_FUNDAMENTAL = ("missing_table", "drift", "missing_column")
_OF_CELLS = ("unparsed", "misplaced", "missing_text", "empty_table", "levels")


def first_causes(
    tables: Sequence[Table], checks: Sequence[Check], problems: Sequence[Problem]
) -> tuple[list[Check], list[Problem]]:
    """What is left out always has its cause among the rest, or in a cell that is unresolved."""
    blocking = [problem for problem in problems if problem.blocking]
    lost = {problem.table for problem in blocking if problem.kind in _FUNDAMENTAL and problem.table}
    renamed = {(p.table, p.suggestions[0]) for p in blocking if p.kind == "drift" and p.suggestions}
    kept = [
        problem
        for problem in blocking
        if not (problem.table in lost and problem.kind in _OF_CELLS)
        and not (problem.kind == "missing_column" and (problem.table, problem.subject) in renamed)
    ]
    by_name = {table.name: table for table in tables if table.declared}
    broken = {
        (finding.at.table, finding.at.row)
        for check in checks
        for finding in check.findings
        if check.kind == "expectations"
        and finding.at
        and _holds(check, finding)
        and _is_blank(by_name, finding)
    }
    told = {problem.table for problem in kept}

    def follows(check: Check, finding: Finding) -> bool:
        if check.kind not in ("totals", "arithmetic") or not _holds(check, finding):
            return False
        refs = [ref for ref in (finding.at, *finding.parts) if ref and ref.table in by_name]
        rows = [(ref, by_name[ref.table].rows[ref.row]) for ref in refs]
        unread = any(
            (ref.col in row.unparsed and ref.table in told)
            or ((cell := row.cells[ref.col]) and cell.status == "unresolved")
            for ref, row in rows
        )
        return unread or any(ref[:2] in broken for ref in refs)

    causes = []
    for check in (check for check in checks if check.table not in lost):
        findings = tuple(finding for finding in check.findings if not follows(check, finding))
        if findings or not check.findings:
            causes.append(replace(check, findings=findings))
    return causes, kept


def _holds(check: Check, finding: Finding) -> bool:
    return check.blocking and finding.outcome != "passed" and not finding.approval


def _is_blank(tables: dict[str, Table], finding: Finding) -> bool:
    at = finding.at
    return at is not None and at.table in tables and tables[at.table].rows[at.row].values[at.col] is None
