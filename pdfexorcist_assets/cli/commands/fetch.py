"""`exorcist fetch`: download now, without waiting for the schedule."""

import sys
from collections import Counter
from pathlib import Path

import click

from pdfexorcist_assets.cli.data_folder import chosen_groups, data_option
from pdfexorcist_assets.cli.options import limit_option
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.model.errors import ExorcistError, UsageError


@click.command("fetch")
@click.argument("groups", nargs=-1)
@data_option
@limit_option
def command(groups: tuple[str, ...], data: Path) -> None:
    """Download new and changed editions into the inboxes of GROUPS, by default all that have a source."""
    from pdfexorcist_assets.cli.passing_on import alert
    from pdfexorcist_assets.groups.alerts.downloads import fetch_noting_failures
    from pdfexorcist_assets.groups.sources import source_of

    changes: Counter[str] = Counter()
    for group in chosen_groups(data, groups):
        try:
            fetched = fetch_noting_failures(group) if groups or source_of(group) else []
        except (ExorcistError, OSError) as error:
            changes["failed"] += 1
            click.echo(printable(f"{group.name}: {error}"), err=True)
            continue
        for file in fetched:
            changes[file.change] += 1
            if file.change != "unchanged":
                click.echo(
                    printable(f"{group.name}: {file.change}: {file.detail}"), err=file.change == "failed"
                )
    if not changes:
        raise UsageError(f"No recipe in {data} has a [source].")
    click.echo(
        ", ".join(f"{changes[change]} {change}" for change in ("new", "changed", "unchanged", "failed"))
    )
    told = alert(data)
    sys.exit(2 if changes["failed"] == changes.total() else 1 if changes["failed"] or not told else 0)
