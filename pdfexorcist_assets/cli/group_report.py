"""What `run` and `status` say about a group's documents."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pdfexorcist_assets.cli.summary import HEADLINES, counted
from pdfexorcist_assets.groups.standing import row_count
from pdfexorcist_assets.model.table import FIELDS_TABLE
from pdfexorcist_assets.store.outcomes import Summary
from pdfexorcist_assets.store.records import DocumentState

LISTED_REASONS = 4
CELL_CHARACTERS = 24
TALLIED = {
    "publish": "published",
    "review": "held for review",
    "quarantine": "in quarantine",
    "duplicate": "duplicate",
    "reading": "being read",
    "waiting": "waiting",
    "failed": "not finished",
}


def describe(record: DocumentState, history: Sequence[str] = ()) -> str:
    if record.route in ("duplicate", "removed"):
        return f"{record.name}: {record.route}. {' '.join(record.reasons)}"
    if record.route == "publish" and record.published:
        tabular = any(table != FIELDS_TABLE for table, _ in record.published.rows)
        headline = f"published, {counted(row_count(record), 'row')}" if tabular else "published"
    else:
        headline = HEADLINES[record.route]
    if record.unresolved:
        headline += f", {counted(record.unresolved, 'unresolved cell')}"
    if not record.unreadable:
        headline += f" (confidence {record.confidence:.2f})"
    lines = [
        f"{record.name}: {headline}",
        *_few("!", record.reasons),
        *_few("?", (*history, *record.warnings)),
    ]
    if record.stale:
        lines.append("? The rows of its earlier edition stay published, and are flagged stale.")
    elif record.withdrawn:
        lines.append("? The rows that it had published are withdrawn.")
    return "\n  ".join(lines)


def unlike(name: str, history: Sequence[str]) -> str:
    return "\n  ".join([f"{name}: published, but unlike earlier editions", *_few("?", history)])


def preview(name: str, summary: Summary) -> str:
    verdict = summary.verdict
    lines = [f"{name}: {HEADLINES[verdict.route]} (confidence {verdict.confidence:.2f})"]
    lines += _few("!", verdict.reasons)
    lines += _few("?", [problem.message for problem in summary.problems if not problem.blocking])
    for table in summary.tables:
        lines.append(f"{table.name}: {counted(table.rows, 'row')}")
        rows = [*zip(*table.columns, strict=True), *table.sample]
        lines += [f"  {line}" for line in _aligned(rows)]
    lines += [f"{check.outcome}: {check.table}: {check.name}" for check in summary.checks]
    return "\n  ".join(lines)


def tally(states: Iterable[str]) -> str:
    counts = Counter(states)
    return (
        ", ".join(f"{counts[state]:,} {words}" for state, words in TALLIED.items() if counts[state])
        or "no documents"
    )


def is_clean(record: DocumentState) -> bool:
    return record.route not in ("review", "quarantine") and not record.unresolved


def _few(mark: str, messages: Sequence[str]) -> list[str]:
    lines = [f"{mark} {message}" for message in messages[:LISTED_REASONS]]
    if len(messages) > LISTED_REASONS:
        lines.append(f"{mark} … and {len(messages) - LISTED_REASONS:,} more")
    return lines


def _aligned(rows: Sequence[Sequence[str | None]]) -> list[str]:
    texts = [[_shortened(" ".join((cell or "").split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in texts]


def _shortened(text: str) -> str:
    return text if len(text) <= CELL_CHARACTERS else f"{text[: CELL_CHARACTERS - 1]}…"
