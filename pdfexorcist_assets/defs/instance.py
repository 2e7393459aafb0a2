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


def open_instance(data: Path) -> dg.DagsterInstance:
    home = dagster_home(data)
    # Two processes that both create its tables would trip over each other.
    with lock(home / "opening.lock"):
        try:
            return dg.DagsterInstance.local_temp(str(home))
        except INSTANCE_ERRORS as error:
            raise ExorcistError(f"Dagster's instance in {home} cannot be opened: {error}") from error
