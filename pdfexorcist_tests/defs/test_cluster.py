"""Two real Celery workers, with Redis and PostgreSQL, on loopback."""

import logging
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import dagster as dg
import psutil
import pytest
from dagster._daemon.monitoring.run_monitoring import execute_run_monitoring_iteration

from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_assets.defs.recorder import recording
from pdfexorcist_assets.groups.cluster import announcing_setup, require_same_setup
from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.model.document import LIMITS_VARIABLE
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.dagster_home import BROKER, DATABASE
from pdfexorcist_assets.store.leases import abandoned, lease
from pdfexorcist_tests.defs.daemon import Daemon
from pdfexorcist_tests.group_folder import EXORCIST, GroupFolder
from pdfexorcist_tests.pdftotext_shim import before_pdftotext
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition
from pdfexorcist_tests.servers import kill_family, postgres_server, redis_server, running, wait_until

PATIENCE_SECONDS = 600
# It stops a worker in mid-document, on a machine of any speed, and says which process is waiting.
STALL = """echo $$ > "$here/$$" && mv "$here/$$" "$here/$document"
while [ ! -e "$here/open" ]; do sleep 0.2; done"""


@pytest.fixture
def gate(tmp_path, monkeypatch):
    """The folder in which pdftotext notes each document, and then waits for a file named `open`."""
    monkeypatch.setenv(LIMITS_VARIABLE, f"page_seconds={2 * PATIENCE_SECONDS}")
    return before_pdftotext(STALL, tmp_path / "gate", monkeypatch)


def test_two_workers_share_the_documents_and_one_may_die(tmp_path, gate, warm_session, monkeypatch):
    pytest.importorskip("dagster_celery", reason="the cluster extra is not installed")
    folder = GroupFolder(tmp_path / "data", recipe=PLAIN_RECIPE)
    twin = GroupFolder(tmp_path / "twin", warm_session, recipe=PLAIN_RECIPE)
    for each in (folder, twin):
        each.drop("interrupted.pdf", edition(1))
        each.drop("misprint.pdf", edition(2, misprint=True))
    with ExitStack() as stack:
        monkeypatch.delenv("DAGSTER_HOME", raising=False)
        monkeypatch.setenv(BROKER, stack.enter_context(redis_server()))
        monkeypatch.setenv(DATABASE, stack.enter_context(postgres_server()))
        instance = stack.enter_context(open_instance(folder.data))

        def start(*arguments):
            command = [*EXORCIST, *arguments, "--data", folder.data]
            return stack.enter_context(running(command, stdout=subprocess.DEVNULL))

        def worker_on(name):
            wait_until((gate / name).exists, f"a worker to take {name}", PATIENCE_SECONDS)
            ancestors = {parent.pid for parent in psutil.Process(int((gate / name).read_text())).parents()}
            [worker] = (worker for worker in workers if worker.pid in ancestors)
            return worker

        def ended():
            return [run for run in instance.get_runs() if run.is_finished]

        workers = [start("worker"), start("worker")]
        start("up", "--port", 0, "--review-port", 0)
        victim, survivor = worker_on("interrupted.pdf"), worker_on("misprint.pdf")
        assert victim is not survivor
        kill_family(victim)
        wait_until(ended, "the death to be noticed", PATIENCE_SECONDS)
        assert folder.rows() == []

        (gate / "open").touch()
        wait_until(lambda: len(ended()) == 3, "the retry to end", PATIENCE_SECONDS)
        runs = sorted((run.tags["dagster/partition"], run.status.value) for run in instance.get_runs())
        published = instance.fetch_materializations(dg.AssetKey("published"), limit=9).records
        [held] = instance.get_runs(dg.RunsFilter(tags={"dagster/partition": "clinics/misprint.pdf"}))
        checks = instance.all_logs(held.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)

    assert runs == [
        ("clinics/interrupted.pdf", "FAILURE"),
        ("clinics/interrupted.pdf", "SUCCESS"),
        ("clinics/misprint.pdf", "FAILURE"),
    ]
    results = [entry.dagster_event.event_specific_data for entry in checks]
    assert "totals" in [result.check_name for result in results if not result.passed]
    assert [event.partition_key for event in published] == ["clinics/interrupted.pdf"]
    assert not any(job.due() for job in plan(folder.group))
    twin.run()
    assert folder.documents() == {"interrupted.pdf"}
    assert "KeyError" not in (folder.data / "_dagster/cluster/up.log").read_text()
    assert folder.published_bytes() == twin.published_bytes()


def test_the_run_monitor_passes_over_a_run_that_only_records(folder, monkeypatch):
    pytest.importorskip("dagster_celery", reason="the cluster extra is not installed")
    folder.group.recipe.write_text(PLAIN_RECIPE)
    folder.drop("a.pdf", edition(misprint=True))
    [ending] = folder.run().values()
    with redis_server() as broker, postgres_server() as database:
        monkeypatch.setenv(BROKER, broker)
        monkeypatch.setenv(DATABASE, database)
        with recording(Deployment.of(folder.data), folder.session, "exorcist_run") as recorder:
            recorder.record(ending.job, ending.record)
            recorder.finish(folder.group)
            daemon = SimpleNamespace(instance=recorder.instance, create_request_context=lambda: None)
            assert not any(execute_run_monitoring_iteration(daemon, logging.getLogger()))
            # Which is why it is not a started run:
            started = recorder.instance.add_run(dg.DagsterRun("other", status=dg.DagsterRunStatus.STARTED))
            with pytest.raises(KeyError):
                recorder.instance.run_launcher.check_run_worker_health(started)
        with open_instance(folder.data) as instance:
            shown = Daemon(None, instance)
            assert shown.partitions() == {"clinics/a.pdf": "FAILED"}
            assert not shown.check("tables", "totals", "clinics/a.pdf").passed


def test_a_worker_that_differs_from_up_is_told_how(tmp_path, gate, monkeypatch):
    with announcing_setup(tmp_path):
        require_same_setup(tmp_path)
        monkeypatch.setenv(LIMITS_VARIABLE, "pages=5")
        monkeypatch.setenv("PATH", "")
        with pytest.raises(UsageError, match="pdftotext is missing here.*pages is 5 here and 20000 there"):
            require_same_setup(tmp_path)
    require_same_setup(tmp_path)


def test_a_lease_that_is_taken_again_lasts_until_the_first_ends(tmp_path):
    with lease(tmp_path, "run"):
        with lease(tmp_path, "run"):
            pass
        assert list(tmp_path.rglob("run.held"))
        assert not list(abandoned(tmp_path))
    assert not list(tmp_path.rglob("run.*"))
