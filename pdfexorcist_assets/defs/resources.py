"""What the steps of one run share: the document as it stood when the run began, and warm workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import dagster as dg

from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.event_log import EventWriter
from pdfexorcist_assets.groups.plan import Job, find_partition
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.leases import lease

StepContext = dg.AssetExecutionContext | dg.AssetCheckExecutionContext


@dataclass
class RunResources:
    deployment: Deployment
    session: Session
    _jobs: dict[str, Job] = field(default_factory=dict)

    def job(self, key: str) -> Job:
        if key not in self._jobs:
            self._jobs[key] = find_partition(self.deployment.data, key)
        return self._jobs[key]


def documents(deployment: Deployment) -> dg.ResourceDefinition:
    @dg.resource(description="The data folder, and the worker processes that read its documents.")
    def resource(context: dg.InitResourceContext) -> Iterator[RunResources]:
        data = deployment.data
        with lease(data, context.run.run_id if context.run else "no-run"), open_session(data) as session:
            yield RunResources(deployment, session)

    return resource


def resource_key(deployment: Deployment) -> str:
    """Not a word that a code location's own resources are likely to have."""
    return deployment.name("exorcist_documents")


def resources_of(deployment: Deployment, context: StepContext) -> RunResources:
    return getattr(context.resources, resource_key(deployment))


def writer_of(deployment: Deployment, context: StepContext) -> EventWriter:
    """For events that the step cannot yield: those of another asset or partition."""
    step = context.op_execution_context.op_handle
    return EventWriter(deployment, context.instance, context.run.run_id, context.run.job_name, str(step))


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ExorcistError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
