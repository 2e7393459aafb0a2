"""document → reading/<engine> → vote → tables → published, with one partition for each document.

The steps pass no values: each finds its input in the data folder, under a digest of all that it depends on.
"""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from pdfexorcist_assets.defs import keys, metadata
from pdfexorcist_assets.defs.resources import RunResources, plain_errors
from pdfexorcist_assets.groups import publication, stages
from pdfexorcist_assets.model.errors import UnreadableError

COMMON: dict[str, Any] = {"partitions_def": keys.DOCUMENTS, "group_name": "exorcist"}


@dg.asset(key=keys.DOCUMENT, output_required=False, **COMMON)
def document(
    context: dg.AssetExecutionContext, documents: dg.ResourceParam[RunResources]
) -> Iterator[dg.MaterializeResult]:
    """A file in a group's inbox."""
    with plain_errors():
        job = documents.job(context.partition_key)
        if job.stands:
            yield dg.MaterializeResult(metadata=metadata.of_document(job))
        else:
            context.log.info(publication.set_aside(job).reasons[0])


def reading(engine: str, key: dg.AssetKey) -> dg.AssetsDefinition:
    @dg.asset(key=key, deps=[keys.DOCUMENT], description=f"What {engine} reads, and where.", **COMMON)
    def read(
        context: dg.AssetExecutionContext, documents: dg.ResourceParam[RunResources]
    ) -> dg.MaterializeResult:
        # A step that raised would stop the vote, so a failure is reported as a value.
        with plain_errors():
            job = documents.job(context.partition_key)
            try:
                summary = stages.read_stage(job, documents.session, engine)
            except UnreadableError as error:
                return dg.MaterializeResult(metadata={"error": str(error)})
            if summary:
                return dg.MaterializeResult(metadata=metadata.of_reading(summary))
            ballots = {entry.engine: entry for entry in stages.agreement(job, documents.session)}
            return dg.MaterializeResult(metadata=metadata.of_ballots(ballots.get(engine)))

    return read


def vote(readings: list[dg.AssetKey]) -> dg.AssetsDefinition:
    @dg.asset(key=keys.VOTE, deps=readings, **COMMON)
    def count(
        context: dg.AssetExecutionContext, documents: dg.ResourceParam[RunResources]
    ) -> dg.MaterializeResult:
        """Each cell's characters and place, by the majority of the engines, with every ballot.

        [Which engine dissented, and where](/assets/vote?view=partitions)
        """
        with plain_errors():
            job = documents.job(context.partition_key)
            agreement = stages.agreement(job, documents.session, again=job.again)
            return dg.MaterializeResult(metadata=metadata.of_vote(job, documents.session, agreement))

    return count


@dg.asset(key=keys.TABLES, deps=[keys.VOTE], **COMMON)
def tables(
    context: dg.AssetExecutionContext, documents: dg.ResourceParam[RunResources]
) -> dg.MaterializeResult:
    """The corrected, typed and checked tables, and the route that they take."""
    with plain_errors():
        job = documents.job(context.partition_key)
        summary = stages.judge_stage(job, documents.session)
        # A failed check keeps `published` from running, so the hold must be recorded here.
        if summary.verdict.route != "publish":
            publication.hold(job, summary)
    return dg.MaterializeResult(
        metadata=metadata.of_tables(job, summary), data_version=dg.DataVersion(job.digest)
    )


@dg.asset(key=keys.PUBLISHED, deps=[keys.TABLES], kinds={"parquet", "duckdb"}, **COMMON)
def published(
    context: dg.AssetExecutionContext, documents: dg.ResourceParam[RunResources]
) -> dg.MaterializeResult:
    """Rows in Parquet and in the warehouse. It refuses a document without a passing verdict."""
    with plain_errors():
        job = documents.job(context.partition_key)
        record = publication.publish(job)
    return dg.MaterializeResult(
        metadata=metadata.of_published(job, record), data_version=dg.DataVersion(job.digest)
    )


def all_assets() -> list[dg.AssetsDefinition]:
    readings = keys.readings()
    each = [reading(engine, key) for engine, key in readings.items()]
    return [document, *each, vote(list(readings.values())), tables, published]
