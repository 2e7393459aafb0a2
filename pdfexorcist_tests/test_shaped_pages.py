"""Seeded pages of each shape, from the PDF to its rows. EXORCIST_SEEDS=50 tries more of them."""

import json
import os
from random import Random

import pytest

from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.samples.shaped_tables import KINDS, statement

SEEDS = range(int(os.environ.get("EXORCIST_SEEDS", "8")))


@pytest.fixture(scope="module")
def session():
    with Session() as opened:
        yield opened


def recipe_for(sample):
    columns = (
        f'c{number} = {{ type = "{kind}", label = {json.dumps(header)} }}'
        for number, (header, kind) in enumerate(sample.columns.items())
    )
    return parse_recipe("\n".join(("[tables.rows.columns]", *columns)), "recipe.toml")


def read(session, tmp_path, sample, declared):
    path, recipe = tmp_path / "sample.pdf", recipe_for(sample) if declared else None
    path.write_bytes(sample.pdf)
    return judge(session.vote(session.identify(path), recipe), recipe)


@pytest.mark.parametrize("declared", [False, True], ids=["plain", "recipe"])
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_shape_gives_its_rows(session, tmp_path, kind, seed, declared):
    sample = KINDS[kind](Random(f"{kind} {seed}"))
    result = read(session, tmp_path, sample, declared)
    assert result.verdict.reasons == (), sample.about
    (table,) = result.tables
    assert [" ".join(column.header) for column in table.columns] == list(sample.columns), sample.about
    rows = [list(row.values) for row in table.rows if row.role == "data"]
    # Under a recipe, a statement's "Balance brought forward" is a total.
    assert rows == [row for row in sample.rows if not declared or row[1] != "Balance brought forward"], (
        sample.about
    )
    printed = {cell.key for grid in result.voted.grids for cell in grid.cells}
    assert {cell.key for row in table.rows for cell in row.cells if cell and cell.text} <= printed


@pytest.mark.parametrize("declared", [False, True], ids=["plain", "recipe"])
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_changed_amount_holds_a_statement(session, tmp_path, seed, declared):
    sample = statement(Random(f"changed {seed}"), changed=True)
    result = read(session, tmp_path, sample, declared)
    (table,) = result.tables
    (failed,) = (f for check in result.checks for f in check.findings if f.outcome == "failed")
    assert sample.broken[1] in [table.rows[ref.row].values[1] for ref in failed.parts[1:]], sample.about
    assert failed.message in result.verdict.reasons
