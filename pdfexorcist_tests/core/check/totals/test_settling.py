import pytest

from pdfexorcist_assets.core.check.totals import coverage
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.grid import Evidence
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_tests.samples.grids import grid, split

VOTES = grid("""
    Precinct | Total Votes | Hood | Reeves | Write-In
    Centerville | 245 | 41 | 204 | 0
    Kirkville | 465 | 81 | 383 | 1
    Mantachie | 452 | 73 | 378 | 1
    Dorsey | 426 | 57 | 369 | 0
    Tremont | 253 | 38 | 213 | 2
    Total | 1841 | 290 | 1547 | 4
""")
LONE = grid("Precinct | Votes\nCenterville | 245\nKirkville | 465\nDorsey | 426\nTotal | 1136")


def judged(source):
    return judge(Voted(Document("a.png", "a.png", "0" * 64, 1, "image", 1), (source,)))


def cell(result, row, col):
    return result.voted.grids[0].matrix()[row][col]


def test_the_one_candidate_that_fits_wins_and_the_ballots_say_so():
    result = judged(split(VOTES, 2, 3, "333", "383"))
    winner = cell(result, 2, 3)
    assert (winner.text, winner.status, winner.settled) == ("383", "verified", True)
    assert [ballot.note for ballot in winner.ballots] == ["", "chosen by the totals"]
    assert result.verdict.route == "publish"


def test_a_total_that_settled_a_cell_is_not_its_check():
    result = judged(split(LONE, 2, 1, "485", "465"))
    assert result.tables[0].rows[1].values[1] == 465
    assert coverage(result.tables[0], result.checks) == (0, 4)


def test_a_printed_total_can_be_settled_too():
    assert cell(judged(split(VOTES, 6, 1, "l841", "1341", "1841")), 6, 1).text == "1841"


def test_one_settled_cell_frees_the_next():
    source = split(split(split(VOTES, 2, 2, "31", "81"), 2, 3, "333", "383"), 3, 3, "878", "378")
    result = judged(source)
    assert [cell(result, *at).text for at in ((2, 2), (2, 3), (3, 3))] == ["81", "383", "378"]


@pytest.mark.parametrize(
    ("source", "at"),
    [
        (split(VOTES, 2, 3, "333", "388"), (2, 3)),
        (split(VOTES, 1, 4, "0", ""), (1, 4)),
        (split(VOTES, 2, 3, "333", "383", from_pixels=False), (2, 3)),
        (split(VOTES, 2, 3, "333", "383", evidence=Evidence.NONE), (2, 3)),
        (split(split(LONE, 2, 1, "485", "465"), 3, 1, "426", "406"), (2, 1)),
    ],
    ids=["no candidate fits", "two fit", "text layer", "place in doubt", "another cell is open"],
)
def test_otherwise_the_cell_stays_unresolved_and_the_document_is_held(source, at):
    result = judged(source)
    assert cell(result, *at).status == "unresolved"
    assert result.verdict.route == "review"
