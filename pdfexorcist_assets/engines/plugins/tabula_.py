"""Tabula, which reads text through PDFBox, in Java."""

from pathlib import Path
from typing import Any

import tabula

from pdfexorcist_assets.engines.plugins.gridded import GriddedReader, OutsideCell
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box

# In an unruled table its boxes are those of the text, and somewhat low: they may just miss a word's middle.
SLACK_PT = 1.0


def open_reader(document: Document, settings: Settings) -> GriddedReader:
    return GriddedReader("tabula", _cells, document, settings)


def _cells(path: Path, width: float, height: float) -> list[OutsideCell]:
    tables: Any = tabula.read_pdf(path, output_format="json", pages=1, silent=True, force_subprocess=True)
    return [
        OutsideCell(index, row, col, _box(cell, table["extraction_method"]), cell["text"])
        for index, table in enumerate(tables)
        for row, cells in enumerate(table["data"])
        for col, cell in enumerate(cells)
        if cell["text"].strip()
    ]


def _box(cell: dict[str, float], method: str) -> Box:
    box = Box(cell["left"], cell["top"], cell["left"] + cell["width"], cell["top"] + cell["height"])
    return box.padded(SLACK_PT) if method == "stream" else box
