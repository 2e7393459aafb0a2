"""A document's stored outcome, as the results of asset checks."""

from collections.abc import Iterator, Sequence

import dagster as dg

from pdfexorcist_assets.defs import metadata
from pdfexorcist_assets.defs.deployment import DISSENT, HISTORY, Deployment
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.store.outcomes import Agreement, CheckSummary, Summary

WARN, ERROR = dg.AssetCheckSeverity.WARN, dg.AssetCheckSeverity.ERROR

TABLE_CHECKS = {
    "totals": "The printed totals equal the sums of their parts.",
    "arithmetic": "The recipe's `checks` hold.",
    "schema": "Every table, column and field of the recipe is there, and its values are of its type.",
    "expectations": "Great Expectations passes the recipe's column rules, and the group's own suite.",
    "route": "Nothing else holds the document: no unresolved cell, stale correction or low confidence.",
}
SCHEMA_PROBLEMS = frozenset({"missing_table", "missing_column", "missing_field", "drift", "unparsed"})
LISTED_FINDINGS = 100


def dissent_results(
    deployment: Deployment, job: Job, agreement: Sequence[Agreement]
) -> Iterator[dg.AssetCheckResult]:
    by_engine = {entry.engine: entry for entry in agreement}
    for engine, key in deployment.readings.items():
        entry = by_engine.get(engine) or Agreement(engine, 0, 0, (), ())
        shown: metadata.Metadata = {"ballots": entry.cells, "dissents": entry.dissents}
        if entry.examples:
            shown["cells"] = metadata.table(
                metadata.DISSENT_COLUMNS, map(metadata.dissent_row, entry.examples)
            )
            shown |= metadata.review(job, entry.examples[0])
        yield dg.AssetCheckResult(
            asset_key=key,
            check_name=DISSENT,
            passed=not entry.dissents and not entry.failures,
            severity=WARN,
            description=_dissent_in_words(entry),
            metadata=shown | metadata.failures(entry.failures),
        )


def table_results(deployment: Deployment, job: Job, summary: Summary) -> Iterator[dg.AssetCheckResult]:
    for name in TABLE_CHECKS:
        yield (
            _route(deployment.tables, job, summary)
            if name == "route"
            else _kind(deployment.tables, job, summary, name)
        )


def history_result(deployment: Deployment, warnings: Sequence[str]) -> dg.AssetCheckResult:
    rows = [(warning,) for warning in warnings]
    return dg.AssetCheckResult(
        asset_key=deployment.published,
        check_name=HISTORY,
        passed=not warnings,
        severity=WARN,
        description="It is unlike earlier editions." if warnings else "Nothing sets it apart.",
        metadata={"warnings": metadata.table({"warning": "string"}, rows)} if warnings else {},
    )


def _dissent_in_words(entry: Agreement) -> str:
    if entry.failures:
        return "It failed on some pages, and lost its ballot there."
    if entry.dissents:
        return f"It read {entry.dissents:,} of {entry.cells:,} cells differently from the vote."
    return f"It agrees with the vote on all {entry.cells:,} cells." if entry.cells else "It cast no ballot."


def _route(asset: dg.AssetKey, job: Job, summary: Summary) -> dg.AssetCheckResult:
    route = summary.verdict.route
    shown = metadata.of_verdict(summary.verdict) | (metadata.review(job) if route != "publish" else {})
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name="route",
        passed=route == "publish",
        description="It may be published." if route == "publish" else f"It is held: {route}.",
        metadata=shown,
    )


def _kind(asset: dg.AssetKey, job: Job, summary: Summary, kind: str) -> dg.AssetCheckResult:
    checks = [check for check in summary.checks if _reported_under(job, check) == kind]
    # A check that does not block and could not be judged is no news.
    faulty = [c for c in checks if c.outcome == "failed" or (c.outcome == "unjudged" and c.blocking)]
    problems = [p for p in summary.problems if p.blocking and p.kind in SCHEMA_PROBLEMS and kind == "schema"]
    unread = summary.document is None or any(
        p.blocking and p.kind == "missing_table" for p in summary.problems
    )
    counts = {name: sum(getattr(c, name) for c in checks) for name in ("passed", "failed", "unjudged")}
    counts["failed"] += len(problems)
    if problems or any(check.outcome == "failed" for check in faulty):
        outcome = "failed"
    else:
        outcome = "unjudged" if faulty or unread else "passed"
    shown: metadata.Metadata = {"outcome": outcome, **counts}
    rows: list[tuple[object, ...]] = [
        (p.table, p.kind, p.page, "failed", p.message, None, None) for p in problems
    ]
    rows += [row for check in checks for row in _findings(check)]
    if rows:
        names = ("table", "check", "page", "outcome", "message", "printed", "computed")
        columns = {name: "int" if name == "page" else "string" for name in names}
        places = (f.suspect or f.at for check in (*faulty, *checks) for f in check.findings if not f.approval)
        shown["findings"] = metadata.table(columns, rows[:LISTED_FINDINGS])
        shown |= metadata.review_cell(job, next(filter(None, places), None))
    if unread and not rows:
        description = "There is no table to judge."
    else:
        description = ", ".join(f"{n:,} {name}" for name, n in counts.items() if n) or "Nothing to check"
    blocks = unread or bool(problems) or any(check.blocking for check in faulty)
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=kind,
        passed=outcome == "passed",
        severity=WARN if faulty and not blocks else ERROR,
        description=description,
        metadata=shown,
    )


def _reported_under(job: Job, check: CheckSummary) -> str:
    """A recipe's check that only adds is judged as a total is, but its writer looks under `arithmetic`."""
    recipe = job.rules.recipe
    if check.kind != "totals" or recipe is None:
        return check.kind
    written = (*recipe.checks, *(text for table in recipe.tables.values() for text in table.checks))
    return "arithmetic" if any(check.name.split() == text.split() for text in written) else "totals"


def _findings(check: CheckSummary) -> Iterator[tuple[str, str, int | None, str, str, str | None, str | None]]:
    for finding in check.findings:
        yield (
            check.table,
            check.name,
            finding.at.page if finding.at else None,
            f"approved by {finding.approval}" if finding.approval else finding.outcome,
            finding.message,
            None if finding.printed is None else f"{finding.printed:f}",
            None if finding.computed is None else f"{finding.computed:f}",
        )
