"""What the order of painting says about cells that wrap.

Most programs paint a table cell by cell. After the last line of a wrapped cell the pen climbs back to the
first line of the next, so the lines that a climb passes are one row. A file that paints line by line has
no climbs, and one that paints column by column climbs past every row: neither tells anything.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pdfexorcist_assets.core.propose.runs import Line, Run


class Stroke(NamedTuple):
    order: int
    line: int
    run: Run


class PaintOrder(NamedTuple):
    rows: list[range]  # of lines that are painted as one row
    sweeps: list[int | None]  # for each line, the pass from left to right that paints all of it

    def joins(self, n: int) -> bool:
        """Whether line n and the next are painted as one row."""
        return any(n in row and n + 1 in row for row in self.rows)

    def parts(self, n: int) -> bool:
        """Whether a file that paints cell by cell finishes a row with line n."""
        above, below = self.sweeps[n : n + 2]
        return bool(self.rows) and above is not None and below is not None and above != below


def read_paint_order(lines: Sequence[Line]) -> PaintOrder:
    strokes = _strokes(lines)
    sweeps = [strokes[:1]]
    for before, after in pairwise(strokes):
        if after.run.x1 <= before.run.x0:
            sweeps.append([])
        sweeps[-1].append(after)
    painters: list[set[int]] = [set() for _ in lines]
    for number, sweep in enumerate(sweeps):
        for stroke in sweep:
            painters[stroke.line].add(number)
    whole = [min(numbers) if len(numbers) == 1 else None for numbers in painters]
    rows = [
        row
        for number, sweep in enumerate(sweeps)
        for row in _climbed(sweep)
        if len(row) < len(lines) and all(whole[n] == number for n in row) and not _stacks_figures(sweep, row)
    ]
    return PaintOrder(rows, whole)


def followers(lines: Sequence[Line]) -> dict[Run, Run]:
    """The run that is painted after each, if these lines are painted cell by cell."""
    pairs = list(pairwise(_strokes(lines)))
    if not any(b.line < a.line and b.run.x0 >= a.run.x1 for a, b in pairs):
        return {}
    return {a.run: b.run for a, b in pairs}


def _strokes(lines: Sequence[Line]) -> list[Stroke]:
    return sorted(
        Stroke(run.order, n, run)
        for n, line in enumerate(lines)
        for run in line.runs
        if run.order is not None
    )


def _climbed(sweep: Sequence[Stroke]) -> list[range]:
    rows: list[range] = []
    for start, stop in sorted((b.line, a.line + 1) for a, b in pairwise(sweep) if b.line < a.line):
        if rows and start < rows[-1].stop:
            rows[-1] = range(rows[-1].start, max(stop, rows[-1].stop))
        else:
            rows.append(range(start, stop))
    return rows


def _stacks_figures(sweep: Sequence[Stroke], row: range) -> bool:
    """Whether a cell holds nothing but figures, one under another: its author typed several rows into it."""
    cells: list[list[Run]] = []
    for _, line, run in sweep:
        if line in row:
            if not cells or run.x0 >= cells[-1][-1].x1:
                cells.append([])
            cells[-1].append(run)
    return any(len(cell) > 1 and all(run.value for run in cell) for cell in cells)
