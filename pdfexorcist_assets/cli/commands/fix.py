"""`exorcist fix`: correct a cell, a field, a row or a table's structure, or undo a correction."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import click

from pdfexorcist_assets.cli.correcting import Place, correct, keep_in_recipe, place_options, require_subject
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.repair import SIDES, RepairAction, Side
from pdfexorcist_assets.model.table import FIELDS_TABLE


@click.command("fix")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--to", metavar="TEXT", help="What the page prints there.")
@click.option("--add-below", metavar="A,B,C", help="Add a row with these cells, written as a line of CSV.")
@click.option("--add-above", metavar="A,B,C", help="Likewise.")
@click.option("--drop-row", is_flag=True, default=None, help="Drop the row.")
@click.option("--header-ends", is_flag=True, help="The row is the header's last.")
@click.option("--no-header", is_flag=True, help="The table has no header.")
@click.option(
    "--merge", type=click.Choice(("columns", "rows")), help="Merge the column or row with the next."
)
@click.option("--split", type=click.Choice(("column", "row")), help="Split it at its widest gap, or --at.")
@click.option("--edge", type=click.Choice(SIDES), help="Move it in to the row or column, or to --at.")
@click.option("--at", type=click.FloatRange(-1e6, 1e6), metavar="POINTS", help="From the page's left or top.")
@click.option("--no-table", is_flag=True, help="It is not a table.")
@click.option("--rival", metavar="PROPOSER", help="Take the table as this proposer saw it.")
@click.option("--keep", is_flag=True, help="Keep the repairs in the recipe, for later editions.")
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
    header_ends: bool,
    no_header: bool,
    merge: str | None,
    split: str | None,
    edge: Side | None,
    at: float | None,
    no_table: bool,
    rival: str | None,
    keep: bool,
    undo: str | None,
    listing: bool | None,
    why: str,
    who: str | None,
    **where: Any,
) -> None:
    """Correct what was read from FILE, a document in a group's inbox.

    For example: exorcist fix data/cases/inbox/may.pdf --row Goa --column male --to 1,204

    In a repair of the structure, --row and --column are a text that they print, or count from the table's
    top left, header included.
    """
    from pdfexorcist_assets.core.conform.shape import PAGE_FIELDS_TABLE
    from pdfexorcist_assets.groups.repair_entries import RepairRequest, repair_entries

    place = Place(**where)
    repairs = {
        "header": header_ends or no_header,
        f"merge_{merge}": merge,
        f"split_{split}": split,
        "move_edge": edge,
        "no_table": no_table,
        "rival": rival,
    }
    asked = [cast(RepairAction, action) for action, given in repairs.items() if given]
    others = sum(
        action is not None for action in (to, add_below, add_above, drop_row or None, undo, listing or None)
    )
    if keep and not others and not asked:
        click.echo(printable("\n".join(keep_in_recipe(require_subject(file), place.page))))
        return
    if others + len(asked) != 1 or (header_ends and no_header):
        raise click.UsageError(
            "Give one of --to, --add-below, --add-above, --drop-row, --undo and --list, or one repair: "
            "--header-ends, --no-header, --merge, --split, --edge, --no-table or --rival."
        )
    if (keep and others) or (at is not None and not (split or edge)):
        raise click.UsageError("--keep goes with a repair, and --at with --split or --edge.")
    by_edge = edge if at is None else None
    if (header_ends or "row" in f"{merge}{split}" or by_edge in ("top", "bottom")) and not (
        place.row or place.address
    ):
        raise click.UsageError("Say which row, with --row.")
    if ("column" in f"{merge}{split}" or by_edge in ("left", "right")) and not (
        place.column or place.address
    ):
        raise click.UsageError("Say which column, with --column.")
    if listing:
        lines = [f"{entry.id}  {entry.summary} ({entry.credit})" for entry in require_subject(file).entries]
        click.echo(printable("\n".join(lines) or f"{file.name} has no corrections."))
        return

    def change(editor: Editor, load_page: Callable[[int], Page]) -> Sequence[Correction]:
        if asked:
            request = RepairRequest(
                asked[0], None if at is None else (at, at), None, edge, rival or "", no_header
            )
            return repair_entries(editor, place.in_structure(editor.result), request, load_page)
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

    correct(file, place, who, why, change, keep)
