"""Whether an area holds, on another page, more of the table that it was drawn around."""

from statistics import median

from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.model.grid import Grid

SHARE = 0.5  # of a header's words, of a usual row's cells and figures, and of the rows


def is_alike(grid: Grid, model: Grid) -> bool:
    """It repeats the header, or most of its rows are about as full of cells and of figures."""
    header = {fold(cell.text) for cell in model.cells if cell.row < model.header_rows and cell.text}
    if len(header) > 1 and len(header & {fold(cell.text) for cell in grid.cells}) > SHARE * len(header):
        return True
    usual, rows = _fullness(model)[model.header_rows :] or _fullness(model), _fullness(grid)
    cells, figures = (median(counts) for counts in zip(*usual, strict=True))
    full = sum(
        own >= max(SHARE * cells, min(cells, 2)) and amounts >= SHARE * figures for own, amounts in rows
    )
    return full >= SHARE * len(rows)


def _fullness(grid: Grid) -> list[tuple[int, int]]:
    """Of each row, the cells with text and those with a figure."""
    rows = [{cell.key: cell.text for cell in row if cell.text}.values() for row in grid.matrix()]
    return [(len(texts), sum(map(is_amount, texts))) for texts in rows]
