"""Show in Dagster what `exorcist run` did, as the events that a run of the assets would have left."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import dagster as dg

from pdfexorcist_assets.defs import keys, metadata, verdicts
from pdfexorcist_assets.groups.links import partition_key
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.outcomes import load_summary
from pdfexorcist_assets.store.records import Record

PARTITIONS = str(keys.DOCUMENTS.name)


class Recorder:
    def __init__(self, instance: dg.DagsterInstance, session: Session) -> None:
        self._instance, self._session = instance, session
        self._known = set(instance.get_dynamic_partitions(PARTITIONS))

    def lacks(self, job: Job) -> bool:
        """The instance does not show the document as it is: a run was killed, or it is another instance."""
        key = partition_key(job.group.name, job.name)
        if not job.stands:
            return key in self._known
        return key not in self._known or self._judged.get(key) != job.digest

    def add_partitions(self, jobs: Sequence[Job]) -> None:
        wanted = (partition_key(job.group.name, job.name) for job in jobs if job.stands)
        if new := [key for key in wanted if key not in self._known]:
            self._instance.add_dynamic_partitions(PARTITIONS, new)
            self._known.update(new)

    def record(self, job: Job, record: Record) -> None:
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
        self._evaluate(key, verdicts.dissent_results(job, summary.agreement))
        self._materialize(keys.TABLES, key, metadata.of_tables(job, summary), {keys.INPUTS_TAG: job.digest})
        self._evaluate(key, verdicts.table_results(job, summary))
        if record.route == "publish":
            self._materialize(keys.PUBLISHED, key, metadata.of_published(job, record))

    @cached_property
    def _judged(self) -> dict[str, str]:
        tags = self._instance.event_log_storage.get_latest_tags_by_partition(
            keys.TABLES, dg.DagsterEventType.ASSET_MATERIALIZATION, [keys.INPUTS_TAG]
        )
        return {key: found[keys.INPUTS_TAG] for key, found in tags.items()}

    def _materialize(
        self, asset: dg.AssetKey, key: str, shown: metadata.Metadata, tags: dict[str, str] | None = None
    ) -> None:
        event = dg.AssetMaterialization(asset, partition=key, metadata=shown, tags=tags)
        self._instance.report_runless_asset_event(event)

    def _evaluate(self, key: str, results: Iterable[dg.AssetCheckResult]) -> None:
        for result in results:
            assert result.asset_key and result.check_name
            self._instance.report_runless_asset_event(
                dg.AssetCheckEvaluation(
                    result.asset_key,
                    result.check_name,
                    result.passed,
                    result.metadata,
                    severity=result.severity,
                    description=result.description,
                    blocking=result.asset_key == keys.TABLES
                    and result.check_name not in verdicts.WARNING_CHECKS,
                    partition=key,
                )
            )
