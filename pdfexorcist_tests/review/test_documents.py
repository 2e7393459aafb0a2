import io
import json

import pytest
from PIL import Image

from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.review import judging
from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_assets.store.recipes import load_recipe
from pdfexorcist_tests.samples import clinic_visits

MARCH = {"group": "visits", "name": "march.pdf"}


def cell(client, text, query=MARCH):
    cells = client.get("/api/page", params=query).json()["grids"][0]["cells"]
    return next(cell for cell in cells if cell["text"] == text)


def summary(client):
    return client.get("/api/summary", params=MARCH).json()


def change(client, action, who="Ana", query=MARCH, **given):
    return client.post("/api/corrections", params=query, json={"action": action, "who": who, **given})


def test_the_queue_gives_the_reason_for_a_hold_and_the_page_links_to_dagster(client):
    assert "the printed total is 7,945" in client.get("/").text
    assert "localhost:3000/assets/tables" in client.get("/documents/visits/march.pdf").text


def test_a_broken_recipe_is_shown_in_the_queue(client, group):
    group.recipe.write_text("[tables")
    assert "this is not TOML" in client.get("/").text
    assert "this is not TOML" in client.get("/documents/visits/march.pdf").text


def test_a_document_opens_from_its_stored_pages_without_being_judged_again(client, monkeypatch):
    monkeypatch.setattr(judging, "judge", lambda *_: pytest.fail("judged again"))
    [problem] = summary(client)["overview"]["problems"]
    assert (problem["kind"], problem["cell"]) == ("failed", "1,0,9,2")
    picture = client.get("/api/picture", params=MARCH)
    assert picture.headers["x-page-size"] == "612.00 792.00"
    assert Image.open(io.BytesIO(picture.content)).width > 1500


def test_a_page_gives_the_names_that_its_columns_are_published_as(client, group):
    recipe = group.recipe.read_text().replace("adults", "grown")
    group.recipe.write_text(recipe.replace("grown = {", 'grown = { label = "Adults",'))
    process_document(group, "march.pdf")
    [grid] = client.get("/api/page", params=MARCH).json()["grids"]
    assert grid["names"] == {"0": "district", "1": "grown", "2": "children", "3": "total"}
    assert summary(client)["overview"]["rows"] == len(clinic_visits.DISTRICTS)


def test_the_second_of_two_people_at_one_cell_is_told_and_other_work_is_kept(client, group):
    total, name = cell(client, "7,945"), cell(client, "Ashford")
    assert change(client, "set", "Ana", cell=total, text="7,045").status_code == 200
    assert change(client, "set", "Ben", cell=total, text="7,000").status_code == 409
    assert change(client, "set", "Ben", cell=name, text="Ashford North").status_code == 200
    assert [entry.now for entry in load_corrections(group.corrections)] == [("7,045",), ("Ashford North",)]


def test_a_cell_whose_row_has_moved_is_not_taken_for_the_one_now_there(client):
    seen = cell(client, "Birchwood")
    change(client, "add_above", cell=seen, texts=["Birchwood", "0", "0", "0"])
    assert change(client, "drop_row", "Ben", cell=seen).status_code == 409


def test_an_approval_rests_on_the_table_that_was_seen_and_then_publishes(client, group):
    total, seen = cell(client, "7,945"), summary(client)["revision"]
    change(client, "set", "Ben", cell=cell(client, "Ashford"), text="Ashford North")
    assert change(client, "approve", cell=total, why="confirmed", revision=seen).status_code == 409
    seen = summary(client)["revision"]
    assert "needs a reason" in change(client, "approve", cell=total, revision=seen).json()["error"]
    assert change(client, "approve", cell=total, why="confirmed", revision=seen).status_code == 200
    assert (summary(client)["state"], cell(client, "7,945")["mark"]) == ("waiting", "approved")
    process_document(group, "march.pdf")
    assert summary(client)["state"] == "publish"


def test_a_missing_field_is_one_problem_and_can_be_supplied(client, group):
    group.recipe.write_text(group.recipe.read_text().replace("[fields]", '[fields]\ninspector = "text"'))
    process_document(group, "march.pdf")
    assert [p["kind"] for p in summary(client)["overview"]["problems"]] == ["missing_field", "failed"]
    assert change(client, "supply", field="inspector", text="R. Okafor").status_code == 200
    assert [p["kind"] for p in summary(client)["overview"]["problems"]] == ["failed"]


def test_a_value_outside_the_choices_is_offered_the_nearest_one(client, group):
    names = json.dumps([name.replace("Eastlake", "East Lake City") for name in clinic_visits.DISTRICTS])
    group.recipe.write_text(group.recipe.read_text().replace('{ type = "text" }', names))
    new = summary(client)["overview"]["problems"][0]
    assert (new["subject"], new["suggestions"][0]) == ("Eastlake", "East Lake City")
    assert "Not decided" in client.get("/groups/visits/values/visits/district").text
    mapping = {"table": "visits", "column": "district", "printed": "Eastlake", "value": "East Lake City"}
    client.post("/api/mappings", params=MARCH, json={"action": "map_value", **mapping})
    assert load_recipe(group.recipe).tables["visits"].values == {
        "district": {"East Lake City": ("Eastlake",)}
    }
    assert len(summary(client)["overview"]["problems"]) == 1
    assert "/groups/visits/values/visits/district" in client.get("/groups/visits/columns").text


def test_a_held_document_s_download_is_named_unchecked(client):
    answer = client.get("/api/download", params=MARCH | {"format": "xlsx"})
    assert (
        answer.headers["content-disposition"].endswith("march-unchecked.xlsx") and answer.content[:2] == b"PK"
    )


def test_a_file_that_is_no_template_is_refused_in_words(client):
    link = client.post("/api/uploads?name=a.pdf", content=clinic_visits.edition(1)).json()["link"]
    answer = client.post("/api/template", params={"upload": link.rsplit("/", 1)[1]}, content=b"{}")
    assert "not a Tabula template" in answer.json()["error"]
