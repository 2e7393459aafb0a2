import pymupdf
import pytest

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Settings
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
