"""Set the text of a cell or a field."""

from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.correct.anchors import Misfit, describe, fitting, reads, squash
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell, Grid
from pdfexorcist_assets.model.result import Field, Voted


def set_cell(grids: Sequence[Grid], entry: Correction) -> list[Grid]:
    grids = list(grids)
    for position, old in fitting(grids, entry.anchor, lambda _, cell: _fits(cell, entry)):
        grid, new = grids[position], _corrected(old, entry)
        unclaimed = tuple(
            (text, box)
            for text, box in grid.unclaimed
            if not (old.box and old.box.overlaps(box) and squash(text) in squash(new.text))
        )
        cells = tuple(new if cell is old else cell for cell in grid.cells)
        grids[position] = replace(grid, cells=cells, unclaimed=unclaimed)
    return grids


def set_field(voted: Voted, entry: Correction) -> Voted:
    name, page = entry.anchor.field, entry.anchor.page
    fields = list(voted.fields)
    found = [i for i, field in enumerate(fields) if field.name == name and page in (None, field.cell.page)]
    if not found:
        # The person gave the value itself, so it stands even if the label is no longer found.
        col = 1 + max((field.cell.col for field in fields), default=-1)
        fields.append(Field(name, _corrected(Cell(page or 1, FIELDS_GRID, 0, col, "", "unresolved"), entry)))
    elif _fits((old := fields[found[0]]).cell, entry):
        fields[found[0]] = replace(old, cell=_corrected(old.cell, entry))
    else:
        raise Misfit(describe(old.cell))
    problems = tuple(
        problem
        for problem in voted.problems
        if problem.subject != name or (page is not None and problem.page not in (None, page))
    )
    return replace(voted, fields=tuple(fields), problems=problems)


def _fits(cell: Cell, entry: Correction) -> bool:
    was, now = entry.was[0], entry.now[0]
    if squash(cell.text) in (squash(was), squash(now)):
        return True
    # Two people who corrected the same reading differently must settle it: the later one does not just win.
    return cell.status != "corrected" and bool(was) and reads(cell, was)


def _corrected(cell: Cell, entry: Correction) -> Cell:
    return replace(
        cell, text=entry.now[0], status="corrected", reason=entry.credit, settled=False, correction=entry.id
    )
