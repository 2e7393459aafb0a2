"""Where a document goes, and why. docs/how-it-works.md gives the same rules in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.route.causes import first_causes
from pdfexorcist_assets.core.route.confidence import Scores, score_tables, weaknesses
from pdfexorcist_assets.core.text.places import place
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.structure import SURE
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Check, Problem, Ref, Route, Verdict

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

PUBLISH_FROM = SURE
REVIEW_FROM = 0.75

MOSTLY = 0.5  # share of cells

FIELD_TABLES = (FIELDS_TABLE, "page_fields")
MAX_REASONS = 8
MAX_PER_CAUSE = 3


def route(
    voted: Voted,
    tables: Sequence[Table],
    checks: Sequence[Check],
    problems: Sequence[Problem],
    recipe: "Recipe | None",
) -> Verdict:
    publish_from = recipe.routing.publish if recipe else PUBLISH_FROM
    review_from = recipe.routing.review if recipe else REVIEW_FROM
    by_table = score_tables(tables, checks, publish_from)

    first_checks, first_problems = first_causes(tables, checks, problems)
    causes = _problem_causes(first_problems) + _check_causes(first_checks)
    table_scores: dict[str, float] = {}
    field_scores: dict[str, float] = {}
    said = {(p.table, p.subject) for p in problems if p.blocking and p.table in FIELD_TABLES}
    chances = {(grid.page, grid.index): grid.structure.chance for grid in voted.grids}
    field_names = {field.name for field in voted.fields}
    for table in tables:
        scores = by_table[table.name]
        # Without a recipe unresolved cells are published as null, and say nothing of the other values.
        strict = table.declared or table.name in FIELD_TABLES
        if strict:
            unsaid = (
                ref for ref in scores.unresolved if (table.name, table.columns[ref.col].name) not in said
            )
            causes.append([_unresolved(table, ref) for ref in unsaid])
        if table.name in FIELD_TABLES:
            for col, score in scores.lowest.items():
                name = table.columns[col].name
                if name in field_names or table.name == FIELDS_TABLE:
                    field_scores[name] = min(score, field_scores.get(name, 1.0))
        else:
            structure = min((chances.get(key, 1.0) for key in table.grids), default=1.0)
            table_scores[table.name] = min(scores.overall(with_unresolved=strict), structure)
        causes.append(_weak(table, scores.weak, publish_from))

    confidence = min((*table_scores.values(), *field_scores.values()), default=1.0)
    if emptiness := _emptiness(tables, by_table):
        confidence = 0.0
        if not any(problem.blocking for problem in problems):
            causes.insert(0, [emptiness])
    if not any(causes) and confidence < publish_from:
        causes.append([f"The confidence is {confidence:.2f}, and publishing needs {publish_from:.2f}"])
    reasons = _summary(causes)
    where: Route = "quarantine" if confidence < review_from else "review" if reasons else "publish"
    return Verdict(where, confidence, reasons, tuple(table_scores.items()), tuple(field_scores.items()))


def _emptiness(tables: Sequence[Table], by_table: dict[str, Scores]) -> str:
    """Why there is nothing to publish, or ""."""
    printed = sum(scores.counts.total() for scores in by_table.values())
    if not printed and not any(value is not None for t in tables for row in t.rows for value in row.values):
        return "No table was found" if not tables else "The tables that were found hold no values"
    plain = [table for table in tables if not table.declared and table.name not in FIELD_TABLES]
    unresolved = sum(len(by_table[table.name].unresolved) for table in plain)
    if unresolved > MOSTLY * printed:
        return f"Most cells could not be read: {unresolved} of {printed} are unresolved"
    return ""


def _cell(table: Table, ref: Ref) -> Cell | None:
    return table.rows[ref.row].cells[ref.col]


def _problem_causes(problems: Sequence[Problem]) -> list[list[str]]:
    by_kind: dict[str, list[str]] = {}
    for problem in problems:
        if problem.blocking:
            by_kind.setdefault(problem.kind, []).append(problem.message)
    return list(by_kind.values())


def _check_causes(checks: Sequence[Check]) -> list[list[str]]:
    causes: dict[tuple[str, str], list[str]] = {}
    for check in checks:
        if not check.blocking:
            continue
        if not check.findings:
            message = f'The check "{check.name}" on {check.table} found nothing to test'
            causes.setdefault(("unjudged", check.kind), []).append(message)
        for finding in check.findings:
            if finding.outcome != "passed" and not finding.approval:
                message = finding.message or f'The check "{check.name}" on {check.table}: {finding.outcome}'
                causes.setdefault((finding.outcome, check.kind), []).append(message)
    return [messages for (outcome, _), messages in sorted(causes.items(), key=lambda cause: cause[0][0])]


def _unresolved(table: Table, ref: Ref) -> str:
    cell = _cell(table, ref)
    return f"{place(table, ref)} is unresolved" + (f": {cell.reason}" if cell and cell.reason else "")


def _weak(table: Table, scores: dict[Ref, float], publish_from: float) -> list[str]:
    """Verified cells below the band. Those in question have a reason of their own."""
    return [
        f"{place(table, ref)} has confidence {score:.2f}, below {publish_from:.2f}"
        + "".join(f"; {words}" for words in weaknesses(cell))
        for ref, score in scores.items()
        if (cell := _cell(table, ref))
    ]


def _summary(causes: Sequence[Sequence[str]]) -> tuple[str, ...]:
    everything = dict.fromkeys(message for cause in causes for message in cause)
    leading = dict.fromkeys(m for cause in causes for m in list(dict.fromkeys(cause))[:MAX_PER_CAUSE])
    shown = list(leading)[:MAX_REASONS]
    if len(everything) > len(shown):
        shown.append(f"… and {len(everything) - len(shown)} more")
    return tuple(shown)
