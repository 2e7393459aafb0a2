"""The recipes for four recurring reports, on their oldest and their latest edition."""

from pathlib import Path

import pytest

from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe
from pdfexorcist_tests.recurring_reports import TABLES, difference

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("name", TABLES)
def test_editions_are_published_equal_to_their_truth_under_their_totals(shared, name):
    recipe = load_recipe(DATA / name / "recipe.toml")
    editions = sorted((shared / "sets" / name).glob("*.pdf"))
    with Session() as session:
        for edition in (editions[0], editions[-1]):
            result = judge(session.vote(session.identify(edition), recipe), recipe)
            assert (result.verdict.reasons, difference(result, edition)) == ((), "")
            assert any(check.kind == "totals" and check.findings for check in result.checks)
