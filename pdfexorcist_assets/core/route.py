"""Confidence from the evidence, and where a document goes. docs/routing.md gives the same rules in words."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.places import place
from pdfexorcist_assets.core.totals.cover import vouched_for
from pdfexorcist_assets.model.grid import Cell, Evidence
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Check, Problem, Ref, Route, Verdict

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

PUBLISH_FROM = 0.92
REVIEW_FROM = 0.75

# What each weakness of a verified cell takes from a confidence of 1.
READ_BY_MACHINE = 0.01
FROM_PIXELS = 0.03
NO_INK = 0.02
NO_PLACEMENT = 0.02
DISSENT = 0.02
PLACEMENT_OPPOSED = 0.02
SETTLED = 0.01
DOUBT_LEFT_BY_A_CHECK = 0.5  # share of those deductions that remains under a passing sum

IN_QUESTION = 0.80  # an unresolved or unparsed cell, or one that a failed check points at
NOTHING_USABLE = 0.70  # a table all in question; at half of its cells it reaches the quarantine band
MOSTLY = 0.5  # share of cells

FIELD_TABLES = (FIELDS_TABLE, "page_fields")
MAX_REASONS = 8
MAX_PER_CAUSE = 3


def cell_confidence(cell: Cell, checked: bool = False) -> float:
    """`checked` says that the cell lies under a passing total or arithmetic check."""
    if cell.status == "unresolved":
        return IN_QUESTION
    if cell.status != "verified":
        return 1.0
    doubt = READ_BY_MACHINE + sum(cost for cost, _ in _weaknesses(cell))
    return round(1 - doubt * (DOUBT_LEFT_BY_A_CHECK if checked else 1), 3)


def _weaknesses(cell: Cell) -> Iterator[tuple[float, str]]:
    if cell.from_pixels:
        yield FROM_PIXELS, "it was read from pixels"
    elif Evidence.INK not in cell.evidence:
        yield NO_INK, "the ink was not checked"
    if Evidence.PLACEMENT not in cell.evidence:
        yield NO_PLACEMENT, "its place was not voted on"
    elif cell.opposed:
        yield PLACEMENT_OPPOSED, "a layout method put it elsewhere"
    if len(cell.ballots) > 1 and any(ballot.text not in (None, cell.text) for ballot in cell.ballots):
        yield DISSENT, "an engine read it differently"
    if cell.settled:
        yield SETTLED, "the totals chose its reading"


def confidences(tables: Sequence[Table], checks: Sequence[Check]) -> dict[Ref, float]:
    """The confidence of every cell that prints something or may do so."""
    checked = vouched_for(tables, checks)
    blamed = {
        finding.suspect or finding.at
        for check in checks
        for finding in check.findings
        if finding.outcome == "failed" and check.blocking and not finding.approval
    }
    scores = {}
    for table in tables:
        for index, row in enumerate(table.rows):
            for col, cell in enumerate(row.cells):
                ref = Ref(table.name, index, col)
                if ref in blamed or col in row.unparsed:
                    scores[ref] = IN_QUESTION
                elif cell is not None and (cell.text or cell.status == "unresolved"):
                    scores[ref] = cell_confidence(cell, ref in checked)
    return scores


def route(
    voted: Voted,
    tables: Sequence[Table],
    checks: Sequence[Check],
    problems: Sequence[Problem],
    recipe: "Recipe | None",
) -> Verdict:
    publish_from = recipe.routing.publish if recipe else PUBLISH_FROM
    review_from = recipe.routing.review if recipe else REVIEW_FROM
    by_table: dict[str, dict[Ref, float]] = {table.name: {} for table in tables}
    for ref, score in confidences(tables, checks).items():
        by_table[ref.table][ref] = score

    causes = _problem_causes(problems) + _check_causes(checks)
    table_scores: dict[str, float] = {}
    field_scores: dict[str, float] = {}
    said = {(p.table, p.subject) for p in problems if p.blocking and p.table in FIELD_TABLES}
    field_names = {field.name for field in voted.fields}
    for table in tables:
        scores = by_table[table.name]
        unresolved = [ref for ref in scores if _is_unresolved(table, ref)]
        if table.declared or table.name in FIELD_TABLES:
            unsaid = (ref for ref in unresolved if (table.name, table.columns[ref.col].name) not in said)
            causes.append([_unresolved(table, ref) for ref in unsaid])
        else:  # they are published as null, so they say nothing of the values that are published
            scores = {ref: score for ref, score in scores.items() if not _is_unresolved(table, ref)}
        if table.name in FIELD_TABLES:
            for ref, score in scores.items():
                name = table.columns[ref.col].name
                if name in field_names or table.name == FIELDS_TABLE:
                    field_scores[name] = min(score, field_scores.get(name, 1.0))
        else:
            table_scores[table.name] = _table_confidence(list(scores.values()))
        causes.append(_weak(table, scores, publish_from))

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


def _table_confidence(scores: Sequence[float]) -> float:
    in_question = sum(score <= IN_QUESTION for score in scores)
    if in_question <= 1:
        return min(scores, default=1.0)
    return round(IN_QUESTION - (IN_QUESTION - NOTHING_USABLE) * in_question / len(scores), 3)


def _emptiness(tables: Sequence[Table], by_table: dict[str, dict[Ref, float]]) -> str:
    """Why there is nothing to publish, or ""."""
    printed = sum(map(len, by_table.values()))
    if not printed and not any(value is not None for t in tables for row in t.rows for value in row.values):
        return "No table was found" if not tables else "The tables that were found hold no values"
    plain = [table for table in tables if not table.declared and table.name not in FIELD_TABLES]
    unresolved = sum(_is_unresolved(table, ref) for table in plain for ref in by_table[table.name])
    if unresolved > MOSTLY * printed:
        return f"Most cells could not be read: {unresolved} of {printed} are unresolved"
    return ""


def _cell(table: Table, ref: Ref) -> Cell | None:
    return table.rows[ref.row].cells[ref.col]


def _is_unresolved(table: Table, ref: Ref) -> bool:
    cell = _cell(table, ref)
    return cell is not None and cell.status == "unresolved"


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
        + "".join(f"; {words}" for _, words in _weaknesses(cell))
        for ref, score in scores.items()
        if IN_QUESTION < score < publish_from and (cell := _cell(table, ref))
    ]


def _summary(causes: Sequence[Sequence[str]]) -> tuple[str, ...]:
    everything = dict.fromkeys(message for cause in causes for message in cause)
    leading = dict.fromkeys(m for cause in causes for m in list(dict.fromkeys(cause))[:MAX_PER_CAUSE])
    shown = list(leading)[:MAX_REASONS]
    if len(everything) > len(shown):
        shown.append(f"… and {len(everything) - len(shown)} more")
    return tuple(shown)
