"""`exorcist up`: Dagster's UI and daemon, and the review pages."""

import signal
import threading
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import click

from pdfexorcist_assets.cli.data_folder import data_option
from pdfexorcist_assets.cli.options import limit_option
from pdfexorcist_assets.groups.addresses import announce_review_url
from pdfexorcist_assets.groups.cluster import announcing_setup
from pdfexorcist_assets.groups.links import DAGSTER_PORT, REVIEW_PORT
from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.store.dagster_home import clustered, dagster_environment, dagster_home
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.locks import if_free
from pdfexorcist_assets.store.places import list_groups
from pdfexorcist_assets.store.published import tidy

POLL_SECONDS = 0.3
TABLES_SECONDS = 15  # between two looks for new tables
PORT = click.IntRange(0, 65535)


@click.command("up")
@data_option
@limit_option
@click.option("--port", type=PORT, help=f"Of Dagster's UI. Default: {DAGSTER_PORT}, or any if that is taken.")
@click.option("--review-port", type=PORT, help=f"Of the review pages. Default: {REVIEW_PORT}, likewise.")
@click.option("--host", default="127.0.0.1", help="Of the review pages. Any but loopback needs --token.")
@click.option("--token", envvar="EXORCIST_TOKEN", show_envvar=True, help="The review pages' secret.")
def command(data: Path, port: int | None, review_port: int | None, host: str, token: str | None) -> None:
    """Watch the inboxes, and serve Dagster's UI and the review pages until Ctrl-C."""
    from pdfexorcist_assets.review.safety import require_token

    require_token(host, token)
    data = data.absolute()
    try:
        data.mkdir(parents=True, exist_ok=True)
        require_known_format(data)
        home = dagster_home(data)
    except OSError as error:
        raise ExorcistError(f"{error.filename}: {error.strerror}.") from None
    with if_free(home / "up.lock") as free:
        if not free:
            raise UsageError(f"`exorcist up` is already serving {data}. Use that one, or stop it first.")
        for group in list_groups(data):
            with suppress(OSError):  # the first publication meets it too, and reports it
                tidy(group)
        with announcing_setup(home) if clustered() else nullcontext():
            _serve(data, home, port, review_port, host, token)


def _renew_links(data: Path) -> None:
    """Dagster's events hold whole addresses, so the documents are recorded again with the new one."""
    from pdfexorcist_assets.defs.deployment import Deployment
    from pdfexorcist_assets.defs.recorder import recording
    from pdfexorcist_assets.groups.stages import open_session
    from pdfexorcist_assets.groups.survey import glance, survey

    with open_session(data) as session, recording(Deployment.of(data), session, "renew_links") as recorder:
        recorder.repeats = True
        for group in (group for group in list_groups(data) if glance(group).records):
            for job in survey(group).jobs:
                if job.stands and job.record and not job.due():
                    recorder.record(job, job.record)
            recorder.finish(group)


def _serve(
    data: Path, home: Path, port: int | None, review_port: int | None, host: str, token: str | None
) -> None:
    from pdfexorcist_assets.cli import servers
    from pdfexorcist_assets.defs.deployment import Deployment
    from pdfexorcist_assets.defs.instance import open_instance
    from pdfexorcist_assets.defs.table_assets import declared_tables
    from pdfexorcist_assets.review.app import create_app

    listener = servers.listen(host, review_port, REVIEW_PORT)
    with servers.listen(servers.LOOPBACK, port, DAGSTER_PORT) as probe:
        port = probe.getsockname()[1]
    dagster_url = servers.address(servers.LOOPBACK, port)
    review_url = servers.address(host, listener.getsockname()[1])
    open_instance(data).dispose()
    if announce_review_url(data, review_url):
        _renew_links(data)
    stop = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and not (
            name == "SIGHUP" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        ):
            signal.signal(getattr(signal, name), lambda *_: stop.set())
    environment = {"EXORCIST_REVIEW_URL": review_url} | dagster_environment(data)
    log = home / "up.log"
    click.echo("Starting…", err=True)
    deployment = Deployment.of(data)
    loaded, looked = set(declared_tables(deployment)), time.monotonic()
    with (
        servers.dagster(home, port, environment, log) as dagster,
        servers.serving(create_app(data, dagster_url, token), listener) as review,
    ):
        announced = False
        while not stop.wait(POLL_SECONDS):
            if dagster.poll() is not None:
                raise ExorcistError(f"Dagster stopped by itself. {log} says why.")
            if not review.is_alive():
                raise ExorcistError("The review pages stopped by themselves.")
            if not announced and servers.accepts(port):
                announced = True
                click.echo(
                    f"Dagster:  {dagster_url}\nReview:   {review_url}" + ("/?token=TOKEN" if token else "")
                )
                click.echo(f"Watching {data / '*' / 'inbox'}. Ctrl-C stops.")
            if announced and time.monotonic() - looked > TABLES_SECONDS:
                tables, looked = set(declared_tables(deployment)), time.monotonic()
                if tables - loaded:  # a table is an asset, and Dagster lists those only when it loads
                    loaded = tables
                    servers.reload_definitions(port)
