"""A table as one proposer lays it out: runs with a row and a column, before any vote."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run
from pdfexorcist_assets.model.geometry import Box


@dataclass(frozen=True, slots=True)
class Columns:
    lefts: tuple[float, ...]  # of each column's text
    rights: tuple[float, ...]
    dividers: tuple[float, ...]  # one fewer
    ruled: tuple[bool, ...]  # for each divider
    numeric: tuple[bool, ...]

    def __len__(self) -> int:
        return len(self.lefts)

    def at(self, x: float) -> int:
        return bisect_left(self.dividers, x)

    def touched(self, x0: float, x1: float) -> range:
        return range(bisect_right(self.rights, x0), bisect_left(self.lefts, x1))


@dataclass(slots=True)
class DraftCell:
    row: int
    col: int
    runs: list[Run]
    rows: int = 1
    cols: int = 1
    margin: float = math.inf  # of a name: by what cost its columns beat the next best for it

    @property
    def text(self) -> str:
        return self.runs[0].text if len(self.runs) == 1 else " ".join(run.text for run in self.runs)

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(self.row + r, self.col + c) for r in range(self.rows) for c in range(self.cols)]


@dataclass(frozen=True, slots=True)
class Draft:
    box: Box
    lines: tuple[Line, ...]
    header_lines: int
    header_rows: int
    columns: Columns
    row_edges: tuple[float, ...]  # one more than the rows
    cells: tuple[DraftCell, ...]  # those with text; no two share a place
    ruling: Ruling

    @property
    def n_rows(self) -> int:
        return len(self.row_edges) - 1

    @property
    def body(self) -> list[DraftCell]:
        return [cell for cell in self.cells if cell.row >= self.header_rows]


def ruled_span(run: Run, columns: Columns, walls: list[float], slack: float) -> range:
    """The columns between the vertical rules on either side of a run."""
    left = max((x for x in walls if x <= run.middle), default=-1e9)
    right = min((x for x in walls if x > run.middle), default=1e9)
    inside = [
        n
        for n in range(len(columns))
        if left - slack < (columns.lefts[n] + columns.rights[n]) / 2 < right + slack
    ]
    return range(inside[0], inside[-1] + 1) if inside else range(0)
