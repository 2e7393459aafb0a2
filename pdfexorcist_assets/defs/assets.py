"""document → reading/<engine> → vote → tables → published, with one partition for each document.

The steps pass no values: each finds its input in the data folder, under a digest of all that it depends on.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import dagster as dg

from pdfexorcist_assets.defs import table_assets, updates
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.event_log import DocumentEvents, latest_versions
from pdfexorcist_assets.defs.resources import plain_errors, resource_key, resources_of, writer_of
from pdfexorcist_assets.defs.updates import AssetUpdate
from pdfexorcist_assets.groups import publication, stages
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.survey import survey
from pdfexorcist_assets.model.errors import ExorcistError, UnreadableError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store import mirror
from pdfexorcist_assets.store.outcomes import load_summary
from pdfexorcist_assets.store.records import DocumentState


@dataclass(frozen=True)
class AssetStep:
    deployment: Deployment
    context: dg.AssetExecutionContext
    job: Job
    session: Session

    def show_unpublished(self, record: DocumentState) -> None:
        """The step of `published` will not run, so this one says what has become of the rows."""
        deployment, key = self.deployment, self.context.partition_key
        had_rows = bool(latest_versions(self.context.instance, deployment.published, [key]))
        update = updates.of_published(deployment, self.job, record, had_rows)
        writer_of(deployment, self.context).write([DocumentEvents(key, [update])])
        self.pass_on()

    def pass_on(self) -> None:
        """To the mirror first, since what depends on a table's asset may read it there."""
        try:
            mirror.update(self.job.group)
        except ExorcistError as error:  # its sensor tries again
            self.context.log.warning("%s", error)
        table_assets.report_tables(self.deployment, self.context.instance, [survey(self.job.group)])


def _document(step: AssetStep) -> Iterator[AssetUpdate]:
    if step.job.stands:
        yield updates.of_document(step.deployment, step.job)
    else:
        record = publication.set_aside(step.job)
        step.context.log.info("%s", record.reasons[0])
        step.show_unpublished(record)


def _reading(engine: str, step: AssetStep) -> Iterator[AssetUpdate]:
    job, update = step.job, partial(updates.of_reading, step.deployment, step.job, engine)
    try:
        own = stages.read_stage(job, step.session, engine)
    except UnreadableError as error:  # a step that raised would stop the vote
        yield update(None, error=str(error))
    else:
        yield (
            update(own)
            if own
            else update(load_summary(job.group, job.name), stages.agreement(job, step.session))
        )


def _vote(step: AssetStep) -> Iterator[AssetUpdate]:
    job, session = step.job, step.session
    agreement = stages.agreement(job, session, again=job.again)
    error = "" if agreement else updates.unread_because(stages.judge_stage(job, session))
    yield updates.of_vote(step.deployment, job, session, agreement, error)


def _tables(step: AssetStep) -> Iterator[AssetUpdate]:
    summary = stages.judge_stage(step.job, step.session)
    # A failed check keeps `published` from running, so the hold must be recorded here.
    held = publication.hold(step.job, summary) if summary.verdict.route != "publish" else None
    yield updates.of_tables(step.deployment, step.job, summary)
    if held:
        step.show_unpublished(held)


def _published(step: AssetStep) -> Iterator[AssetUpdate]:
    yield updates.of_published(step.deployment, step.job, publication.publish(step.job), had_rows=True)
    step.pass_on()


def document_assets(deployment: Deployment) -> list[dg.AssetsDefinition]:
    asset = partial(_asset, deployment)
    disputes = f"/assets/{deployment.vote.to_user_string()}?view=partitions"
    return [
        asset(deployment.document, _document, "A file in a group's inbox.", output_required=False),
        *(
            asset(key, partial(_reading, engine), f"What {engine} reads, and where.")
            for engine, key in deployment.readings.items()
        ),
        asset(
            deployment.vote,
            _vote,
            "Each cell's characters and place, by the majority of the engines, with every ballot.\n\n"
            f"[Which engine dissented, and where]({disputes})",
        ),
        asset(deployment.tables, _tables, "The corrected, typed and checked tables, and their route."),
        asset(
            deployment.published,
            _published,
            "Rows in Parquet and in the warehouse. It refuses a document without a passing verdict. "
            "A failed partition's `status` is held, withdrawn or stale.",
            kinds={"parquet", "duckdb"},
        ),
    ]


def _asset(
    deployment: Deployment,
    key: dg.AssetKey,
    work: Callable[[AssetStep], Iterator[AssetUpdate]],
    description: str,
    **options: Any,
) -> dg.AssetsDefinition:
    @dg.asset(
        key=key,
        deps=deployment.parents[key],
        description=description,
        code_version=deployment.code_versions[key],
        partitions_def=deployment.partitions,
        group_name=deployment.name("exorcist"),
        required_resource_keys={resource_key(deployment)},
        **options,
    )
    def compute(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        resources = resources_of(deployment, context)
        with plain_errors():
            step = AssetStep(deployment, context, resources.job(context.partition_key), resources.session)
            for update in work(step):
                yield update.result()
                if update.failed:
                    attempt = writer_of(deployment, context).attempt(key, context.partition_key)
                    context.instance.store_event(attempt)

    return compute
