"""Open the Dagster instance that belongs to a data folder."""

from pathlib import Path

import dagster as dg

from pdfexorcist_assets.store.dagster_home import dagster_home
from pdfexorcist_assets.store.locks import lock


def open_instance(data: Path) -> dg.DagsterInstance:
    home = dagster_home(data)
    # Two processes that both create its tables would trip over each other.
    with lock(home / "opening.lock"):
        return dg.DagsterInstance.from_config(str(home))
