"""The data folder and its groups, as the commands take them."""

from collections.abc import Sequence
from pathlib import Path

import click

from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.places import Group, find_group, known_groups, list_groups

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default="data",
    envvar="EXORCIST_DATA",
    show_default=True,
    show_envvar=True,
    help="The folder that holds the groups.",
)


def groups_with_history(data: Path, names: Sequence[str]) -> list[Group]:
    """As `chosen_groups`, but all includes those whose folder is gone."""
    require_known_format(data)
    return (not names and known_groups(data)) or chosen_groups(data, names)


def chosen_groups(data: Path, names: Sequence[str]) -> list[Group]:
    """Those named, or else all. A group's path serves as its name, as a shell completes it."""
    require_known_format(data)
    if names:
        return list(dict.fromkeys(find_group(data, Path(name).name) for name in names))
    if groups := list_groups(data):
        return groups
    raise UsageError(f"{data} has no groups. Put documents in {data / 'GROUP' / 'inbox'}, or give --data.")
