"""What Dagster shows of each state, whether the sensor or `exorcist run` brought it about."""

import shutil

import dagster as dg
import pytest

from pdfexorcist_assets.defs.private import CODE_VERSION_TAG
from pdfexorcist_assets.groups.survey import claim
from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

A, B = "clinics/a.pdf", "clinics/b.pdf"
ROWS = "dagster/partition_row_count"


@pytest.fixture(autouse=True)
def plain(folder):
    folder.group.recipe.write_text(PLAIN_RECIPE)


@pytest.fixture(params=["sensor", "run"])
def process(request, folder, daemon):
    return daemon.settle if request.param == "sensor" else lambda: exorcist(folder, "run")


def state(daemon, key):
    shown = daemon.shown("published", key)
    return daemon.partitions()[key], shown["status"], shown[ROWS]


def has_red_notice(daemon, asset):
    """As the page of a partition decides."""
    instance, key = daemon.instance, daemon.deployment.key(asset)
    planned = instance.get_run_by_id(instance.get_latest_planned_materialization_info(key, A).run_id)
    return planned.is_failure and planned.run_id != instance.get_latest_materialization_event(key).run_id


def test_published_stale_withdrawn_and_held_each_show_as_such(folder, daemon, process):
    folder.drop("a.pdf", edition(1))
    process()
    assert state(daemon, A) == ("MATERIALIZED", "published", 8)
    assert folder.query("select published_rows from documents") == [(8,)]
    table = daemon.shown("clinics/visits")
    described = folder.query("select column_name, column_type from (describe clinics.visits)")
    assert [(column.name, column.type) for column in table["dagster/column_schema"].columns] == described
    assert (table["dagster/row_count"], table["last edition"]) == (8, "a.pdf")
    assert "skipped" not in daemon.shown("reading/ink", A)
    assert all(daemon.shown(f"reading/{engine}", A)["version"] for engine in daemon.deployment.readings)
    graph = daemon.defs.resolve_asset_graph()
    for key, event in daemon.instance.get_latest_materialization_events(daemon.deployment.parents).items():
        assert event.asset_materialization.tags[CODE_VERSION_TAG] == graph.get(key).code_version

    folder.edit_recipe("adults + children", "adults - children")
    process()
    assert state(daemon, A) == ("FAILED", "withdrawn", 0)
    assert daemon.instance.get_runs(limit=1)[0].is_failure
    assert has_red_notice(daemon, "published")
    assert daemon.shown("clinics/visits")["dagster/row_count"] == 0
    assert [daemon.check("tables", name, A).passed for name in ("totals", "arithmetic")] == [True, False]
    assert daemon.check("clinics/visits", "complete").description == "1 withdrawn"

    (folder.group.inbox / "a.pdf").unlink()
    process()
    assert daemon.partitions() == {}
    folder.drop("a.pdf", edition(1))
    process()
    assert state(daemon, A) == ("FAILED", "held", 0)

    folder.edit_recipe("adults - children", "adults + children")
    exorcist(folder, "run")
    assert not has_red_notice(daemon, "published") and not has_red_notice(daemon, "tables")
    folder.drop("a.pdf", edition(2, misprint=True))
    process()
    assert state(daemon, A) == ("FAILED", "stale", 8)
    assert daemon.check("tables", "totals", A).metadata["review"].value.endswith("#page=1&at=390,359")


def test_a_file_that_cannot_be_read_has_a_failed_vote_with_the_reason(folder, daemon, process):
    folder.drop("a.pdf", edition()[:900])
    process()
    assert daemon.partitions("vote") == daemon.partitions() == {A: "FAILED"}
    assert "a.pdf" in daemon.shown("vote", A)["error"]
    assert daemon.shown("published", A)["status"] == "held"
    assert not daemon.instance.get_materialized_partitions(daemon.deployment.published)


def test_a_broken_recipe_is_a_failed_check_and_one_failed_run(folder, daemon, process):
    folder.edit_recipe("totals =", "totls =")
    process()
    daemon.settle()
    [run] = daemon.instance.get_runs()
    [failure] = daemon.instance.all_logs(run.run_id, dg.DagsterEventType.STEP_FAILURE)
    assert run.is_failure and "totls" in failure.dagster_event.step_failure_data.error.message
    assert daemon.instance.get_execution_plan_snapshot(run.execution_plan_snapshot_id).steps
    assert not daemon.check("groups", "usable").passed
    folder.edit_recipe("totls =", "totals =")
    process()
    assert daemon.check("groups", "usable").passed


def test_a_group_that_is_gone_is_reported_until_it_is_retired(folder, daemon):
    folder.drop("a.pdf", edition())
    exorcist(folder, "run")
    shutil.rmtree(folder.group.folder)
    for command in ("run", "status"):
        assert "exorcist retire clinics" in exorcist(folder, command).output
    assert not daemon.check("groups", "usable").passed
    assert folder.documents() == {"a.pdf"}
    assert exorcist(folder, "retire", "clinics").exit_code == 0
    assert (folder.rows(), daemon.partitions(), daemon.check("groups", "usable").passed) == ([], {}, True)
    assert daemon.shown("clinics/visits")["dagster/row_count"] == 0


def test_the_sensor_records_work_done_elsewhere_and_leaves_a_group_to_a_run(folder, daemon):
    folder.drop("a.pdf", edition(1))
    folder.run()
    folder.drop("b.pdf", edition(2))
    with claim(folder.group):
        assert (daemon.tick(), daemon.partitions()) == ([], {})
    assert [request.partition_key for request in daemon.tick()] == [B]
    assert state(daemon, A) == ("MATERIALIZED", "published", 8)
    last = daemon.instance.event_log_storage.get_maximum_record_id()
    daemon.tick()
    assert daemon.instance.event_log_storage.get_maximum_record_id() == last


def test_the_sensor_runs_a_renamed_file_under_its_new_name_first(folder, daemon):
    path = folder.drop("a.pdf", edition())
    folder.run()
    path.rename(path.with_name("b.pdf"))
    assert [request.partition_key for request in daemon.tick()] == [B]


def test_checks_that_are_run_with_no_partition_cover_every_document(folder, daemon):
    folder.drop("a.pdf", edition(1))
    folder.drop("b.pdf", edition(2, misprint=True))
    exorcist(folder, "run")
    job = daemon.defs.resolve_job_def("process_document")
    totals = dg.AssetCheckKey(daemon.deployment.tables, "totals")
    checks_only = job.get_subset(asset_selection=set(), asset_check_selection={totals})
    result = checks_only.execute_in_process(instance=daemon.instance, raise_on_error=False)
    [summary] = result.get_asset_check_evaluations()
    assert summary.description == "1 of 2 documents pass."
    found = daemon.instance.event_log_storage.get_asset_check_partition_info([totals], partition_keys=[A, B])
    assert {(i.latest_planned_run_id, i.is_current) for i in found} == {(result.run_id, True)}
