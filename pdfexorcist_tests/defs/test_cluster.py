"""Two real Celery workers, with Redis and PostgreSQL, on loopback."""

import os
import subprocess
from contextlib import ExitStack

import dagster as dg
import psutil
import pytest

from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_assets.store.dagster_home import BROKER, DATABASE
from pdfexorcist_assets.store.locks import load_progress
from pdfexorcist_tests.group_folder import EXORCIST, GroupFolder
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition
from pdfexorcist_tests.servers import kill_family, postgres_server, redis_server, running, wait_until

LONG_PAGES = 150


def events(instance, asset):
    return instance.fetch_materializations(dg.AssetKey(asset), limit=100).records


def process_of(instance, run_id):
    return instance.all_logs(run_id, dg.DagsterEventType.STEP_START)[0].dagster_event.pid


def test_two_workers_share_the_documents_and_one_may_die(tmp_path, warm_session, monkeypatch):
    pytest.importorskip("dagster_celery", reason="the cluster extra is not installed")
    folder = GroupFolder(tmp_path / "data", recipe=PLAIN_RECIPE)
    twin = GroupFolder(tmp_path / "twin", warm_session, recipe=PLAIN_RECIPE)
    documents = {
        "long.pdf": edition(1, pages=LONG_PAGES),
        "clean.pdf": edition(2),
        "misprint.pdf": edition(3, misprint=True),
    }
    with ExitStack() as stack:
        monkeypatch.delenv("DAGSTER_HOME", raising=False)
        monkeypatch.setenv(BROKER, stack.enter_context(redis_server()))
        monkeypatch.setenv(DATABASE, stack.enter_context(postgres_server()))
        instance = stack.enter_context(open_instance(folder.data))

        def start(*arguments):
            command = [*EXORCIST, *arguments, "--data", folder.data]
            return stack.enter_context(running(command, stdout=subprocess.DEVNULL, env=os.environ))

        workers = [start("worker"), start("worker")]
        start("up", "--port", 0, "--review-port", 0)

        folder.drop("long.pdf", documents["long.pdf"])
        wait_until(lambda: "long.pdf" in load_progress(folder.group), "a worker to read the long document")
        [doomed] = instance.get_runs()
        [victim] = [w for w in workers if w.pid == psutil.Process(process_of(instance, doomed.run_id)).ppid()]
        kill_family(victim)
        assert folder.rows() == []

        for name in ("clean.pdf", "misprint.pdf"):
            folder.drop(name, documents[name])
        wait_until(lambda: sum(run.is_finished for run in instance.get_runs()) == 4, "four runs to end")
        runs = {(run.tags["dagster/partition"], run.status.value) for run in instance.get_runs()}
        published = events(instance, "published")
        processes = {process_of(instance, run.run_id) for run in instance.get_runs()}

    assert runs == {
        ("clinics/long.pdf", "FAILURE"),
        ("clinics/long.pdf", "SUCCESS"),
        ("clinics/clean.pdf", "SUCCESS"),
        ("clinics/misprint.pdf", "FAILURE"),
    }
    assert len(processes) == 2
    assert sorted(event.partition_key for event in published) == ["clinics/clean.pdf", "clinics/long.pdf"]
    for name, content in documents.items():
        twin.drop(name, content)
    twin.run()
    assert folder.published_bytes() == twin.published_bytes()
