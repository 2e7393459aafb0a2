import io
import json

import duckdb
import pytest
from PIL import Image

from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.review import judging
from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_assets.store.places import warehouse_path
from pdfexorcist_assets.store.recipes import load_recipe
from pdfexorcist_tests.samples import clinic_visits

MARCH = {"group": "visits", "name": "march.pdf"}


def cell(client, text, query=MARCH):
    cells = client.get("/api/page", params=query).json()["grids"][0]["cells"]
    return next(cell for cell in cells if cell["text"] == text)


def summary(client):
    return client.get("/api/summary", params=MARCH).json()


def change(client, action, who="Ana", query=MARCH, **given):
    edition = client.get("/api/state", params=query).json()["edition"]
    body = {"action": action, "who": who, "edition": edition, **given}
    return client.post("/api/corrections", params=query, json=body)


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
    assert change(client, "drop_row", "Ben", cell=seen).status_code == 200
    assert cell(client, "Birchwood")["added"]
    assert change(client, "set", "Cy", cell=seen, text="Beech").status_code == 409


def test_a_change_that_names_no_edition_or_another_is_refused(client, group):
    total, edition = cell(client, "7,945"), summary(client)["edition"]
    assert change(client, "set", cell=total | {"edition": ""}, text="1").status_code == 409
    change(client, "set", cell=total, text="7,045")
    (group.inbox / "march.pdf").write_bytes(clinic_visits.edition(3, misprint=True, pages=2))
    process_document(group, "march.pdf")
    for answer in (change(client, "set", cell=total, text="1"), change(client, "undo", edition=edition)):
        assert answer.status_code == 409 and "replaced" in answer.json()["error"]
    assert len(load_corrections(group.corrections)) == summary(client)["lapsed"] == 1


def test_one_undo_takes_back_both_checks_of_an_approval(client):
    change(client, "set", "Ben", cell=cell(client, "7,945"), text="7,045")
    change(client, "set", "Ben", cell=cell(client, "367"), text="350")
    saved = change(
        client, "approve", cell=cell(client, "350"), why="so", revision=summary(client)["revision"]
    )
    assert len(saved.json()["saved"]) == 2 and len(summary(client)["overview"]["history"]) == 3
    change(client, "undo")
    assert [entry["who"] for entry in summary(client)["overview"]["history"]] == ["Ben", "Ben"]


def test_a_typed_value_is_never_said_to_be_printed(client, group, exorcist):
    change(client, "set", cell=cell(client, "7,945"), text="7,045")
    change(client, "set", "Ben", cell=cell(client, "367"), text="350")
    [problem] = summary(client)["overview"]["problems"]
    assert problem["message"].startswith('Ben typed "350"') and problem["typed"][0]["who"] == "Ben"
    reasons = " ".join(process_document(group, "march.pdf").reasons)
    assert 'Ben typed "350"' in reasons and "the typed total is 7,045" in reasons
    assert "prints 350" not in reasons + problem["message"]
    change(client, "approve", cell=cell(client, "350"), why="so", revision=summary(client)["revision"])
    assert exorcist("run", "--data", group.data).exit_code == 0
    with duckdb.connect(warehouse_path(group.data), read_only=True) as warehouse:
        said = warehouse.execute("select unnest(messages) from checks").fetchall()
    assert [('Ben typed "350"' in text, text.endswith(". Approved by Ana: so")) for (text,) in said] == [
        (True, True)
    ] * 2


def test_a_cell_of_the_wrong_type_is_marked_and_leads_to_its_undo(client):
    change(client, "set", cell=cell(client, "367"), text="36O")
    shown, problem = cell(client, "36O"), summary(client)["overview"]["problems"][0]
    assert (shown["mark"], problem["cell"], problem["typed"][0]["text"]) == ("failed", shown["key"], "36O")


def test_a_file_and_then_its_group_are_removed_and_kept_aside(client, group):
    assert client.delete("/api/document", params=MARCH | {"edition": "0" * 16}).status_code == 409
    assert client.delete("/api/document", params=MARCH).status_code == 200
    assert "march.pdf" not in client.get("/").text
    assert client.delete("/api/group", params=MARCH).status_code == 200
    assert "No groups yet" in client.get("/").text
    assert {"march.pdf", "recipe.toml"} <= {path.name for path in (group.data / "_retired").rglob("*")}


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
