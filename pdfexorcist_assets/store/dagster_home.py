"""The folder of Dagster's instance, and the settings that it starts with."""

import importlib.util
import os
import re
from pathlib import Path

from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.atomic import write_bytes

BROKER = "EXORCIST_CLUSTER_REDIS"
DATABASE = "EXORCIST_CLUSTER_POSTGRES"

COMMON = """\
# Written once by exorcist. Your edits are kept.
telemetry:
  enabled: false
nux:
  enabled: false
retention:
  sensor:
    purge_after_days:
      skipped: 1
"""
ONE_MACHINE = """\
concurrency:
  runs:
    max_concurrent_runs: {cores}
run_monitoring:
  enabled: true
"""
CLUSTER = f"""\
concurrency:
  runs:
    max_concurrent_runs: 64  # keep it above the sum of the workers' --jobs
run_monitoring:
  enabled: true
  start_timeout_seconds: 3600  # a run counts as starting while it waits for a worker
storage:
  postgres:
    postgres_url:
      env: {DATABASE}
run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    broker:
      env: {BROKER}
    backend:
      env: {BROKER}
"""


def clustered() -> bool:
    given = [bool(os.environ.get(name)) for name in (BROKER, DATABASE)]
    if any(given) and not all(given):
        raise UsageError(f"A cluster needs both {BROKER} and {DATABASE}. Set both, or neither.")
    if all(given) and not all(map(importlib.util.find_spec, ("dagster_celery", "dagster_postgres", "redis"))):
        raise UsageError("A cluster needs more packages: pip install 'pdfexorcist-assets[cluster]'.")
    return all(given)


def dagster_home(data: Path) -> Path:
    """DAGSTER_HOME, or else `_dagster` in the data folder. It is set up if it is new."""
    cluster = clustered()
    if cluster:
        # SQLAlchemy 2.1 takes a plain postgresql:// for psycopg 3, which Dagster does not use.
        os.environ[DATABASE] = re.sub("^postgres(ql)?://", "postgresql+psycopg2://", os.environ[DATABASE])
    own = data / "_dagster" / "cluster" if cluster else data / "_dagster"
    home = Path(os.environ.get("DAGSTER_HOME") or own).expanduser().absolute()
    if not any((home / name).exists() for name in ("dagster.yaml", "dagster.yml")):
        settings = CLUSTER if cluster else ONE_MACHINE.format(cores=os.cpu_count() or 1)
        write_bytes(home / "dagster.yaml", (COMMON + settings).encode())
    return home


def dagster_environment(data: Path) -> dict[str, str]:
    """For a process that loads the definitions."""
    home = dagster_home(data)
    ours = {
        "DAGSTER_HOME": str(home),
        "EXORCIST_DATA": str(data.absolute()),
        "DAGSTER_DISABLE_TELEMETRY": "1",
    }
    return {**os.environ, **ours}
