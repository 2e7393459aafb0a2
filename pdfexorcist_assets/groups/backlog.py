"""What is due in all groups, by partition key, and when to ask for it again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.links import partition_key
from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import list_groups

SETTLE_SECONDS = 5  # a file must have lain this long, lest it is still being copied
RETRY_SECONDS = (20, 120, 600)  # after each request that left a document due; then it waits for the sweep

# For each key: what was asked for, how many times, and when last.
Requests = dict[str, tuple[str, int, float]]


@dataclass
class Backlog:
    due: dict[str, str] = field(default_factory=dict)  # with a digest of the reason
    retries: list[str] = field(default_factory=list)  # read while an engine failed
    gone: set[str] = field(default_factory=set)  # removed or duplicate, with nothing left to do
    errors: list[str] = field(default_factory=list)


def backlog(data: Path, known: Collection[str]) -> Backlog:
    """`known` are the keys that the caller has seen: any other document is due, if only to be shown."""
    found = Backlog()
    for group in list_groups(data):
        try:
            jobs = plan(group, settle_seconds=SETTLE_SECONDS)
        except (ExorcistError, OSError) as error:
            found.errors.append(str(error))
            continue
        for job in sorted(jobs, key=lambda job: job.stands and not job.superseded):
            key = partition_key(group.name, job.name)
            if job.file and not job.file.settled:
                continue
            if job.due() or (job.stands and key not in known):
                stamp = job.file.stamp if job.file else None
                found.due[key] = digest(repr((job.digest, stamp, job.duplicate_of, job.record)).encode())
            elif not job.stands:
                found.gone.add(key)
            elif job.record and job.record.retry:
                found.retries.append(key)
    return found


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
