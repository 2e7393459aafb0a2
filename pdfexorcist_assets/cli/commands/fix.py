"""`exorcist fix`: correct a cell, a field or a row, or undo a correction."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pdfexorcist_assets.cli.correcting import Place, correct, place_options, require_subject
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.table import FIELDS_TABLE


@click.command("fix")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--to", metavar="TEXT", help="What the page prints there.")
@click.option("--add-below", metavar="A,B,C", help="Add a row with these cells, written as a line of CSV.")
@click.option("--add-above", metavar="A,B,C", help="Likewise.")
@click.option("--drop-row", is_flag=True, default=None, help="Drop the row.")
@click.option("--undo", metavar="ID", help="Undo this correction or approval; `last` is your own last.")
@click.option("--list", "listing", is_flag=True, default=None, help="List those in force.")
@click.option("--why", default="", help="Kept with the correction.")
@place_options
def command(
    file: Path,
    to: str | None,
    add_below: str | None,
    add_above: str | None,
    drop_row: bool | None,
    undo: str | None,
    listing: bool | None,
    why: str,
    who: str | None,
    **where: Any,
) -> None:
    """Correct what was read from FILE, a document in a group's inbox.

    For example: exorcist fix data/cases/inbox/may.pdf --row Goa --column male --to 1,204
    """
    from pdfexorcist_assets.core.conform.shape import PAGE_FIELDS_TABLE

    place = Place(**where)
    actions = (to, add_below, add_above, drop_row or None, undo, listing or None)
    if sum(action is not None for action in actions) != 1:
        raise click.UsageError("Give one of --to, --add-below, --add-above, --drop-row, --undo and --list.")
    if listing:
        lines = [f"{entry.id}  {entry.summary} ({entry.credit})" for entry in require_subject(file).entries]
        click.echo(printable("\n".join(lines) or f"{file.name} has no corrections."))
        return

    def change(editor: Editor) -> Sequence[Correction]:
        if undo is not None:
            return editor.undo(None if undo == "last" else undo)
        if to is not None and place.field:
            tables = (
                table for table in editor.result.tables if table.name in (FIELDS_TABLE, PAGE_FIELDS_TABLE)
            )
            if place.field not in {column.name for table in tables for column in table.columns}:
                raise UsageError(f"The recipe has no field named {place.field}.")
            return editor.set_field(place.field, to, place.page)
        cell = place.cell(editor.result, whole_row=to is None)
        if to is not None:
            return editor.set(cell, to)
        if drop_row:
            return editor.drop_row(cell)
        lines = csv.reader((add_below or add_above or "").splitlines(keepends=True), skipinitialspace=True)
        return editor.add_row(cell, [text for line in lines for text in line], below=add_below is not None)

    correct(file, place, who, why, change)
