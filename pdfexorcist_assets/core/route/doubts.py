"""The chance that each table's structure is right, given all that is known, and the doubts left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.check.totals import coverage
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.structure import DECLARED_ROWS, SURE, UNCONFIRMED, Aspect, Doubt, Structure
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

DOUBT = "structure"  # a Problem's kind
SUMMED_SHARE = 0.5  # of a table's numbers lie under passing totals, for those to speak for its structure
# Times the odds that an aspect is right.
SUMMED_ODDS = 4.0  # a lost, split or shifted figure would have failed a total
DECLARED_ODDS = SURE / (1 - SURE) * (1 - DECLARED_ROWS) / DECLARED_ROWS


def weigh_structure(
    grids: Sequence[Grid], tables: Sequence[Table], checks: Sequence[Check], recipe: "Recipe | None"
) -> tuple[Grid, ...]:
    """The grids, without the doubts that a recipe, an earlier page or the totals have ended."""
    band = recipe.routing.publish if recipe else SURE
    weighed = {(grid.page, grid.index): grid for grid in grids}
    for table in tables:
        own = [weighed[key] for key in table.grids if key in weighed and weighed[key].structure.votes]
        if not own:
            continue
        spec = recipe.tables.get(table.name) if recipe else None
        covered, numbers = coverage(table, checks)
        summed = SUMMED_ODDS if covered >= SUMMED_SHARE * numbers > 0 else 1.0
        # A part that was joined sideways has no first cell of a row, and has columns of its own.
        leading = {(cell.page, cell.grid) for row in table.rows if (cell := row.cells[0])}
        for grid in own:
            odds: dict[Aspect, float] = {"extent": summed, "header": 1.0, "rows": summed, "columns": summed}
            if spec and spec.columns:
                odds = {"rows": summed * DECLARED_ODDS}
            elif grid.page != own[0].page and (grid.page, grid.index) in leading:
                # It was joined because it has the columns of the page before, under their header or none.
                del odds["header"], odds["columns"]
            if spec:
                odds.pop("extent", None)
            if table.patterned:
                del odds["rows"]
            weighed[grid.page, grid.index] = replace(grid, structure=_weighed(grid.structure, odds, band))
    return tuple(weighed[grid.page, grid.index] if grid.structure.votes else grid for grid in grids)


def _weighed(structure: Structure, odds: dict[Aspect, float], band: float) -> Structure:
    chance = 1.0
    for vote in structure.votes:
        if vote.aspect in odds and not structure.confirmed:
            right = vote.chance * odds[vote.aspect]
            chance *= right / (right + 1 - vote.chance)
    doubts = tuple(doubt for doubt in structure.doubts if doubt.aspect in odds and chance < band)
    if chance < band and not doubts:
        weakest = min((vote for vote in structure.votes if vote.aspect in odds), key=lambda vote: vote.chance)
        doubts = (Doubt(weakest.aspect, UNCONFIRMED[weakest.aspect]),)
    return replace(structure, chance=round(chance, 3), doubts=doubts)


def unresolved_names(grids: Sequence[Grid], tables: Sequence[Table]) -> Iterator[Problem]:
    """An unresolved value is published as null, but a column must have a name. A recipe gives its own."""
    naming = {table.grids[0] for table in tables if table.grids and not table.declared}
    for grid in (grid for grid in grids if (grid.page, grid.index) in naming):
        for cell in grid.cells:
            if cell.row < grid.header_rows and cell.status == "unresolved":
                where = f"Page {grid.page}, table {grid.index + 1}"
                message = f"{where}: the name of column {cell.col + 1} is unresolved: {cell.reason}"
                yield Problem("unresolved_header", message, True, "", grid.page, cell.box, cell.text)


def doubt_problems(grids: Sequence[Grid]) -> Iterator[Problem]:
    for grid in grids:
        for doubt in () if grid.structure.confirmed else grid.structure.doubts:
            message = f"Page {grid.page}, table {grid.index + 1}: {doubt.message}"
            yield Problem(DOUBT, message, True, grid.table or "", grid.page, doubt.box or grid.box)
