"""When a group's last published edition came, and whether the next is overdue."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pdfexorcist_assets.groups.survey import GroupSurvey

GRACE_SHARE = 0.2  # of the period: a monthly report that comes a few days late is no news


@dataclass(frozen=True, slots=True)
class Freshness:
    edition: str | None  # the published file that was modified last
    since: datetime | None  # its time; with no such file, the recipe's
    period: timedelta | None

    @property
    def deadline(self) -> datetime | None:
        return self.since + self.period * (1 + GRACE_SHARE) if self.since and self.period else None

    @property
    def overdue(self) -> bool:
        return self.deadline is not None and datetime.now(UTC) > self.deadline

    def describe(self) -> str:
        last = "No edition is published."
        if self.edition:
            last = f"The last published edition is {self.edition}, of {self.since:%Y-%m-%d %H:%M} UTC."
        if self.deadline is None:
            return f"{last} The recipe does not say how often one is expected."
        return f"{last} The next {'was' if self.overdue else 'is'} due by {self.deadline:%Y-%m-%d %H:%M} UTC."


def freshness(found: GroupSurvey) -> Freshness:
    """Files' own times are used, so that a rerun, a rename or a withdrawal never passes for an edition."""
    period = found.recipe.period if found.recipe else None
    times = [
        (job.file.stamp[1] / 1e9, job.name)
        for job in found.jobs
        if job.file
        and job.record
        and job.record.published
        and job.record.published.source == job.file.sha256  # not a newer file that is held, or waits
    ]
    times += _replaced(found)
    if times:
        seconds, name = max(times)
        return Freshness(name, datetime.fromtimestamp(seconds, UTC), period)
    written = datetime.fromtimestamp(found.group.recipe.stat().st_mtime, UTC) if period else None
    return Freshness(None, written, period)


def _replaced(found: GroupSurvey) -> list[tuple[float, str]]:
    """Where the file of published rows is no longer there to ask, the time at which they were published."""
    group, times = found.group, []
    for job in found.jobs:
        published = job.record.published if job.record else None
        if published and published.rows and not (job.file and job.file.sha256 == published.source):
            path = group.published.parent / group.table_file(published.rows[0][0], job.name)
            times += [(path.stat().st_mtime, job.name)] if path.exists() else []
    return times
