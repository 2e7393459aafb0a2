"""Merge two neighbouring columns or rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import and_

from pdfexorcist_assets.core.arrange.cells import UNPLACED
from pdfexorcist_assets.core.correct.anchors import Misfit
from pdfexorcist_assets.core.correct.tracks import Direction, with_cells
from pdfexorcist_assets.core.correct.upright import PERSON
from pdfexorcist_assets.model.geometry import enclosing
from pdfexorcist_assets.model.grid import Cell, Evidence, Grid
from pdfexorcist_assets.model.page import Ballot


def merged(grid: Grid, direction: Direction, track: int) -> Grid:
    """The track takes in the next one."""
    if track + 1 >= direction.count(grid):
        raise Misfit(f"there is no {direction.word} after it")
    touched: list[Cell] = []
    cells: list[Cell] = []
    for cell in grid.cells:
        own = direction.tracks(cell)
        first, last = (t - (t > track) for t in (own[0], own[-1]))
        moved = direction.put(cell, range(first, last + 1))
        if first <= track <= last and not _is_filled(cell):
            cells += _singles(moved)
        else:
            (touched if first <= track <= last else cells).append(moved)
    order = {id(cell): rank for rank, cell in enumerate((*touched, *cells))}
    groups = (sorted(group, key=lambda cell: order[id(cell)]) for group in _overlapping([*touched, *cells]))
    joined = (group[0] if len(group) == 1 else _joined(group) for group in groups)
    return with_cells(grid, joined, grid.header_rows - bool(direction and track + 1 <= grid.header_rows > 1))


def placed_by_a_person(cell: Cell) -> Cell:
    """Its characters still need their own vote."""
    if cell.status != "unresolved" or cell.reason != UNPLACED:
        return cell
    evidence, methods = cell.evidence | Evidence.PLACEMENT, (*cell.methods, PERSON)
    return replace(cell, status="verified", reason="", evidence=evidence, methods=methods, opposed=())


def _is_filled(cell: Cell) -> bool:
    return bool(cell.text) or (cell.status == "unresolved" and cell.reason != UNPLACED)


def _places(cell: Cell) -> Iterator[tuple[int, int]]:
    return product(Direction.ROWS.tracks(cell), Direction.COLUMNS.tracks(cell))


def _singles(blank: Cell) -> list[Cell]:
    """A blank that spans must not draw its neighbours' texts together."""
    return [replace(blank, row=row, col=col, row_span=1, col_span=1) for row, col in _places(blank)]


def _covering(cells: Sequence[Cell]) -> Cell:
    whole = cells[0]
    for direction in Direction:
        tracks = [track for cell in cells for track in direction.tracks(cell)]
        whole = direction.put(whole, range(min(tracks), max(tracks) + 1))
    return whole


def _overlapping(cells: Sequence[Cell]) -> list[list[Cell]]:
    """Groups that each fill a rectangle, and share no place with another."""
    owners: dict[tuple[int, int], list[Cell]] = {}
    for cell in cells:
        group, places = [cell], list(_places(cell))
        while others := {id(o): o for place in places if (o := owners.pop(place, None))}:
            group += [member for other in others.values() for member in other]
            places = list(_places(_covering(group)))
            owners |= {p: [] for p in places if id(owners.get(p)) in others}
        owners |= dict.fromkeys(places, group)
    return list({id(group): group for group in owners.values()}.values())


def _joined(group: Sequence[Cell]) -> Cell:
    filled = [placed_by_a_person(cell) for cell in group if _is_filled(cell)] or [
        placed_by_a_person(group[0])
    ]
    gravest = min(filled, key=lambda cell: (cell.status != "unresolved", cell.status != "corrected"))
    boxes, whole = [cell.box for cell in group if cell.box], _covering(group)
    return replace(
        filled[0],
        row=whole.row,
        col=whole.col,
        row_span=whole.row_span,
        col_span=whole.col_span,
        text=" ".join(cell.text for cell in filled if cell.text),
        status=gravest.status,
        reason=gravest.reason,
        correction=gravest.correction,
        box=enclosing(boxes) if boxes else None,
        ballots=_ballots(filled) if len(filled) > 1 else filled[0].ballots,
        evidence=reduce(and_, (cell.evidence for cell in filled)),
        note=" ".join(cell.note for cell in filled if cell.note),
        struck=" ".join(cell.struck for cell in group if cell.struck),
        lines=tuple(line for cell in filled for line in cell.lines),
        from_pixels=any(cell.from_pixels for cell in filled),
    )


def _ballots(cells: Sequence[Cell]) -> tuple[Ballot, ...]:
    """What each engine makes of them together. One that was not asked about a cell goes with its text."""
    said = [{engine: ballot.text for ballot in cell.ballots for engine in ballot.engines} for cell in cells]
    backers: dict[str | None, list[str]] = {}
    for engine in dict.fromkeys(engine for own in said for engine in own):
        parts = [own.get(engine, cell.text) for own, cell in zip(said, cells, strict=True)]
        backers.setdefault(None if None in parts else " ".join(filter(None, parts)), []).append(engine)
    return tuple(Ballot(text, tuple(engines)) for text, engines in backers.items())
