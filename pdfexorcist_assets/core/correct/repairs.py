"""Make a repair of a table's structure: one that a person stored, or one that a recipe keeps."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import cast

from pdfexorcist_assets.core.correct.anchors import Misfit
from pdfexorcist_assets.core.correct.edges import moved_edge, yielding
from pdfexorcist_assets.core.correct.merging import merged, placed_by_a_person
from pdfexorcist_assets.core.correct.splitting import gaps, split, track_extent
from pdfexorcist_assets.core.correct.tracks import Direction
from pdfexorcist_assets.core.correct.upright import Upright
from pdfexorcist_assets.model.correction import Correction, standing
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.repair import NEED_WORDS, Repair, Side
from pdfexorcist_assets.model.result import Voted

DIGEST_DIGITS = 12
FIRST_ROW_CHARACTERS = 200
# The doubts that a recipe's repair ends. A person who repairs a table has looked at all of it.
SETTLES = {
    "header": ("header",),
    "move_edge": ("extent",),
    "split_column": ("columns",),
    "merge_columns": ("columns",),
    "split_row": ("rows",),
    "merge_rows": ("rows",),
}


def first_row(grid: Grid) -> str:
    return " ".join(" ".join(map(_as_read, row_cells(grid, 0))).split())[:FIRST_ROW_CHARACTERS].strip()


def row_cells(grid: Grid, row: int) -> list[Cell]:
    return [cell for cell in grid.cells if cell.row == row]


def first_text(grid: Grid, row: int) -> str:
    return next((text for text in map(_as_read, row_cells(grid, row)) if text), "")


def layout_digest(grids: Iterable[Grid]) -> str:
    """Changes when a cell moves, and not when one is corrected."""
    places = [(g.header_rows, [(c.row, c.col, c.row_span, c.col_span) for c in g.cells]) for g in grids]
    return hashlib.sha256(repr(places).encode()).hexdigest()[:DIGEST_DIGITS]


def for_a_recipe(repair: Repair) -> Repair | None:
    """None for one that says nothing about another edition, or names its table by figures alone."""
    named = any(map(str.isalpha, repair.first_row)) and (repair.row or "row" not in repair.action)
    if repair.action == "confirm" or not named:
        return None
    return replace(repair, text="") if repair.action == "rival" else repair


def pages_needed(voted: Voted, corrections: Iterable[Correction]) -> list[int]:
    """Those whose words the repairs need, and the vote does not have yet."""
    entries = standing(corrections, voted.document.sha256)
    numbers = {entry.anchor.page for entry in entries if entry.action in NEED_WORDS and entry.anchor.page}
    if any(repair.action in NEED_WORDS for repair in voted.repairs):
        numbers |= {grid.page for grid in voted.grids if any(_names(r, grid) for r in voted.repairs)}
    present = {page.number for page in voted.printed}
    return [] if voted.document.kind == "sheet" else sorted(numbers - present)


def repaired(grids: Sequence[Grid], at: int, repair: Repair, row: int, page: Page | None) -> list[Grid]:
    """A page's tables, after a person's repair of the one at this position."""
    grid = grids[at]
    if repair.action == "confirm" and repair.text != layout_digest([grid]):
        return list(grids)  # it is laid out otherwise now, so its doubts stand again
    if repair.columns != grid.n_cols:
        raise Misfit(f"the table had {repair.columns} columns, and has {grid.n_cols}")
    made = [
        replace(new, structure=replace(new.structure, confirmed=True))
        for new in _made(grid, repair, row, page)
    ]
    return _in_place(grids, at, made, repair)


def with_kept(grids: Sequence[Grid], repair: Repair, page: Page | None) -> list[Grid]:
    """A page's tables, after a recipe's repair. A table that does not need it in the same way stays."""
    grids = list(grids)
    for index in [grid.index for grid in grids if _names(repair, grid)]:
        at = next((at for at, grid in enumerate(grids) if grid.index == index), None)
        try:
            if at is not None:
                grids = _in_place(grids, at, list(_kept(grids[at], repair, page)), repair)
        except Misfit:
            continue
    return grids


def _kept(grid: Grid, repair: Repair, page: Page | None) -> Iterator[Grid]:
    rows = [0]
    if repair.action in ("split_row", "merge_rows"):
        rows = [cell.row for cell in grid.cells if cell.text and _wording(cell.text) == _wording(repair.row)]
    if len(rows) != 1 or for_a_recipe(repair) != repair:
        raise Misfit("it names no one place")
    if repair.action == "no_table" and _wording(grid.caption) != _wording(repair.text):
        raise Misfit("it has another caption")
    if repair.action in ("split_row", "split_column"):
        repair = _at_a_gap(upright(grid, page), repair, rows[0])
    for new in _made(grid, repair, rows[0], page):
        settled = SETTLES.get(repair.action)
        doubts = tuple(doubt for doubt in new.structure.doubts if settled and doubt.aspect not in settled)
        ended = bool(grid.structure.doubts) and not doubts
        yield replace(
            new, structure=replace(new.structure, doubts=doubts, confirmed=ended or grid.structure.confirmed)
        )


def _at_a_gap(table: Upright, repair: Repair, row: int) -> Repair:
    """Columns drift between editions, so the cut goes to the nearest place that is free of words."""
    direction, track = _track(repair, row)
    start = track_extent(table, direction, track)[0]
    free = [(low - start, high - start) for low, high in gaps(table, direction, track)]
    if not free:
        raise Misfit("there is nothing to part")
    low, high = min(free, key=lambda gap: max(gap[0] - repair.by, repair.by - gap[1]))
    return replace(repair, by=(low + high) / 2)


def upright(grid: Grid, page: Page | None) -> Upright:
    if page is None or not any(cell.box for cell in grid.cells):
        raise Misfit("this needs the words of a printed page")
    return Upright(grid, page)


def _track(repair: Repair, row: int) -> tuple[Direction, int]:
    return (Direction.COLUMNS, repair.column - 1) if "column" in repair.action else (Direction.ROWS, row)


def _made(grid: Grid, repair: Repair, row: int, page: Page | None) -> list[Grid]:
    match repair.action:
        case "no_table":
            return []
        case "confirm":
            return [_accepted(grid)]
        case "rival":
            return _rival(grid, repair)
        case "header":
            if repair.rows >= grid.n_rows:
                raise Misfit("that would leave no row under the header")
            made = replace(
                grid, header_rows=repair.rows, structure=replace(grid.structure, fixed_header=True)
            )
        case "merge_columns" | "merge_rows":
            made = merged(grid, *_track(repair, row))
        case "split_column" | "split_row":
            table, (direction, track) = upright(grid, page), _track(repair, row)
            made = split(table, direction, track, track_extent(table, direction, track)[0] + repair.by)
        case "move_edge":
            made, text = moved_edge(upright(grid, page), cast(Side, repair.side), repair.by)
            if _wording(text) != _wording(repair.text):
                raise Misfit(f"the edge now passes “{text}”")
    return [made]


def _rival(grid: Grid, repair: Repair) -> list[Grid]:
    rival = next((rival for rival in grid.rivals if rival.source == repair.source), None)
    if repair.text == layout_digest([grid]) and not rival:
        return [_accepted(grid)]  # the vote has come round to it
    if rival is None or repair.text not in ("", layout_digest(rival.grids)):
        raise Misfit(f"{repair.source} no longer proposes that table")
    if typed := next((cell for cell in grid.cells if cell.status == "corrected"), None):
        raise Misfit(f"“{typed.text}” was typed into this table by a person. Undo that first")
    return [
        _accepted(replace(own, table=grid.table, caption=own.caption or grid.caption)) for own in rival.grids
    ]


def _accepted(grid: Grid) -> Grid:
    return replace(grid, cells=tuple(map(placed_by_a_person, grid.cells)))


def _in_place(grids: Sequence[Grid], at: int, made: Sequence[Grid], repair: Repair) -> list[Grid]:
    def rest(others: Sequence[Grid]) -> list[Grid]:
        for taker in made if repair.action in ("move_edge", "rival") else ():
            others = [left for other in others if (left := yielding(other, taker))]
        return list(others)

    before, after = rest(grids[:at]), rest(grids[at + 1 :])
    taken = {grid.index for grid in (*before, *after)}
    free = (index for index in count(grids[at].index) if index not in taken)
    return [*before, *(_numbered(grid, index) for grid, index in zip(made, free, strict=False)), *after]


def _numbered(grid: Grid, index: int) -> Grid:
    return replace(grid, index=index, cells=tuple(replace(cell, grid=index) for cell in grid.cells))


def _names(repair: Repair, grid: Grid) -> bool:
    return repair.columns == grid.n_cols and _wording(repair.first_row) == _wording(first_row(grid))


def _wording(text: str) -> str:
    """Figures change between editions."""
    return "".join(re.sub(r"\d[\d.,]*", "0", text).casefold().split())


def _as_read(cell: Cell) -> str:
    return (cell.ballots[0].text or "") if cell.status == "corrected" and cell.ballots else cell.text
