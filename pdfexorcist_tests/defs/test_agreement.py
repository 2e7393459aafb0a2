"""After any change, by either way of running, every view of the data says the same.

EXORCIST_TEST_STEPS and EXORCIST_TEST_SEED make it longer, or another.
"""

import hashlib
import os
import random
import re
from contextlib import closing
from functools import cache

import pytest

from pdfexorcist_assets.store import mirror, postgres
from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.groups.test_publication import correct_the_misprint
from pdfexorcist_tests.mirror_reader import by_folder, by_manifest
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures
from pdfexorcist_tests.servers import postgres_server, s3_server

NAMES = ("a.pdf", "b.pdf", "c.pdf", "d.pdf")
EDITIONS = [(seed, misprint) for seed in (1, 2, 3, 4) for misprint in (False, True)]
LIMIT = 3_850  # adults in a district, which some editions reach
STRICT = PLAIN_RECIPE.replace('= total"]', f'= total", "max(adults) < {LIMIT}"]')
ACTIONS = ("drop", "replace", "rename", "delete", "edit", "correct", "break")


@cache
def content(seed, misprint):
    return edition(seed, misprint=misprint)


class User:
    """Changes the folder at random, and works out from the manual what must then be published."""

    def __init__(self, folder, chance):
        self.folder, self.chance = folder, chance
        self.files, self.rows, self.statuses = {}, {}, {}  # by name: its edition, and that of its rows
        self.corrected, self.strict, self.broken = set(), False, False

    def steps(self, count):
        """Makes each change, and yields it with whether the sensor is to take it up."""
        for name, own in (("a.pdf", (1, False)), ("b.pdf", (2, True))):
            self.files[name] = own
            self.folder.drop(name, content(*own))
        planned, action = [], "start"
        for step in range(count):
            while step:
                planned = planned or self.chance.sample((*ACTIONS, "replace"), len(ACTIONS) + 1)
                if action := self.act(planned.pop()):
                    break
            self.expect()
            yield action, bool(step) and self.chance.random() < 0.4

    def act(self, action):
        """Returns what it did, if there was anything to do it to."""
        inbox, free = self.folder.group.inbox, [name for name in NAMES if name not in self.files]
        name = self.chance.choice(sorted(self.files)) if self.files else None
        misprints = [
            n
            for n, e in self.files.items()
            if e[1] and e not in self.corrected and self.statuses[n] != "duplicate"
        ]
        action = "mend" if self.broken else action
        if self.broken or action in ("edit", "break"):
            self.broken, self.strict = action == "break", self.strict ^ (action == "edit")
            self.folder.group.recipe.write_text(
                "[tables" if self.broken else STRICT if self.strict else PLAIN_RECIPE
            )
        elif (action == "drop" and free) or (action == "replace" and name):
            name = self.chance.choice(free) if action == "drop" else name
            self.files[name] = self.chance.choice(EDITIONS)
            self.folder.drop(name, content(*self.files[name]))
        elif action == "rename" and name:
            new = self.chance.choice([other for other in NAMES if other != name])
            (inbox / name).replace(inbox / new)
            self.files[new] = self.files.pop(name)
        elif action == "delete" and name:
            (inbox / name).unlink()
            del self.files[name]
        elif action == "correct" and misprints and not self.strict:
            correct_the_misprint(self.folder, misprints[0], self.files[misprints[0]][0])
            self.corrected.add(self.files[misprints[0]])
        else:
            return None
        return action

    def expect(self):
        if self.broken:
            return
        rows, statuses = {}, {}
        for name, own in self.files.items():
            original = min((self.rows.get(n) != own, n) for n, e in self.files.items() if e == own)[1]
            before = self.rows.get(name)
            too_many = self.strict and max(row[1] for row in figures(own[0])[:-1]) >= LIMIT
            if original != name:
                statuses[name] = "duplicate"
            elif not too_many and (not own[1] or own in self.corrected):
                statuses[name], rows[name] = "published", own
            elif before and before not in self.files.values():
                statuses[name], rows[name] = "stale", before
            else:
                statuses[name] = "held"
        self.rows, self.statuses = rows, statuses


def status_of_each(output):
    found = {}
    for name, text in re.findall(r"^  (\w\.pdf): (.*(?:\n    .*)*)", output, re.M):
        words = ("duplicate", "stale", "withdrawn", "HELD", "published", "waiting")
        found[name] = next(word.lower() for word in words if word in text)
    return found


def test_dagster_status_the_warehouse_and_the_mirrors_agree_after_every_step(folder, daemon, monkeypatch):
    psycopg2 = pytest.importorskip("psycopg2", reason="the postgres extra is not installed")
    chance = random.Random(int(os.environ.get("EXORCIST_TEST_SEED", 65)))
    user, steps = User(folder, chance), int(os.environ.get("EXORCIST_TEST_STEPS", 13))
    folder.group.recipe.write_text(PLAIN_RECIPE)
    with postgres_server() as url, s3_server() as s3, closing(psycopg2.connect(url)) as database:
        database.autocommit = True
        monkeypatch.setenv(postgres.URL, url)
        monkeypatch.setenv(mirror.URL, "s3://reports/mirror")
        done = []
        for step, (action, by_sensor) in enumerate(user.steps(steps)):
            done.append(action)
            daemon.settle() if by_sensor else exorcist(folder, "run")
            place = f"step {step} of {done}, by {'the sensor' if by_sensor else 'run'}"
            expected = sorted(
                (n, row[0], row[1]) for n, (seed, _) in user.rows.items() for row in figures(seed)[:-1]
            )

            query = "select _document, district, adults from clinics.visits"
            assert sorted(folder.query(query)) == expected, place
            with database.cursor() as cursor:
                cursor.execute(query)
                assert sorted(cursor.fetchall()) == expected, place
            for read in (by_folder, by_manifest):
                rows = read(s3.client(), "reports/mirror", "clinics").get("visits", [])
                assert (
                    sorted((row["_document"], row["district"], row["adults"]) for row in rows) == expected
                ), place
            listed = folder.query("select _document, published_sha256, stale from documents where published")
            assert sorted(listed) == sorted(
                (name, hashlib.sha256(content(*own)).hexdigest(), user.statuses[name] == "stale")
                for name, own in user.rows.items()
            ), place

            shown = {
                key.split("/")[1]: (colour, daemon.shown("published", key))
                for key, colour in daemon.partitions().items()
            }
            statuses = {name: metadata["status"] for name, (_, metadata) in shown.items()}
            standing = {name: status for name, status in user.statuses.items() if status != "duplicate"}
            assert {
                name: status.replace("withdrawn", "held") for name, status in statuses.items()
            } == standing, place
            for name, (colour, metadata) in shown.items():
                assert colour == ("MATERIALIZED" if standing[name] == "published" else "FAILED"), place
                assert metadata["dagster/partition_row_count"] == 8 * (name in user.rows), place
                assert daemon.check("tables", "route", f"clinics/{name}").passed == (
                    standing[name] == "published"
                ), place
            assert daemon.shown("clinics/visits")["dagster/row_count"] == len(expected), place
            assert daemon.check("groups", "usable").passed != user.broken, place
            if not user.broken:
                assert status_of_each(exorcist(folder, "status").output) == user.statuses | statuses, place
            last = daemon.instance.event_log_storage.get_maximum_record_id()
            assert (daemon.tick(), daemon.tick("mirror_sensor")) == ([], []), place
            assert daemon.instance.event_log_storage.get_maximum_record_id() == last, place
    assert "EXORCIST_TEST_SEED" in os.environ or set(done) >= set(ACTIONS), done
