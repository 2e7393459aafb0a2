"""Write the events of many documents to Dagster's event log at once.

One by one, each event opens the database and compiles its SQL anew, which costs more than reading a page
does. The rows are those that Dagster itself would write.
"""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import dagster as dg
import sqlalchemy

from pdfexorcist_assets.defs import private
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.private import CheckTarget
from pdfexorcist_assets.defs.updates import AssetUpdate

Kind = dg.DagsterEventType
Targets = dict[tuple[dg.AssetKey, str], CheckTarget]  # the latest materialization of a partition
Versions = dict[tuple[dg.AssetKey, str], str]
KEYS_A_QUERY = 500
NO_RUN = ""


@dataclass(frozen=True, slots=True)
class DocumentEvents:
    partition: str
    updates: Sequence[AssetUpdate] = ()  # parents first
    checks: Sequence[dg.AssetCheckResult] = ()
    # An earlier run may have failed on it. The UI goes on saying so until another one plans it.
    again: bool = False


@dataclass(frozen=True)
class EventWriter:
    deployment: Deployment
    instance: dg.DagsterInstance
    run_id: str
    job_name: str
    step_key: str | None

    def write(self, documents: Sequence[DocumentEvents]) -> None:
        """A stage at a time, since an event names those that it rests on by their place in the log."""
        targets, versions = self._earlier(documents)
        versions |= {(u.asset, d.partition): u.version for d in documents for u in d.updates if u.version}
        with _storing(self.instance) as store:
            store([self.attempt(u.asset, d.partition) for d in documents if d.again for u in d.updates])
            for stage in zip_longest(*(document.updates for document in documents)):
                pairs = [(d.partition, update) for d, update in zip(documents, stage, strict=True) if update]
                entries = [self._update(key, update, versions, targets) for key, update in pairs]
                for (key, update), entry, number in zip(pairs, entries, store(entries), strict=True):
                    if update.version:
                        targets[update.asset, key] = CheckTarget(
                            storage_id=number, run_id=entry.run_id, timestamp=entry.timestamp
                        )
            store([self.attempt(u.asset, d.partition) for d in documents for u in d.updates if u.failed])
            store([self._check(d.partition, result, targets) for d in documents for result in d.checks])

    def attempt(self, asset: dg.AssetKey, partition: str) -> dg.EventLogEntry:
        """A partition shows as failed if a failed run planned it after its last materialization."""
        planned = private.AssetMaterializationPlannedData(asset, partition)
        return self.entry(Kind.ASSET_MATERIALIZATION_PLANNED, planned, level=logging.DEBUG)

    def entry(
        self, kind: Kind, content: Any = None, message: str | None = None, level: int = logging.INFO
    ) -> dg.EventLogEntry:
        step = None if kind == Kind.RUN_START else self.step_key
        event = dg.DagsterEvent(
            kind.value, self.job_name, message=message, event_specific_data=content, step_key=step
        )
        return dg.EventLogEntry(None, level, "", self.run_id, time.time(), step, self.job_name, event)

    def _update(
        self, key: str, update: AssetUpdate, versions: Versions, targets: Targets
    ) -> dg.EventLogEntry:
        asset, shown = update.asset, update.metadata
        if update.version is None:
            observation = dg.AssetObservation(asset, partition=key, metadata=shown)
            return self.entry(Kind.ASSET_OBSERVATION, private.AssetObservationData(observation), key)
        tags = {
            private.DATA_VERSION_TAG: update.version,
            private.DATA_VERSION_IS_USER_PROVIDED_TAG: "true",
            private.CODE_VERSION_TAG: self.deployment.code_versions[asset],
        }
        for parent in self.deployment.parents[asset]:
            target = targets.get((parent, key))
            pointer = str(target.storage_id) if target else private.NULL_EVENT_POINTER
            tags[private.get_input_data_version_tag(parent)] = versions.get((parent, key), "unknown")
            tags[private.get_input_event_pointer_tag(parent)] = pointer
        materialization = dg.AssetMaterialization(asset, partition=key, metadata=shown, tags=tags)
        content = private.StepMaterializationData(materialization)
        # In no run, since the UI warns of a failed run only if it is not that of the materialization.
        writer = replace(self, run_id=NO_RUN, job_name=NO_RUN, step_key=None) if update.failed else self
        return writer.entry(Kind.ASSET_MATERIALIZATION, content, key)

    def _check(self, key: str, result: dg.AssetCheckResult, targets: Targets) -> dg.EventLogEntry:
        assert result.asset_key
        blocking = result.asset_key == self.deployment.tables
        content = evaluation(result, targets.get((result.asset_key, key)), key, blocking)
        return self.entry(Kind.ASSET_CHECK_EVALUATION, content, key)

    def _earlier(self, documents: Iterable[DocumentEvents]) -> tuple[Targets, Versions]:
        """Of the materializations that the events rest on, where those are not among them."""
        wanted: dict[dg.AssetKey, list[str]] = {}
        for document in documents:
            needed = {result.asset_key for result in document.checks if result.asset_key}
            needed.update(*(self.deployment.parents[update.asset] for update in document.updates))
            for asset in needed - {update.asset for update in document.updates}:
                wanted.setdefault(asset, []).append(document.partition)
        log = self.instance.event_log_storage
        targets: Targets = {}
        versions: Versions = {}
        for asset, keys in wanted.items():
            for start in range(0, len(keys), KEYS_A_QUERY):
                some = set(keys[start : start + KEYS_A_QUERY])
                latest = log.get_latest_storage_id_by_partition(asset, Kind.ASSET_MATERIALIZATION, some)
                found = log.get_asset_event_summary_records(
                    Kind.ASSET_MATERIALIZATION, asset, storage_ids=list(latest.values())
                )
                targets |= {(asset, str(e.partition)): target_of(e) for e in found}
                versions |= {
                    (asset, k): v for k, v in latest_versions(self.instance, asset, list(some)).items()
                }
        return targets, versions


def latest_versions(
    instance: dg.DagsterInstance, asset: dg.AssetKey, keys: Sequence[str] | None = None
) -> dict[str, str]:
    """The data version of each partition that has ever been materialized."""
    kind = Kind.ASSET_MATERIALIZATION
    found = instance.event_log_storage.get_latest_tags_by_partition(
        asset, kind, [private.DATA_VERSION_TAG], keys
    )
    return {key: tags[private.DATA_VERSION_TAG] for key, tags in found.items()}


def target_of(event: Any) -> CheckTarget:
    return CheckTarget(storage_id=event.storage_id, run_id=event.run_id, timestamp=event.timestamp)


def evaluation(
    result: dg.AssetCheckResult, target: CheckTarget | None, key: str | None = None, blocking: bool = False
) -> dg.AssetCheckEvaluation:
    assert result.asset_key and result.check_name
    return dg.AssetCheckEvaluation(
        result.asset_key,
        result.check_name,
        result.passed,
        result.metadata,
        target_materialization_data=target,
        severity=result.severity,
        description=result.description,
        blocking=blocking,
        partition=key,
    )


@dataclass
class _SqlBatch:
    """Calls the storage's private methods for what it keeps beside the events."""

    log: private.SqlEventLogStorage
    connection: sqlalchemy.Connection
    rows: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # by run
    latest: dict[tuple[str, str], tuple[dg.EventLogEntry, int]] = field(default_factory=dict)

    def __call__(self, entries: Sequence[dg.EventLogEntry]) -> list[int]:
        if not entries:
            return []
        table, rows = private.SqlEventLogStorageTable, [self.log._event_to_row(entry) for entry in entries]
        insert = table.insert().returning(table.c.id, sort_by_parameter_order=True)
        numbers = list(self.connection.execute(insert, rows).scalars())
        tags, checks = [], []
        for entry, row, number in zip(entries, rows, numbers, strict=True):
            self.rows.setdefault(entry.run_id, []).append(row)
            if row["dagster_event_type"] == Kind.ASSET_CHECK_EVALUATION.value:
                checks.append(_execution(entry, row, number))
                continue
            self.latest[row["asset_key"], row["dagster_event_type"]] = entry, number
            place = {"event_id": number, "asset_key": row["asset_key"], "event_timestamp": row["timestamp"]}
            tags += [place | {"key": k, "value": v} for k, v in self.log._tags_for_asset_event(entry).items()]
        for table, values in (
            (private.AssetEventTagsTable, tags),
            (private.AssetCheckExecutionsTable, checks),
        ):
            if values:
                self.connection.execute(table.insert(), values)
        return numbers

    def finish(self) -> None:
        for entry, number in sorted(self.latest.values(), key=lambda pair: pair[1]):
            self.log._store_asset_event(self.connection, entry, number)


def _execution(entry: dg.EventLogEntry, row: Mapping[str, Any], number: int) -> dict[str, Any]:
    check = entry.get_dagster_event().asset_check_evaluation_data
    target = check.target_materialization_data
    return {
        "asset_key": check.asset_key.to_string(),
        "check_name": check.check_name,
        "partition": check.partition,
        "run_id": entry.run_id,
        "execution_status": "SUCCEEDED" if check.passed else "FAILED",
        "evaluation_event": row["event"],
        "evaluation_event_timestamp": row["timestamp"],
        "evaluation_event_storage_id": number,
        "materialization_event_storage_id": target.storage_id if target else None,
    }


@contextmanager
def _storing(instance: dg.DagsterInstance) -> Iterator[Any]:
    """Yields a function that stores entries and returns their ids."""
    log = instance.event_log_storage
    log = getattr(getattr(log, "_storage", None), "event_log_storage", log)  # where one storage has it all
    if isinstance(log, private.SqlEventLogStorage):
        batch = None
        with log.index_transaction() as connection:
            if connection.dialect.insert_executemany_returning_sort_by_parameter_order:
                batch = _SqlBatch(log, connection)
                yield batch
                batch.finish()
        # SQLite has a second copy, in a file for each run.
        for run_id, rows in batch.rows.items() if batch and log.is_run_sharded else ():
            with log.run_connection(run_id) as connection:
                connection.execute(private.SqlEventLogStorageTable.insert(), rows)
        if batch:
            return
    yield lambda entries: [_store_one(instance, entry) for entry in entries]


def _store_one(instance: dg.DagsterInstance, entry: dg.EventLogEntry) -> int:
    """For MySQL, and storages that are not SQL. Only a materialization's id is ever used."""
    instance.handle_new_event(entry)
    if not (made := entry.asset_materialization):
        return 0
    wanted = dg.AssetRecordsFilter(made.asset_key, asset_partitions=[str(made.partition)])
    return instance.fetch_materializations(wanted, limit=1).records[0].storage_id
