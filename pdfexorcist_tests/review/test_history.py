import random
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.store.places import Group, published_folder
from pdfexorcist_assets.store.records import DocumentState, Inputs, Publication, save_record

STATES = ("AL", "AK", "AZ", "CA", "CO", "NY", "TX", "WA")


def edition(seed, rows=80, **changed):
    chance = random.Random(seed)
    columns = {
        "id": lambda: f"X{chance.randrange(10**6)}",
        "state": lambda: chance.choice(STATES),
        "score": lambda: chance.randint(60, 100),
        "year": lambda: 2000 + seed,
        "order_total": lambda: 10**seed,
    } | {name: lambda draw=draw: draw(chance) for name, draw in changed.items()}
    return {name: [draw() for _ in range(rows)] for name, draw in columns.items()}


@pytest.fixture
def warned(tmp_path):
    """The warnings of editions that are published as 8.csv, 9.csv, 10.csv and so on."""

    def of(*editions):
        group = Group(tmp_path, "scores")
        for number, columns in enumerate(editions, 8):
            name = f"{number}.csv"
            path = published_folder(tmp_path) / group.table_file("scores", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.table(columns), path)
            record = DocumentState(
                name, Inputs(name, "", "", "", ""), "publish", published=Publication(name, ())
            )
            save_record(group, record, tmp_path)
        return history_warnings(group)

    return of


def test_ordinary_editions_give_no_warning(warned):
    assert warned(*(edition(seed, rows) for seed, rows in enumerate((80, 95, 60, 120, 70), 1))) == {}


@pytest.mark.parametrize("rows", [20, 200])
def test_a_row_count_far_from_the_earlier_ones(warned, rows):
    assert warned(edition(1), edition(2, 90), edition(3, rows)) == {
        "10.csv": [f"scores: it has {rows} rows, and earlier editions have from 80 to 90"]
    }


@pytest.mark.parametrize(
    ("column", "draw", "words"),
    [
        ("state", lambda chance: f"{chance.randint(1, 56):02}", "it holds numbers"),
        ("state", lambda chance: chance.choice(("Urban", "Rural")), "it holds other values"),
        ("score", lambda chance: chance.randint(60, 100) * 1000, "typical amount"),
        ("score", lambda chance: chance.randint(10, 30), "typical amount"),
    ],
)
def test_a_column_that_keeps_its_name_and_changes_its_meaning(warned, column, draw, words):
    [(name, [warning])] = warned(edition(1), edition(2), edition(3, **{column: draw})).items()
    assert name == "10.csv" and f"the column {column} may have" in warning and words in warning


def test_a_long_table_that_is_sorted_the_other_way_is_no_change(warned):
    states = sorted(STATES * 2_500)
    assert warned({"state": states}, {"state": states[::-1]}) == {}


def test_a_warning_holds_nothing_and_reaches_the_queue_and_the_page(folder, client):
    def listing(rows):
        return "Ward,Beds\n" + "".join(f"Ward {number},{10 + number % 7}\n" for number in range(rows))

    recipe = '[tables.beds]\ncolumns = { ward = "text", beds = "int" }'
    folder(recipe, {"2023.csv": listing(40), "2024.csv": listing(6)}).run()
    assert "it has 6 rows, and earlier editions have 40" in client.get("/").text
    summary = client.get("/api/summary?group=wards&name=2024.csv").json()
    [problem] = summary["overview"]["problems"]
    assert (summary["state"], problem["kind"], problem["blocking"]) == ("publish", "history", False)


def test_hud_s_state_code_is_noticed_where_it_turns_from_a_number_into_the_postal_code(folder, shared):
    recipe = '[tables.t]\nignore = "*"\ncolumns = { state_code = "text?", inspection_score = "int?" }'
    made = folder(recipe, {})
    for name in ("2015.xlsx", "2018.xlsx"):
        shutil.copyfile(shared / "sets" / "hud-inspections" / name, made.group.inbox / name)
    made.run()
    [(name, [warning])] = history_warnings(made.group).items()
    assert name == "2018.xlsx" and "state_code may have changed its meaning: it holds words" in warning
