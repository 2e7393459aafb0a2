"""Where a table is, and which words share a row and a column. No vote on characters yet."""

from dataclasses import dataclass
from typing import NamedTuple

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.structure import Structure


@dataclass(frozen=True, slots=True)
class Region:
    """A part of a page that holds one table, in the coordinates of the page's words."""

    box: Box
    dividers: tuple[float, ...] = ()  # x of the column boundaries, where a person drew them


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in a table, with the words that the layout methods put there."""

    row: int
    col: int
    box: Box  # the whole place, not only its text
    words: tuple[int, ...] = ()  # indices into Page.words, in reading order, footnote marks included
    row_span: int = 1
    col_span: int = 1
    placed: bool = False  # the placement vote is settled
    methods: tuple[str, ...] = ()  # the layout methods that put it here
    opposed: tuple[str, ...] = ()  # those that put it elsewhere
    indent: float = 0.0  # points from the table's leading edge to the start of the text


@dataclass(frozen=True, slots=True)
class Layout:
    """The slots cover every row and column exactly once, blank places included."""

    box: Box
    slots: tuple[Slot, ...]
    header_rows: int = 0
    caption: str = ""
    notes: str = ""
    unclaimed: tuple[int, ...] = ()  # words inside the box that are in no slot
    structure: Structure = Structure()
    rivals: tuple[tuple[str, tuple["Layout", ...]], ...] = ()  # by source, of a table in doubt


class SeenCell(NamedTuple):
    box: Box
    row: int
    col: int
    rows: int = 1
    cols: int = 1


@dataclass(frozen=True, slots=True)
class SeenTable:
    """A table as an engine sees it: the boxes of its cells, and no text."""

    cells: tuple[SeenCell, ...]
    header_rows: int = 0  # at least
    spanned: bool = False  # its cells say how many rows and columns they cover
