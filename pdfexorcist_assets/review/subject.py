"""A document as the pages see it, whether it lies in a group's inbox or was only uploaded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import stored_vote
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.review.snapshot import Snapshot
from pdfexorcist_assets.store.outcomes import load_page, load_summary

EDITION_DIGITS = 16


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    basis: str  # changes with whatever its result depends on, but for the corrections
    read: Callable[[], Voted | None]  # the vote before corrections; None while there is none
    corrections: Path
    entries: tuple[Correction, ...]  # those that stand
    settings: Settings = Settings()
    recipe: Recipe | None = None
    suite: dict[str, Any] | None = None
    job: Job | None = None
    sha256: str = ""
    vote_stamp: int = 0  # tells one stored vote from the next

    @property
    def edition(self) -> str:
        return self.sha256[:EDITION_DIGITS]

    @property
    def lapsed(self) -> list[Correction]:
        """The corrections that were made on files that this one has replaced."""
        stored = self.job.rules.corrections if self.job else {}
        others = (entry for sha256, own in stored.items() if sha256 != self.sha256 for entry in own)
        return [entry for entry in others if entry.document == self.name]

    @property
    def revision(self) -> str:
        return digest(ascii((self.basis, self.entries)).encode())

    def stored(self) -> Snapshot | None:
        """What the last run found, if nothing has changed since. It opens at once, however long."""
        job = self.job
        summary = load_summary(job.group, job.name) if job else None
        if job is None or summary is None or summary.inputs != job.inputs:
            return None
        return Snapshot(summary, cache(partial(load_page, job.group, job.name)))


def last_repair(entries: Sequence[Correction], page: int) -> str:
    return next((entry.id for entry in reversed(entries) if entry.repair and entry.anchor.page == page), "")


def in_inbox(job: Job) -> Subject:
    inputs, rules = job.inputs, job.rules
    vote = job.group.work_file("votes", job.name)
    return Subject(
        name=job.name,
        basis=ascii((job.group.name, job.name, inputs.source, inputs.recipe, inputs.suite)),
        read=partial(stored_vote, job),
        corrections=job.group.corrections,
        entries=rules.corrections.get(inputs.source, ()),
        settings=rules.settings,
        recipe=rules.recipe,
        suite=rules.suite,
        job=job,
        sha256=inputs.source,
        vote_stamp=vote.stat().st_mtime_ns if vote.exists() else 0,
    )
