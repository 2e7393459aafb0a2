import pymupdf
import pytest

from pdfexorcist_assets.core.arrange.outside_grids import OutsideCell, with_vote
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Page, Word
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.samples.permits import VALUES, draw_permits


def awkward(path):
    """The same page stored sideways, with /Rotate and a CropBox."""
    with pymupdf.open(path) as source, pymupdf.open() as pdf:
        page = pdf.new_page(width=360, height=520)
        page.show_pdf_page(pymupdf.Rect(30, 70, 290, 490), source, rotate=90)
        page.set_cropbox(pymupdf.Rect(30, 70, 290, 490))
        page.set_rotation(90)
        pdf.save(turned := path.with_name("turned.pdf"))
    return turned


@pytest.mark.parametrize("engine", ["camelot", "tabula"])
def test_it_votes_on_characters_and_on_placement(tmp_path, engine):
    if not registry.ENGINES[engine].installed:
        pytest.skip(f"{engine} is not installed")
    ruled = draw_permits(tmp_path / "ruled.pdf", hidden="SECRET")
    with Session(Settings(engines=("pymupdf", "pdfium", "pdfplumber", engine))) as session:
        for path in (ruled, awkward(ruled), draw_permits(tmp_path / "unruled.pdf", ruled=False)):
            voted = session.vote(session.identify(path))
            assert not voted.failures
            assert "SECRET" not in repr(voted)
            body = [cell for cell in voted.grids[0].cells if cell.row and cell.col]
            assert [cell.text for cell in body if cell.status == "verified"] == VALUES
            assert all(engine in cell.ballots[0].engines and engine in cell.methods for cell in body), (
                path.name
            )


def test_an_outside_grid_settles_a_doubt_and_opposes_what_it_merges():
    boxes = [Box(20 * col, 10 * row, 20 * col + 20, 10 * row + 10) for row in range(2) for col in range(2)]
    page = Page(1, 40, 20, tuple(Word("1", box.padded(-2), 6) for box in boxes))
    slots = tuple(Slot(n // 2, n % 2, box, (n,), methods=("gutters",)) for n, box in enumerate(boxes))
    theirs = [OutsideCell(0, 0, 0, boxes[0]), OutsideCell(0, 0, 1, boxes[1])]
    theirs.append(OutsideCell(0, 1, 0, Box(0, 10, 40, 20)))
    voted = with_vote(Layout(Box(0, 0, 40, 20), slots), page, "tabula", theirs).slots
    assert [slot.placed for slot in voted] == [True, True, False, False]
    assert voted[3].opposed == ("tabula",)
