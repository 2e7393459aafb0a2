"""The folder of Dagster's instance, and the settings that it starts with."""

import os
from pathlib import Path

from pdfexorcist_assets.store.atomic import write_bytes

SETTINGS = """\
# Written once by exorcist. Your edits are kept.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: {runs}
run_monitoring:
  enabled: true
retention:
  sensor:
    purge_after_days:
      skipped: 1
"""


def dagster_home(data: Path) -> Path:
    """DAGSTER_HOME, or else `_dagster` in the data folder. It is set up if it is new."""
    home = Path(os.environ.get("DAGSTER_HOME") or data / "_dagster").expanduser().absolute()
    if not any((home / name).exists() for name in ("dagster.yaml", "dagster.yml")):
        write_bytes(home / "dagster.yaml", SETTINGS.format(runs=os.cpu_count() or 1).encode())
    return home
