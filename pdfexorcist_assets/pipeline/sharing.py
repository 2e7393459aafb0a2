"""Let cells share their equal parts. Decoding gives each its own copies, which take most of its memory."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Ballot

REMEMBERED = 2**15  # of each kind of value


def share(grids: Iterable[Grid]) -> None:
    """In place. No value changes, so the cells stay frozen to everyone else."""
    put = object.__setattr__
    for grid in grids:
        for cell in grid.cells:
            put(cell, "page", _one(cell.page))
            put(cell, "text", _one(cell.text))
            put(cell, "box", cell.box and _box(cell.box))
            put(cell, "ballots", _ballots(cell.ballots))
            put(cell, "methods", _one(cell.methods))
            put(cell, "indent", _one(cell.indent))
            put(cell, "size", _one(cell.size))


@lru_cache(REMEMBERED, typed=True)
def _one(value: Any) -> Any:
    return value


@lru_cache(REMEMBERED)
def _box(box: Box) -> Box:
    return Box(*map(_one, box))


@lru_cache(REMEMBERED)
def _ballots(ballots: tuple[Ballot, ...]) -> tuple[Ballot, ...]:
    return tuple(Ballot(_one(text), _one(engines), note) for text, engines, note in ballots)
