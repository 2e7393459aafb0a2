"""What is due in all groups, by partition key, and when to ask for it again."""

from collections.abc import Collection, Iterable, Mapping

from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.links import partition_key
from pdfexorcist_assets.groups.plan import Job, in_turns
from pdfexorcist_assets.groups.survey import GroupSurvey

RETRY_SECONDS = (20, 120, 600)  # after each request that left a document due; then it waits for the sweep

# For each key: what was asked for, how many times, and when last.
Requests = dict[str, tuple[str, int, float]]


def backlog(groups: Iterable[GroupSurvey]) -> list[Job]:
    """What can run now. A renamed file's old name waits until the new one has taken over its rows."""
    ready = []
    for found in groups:
        # A file that has not settled may yet turn out to be a missing one under another name.
        arriving = any(job.file and not job.file.settled for job in found.jobs)
        ready += [job for job in next(in_turns(found.due), ()) if job.file or not arriving]
    return ready


def key_of(job: Job) -> str:
    return partition_key(job.group.name, job.name)


def reasons(jobs: Iterable[Job]) -> dict[str, str]:
    """By key, a digest of why each is asked for."""
    return {
        key_of(job): digest(
            repr((job.digest, job.file and job.file.stamp, job.duplicate_of, job.record)).encode()
        )
        for job in jobs
    }


def to_request(
    due: Mapping[str, str], asked: Requests, busy: Collection[str], now: float, room: int
) -> tuple[list[str], Requests]:
    """The keys to run now, and what to remember. A run that dies or cannot finish is repeated a few times."""
    wanted: list[str] = []
    remembered: Requests = {}
    for key, reason in due.items():
        last = asked.get(key)
        _, times, when = last if last and last[0] == reason else (reason, 0, 0.0)
        ripe = not times or (times <= len(RETRY_SECONDS) and now - when >= RETRY_SECONDS[times - 1])
        if ripe and key not in busy and len(wanted) < room:
            wanted.append(key)
            times, when = times + 1, now
        if times:
            remembered[key] = (reason, times, when)
    return wanted, remembered
