"""Open the Dagster instance that belongs to a data folder."""

from pathlib import Path

import dagster as dg
import sqlalchemy
import yaml

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.dagster_home import dagster_home
from pdfexorcist_assets.store.locks import lock

# What an instance raises when its settings are wrong, or its database is full, damaged or out of reach.
INSTANCE_ERRORS = (dg.DagsterError, sqlalchemy.exc.SQLAlchemyError, yaml.YAMLError)


def open_instance(data: Path, *, bulk: bool = False) -> dg.DagsterInstance:
    """With `bulk`, it is for one thread that reports many events."""
    home = dagster_home(data)
    # Two processes that both create its tables would trip over each other.
    with lock(home / "opening.lock"):
        try:
            return dg.DagsterInstance.local_temp(str(home), _bulk_settings(home) if bulk else None)
        except INSTANCE_ERRORS as error:
            raise ExorcistError(f"Dagster's instance in {home} cannot be opened: {error}") from error


def _bulk_settings(home: Path) -> dict[str, object] | None:
    path = home / "dagster.yaml"
    if not path.exists() or {"storage", "event_log_storage"} & set(yaml.safe_load(path.read_bytes()) or ()):
        return None
    storage = {"module": "pdfexorcist_assets.defs.event_log", "class": "BulkEventLog"}
    return {"event_log_storage": storage | {"config": {"base_dir": str(home / "history" / "runs")}}}
