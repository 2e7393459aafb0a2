"""From voted cells to a verdict: correct, conform, check and route. No engine runs here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from pdfexorcist_assets.core.check import totals
from pdfexorcist_assets.core.check.approvals import apply_approvals, waive_problems
from pdfexorcist_assets.core.check.struck import struck_notices
from pdfexorcist_assets.core.check.typed_cells import name_typists
from pdfexorcist_assets.core.conform.infer import infer, plain_output
from pdfexorcist_assets.core.correct import apply_corrections
from pdfexorcist_assets.core.route.decision import route
from pdfexorcist_assets.core.route.doubts import doubt_problems, unresolved_names, weigh_structure
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.grid import Cell, CellKey
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe


class Checked(NamedTuple):
    tables: tuple[Table, ...]
    checks: tuple[Check, ...]
    problems: tuple[Problem, ...] = ()


def judge(
    voted: Voted,
    recipe: "Recipe | None" = None,
    corrections: Sequence[Correction] = (),
    suite: dict[str, Any] | None = None,
    *,
    every_cell: bool = False,
) -> Result:
    """With `every_cell`, a long sheet is not streamed either."""
    declared = None if recipe is None or recipe.every_table else recipe
    if voted.long:
        from pdfexorcist_assets.pipeline.bulk import judge_long

        whole = every_cell or bool(suite)
        return judge_long(voted, recipe, corrections, whole, lambda v: judge(v, recipe, corrections, suite))
    voted, stale = apply_corrections(voted, corrections)
    tables, checks, problems = _checked(voted, declared)
    # A settled cell can leave the next total with one open cell. Each round closes at least one.
    while settled := totals.settle(tables, checks):
        before, voted = voted, _with_cells(voted, settled)
        if voted == before:
            break
        tables, checks, problems = _checked(voted, declared)
    if declared or suite:
        from pdfexorcist_assets.core.check.expectations import expect

        checks += expect(tables, recipe, suite)
    if corrections:
        checks = name_typists(tables, checks)
    checks, lapsed = apply_approvals(voted, tables, checks, corrections)
    voted = replace(voted, grids=weigh_structure(voted.grids, tables, checks, recipe))
    doubts = (*doubt_problems(voted.grids), *unresolved_names(voted.grids, tables))
    problems = waive_problems(
        voted, (*voted.problems, *stale, *doubts, *struck_notices(voted), *problems, *lapsed), corrections
    )
    verdict = route(voted, tables, checks, problems, recipe)
    return Result(voted, tables, _output(tables, declared), checks, problems, verdict)


def _checked(voted: Voted, recipe: "Recipe | None") -> Checked:
    return _discovered(voted) if recipe is None else _declared(voted, recipe)


def _discovered(voted: Voted) -> Checked:
    tables, problems = infer(voted.grids)
    found = [totals.discover(table) for table in tables]
    return Checked(
        tuple(table for table, _ in found), tuple(c for _, checks in found for c in checks), problems
    )


def _declared(voted: Voted, recipe: "Recipe") -> Checked:
    from pdfexorcist_assets.core.check.arithmetic import arithmetic_checks
    from pdfexorcist_assets.core.check.declared_totals import declared_totals
    from pdfexorcist_assets.core.check.unvouched import unvouched
    from pdfexorcist_assets.core.conform import conform
    from pdfexorcist_assets.core.conform.fields import conform_fields

    tables, problems = conform(voted, recipe, totals.mark_totals)
    fields, field_problems = conform_fields(voted, recipe) if recipe.fields else ((), ())
    tables += fields
    checks = declared_totals(tables, recipe) + arithmetic_checks(tables, recipe)
    problems += (*field_problems, *unvouched(tables, checks, recipe))
    return Checked(tables, totals.name_suspects(tables, checks), problems)


def _output(tables: tuple[Table, ...], recipe: "Recipe | None") -> tuple[Table, ...]:
    if recipe is None:
        return plain_output(tables)
    from pdfexorcist_assets.core.conform import shape

    return shape(tables, recipe)


def _with_cells(voted: Voted, cells: Mapping[CellKey, Cell]) -> Voted:
    grids = tuple(
        replace(grid, cells=tuple(cells.get(cell.key, cell) for cell in grid.cells)) for grid in voted.grids
    )
    fields = tuple(replace(field, cell=cells.get(field.cell.key, field.cell)) for field in voted.fields)
    return replace(voted, grids=grids, fields=fields)
