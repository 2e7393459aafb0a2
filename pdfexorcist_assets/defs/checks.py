"""The checks on `tables` that block publication, and the warnings on the readings and on `published`."""

from collections.abc import Iterator

import dagster as dg

from pdfexorcist_assets.defs import keys, verdicts
from pdfexorcist_assets.defs.resources import RunResources, plain_errors
from pdfexorcist_assets.groups import stages
from pdfexorcist_assets.groups.history import history_warnings


def dissent() -> dg.AssetChecksDefinition:
    specs = [
        dg.AssetCheckSpec(
            keys.DISSENT,
            asset=key,
            additional_deps=[keys.VOTE],
            partitions_def=keys.DOCUMENTS,
            description="The cells that this engine read differently from the vote.",
        )
        for key in keys.readings().values()
    ]

    @dg.multi_asset_check(name="dissent", specs=specs, can_subset=True, required_resource_keys={"documents"})
    def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        documents: RunResources = context.resources.documents
        with plain_errors():
            job = documents.job(context.partition_key)
            agreement = stages.agreement(job, documents.session)
        yield from _selected(context, verdicts.dissent_results(job, agreement))

    return check


def gate() -> dg.AssetChecksDefinition:
    specs = [
        dg.AssetCheckSpec(
            name,
            asset=keys.TABLES,
            blocking=True,
            partitions_def=keys.DOCUMENTS,
            description=description,
        )
        for name, description in verdicts.TABLE_CHECKS.items()
    ]

    @dg.multi_asset_check(name="gate", specs=specs, can_subset=True, required_resource_keys={"documents"})
    def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        documents: RunResources = context.resources.documents
        with plain_errors():
            job = documents.job(context.partition_key)
            summary = stages.judge_stage(job, documents.session)
        yield from _selected(context, verdicts.table_results(job, summary))

    return check


def history() -> dg.AssetChecksDefinition:
    spec = dg.AssetCheckSpec(
        keys.HISTORY,
        asset=keys.PUBLISHED,
        partitions_def=keys.DOCUMENTS,
        description="The rows are like those of earlier editions, in number and in kind.",
    )

    @dg.multi_asset_check(name="history", specs=[spec], required_resource_keys={"documents"})
    def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        with plain_errors():
            job = context.resources.documents.job(context.partition_key)
        yield verdicts.history_result(history_warnings(job.group, [job.name]).get(job.name, ()))

    return check


def _selected(
    context: dg.AssetCheckExecutionContext, results: Iterator[dg.AssetCheckResult]
) -> Iterator[dg.AssetCheckResult]:
    wanted = {(key.asset_key, key.name) for key in context.selected_asset_check_keys}
    return (result for result in results if (result.asset_key, result.check_name) in wanted)
