import shutil
from pathlib import Path

import dagster as dg
import pytest

from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_tests.group_folder import GroupFolder, exorcist
from pdfexorcist_tests.groups.test_publication import correct_the_misprint
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    return GroupFolder(tmp_path / "data")


def recorded(folder, asset):
    with open_instance(folder.data) as instance:
        records = instance.fetch_materializations(dg.AssetKey.from_user_string(asset), limit=100).records
        return sorted(record.partition_key for record in records)


def check_states(instance, asset, name):
    key = dg.AssetCheckKey(dg.AssetKey.from_user_string(asset), name)
    results = instance.event_log_storage.get_asset_check_partition_info([key])
    assert all(result.is_current for result in results)
    return {result.partition_key: result.latest_execution_status.value for result in results}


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
        for asset, name, failed in (
            ("tables", "totals", misprint),
            ("reading/pdfplumber", "dissent", dissent),
        ):
            expected = {key: "FAILED" if key == failed else "SUCCEEDED" for key in (clean, dissent, misprint)}
            assert check_states(instance, asset, name) == expected

    shutil.rmtree(folder.data / "_dagster")
    exorcist(folder, "run")
    assert recorded(folder, "published") == [clean, dissent]


def test_a_rerun_records_the_checks_of_a_document_anew(folder):
    folder.group.recipe.write_text(PLAIN_RECIPE)
    folder.drop("a.pdf", edition(misprint=True))
    assert exorcist(folder, "run").exit_code == 1
    correct_the_misprint(folder, "a.pdf", 1)
    assert [exorcist(folder, "run").exit_code for _ in range(2)] == [0, 0]
    with open_instance(folder.data) as instance:
        assert check_states(instance, "tables", "totals") == {"clinics/a.pdf": "SUCCEEDED"}
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE"]


def test_an_edition_unlike_the_earlier_ones_is_published_with_a_warning(folder):
    folder.group.recipe.write_text('[tables.t]\ncolumns = { name = "text", amount = "int" }')
    for number, rows in ((9, 6), (10, 40)):
        lines = ["name,amount", *(f"n{row},{100 + row}" for row in range(rows))]
        folder.drop(f"report-{number}.csv", "\n".join(lines).encode())
    for command in ("run", "status"):
        result = exorcist(folder, command)
        assert (result.exit_code, result.output.count("40 rows, and earlier editions have 6")) == (0, 1)
    with open_instance(folder.data) as instance:
        states = check_states(instance, "published", "history")
    assert states == {"clinics/report-9.csv": "SUCCEEDED", "clinics/report-10.csv": "FAILED"}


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
