import shutil
from pathlib import Path

import dagster as dg
import pytest

from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_tests.group_folder import GroupFolder, exorcist
from pdfexorcist_tests.samples.clinic_visits import edition

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    return GroupFolder(tmp_path / "data")


def recorded(folder, asset):
    with open_instance(folder.data) as instance:
        records = instance.fetch_materializations(dg.AssetKey.from_user_string(asset), limit=100).records
        return sorted(record.partition_key for record in records)


def test_the_samples_are_published_or_held_and_recorded_in_dagster_once(folder):
    shutil.copytree(DATA / "clinic-visits", folder.data / "samples")
    clean, dissent, misprint = sorted(f"samples/{path.name}" for path in folder.data.glob("samples/inbox/*"))
    assert "3 waiting" in exorcist(folder, "status").output
    first, second = exorcist(folder, "run"), exorcist(folder, "run", "samples")
    assert (first.exit_code, second.exit_code, exorcist(folder, "status").exit_code) == (1, 1, 1)
    assert "samples: 2 published, 1 held for review (3 unchanged)" in second.output
    assert "the printed total is 7,945" in second.output
    assert recorded(folder, "reading/pdfium") == [clean, dissent, misprint]
    assert recorded(folder, "published") == [clean, dissent]
    with open_instance(folder.data) as instance:
        assert not instance.telemetry_enabled
        checks = [
            dg.AssetCheckKey(dg.AssetKey("tables"), "totals"),
            dg.AssetCheckKey(dg.AssetKey(["reading", "pdfplumber"]), "dissent"),
        ]
        results = instance.event_log_storage.get_asset_check_partition_info(checks)
    assert len(results) == 6
    assert all(result.is_current for result in results)
    failed = {
        (r.check_key.name, r.partition_key) for r in results if r.latest_execution_status.value == "FAILED"
    }
    assert failed == {("totals", misprint), ("dissent", dissent)}

    shutil.rmtree(folder.data / "_dagster")
    exorcist(folder, "run")
    assert recorded(folder, "published") == [clean, dissent]


def test_a_dry_run_shows_rows_columns_and_checks_and_writes_nothing(folder):
    folder.drop("a.pdf", edition())
    before = sorted(folder.data.rglob("*"))
    result = exorcist(folder, "run", "--dry-run")
    assert result.exit_code == 0
    for expected in ("visits: 8 rows", "district", "Ashford", "passed: visits: adults + children = total"):
        assert expected in result.output
    assert sorted(folder.data.rglob("*")) == before


def test_a_bad_recipe_gets_one_message_and_the_other_groups_go_on(folder):
    for name in ("a.pdf", "b.pdf"):
        folder.drop(name, edition())
    folder.edit_recipe("totals =", "totls =")
    assert exorcist(folder, "run").exit_code == 2
    GroupFolder(folder.data, name="plain", recipe=None).drop("c.pdf", edition())
    result = exorcist(folder, "run")
    assert (result.exit_code, result.output.count("totls")) == (1, 1)
    assert folder.query("select _group, published from documents") == [("plain", True)]
    assert exorcist(folder, "run", "plain").exit_code == 0


def test_the_status_is_2_for_wrong_usage_or_when_nothing_could_be_read(folder):
    unknown = exorcist(folder, "run", "clinic")
    assert (unknown.exit_code, "clinics" in unknown.output) == (2, True)
    assert exorcist(folder, "run").exit_code == 0
    folder.drop("a.pdf", b"")
    assert exorcist(folder, "run").exit_code == 2


def test_up_refuses_an_open_address_without_a_token_and_worker_needs_a_cluster(folder, monkeypatch):
    monkeypatch.setattr("pdfexorcist_assets.cli.servers.listen", lambda *_: pytest.fail("it listens"))
    for arguments, word in ((("up", "--host", "0.0.0.0"), "token"), (("worker",), "EXORCIST_CLUSTER_REDIS")):
        result = exorcist(folder, *arguments)
        assert (result.exit_code, word in result.output) == (2, True)


def test_one_recipe_publishes_every_real_edition_of_nics(folder, shared):
    shutil.copytree(DATA / "nics", folder.data / "nics")
    editions = sorted((shared / "sets" / "nics").glob("*.pdf"))
    for path in editions:
        shutil.copy(path, folder.data / "nics" / "inbox")
    assert exorcist(folder, "run", "nics").exit_code == 0
    published = folder.query("select _document, count(*) from nics.checks group by 1 order by 1")
    assert published == [(path.name, 55) for path in editions]
