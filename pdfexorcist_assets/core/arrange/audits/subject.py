"""A proposed table with its surroundings, as the audits look at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.propose.draft import Draft, DraftCell
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.ruling import FULL_SHARE
from pdfexorcist_assets.core.propose.runs import Line, Run, bounds, runs_of, to_lines
from pdfexorcist_assets.model.geometry import Box

QUOTED_CHARACTERS = 40
NEAR_EM = 10  # above and below a table, where its nearest line is sought


class Objection(NamedTuple):
    message: str
    runs: Sequence[Run] = ()  # where


def quote(text: str) -> str:
    return f'"{text}"' if len(text) <= QUOTED_CHARACTERS else f'"{text[:QUOTED_CHARACTERS]}…"'


@dataclass(frozen=True)
class AuditedTable:
    part: PagePart
    proposal: Proposal
    elsewhere: frozenset[int]  # the words of tables that share none with this one

    @property
    def draft(self) -> Draft:
        return self.proposal.draft

    @cached_property
    def box(self) -> Box:
        return bounds(runs_of(self.draft.lines))

    @cached_property
    def size(self) -> float:
        lines = self.draft.lines
        return sorted(line.size for line in lines)[len(lines) // 2]

    @cached_property
    def rows(self) -> list[list[DraftCell]]:
        return contrast.by_row(self.draft.cells)

    @cached_property
    def body(self) -> list[list[DraftCell]]:
        return [row for row in self.rows[self.draft.header_rows :] if row]

    @cached_property
    def names(self) -> list[DraftCell]:
        return [cell for row in self.rows[: self.draft.header_rows] for cell in row]

    @cached_property
    def columns(self) -> list[list[DraftCell]]:
        """The cells of the body that lie in one column."""
        found: list[list[DraftCell]] = [[] for _ in range(len(self.draft.columns))]
        for row in self.body:
            for cell in row:
                if cell.cols == 1:
                    found[cell.col].append(cell)
        return found

    @cached_property
    def paths(self) -> list[list[DraftCell]]:
        """The names over each column, from the top, without a title across them all."""
        width = len(self.draft.columns)
        names = [cell for cell in self.names if cell.cols < width]
        return [[cell for cell in names if cell.col <= col < cell.col + cell.cols] for col in range(width)]

    @cached_property
    def in_blocks(self) -> bool:
        """Whether its header is one set of names, printed several times side by side: a list that snakes."""
        names = [" ".join(cell.text for cell in path) for path in self.paths]
        widths = (width for width in range(2, len(names) // 2 + 1) if len(names) % width == 0)
        return any(any(names) and names == names[:width] * (len(names) // width) for width in widths)

    @cached_property
    def typed(self) -> set[int]:
        return {col for col, numeric in enumerate(self.draft.columns.numeric) if numeric}

    @cached_property
    def labels(self) -> set[int]:
        """The first column, and the last where the table reads from the right or prints its labels twice."""
        first, last = self.columns[0], self.columns[-1]
        end = len(self.columns) - 1
        mirrored = self.typed == set(range(end))
        again = [cell.text for cell in first if cell.row >= last[0].row] if last else None
        return {0, end} if mirrored or again == [cell.text for cell in last] else {0}

    @cached_property
    def of_years(self) -> set[int]:
        return contrast.year_columns(self.body[: contrast.SAMPLE_ROWS])

    def typing(self, row: Sequence[DraftCell]) -> contrast.Typing:
        return contrast.typing_of(row, self.typed - {0}, self.of_years)

    @cached_property
    def ruled(self) -> list[bool]:
        """For each row of the body but the first, whether a rule parts it from the one before."""
        right = self.draft.columns.rights[-1]
        left = self.draft.columns.lefts[min(len(self.draft.columns) // 2, len(self.draft.columns) - 1)]
        found = []
        for upper, lower in zip(self.body, self.body[1:], strict=False):
            above = (
                max(upper[-1].runs[-1].y, upper[-1].runs[0].y) if upper[-1].rows == 1 else upper[0].runs[0].y
            )
            found.append(self.draft.ruling.cover(above, lower[-1].runs[0].y, left, right) >= FULL_SHARE)
        return found

    @cached_property
    def ruled_share(self) -> float:
        return sum(self.ruled) / max(len(self.ruled), 1)

    @cached_property
    def outside(self) -> list[Run]:
        own = self.proposal.words
        return [run for run in self.part.runs if own.isdisjoint(run.words)]

    @cached_property
    def free(self) -> list[Run]:
        return [run for run in self.outside if run.words[0] not in self.elsewhere]

    def nearest_line(self, above: bool) -> Line | None:
        box, slack = self.box, 2 * self.size
        near = [
            run
            for run in self.outside
            if (
                box.top - NEAR_EM * self.size < run.y < box.top
                if above
                else box.bottom < run.y < box.bottom + NEAR_EM * self.size
            )
            and run.x1 > box.x0 - slack
            and run.x0 < box.x1 + slack
        ]
        return to_lines(near)[-1 if above else 0] if near else None

    def row_name(self, row: Sequence[DraftCell]) -> str:
        return f"row {row[0].row + 1} ({quote(row[0].text)})"
