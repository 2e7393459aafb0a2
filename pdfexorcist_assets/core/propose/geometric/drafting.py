"""Lay the lines of one table out as a draft: header, columns, rows, and the cells that span them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Columns, Draft, DraftCell, ruled_span
from pdfexorcist_assets.core.propose.geometric.columns.cutting import cut, part_under_names
from pdfexorcist_assets.core.propose.geometric.columns.finding import drawn_columns, find_columns
from pdfexorcist_assets.core.propose.geometric.header.end import count_header_lines, with_units
from pdfexorcist_assets.core.propose.geometric.header.levels import header_cells
from pdfexorcist_assets.core.propose.geometric.rows import Filled, fill, group_rows, ruled_columns
from pdfexorcist_assets.core.propose.ruling import Ruling, Segment
from pdfexorcist_assets.core.propose.runs import CELL_LEADING_EM, Line, Run, bounds, make_line, runs_of
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Word

MARGIN_EM = 1.2  # from a table's text to the rules that frame it
LEVEL_EM = 0.1
FEW_ROWS = 8  # one label may span so many, with no rule in its column to show that it could stop
UNDERLINE_PT = 1.5  # by which an underline's ends may differ from its text's
UNDERLINE_DROP_EM = 0.25
TRAILING_SPACE_EM = 1 / 3  # that may be underlined too
CLEAR_ONE_IN_LINES = 4  # a vertical that misses the text of more parts columns
INDENT_EM = 3
SHORT_HEADING_CHARACTERS = 6  # with one more counted for each word
SNUG_RULE_RATIO = 1.5  # of its length to the width of the text


def make_draft(
    lines: Sequence[Line],
    words: Sequence[Word],
    ruling: Ruling,
    dividers: Sequence[float] = (),
    header_lines: int | None = None,
) -> Draft:
    """Dividers and the lines of the header are found, unless they are given."""
    extent = bounds(runs_of(lines))
    ruling = own_ruling(lines, ruling)
    split = count_header_lines(lines, ruling) if header_lines is None else with_units(lines, header_lines)
    head, body = lines[:split], lines[split:]
    if dividers:
        columns = drawn_columns(dividers, body, extent.x0, extent.x1)
    else:
        body = part_under_names(head, body, words)
        columns = find_columns(head, body, ruling)
    cells, header_rows = header_cells(head, columns, ruling, words)
    filled = [_fill_line(line, columns, words) for line in body]
    rows = group_rows(filled, columns, ruling, words)
    cells += _body_cells(filled, rows, header_rows, columns, ruling)
    box = framed(extent, ruling)
    edges = _row_edges(cells, header_rows, head, [body[row.start : row.stop] for row in rows], box, ruling)
    parted = (*head, *(entry.line for entry in filled))
    return Draft(box, parted, split, header_rows, columns, edges, tuple(cells), ruling)


def own_ruling(lines: Sequence[Line], ruling: Ruling) -> Ruling:
    """Near the lines, without underlines and verticals through text: neither parts anything."""
    ruling = ruling.within(bounds(runs_of(lines)).padded(MARGIN_EM * lines[-1].size))
    underlines = {
        rule
        for line in lines
        for rule in ruling.between(line.y, line.bottom + UNDERLINE_DROP_EM * line.size)
        for run in line.runs
        if rule.start >= run.x0 - UNDERLINE_PT
        and rule.end <= run.x1 + UNDERLINE_PT + TRAILING_SPACE_EM * run.size
    }
    across = tuple(rule for rule in ruling.across if rule not in underlines)
    return Ruling(
        across, tuple(rule for rule in ruling.down if not _strikes_text(rule, lines)), ruling.shades
    )


def _strikes_text(rule: Segment, lines: Sequence[Line]) -> bool:
    passed = [line for line in lines if rule.start <= line.y <= rule.end]
    clear = 0
    for line in passed:
        n = bisect_left(line.runs, (rule.at - line.size / 2,))
        clear += not n or line.runs[n - 1].x1 < rule.at + line.size / 2
        if CLEAR_ONE_IN_LINES * clear > len(passed):
            return False
    return bool(passed)


def _home(run: Run, columns: Columns) -> int:
    """A run belongs where it starts: a long label runs over its neighbours, and stays a label."""
    hit = columns.touched(run.x0, run.x1)
    if len(hit) == 1 and run.value:
        return hit[0]
    start = columns.at(run.x0 + min(run.size, run.width) / 2)
    if (
        not run.value
        and not columns.numeric[start]
        and (start in hit or columns.ruled[start : start + 1] == (True,))
    ):
        return start
    return hit[0] if hit else columns.at(run.middle)


def _fill_line(line: Line, columns: Columns, words: Sequence[Word]) -> Filled:
    parts = [part for run in line.runs for part in cut(run, columns, words)]
    cells: dict[int, list[Run]] = defaultdict(list)
    for part in parts:
        cells[_home(part, columns)].append(part)
    return fill(line if len(parts) == len(line.runs) else make_line(parts), dict(cells), columns)


def _body_cells(
    lines: Sequence[Filled], rows: Sequence[range], first: int, columns: Columns, ruling: Ruling
) -> list[DraftCell]:
    grid: dict[tuple[int, int], DraftCell] = {}
    for row, members in enumerate(rows, first):
        for n in members:
            for col, runs in lines[n].cells.items():
                grid.setdefault((row, col), DraftCell(row, col, [])).runs.extend(runs)
    rules = [ruled_columns(lines[a[-1]].line, lines[b[0]].line, columns, ruling) for a, b in pairwise(rows)]
    _span_rows(grid, rules, first, columns, [lines[row[0]].line.y for row in rows])
    _span_columns(grid, columns, ruling)
    return [cell for place, cell in grid.items() if place == (cell.row, cell.col)]


def span_body(cells: Sequence[DraftCell], columns: Columns, ruling: Ruling) -> list[DraftCell]:
    """The cells of a body that another proposer has placed, with headings across the columns."""
    grid = {(cell.row, cell.col): cell for cell in cells}
    _span_columns(grid, columns, ruling)
    return [cell for place, cell in grid.items() if place == (cell.row, cell.col)]


def _span_rows(
    grid: dict[tuple[int, int], DraftCell],
    rules: list[frozenset[int]],
    first: int,
    columns: Columns,
    heights: list[float],
) -> None:
    """A rule that stops short of a column, where others cross it, leaves one tall cell there."""
    for col in range(len(columns)):
        if not any(col in ruled for ruled in rules) and not (
            col == 0 and len(rules) < FEW_ROWS and all(rules)
        ):
            continue
        start = 0
        for n in range(len(rules) + 1):
            if (
                n < len(rules)
                and col not in rules[n]
                and 2 * len(rules[n]) >= len(columns) - col - 1
                and rules[n]
            ):
                continue
            places = [(first + row, col) for row in range(start, n + 1)]
            start = n + 1
            found = [grid[place] for place in places if place in grid] if len(places) > 1 else []
            if found and is_one_text(found, heights):
                whole = DraftCell(
                    places[0][0], col, [run for cell in found for run in cell.runs], rows=len(places)
                )
                grid.update(dict.fromkeys(places, whole))


def is_one_text(cells: Sequence[DraftCell], heights: Sequence[float]) -> bool:
    """Whether the text in several rows reads on, or keeps a leading of its own."""
    if any(run.value for cell in cells for run in cell.runs) and len(cells) > 1:
        return False
    for above, below in ((a.runs[-1], b.runs[0]) for a, b in pairwise(cells)):
        level = all(any(abs(run.y - y) < LEVEL_EM * run.size for y in heights) for run in (above, below))
        reads_on = (
            shapes.begins_midway(below.text) and not above.text[0].islower() or shapes.breaks_off(above.text)
        )
        if below.y - above.y > CELL_LEADING_EM * above.size or (level and not reads_on):
            return False
    return True


def _span_columns(grid: dict[tuple[int, int], DraftCell], columns: Columns, ruling: Ruling) -> None:
    counts: dict[int, int] = defaultdict(int)
    for row, _ in grid:
        counts[row] += 1
    for (row, col), cell in list(grid.items()):
        if counts[row] == len(columns) or (row, col) != (cell.row, cell.col) or cell.rows > 1:
            continue
        if (row, col - 1) in grid and (row, col + 1) in grid:
            continue
        run = max(cell.runs, key=lambda run: run.width)
        span = columns.touched(run.x0, run.x1)
        if col == 0 and (counts[row] > 1 or abs(run.x0 - columns.lefts[0]) < INDENT_EM * run.size):
            if counts[row] > 1 or not all(columns.ruled):
                continue
            span = range(1)
        elif (
            counts[row] == 1 and not run.value and len(columns) > 2 and all(columns.numeric[n] for n in span)
        ):
            span = _centred_span(run, columns) or span
        if any(columns.ruled[max(col - 1, 0) : col + 1]):
            boxed = ruled_span(run, columns, ruling.walls(run.y), 0.0)
            span = boxed if all(columns.ruled[n] for n in boxed[:-1]) and not run.value else span
        if len(span) > 1 and col in span and all(n == col or (row, n) not in grid for n in span):
            cell.col, cell.cols = span.start, len(span)
            grid.update(dict.fromkeys(cell.places, cell))


def _centred_span(run: Run, columns: Columns) -> range:
    """A heading among the rows is centred over the figures, or over the whole table."""
    end = columns.rights[-1]
    starts = [(columns.lefts[0], 0), (columns.rights[0], 1), (columns.lefts[1], 1)]
    off, first = min((abs(run.middle - (x + end) / 2), col) for x, col in starts)
    return (
        range(first, len(columns))
        if off < 2 * run.size and len(run.words) + len(run.text) > SHORT_HEADING_CHARACTERS
        else range(0)
    )


def framed(extent: Box, ruling: Ruling) -> Box:
    """The box of the text, out to the rules that run along it."""
    long = [rule for rule in ruling.across if rule.shared(extent.x0, extent.x1) > extent.width / 2]
    snug = [rule for rule in long if rule.length < SNUG_RULE_RATIO * extent.width]
    top = max((rule.at for rule in long if rule.at <= extent.top + 1), default=extent.top)
    bottom = min((rule.at for rule in long if rule.at >= extent.bottom - 1), default=extent.bottom)
    x0 = min(extent.x0, max((rule.start for rule in snug), default=extent.x0))
    x1 = max(extent.x1, min((rule.end for rule in snug), default=extent.x1))
    return Box(x0, min(top, extent.top), x1, max(bottom, extent.bottom))


def _row_edges(
    cells: Sequence[DraftCell],
    header_rows: int,
    head: Sequence[Line],
    rows: Sequence[Sequence[Line]],
    box: Box,
    ruling: Ruling,
) -> tuple[float, ...]:
    edges = [box.top]
    for level in range(1, header_rows):
        above = [run.bottom for cell in cells if cell.row + cell.rows == level for run in cell.runs]
        below = [run.top for cell in cells if cell.row == level for run in cell.runs]
        middle = (max(above, default=min(below, default=0)) + min(below, default=max(above, default=0))) / 2
        edges.append(max(middle, edges[-1]))
    for upper, lower in pairwise([head, *rows] if head else rows):
        a, b = upper[-1], lower[0]
        rule = max(ruling.between(a.y, b.y), key=lambda rule: rule.length, default=None)
        edges.append(max(rule.at if rule else (a.y + b.y) / 2, edges[-1]))
    return (*edges, max(box.bottom, edges[-1]))
