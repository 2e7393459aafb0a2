"""Puts each part of a block's lines in a column, and joins the lines of a cell that wraps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from pdfexorcist_assets.core.locate.by_line.blocks import BREAK_GAP_LINES, TIGHT_GAP_LINES, LineBlock
from pdfexorcist_assets.core.locate.by_line.columns import LineColumn
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.locate.split_line import (
    PAGE_NUMBER,
    SplitLine,
    gap_lines,
    is_figure,
    same_style,
    shared_width,
)
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.model.geometry import Box, enclosing

CLOSER_LINES = 0.15  # than the rows stand to each other, for two lines to be one cell by their spacing alone
PADDING_EMS = 3.0  # that may lie between the end of a cell and the text of the next column
SPACE_EMS = 0.3
LAST_LINES = 3  # under a block's last row, that may still belong to it


@dataclass(slots=True)
class LineRow:
    cells: dict[int, list[TextLine]] = field(default_factory=dict)  # by column, from the top down
    has_figures: bool = False
    doubted: set[int] = field(default_factory=set)  # columns whose witnesses differ

    @property
    def box(self) -> Box:
        return enclosing(part.box for parts in self.cells.values() for part in parts)

    def take(self, other: "LineRow") -> None:
        for col, parts in other.cells.items():
            self.cells.setdefault(col, []).extend(parts)
        self.has_figures |= other.has_figures
        self.doubted |= other.doubted


class RowMaker:
    def __init__(self, columns: Sequence[LineColumn]) -> None:
        self.boxes = [column.box for column in columns]
        self.tracks = [enclosing(part.box for part in c.cells) if c.cells else None for c in columns]
        self.heads = [enclosing(part.box for part in c.header) if c.header else None for c in columns]
        self.numeric = [column.numeric for column in columns]

    def placed(self, line: SplitLine) -> LineRow:
        row = LineRow(has_figures=line.is_row)
        for part in (own for whole in line.parts for own in self._without_figure(whole, line)):
            col, sure = self._column(part)
            if not sure or (col in row.cells and self.numeric[col] and is_amount(row.cells[col][-1].text)):
                row.doubted.add(col)
            row.has_figures |= col > 0 and (self.numeric[col] or not self.tracks[col]) and is_figure(part)
            row.cells.setdefault(col, []).append(part)
        return row

    def rows(self, block: LineBlock) -> list[LineRow]:
        """A line of words is a row of its own, such as a heading, unless something shows that it wraps."""
        lines = [self.placed(line) for line in (*block.body, *block.after[:LAST_LINES])]
        pairs = zip(lines, lines[1:], strict=False)
        gaps = [gap_lines(a.box, b.box) for a, b in pairs if a.has_figures and b.has_figures]
        close = (median(gaps) if gaps else TIGHT_GAP_LINES + CLOSER_LINES) - CLOSER_LINES
        labels = Counter(parts[0].text for line in lines if line.has_figures and (parts := line.cells.get(0)))
        rows: list[LineRow] = []
        centred = False  # the last row's figures stand between the lines of its label
        for index, line in enumerate(lines):
            if rows and not line.has_figures and self._ends(rows[-1], line, close, centred):
                rows[-1].take(line)
            elif index >= len(block.body) and not _hangs_on(rows[-1], line):
                break
            elif rows and line.has_figures and self._begins(rows[-1], line, close, labels):
                centred = 0 not in line.cells
                rows[-1].take(line)
            else:
                rows.append(line)
                centred = line.has_figures and 0 not in line.cells
        return rows

    def item_rows(self, block: LineBlock, start: int) -> list[LineRow]:
        """A row for each line. Only an item's first line, which fills `start`, takes in its wraps."""
        items = self._items(block, start)
        # Where a space sets the notes off, a line without one goes on, however short the line above it is.
        spaced = {col for first, *further in items for col in first.cells if _is_set_off(first, further, col)}
        rows: list[LineRow] = []
        for first, *further in items:
            for line, col in [(own, col) for own in further for col in own.cells if col in first.cells]:
                above, part = first.cells[col][-1], line.cells[col][0]
                wraps = _follows(above, part) and (col in spaced or self._is_full(above, part, col))
                if wraps and not self.numeric[col]:
                    first.cells[col] += line.cells.pop(col)
            rows += [first, *(line for line in further if line.cells)]
        return rows

    def _items(self, block: LineBlock, start: int) -> list[list[LineRow]]:
        """Lines above the first item are each by themselves."""
        items: list[list[LineRow]] = []
        started = False
        for line in map(self.placed, (*block.body, *self._rest_of_item(block))):
            starts = start in line.cells and is_figure(line.cells[start][0]) == self.numeric[start]
            started |= starts
            if starts or not started:
                items.append([])
            items[-1].append(line)
        return items

    def _rest_of_item(self, block: LineBlock) -> list[SplitLine]:
        """The lines under the last row that stand within the columns, as its amount and its notes do."""
        rest = [block.body[-1]]
        for line in block.after:
            far = gap_lines(rest[-1].box, line.box) > BREAK_GAP_LINES / 2
            first = line.parts[0]
            outside = first.box.x0 < self.boxes[0].x1 and not is_amount(first.text)
            if far or outside or PAGE_NUMBER.search(line.line.text):
                break
            rest.append(line)
        return rest[1:]

    def _ends(self, row: LineRow, line: LineRow, close: float, centred: bool) -> bool:
        """Whether a line of words ends the cells of the row above."""
        col, (part, *_) = min(line.cells.items())
        if centred and gap_lines(row.box, line.box) < 0:
            return True
        if col not in row.cells or not _follows(above := row.cells[col][-1], part):
            return False
        spaced = row.has_figures and gap_lines(above.box, part.box) < close
        return col > 0 or spaced or part.text[0].islower() or self._is_full(above, part, col)

    def _begins(self, row: LineRow, line: LineRow, close: float, labels: Counter[str]) -> bool:
        """Whether the words above begin the label of a line of figures, and are not its heading."""
        if row.has_figures or set(row.cells) != {0}:
            return False
        above = row.cells[0][-1]
        if 0 not in line.cells:
            return gap_lines(above.box, line.box) < TIGHT_GAP_LINES
        part = line.cells[0][0]
        if not _follows(above, part) or labels[part.text] > 1:
            return False
        widest = self.boxes[0].x1 if gap_lines(above.box, part.box) < close else float("inf")
        return part.text[0].islower() or self._is_full(above, part, 0, widest)

    def _is_full(self, above: TextLine, part: TextLine, col: int, widest: float = float("inf")) -> bool:
        """The next line's first word would not have fitted on the line above."""
        word = part.words[0]
        limit = (
            self.boxes[col + 1].x0 - PADDING_EMS * word.size
            if col + 1 < len(self.boxes)
            else self.boxes[col].x1
        )
        return above.box.x1 + SPACE_EMS * word.size + word.box.width > min(limit, widest)

    def _without_figure(self, part: TextLine, line: SplitLine) -> list[TextLine]:
        """A long label may come within a space of its row's first figure."""
        *words, last = part.words
        tracks = (box for box, numeric in zip(self.tracks, self.numeric, strict=True) if box and numeric)
        if not (line.is_row and words and is_amount(last.text)) or is_figure(part):
            return [part]
        if any(shared_width(box, last.box) and part.box.x0 < box.x0 for box in tracks):
            return [TextLine(tuple(words)), TextLine((last,))]
        return [part]

    def _column(self, part: TextLine) -> tuple[int, bool]:
        """And whether it is sure: a figure lies between one column's gutters, and under no other's header."""
        touched = [col for col, box in enumerate(self.boxes) if shared_width(box, part.box)]
        at_left = max(sum(box.x0 <= part.box.x0 for box in self.boxes) - 1, 0)
        if not is_figure(part) or not touched:
            col = touched[0] if touched else at_left
            return col, not is_figure(part) or not (self.numeric[col] or self.tracks[col] is None)
        tracks = [col for col in touched if (box := self.tracks[col]) and shared_width(box, part.box)]
        col = (tracks or touched)[0]
        shares = [shared_width(box, part.box) if box else 0 for box in self.heads]
        return col, len(tracks or touched) == 1 and shares[col] == max(shares)


def _hangs_on(row: LineRow, line: LineRow) -> bool:
    """A lone figure just under the last row is not to be lost, whatever it is."""
    return line.has_figures and gap_lines(row.box, line.box) < 1


def _is_set_off(first: LineRow, further: Sequence[LineRow], col: int) -> bool:
    below = next((line.cells[col][0] for line in further if col in line.cells), None)
    return below is not None and gap_lines(first.cells[col][-1].box, below.box) > 1


def _follows(above: TextLine, part: TextLine) -> bool:
    return gap_lines(above.box, part.box) < TIGHT_GAP_LINES and same_style(above, part)
