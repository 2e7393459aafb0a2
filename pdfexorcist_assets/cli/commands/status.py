"""`exorcist status`: where each document stands, without reading any."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from pdfexorcist_assets.cli import group_report
from pdfexorcist_assets.cli.data_folder import data_option, groups_with_history
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.groups.alerts.downloads import download_failures
from pdfexorcist_assets.groups.freshness import freshness
from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.groups.status import DocumentStatus, status_of
from pdfexorcist_assets.groups.survey import GroupSurvey, survey
from pdfexorcist_assets.store import mirror

LISTED_CLEAN = 20  # documents of a group that need nobody; those that do are all listed


@click.command("status")
@click.argument("groups", nargs=-1, metavar="[GROUP]...")
@data_option
def command(groups: tuple[str, ...], data: Path) -> None:
    """Show what is published, what is held and why, and what is waiting."""
    faults = 0
    for group in groups_with_history(data, groups):
        found = survey(group, remember=False)
        notes = [f"? {note}" for note in _notes(found)]
        if not group.inbox.is_dir() and found.records:
            if found.error or notes:
                lines = [f"{group.name}: {'missing' if found.error else 'retired'}", *notes]
                click.echo(printable("\n  ".join(lines + [f"? {found.error}"] * bool(found.error))))
            continue
        status = status_of(found)
        documents = [document for document in status.documents if document.state != "removed"]
        lines = [f"{group.name}: {group_report.tally(document.state for document in documents)}"]
        if status.error:
            lines.append(f"! {status.error}")
        lines += notes
        faulty = [document for document in documents if _faulty(document)]
        others = [document for document in documents if not _faulty(document)]
        history = history_warnings(group)
        others.sort(key=lambda d: (d.state not in ("reading", "waiting"), d.name not in history))
        lines += [_line(d, history.get(d.name, [])) for d in (*faulty, *others[:LISTED_CLEAN])]
        if len(others) > LISTED_CLEAN:
            lines.append(f"… and {len(others) - LISTED_CLEAN:,} more")
        click.echo(printable("\n".join(lines).replace("\n", "\n  ")))
        faults += len(faulty) + bool(status.error)
    sys.exit(1 if faults else 0)


def _notes(found: GroupSurvey) -> Iterator[str]:
    if (fresh := freshness(found)).overdue:
        yield f"An edition is overdue. {fresh.describe()}"
    if found.recipe and found.recipe.source:
        yield from download_failures(found.group).values()
    if not found.error and mirror.is_behind(found.group):
        yield mirror.last_failure(found.group) or "The mirror is behind. The next run brings it up to date."


def _faulty(document: DocumentStatus) -> bool:
    return document.record is not None and not group_report.is_clean(document.record)


def _line(document: DocumentStatus, history: list[str]) -> str:
    if document.progress:
        done, total = document.progress
        return f"{document.name}: being read" + (f", page {done:,} of {total:,}" if total else "")
    if document.record is None:
        return f"{document.name}: waiting, new"
    if document.state == "waiting":
        last = group_report.TALLIED.get(document.record.route, "removed")
        return f"{document.name}: waiting, changed since its last run ({last})"
    return group_report.describe(document.record, history)
