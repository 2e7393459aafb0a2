"""Tables that are not printed as a row for each record and a column for each value."""

from collections.abc import Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.locate.continuation import Chain, chains, split_grids
from pdfexorcist_assets.core.locate.shapes.cents import with_cents
from pdfexorcist_assets.core.locate.shapes.records import as_records
from pdfexorcist_assets.core.locate.shapes.sideways import joined_sideways
from pdfexorcist_assets.core.locate.shapes.snaking import unsnaked
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.verdict import Problem

__all__ = ["Shaped", "shaped"]


class Shaped(NamedTuple):
    tables: list[Chain]
    problems: list[Problem]  # shapes that are suspected and not settled


def shaped(grids: Sequence[Grid], expected: bool = False) -> Shaped:
    """With `expected`, any shape that the cells allow is taken, and the caller judges the result."""
    pieces = split_grids(grids)
    problems: list[Problem] = []
    if any(grid.sheet or grid.cells[0].address for grid in grids if grid.cells):
        return Shaped(chains([piece] for piece in pieces), problems)
    tables = chains([piece] for piece in unsnaked(pieces, problems))
    tables = [as_records(with_cents(chain, expected, problems), expected, problems) for chain in tables]
    wider = joined_sideways(tables, expected, problems)
    # Pairs of facing pages go on from each other only now that they are whole.
    return Shaped(chains(wider) if len(wider) < len(tables) else tables, problems)
