"""What `fix`, `approve` and `show` share: finding a file's group, and a cell by the words of a message."""

import getpass
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.core.text.places import place, row_label
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Ref

if TYPE_CHECKING:
    from pdfexorcist_assets.groups.correction_entries import Editor
    from pdfexorcist_assets.model.correction import Correction
    from pdfexorcist_assets.model.page import Page
    from pdfexorcist_assets.review.subject import Subject

MOST_LISTED = 6
OPTIONS = (
    click.option("--row", metavar="LABEL", help="A row's label as messages give it, or its number."),
    click.option("--column", metavar="NAME", help="A column's name."),
    click.option("--table", metavar="NAME", help="Where several tables have the row."),
    click.option("--page", type=click.IntRange(min=1), help="Where several pages or sheets have it."),
    click.option("--cell", "address", metavar="B7", help="A spreadsheet's cell."),
    click.option("--field", metavar="NAME", help="A recipe's field."),
    click.option("--who", envvar="EXORCIST_WHO", show_envvar=True, help="Default: your login name."),
)


def place_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True, slots=True)
class Place:
    row: str | None
    column: str | None
    table: str | None
    page: int | None
    address: str | None
    field: str | None

    @property
    def names_a_cell(self) -> bool:
        return bool(self.row or self.address or self.field)

    def cell(self, result: Result, whole_row: bool = False) -> Cell:
        found = self._matches(result, whole_row)
        if len(found) == 1:
            return found[0][1]
        if found:
            places = "".join(f"\n  {where}" for where, _ in found[:MOST_LISTED])
            raise UsageError(f"{len(found)} cells fit. Add --page or --table, or number the row:{places}")
        if self.address:
            raise UsageError(f"No table of {result.voted.document.name} has a cell {self.address}.")
        columns = dict.fromkeys(column.name for table in result.tables for column in table.columns)
        raise UsageError(
            f"{result.voted.document.name} has no such cell. Name it as the messages do. "
            f"The columns are: {', '.join(columns) or 'none'}."
        )

    def grids(self, result: Result) -> list[Grid]:
        """The printed tables that --table and --page leave. A number is a table's place on its page."""
        named = {key for table in result.tables if table.name == self.table for key in table.grids}
        return [
            grid
            for grid in result.voted.grids
            if self.page in (None, grid.page)
            and not grid.column
            and (self.table in (None, grid.table, str(grid.index + 1)) or (grid.page, grid.index) in named)
        ]

    def in_structure(self, result: Result) -> Cell:
        """For a repair, which may be of a header or of a table that has no names yet.

        A row or a column is named by a text that it prints, or by its number in the printed table.
        """
        grids = self.grids(result)
        if self.address:
            return self.cell(result)
        if len(grids) > 1 and (
            doubted := [g for g in grids if g.structure.doubts and not g.structure.confirmed]
        ):
            grids = doubted if not (self.row or self.column) else grids
        found = [
            (grid, row, col)
            for grid in grids
            for row in _tracks(self.row, [(cell.row, cell.text) for cell in grid.cells], grid.n_rows)
            for col in _tracks(self.column, _column_names(result, grid), grid.n_cols)
        ]
        if len(found) == 1:
            return found[0][0].matrix()[found[0][1]][found[0][2]]
        if not found:
            raise UsageError(f"{result.voted.document.name} has no such table, row or column.")
        places = (
            f"--page {g.page} --table {g.index + 1} --row {r + 1} --column {c + 1}" for g, r, c in found
        )
        raise UsageError(
            "Several places fit. Give one of:" + "".join(f"\n  {p}" for p in islice(places, MOST_LISTED))
        )

    def _matches(self, result: Result, whole_row: bool) -> list[tuple[str, Cell]]:
        voted = result.voted
        if self.field:
            found = [(f"Page {f.cell.page}", f.cell) for f in voted.fields if f.name == self.field]
        elif self.address:
            # Tables that share a sheet share its cells.
            cells = ((g, c) for g in voted.grids for c in g.cells if c.address == self.address.upper())
            found = list({g.page: (f"Sheet {g.page}, {g.sheet}", c) for g, c in cells}.values())
        elif self.row and any(table.bulk for table in result.output):
            raise UsageError(
                f"{voted.document.name} is too long to search by label. Give --cell, such as B7."
            )
        elif self.row and (self.column or whole_row):
            tables = (table for table in result.tables if self.table in (None, table.name))
            found = [match for table in tables for match in self._in_table(table)]
        else:
            raise UsageError("Say where: --row and --column, or --cell, or --field.")
        return list(
            {cell.key: (where, cell) for where, cell in found if self.page in (None, cell.page)}.values()
        )

    def _in_table(self, table: Table) -> list[tuple[str, Cell]]:
        wanted = _plain(self.row or "")
        rows = [index for index in range(len(table.rows)) if _plain(row_label(table, index)) == wanted]
        rows = rows or [index for index in range(len(table.rows)) if str(index + 1) == wanted]
        names = [_plain(column.name) for column in table.columns]
        found = []
        for index in rows:
            cells = [(col, cell) for col, cell in enumerate(table.rows[index].cells) if cell]
            # A row's last cell is its own; the first may be that of a heading above it.
            for col, cell in (
                [c for c in cells if names[c[0]] == _plain(self.column)] if self.column else cells[-1:]
            ):
                found.append((f"{place(table, Ref(table.name, index, col))} (--row {index + 1})", cell))
        return found


def _tracks(wanted: str | None, names: Sequence[tuple[int, str]], count: int) -> list[int]:
    if wanted is None:
        return [0]
    if wanted.isdecimal() and 1 <= int(wanted) <= count:
        return [int(wanted) - 1]
    return sorted({track for track, name in names if _plain(name) == _plain(wanted)})


def _column_names(result: Result, grid: Grid) -> list[tuple[int, str]]:
    printed = [(cell.col, cell.text) for cell in grid.cells if cell.row < max(grid.header_rows, 1)]
    published = {
        (cell.col, column.name)
        for table in result.tables
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
        if cell and cell.key[:2] == (grid.page, grid.index) and cell.col_span == 1
    }
    return [*printed, *published]


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())


def inbox_subject(file: Path) -> "Subject | None":
    """The file with its group's rules, read if it has not been. None if it lies in no inbox."""
    from pdfexorcist_assets.groups.plan import find_job
    from pdfexorcist_assets.groups.stages import open_session, vote_stage
    from pdfexorcist_assets.review.subject import in_inbox
    from pdfexorcist_assets.store.places import find_group

    file = file.parent.resolve() / file.name
    inbox = next((folder for folder in file.parents if folder.name == "inbox"), None)
    if inbox is None or len(inbox.parents) < 2:
        return None
    job = find_job(find_group(inbox.parents[1], inbox.parent.name), file.relative_to(inbox).as_posix())
    if job.duplicate_of:
        job = find_job(job.group, job.duplicate_of)
    with open_session(job.group.data) as session:
        vote_stage(job, session)
    return in_inbox(job)


def require_subject(file: Path) -> "Subject":
    if subject := inbox_subject(file):
        return subject
    raise UsageError(f"{file} is in no group. Corrections are kept for files in data/GROUP/inbox/.")


def correct(
    file: Path,
    place: Place,
    who: str | None,
    why: str,
    change: "Callable[[Editor, Callable[[int], Page]], Sequence[Correction]]",
    keep: bool = False,
) -> None:
    """Save the change, say how the document stands with it, and exit with 1 if it is still held.

    With `keep`, the repairs of its page go into the recipe too.
    """
    from pdfexorcist_assets.groups.stages import open_session
    from pdfexorcist_assets.review.judging import Judge

    before = require_subject(file)
    assert before.job is not None
    with open_session(before.job.group.data) as session:
        judge, address = Judge(session), (place.address or "").upper()

        def entries(editor: "Editor") -> "Sequence[Correction]":
            return change(editor, partial(judge.page, before, editor.read))

        saved, subject = judge.correct(before, who or getpass.getuser(), why, entries, address)
        verdict = judge.result(subject).verdict
    lines = [f"{entry.id}  {entry.summary}" for entry in saved]
    if keep:
        lines += keep_in_recipe(subject, saved[0].anchor.page)
    if verdict.route == "publish":
        lines.append(f"{subject.name} passes. `exorcist run` publishes it, as does a running `exorcist up`.")
    else:
        lines += [f"{subject.name} is held:", *(f"  {reason}" for reason in verdict.reasons)]
    click.echo(printable("\n".join(lines)))
    sys.exit(verdict.route != "publish")


def keep_in_recipe(subject: "Subject", page: int | None) -> list[str]:
    from pdfexorcist_assets.groups.repair_entries import keepable
    from pdfexorcist_assets.store.recipe_edits import keep_repairs

    assert subject.job is not None
    repairs, path = keepable(subject.entries, subject.recipe, page), subject.job.group.recipe
    keep_repairs(path, repairs)
    return [f"Kept in {path}: {repair.summary}" for repair in repairs]
