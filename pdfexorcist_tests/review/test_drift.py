"""Headers and values that change between editions, settled by `columns` and `values` or on their pages."""

import re

import pytest

from pdfexorcist_assets.groups import printed
from pdfexorcist_assets.groups.vocabulary import value_index
from pdfexorcist_assets.pipeline.session import Session

RECIPE = """\
# The county's hospital wards.
[tables.beds.columns]
ward_id = "text"  # never reused
town = "text"
beds = "int"
"""
FIRST = "Ward ID,Town,Beds\nA1,North Dakin,12\nA2,South Dakin,7\nA3,St. Ives,9\nA4,St. Ives,3\n"
RENAMED = "Town,Unit ID,Beds open,Notes\nNorth Dakin,A1,11,x\nSaint Ives,A3,8,y\n"


@pytest.fixture
def wards(folder):
    return folder(RECIPE, {"2023.csv": FIRST, "2024.csv": RENAMED})


@pytest.fixture
def respelled(folder):
    made = folder(
        RECIPE, {"2023.csv": FIRST, "2024.csv": "Ward ID,Town,Beds\nA3,Saint Ives,8\nA5,ST IVES,2\n"}
    )
    made.run()
    return made


@pytest.fixture
def ask(exorcist, group):
    def asked(command, *words):
        answer = exorcist(command, "wards", *words, "--data", group.data)
        return answer.exit_code, re.sub(" +", " ", answer.output)

    return asked


def routes(made):
    made.run()
    return [made.job(name).record.route for name in ("2023.csv", "2024.csv")]


def towns(made):
    return sorted(row["town"] for row in made.rows("beds"))


def test_case_spacing_and_order_are_no_drift(folder, ask):
    made = folder(RECIPE, {"2023.csv": FIRST, "2024.csv": "BEDS, town ,ward_id\n4,Elm,B1\n"})
    assert routes(made) == ["publish", "publish"]
    code, said = ask("columns")
    assert code == 0 and "BEDS → beds in 2024.csv" in said and "Unmapped headers: none" in said


def test_suggestions_are_shown_and_never_applied_unasked(wards, ask):
    code, said = ask("columns")
    assert code == 1
    assert "! Beds open suggested: beds in 2024.csv" in said and "! Unit ID suggested: ward_id" in said
    assert "! Notes in 2024.csv" in said and said.count(" beds suggested: Beds open") == 1
    assert routes(wards) == ["publish", "review"] and wards.group.recipe.read_text() == RECIPE


def test_a_file_with_every_header_renamed_has_drifted(folder, ask):
    made = folder(RECIPE, {"2023.csv": FIRST, "2024.csv": "Code,Place,Capacity\nB1,Elm,4\n"})
    assert "! Capacity in 2024.csv" in ask("columns")[1]
    ask("columns", "--map", "Code", "ward_id", "--map", "Place", "town", "--map", "Capacity", "beds")
    assert routes(made) == ["publish", "publish"]
    assert (made.rows("beds")[-1]["town"], made.rows("beds")[-1]["beds"]) == ("Elm", 4)


@pytest.mark.parametrize("first_line", ["Code,Place,2024", "B0,Oak,7"])
def test_a_sheet_s_columns_are_never_taken_by_their_order(folder, first_line):
    made = folder(RECIPE, {"2023.csv": FIRST, "2024.csv": f"{first_line}\nB1,Elm,4\n"})
    assert routes(made) == ["publish", "quarantine"]


def test_another_table_s_sheet_is_not_taken_for_a_table_that_is_missing(folder):
    made = folder(RECIPE + '[tables.staff]\ncolumns = { town = "text", nurses = "int", porters = "int" }', {})
    made.drop("2023.csv", FIRST.encode())
    made.run()
    assert [reason[:29] for reason in made.job("2023.csv").record.reasons] == [
        "The table staff was not found"
    ]


def test_settled_headers_let_the_held_file_through_and_keep_the_comments(wards, ask):
    wards.run()
    code, said = ask("columns", "--confirm", "beds OPEN", "--map", "Unit ID", "ward_id", "--ignore", "Notes")
    assert code == 0 and "!" not in said
    assert routes(wards) == ["publish", "publish"]
    assert [(r["ward_id"], r["beds"]) for r in wards.rows("beds")[-2:]] == [("A1", 11), ("A3", 8)]
    assert re.findall("#.*", wards.group.recipe.read_text()) == re.findall("#.*", RECIPE)


def test_a_new_column_is_blank_in_old_editions_and_a_lost_one_in_new(folder, ask):
    made = folder(RECIPE, {"2023.csv": FIRST, "2024.csv": "Ward ID,Beds,Head nurse\nB1,4,Okafor\n"})
    assert ask("columns", "--add", "Head nurse", "--absent", "town")[0] == 0
    assert routes(made) == ["publish", "publish"]
    first, *_, last = ((row["town"], row["head_nurse"]) for row in made.rows("beds"))
    assert (first, last) == (("North Dakin", None), (None, "Okafor"))


def test_a_new_column_takes_the_type_of_what_it_prints(folder, ask, client):
    made = folder(
        RECIPE,
        {"2023.csv": FIRST, "2024.csv": "Ward ID,Town,Beds,Cots,Fee\nB1,Elm,4,2,$1.50\nB2,Oak,3,1,$2\n"},
    )
    assert ask("columns", "--add", "Cots")[0] == 0
    made.run()
    client.post("/api/mappings?group=wards", json={"action": "add_column", "table": "beds", "printed": "Fee"})
    assert routes(made) == ["publish", "publish"]
    assert (made.rows("beds")[-1]["cots"], made.rows("beds")[-1]["fee"]) == (1, 2)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_mappings_are_undone_in_any_order(wards, client, order):
    wards.run()
    mappings = [
        {"action": "map_header", "printed": "Unit ID", "column": "ward_id"},
        {"action": "map_header", "printed": "Beds open", "column": "beds"},
        {"action": "ignore_header", "printed": "Notes"},
    ]
    made = [
        client.post("/api/mappings?group=wards", json={"table": "beds", **m}).json()["change"]
        for m in mappings
    ]
    assert routes(wards) == ["publish", "publish"] and made[0] in client.get("/groups/wards/columns").text
    for index in order:
        answer = client.delete("/api/recipe-change", params={"group": "wards", "change": made[index]})
        assert answer.status_code == 200, answer.text
    assert wards.group.recipe.read_text() == RECIPE and routes(wards) == ["publish", "review"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--ignore", "Nodes"), "no unmapped header|No document has"),
        (("--confirm", "Notes"), "No column is suggested"),
        (("--map", "Unit ID", "unit"), "has no column 'unit'"),
        (("--absent", "bed"), "no column 'bed'"),
        (("--table", "bed"), "no table 'bed'"),
    ],
)
def test_one_mistyped_option_changes_nothing(wards, ask, words, message):
    wards.run()
    code, said = ask("columns", "--confirm", "Beds open", *words)
    assert code == 2 and re.search(message, said) and wards.group.recipe.read_text() == RECIPE


def test_values_are_counted_and_only_likely_spellings_are_suggested(respelled, ask):
    lines = ask("values", "town")[1].splitlines()
    assert lines[:4] == ["Canonical: none", "Mapped: none", "Unmapped", " St. Ives 2 in 1 document"]
    suggested = {line.split(" 1 in")[0].strip() for line in lines if "suggested: St. Ives" in line}
    assert suggested == {"Saint Ives", "ST IVES"} and " South Dakin 1 in 1 document" in lines


def test_a_mapping_is_published_without_reading_again_and_cells_keep_the_print(respelled, ask, monkeypatch):
    ask("values", "town")
    monkeypatch.setattr(Session, "vote", lambda *_: pytest.fail("read again"))
    monkeypatch.setattr(printed, "conform", lambda *_: pytest.fail("counted again"))
    said = ask("values", "beds.town", "--map", "Saint Ives", "St. Ives", "--map", "Snt Ives", "St. Ives")[1]
    assert "Canonical\n St. Ives 2" in said and "Saint Ives → St. Ives 1" in said
    assert "Snt Ives → St. Ives 0 in 0 documents" in said
    respelled.run()
    assert towns(respelled) == ["North Dakin", "ST IVES", "South Dakin", *["St. Ives"] * 3]
    assert respelled.query("select count(*) from cells where text = 'Saint Ives'") == [(1,)]


def test_a_new_value_is_one_problem_however_many_cells_have_it(folder, client):
    folder(
        RECIPE.replace('town = "text"', 'town = ["North Dakin", "South Dakin"]'), {"2023.csv": FIRST}
    ).run()
    overview = client.get("/api/summary?group=wards&name=2023.csv").json()["overview"]
    assert [problem["subject"] for problem in overview["problems"]] == ["St. Ives"]


def test_a_correction_changes_the_counts(respelled, exorcist):
    value_index(respelled.group, "beds", "town")
    exorcist("fix", respelled.group.inbox / "2024.csv", "--cell", "b3", "--to", "St. Ives")
    commonest = value_index(respelled.group, "beds", "town")[0][0]
    assert (commonest.printed, commonest.count, commonest.documents) == ("St. Ives", 3, 2)


def test_a_bad_file_is_named_and_hides_no_other(folder, ask):
    folder(RECIPE, {"2023.csv": FIRST, "2024.pdf": "<html>"})
    for words in (("columns",), ("values", "town")):
        said = ask(*words)[1]
        assert "2024.pdf is a web page" in said and ("Ward ID" in said or "St. Ives" in said)
    assert "Choose from: beds.ward_id, beds.town" in ask("values", "city")[1]


def test_the_pages_say_what_has_not_been_read_and_then_offer_the_suggestions(wards, client):
    assert "not counted yet: 2023.csv, 2024.csv" in client.get("/groups/wards/columns").text
    wards.run()
    text = client.get("/groups/wards/columns").text
    assert "not counted" not in text and '"subject":"Beds open","suggestions":["beds"]' in text
    overview = client.get("/api/summary?group=wards&name=2024.csv").json()["overview"]
    assert [(p["subject"], p["cell"]) for p in overview["problems"]] == [
        ("Unit ID", "1,0,0,1"),
        ("Beds open", "1,0,0,2"),
        ("Notes", "1,0,0,3"),
    ]
