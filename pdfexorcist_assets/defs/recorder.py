"""Show in Dagster what `exorcist run` did, as the events that a run of the assets would have left."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData as Target,
)

from pdfexorcist_assets.defs import keys, metadata, verdicts
from pdfexorcist_assets.defs.instance import INSTANCE_ERRORS, open_instance
from pdfexorcist_assets.defs.runs import Pass, one_pass
from pdfexorcist_assets.groups.links import partition_key
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.outcomes import load_summary
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.records import DocumentState

PARTITIONS = str(keys.DOCUMENTS.name)
# On `tables` and `published` it is a digest of what was judged, which tells what an instance has not seen.
VERSION_TAG = "dagster/data_version"


@contextmanager
def recording(data: Path, session: Session) -> Iterator["Recorder"]:
    try:
        with open_instance(data, bulk=True) as instance, ExitStack() as stack:
            yield Recorder(instance, data, session, stack)
    except INSTANCE_ERRORS as error:
        cause = getattr(error, "orig", error)
        raise ExorcistError(f"Dagster cannot record the run: {cause}. Mend that, then run again.") from error


class Recorder:
    def __init__(self, instance: dg.DagsterInstance, data: Path, session: Session, stack: ExitStack) -> None:
        self._instance, self._data, self._session, self._stack = instance, data, session, stack
        self._known = set(instance.get_dynamic_partitions(PARTITIONS))
        self._published: dict[str, dict[dg.AssetKey, Target]] = {}  # until their history is recorded

    def lacks(self, job: Job) -> bool:
        """The instance does not show the document as it is: a run was killed, or it is another instance."""
        key = partition_key(job.group.name, job.name)
        if not job.stands:
            return key in self._known
        last = keys.PUBLISHED if job.record and job.record.route == "publish" else keys.TABLES
        return key not in self._known or self._shown[last].get(key) != {VERSION_TAG: job.digest}

    def add_partitions(self, jobs: Sequence[Job]) -> None:
        wanted = (partition_key(job.group.name, job.name) for job in jobs if job.stands)
        if new := [key for key in wanted if key not in self._known]:
            self._instance.add_dynamic_partitions(PARTITIONS, new)
            self._known.update(new)

    def record_history(self, group: Group, name: str, warnings: Sequence[str]) -> None:
        """After the whole pass, since the editions before it may have been published after it."""
        key = partition_key(group.name, name)
        if key in self._published:
            self._evaluate(key, [verdicts.history_result(warnings)], self._published.pop(key))

    def record(self, job: Job, record: DocumentState) -> None:
        key = partition_key(job.group.name, job.name)
        if not job.stands:
            self._instance.delete_dynamic_partition(PARTITIONS, key)
            return
        summary = load_summary(job.group, job.name)
        if summary is None or summary.inputs != record.inputs:
            return  # another process has taken the document further, and records that
        self.add_partitions([job])
        ballots = {entry.engine: entry for entry in summary.agreement}
        self._materialize(keys.DOCUMENT, key, metadata.of_document(job))
        for engine, asset in keys.readings().items():
            self._materialize(asset, key, metadata.of_ballots(ballots.get(engine)))
        self._materialize(keys.VOTE, key, metadata.of_vote(job, self._session, summary.agreement))
        tags = {VERSION_TAG: job.digest}
        self._materialize(keys.TABLES, key, metadata.of_tables(job, summary), tags)
        if record.route == "publish":
            self._materialize(keys.PUBLISHED, key, metadata.of_published(job, record), tags)
        targets = self._targets(key, [*keys.readings().values(), keys.TABLES, keys.PUBLISHED])
        self._evaluate(key, verdicts.dissent_results(job, summary.agreement), targets)
        self._evaluate(key, verdicts.table_results(job, summary), targets)
        if record.route == "publish":
            self._published[key] = targets

    @cached_property
    def _pass(self) -> Pass:
        """Begun with its first event, so that a pass with nothing to do leaves no run."""
        return self._stack.enter_context(one_pass(self._instance, self._data))

    @cached_property
    def _shown(self) -> dict[dg.AssetKey, Mapping[str, Mapping[str, str]]]:
        latest_tags = self._instance.event_log_storage.get_latest_tags_by_partition
        return {
            asset: latest_tags(asset, dg.DagsterEventType.ASSET_MATERIALIZATION, [VERSION_TAG])
            for asset in (keys.TABLES, keys.PUBLISHED)
        }

    def _materialize(
        self, asset: dg.AssetKey, key: str, shown: metadata.Metadata, tags: dict[str, str] | None = None
    ) -> None:
        event = dg.AssetMaterialization(asset, partition=key, metadata=shown, tags=tags)
        self._pass.report(event)

    def _targets(self, key: str, assets: list[dg.AssetKey]) -> dict[dg.AssetKey, Target]:
        """The materializations just reported. The UI takes a check that names none as not yet run."""
        found = self._instance.get_asset_records(assets)
        latest = {
            record.asset_entry.asset_key: record.asset_entry.last_materialization_record for record in found
        }
        return {
            asset: Target(storage_id=event.storage_id, run_id=event.run_id, timestamp=event.timestamp)
            for asset, event in latest.items()
            if event and event.partition_key == key
        }

    def _evaluate(
        self, key: str, results: Iterable[dg.AssetCheckResult], targets: Mapping[dg.AssetKey, Target]
    ) -> None:
        for result in results:
            assert result.asset_key and result.check_name
            self._pass.report(
                dg.AssetCheckEvaluation(
                    result.asset_key,
                    result.check_name,
                    result.passed,
                    result.metadata,
                    target_materialization_data=targets.get(result.asset_key),
                    severity=result.severity,
                    description=result.description,
                    blocking=result.asset_key == keys.TABLES,
                    partition=key,
                )
            )
