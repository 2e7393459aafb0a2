"""Dagster runs that no launcher looks after: a pass of `exorcist run`, and those whose process died."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.events import StepMaterializationData

from pdfexorcist_assets.store.leases import abandoned, lease

PASS_JOB = "exorcist_run"


@dataclass(frozen=True)
class Pass:
    """Events need a run: without one, Dagster takes a check's result for a partition only once, ever."""

    instance: dg.DagsterInstance
    run_id: str

    def report(self, event: dg.AssetMaterialization | dg.AssetCheckEvaluation) -> None:
        if isinstance(event, dg.AssetMaterialization):
            self.log(dg.DagsterEventType.ASSET_MATERIALIZATION, StepMaterializationData(event))
        else:
            self.log(dg.DagsterEventType.ASSET_CHECK_EVALUATION, event)

    def log(self, kind: dg.DagsterEventType, content: Any = None) -> None:
        event = dg.DagsterEvent(kind.value, PASS_JOB, event_specific_data=content)
        self.instance.report_dagster_event(event, self.run_id)


@contextmanager
def one_pass(instance: dg.DagsterInstance, data: Path) -> Iterator[Pass]:
    fail_abandoned_runs(instance, data)
    current = Pass(instance, str(uuid.uuid4()))
    with lease(data, current.run_id):
        run = instance.add_run(dg.DagsterRun(PASS_JOB, current.run_id))
        try:
            current.log(dg.DagsterEventType.RUN_START)
            yield current
        except BaseException:
            instance.report_run_failed(run, "It was stopped. The next run goes on from here.")
            raise
        current.log(dg.DagsterEventType.RUN_SUCCESS)


def fail_abandoned_runs(instance: dg.DagsterInstance, data: Path) -> None:
    """Neither the default launcher nor Celery's notices a worker that was killed outright."""
    for run_id in abandoned(data):
        run = instance.get_run_by_id(run_id)
        if run and not run.is_finished:
            instance.report_run_failed(run, "Its process died. What it left undone is taken up again.")
