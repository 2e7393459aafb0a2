"""What the steps of one run share: the document as it stood when the run began, and warm workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import dagster as dg

from pdfexorcist_assets.defs.environment import data_folder
from pdfexorcist_assets.groups.plan import Job, find_partition
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.leases import lease


@dataclass
class RunResources:
    session: Session
    _jobs: dict[str, Job] = field(default_factory=dict)

    def job(self, key: str) -> Job:
        if key not in self._jobs:
            self._jobs[key] = find_partition(data_folder(), key)
        return self._jobs[key]


@dg.resource(description="The data folder, and the worker processes that read its documents.")
def documents(context: dg.InitResourceContext) -> Iterator[RunResources]:
    data = data_folder()
    with lease(data, context.run.run_id if context.run else "no-run"), open_session(data) as session:
        yield RunResources(session)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ExorcistError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
