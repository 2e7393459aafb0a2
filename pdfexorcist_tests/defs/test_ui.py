"""Dagster's own UI in a real browser, served by plain `dagster dev` from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
from playwright.sync_api import expect

from pdfexorcist_tests.browsers import WAIT_MILLISECONDS, chromium
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures
from pdfexorcist_tests.servers import accepts, free_port, running, wait_until

CHECKOUT = Path(__file__).parents[2]
KEY = "clinics/february.pdf"


@pytest.fixture
def clinics(tmp_path):
    return GroupFolder(tmp_path / "data", recipe=PLAIN_RECIPE)


@pytest.fixture
def page(tmp_path, clinics):
    shutil.copy(CHECKOUT / "dagster.yaml", tmp_path)
    port = free_port()
    environment = os.environ | {"DAGSTER_HOME": str(tmp_path), "EXORCIST_DATA": str(clinics.data)}
    command = [sys.executable, "-m", "dagster", "dev", "--port", port]
    with chromium() as browser, running(command, cwd=CHECKOUT, env=environment, stdout=subprocess.DEVNULL):
        wait_until(lambda: accepts(port), "Dagster")
        # The graph shows its links only where it is drawn large enough.
        size = {"width": 2900, "height": 1900}
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport=size)
        page.set_default_timeout(WAIT_MILLISECONDS)
        yield page


def stop_the_sensor(page):
    page.goto("/locations/pdfexorcist_assets.definitions/sensors/inbox_sensor")
    switch = page.locator("label:has(input[type=checkbox]:checked:enabled)").first
    with page.expect_response(re.compile("StopRunningSensor")):
        switch.click()


def test_a_document_is_materialized_from_the_ui_and_its_dissent_is_two_clicks_away(page, clinics, tmp_path):
    stop_the_sensor(page)
    clinics.drop("february.pdf", edition(2, dissent=True), age_seconds=0)
    with dg.DagsterInstance.from_config(str(tmp_path)) as instance:
        instance.add_dynamic_partitions("documents", [KEY])
        page.goto("/asset-groups")
        page.get_by_role("button", name="Materialize all").click()
        page.get_by_role("dialog").get_by_role("button", name="All", exact=True).click()
        with page.expect_response(re.compile("LaunchPipelineExecution")) as launch:
            page.get_by_role("button", name="Launch 1 run").click()
        run_id = launch.value.json()["data"]["launchPipelineExecution"]["run"]["id"]
        wait_until(lambda: instance.get_run_by_id(run_id).is_finished, "the run")
        assert instance.get_run_by_id(run_id).is_success
    assert [row["adults"] for row in clinics.rows()] == [row[1] for row in figures(2)[:-1]]

    page.goto("/asset-groups")
    expect(
        page.locator('a[href="/assets/published?view=partitions"]', has_text="100% filled")
    ).to_be_visible()
    expect(page.locator('a[href="/assets/reading/pdfplumber?view=checks"]')).to_contain_text("0 / 1 Passed")
    page.locator('a[href="/assets/vote?view=partitions"]', has_text="100% filled").click()
    page.get_by_text(KEY).first.click()
    dispute = page.locator("tr", has_text="Birchwood · Adults").last.locator("td")
    expect(dispute).to_have_text(
        ["pdfplumber", "1", "visits", "3", "2", "Birchwood · Adults", re.compile(r"\D5"), "775"]
    )

    page.goto("/assets/tables?view=checks")
    with page.expect_response(re.compile("LaunchPipelineExecution")) as launch:
        page.get_by_role("button", name="Execute all").click()
    run_id = launch.value.json()["data"]["launchPipelineExecution"]["run"]["id"]
    with dg.DagsterInstance.from_config(str(tmp_path)) as instance:
        wait_until(lambda: instance.get_run_by_id(run_id).is_finished, "the checks")
        assert instance.get_run_by_id(run_id).is_success
