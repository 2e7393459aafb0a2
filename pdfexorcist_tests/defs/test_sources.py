import json

import dagster as dg

from pdfexorcist_assets.definitions import defs
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.publisher import web_site
from pdfexorcist_tests.samples.clinic_visits import edition

fetch_source, source_sensor = defs.resolve_job_def("fetch_source"), defs.resolve_sensor_def("source_sensor")


def tick(cursor):
    result = source_sensor.evaluate_tick(dg.build_sensor_context(cursor=cursor, definitions=defs))
    return result.run_requests, result.cursor


def test_a_source_is_fetched_when_it_is_new_and_then_on_its_schedule(folder):
    assert source_sensor.default_status == dg.DefaultSensorStatus.RUNNING
    GroupFolder(folder.data, name="broken", recipe="[source")
    assert tick(None)[0] == []
    with web_site() as site:
        site.serve("/a.pdf", edition(), (404, {}, b""))
        folder.group.recipe.write_text(f'[source]\nurl = "{site.url}/a.pdf"\nschedule = "0 0 29 2 *"')
        [request], cursor = tick(None)
        assert fetch_source.execute_in_process(request.run_config).success
        assert tick(cursor)[0] == []

        earlier = json.loads(cursor)
        earlier["asked"]["clinics"][1] = "2024-02-28T00:00:00+00:00"
        [request], cursor = tick(json.dumps(earlier))
        result = fetch_source.execute_in_process(request.run_config, raise_on_error=False)
    assert "404" in result.failure_data_for_node("download").error.message
    assert (folder.group.inbox / "a.pdf").read_bytes() == edition()
    folder.edit_recipe("a.pdf", "b.pdf")
    assert len(tick(cursor)[0]) == 1
