"""`exorcist columns`: see how printed headers map to a recipe's columns, and settle those that drifted."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pdfexorcist_assets.cli.data_folder import chosen_groups, data_option
from pdfexorcist_assets.cli.listing import echo_rows
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.places import Group

if TYPE_CHECKING:
    from pdfexorcist_assets.groups.printed import Heading

NAMED_DOCUMENTS = 3


@click.command("columns")
@click.argument("name", metavar="GROUP")
@data_option
@click.option("--table", help="Look at this table alone.")
@click.option(
    "--confirm", metavar="HEADER", multiple=True, help="Map it to the column that is suggested first."
)
@click.option("--map", "maps", metavar="HEADER COLUMN", nargs=2, multiple=True, help="Map it to a column.")
@click.option("--add", metavar="HEADER", multiple=True, help="Declare it as a new column of text.")
@click.option("--ignore", metavar="HEADER", multiple=True, help="Leave its column out.")
@click.option("--absent", metavar="COLUMN", multiple=True, help="Let an edition lack this column.")
def command(
    name: str,
    data: Path,
    table: str | None,
    confirm: tuple[str, ...],
    maps: tuple[tuple[str, str], ...],
    add: tuple[str, ...],
    ignore: tuple[str, ...],
    absent: tuple[str, ...],
) -> None:
    """Show the mapped and unmapped headers and the unfilled columns of GROUP. The options edit its recipe."""
    from pdfexorcist_assets.groups.column_types import printed_type
    from pdfexorcist_assets.groups.vocabulary import declaring_recipe
    from pdfexorcist_assets.store import recipe_edits

    [group] = chosen_groups(data, [name])
    declared = declaring_recipe(group).tables
    if table and table not in declared:
        raise UsageError(f"{group.recipe} has no table {table!r}. It has: {', '.join(declared)}.")
    headers, obstacles = _index(group, table)
    tables = [table] if table else list(declared)
    # Every header is looked up before the first edit, so that a mistyped one changes nothing.
    mapped = [(header, _suggested(header)) for header in (_drifted(headers, text) for text in confirm)]
    mapped += [(_drifted(headers, text), column) for text, column in maps]
    added, ignored = ([_drifted(headers, text) for text in texts] for texts in (add, ignore))
    spared = [
        (_only([t for t in tables if column in declared[t].columns], column), column) for column in absent
    ]
    for header, column in mapped:
        if column not in (known := declared[header.table].columns):
            raise UsageError(
                f"The table {header.table} has no column {column!r}. It has: {', '.join(known)}."
            )
    types = {header: printed_type(group, header.table, header.printed) for header in added}
    for header, column in mapped:
        recipe_edits.map_header(group.recipe, header.table, header.printed, column)
    for header in added:
        recipe_edits.add_column(group.recipe, header.table, header.printed, type=types[header])
    for header in ignored:
        recipe_edits.ignore_header(group.recipe, header.table, header.printed)
    for owner, column in spared:
        recipe_edits.allow_absent(group.recipe, owner, column)
    if edited := bool(mapped or added or ignored or spared):
        headers, obstacles = _index(group, table)
    for owner in tables:
        _show(owner, {header: names for header, names in headers.items() if header.table == owner})
    for obstacle in obstacles:
        click.echo(printable(obstacle))
    if drifting := any(header.holds for header in headers):
        click.echo("\nSettle each ! with --confirm HEADER, --map HEADER COLUMN, --add, --ignore or --absent.")
    if edited:
        click.echo(printable(f"\nSaved {group.recipe}. The next run takes the held files up again."))
    sys.exit(1 if (drifting or obstacles) and not edited else 0)


def _index(group: Group, table: str | None) -> "tuple[dict[Heading, list[str]], list[str]]":
    from pdfexorcist_assets.groups.stages import open_session
    from pdfexorcist_assets.groups.vocabulary import header_index

    with open_session(group.data) as session:
        headers, gaps = header_index(group, session)
    return {
        header: names for header, names in headers.items() if table in (None, header.table)
    }, gaps.obstacles


def _drifted(headers: "Iterable[Heading]", text: str) -> "Heading":
    from pdfexorcist_assets.core.text.wording import fold

    unmapped = [header for header in headers if header.state == "unmapped"]
    found = {header.table: header for header in unmapped if fold(header.printed) == fold(text)}
    if not found:
        known = ", ".join(dict.fromkeys(repr(header.printed) for header in unmapped)) or "none"
        raise UsageError(f"No document has an unmapped header {text!r}. The unmapped ones are: {known}.")
    return found[_only(list(found), text)]


def _only(tables: Sequence[str], subject: str) -> str:
    if len(tables) != 1:
        raise UsageError(
            f"{subject!r} is in {', '.join(tables)}: give --table."
            if tables
            else f"There is no column {subject!r}."
        )
    return tables[0]


def _suggested(header: "Heading") -> str:
    if not header.suggestions:
        raise UsageError(f"No column is suggested for {header.printed!r}. Use --map, --add or --ignore.")
    return header.suggestions[0]


def _show(table: str, headers: "Mapping[Heading, list[str]]") -> None:
    def documents(header: "Heading") -> str:
        names = headers[header]
        return ", ".join(names) if len(names) <= NAMED_DOCUMENTS else f"{len(names):,} documents"

    click.echo(f"Table {table}")
    for state, title in (
        ("mapped", "Mapped headers"),
        ("unmapped", "Unmapped headers"),
        ("unfilled", "Unfilled columns"),
    ):
        rows = [
            (
                "!" if header.holds else " ",
                header.printed or (header.column if state == "unfilled" else "(no header)"),
                f"→ {header.column}" if state == "mapped" else "",
                f"suggested: {', '.join(header.suggestions)}" if header.suggestions else "",
                f"in {documents(header)}",
            )
            for header in headers
            if header.state == state
        ]
        click.echo(f"  {title}{'' if rows else ': none'}")
        echo_rows(rows, "  ")
