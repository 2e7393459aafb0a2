import io
import json
from dataclasses import replace

import pytest

from pdfexorcist_assets.export.json_ import write_json
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.structure import ASPECTS, AspectVote, Doubt, Structure
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_tests.samples.grids import changed, grid

ROWS = "State | Men | Women\nGoa | 412 | 18\nAssam | 77 | 240\nBihar | 903 | 51"
TOTAL = "\nTotal | 1,392 | 309"


def in_doubt(text, aspect, chance=0.85):
    votes = tuple(
        AspectVote(a, ("geometry",), ("order",) * (a == aspect), chance if a == aspect else 1.0)
        for a in ASPECTS
    )
    return replace(grid(text), structure=Structure(chance, votes, (Doubt(aspect, "it may be otherwise"),)))


def judged(source, recipe=None):
    return judge(Voted(Document("a.pdf", "a.pdf", "0" * 64, 1, "pdf", 1), (source,)), recipe)


@pytest.mark.parametrize("aspect", ASPECTS)
def test_a_doubt_holds_the_document_at_its_chance(aspect):
    verdict = judged(in_doubt(ROWS, aspect)).verdict
    assert (verdict.route, verdict.confidence) == ("review", 0.85)
    assert verdict.reasons == ("Page 1, table 1: it may be otherwise",)


@pytest.mark.parametrize(
    ("aspect", "route"), [("rows", "publish"), ("columns", "publish"), ("header", "review")]
)
def test_totals_that_hold_speak_for_all_but_the_header(aspect, route):
    assert judged(in_doubt(ROWS + TOTAL, aspect)).verdict.route == route


def test_totals_do_not_end_a_grave_doubt():
    assert judged(in_doubt(ROWS + TOTAL, "rows", chance=0.5)).verdict.route == "review"


@pytest.mark.parametrize(("aspect", "route"), [("header", "publish"), ("rows", "quarantine")])
def test_declared_columns_end_a_doubt_about_anything_but_rows(aspect, route):
    columns = {"state": {"type": "text"}, "men": {"type": "int"}, "women": {"type": "int"}}
    recipe = Recipe(tables={"cases": {"columns": columns}})
    assert judged(replace(in_doubt(ROWS, aspect, chance=0.2), table="cases"), recipe).verdict.route == route


def test_an_unresolved_name_holds_the_document():
    verdict = judged(changed(grid(ROWS), 0, 2, status="unresolved", reason="the engines split")).verdict
    assert verdict.route == "review"
    assert verdict.reasons == ("Page 1, table 1: the name of column 3 is unresolved: the engines split",)


def test_the_json_has_the_vote_on_each_aspect():
    write_json(judged(in_doubt(ROWS, "header")), file := io.BytesIO())
    structure = json.loads(file.getvalue())["tables"][0]["structure"]
    assert structure["votes"]["header"] == {"backers": ["geometry"], "opponents": ["order"], "chance": 0.85}
    assert structure["doubts"] == [{"aspect": "header", "message": "it may be otherwise", "box": None}]


def test_a_recipe_that_asks_for_more_than_the_chance_gets_a_doubt_to_approve():
    source = in_doubt(ROWS, "header", chance=0.94)
    source = replace(source, structure=replace(source.structure, doubts=()))
    assert judged(source).verdict.route == "publish"
    result = judged(source, Recipe(routing={"publish": 0.97}))
    assert [problem.kind for problem in result.problems] == ["structure"]
    assert result.verdict.reasons == ("Page 1, table 1: too little shows where its header ends",)
