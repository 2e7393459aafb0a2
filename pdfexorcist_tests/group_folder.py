"""A group in a scratch data folder, and the things that a user does with it."""

import os
import sys
import time
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from click.testing import CliRunner

from pdfexorcist_assets.cli.main import main
from pdfexorcist_assets.groups.plan import find_job, plan
from pdfexorcist_assets.groups.sweep import Sweep
from pdfexorcist_assets.store.places import Group, published_folder, warehouse_path
from pdfexorcist_assets.store.published import tidy
from pdfexorcist_tests.samples.clinic_visits import RECIPE

EXORCIST = [sys.executable, "-c", "from pdfexorcist_assets.cli.main import main; main()"]


def exorcist(folder, *arguments):
    words = [str(word) for word in (*arguments, "--data", folder.data)]
    return CliRunner().invoke(main, words, catch_exceptions=False)


class GroupFolder:
    def __init__(self, data: Path, session=None, name="clinics", recipe=RECIPE):
        self.data, self.session, self.group = data, session, Group(data, name)
        self.group.inbox.mkdir(parents=True)
        if recipe:
            self.group.recipe.write_text(recipe)

    def drop(self, name, content, age_seconds=60):
        path = self.group.inbox / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (time.time() - age_seconds,) * 2)
        return path

    def edit_recipe(self, old, new):
        text = self.group.recipe.read_text()
        assert old in text
        self.group.recipe.write_text(text.replace(old, new))

    def job(self, name):
        return find_job(self.group, name)

    def run(self, **options):
        """One pass. Returns the ending of each document that was due."""
        sweep = Sweep(self.session, **options)
        tidy(self.group)
        return {end.job.name: end for end in sweep.run([job for job in plan(self.group) if sweep.wants(job)])}

    def rows(self, table="visits"):
        files = sorted((self.group.published / table).glob("*.parquet"))
        return [row for file in files for row in pq.read_table(file).to_pylist()]

    def documents(self):
        """The names that have published rows."""
        return {row["_document"] for row in self.rows()}

    def query(self, sql):
        with duckdb.connect(warehouse_path(self.data), read_only=True) as connection:
            return connection.execute(sql).fetchall()

    def published_bytes(self):
        """Every file in _published, but for the two that name the data folder's own path."""
        root = published_folder(self.data)
        files = (path for path in root.rglob("*") if path.is_file())
        skipped = ("warehouse.duckdb", "views.sql")
        return {str(path.relative_to(root)): path.read_bytes() for path in files if path.name not in skipped}
