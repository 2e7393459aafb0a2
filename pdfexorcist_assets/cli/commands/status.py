"""`exorcist status`: where each document stands, without reading any."""

import sys
from pathlib import Path

import click

from pdfexorcist_assets.cli import group_report
from pdfexorcist_assets.cli.data_folder import chosen_groups, data_option
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.groups.status import DocumentStatus, group_status

LISTED_CLEAN = 20  # documents of a group that need nobody; those that do are all listed


@click.command("status")
@click.argument("groups", nargs=-1, metavar="[GROUP]...")
@data_option
def command(groups: tuple[str, ...], data: Path) -> None:
    """Show what is published, what is held and why, and what is waiting."""
    faults = 0
    for group in chosen_groups(data, groups):
        status = group_status(group)
        documents = [document for document in status.documents if document.state != "removed"]
        lines = [f"{group.name}: {group_report.tally(document.state for document in documents)}"]
        if status.error:
            lines.append(f"! {status.error}")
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
