"""The sensor that takes up whatever changed, and the schedule that sweeps behind it."""

import json
import time
from collections.abc import Iterator

import dagster as dg

from pdfexorcist_assets.defs import keys
from pdfexorcist_assets.defs.environment import data_folder
from pdfexorcist_assets.defs.runs import fail_abandoned_runs
from pdfexorcist_assets.groups.backlog import Backlog, Requests, backlog, to_request
from pdfexorcist_assets.groups.eviction import evict

SENSOR_SECONDS = 5
MOST_RUNS_WAITING = 200  # a larger backlog is fed in as the queue drains
PARTITION_TAG = "dagster/partition"
UNFINISHED = [
    dg.DagsterRunStatus[name] for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED", "CANCELING")
]

process_document = dg.define_asset_job(keys.JOB, description="One document, from its inbox to the warehouse.")


@dg.sensor(
    job=process_document,
    minimum_interval_seconds=SENSOR_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def inbox_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Runs each document whose file, recipe, corrections or suite has changed."""
    instance = context.instance
    fail_abandoned_runs(instance, data_folder())
    known, busy = set(instance.get_dynamic_partitions(str(keys.DOCUMENTS.name))), _busy(instance)
    found = _backlog(context, known)
    # No run keys: they would skip a file that goes back to an earlier edition.
    asked: Requests = json.loads(context.cursor or "{}").get("asked", {})
    wanted, asked = to_request(found.due, asked, busy, time.time(), MOST_RUNS_WAITING - len(busy))
    new, gone = [key for key in wanted if key not in known], sorted((found.gone & known) - busy)
    return dg.SensorResult(
        run_requests=[dg.RunRequest(partition_key=key) for key in wanted],
        skip_reason=None if wanted else "\n".join(found.errors) or "Nothing has changed.",
        cursor=json.dumps({"version": 1, "asked": asked}),
        dynamic_partitions_requests=[
            *([keys.DOCUMENTS.build_add_request(new)] if new else []),
            *([keys.DOCUMENTS.build_delete_request(gone)] if gone else []),
        ],
    )


@dg.schedule(
    job=process_document, cron_schedule="17 * * * *", default_status=dg.DefaultScheduleStatus.RUNNING
)
def hourly_sweep(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest]:
    """Runs what is still due, and what is held because an engine failed. Clears the cache of dead entries."""
    evict(data_folder())
    instance = context.instance
    fail_abandoned_runs(instance, data_folder())
    known, busy = set(instance.get_dynamic_partitions(str(keys.DOCUMENTS.name))), _busy(instance)
    found = _backlog(context, known)
    wanted = [key for key in (*found.due, *found.retries) if key not in busy][:MOST_RUNS_WAITING]
    instance.add_dynamic_partitions(str(keys.DOCUMENTS.name), wanted)
    for key in wanted:
        yield dg.RunRequest(partition_key=key)


def _backlog(context: dg.SensorEvaluationContext | dg.ScheduleEvaluationContext, known: set[str]) -> Backlog:
    found = backlog(data_folder(), known)
    for error in found.errors:
        context.log.warning(error)
    return found


def _busy(instance: dg.DagsterInstance) -> set[str]:
    runs = instance.get_runs(dg.RunsFilter(statuses=UNFINISHED))
    return {run.tags[PARTITION_TAG] for run in runs if PARTITION_TAG in run.tags}
