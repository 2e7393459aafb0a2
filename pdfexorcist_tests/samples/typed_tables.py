"""Voted tables typed in place of read, for tests that need no engine."""

from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, Evidence, Grid
from pdfexorcist_assets.model.page import Ballot
from pdfexorcist_assets.model.result import Voted

DOCUMENT = Document("cases.pdf", "cases.pdf", "ab" * 32, 1, "pdf", 1)
FULL = Evidence.CHARACTERS | Evidence.PLACEMENT | Evidence.INK


def typed_cell(text, row, col, top, shift=0.0):
    """`13|18` is a split vote that leans to 13."""
    first, *others = text.split("|")
    ballots = tuple(Ballot(read, (f"engine{n}",)) for n, read in enumerate((first, *others)))
    box = Box(50 + 80 * col + shift, top + shift, 130 + 80 * col + shift, top + 20 + shift)
    return Cell(1, 0, row, col, first, "unresolved" if others else "verified", box, ballots, FULL)


def typed(lines, shift=0.0):
    """A line is a row's texts parted by spaces. None leaves a gap on the page, as a lost row does."""
    rows = [(100 + 20 * place, line.split()) for place, line in enumerate(lines) if line]
    cells = tuple(
        typed_cell(text, row, col, top, shift)
        for row, (top, texts) in enumerate(rows)
        for col, text in enumerate(texts)
    )
    return Voted(DOCUMENT, (Grid(1, 0, cells, header_rows=1),))
