"""Camelot, which reads text through a fork of pdfminer."""

from pathlib import Path

import camelot

from pdfexorcist_assets.engines.plugins.gridded import GriddedReader, OutsideCell
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box, Transform, enclosing


def open_reader(document: Document, settings: Settings) -> GriddedReader:
    return GriddedReader("camelot", _cells, document, settings)


def _cells(path: Path, width: float, height: float) -> list[OutsideCell]:
    found = []
    for index, table in enumerate(camelot.read_pdf(str(path), flavor="auto", suppress_stdout=True)):
        # Its y runs upward, on a page that it has turned if most of the text was sideways.
        to_page = {
            "clockwise": Transform(0, 1, 0, 1, 0, 0),
            "anticlockwise": Transform(0, -1, width, -1, 0, height),
        }.get(table.rotation, Transform(1, 0, 0, 0, -1, height))
        for row, cells in enumerate(table.cells):
            for col, cell in enumerate(cells):
                if cell.text.strip():
                    box = enclosing(Box(c.x1, c.y1, c.x2, c.y2) for c in _spanned(table.cells, row, col))
                    found.append(OutsideCell(index, row, col, to_page.box(box), cell.text))
    return found


def _spanned(cells: list[list[camelot.core.Cell]], row: int, col: int) -> list[camelot.core.Cell]:
    """The first and last place of a spanning cell, whose text Camelot keeps in the first."""
    last_row, last_col = row, col

    def joins(cell: camelot.core.Cell, edge: bool) -> bool:
        return cell.bound > 0 and not edge and not cell.text.strip()

    while last_col + 1 < len(cells[row]) and joins(cells[row][last_col + 1], cells[row][last_col].right):
        last_col += 1
    while last_row + 1 < len(cells) and joins(cells[last_row + 1][col], cells[last_row][col].bottom):
        last_row += 1
    return [cells[row][col], cells[last_row][last_col]]
