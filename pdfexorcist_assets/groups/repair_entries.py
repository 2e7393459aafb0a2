"""Turn what a person says about a table's structure into entries for corrections.csv."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pdfexorcist_assets.core.correct.anchors import Misfit
from pdfexorcist_assets.core.correct.edges import moved_edge
from pdfexorcist_assets.core.correct.repairs import (
    first_row,
    first_text,
    for_a_recipe,
    layout_digest,
    repaired,
    upright,
)
from pdfexorcist_assets.core.correct.rows import neighbour
from pdfexorcist_assets.core.correct.splitting import gaps, track_extent
from pdfexorcist_assets.core.correct.tracks import Direction
from pdfexorcist_assets.core.correct.upright import Upright
from pdfexorcist_assets.groups.correction_entries import Editor, Entries, surest
from pdfexorcist_assets.model.correction import Correction, CorrectionError
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.repair import NEED_WORDS, SIDES, Repair, RepairAction, Side

Point = tuple[float, float]  # on the page


@dataclass(frozen=True, slots=True)
class RepairRequest:
    action: RepairAction
    at: Point | None = None  # of a cut or an edge; by default the widest gap, or the cell's own edge
    start: Point | None = None  # on the edge that is dragged
    side: Side | None = None  # or its name, as the table reads
    source: str = ""
    headless: bool = False


def repair_entries(
    editor: Editor, cell: Cell, asked: RepairRequest, load_page: Callable[[int], Page]
) -> Entries:
    """The repair of the cell's table, at the cell's row or column. One that cannot be made is refused."""
    grid, action = editor.grid_of(cell), asked.action
    if editor.result.voted.document.kind == "sheet" and (action in NEED_WORDS or "merge" in action):
        raise CorrectionError("A spreadsheet's rows and columns are exact. Drop a row, or correct a cell.")
    page = load_page(cell.page) if action in NEED_WORDS else None
    anchor = _anchor_cell(grid, cell, action)
    on_page = [other for other in editor.result.voted.grids if other.page == grid.page]
    try:
        repair = Repair(action, first_row(grid), grid.n_cols, **_keys(grid, cell, anchor, asked, page))
        repaired(on_page, on_page.index(grid), repair, anchor.row, page)
    except (Misfit, ValueError) as misfit:
        raise CorrectionError(f"That cannot be done: {misfit}.") from None
    below = neighbour(grid, anchor, True) if action == "merge_rows" else ""
    return (
        editor.entry(action, editor.anchor(anchor), (anchor.text, below, grid.table or ""), repair.texts),
    )


def confirm_entries(editor: Editor, grids: Sequence[Grid]) -> Entries:
    def no_page(number: int) -> Page:
        raise AssertionError("a confirmation needs no words")

    asked = RepairRequest("confirm")
    return tuple(entry for grid in grids for entry in repair_entries(editor, grid.cells[0], asked, no_page))


def keepable(entries: Sequence[Correction], recipe: Recipe | None, page: int | None = None) -> list[Repair]:
    """The repairs that could serve other editions, and are not in the recipe yet."""
    own = (
        for_a_recipe(entry.repair) for entry in entries if entry.repair and page in (None, entry.anchor.page)
    )
    return [repair for repair in dict.fromkeys(own) if repair and not (recipe and repair in recipe.repairs)]


def _anchor_cell(grid: Grid, cell: Cell, action: RepairAction) -> Cell:
    """A cell of the row that is meant, or any where the repair is of the whole table."""
    cells = [other for other in grid.cells if other.box or other.address or other.added]
    if action in ("header", "merge_rows"):
        last = cell.row + cell.row_span
        cells = [other for other in cells if other.row + other.row_span == last and other.row_span == 1] or [
            cell
        ]
    elif action == "split_row":
        cells = [other for other in cells if other.row == cell.row]
    return surest([other for other in cells if not other.added] or cells or [cell])


def _keys(grid: Grid, cell: Cell, anchor: Cell, asked: RepairRequest, page: Page | None) -> dict[str, Any]:
    match asked.action:
        case "header":
            return {"rows": 0 if asked.headless else cell.row + cell.row_span}
        case "merge_columns":
            return {"column": cell.col + cell.col_span}
        case "merge_rows":
            return {"row": first_text(grid, anchor.row)}
        case "split_column":
            return {
                "column": cell.col + 1,
                "by": _cut(upright(grid, page), Direction.COLUMNS, cell.col, asked.at),
            }
        case "split_row":
            by = _cut(upright(grid, page), Direction.ROWS, cell.row, asked.at)
            return {"row": first_text(grid, cell.row), "by": by}
        case "move_edge":
            return _edge(upright(grid, page), cell, asked)
        case "no_table":
            return {"text": grid.caption}
        case "confirm":
            return {"text": layout_digest([grid])}
        case "rival":
            rivals = {rival.source: rival for rival in grid.rivals}
            if asked.source not in rivals:
                raise Misfit(f"the table's rivals are: {', '.join(rivals) or 'none'}")
            return {"source": asked.source, "text": layout_digest(rivals[asked.source].grids)}


def _cut(table: Upright, direction: Direction, track: int, at: Point | None) -> float:
    start = track_extent(table, direction, track)[0]
    if at:
        return round(table.point(*at)[direction] - start, 1)
    free = gaps(table, direction, track)
    if not free:
        raise Misfit(f"no gap runs through the whole {direction.word}. Say where on the page to cut it")
    return round(sum(max(free, key=lambda gap: gap[1] - gap[0])) / 2 - start, 1)


def _edge(table: Upright, cell: Cell, asked: RepairRequest) -> dict[str, Any]:
    bounds, side = table.bounds, asked.side

    def outward(point: Point, side: Side) -> float:
        index = SIDES.index(side)
        return (table.point(*point)[index % 2] - bounds[index]) * (1 if index > 1 else -1)

    if start := asked.start:
        side = min(SIDES, key=lambda side: abs(outward(start, side)))
    if side and asked.at:
        by = outward(asked.at, side)
    elif side and cell.box:
        by = -abs(table.box(cell)[SIDES.index(side)] - bounds[SIDES.index(side)])
    else:
        raise Misfit("say which edge, and where it goes")
    return {"side": side, "by": round(by, 1), "text": moved_edge(table, side, round(by, 1))[1]}
