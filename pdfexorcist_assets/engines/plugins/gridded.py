"""What Camelot and Tabula have in common: they return grids of text, and nothing outside their tables."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pymupdf

from pdfexorcist_assets.core.words.keyed.align import lay_text
from pdfexorcist_assets.engines.plugins.guide import guide_words
from pdfexorcist_assets.engines.scene.open_pdf import shared_pdf
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import SeenCell, SeenTable
from pdfexorcist_assets.model.reading import Reading, Token


class OutsideCell(NamedTuple):
    table: int
    row: int
    col: int
    box: Box
    text: str


# From a PDF of one upright page, and that page's width and height.
FindCells = Callable[[Path, float, float], list[OutsideCell]]


class GriddedReader:
    def __init__(self, name: str, find: FindCells, document: Document, settings: Settings) -> None:
        self._name, self._find, self._document, self._settings = name, find, document, settings
        self._cells = lru_cache(maxsize=1)(self._found)

    def _found(self, page: int) -> list[OutsideCell]:
        with self._alone(page) as (path, width, height):
            return self._find(path, width, height)

    def tables(self, page: int) -> tuple[SeenTable, ...]:
        """Without their text, some of which may not be printed."""
        tables = groupby(self._cells(page), key=lambda cell: cell.table)
        return tuple(SeenTable(tuple(SeenCell(c.box, c.row, c.col) for c in cells)) for _, cells in tables)

    def read(self, page: int) -> Reading:
        words = guide_words(self._document, self._settings, page)
        tokens: list[Token] = []
        for cell in self._cells(page):
            if inside := [word for word in words if cell.box.contains(*word.box.centre)]:
                texts = lay_text(cell.text, [word.text for word in inside])
                tokens += (Token(text, word.box) for text, word in zip(texts, inside, strict=True) if text)
        return Reading(self._name, page, tokens=tuple(tokens))

    @contextlib.contextmanager
    def _alone(self, number: int) -> Iterator[tuple[Path, float, float]]:
        """The page as its own file, upright, cropped and unlocked, so that boxes need no mapping."""
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            pymupdf.open() as copy,
            pymupdf.open() as plain,
        ):
            source = shared_pdf(self._document, self._settings.password)
            copy.insert_pdf(source, from_page=number - 1, to_page=number - 1)
            copy.bake()
            turn, size = copy[0].rotation, copy[0].rect
            copy[0].set_rotation(0)
            page = plain.new_page(width=size.width, height=size.height)
            page.show_pdf_page(page.rect, copy, rotate=-turn)
            plain.save(path := Path(folder) / "page.pdf")
            yield path, size.width, size.height

    def close(self) -> None:
        self._cells.cache_clear()
