"""`exorcist run`: one pass over the inboxes, recorded in Dagster."""

import gc
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pdfexorcist_assets.cli import group_report
from pdfexorcist_assets.cli.data_folder import data_option, groups_with_history
from pdfexorcist_assets.cli.options import limit_option
from pdfexorcist_assets.cli.passing_on import attempt, pass_on, tell
from pdfexorcist_assets.cli.progress import Bars, printable
from pdfexorcist_assets.groups.eviction import evict
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.groups.survey import GroupSurvey, claim, survey
from pdfexorcist_assets.groups.sweep import Ending, Sweep
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store import postgres
from pdfexorcist_assets.store.places import Group, warehouse_path
from pdfexorcist_assets.store.published import tidy
from pdfexorcist_assets.store.records import DocumentState

if TYPE_CHECKING:
    from pdfexorcist_assets.defs.recorder import Recorder

COLLECT_EVERY = 200_000  # allocations: cells are many, and form no cycles


@dataclass
class Score:
    """What the exit status rests on."""

    read: int = 0
    faults: int = 0
    states: list[str] = field(default_factory=list)

    def add(self, state: str, *, read: bool, clean: bool) -> None:
        self.states.append(state)
        self.read += read
        self.faults += not clean

    def add_record(self, record: DocumentState) -> None:
        read = not record.unreadable and record.route not in ("duplicate", "removed")
        self.add(record.route, read=read, clean=group_report.is_clean(record))


@click.command("run")
@click.argument("groups", nargs=-1, metavar="[GROUP]...")
@data_option
@limit_option
@click.option("--force", is_flag=True, help="Redo every stage, even where its inputs are unchanged.")
@click.option("--dry-run", is_flag=True, help="Show rows, columns and checks, and write nothing.")
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Processes that read.")
def command(groups: tuple[str, ...], data: Path, force: bool, dry_run: bool, jobs: int) -> None:
    """Read, check and publish whatever has changed in the groups' inboxes."""
    gc.set_threshold(COLLECT_EVERY)
    chosen = groups_with_history(data, groups)
    try:
        with open_session(data, jobs=jobs, cached=not (force or dry_run)) as session:
            # With several workers, one more thread keeps them busy while a document is checked and written.
            sweep = Sweep(session, jobs + (jobs > 1), force, dry_run)
            if dry_run:
                scores = [_run_group(survey(group, remember=False), sweep, None) for group in chosen]
            else:
                scores = _publish(data, chosen, sweep)
    except OSError as error:
        raise ExorcistError(f"{error.filename or data}: {error.strerror or error}.") from error
    click.echo("Nothing was written." if dry_run else printable(f"Warehouse: {warehouse_path(data)}"))
    if any(score.faults for score in scores):
        sys.exit(1 if any(score.read for score in scores) else 2)


def _publish(data: Path, groups: Sequence[Group], sweep: Sweep) -> list[Score]:
    from pdfexorcist_assets.defs.deployment import Deployment
    from pdfexorcist_assets.defs.recorder import recording

    scores, surveys = [], []
    with recording(Deployment.of(data), sweep.session, "exorcist_run") as recorder:
        recorder.repeats = sweep.force
        for group in groups:
            with claim(group):
                found = survey(group)
                score = _run_group(found, sweep, recorder)
                found = survey(group) if any(map(sweep.wants, found.jobs)) else found
                score.faults += not pass_on(recorder, found)
            scores.append(score)
            surveys.append(found)
        scores.append(Score(faults=not tell(recorder, surveys)))
    evict(data)
    return scores


def _run_group(found: GroupSurvey, sweep: Sweep, recorder: "Recorder | None") -> Score:
    group = found.group
    if found.error and not group.inbox.is_dir() and found.records:
        click.echo(printable(f"Warning: {found.error}"), err=True)
        return Score()
    if found.error:
        message = f"Error: {found.error}\n{group.name}: not run, and its published rows stay."
        click.echo(printable(message), err=True)
        if recorder:
            recorder.fail(found.error)
        return Score(faults=1)
    score, wanted, unchanged = Score(), [], []
    # A warehouse or a database that cannot be brought up to date keeps no document from being read.
    if recorder and not attempt(lambda: _catch_up(group), recorder):
        score.faults += 1
    for job in found.jobs:
        if sweep.wants(job) or (recorder and not _shown(job, recorder)):
            wanted.append(job)
        elif job.file and job.record:
            unchanged.append(job.record)
            score.add_record(job.record)
    with Bars(len(wanted)) as bars:
        for ending in replace(sweep, watch=bars.document).run(wanted):
            line = f"{group.name}/{_report(ending, score)}"
            bars.echo(line, err=bool(ending.error))
            if recorder and ending.record:
                recorder.record(ending.job, ending.record)
            elif recorder:
                recorder.fail(line)
    for name, warnings in sorted(recorder.finish(group).items()) if recorder else ():
        click.echo(printable(f"{group.name}/{group_report.unlike(name, warnings)}"))
    for record in unchanged:
        if not group_report.is_clean(record):
            click.echo(printable(f"{group.name}/{group_report.describe(record)}"))
    line = f"{group.name}: {group_report.tally(score.states)}"
    if sweep.dry_run:
        line = line.replace(" published", " ready to publish")
    if not found.retired:
        click.echo(printable(line + (f" ({len(unchanged):,} unchanged)" if unchanged else "")))
    return score


def _catch_up(group: Group) -> None:
    tidy(group)
    postgres.mirror(group)


def _shown(job: Job, recorder: "Recorder") -> bool:
    """Dagster has a document that needs no work, or is given it now."""
    return not recorder.lacks(job) or bool(job.record and recorder.record(job, job.record))


def _report(ending: Ending, score: Score) -> str:
    job, record, summary = ending.job, ending.record, ending.summary
    if record:
        score.add_record(record)
        return group_report.describe(record)
    if summary:
        route = summary.verdict.route
        score.add(
            route, read=summary.document is not None, clean=route == "publish" and not summary.unresolved
        )
        return group_report.preview(job.name, summary)
    if ending.error:
        score.add("failed", read=False, clean=False)
        return f"{job.name}: not finished. {ending.error}"
    if job.duplicate_of:
        score.add("duplicate", read=False, clean=True)
        return f"{job.name}: duplicate. It has the same bytes as {job.duplicate_of}."
    return f"{job.name}: removed. Its rows would be withdrawn."
