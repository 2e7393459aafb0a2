"""Each fault must end with the same published bytes as an undisturbed run."""

import itertools
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow.parquet as pq
import pytest

from pdfexorcist_assets.groups.stages import open_session, process
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_assets.store.outcomes import load_summary
from pdfexorcist_tests.group_folder import EXORCIST, GroupFolder, exorcist
from pdfexorcist_tests.groups.test_publication import correct_the_misprint
from pdfexorcist_tests.pdftotext_shim import before_pdftotext
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

KILLS = int(os.environ.get("EXORCIST_TEST_KILLS", "2"))
HOARD = "import time; hoard = b'x' * 900_000_000; time.sleep(600)"
# It says which entries it has saved, until it is killed.
CORRECTOR = """
import sys, pathlib
from pdfexorcist_assets.model.correction import Anchor, Correction
from pdfexorcist_assets.store.corrections import append_corrections
entry = Correction("set", "ab" * 32, Anchor(field="total"), ("1",), ("2",))
while True:
    print(append_corrections(pathlib.Path(sys.argv[1]), lambda _: [entry])[0].id, flush=True)
"""


@pytest.fixture
def folder(tmp_path, warm_session):
    return GroupFolder(tmp_path / "data", warm_session, recipe=PLAIN_RECIPE)


@pytest.fixture
def twin(tmp_path, warm_session):
    return GroupFolder(tmp_path / "twin", warm_session, recipe=PLAIN_RECIPE)


class Crash(BaseException):
    pass


def assert_no_partial_file(folder):
    for file in (folder.data / "_published").rglob("*.parquet"):
        pq.read_table(file)


def count_files(data):
    """But for the cache, whose many files come all at once."""
    return sum(len(files) for root, _, files in os.walk(data) if "_work/cache" not in root)


def in_both(folder, twin, *contents):
    """Publishes the first edition, if there are two, and leaves the last one waiting in `folder`."""
    for each in (folder, twin):
        for content in contents:
            each.run()
            each.drop("a.pdf", content)
    twin.run()


@pytest.mark.parametrize("new", [edition(2), edition(2, misprint=True)], ids=["replaced", "held"])
def test_a_crash_at_any_rename_is_mended_by_the_next_run(folder, twin, new, tmp_path, monkeypatch):
    in_both(folder, twin, edition(1), new)
    shutil.copytree(folder.data, tmp_path / "before")
    rename = os.replace
    for survived in itertools.count():
        for part in ("_published", "_work"):
            shutil.rmtree(folder.data / part)
            shutil.copytree(tmp_path / "before" / part, folder.data / part)
        job, calls = folder.job("a.pdf"), itertools.count()

        def replace(*paths, calls=calls, survived=survived):
            if next(calls) == survived:
                raise Crash
            rename(*paths)

        with monkeypatch.context() as patch, suppress(Crash):
            patch.setattr(os, "replace", replace)
            process(job, folder.session)
            break
        assert_no_partial_file(folder)
        folder.run()
        assert folder.published_bytes() == twin.published_bytes(), f"after {survived} renames"
    assert survived > 5


@pytest.mark.parametrize("room", [0, 300, 2_000, 6_000])
def test_a_full_disk_leaves_the_old_edition_whole(folder, twin, room):
    in_both(folder, twin, edition(1), edition(2))
    before, limits = folder.rows(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        ending = folder.run()["a.pdf"]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "could not be stored" in ending.error
    assert folder.rows() == before
    folder.run()
    assert folder.published_bytes() == twin.published_bytes()


def test_two_runs_on_one_document_publish_it_once(folder, twin):
    in_both(folder, twin, edition())
    jobs = [folder.job("a.pdf") for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda job: process(job, folder.session, force=True), jobs))
    assert folder.published_bytes() == twin.published_bytes()


@pytest.mark.parametrize("moment", ["identify", "vote"])
@pytest.mark.parametrize("replaced", [True, False], ids=["replaced", "removed"])
def test_a_file_that_changes_while_it_is_read_leaves_no_trace(folder, twin, moment, replaced, monkeypatch):
    for each in (folder, twin):
        each.drop("other.pdf", edition(3))
    path = folder.drop("a.pdf", edition(20))
    if replaced:
        twin.drop("a.pdf", edition(2))
    twin.run()
    work = getattr(folder.session, moment)

    def disturbed(*arguments):
        monkeypatch.undo()
        path.write_bytes(edition(2)) if replaced else path.unlink()
        return work(*arguments)

    monkeypatch.setattr(folder.session, moment, disturbed)
    folder.run()
    assert folder.published_bytes() == twin.published_bytes()


@pytest.mark.parametrize("damage", ["cut", "flipped"])
def test_damaged_work_files_are_made_again(folder, twin, damage):
    in_both(folder, twin, edition())
    chance = random.Random(1)
    with open_session(folder.data) as folder.session:
        folder.run()
        for file in sorted((folder.data / "_work").rglob("*")):
            if file.is_file() and (content := bytearray(file.read_bytes())):
                at = chance.randrange(len(content))
                content[at] ^= 0x10
                file.write_bytes(content[:at] if damage == "cut" else content)
        shutil.rmtree(folder.data / "_published")
        folder.run()
    assert folder.published_bytes() == twin.published_bytes()


def test_an_interrupted_run_withdraws_nothing(folder):
    folder.drop("a.pdf", edition())
    folder.run()
    before = folder.published_bytes()
    with Session() as closed:
        pass
    with pytest.raises(RuntimeError):
        process(folder.job("a.pdf"), closed, force=True)
    assert folder.published_bytes() == before


@pytest.mark.parametrize(
    ("fault", "limit", "cause"),
    [
        ("exec sleep 600", "page_seconds = 10", "timed out"),
        (f'exec "{sys.executable}" -c "{HOARD}"', "memory_mb = 700", "limit memory_mb"),
    ],
    ids=["hangs", "eats memory"],
)
def test_an_engine_that_fails_once_gets_its_ballot_in_the_next_run(
    folder, twin, fault, limit, cause, tmp_path, monkeypatch
):
    shim = before_pdftotext(f'mkdir "$here/once" && {fault}', tmp_path / "shim", monkeypatch)
    for each in (folder, twin):
        each.edit_recipe("[fields]", f"[limits]\n{limit}\n[fields]")
        each.drop("a.pdf", edition())
    twin.run()
    with open_session(folder.data) as folder.session:
        folder.run()
        assert (shim / "once").exists()
        [(_, error)] = (lost for e in load_summary(folder.group, "a.pdf").agreement for lost in e.failures)
        assert cause in error
        assert folder.rows() == twin.rows()
        folder.run()
    assert folder.published_bytes() == twin.published_bytes()


def test_an_engine_that_always_fails_is_asked_again_only_once(folder, tmp_path, monkeypatch):
    before_pdftotext("exit 1", tmp_path / "shim", monkeypatch)
    folder.drop("a.pdf", edition())
    with Session() as folder.session:
        assert [len(folder.run()) for _ in range(3)] == [1, 1, 0]
    assert folder.documents() == {"a.pdf"}


def test_kill_9_at_random_moments_loses_nothing(tmp_path, twin, monkeypatch):
    """EXORCIST_TEST_KILLS=50 gives the long form."""
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    twin.drop("misprint.pdf", edition(1, misprint=True))
    for seed in range(2, 5):
        twin.drop(f"{seed}.pdf", edition(seed))
    twin.run()
    correct_the_misprint(twin, "misprint.pdf", 1)
    assert exorcist(twin, "run").exit_code == 0
    whole = count_files(twin.data)
    for seed in range(KILLS):
        folder, chance = GroupFolder(tmp_path / str(seed)), random.Random(seed)
        shutil.copytree(twin.group.folder, folder.group.folder, dirs_exist_ok=True)
        command = [*EXORCIST, "run", "--data", folder.data, "--jobs", "2"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as run:
            # Counted in files, so that the kill falls amid the work on a machine of any speed.
            files = chance.randint(count_files(folder.data) + 1, whole)
            while run.poll() is None and count_files(folder.data) < files:
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.05))
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
        assert_no_partial_file(folder)
        assert exorcist(folder, "run").exit_code == 0, f"seed {seed}"
        assert folder.group.corrections.read_bytes() == twin.group.corrections.read_bytes()
        assert folder.published_bytes() == twin.published_bytes(), f"seed {seed}"


def test_kill_9_while_corrections_are_saved_loses_none(tmp_path):
    path, saved = tmp_path / "corrections.csv", set()
    for seed in range(KILLS):
        with subprocess.Popen([sys.executable, "-c", CORRECTOR, path], stdout=subprocess.PIPE) as corrector:
            first = corrector.stdout.readline()
            time.sleep(random.Random(seed).uniform(0, 0.05))
            corrector.kill()
            saved |= set((first + corrector.stdout.read()).decode().split())
        assert first and saved <= {entry.id for entry in load_corrections(path)}
