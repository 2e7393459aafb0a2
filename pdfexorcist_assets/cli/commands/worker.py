"""`exorcist worker`: take documents from a cluster's queue."""

import os
import socket
import sys
from pathlib import Path

import click

from pdfexorcist_assets.cli.data_folder import data_option
from pdfexorcist_assets.cli.options import limit_option
from pdfexorcist_assets.groups.cluster import require_same_setup
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.dagster_home import (
    BROKER,
    DATABASE,
    clustered,
    dagster_environment,
    dagster_home,
)
from pdfexorcist_assets.store.formats import require_known_format


@click.command("worker")
@data_option
@limit_option
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Documents at a time.")
def command(data: Path, jobs: int) -> None:
    """Work for a cluster, on a data folder that its machines share."""
    if not clustered():
        raise UsageError(f"A worker needs the cluster's addresses: set {BROKER} and {DATABASE}.")
    if not data.is_dir():
        raise UsageError(f"{data} is not there. Give --data the folder that `exorcist up` serves.")
    require_known_format(data)
    home = dagster_home(data)
    require_same_setup(home)
    from pdfexorcist_assets.defs.instance import open_instance

    open_instance(data).dispose()
    environment = dagster_environment(data)
    arguments = ["-m", "celery", "--quiet", "--app", "pdfexorcist_assets.defs.worker", "worker"]
    arguments += ["--concurrency", str(jobs), "--hostname", f"exorcist-{os.getpid()}@{socket.gethostname()}"]
    arguments += ["--loglevel", "warning", "--without-gossip", "--without-mingle"]
    click.echo(f"Working on {data.absolute()}. Ctrl-C stops, once the documents in hand are done.")
    os.chdir(home)
    os.execve(sys.executable, [sys.executable, *arguments], environment)
