import dagster as dg
import pytest

from pdfexorcist_assets.definitions import defs
from pdfexorcist_assets.groups.backlog import RETRY_SECONDS, to_request
from pdfexorcist_assets.store.leases import lease
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.groups.test_publication import correct_the_misprint
from pdfexorcist_tests.samples.clinic_visits import edition

inbox_sensor, hourly_sweep = (
    defs.resolve_sensor_def("inbox_sensor"),
    defs.resolve_schedule_def("hourly_sweep"),
)


@pytest.fixture
def instance(daemon):
    return daemon.instance


@pytest.fixture
def tick(daemon):
    return lambda: [request.partition_key for request in daemon.tick()]


def test_the_sensor_and_the_schedule_are_on_by_default():
    assert inbox_sensor.default_status == dg.DefaultSensorStatus.RUNNING
    assert hourly_sweep.default_status == dg.DefaultScheduleStatus.RUNNING


def test_a_file_is_asked_for_once_it_has_stopped_growing_and_only_once(folder, tick):
    folder.drop("a.pdf", edition()[:500], age_seconds=0)
    assert tick() == []
    folder.drop("a.pdf", edition())
    assert tick() == ["clinics/a.pdf"]
    assert tick() == []


def test_a_file_that_returns_to_an_earlier_edition_is_run_again(folder, tick):
    for seed in (1, 2, 1):
        folder.drop("a.pdf", edition(seed))
        assert tick() == ["clinics/a.pdf"]
        folder.run()


def test_only_what_changed_is_run_again(folder, tick):
    folder.drop("a.pdf", edition(1))
    folder.drop("b.pdf", edition(2, misprint=True))
    tick()
    folder.run()
    assert tick() == []
    correct_the_misprint(folder, "b.pdf", 2)
    assert tick() == ["clinics/b.pdf"]
    folder.run()
    folder.edit_recipe("min = 0", "min = 1")
    assert tick() == ["clinics/a.pdf", "clinics/b.pdf"]


def test_a_new_group_needs_no_reload_and_a_bad_recipe_stops_no_other(folder, tick):
    folder.drop("a.pdf", edition())
    folder.group.recipe.write_text("[tables")
    GroupFolder(folder.data, name="new").drop("b.pdf", edition())
    assert tick() == ["new/b.pdf"]


def test_a_removed_file_is_withdrawn_by_a_run_and_then_loses_its_partition(folder, tick, instance):
    path = folder.drop("a.pdf", edition())
    tick()
    folder.run()
    path.unlink()
    [key] = tick()
    assert (
        defs.resolve_job_def("process_document")
        .execute_in_process(instance=instance, partition_key=key)
        .success
    )
    assert folder.rows() == []
    assert tick() == instance.get_dynamic_partitions("documents") == []


def test_a_run_whose_process_died_is_failed_and_its_document_taken_up(folder, tick, instance):
    folder.drop("a.pdf", edition())
    tags = {"dagster/partition": "clinics/a.pdf"}
    run = instance.add_run(dg.DagsterRun("process_document", status=dg.DagsterRunStatus.STARTED, tags=tags))
    with lease(folder.data, run.run_id):
        assert tick() == []
        [held] = folder.data.glob("_work/leases/*.held")
    held.touch()  # as a killed process leaves it
    assert tick() == ["clinics/a.pdf"]
    assert instance.get_run_by_id(run.run_id).status == dg.DagsterRunStatus.FAILURE


def test_a_document_that_stays_due_is_asked_for_a_few_times_and_no_more():
    asked, times = {}, []
    for now in range(0, 3_600, 5):
        wanted, asked = to_request({"a": "same"}, asked, (), now, room=10)
        times += [now] * len(wanted)
    assert times == [sum(RETRY_SECONDS[:count]) for count in range(len(RETRY_SECONDS) + 1)]


def test_the_schedule_sweeps_what_the_sensor_missed(folder, instance):
    folder.drop("a.pdf", edition())
    context = dg.build_schedule_context(instance, repository_def=defs.get_repository_def())
    assert [request.partition_key for request in hourly_sweep.evaluate_tick(context).run_requests] == [
        "clinics/a.pdf"
    ]
