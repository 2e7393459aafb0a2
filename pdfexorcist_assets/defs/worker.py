"""The Celery application of `exorcist worker`: Dagster's own tasks, on the cluster's broker."""

import os

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task, create_resume_job_task

from pdfexorcist_assets.store.dagster_home import BROKER

app = make_app({"broker": os.environ[BROKER], "backend": os.environ[BROKER]})
# A worker takes a run from the queue only when it can start it, so none waits behind a long document.
app.conf.update(worker_prefetch_multiplier=1, worker_disable_prefetch=True)
create_execute_job_task(app)
create_resume_job_task(app)
