"""Show in Dagster what was done outside its runs, as the events that a run of the assets would have left."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

import dagster as dg

from pdfexorcist_assets.defs import updates, verdicts
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.event_log import DocumentEvents, EventWriter, latest_versions
from pdfexorcist_assets.defs.instance import INSTANCE_ERRORS, open_instance
from pdfexorcist_assets.defs.private import AssetPartitionStatus
from pdfexorcist_assets.defs.runs import recording_run
from pdfexorcist_assets.groups.backlog import key_of
from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.groups.links import partition_key
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import vote_key
from pdfexorcist_assets.groups.standing import HELD, standing_of
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.outcomes import Summary, load_summary
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.records import DocumentState

# Events are written when either is reached. Those that a kill loses are found lacking, and recorded again.
BATCH_DOCUMENTS = 100
BATCH_SECONDS = 10


@contextmanager
def recording(deployment: Deployment, session: Session, name: str) -> Iterator["Recorder"]:
    """Into the data folder's own instance, as a run of this name."""
    try:
        with (
            open_instance(deployment.data) as instance,
            Recorder(deployment, instance, session, name) as recorder,
        ):
            yield recorder
    except INSTANCE_ERRORS as error:
        cause = getattr(error, "orig", error)
        raise ExorcistError(f"Dagster cannot record the run: {cause}. Mend that, then run again.") from error


class Recorder(ExitStack):
    def __init__(
        self, deployment: Deployment, instance: dg.DagsterInstance, session: Session, name: str
    ) -> None:
        super().__init__()
        self.deployment, self.instance, self._session, self._name = deployment, instance, session, name
        self._partitions = str(deployment.partitions.name)
        self.known = set(instance.get_dynamic_partitions(self._partitions))
        self.repeats = False  # whether it records a vote that the instance has already
        self._faults: list[str] = []
        self._batch: list[DocumentEvents] = []
        self._leaving: list[str] = []
        self._written = time.monotonic()
        self._published: dict[Group, list[str]] = {}  # until their history is recorded

    def lacks(self, job: Job) -> bool:
        """The instance does not show the document as it is: a run was killed, or it is another instance."""
        key, record = key_of(job), job.record
        if not job.stands:
            return key in self.known
        if record is None or key not in self.known or self._judged.get(key) != job.digest:
            return True
        version = updates.published_version(job, record)
        if self._shown.get(key, None if record.published else version) != version:
            return True
        held = standing_of(record) in HELD
        expected = AssetPartitionStatus.FAILED if held else AssetPartitionStatus.MATERIALIZED
        return self._statuses.get(key) not in (expected, AssetPartitionStatus.IN_PROGRESS)

    def record(self, job: Job, record: DocumentState) -> bool:
        """False if its outcome is not stored, or another process has taken it further and records that."""
        key = key_of(job)
        last = updates.of_published(self.deployment, job, record, had_rows=key in self._shown)
        if not job.stands:
            self._leaving.append(key)
            self._batch += [DocumentEvents(key, [last])] if key in self._shown else []
            return True
        summary = load_summary(job.group, job.name)
        if summary is None or summary.inputs != record.inputs:
            return False
        changed = [updates.of_tables(self.deployment, job, summary), last]
        checks = list(verdicts.table_results(self.deployment, job, summary))
        if self.repeats or not self._has_vote(job, summary):
            changed[:0] = self._reading(job, summary)
            checks[:0] = verdicts.dissent_results(self.deployment, job, summary.agreement)
        self._batch.append(
            DocumentEvents(key, changed, checks, again=key in self.known or key in self._judged)
        )
        if last.failed:
            self.fail(f"{key}: {standing_of(record)}. {' '.join(record.reasons[:1])}")
        else:
            self._published.setdefault(job.group, []).append(job.name)
        if len(self._batch) >= BATCH_DOCUMENTS or time.monotonic() - self._written > BATCH_SECONDS:
            self._flush()
        return True

    def fail(self, reason: str) -> None:
        """The run will end as a failure."""
        self._faults.append(reason)
        assert self._writer

    def finish(self, group: Group) -> Mapping[str, Sequence[str]]:
        """Returns the warnings of `history`, which is checked last since editions come in any order."""
        self._flush()
        names = self._published.pop(group, [])
        warnings = history_warnings(group, names) if names else {}
        for name in names:
            result = verdicts.history_result(self.deployment, warnings.get(name, ()))
            self._batch.append(DocumentEvents(partition_key(group.name, name), checks=[result]))
        self._flush()
        return warnings

    def _has_vote(self, job: Job, summary: Summary) -> bool:
        """As after an edit to a check or a correction. An engine that failed may have been asked again."""
        key, failed = key_of(job), any(engine.failures for engine in summary.agreement)
        if failed or job.again or self._voted.get(key) != vote_key(job):
            return False
        return self._vote_statuses.get(key) == AssetPartitionStatus.MATERIALIZED

    def _reading(self, job: Job, summary: Summary) -> Iterator[updates.AssetUpdate]:
        deployment, error = self.deployment, updates.unread_because(summary)
        yield updates.of_document(deployment, job)
        for engine in deployment.readings:
            yield updates.of_reading(deployment, job, engine, summary, summary.agreement, error)
        yield updates.of_vote(deployment, job, self._session, summary.agreement, error)

    def _flush(self) -> None:
        batch, leaving, self._batch, self._leaving = self._batch, set(self._leaving), [], []
        if new := sorted({events.partition for events in batch} - self.known - leaving):
            self.instance.add_dynamic_partitions(self._partitions, new)
        if batch:
            self._writer.write(batch)
        for key in leaving & self.known:
            self.instance.delete_dynamic_partition(self._partitions, key)
        self.known.update(new)
        self.known -= leaving
        self._written = time.monotonic()

    @cached_property
    def _writer(self) -> EventWriter:
        """Begun with its first event, so that a pass with nothing to do leaves no run."""
        return self.enter_context(recording_run(self.deployment, self.instance, self._name, self._faults))

    @cached_property
    def _judged(self) -> dict[str, str]:
        return latest_versions(self.instance, self.deployment.tables)

    @cached_property
    def _shown(self) -> dict[str, str]:
        return latest_versions(self.instance, self.deployment.published)

    @cached_property
    def _statuses(self) -> Mapping[str, AssetPartitionStatus | None]:
        return self._statuses_of(self.deployment.published)

    @cached_property
    def _voted(self) -> dict[str, str]:
        return latest_versions(self.instance, self.deployment.vote)

    @cached_property
    def _vote_statuses(self) -> Mapping[str, AssetPartitionStatus | None]:
        return self._statuses_of(self.deployment.vote)

    def _statuses_of(self, asset: dg.AssetKey) -> Mapping[str, AssetPartitionStatus | None]:
        return (
            self.instance.get_status_by_partition(asset, list(self.known), self.deployment.partitions) or {}
        )
