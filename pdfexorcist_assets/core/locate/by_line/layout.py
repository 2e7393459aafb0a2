"""A block's header and rows as a layout, on whose cells the engines then vote as on any other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfexorcist_assets.core.locate.by_line.columns import LineColumn
from pdfexorcist_assets.core.locate.by_line.rows import LineRow
from pdfexorcist_assets.core.locate.split_line import is_figure, shared_width
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Page

METHODS = ("gutters", "header")
MARK_REACH_EMS = 1.0  # from a word to its footnote mark
MARGIN_POINTS = 1.0


def header_rows(columns: Sequence[LineColumn], levels: Sequence[Sequence[TextLine]]) -> list[LineRow]:
    rows = [LineRow() for _ in levels]
    for row, level in zip(rows, levels, strict=True):
        for part in level:
            shares = (col for col, column in enumerate(columns) if shared_width(column.box, part.box))
            row.cells.setdefault(next(shares, 0), []).append(part)
    return [*rows, LineRow({col: column.header for col, column in enumerate(columns) if column.header})]


def block_layout(
    page: Page, columns: Sequence[LineColumn], header: Sequence[LineRow], body: Sequence[LineRow]
) -> Layout:
    rows, reaches = [*header, *body], [column.box for column in columns]
    boxes = [row.box for row in rows]
    box = enclosing(boxes).padded(MARGIN_POINTS)
    xs = [
        min(box.x0, reaches[0].x0),
        *((a.x1 + b.x0) / 2 for a, b in pairwise(reaches)),
        max(box.x1, reaches[-1].x1),
    ]
    box = box._replace(x0=xs[0], x1=xs[-1])
    ys = [box.top, *(min((a.bottom + b.top) / 2, b.centre[1] - 1) for a, b in pairwise(boxes)), box.bottom]
    inside = {id(word): index for index, word in enumerate(page.words) if box.contains(*word.box.centre)}
    marks = [index for index in inside.values() if page.words[index].role == "note"]
    slots: list[Slot] = []
    for number, row in enumerate(rows):
        for col, span in _spans(row, reaches, lowest_header=number == len(header) - 1):
            parts = row.cells.get(col, ())
            words = [
                index
                for part in parts
                for word in part.words
                for index in _marked(page, inside[id(word)], marks)
            ]
            doubted = col in row.doubted or (not parts and bool(row.doubted & {col - 1, col + 1}))
            slots.append(
                Slot(
                    number,
                    col,
                    Box(xs[col], ys[number], xs[col + span], ys[number + 1]),
                    tuple(words),
                    col_span=span,
                    placed=not doubted,
                    methods=METHODS[:1] if doubted else METHODS,
                    opposed=METHODS[1:] if doubted else (),
                    indent=parts[0].box.x0 - box.x0 if parts else 0.0,
                )
            )
    turned = tuple(index for index in inside.values() if page.words[index].angle)
    return Layout(box, tuple(slots), len(header), unclaimed=turned)


def _spans(row: LineRow, reaches: Sequence[Box], lowest_header: bool) -> Iterator[tuple[int, int]]:
    """Each cell's column and width. Words run on over the blank columns that they reach."""
    col = 0
    while col < len(reaches):
        parts = () if lowest_header else row.cells.get(col, ())
        right = max((part.box.x1 for part in parts if not is_figure(part)), default=float("-inf"))
        end = col + 1
        while end < len(reaches) and end not in row.cells and reaches[end].x0 < right:
            end += 1
        yield col, end - col
        col = end


def _marked(page: Page, index: int, marks: list[int]) -> list[int]:
    """A word and the footnote marks after it, which leave `marks`."""
    word = page.words[index]
    x1, reach = word.box.x1, MARK_REACH_EMS * word.size
    place = Box(x1 - MARGIN_POINTS, word.box.top - reach / 2, x1 + reach, word.box.bottom)
    own = [mark for mark in marks if place.contains(*page.words[mark].box.centre)]
    for mark in own:
        marks.remove(mark)
    return [index, *own]
