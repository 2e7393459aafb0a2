from pathlib import Path

import pymupdf

from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe
from pdfexorcist_tests.samples.covered_number import CORRECTED, COVERED, ROWS

GROUP = Path(__file__).parents[1] / "data" / "covered-number"


def test_the_sample_publishes_the_printed_number_and_not_the_covered_one():
    path, recipe = GROUP / "inbox" / "loans-2024.pdf", load_recipe(GROUP / "recipe.toml")
    assert COVERED in pymupdf.open(path)[0].get_text()
    with Session(Settings()) as session:
        voted = session.vote(session.identify(path), recipe)
    cells = voted.grids[0].matrix()
    assert tuple(tuple(cell.text for cell in row) for row in cells) == ROWS
    assert cells[CORRECTED[0]][CORRECTED[1]].ballots[-1].note == "hidden text removed"
    result = judge(voted, recipe)
    assert result.verdict.route == "publish"
    assert COVERED not in repr(result)
