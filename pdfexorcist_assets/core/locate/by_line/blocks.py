"""Cuts a page's lines into blocks: a header, and the lines under it down to the last row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pdfexorcist_assets.core.locate.split_line import SplitLine, gap_lines, is_figure, shared_width
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.model.page import Rule

HEADER_REACH_EMS = 3.0  # by which a header may end left of its figures
LEVEL_GAP_LINES = 1.2  # between two lines of a header
TIGHT_GAP_LINES = 0.4  # between two lines of one cell
BREAK_GAP_LINES = 7.0  # beyond which a block has ended


@dataclass(slots=True)
class LineBlock:
    header: list[SplitLine]  # none for rows that go on from elsewhere
    body: list[SplitLine]
    after: list[SplitLine] = field(default_factory=list)  # lines under its last row, up to the next block


def line_blocks(text: Sequence[TextLine], rules: Sequence[Rule]) -> Iterator[LineBlock]:
    block: LineBlock | None = None
    between: list[SplitLine] = []
    for line in map(SplitLine, text):
        if not line.is_row:
            between.append(line)
            continue
        near = _unbroken(between, line)
        header = _header(near, line, rules)
        first = (between or [line])[0]
        joins = block and len(near) == len(between) and not _is_break(block.body[-1], first)
        if block and joins and not header:
            block.body += [*between, line]
        else:
            if block:
                block.after = between[: len(between) - len(near) + header.start] if header else between
                yield block
            block = LineBlock(
                near[header.start : header.stop], [*(near[header.stop :] if header else ()), line]
            )
        between = []
    if block:
        block.after = between
        yield block


def _is_break(upper: SplitLine, lower: SplitLine) -> bool:
    return gap_lines(upper.box, lower.box) > BREAK_GAP_LINES


def _unbroken(lines: list[SplitLine], row: SplitLine) -> list[SplitLine]:
    start = len(lines)
    while start and not _is_break(lines[start - 1], lines[start] if start < len(lines) else row):
        start -= 1
    return lines[start:]


def _header(lines: Sequence[SplitLine], row: SplitLine, rules: Sequence[Rule]) -> range:
    """The last run of lines with words over the row's figures, and the lines that their cells wrap onto."""
    figures = _last_figures(row)
    start = row.parts[row.parts.index(figures[0]) - 1].box.x1
    edge = figures[0].box.x0 - HEADER_REACH_EMS * figures[0].words[0].size
    over = [sum(p.box.x0 > start and p.box.x1 > edge for p in line.parts) for line in lines]
    worded = [
        index
        for index, line in enumerate(lines)
        if over[index] >= min(2, len(figures)) and not (len(line.parts) == 1 and is_figure(line.parts[0]))
    ]
    if not worded:
        return range(0)
    first = last = worded[-1]

    def belongs(index: int, gap: float) -> bool:
        line = lines[index]
        if over[index]:
            return gap < LEVEL_GAP_LINES
        cells = [part.box for own in lines[first : last + 1] for part in own.parts]
        stub = min(cells, key=lambda box: box.x0)
        inner = (box for box in cells if not shared_width(box, stub))
        return gap < TIGHT_GAP_LINES and any(
            shared_width(box, line.box) and line.box.x0 > stub.x1 for box in inner
        )

    for index in range(first - 1, -1, -1):
        if _is_ruled_off(lines[index], lines[index + 1], row, rules):
            break
        if belongs(index, gap_lines(lines[index].box, lines[first].box)):
            first = index
    for index in range(last + 1, len(lines)):
        if _is_ruled_off(lines[index - 1], lines[index], row, rules):
            break
        if belongs(index, gap_lines(lines[last].box, lines[index].box)):
            last = index
    return range(first, last + 1)


def _last_figures(row: SplitLine) -> list[TextLine]:
    """Those that follow its last words. A code further left may look like a figure too."""
    worded = [index for index, part in enumerate(row.parts) if not index or not is_figure(part)]
    return row.parts[worded[-1] + 1 :] or row.figures


def _is_ruled_off(upper: SplitLine, lower: SplitLine, row: SplitLine, rules: Sequence[Rule]) -> bool:
    left, right = row.parts[0].box.centre[0], row.parts[-1].box.centre[0]
    return any(
        upper.box.centre[1] < rule.box.centre[1] < lower.box.centre[1]
        and rule.box.x0 < left < right < rule.box.x1
        for rule in rules
    )
