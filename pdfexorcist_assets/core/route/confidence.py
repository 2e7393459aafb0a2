"""Confidence from the evidence. docs/how-it-works.md gives the same rules in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from pdfexorcist_assets.core.check.totals.cover import vouched_for
from pdfexorcist_assets.model.grid import Cell, Evidence
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Ref

# What each weakness of a verified cell takes from a confidence of 1.
READ_BY_MACHINE = 0.01
FROM_PIXELS = 0.03
NO_INK = 0.02
NO_PLACEMENT = 0.02
DISSENT = 0.02
PLACEMENT_OPPOSED = 0.02
SETTLED = 0.01
DOUBT_LEFT_BY_A_CHECK = 0.5  # share of those deductions that remains under a passing sum

IN_QUESTION = 0.80  # an unresolved or unparsed cell, or one that a failed check points at
NOTHING_USABLE = 0.70  # a table all in question; at half of its cells it reaches the quarantine band


@dataclass(slots=True)
class Scores:
    """Of the cells of a table that print something, or may do so."""

    counts: Counter[float] = field(default_factory=Counter)
    lowest: dict[int, float] = field(default_factory=dict)  # by column
    weak: dict[Ref, float] = field(default_factory=dict)  # below the band, though not in question
    unresolved: list[Ref] = field(default_factory=list)

    def overall(self, with_unresolved: bool) -> float:
        counts = self.counts - Counter({IN_QUESTION: 0 if with_unresolved else len(self.unresolved)})
        if counts[IN_QUESTION] <= 1:
            return min(counts, default=1.0)
        return round(IN_QUESTION - (IN_QUESTION - NOTHING_USABLE) * counts[IN_QUESTION] / counts.total(), 3)


def score_tables(tables: Sequence[Table], checks: Sequence[Check], band: float) -> dict[str, Scores]:
    checked = vouched_for(tables, checks)
    blamed: dict[tuple[str, int], list[int]] = {}
    for check in checks:
        for finding in check.findings:
            ref = finding.suspect or finding.at
            if finding.outcome == "failed" and check.blocking and not finding.approval and ref:
                blamed.setdefault((ref.table, ref.row), []).append(ref.col)
    found = {table.name: Scores() for table in tables}
    for table in tables:
        scores, mask = found[table.name], checked[table.name]
        for index, row in enumerate(table.rows):
            in_question = (*row.unparsed, *blamed.get((table.name, index), ()))
            for col, cell in enumerate(row.cells):
                if cell is not None and cell.status == "unresolved":
                    scores.unresolved.append(Ref(table.name, index, col))
                    score = IN_QUESTION
                elif col in in_question:
                    score = IN_QUESTION
                elif cell is not None and cell.text:
                    score = cell_confidence(cell, bool(mask[col][index]))
                else:
                    continue
                scores.counts[score] += 1
                if score <= scores.lowest.get(col, 1.0):
                    scores.lowest[col] = score
                if IN_QUESTION < score < band:
                    scores.weak[Ref(table.name, index, col)] = score
    return found


def cell_confidence(cell: Cell, checked: bool = False) -> float:
    """`checked` says that the cell lies under a passing total or arithmetic check."""
    if cell.status == "unresolved":
        return IN_QUESTION
    return _confidence(_traits(cell), checked) if cell.status == "verified" else 1.0


def weaknesses(cell: Cell) -> list[str]:
    return [words for _, words in _costs(*_traits(cell))]


def _traits(cell: Cell) -> tuple[Evidence, bool, bool, bool, bool]:
    dissent = len(cell.ballots) > 1 and any(ballot.text not in (None, cell.text) for ballot in cell.ballots)
    return cell.evidence, cell.from_pixels, bool(cell.opposed), dissent, cell.settled


@cache
def _confidence(traits: tuple[Evidence, bool, bool, bool, bool], checked: bool) -> float:
    doubt = READ_BY_MACHINE + sum(cost for cost, _ in _costs(*traits))
    return round(1 - doubt * (DOUBT_LEFT_BY_A_CHECK if checked else 1), 3)


def _costs(
    evidence: Evidence, from_pixels: bool, opposed: bool, dissent: bool, settled: bool
) -> Iterator[tuple[float, str]]:
    if from_pixels:
        yield FROM_PIXELS, "it was read from pixels"
    elif Evidence.INK not in evidence:
        yield NO_INK, "the ink was not checked"
    if Evidence.PLACEMENT not in evidence:
        yield NO_PLACEMENT, "its place was not voted on"
    elif opposed:
        yield PLACEMENT_OPPOSED, "a layout method put it elsewhere"
    if dissent:
        yield DISSENT, "an engine read it differently"
    if settled:
        yield SETTLED, "the totals chose its reading"
