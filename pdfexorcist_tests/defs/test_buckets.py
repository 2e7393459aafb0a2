"""Sources and mirrors in a real S3 server."""

import shutil
from contextlib import closing

import pytest

from pdfexorcist_assets.groups.sources import fetch
from pdfexorcist_assets.model.errors import ExorcistError, RecipeError
from pdfexorcist_assets.store import bucket, mirror, postgres
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.mirror_reader import by_folder, by_manifest
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures
from pdfexorcist_tests.servers import postgres_server, s3_server


@pytest.fixture(scope="module")
def s3():
    with s3_server() as server:
        yield server


@pytest.fixture
def root(folder, s3, request, monkeypatch):
    """Of this test's mirror."""
    folder.group.recipe.write_text(PLAIN_RECIPE)
    monkeypatch.setenv(mirror.URL, f"s3://reports/{request.node.name}")
    monkeypatch.setattr(bucket, "S3_TRIES", 1)
    return f"reports/{request.node.name}"


def editions(tables):
    """The months that each table's rows are of."""
    return {table: sorted({row["month"] for row in rows}) for table, rows in tables.items()}


def test_the_sensors_take_a_bucket_s_files_to_postgres(folder, daemon, s3, monkeypatch):
    psycopg2 = pytest.importorskip("psycopg2", reason="the postgres extra is not installed")
    objects = {"in/2024/jan [1].pdf": edition(1), "in/notes.md": b"x", "in/.a.pdf": b"x", "inner/b.pdf": b"x"}
    for name, content in objects.items():
        s3.client().pipe_file(f"reports/{name}", content)
    folder.group.recipe.write_text(f'{PLAIN_RECIPE}\n[source]\nurl = "s3://reports/in"')
    monkeypatch.setattr("pdfexorcist_assets.defs.automation.SETTLE_SECONDS", 0)
    with postgres_server() as url, closing(psycopg2.connect(url)) as database, database.cursor() as cursor:
        monkeypatch.setenv(postgres.URL, url)
        [request] = daemon.tick("source_sensor")
        assert daemon.run(request, "fetch_source").success
        assert daemon.settle() == ["clinics/2024-jan _1_.pdf"]
        cursor.execute("select sum(total) from clinics.visits")
        assert cursor.fetchall() == [(figures(1)[-1][3],)]
    assert daemon.tick("source_sensor") == []
    assert [file.change for file in fetch(folder.group)] == ["unchanged"]
    s3.client().pipe_file("reports/in/2024/jan [1].pdf", edition(2))
    assert [file.change for file in fetch(folder.group)] == ["changed"]


def test_a_source_that_is_empty_or_refuses_says_so_without_the_key(folder, s3, monkeypatch):
    folder.group.recipe.write_text('[source]\nurl = "s3://reports/nothing/"')
    assert "has no file" in fetch(folder.group)[0].detail
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong-secret")
    s3.client().clear_instance_cache()
    [failure] = fetch(folder.group)
    s3.client().clear_instance_cache()
    assert (failure.change, "not listed" in failure.detail, "wrong-secret" in failure.detail) == (
        "failed",
        True,
        False,
    )
    for url in ("s3://key:secret@reports/in", "s3://reports/in::file:///", "file:///tmp"):
        with pytest.raises(RecipeError):
            parse_recipe(f'[source]\nurl = "{url}"')


def test_a_reader_sees_whole_editions_wherever_a_copy_stops(folder, s3, root, monkeypatch):
    folder.drop("a.pdf", edition(1))
    folder.run()
    mirror.update(folder.group)
    write, month = mirror._MirrorUpdate._write, 1
    for survived in range(5):  # two objects, the manifest, and two files in the tables' folders
        month, left = month + 1, iter(range(survived))
        folder.drop("a.pdf", edition(month))
        folder.run()

        def dying(*arguments, left=left):
            if next(left, None) is None:
                raise ConnectionError("the server is gone")
            write(*arguments)

        with monkeypatch.context() as patch, pytest.raises(ExorcistError, match="not up to date"):
            patch.setattr(mirror._MirrorUpdate, "_write", dying)
            mirror.update(folder.group)
        seen = [f"2024-{month if survived > 2 else month - 1:02}"]
        assert editions(by_manifest(s3.client(), root, "clinics")) == {"fields": seen, "visits": seen}
        assert len(by_folder(s3.client(), root, "clinics")["visits"]) == 8
        mirror.update(folder.group)
        assert by_folder(s3.client(), root, "clinics")["visits"] == folder.rows()


def test_a_server_that_dies_in_mid_write_keeps_the_old_edition_until_the_sensor_catches_up(
    folder, daemon, s3, root, monkeypatch
):
    folder.drop("a.pdf", edition(1))
    assert exorcist(folder, "run").exit_code == 0
    folder.drop("a.pdf", edition(2))

    def half_sent(storage, source, target):
        with storage.open(target, "wb", block_size=5 * 2**20) as upload:
            upload.write(b"PAR1" * 2**21)  # a whole part, which the server has taken when it dies
            s3.kill()
            upload.write(b"the rest")

    with monkeypatch.context() as patch:
        patch.setattr(
            mirror._MirrorUpdate,
            "_write",
            lambda self, _, source, path: half_sent(self.storage, source, f"{root}/{path}"),
        )
        result = exorcist(folder, "run")
    assert (result.exit_code, folder.rows()[0]["month"]) == (1, "2024-02")
    assert "not up to date" in result.output and "not up to date" in exorcist(folder, "status").output
    s3.start()
    for read in (by_folder, by_manifest):
        assert editions(read(s3.client(), root, "clinics")) == {"fields": ["2024-01"], "visits": ["2024-01"]}
    [request] = daemon.tick("mirror_sensor")
    assert daemon.run(request, "update_mirror").success
    for read in (by_folder, by_manifest):
        assert read(s3.client(), root, "clinics")["visits"] == folder.rows()


def test_a_withdrawal_leaves_nothing_behind_even_if_the_ledger_was_lost(folder, s3, root, monkeypatch):
    path = folder.drop("a.pdf", edition(1))
    folder.run()
    mirror.update(folder.group)
    s3.client().pipe_file(f"{root}/clinics/visits/theirs.txt", b"x")
    shutil.rmtree(folder.data / "_work")
    path.unlink()
    folder.run()
    monkeypatch.setattr(mirror, "KEPT_SECONDS", -1)
    mirror.update(folder.group)
    assert s3.client().find(root) == [f"{root}/clinics/_manifest.json", f"{root}/clinics/visits/theirs.txt"]


def test_a_folder_serves_as_a_mirror(folder, tmp_path, monkeypatch):
    fsspec = pytest.importorskip("fsspec", reason="the buckets extra is not installed")
    monkeypatch.setenv(mirror.URL, str(tmp_path / "mirror"))
    folder.group.recipe.write_text(PLAIN_RECIPE)
    folder.drop("a.pdf", edition())
    folder.run()
    mirror.update(folder.group)
    assert not mirror.is_behind(folder.group)
    for read in (by_folder, by_manifest):
        assert read(fsspec.filesystem("file"), tmp_path / "mirror", "clinics")["visits"] == folder.rows()
