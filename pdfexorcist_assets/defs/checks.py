"""The checks on `tables` that block publication, and the warnings on the readings and on `published`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import dagster as dg

from pdfexorcist_assets.defs import metadata, verdicts
from pdfexorcist_assets.defs.deployment import DISSENT, HISTORY, Deployment
from pdfexorcist_assets.defs.event_log import DocumentEvents
from pdfexorcist_assets.defs.recorder import BATCH_DOCUMENTS
from pdfexorcist_assets.defs.resources import plain_errors, resource_key, resources_of, writer_of
from pdfexorcist_assets.groups import stages
from pdfexorcist_assets.groups.backlog import key_of
from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.survey import survey_all
from pdfexorcist_assets.pipeline.session import Session

LISTED_DOCUMENTS = 100

# The results for each of these documents, which are of one group.
Evaluate = Callable[[Sequence[Job], Session], Iterable[Iterable[dg.AssetCheckResult]]]


def document_checks(deployment: Deployment) -> list[dg.AssetChecksDefinition]:
    def spec(name: str, asset: dg.AssetKey, description: str, **options: Any) -> dg.AssetCheckSpec:
        partitions = deployment.partitions
        return dg.AssetCheckSpec(
            name, asset=asset, description=description, partitions_def=partitions, **options
        )

    def dissent(jobs: Sequence[Job], session: Session) -> Iterator[Iterable[dg.AssetCheckResult]]:
        return (verdicts.dissent_results(deployment, job, stages.agreement(job, session)) for job in jobs)

    def gate(jobs: Sequence[Job], session: Session) -> Iterator[Iterable[dg.AssetCheckResult]]:
        return (verdicts.table_results(deployment, job, stages.judge_stage(job, session)) for job in jobs)

    def history(jobs: Sequence[Job], _: Session) -> Iterator[Iterable[dg.AssetCheckResult]]:
        warnings = history_warnings(jobs[0].group, [job.name for job in jobs])
        return ([verdicts.history_result(deployment, warnings.get(job.name, ()))] for job in jobs)

    differently = "The cells that this engine read differently from the vote."
    alike = "The rows are like those of earlier editions, in number and in kind."
    dissents = [
        spec(DISSENT, k, differently, additional_deps=[deployment.vote]) for k in deployment.readings.values()
    ]
    gates = [
        spec(name, deployment.tables, text, blocking=True) for name, text in verdicts.TABLE_CHECKS.items()
    ]
    return [
        _checks(deployment, "dissent", dissents, dissent),
        _checks(deployment, "gate", gates, gate),
        _checks(deployment, "history", [spec(HISTORY, deployment.published, alike)], history),
    ]


def _checks(
    deployment: Deployment, name: str, specs: list[dg.AssetCheckSpec], evaluate: Evaluate
) -> dg.AssetChecksDefinition:
    @dg.multi_asset_check(
        name=deployment.name(name),
        specs=specs,
        can_subset=True,
        required_resource_keys={resource_key(deployment)},
    )
    def check(context: dg.AssetCheckExecutionContext) -> Iterator[Any]:
        resources = resources_of(deployment, context)
        with plain_errors():
            if context.has_partition_key:
                [results] = evaluate([resources.job(context.partition_key)], resources.session)
                yield from _selected(context, results)
            else:
                yield from _for_every_document(deployment, context, evaluate)

    return check


def _for_every_document(
    deployment: Deployment, context: dg.AssetCheckExecutionContext, evaluate: Evaluate
) -> Iterator[dg.AssetCheckEvaluation]:
    """The Checks tab names no partition. Each document gets its result, and the step yields their sum.

    As evaluations, since Dagster needs a partition to make one of a result.
    """
    writer, session = writer_of(deployment, context), resources_of(deployment, context).session
    known = set(context.instance.get_dynamic_partitions(str(deployment.partitions.name)))
    rows_only = {key.asset_key for key in context.selected_asset_check_keys} == {deployment.published}
    failed: dict[tuple[object, ...], list[tuple[str, dg.AssetCheckResult]]] = defaultdict(list)
    count = 0
    for found in survey_all(deployment.data):
        jobs = [job for job in found.jobs if job.stands and key_of(job) in known and not job.due()]
        jobs = [job for job in jobs if not rows_only or (job.record and job.record.route == "publish")]
        for start in range(0, len(jobs), BATCH_DOCUMENTS):
            some = jobs[start : start + BATCH_DOCUMENTS]
            pairs = zip(some, evaluate(some, session), strict=True)
            batch = [
                DocumentEvents(key_of(job), checks=_selected(context, results)) for job, results in pairs
            ]
            writer.write(batch)
            count += len(batch)
            for key, result in ((events.partition, result) for events in batch for result in events.checks):
                failed[result.asset_key, result.check_name] += [] if result.passed else [(key, result)]
    for check in context.selected_asset_check_keys:
        faults = failed[check.asset_key, check.name]
        rows = [(key, result.description) for key, result in faults[:LISTED_DOCUMENTS]]
        grave = any(result.severity == verdicts.ERROR for _, result in faults)
        yield dg.AssetCheckEvaluation(
            asset_key=check.asset_key,
            check_name=check.name,
            passed=not faults,
            severity=verdicts.ERROR if grave else verdicts.WARN,
            description=f"{count - len(faults):,} of {count:,} documents pass.",
            metadata={"failed": metadata.table({"document": "string", "why": "string"}, rows)}
            if rows
            else {},
        )


def _selected(
    context: dg.AssetCheckExecutionContext, results: Iterable[dg.AssetCheckResult]
) -> list[dg.AssetCheckResult]:
    wanted = {(key.asset_key, key.name) for key in context.selected_asset_check_keys}
    return [result for result in results if (result.asset_key, result.check_name) in wanted]
