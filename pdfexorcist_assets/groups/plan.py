"""Compare an inbox with its records, to find what needs doing. No document is opened but to hash it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pdfexorcist_assets.groups.inputs import Rules, digest, load_rules
from pdfexorcist_assets.groups.links import may_own, partition_key
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.inbox import InboxFile, scan
from pdfexorcist_assets.store.places import Group, list_groups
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
    superseded: bool = False  # the edition that it has published now lies in the inbox under another name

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
    names = {*files, *records} if group.inbox.is_dir() else set()
    jobs = []
    for name in sorted(names):
        file, record = files.get(name), records.get(name)
        original = originals.get(file.sha256, name) if file else name
        published = record.published.source if record and record.published else ""
        duplicate_of = original if original != name else None
        jobs.append(
            Job(group, name, rules, file, record, duplicate_of, originals.get(published, name) != name)
        )
    return jobs


def find_job(group: Group, name: str) -> Job:
    for job in plan(group):
        if job.name == name:
            return job
    raise UsageError(f"{group.inbox} has no file {name!r}.")


def find_partition(data: Path, key: str) -> Job:
    for group in list_groups(data):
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
