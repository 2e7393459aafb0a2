"""What one extraction came to, in a few lines for a person."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pdfexorcist_assets.core.check.totals import coverage
from pdfexorcist_assets.export.review_list import review_list
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import FIELDS_TABLE, Table

MOST_LINES = 8  # of each list
HEADLINES = {"publish": "ready to publish", "review": "HELD for review", "quarantine": "HELD in quarantine"}


def unresolved(result: Result) -> int:
    return sum(entry.kind == "unresolved" for entry in review_list(result))


def is_clean(result: Result) -> bool:
    return result.verdict.route == "publish" and not unresolved(result)


def summary(result: Result, written: Sequence[Path]) -> str:
    verdict, open_cells = result.verdict, unresolved(result)
    headline = HEADLINES[verdict.route]
    if open_cells:
        headline = "INCOMPLETE" if verdict.route == "publish" else headline
        headline += f", {counted(open_cells, 'unresolved cell')}"
    lines = [f"{result.voted.document.name}: {headline} (confidence {verdict.confidence:.2f})"]
    lines += _few([_table(table, result) for table in result.output])
    lines += _few([f"! {reason}" for reason in verdict.reasons])
    if verdict.route == "publish":
        lines += _few([f"? {entry.message}" for entry in review_list(result) if entry.row is None])
    lines += _few(list(_failures(result)))
    lines += _few([f"→ {path}" for path in written])
    return "\n  ".join(lines)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _table(table: Table, result: Result) -> str:
    if table.name == FIELDS_TABLE and table.rows:
        pairs = zip(table.columns, table.rows[0].values, strict=True)
        return "fields: " + ", ".join(f"{c.name} = {value}" for c, value in pairs if value is not None)
    line = f"{table.name}: {counted(table.row_count, 'row')} × {counted(len(table.columns), 'column')}"
    checked = next((other for other in result.tables if other.name == table.name), None)
    if checked and not table.bulk and (pages := sorted({page for page, _ in checked.grids})):
        line += f", page {pages[0]}" if len(pages) == 1 else f", pages {pages[0]} to {pages[-1]}"
        covered, numbers = coverage(checked, result.checks)
        if numbers:
            line += f"; {covered:,} of {counted(numbers, 'number')} under a passing total"
    return line


def _failures(result: Result) -> Iterator[str]:
    for (engine, error), pages in Counter((e, error) for e, _, error in result.voted.failures).items():
        yield f"? {engine} lost its ballot on {counted(pages, 'page')}: {error}"


def _few(lines: list[str]) -> list[str]:
    if len(lines) <= MOST_LINES:
        return lines
    return [*lines[: MOST_LINES - 2], f"… and {len(lines) - MOST_LINES + 1:,} more", lines[-1]]
