"""`exorcist retire`: take a group, or some of its files, out of publication."""

import sys
from pathlib import Path

import click

from pdfexorcist_assets.cli.data_folder import data_option
from pdfexorcist_assets.cli.passing_on import pass_on, tell
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.groups.plan import find_job
from pdfexorcist_assets.groups.retirement import remove_file, retire_group
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.groups.survey import claim, survey
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import find_group, known_groups


@click.command("retire")
@click.argument("name", metavar="GROUP")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@data_option
def command(name: str, files: tuple[str, ...], data: Path) -> None:
    """Withdraw the rows of a group, or of these files in its inbox, and move it to _retired."""
    from pdfexorcist_assets.defs.deployment import Deployment
    from pdfexorcist_assets.defs.recorder import recording

    name = Path(name).name
    group = next((group for group in known_groups(data) if group.name == name), None) or find_group(
        data, name
    )
    names = [find_job(group, file).name for file in files]
    try:
        with (
            open_session(data) as session,
            recording(Deployment.of(data), session, "exorcist_retire") as recorder,
        ):
            with claim(group):
                for file in names:
                    click.echo(
                        printable(f"{name}/{file}: withdrawn, and moved to {remove_file(group, file)}")
                    )
                if not names:
                    kept = retire_group(group)
                    click.echo(printable(f"{name}: withdrawn" + (f", and moved to {kept}" if kept else "")))
                found = survey(group)
                for job in found.jobs:
                    if job.record and not job.stands and not job.due() and recorder.lacks(job):
                        recorder.record(job, job.record)
                recorder.finish(group)
                whole = pass_on(recorder, found)
            whole &= tell(recorder, [found])
    except OSError as error:
        raise ExorcistError(f"{error.filename or data}: {error.strerror or error}.") from error
    sys.exit(not whole)
