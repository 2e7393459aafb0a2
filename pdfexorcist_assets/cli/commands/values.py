"""`exorcist values`: a column's distinct values over all editions, and which are spellings of another."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pdfexorcist_assets.cli.data_folder import chosen_groups, data_option
from pdfexorcist_assets.cli.listing import echo_rows
from pdfexorcist_assets.cli.progress import printable
from pdfexorcist_assets.model.errors import UsageError

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe


@click.command("values")
@click.argument("name", metavar="GROUP")
@click.argument("column")
@data_option
@click.option(
    "--map", "maps", metavar="SPELLING VALUE", nargs=2, multiple=True, help="Publish one as the other."
)
def command(name: str, column: str, data: Path, maps: tuple[tuple[str, str], ...]) -> None:
    """Count the values of COLUMN (or TABLE.COLUMN) in all documents of GROUP. --map edits its recipe."""
    from pdfexorcist_assets.groups.stages import open_session
    from pdfexorcist_assets.groups.vocabulary import declaring_recipe, value_index
    from pdfexorcist_assets.store.recipe_edits import map_value

    [group] = chosen_groups(data, [name])
    table, column = _place(declaring_recipe(group), column)
    for spelling, value in maps:
        map_value(group.recipe, table, column, spelling, value)
    with open_session(group.data) as session:
        index, gaps = value_index(group, table, column, session)
    for state in ("canonical", "mapped", "unmapped"):
        rows = [
            (
                entry.printed,
                f"→ {entry.value or '(no value)'}" if state == "mapped" else "",
                f"{entry.count:>9,}",
                f"in {entry.documents:,} document{'s' * (entry.documents != 1)}",
                f"suggested: {', '.join(entry.suggestions)}" if entry.suggestions else "",
            )
            for entry in index
            if entry.state == state
        ]
        click.echo(f"{state.capitalize()}{'' if rows else ': none'}")
        echo_rows(rows, "  ")
    for obstacle in gaps.obstacles:
        click.echo(printable(obstacle))
    if maps:
        click.echo(
            printable(f"\nSaved {group.recipe}. The next run publishes it, and reads no document again.")
        )


def _place(recipe: "Recipe", given: str) -> tuple[str, str]:
    table, _, column = given.rpartition(".")
    places = [(name, own) for name, spec in recipe.tables.items() for own in spec.columns]
    found = [
        place for place in places if table in ("", place[0]) and place[1].casefold() == column.casefold()
    ]
    if len(found) != 1:
        names = ", ".join(f"{name}.{own}" for name, own in found or places) or "none"
        raise UsageError(f"{given!r} does not name one declared column. Choose from: {names}.")
    return found[0]
