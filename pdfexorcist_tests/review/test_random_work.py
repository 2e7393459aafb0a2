"""Two reviewers edit and undo at random, from pages that are often out of date, while the file is replaced.

A plain list of rows says what each action should do. EXORCIST_TEST_SEEDS runs more seeds than the first.
"""

import os
import random
from contextlib import closing
from dataclasses import dataclass
from itertools import count

import pytest

from pdfexorcist_assets.store.postgres import URL
from pdfexorcist_tests.samples.listings import listing
from pdfexorcist_tests.servers import postgres_server

psycopg2 = pytest.importorskip("psycopg2", reason="the postgres extra is not installed")

QUERY = {"group": "wards", "name": "may.pdf"}
RECIPE = '[tables.beds]\ncolumns = { ward = "text", beds = "int", cots = "int" }'
STEPS = 120
ODDS = {"set": 8, "add_above": 2, "add_below": 2, "drop_row": 2, "undo": 6, "look": 8, "replace": 0.5}


@dataclass(eq=False)
class Line:
    texts: list
    dropped: bool = False


class Ward:
    def __init__(self, made, client, seed):
        self.made, self.client, self.chance = made, client, random.Random(seed)
        self.names = (f"Ward {first}{second}" for first in "ABCDEFGH" for second in "abcdefghijklmnop")
        self.values, self.printed = count(1000), [self.new_texts() for _ in range(5)]
        self.replace()
        self.seen = {who: self.look() for who in ("Ana", "Ben")}

    def new_texts(self):
        """Equal figures, so that a cell's text does not tell it from its neighbours."""
        return [next(self.names), "300", "300"]

    def replace(self):
        self.printed.insert(0, self.new_texts())
        self.made.drop("may.pdf", listing(("Beds", ["Ward|Beds|Cots", *map("|".join, self.printed)])))
        self.made.run()
        self.lines, self.done = [Line(list(texts)) for texts in self.printed], {"Ana": [], "Ben": []}

    def page(self):
        page = self.client.get("/api/page", params=QUERY).json()
        cells = page["grids"][0]["cells"][3:]
        return page["edition"], [cells[at : at + 3] for at in range(0, len(cells), 3)]

    def shown(self):
        return [[cell["text"] for cell in row] for row in self.page()[1]]

    def expected(self):
        return [line.texts for line in self.lines if not line.dropped]

    def look(self):
        edition, rows = self.page()
        return edition, list(zip((line for line in self.lines if not line.dropped), rows, strict=True))

    def act(self, who, action):
        """Whether it was saved."""
        edition, rows = self.seen[who]
        (line, cells), col = self.chance.choice(rows), self.chance.choice((1, 2))
        text, texts = str(next(self.values)), self.new_texts() if "add" in action else []
        body = {"action": action, "who": who, "edition": edition, "text": text, "texts": texts}
        answer = self.client.post(
            "/api/corrections", params=QUERY, json=body | ({} if action == "undo" else {"cell": cells[col]})
        )
        if action != "undo":
            current = line in self.lines and not line.dropped and line.texts[col] == cells[col]["text"]
            assert answer.status_code == (200 if current else 409), answer.text
        elif answer.status_code != 200:
            assert answer.status_code == 409 or "built on" in answer.text or not self.done[who], answer.text
        if answer.status_code == 200:
            assert edition == self.page()[0], "it was saved from another edition"
            self.follow(who, action, line, col, text, texts)
        self.seen[who] = self.look()
        return answer.status_code == 200

    def follow(self, who, action, line, col, text, texts):
        if action == "undo":
            self.done[who].pop()()
        elif action == "set":
            was, line.texts[col] = line.texts[col], text
            self.done[who].append(lambda: line.texts.__setitem__(col, was))
        elif action == "drop_row":
            line.dropped = True
            self.done[who].append(lambda: setattr(line, "dropped", False))
        else:
            self.lines.insert(self.lines.index(line) + (action == "add_below"), new := Line(texts))
            self.done[who].append(lambda: self.lines.remove(new))


@pytest.fixture(scope="module")
def database():
    with postgres_server() as url:
        yield url


@pytest.mark.parametrize("seed", range(int(os.environ.get("EXORCIST_TEST_SEEDS", "1"))))
def test_only_chosen_cells_change_and_what_is_published_is_the_page(
    folder, client, database, monkeypatch, seed
):
    monkeypatch.setenv(URL, database)
    made = folder(RECIPE, {})
    ward, outcomes = Ward(made, client, seed), set()
    actions = ward.chance.choices(list(ODDS), list(ODDS.values()), k=STEPS)
    actions[STEPS // 2] = "replace"
    for action in actions:
        who = ward.chance.choice(("Ana", "Ben"))
        if action == "replace":
            ward.replace()
        elif action == "look":
            ward.seen[who] = ward.look()
        elif action != "drop_row" or len(ward.expected()) > 3:
            outcomes.add(ward.act(who, action))
        assert ward.shown() == ward.expected(), (who, action)
    assert outcomes == {True, False}

    made.run()
    page = [(name, int(beds), int(cots)) for name, beds, cots in ward.shown()]
    assert [(row["ward"], row["beds"], row["cots"]) for row in made.rows("beds")] == page
    with closing(psycopg2.connect(database)) as connection, connection.cursor() as cursor:
        cursor.execute("select ward, beds, cots from wards.beds order by _row")
        assert cursor.fetchall() == page
