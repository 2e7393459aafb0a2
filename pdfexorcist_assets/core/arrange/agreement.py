"""On what two proposals agree. They are compared by which words share a row, a column or the header."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.proposal import Proposal
from pdfexorcist_assets.model.structure import Aspect

# Of the other proposal: it has the same, or more or fewer words, header words, rows or columns.
# It "joins" where its further words are those of a second table.
Stance = Literal["same", "more", "fewer", "other", "joins"]


class Difference(NamedTuple):
    aspect: Aspect
    stance: Stance
    word: int | None = None  # one that they differ over


@dataclass(frozen=True)
class WordPlaces:
    proposal: Proposal

    @cached_property
    def cells(self) -> dict[int, DraftCell]:
        """Of each word, without a title across the whole header: it is no matter whether that is a row."""
        draft = self.proposal.draft
        kept = (c for c in draft.cells if c.row >= draft.header_rows or c.cols < len(draft.columns))
        return {n: cell for cell in kept for run in cell.runs for n in run.words}

    @cached_property
    def names(self) -> set[int]:
        return {n for n, cell in self.cells.items() if cell.row < self.proposal.draft.header_rows}

    @cached_property
    def headings(self) -> set[int]:
        """The words that are alone in their row, whose column says nothing."""
        rows: dict[int, list[DraftCell]] = defaultdict(list)
        for cell in self.proposal.draft.body:
            rows[cell.row].append(cell)
        alone = (cells[0] for cells in rows.values() if len(cells) == 1 and not cells[0].runs[0].value)
        return {n for cell in alone for run in cell.runs for n in run.words}

    @cached_property
    def key(self) -> frozenset[tuple[object, ...]]:
        """The same for two proposals of the same table."""
        draft = self.proposal.draft
        return frozenset(
            (
                c.row - draft.header_rows,
                c.col,
                c.rows,
                c.cols,
                frozenset(n for run in c.runs for n in run.words),
            )
            for c in draft.cells
        )


def compare(own: WordPlaces, other: WordPlaces, aspects: Collection[Aspect]) -> Iterator[Difference]:
    """The other's stance on each of these aspects."""
    if own.key == other.key:
        yield from (Difference(aspect, "same") for aspect in aspects)
        return
    shared = own.cells.keys() & other.cells.keys()
    body = sorted(shared - own.names - other.names)
    placed = [n for n in body if n not in own.headings and n not in other.headings]
    if "extent" in aspects:
        yield _sets(
            "extent", own.cells.keys() - other.proposal.words, other.cells.keys() - own.proposal.words
        )
    columns = _partitions("columns", ((n, own.cells[n].col, other.cells[n].col) for n in placed))
    # Names that stand over other columns only because the columns differ are no second dissent.
    header = _header(own, other, shared, placed) if "header" in aspects else None
    if header and (header.stance != "other" or columns.stance == "same"):
        yield header
    if "rows" in aspects:
        yield _partitions("rows", ((n, own.cells[n].row, other.cells[n].row) for n in body))
    if "columns" in aspects:
        yield columns


def _sets(aspect: Aspect, only_own: set[int], only_other: set[int]) -> Difference:
    if only_other:
        return Difference(aspect, "more", min(only_other))
    return Difference(aspect, "fewer", min(only_own)) if only_own else Difference(aspect, "same")


def _partitions(aspect: Aspect, places: Iterable[tuple[int, int, int]]) -> Difference:
    theirs: dict[int, int] = {}
    ours: dict[int, int] = {}
    split = joined = None
    for word, own, other in places:
        if theirs.setdefault(own, other) != other and split is None:
            split = word
        if ours.setdefault(other, own) != own and joined is None:
            joined = word
    if split is None:
        return Difference(aspect, "same" if joined is None else "fewer", joined)
    return Difference(aspect, "more" if joined is None else "other", split)


def _header(own: WordPlaces, other: WordPlaces, shared: set[int], placed: list[int]) -> Difference:
    height = _sets("header", (own.names - other.names) & shared, (other.names - own.names) & shared)
    if height.stance != "same":
        return height
    pairs = {(own.cells[n].col, other.cells[n].col) for n in placed}
    for n in sorted(own.names & shared):
        a, b = own.cells[n], other.cells[n]
        if any((a.col <= x < a.col + a.cols) != (b.col <= y < b.col + b.cols) for x, y in pairs):
            return Difference("header", "other", n)
    return height
