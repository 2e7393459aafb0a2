"""The sensor that takes up whatever changed, and the schedule that sweeps behind it."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from pdfexorcist_assets.defs import table_assets
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.recorder import Recorder
from pdfexorcist_assets.defs.runs import fail_abandoned_runs
from pdfexorcist_assets.groups.backlog import Requests, backlog, key_of, reasons, to_request
from pdfexorcist_assets.groups.eviction import evict
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.groups.survey import SETTLE_SECONDS, GroupSurvey, survey_all

SENSOR_SECONDS = 5
MOST_RUNS_WAITING = 200  # a larger backlog is fed in as the queue drains
MOST_RECORDED = 500  # documents in one tick
RECORDING_SECONDS = 20  # of one tick, which Dagster stops after a minute
PARTITION_TAG = "dagster/partition"
UNFINISHED = [
    dg.DagsterRunStatus[name] for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED", "CANCELING")
]


def document_automation(deployment: Deployment) -> dg.Definitions:
    job = dg.define_asset_job(
        deployment.name("process_document"),
        dg.AssetSelection.assets(*deployment.parents),
        description="One document, from its inbox to the warehouse.",
        # The engines have worker processes of their own. A process for each step would cost ten times more.
        executor_def=dg.in_process_executor,
    )

    @dg.sensor(
        name=deployment.name("inbox_sensor"),
        job=job,
        minimum_interval_seconds=SENSOR_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def inbox_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Runs each document whose file, recipe, corrections or suite has changed."""
        return _tick(deployment, context.instance, json.loads(context.cursor or "{}"))

    @dg.schedule(
        name=deployment.name("hourly_sweep"),
        job=job,
        cron_schedule="17 * * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def hourly_sweep(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest]:
        """Runs what is still due, and what is held because an engine failed."""
        evict(deployment.data)
        busy, surveys = _look(deployment, context.instance)
        free = [found for found in surveys if not found.claimed]
        retries = [
            job for found in free for job in found.jobs if job.stands and job.record and job.record.retry
        ]
        wanted = [key for key in reasons([*backlog(free), *retries]) if key not in busy][:MOST_RUNS_WAITING]
        context.instance.add_dynamic_partitions(str(deployment.partitions.name), wanted)
        for key in wanted:
            yield dg.RunRequest(partition_key=key)

    return dg.Definitions(jobs=[job], sensors=[inbox_sensor], schedules=[hourly_sweep])


def _tick(deployment: Deployment, instance: dg.DagsterInstance, cursor: dict[str, Any]) -> dg.SensorResult:
    busy, surveys = _look(deployment, instance)
    free = [found for found in surveys if not found.claimed]
    errors = [found.error for found in surveys if found.error]
    with (
        open_session(deployment.data) as session,
        Recorder(deployment, instance, session, "catch_up") as recorder,
    ):
        unrecorded, recorded = _catch_up(recorder, free, busy, cursor.get("recorded", {}))
        table_assets.report_tables(deployment, instance, free)
        if len(free) == len(surveys) and table_assets.report_groups(deployment, instance, surveys):
            for error in errors:
                recorder.fail(error)
    # No run keys: they would skip a file that goes back to an earlier edition.
    due, room = reasons([*backlog(free), *unrecorded]), MOST_RUNS_WAITING - len(busy)
    wanted, asked = to_request(due, cursor.get("asked", {}), busy, time.time(), room)
    new = [key for key in wanted if key not in recorder.known]
    return dg.SensorResult(
        run_requests=[dg.RunRequest(partition_key=key) for key in wanted],
        skip_reason=None if wanted else "\n".join(errors) or "Nothing has changed.",
        cursor=json.dumps({"version": 1, "asked": asked, "recorded": recorded}),
        dynamic_partitions_requests=[deployment.partitions.build_add_request(new)] if new else [],
    )


def _catch_up(
    recorder: Recorder, surveys: Sequence[GroupSurvey], busy: set[str], tried: Requests
) -> tuple[list[Job], Requests]:
    """Records what was done elsewhere, which needs no run. Returns those whose stored outcome is gone."""
    lacking: dict[str, Job] = {}
    for found in surveys:
        due = {job.name for job in found.due}
        done = (job for job in found.jobs if job.name not in due and (not job.file or job.file.settled))
        lacking |= {key_of(job): job for job in done if recorder.lacks(job)}
    wanted, remembered = to_request(reasons(lacking.values()), tried, busy, time.time(), MOST_RECORDED)
    unrecorded, deadline = [], time.monotonic() + RECORDING_SECONDS
    for key in wanted:
        job = lacking[key]
        if time.monotonic() > deadline:
            del remembered[key]
        elif not (job.record and recorder.record(job, job.record)):
            unrecorded.append(job)
            del remembered[key]
    for found in surveys:
        recorder.finish(found.group)
    return unrecorded, remembered


def _look(deployment: Deployment, instance: dg.DagsterInstance) -> tuple[set[str], list[GroupSurvey]]:
    """The keys that have a run, and then the groups: a run that ends in between is taken for unfinished."""
    fail_abandoned_runs(instance, deployment.data)
    runs = instance.get_runs(dg.RunsFilter(statuses=UNFINISHED))
    ours = (run for run in runs if _is_ours(deployment, run))
    busy = {run.tags[PARTITION_TAG] for run in ours if PARTITION_TAG in run.tags}
    return busy, survey_all(deployment.data, settle_seconds=SETTLE_SECONDS)


def _is_ours(deployment: Deployment, run: dg.DagsterRun) -> bool:
    """The instance may have other people's runs, which must not fill the sensor's room."""
    selected = not deployment.parents.keys().isdisjoint(run.asset_selection or ())
    return selected or run.job_name == deployment.name("process_document")
