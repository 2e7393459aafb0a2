"""The cells of a header: which lines are one name, and on which level it stands."""

from collections.abc import Sequence

from pdfexorcist_assets.core.propose.draft import Columns, DraftCell
from pdfexorcist_assets.core.propose.geometric.columns.cutting import cut, cut_at_spaces
from pdfexorcist_assets.core.propose.geometric.header.end import numbers_columns
from pdfexorcist_assets.core.propose.geometric.header.reach import name_spans
from pdfexorcist_assets.core.propose.ruling import RULED_COLUMN_SHARE, Ruling
from pdfexorcist_assets.core.propose.runs import SAME_LINE_EM, Line, Run, make_line, runs_of
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

ALIGNED_EM = 0.15
COUNT_DIGITS = 3  # a count has fewer
LEVEL_REACH_EM = 3  # a name farther above the next level does not move down to it


def header_cells(
    head: Sequence[Line], columns: Columns, ruling: Ruling, words: Sequence[Word]
) -> tuple[list[DraftCell], int]:
    """The header's cells and the number of its rows."""
    lines = [_cut_line(head, n, columns, ruling, words) for n in range(len(head))]
    spans, margins = name_spans(lines, columns, ruling)
    cells: list[DraftCell] = []
    lowest: dict[int, DraftCell] = {}
    for n, line in enumerate(lines):
        counting = numbers_columns(line) and n > 0 and len(line.runs) >= len(columns) - 1
        for run in line.runs:
            span = spans[run]
            above = [lowest[col] for col in span if col in lowest]
            last = max(above, key=lambda cell: cell.row, default=None)
            if last and _same_cell(last, run, span, columns, ruling, counting):
                last.runs.append(run)
            else:
                cells.append(DraftCell(last.row + 1 if last else 0, span.start, [run], cols=len(span)))
                lowest.update(dict.fromkeys(span, cells[-1]))
    for cell in cells:
        cell.margin = min(margins.get(run, cell.margin) for run in cell.runs)
    return cells, _stretch(cells, columns, ruling)


def _under(run: Run, lines: Sequence[Line]) -> list[Run]:
    return [other for other in runs_of(lines) if other.x0 < run.x1 and other.x1 > run.x0]


def _cut_line(head: Sequence[Line], n: int, columns: Columns, ruling: Ruling, words: Sequence[Word]) -> Line:
    """Names of tight columns run together. They part on the lowest line, and where each sits on another."""
    parts = []
    for run in head[n].runs:
        pieces = cut_at_spaces(run, columns, words)
        if len(pieces) > 1:
            below = [other for line in head[n + 1 :] for other in _under(run, [line])]
            below = [part for other in below for part in cut_at_spaces(other, columns, words)]
            ruled = any(columns.ruled[col] for col in columns.touched(run.x0, run.x1)[:-1])
            under = runs_of(head[n + 1 :])
            names = [part for other in under for part in cut_at_spaces(other, columns, words)]
            wrapping = sum(any(_in_line(a, b) for b in (*under, *names)) for a in head[n].runs)
            stacked = wrapping > max(len(head[n].runs) / 2, 2) and all(
                any(_in_line(a, b) for b in below) for a in pieces
            )
            named = {columns.at(other.middle) for other in under}
            lowest = (
                not below
                and named.isdisjoint(columns.touched(run.x0, run.x1))
                and (len(head[n].runs) > 1 or len(head) == 1)
            )
            if ruled or not (
                lowest
                or len({piece.text for piece in pieces}) == 1
                or (
                    stacked
                    and len({len(piece.words) > 1 for piece in pieces}) == 1
                    and not any(shapes.begins_midway(p.text) or _is_count(p) for p in pieces[1:])
                )
            ):
                pieces = cut(run, columns, words)
        parts += pieces
    return make_line(parts)


def _is_count(run: Run) -> bool:
    """As in "Model 2", which is one name."""
    return len(run.text) < COUNT_DIGITS and run.text.isdecimal()


def _in_line(a: Run, b: Run) -> bool:
    return a.offset(b.x0, b.x1) < ALIGNED_EM


def _ruled_off(upper: Run, lower: Run, span: range, columns: Columns, ruling: Ruling) -> bool:
    x0, x1 = columns.lefts[span.start], columns.rights[span.stop - 1]
    return ruling.cover(upper.y, lower.y, x0, x1) >= RULED_COLUMN_SHARE


def _same_cell(
    cell: DraftCell, run: Run, span: range, columns: Columns, ruling: Ruling, counting: bool
) -> bool:
    last = cell.runs[-1]
    if (cell.col, cell.cols) != (span.start, len(span)):
        return False
    if abs(last.y - run.y) < SAME_LINE_EM * run.size or (last.angle and run.angle):
        return True
    return not (counting and any(c.isdigit() for c in run.text)) and not _ruled_off(
        last, run, span, columns, ruling
    )


def _stretch(cells: list[DraftCell], columns: Columns, ruling: Ruling) -> int:
    """Let each name fill the levels that nothing else takes, as far as the rules allow."""
    depth = max((cell.row + 1 for cell in cells), default=0)
    heights = [[run.y for cell in cells if cell.row == row for run in cell.runs] for row in range(depth)]
    taken = {place for cell in cells for place in cell.places}
    for cell in sorted(cells, key=lambda cell: -cell.row):
        span = range(cell.col, cell.col + cell.cols)
        first, start = cell.runs[0], cell.row
        free = start + 1
        while free < depth and not any((free, col) in taken for col in span):
            free += 1
        x0, x1 = columns.lefts[span.start], columns.rights[span.stop - 1]
        taken.difference_update(cell.places)
        while (
            cell.row + 1 < free
            and ruling.cover(min(heights[cell.row]), first.y, x0, x1) >= RULED_COLUMN_SHARE
        ):
            if first.y < max(heights[cell.row + 1]) - LEVEL_REACH_EM * first.size and not first.angle:
                break
            cell.row += 1
        end = cell.row + 1
        while end < free and ruling.cover(cell.runs[-1].y, max(heights[end]), x0, x1) < RULED_COLUMN_SHARE:
            end += 1
        cell.rows = end - cell.row
        taken.update(cell.places)
    return depth
