"""Dagster runs that no launcher looks after: those that only record work, and those whose process died."""

import logging
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from pdfexorcist_assets.defs import private
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.event_log import EventWriter, Kind
from pdfexorcist_assets.store.leases import abandoned, lease

STEP = "record"
LISTED_FAULTS = 50


@dg.op(name=STEP, out=dg.Out(dg.Nothing))
def _record() -> None:
    """The work was done outside Dagster. This step holds its materializations and checks."""


@contextmanager
def recording_run(
    deployment: Deployment, instance: dg.DagsterInstance, name: str, faults: Sequence[str]
) -> Iterator[EventWriter]:
    """A run of one step, which fails if `faults` has any entry by the end.

    Events need a run: without one, Dagster takes a check's result for a partition only once, ever.
    Until it ends, its status is MANAGED. A STARTED run would take a place in the queue, and the run monitor
    would ask the launcher about a worker that it never launched, for which Celery's raises KeyError.
    """
    fail_abandoned_runs(instance, deployment.data)
    job = dg.GraphDefinition(deployment.name(name), node_defs=[_record]).to_job()
    writer = EventWriter(deployment, instance, str(uuid.uuid4()), job.name, STEP)
    with lease(deployment.data, writer.run_id):
        run = instance.create_run_for_job(job, run_id=writer.run_id, status=dg.DagsterRunStatus.MANAGED)
        start = writer.entry(Kind.RUN_START)
        instance.store_event(start)
        instance.store_event(writer.entry(Kind.STEP_START))
        try:
            yield writer
        except BaseException:
            _end(writer, run, start, ["It was stopped. The next run goes on from here."])
            raise
        _end(writer, run, start, faults)


def _end(writer: EventWriter, run: dg.DagsterRun, start: dg.EventLogEntry, faults: Sequence[str]) -> None:
    instance, more = writer.instance, len(faults) - LISTED_FAULTS
    message = "\n".join([*faults[:LISTED_FAULTS], *([f"… and {more:,} more"] if more > 0 else [])])
    if faults:
        error = private.SerializableErrorInfo(message, [], None)
        failure = private.StepFailureData(error, None, private.ErrorSource.USER_CODE_ERROR)
        instance.store_event(writer.entry(Kind.STEP_FAILURE, failure, level=logging.ERROR))
    else:
        success = private.StepSuccessData((time.time() - start.timestamp) * 1000)
        instance.store_event(writer.entry(Kind.STEP_SUCCESS, success))
    began = datetime.fromtimestamp(start.timestamp, UTC)
    instance.run_storage.handle_run_event(run.run_id, start.get_dagster_event(), began)
    if faults:
        instance.report_run_failed(run, message)
    else:
        instance.report_dagster_event(dg.DagsterEvent(Kind.RUN_SUCCESS.value, run.job_name), run.run_id)


def fail_abandoned_runs(instance: dg.DagsterInstance, data: Path) -> None:
    """Neither the default launcher nor Celery's notices a worker that was killed outright."""
    for run_id in abandoned(data):
        run = instance.get_run_by_id(run_id)
        if run and not run.is_finished:
            instance.report_run_failed(run, "Its process died. What it left undone is taken up again.")
