"""What follows a change to the published rows. A server that is down is reported, and stops nothing else."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.groups.alerts.outbox import send_alerts
from pdfexorcist_assets.groups.survey import GroupSurvey, glance
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store import mirror
from pdfexorcist_assets.store.places import known_groups

if TYPE_CHECKING:
    from pdfexorcist_assets.defs.recorder import Recorder


def attempt(work: Callable[[], object], recorder: "Recorder | None" = None) -> bool:
    try:
        work()
    except (ExorcistError, OSError) as error:
        click.echo(printable(f"Error: {error}"), err=True)
        if recorder:
            recorder.fail(str(error))
        return False
    return True


def pass_on(recorder: "Recorder", found: GroupSurvey) -> bool:
    """To the mirror, and then to the assets of the group's tables. False if the mirror is behind."""
    from pdfexorcist_assets.defs.table_assets import report_tables

    mirrored = attempt(partial(mirror.update, found.group, verify=True), recorder)
    report_tables(recorder.deployment, recorder.instance, [found])
    return mirrored


def tell(recorder: "Recorder", surveys: Sequence[GroupSurvey]) -> bool:
    """Updates the asset `groups`, and sends the alerts. False if one could not be delivered."""
    from pdfexorcist_assets.defs.table_assets import report_groups

    data, seen = recorder.deployment.data, {found.group.name: found for found in surveys}
    every = [seen.get(group.name) or glance(group) for group in known_groups(data)]
    report_groups(recorder.deployment, recorder.instance, every)
    return alert(data, recorder)


def alert(data: Path, recorder: "Recorder | None" = None) -> bool:
    return attempt(partial(send_alerts, data), recorder)
