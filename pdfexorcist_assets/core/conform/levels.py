"""Gives each line its level and parent from its indent, across all the pages of a table."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.conform.indents import indent_ranks, is_deeper
from pdfexorcist_assets.core.conform.rows import PrintedRow
from pdfexorcist_assets.core.locate.drift import where
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

MAX_PROBLEMS = 20


def nest(name: str, spec: "TableSpec", lines: Sequence[PrintedRow]) -> list[Problem]:
    """Sets level and parent. A line with lines under it becomes their subtotal, or their heading."""
    stub = spec.levels[0]
    nested = [i for i, line in enumerate(lines) if line.role == "data" and stub in line.entries]
    labelled = [i for i in nested if lines[i].entries[stub].text]
    if not labelled:
        return []
    levels = dict(zip(labelled, _levels([lines[i] for i in labelled], stub), strict=True))
    deepest = len(spec.levels) - 1
    open_lines: list[int] = []
    for index in nested:
        line = lines[index]
        line.level = min(levels.get(index, deepest), deepest)
        while open_lines and lines[open_lines[-1]].level >= line.level:
            open_lines.pop()
        if open_lines:
            line.parent = open_lines[-1]
            parent = lines[line.parent]
            if parent.role == "data":
                parent.role = "total" if _has_figures(parent, stub) else "heading"
        open_lines.append(index)
    for index, level in levels.items():
        if level > deepest:
            line = lines[index]
            message = (
                f"{where(line.grid)}, {name}: {quoted(line.entries[stub].text)} is indented to level "
                f"{level + 1}, and the recipe has {deepest + 1} levels. Add a column to levels"
            )
            return [Problem("levels", message, table=name, page=line.grid.page, box=line.box)]
    return list(islice(_short_branches(name, spec, lines), MAX_PROBLEMS))


def is_over(spec: "TableSpec", line: PrintedRow, following: PrintedRow | None) -> bool:
    """Whether the next line of the grid is indented under this one."""
    if not spec.levels or following is None or spec.levels[0] not in line.entries:
        return False
    upper, lower = (each.entries[spec.levels[0]].cell for each in (line, following))
    return is_deeper(lower, upper)


def _short_branches(name: str, spec: "TableSpec", lines: Sequence[PrintedRow]) -> Iterator[Problem]:
    """A row that lacks a level which the recipe requires: a lost row, or a total by another name."""
    for index, line in enumerate(lines):
        above = lines[line.parent].level if line.parent is not None else -1
        lacking = spec.levels[above + 1 : line.level] + spec.levels[line.level + 1 :] * (line.role == "data")
        required = [level for level in lacking if not spec.columns[level].optional]
        if required and spec.levels[0] in line.entries and (line.role == "data" or _is_parent(lines, index)):
            message = (
                f"{where(line.grid)}, {name}: {quoted(line.text)} has no {required[0]}. "
                "If it is a total, add its label to totals; "
                f'if a branch may lack this level, write "{spec.columns[required[0]].type}?"'
            )
            yield Problem("levels", message, table=name, page=line.grid.page, box=line.box)


def _is_parent(lines: Sequence[PrintedRow], index: int) -> bool:
    return any(line.parent == index for line in lines[index + 1 : index + 2])


def _has_figures(line: PrintedRow, stub: str) -> bool:
    entries = [entry for name, entry in line.entries.items() if name != stub]
    entries += [value for _, value in line.turned]
    return any(is_amount(entry.text) or entry.cell.status == "unresolved" for entry in entries)


def _levels(lines: Sequence[PrintedRow], stub: str) -> list[int]:
    heads = [path[-1].indent if (path := line.header.named[stub].path) else 0.0 for line in lines]
    edges = [line.grid.box.x0 if line.grid.box else 0.0 for line in lines]
    cells = [line.entries[stub].cell for line in lines]
    return indent_ranks(cells, heads, edges, headed=all(line.header.bottom for line in lines))
