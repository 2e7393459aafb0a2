"""Upload each PDF of a folder, choose Save as recipe, and compare what is published with the preview.

    python -m pdfexorcist_tests.benchmarks.saved_recipes FOLDER [--one]

With --one, all tables but the middle one are removed first. A file that the preview holds too is approved
as a person would, and then compared. The status is 1 if any file differs, is refused or stays held.
"""

import csv
import io
import sys
import tempfile
import zipfile
from collections import Counter
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path

import pyarrow.parquet as pq
from click.testing import CliRunner
from starlette.testclient import TestClient

from pdfexorcist_assets.cli.main import main as exorcist
from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.review.app import create_app
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.recipes import load_recipe

URL = "http://localhost"


def uploaded(client, name, content, one=False):
    """The query for an upload, with the tables that were detected chosen."""
    link = client.post("/api/uploads", params={"name": name}, content=content).json()["link"]
    query, areas, page = {"upload": link.rpartition("/")[2]}, [], 1
    while (answer := client.post("/api/detect", params=query | {"page": page})).status_code == 200:
        areas, page = areas + answer.json()["areas"], page + 1
    client.put("/api/selection", params=query, json={"areas": [areas[len(areas) // 2]] if one else areas})
    return query


def downloaded(client, query):
    """The rows of each CSV, by its name."""
    answer = client.get("/api/download", params=query | {"format": "csv"})
    files = {answer.headers["content-disposition"].partition("''")[2]: answer.content}
    if answer.headers["content-type"] == "application/zip":
        archive = zipfile.ZipFile(io.BytesIO(answer.content))
        files = {name: archive.read(name) for name in archive.namelist()}
    return {name: list(csv.DictReader(io.StringIO(text.decode("utf-8-sig")))) for name, text in files.items()}


def values(row, added=()):
    def plain(value):
        with suppress(InvalidOperation):
            return Decimal(str(value))
        return "".join(str(value).removeprefix("'").split())

    own = (value for name, value in row.items() if name[0] != "_" and name not in added)
    return int(row["_page"]), tuple(plain(value) for value in own if value not in (None, ""))


def approved(group, name):
    """Whether it is published once its tables in doubt and its failed checks are approved."""
    for words in (["--structure"], []):
        CliRunner().invoke(exorcist, ["approve", str(group.inbox / name), "--all", "--why", "so", *words])
    return process_document(group, name).route == "publish"


def saved(client, data, query, name):
    """How the published rows differ from the rows of data in the download, and the recipe."""
    shown = [row for rows in downloaded(client, query).values() for row in rows]
    foreseen = client.get("/api/summary", params=query).json()["overview"]["route"] != "publish"
    group = Group(data, f"group-{query['upload']}")
    answer = client.post("/api/recipe", params=query, json={"name": group.name})
    if answer.status_code != 200:
        return "refused", None
    recipe = load_recipe(group.recipe)
    held = process_document(group, name).route != "publish"
    if held and not (foreseen and approved(group, name)):
        return "held", recipe
    sourced = [
        name for spec in recipe.tables.values() for name, column in spec.columns.items() if column.source
    ]
    files = (file for file in group.published.glob("*/*.parquet") if file.parent.name != "fields")
    rows = [row for file in files for row in pq.read_table(file).to_pylist()]
    published = Counter(values(row, (*sourced, *recipe.fields)) for row in rows)
    wanted = (row for row in shown if recipe.every_table or row.get("_role", "data") == "data")
    if published != Counter(values(row, ("page_heading", *sourced)) for row in wanted):
        return "different", recipe
    return "same once approved" if held else "same", recipe


def main(folder, one):
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as data:
        app = create_app(Path(data))
        with TestClient(app, URL, headers={"origin": URL}, client=("127.0.0.1", 1)) as client:
            for path in sorted(folder.glob("*.pdf")):
                query = uploaded(client, path.name, path.read_bytes(), one)
                outcome, recipe = saved(client, Path(data), query, path.name)
                specs = recipe.tables.values() if recipe else ()
                way = "areas" if any(spec.area for spec in specs) else "named" if specs else "every table"
                outcomes[outcome, way] += 1
                print(path.name, outcome, way, flush=True)
    print(dict(outcomes))
    return all(outcome.startswith("same") for outcome, _ in outcomes)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]), "--one" in sys.argv))
