"""Where each document of a group stands, from its stored record. No document is read."""

from dataclasses import dataclass
from typing import Literal

from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.survey import GroupSurvey, survey
from pdfexorcist_assets.store.inbox import scan
from pdfexorcist_assets.store.locks import load_progress
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.records import DocumentState, Fate

State = Fate | Literal["reading", "waiting"]


@dataclass(frozen=True, slots=True)
class DocumentStatus:
    name: str
    state: State  # "waiting": it is new, or its file, recipe, corrections or suite changed since its last run
    record: DocumentState | None  # of its last run
    progress: tuple[int, int] | None = None  # while reading: pages done, and in all (0 until that is known)


@dataclass(frozen=True, slots=True)
class GroupStatus:
    group: Group
    documents: tuple[DocumentStatus, ...]
    error: str | None = None  # why its recipe, corrections or suite cannot be used; nothing runs meanwhile


def group_status(group: Group) -> GroupStatus:
    return status_of(survey(group, remember=False))


def status_of(found: GroupSurvey) -> GroupStatus:
    group, jobs = found.group, found.jobs
    if found.error:
        records = {record.name: record for record in found.records}
        waiting = (DocumentStatus(name, "waiting", records.get(name)) for name in scan(group, remember=False))
        return GroupStatus(group, tuple(waiting), found.error)
    progress = load_progress(group)
    return GroupStatus(group, tuple(_status(job, progress.get(job.name)) for job in jobs))


def _status(job: Job, progress: tuple[int, int] | None) -> DocumentStatus:
    if progress:
        return DocumentStatus(job.name, "reading", job.record, progress)
    return DocumentStatus(
        job.name, job.record.route if job.record and not job.due() else "waiting", job.record
    )
