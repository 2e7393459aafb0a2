"""Compare an inbox with its records, to find what needs doing. No document is opened but to hash it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pdfexorcist_assets.groups.inputs import Rules, digest, load_rules
from pdfexorcist_assets.groups.links import may_own, partition_key
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.inbox import InboxFile, scan
from pdfexorcist_assets.store.places import Group, known_groups
from pdfexorcist_assets.store.published import intact
from pdfexorcist_assets.store.records import DocumentState, Inputs, load_records


@dataclass(frozen=True, slots=True)
class Job:
    """One document as it stood when its group was looked at."""

    group: Group
    name: str
    rules: Rules
    file: InboxFile | None  # None if it has left the inbox
    record: DocumentState | None = None  # None if it is new
    duplicate_of: str | None = None
    renamed_to: str | None = None  # the other name under which its last edition now lies in the inbox
    renamed_from: str | None = None  # the document that has this edition's rows published

    @property
    def superseded(self) -> bool:
        """Its published rows belong to another name now."""
        return bool(self.renamed_to and self.record and self.record.published)

    @property
    def inputs(self) -> Inputs:
        return self.rules.inputs(self.file.sha256 if self.file else "")

    @property
    def digest(self) -> str:
        return digest(repr(self.inputs).encode())

    @property
    def stands(self) -> bool:
        """It is in the inbox, and is no copy of another document."""
        return self.file is not None and self.duplicate_of is None

    @property
    def again(self) -> bool:
        """It met trouble that may have passed, such as a dead engine or a lacking password."""
        return self.stands and self.record is not None and (self.record.retry or self.record.unreadable)

    def due(self) -> bool:
        """Something that it depends on has changed since its record was made."""
        record = self.record
        if self.file and not self.file.settled:
            return False
        if record is None or self.superseded or not intact(self.group, record):
            return True
        if self.file is None or record.route == "removed":
            return (self.file is None) != (record.route == "removed")
        return record.inputs != self.inputs or record.duplicate_of != self.duplicate_of


def plan(group: Group, *, settle_seconds: float = 0, remember: bool = True) -> list[Job]:
    """A job for every document that is in the inbox or ever was. Raises if the group's rules are bad."""
    require_known_format(group.data)
    rules = load_rules(group)
    files = scan(group, settle_seconds=settle_seconds, remember=remember, limits=rules.settings.limits)
    records = load_records(group)
    originals = _originals(files, records)
    # An inbox that is not there at all is more likely an unmounted disk than a wish to withdraw everything.
    removed = {name for name, record in records.items() if record.route == "removed"}
    names = {*files, *records} if group.inbox.is_dir() else removed
    renamed = {
        name: originals[last]
        for name, record in records.items()
        if originals.get(last := (record.published or record.inputs).source, name) != name
    }
    forerunners = {new: old for old, new in renamed.items() if records[old].published}
    jobs = []
    for name in sorted(names):
        file, record = files.get(name), records.get(name)
        original = originals.get(file.sha256, name) if file else name
        duplicate_of = original if original != name else None
        jobs.append(
            Job(group, name, rules, file, record, duplicate_of, renamed.get(name), forerunners.get(name))
        )
    return jobs


def in_turns(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Batches, in which a file's new name comes before its old one and so can take over its rows."""
    left = {job.name: job for job in jobs}
    while left:
        ready = [job for job in left.values() if not (job.superseded and job.renamed_to in left)]
        # Where files have swapped their names, one has to go first.
        yield [left.pop(job.name) for job in ready or [next(iter(left.values()))]]


def find_job(group: Group, name: str) -> Job:
    for job in plan(group):
        if job.name == name:
            return job
    raise UsageError(f"{group.inbox} has no file {name!r}.")


def find_partition(data: Path, key: str) -> Job:
    for group in known_groups(data):
        for job in plan(group) if may_own(group.name, key) else ():
            if partition_key(group.name, job.name) == key:
                return job
    raise UsageError(f"No inbox in {data} has the document {key!r}. A partition is named group/file.")


def _originals(files: Mapping[str, InboxFile], records: Mapping[str, DocumentState]) -> dict[str, str]:
    """The name to publish each hash under: the published one, else the shortest, as copies get longer."""
    alike = defaultdict(list)
    for file in files.values():
        if file.sha256:
            record = records.get(file.name)
            published = bool(record and record.published and record.published.source == file.sha256)
            alike[file.sha256].append((not published, len(file.name), file.name))
    return {sha256: min(names)[2] for sha256, names in alike.items()}
