"""A table that a recipe locates without declaring its columns: they are inferred, as with no recipe."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.conform.infer import infer
from pdfexorcist_assets.core.conform.typed import spellings
from pdfexorcist_assets.core.text.wording import any_of, squeeze
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.table import Row, Table
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe, TableSpec


MarkTotals = Callable[[Table], Table]  # finds the total rows by their arithmetic


def inferred_table(
    name: str, recipe: "Recipe", grids: Sequence[Grid], mark_totals: MarkTotals
) -> tuple[Table, list[Problem]]:
    spec = recipe.tables[name]
    parts, unsettled = infer(grids)
    if not parts:
        return Table(name, (), ()), []
    table, problems = replace(parts[0], name=name), [replace(problem, table=name) for problem in unsettled]
    for part in parts[1:]:
        if part.columns == table.columns:
            start = len(table.rows)
            rows = (replace(r, parent=None if r.parent is None else r.parent + start) for r in part.rows)
            table = replace(table, rows=(*table.rows, *rows))
        else:
            page = part.grids[0][0]
            message = (
                f"Page {page}, {name}: the section holds a further table, with other columns. "
                "Declare the columns that you want, or end the section with before"
            )
            problems.append(Problem("passed_over", message, table=name, page=page))
    names = [column.name for column in table.columns]
    for column in {*spec.values, *spec.key} - {*names, *recipe.fields}:
        message = f"{name}: there is no column {column}. The table has {', '.join(names)}"
        problems.append(Problem("missing_column", message, table=name, subject=column))
    table = _mapped(_with_totals(table, spec) if spec.totals else mark_totals(table), spec)
    return _without(table, spec), problems


def _with_totals(table: Table, spec: "TableSpec") -> Table:
    is_total = any_of(spec.totals)

    def marked(row: Row) -> Row:
        labelled = any(cell and cell.text and is_total(cell.text) for cell in row.cells)
        return replace(row, role="total" if labelled else row.role, level=0, parent=None)

    return replace(table, rows=tuple(map(marked, table.rows)))


def _mapped(table: Table, spec: "TableSpec") -> Table:
    known = [spellings(spec.values.get(column.name, {})) for column in table.columns]

    def mapped(row: Row) -> Row:
        pairs = zip(row.values, known, strict=True)
        return replace(row, values=tuple(k.get(squeeze(v), v) if isinstance(v, str) else v for v, k in pairs))

    return replace(table, rows=tuple(map(mapped, table.rows))) if any(known) else table


def _without(table: Table, spec: "TableSpec") -> Table:
    if not spec.ignore:
        return table
    ignores = any_of(spec.ignore)
    kept = [i for i, c in enumerate(table.columns) if not any(map(ignores, (c.name, *c.header)))]
    rows = tuple(
        replace(row, cells=tuple(row.cells[i] for i in kept), values=tuple(row.values[i] for i in kept))
        for row in table.rows
    )
    return replace(table, columns=tuple(table.columns[i] for i in kept), rows=rows)
