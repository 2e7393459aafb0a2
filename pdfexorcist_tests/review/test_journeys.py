"""A reporter's work, in a real browser against `exorcist up`, with Dagster's daemon doing the publishing."""

import json
import subprocess
from types import SimpleNamespace

import pyarrow.parquet as pq
import pymupdf
import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_assets.store.places import Group
from pdfexorcist_tests.group_folder import EXORCIST
from pdfexorcist_tests.review.pages import choose, downloaded_rows, pixel
from pdfexorcist_tests.samples import clinic_visits

RECIPE = clinic_visits.PLAIN_RECIPE

pytestmark = pytest.mark.xdist_group("journeys")


@pytest.fixture(scope="module")
def up(tmp_path_factory, browser):
    data = tmp_path_factory.mktemp("data")
    command = [*EXORCIST, "up", "--data", data, "--port", "0", "--review-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[1] for line in process.stdout if line.startswith("Review:"))
            yield SimpleNamespace(data=data, url=url.rstrip("/"))
        finally:
            process.terminate()


def new_group(up, name, recipe):
    group = Group(up.data, name)
    group.inbox.mkdir(parents=True)
    group.recipe.write_text(recipe)
    return group


def add_and_review(page, up, group, content):
    page.goto(up.url)
    section = page.get_by_role("region", name=group.name)
    choose(page, section.get_by_role("button", name="Add documents"), "report.pdf", content)
    section.get_by_role("link", name="Review").click()
    expect(page.locator("#state")).to_have_text("Needs review")


def published(group, column):
    return pq.read_table(group.published / "visits").column(column).to_pylist()


def test_an_upload_with_a_drawn_area_gives_the_right_csv_and_becomes_a_group(page, up):
    page.goto(up.url)
    choose(page, page.get_by_role("button", name="Choose a file"), "june.pdf", clinic_visits.edition(6))
    expect(page.get_by_role("heading", name="1 table chosen")).to_be_visible()
    expect(page.locator(".paper")).to_be_visible()
    page.mouse.move(*pixel(page, 60, 146))
    page.mouse.down()
    page.mouse.move(*pixel(page, 440, 260), steps=4)
    page.mouse.up()
    expect(page.locator("#tables tbody tr")).to_have_count(4)
    truth = [
        ["district", "adults", "children"],
        *(list(map(str, r[:3])) for r in clinic_visits.figures(6)[:4]),
    ]
    assert [[text.lower() for text in row] for row in downloaded_rows(page)] == [
        [t.lower() for t in r] for r in truth
    ]

    page.reload()
    page.get_by_role("button", name="Save as recipe").click()
    page.get_by_label("The group's name").fill("North districts")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_have_text("Published")
    [table] = Group(up.data, "north-districts").published.glob("*/")
    assert pq.read_table(table).column("adults").to_pylist() == [
        row[1] for row in clinic_visits.figures(6)[:4]
    ]


def test_a_template_s_area_is_divided_and_repeated_across_pages(page, up):
    both = pymupdf.open()
    for seed in (4, 5):
        both.insert_pdf(pymupdf.open(stream=clinic_visits.edition(seed)))
    page.goto(up.url)
    choose(page, page.get_by_role("button", name="Choose a file"), "two.pdf", both.tobytes())
    template = json.dumps(
        [{"page": 1, "extraction_method": "guess", "x1": 66, "y1": 146, "x2": 440, "y2": 216}]
    )
    choose(page, page.get_by_role("button", name="Import a Tabula template"), "t.json", template.encode())
    expect(page.locator("#tables tbody tr")).to_have_count(2)
    page.get_by_role("button", name="Repeat on every page").click()
    expect(page.get_by_label("on pages")).to_have_value("1-")
    page.get_by_role("button", name="Add column dividers").click()
    for x in (240, 340):
        page.mouse.click(*pixel(page, x, 180))
    expect(page.get_by_role("button", name="Clear 2 dividers")).to_be_visible()
    truth = [list(map(str, row[:3])) for seed in (4, 5) for row in clinic_visits.figures(seed)[:2]]
    assert [row[1:] for row in downloaded_rows(page)[1:]] == truth


def test_a_held_misprint_is_corrected_from_the_keyboard_and_stays_published(page, up):
    group = new_group(up, "misprints", RECIPE)
    add_and_review(page, up, group, clinic_visits.edition(3, misprint=True))
    expect(page.locator("#tables .chosen.suspect")).to_contain_text("7,945")
    expect(page.locator(".paper .part")).to_have_count(9)
    page.keyboard.type("7,054\n")
    page.get_by_label("Your name").fill("Ana")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("a check through it fails")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Undone: Changed “7,945” to “7,054”")
    page.keyboard.type("7,045\n")
    expect(page.locator("#state")).to_have_text("Waiting to publish")
    expect(page.locator("#state")).to_have_text("Published")

    assert subprocess.run([*EXORCIST, "run", group.name, "--force", "--data", up.data]).returncode == 0
    page.reload()
    expect(page.locator("#state")).to_have_text("Published")
    expect(page.locator("#tables .corrected")).to_have_count(2)  # the cell and its sign
    assert published(group, "children") == [row[2] for row in clinic_visits.figures(3)[:-1]]
    assert [entry.action for entry in load_corrections(group.corrections)] == ["set", "undo", "set"]


def test_a_drifted_header_is_confirmed_with_a_click_and_published(page, up):
    recipe = "# kept\n" + RECIPE.replace("children = {", 'children = { label = "Under 18",')
    group = new_group(up, "drift", recipe)
    add_and_review(page, up, group, clinic_visits.edition(1))
    page.get_by_role("button", name="It is “children”").click()
    expect(page.locator("#state")).to_have_text("Published")
    assert published(group, "children") == [row[2] for row in clinic_visits.figures(1)[:-1]]
    assert group.recipe.read_text().startswith("# kept")
