"""One look at every group, which Dagster's sensors, the table assets and the alerts all work from."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from pdfexorcist_assets.groups.inputs import load_rules
from pdfexorcist_assets.groups.plan import Job, plan
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.store.locks import if_free, lock
from pdfexorcist_assets.store.places import Group, known_groups
from pdfexorcist_assets.store.records import DocumentState, load_records

SETTLE_SECONDS = 5  # a file must have lain this long, lest it is still being copied


@dataclass(frozen=True)
class GroupSurvey:
    group: Group
    jobs: tuple[Job, ...]
    records: tuple[DocumentState, ...]
    recipe: Recipe | None = None
    error: str = ""  # why nothing of it can run
    claimed: bool = False  # `exorcist run` is at work on it

    @cached_property
    def due(self) -> tuple[Job, ...]:
        return tuple(job for job in self.jobs if job.due())

    @property
    def retired(self) -> bool:
        return not self.group.exists and not self.error


def survey_all(data: Path, *, settle_seconds: float = 0) -> list[GroupSurvey]:
    return [survey(group, settle_seconds=settle_seconds) for group in known_groups(data)]


def survey(group: Group, *, settle_seconds: float = 0, remember: bool = True) -> GroupSurvey:
    claimed = _is_claimed(group)
    try:
        jobs = tuple(plan(group, settle_seconds=settle_seconds, remember=remember))
        recipe = load_rules(group).recipe
    except (ExorcistError, OSError) as error:
        return replace(glance(group), error=str(error), claimed=claimed)
    if not group.inbox.is_dir() and (found := glance(group)).error:
        return replace(found, claimed=claimed)
    return GroupSurvey(group, jobs, tuple(job.record for job in jobs if job.record), recipe, "", claimed)


def glance(group: Group) -> GroupSurvey:
    """With no jobs, since no file is looked at."""
    records: tuple[DocumentState, ...] = ()
    try:
        records = tuple(load_records(group).values())
        recipe = load_rules(group).recipe
    except (ExorcistError, OSError) as error:
        return GroupSurvey(group, (), records, error=str(error))
    # It may be a disk that is not mounted, so nothing is withdrawn unasked.
    if not group.inbox.is_dir() and any(record.route != "removed" for record in records):
        advice = f"Put it back, or withdraw them with `exorcist retire {shlex.quote(group.name)}`."
        error_text = f"{group.inbox} is gone, and the group's rows stay published. {advice}"
        return GroupSurvey(group, (), records, error=error_text)
    return GroupSurvey(group, (), records, recipe)


def claim(group: Group) -> FileLock:
    """While it is held, the sensors leave the group alone."""
    return lock(group.work / "pass.lock")


def _is_claimed(group: Group) -> bool:
    path = group.work / "pass.lock"
    if not path.exists():
        return False
    with if_free(path) as free:
        return not free
