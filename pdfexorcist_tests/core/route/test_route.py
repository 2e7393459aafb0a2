from dataclasses import replace

import pytest

from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.core.route.confidence import cell_confidence
from pdfexorcist_assets.core.route.decision import route
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.page import Ballot
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Check, Finding, Problem, Ref
from pdfexorcist_tests.samples.grids import changed, grid

SOURCE = grid("State | N\nGoa | 412\nAssam | 77\nBihar | 903")
DISSENT = (Ballot("77", ("a", "b", "c")), Ballot("71", ("d",)))
AT = Ref("table_1", 1, 1)


def routed(source=SOURCE, checks=(), problems=(), recipe=None, name=None):
    tables = infer_tables([source] if source else [])
    if name:
        tables = [replace(table, name=name, declared=True) for table in tables]
    return route(Voted(Document("a.pdf", "a.pdf", "0" * 64, 1, "pdf", 1)), tables, checks, problems, recipe)


@pytest.mark.parametrize(
    ("changes", "confidence"),
    [({}, 0.99), ({"status": "direct"}, 0.99), ({"ballots": DISSENT}, 0.97), ({"from_pixels": True}, 0.96)],
)
def test_sound_evidence_publishes_at_the_confidence_of_its_weakest_cell(changes, confidence):
    verdict = routed(changed(SOURCE, 2, 1, **changes))
    assert (verdict.route, verdict.confidence, verdict.reasons) == ("publish", confidence, ())


def test_weaknesses_add_up_to_a_review_unless_a_total_vouches_for_the_cell():
    weak = changed(SOURCE, 2, 1, from_pixels=True, ballots=DISSENT, opposed=("gutters",), settled=True)
    (reason,) = routed(weak).reasons
    assert 'row "Assam", column n has confidence 0.91' in reason and "an engine read it differently" in reason
    assert cell_confidence(weak.matrix()[2][1], checked=True) > 0.92


def test_a_recipe_moves_the_bands():
    assert routed(recipe=Recipe(routing={"publish": 1})).route == "review"
    assert routed(recipe=Recipe(routing={"publish": 1, "review": 1})).route == "quarantine"


def test_an_unresolved_cell_holds_only_a_declared_table():
    source = changed(SOURCE, 2, 1, status="unresolved", reason="the engines split")
    assert routed(source).route == "publish"
    verdict = routed(source, name="cases")
    assert verdict.route == "review"
    assert verdict.reasons == ('Page 1, cases, row "Assam", column n is unresolved: the engines split',)


@pytest.mark.parametrize("name", [None, "cases"])
def test_a_table_that_is_mostly_unresolved_is_quarantined(name):
    source = replace(
        SOURCE, cells=tuple(replace(c, status="unresolved") if c.row > 1 else c for c in SOURCE.cells)
    )
    assert routed(source, name=name).route == "quarantine"


@pytest.mark.parametrize("outcome", ["failed", "unjudged"])
def test_a_blocking_check_holds_unless_approved(outcome):
    finding = Finding(outcome, "it does not add up", AT)
    check = Check("sum", "totals", "table_1", (finding,))
    verdict = routed(checks=[check])
    assert (verdict.route, verdict.reasons) == ("review", ("it does not add up",))
    assert routed(checks=[replace(check, blocking=False)]).route == "publish"
    assert (
        routed(checks=[replace(check, findings=(replace(finding, approval="a misprint"),))]).route
        == "publish"
    )


def test_a_check_that_tested_nothing_holds():
    assert routed(checks=[Check("sum", "totals", "table_1", ())]).route == "review"


def test_a_document_with_no_table_is_held():
    verdict = routed(None)
    assert (verdict.route, verdict.reasons) == ("quarantine", ("No table was found",))


def test_reasons_are_few_and_none_is_repeated():
    problems = [Problem("unparsed", f"problem {n % 20}") for n in range(40)] + [
        Problem("drift", "a new header")
    ]
    assert routed(problems=problems).reasons == (
        "problem 0",
        "problem 1",
        "problem 2",
        "a new header",
        "… and 17 more",
    )


def test_each_field_has_its_own_confidence():
    verdict = routed(changed(grid("Number | Total\nA-1 | 77"), 1, 1, ballots=DISSENT), name="fields")
    assert verdict.fields == (("number", 0.99), ("total", 0.97))
