"""The Celery application of `exorcist worker`: Dagster's own tasks, on the cluster's broker."""

import logging
import os
import signal
from pathlib import Path
from typing import Any

import dagster as dg
from celery import Task
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task, create_resume_job_task

from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.groups.cluster import require_same_setup
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.dagster_home import BROKER
from pdfexorcist_assets.store.leases import lease


class LeasedRun(Task):
    """Celery reports a killed worker's task as running for ever, so a lease covers the whole of it."""

    def __call__(self, **packed: dict[str, Any]) -> Any:
        [run_id] = (arguments["pipeline_run_id"] for arguments in packed.values())
        with lease(Deployment().data, run_id):
            try:
                require_same_setup(Path(os.environ["DAGSTER_HOME"]))
            except UsageError as error:
                return _resign(run_id, str(error))
            return self.run(**packed)


def _resign(run_id: str, reason: str) -> None:
    """Stops the worker too, since it would fail every other run in the queue."""
    logging.getLogger(__name__).error(reason)
    os.kill(os.getppid(), signal.SIGTERM)
    with dg.DagsterInstance.get() as instance:
        if run := instance.get_run_by_id(run_id):
            instance.report_run_failed(run, reason)


app = make_app({"broker": os.environ[BROKER], "backend": os.environ[BROKER]})
# A worker takes a run from the queue only when it can start it, so none waits behind a long document.
app.conf.update(worker_prefetch_multiplier=1, worker_disable_prefetch=True)
# A worker outlasts a broker that is down, however long.
app.conf.update(broker_connection_retry_on_startup=True, broker_connection_max_retries=None)
_options: dict[str, Any] = {"base": LeasedRun}
create_execute_job_task(app, **_options)
create_resume_job_task(app, **_options)
