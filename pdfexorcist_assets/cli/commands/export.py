"""`exorcist export`: published tables as CSV or xlsx."""

import sys
from pathlib import Path

import click

from pdfexorcist_assets.cli.data_folder import chosen_groups, data_option
from pdfexorcist_assets.cli.options import bom_option
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.model.errors import ExorcistError


@click.command("export")
@click.argument("groups", nargs=-1)
@data_option
@click.option("--format", type=click.Choice(("csv", "xlsx"), False), default="csv", show_default=True)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder to write to."
)
@click.option("--table", "tables", multiple=True, help="Only this table, or a view such as TABLE_latest.")
@bom_option
def command(
    groups: tuple[str, ...], data: Path, format: str, out: Path, tables: tuple[str, ...], bom: bool
) -> None:
    """Write what GROUPS have published, by default all: a CSV a table, or a workbook a group."""
    from pdfexorcist_assets.groups.exports import export_group

    failed = written = 0
    for group in chosen_groups(data, groups):
        try:
            paths = export_group(group, format, out, tables, bom)
            if groups and not paths:
                what = f"no table {' or '.join(tables)}" if tables else "nothing yet"
                raise ExorcistError(f"it has published {what}. `exorcist status` says why.")
        except (ExorcistError, OSError) as error:
            failed += 1
            click.echo(printable(f"{group.name}: {error}"), err=True)
            continue
        written += len(paths)
        for path in paths:
            click.echo(printable(str(path)))
    if not written and not failed:
        raise ExorcistError(
            f"{data} has published {'no such table' if tables else 'nothing'}. Try `exorcist run`."
        )
    sys.exit(2 if not written else 1 if failed else 0)
