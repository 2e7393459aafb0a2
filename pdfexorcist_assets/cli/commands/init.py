"""`exorcist init`: start a group from one document, or from a tabula-plus schema."""

import filecmp
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from pdfexorcist_assets.cli.data_folder import data_option
from pdfexorcist_assets.cli.options import reading_options
from pdfexorcist_assets.cli.progress import Bars, printable
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import RecipeError, UsageError
from pdfexorcist_assets.store.atomic import replacing
from pdfexorcist_assets.store.places import Group

if TYPE_CHECKING:
    from pdfexorcist_assets.drafting import Drafted
    from pdfexorcist_assets.model.result import Result

MAX_SCHEMA_BYTES = 1_000_000
MAX_GROUP_CHARACTERS = 60
SCHEMA_SUFFIX = ".schema"


@click.command("init")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--group", "name", metavar="NAME", help="The new group. Default: from the file's name.")
@data_option
@reading_options
def command(file: Path, name: str | None, data: Path, settings: Settings) -> None:
    """Create a group with a recipe drafted from FILE, and put FILE in its inbox.

    FILE may also be a tabula-plus schema, which is converted. Nothing is ever overwritten.
    """
    from pdfexorcist_assets.cli.summary import summary

    group = Group(data, _group_name(name, file))
    copy = group.inbox / file.name
    if settings.values:
        raise UsageError("--set gives a value to a recipe's field, and there is no recipe yet.")
    try:
        if os.path.lexists(group.recipe):
            raise UsageError(f"{group.recipe} exists already. Edit it, or choose another name with --group.")
        if (converted := _converted(file)) is not None:
            _write(group, converted)
            click.echo(
                printable(f"Wrote {group.recipe}. Put documents in {group.inbox}, then: {_next(group)}")
            )
            return
        if os.path.lexists(copy) and not filecmp.cmp(file, copy, shallow=False):
            raise UsageError(
                f"{copy} exists, with other content. Rename the file, or choose another --group."
            )
        drafted, result = _draft(file, settings)
        _write(group, drafted.text)
        if not copy.exists():
            with replacing(copy) as partial:
                shutil.copyfile(file, partial)
    except OSError as error:
        raise UsageError(f"{error.filename or file}: {error.strerror}.") from None
    lines = [summary(result, [group.recipe, copy])]
    lines += [f"  ? {table} is in the recipe as comments: {why}" for table, why in drafted.left_out]
    click.echo(printable("\n".join((*lines, f"Read the recipe, then: {_next(group)}"))))
    sys.exit(result.verdict.route != "publish")


def _group_name(given: str | None, file: Path) -> str:
    if given is None:
        return (
            "-".join(re.findall(r"[^\W_]+", file.stem.lower()))[:MAX_GROUP_CHARACTERS].strip("-") or "reports"
        )
    if not re.fullmatch(r"[^\W_](?:[\w .-]*\w)?", given) or len(given) > MAX_GROUP_CHARACTERS:
        raise UsageError(
            f"{given!r} cannot name a group. Start with a letter or a digit, and use at most "
            f"{MAX_GROUP_CHARACTERS} letters, digits, hyphens and underscores."
        )
    return given


def _converted(file: Path) -> str | None:
    """None for a document."""
    from pdfexorcist_assets.drafting import convert_schema, is_schema

    named = file.suffix.lower() == SCHEMA_SUFFIX
    if not named and file.stat().st_size > MAX_SCHEMA_BYTES:
        return None
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        if named:
            raise RecipeError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        return None
    return convert_schema(text, file.name) if named or is_schema(text) else None


def _draft(file: Path, settings: Settings) -> tuple["Drafted", "Result"]:
    """The draft, and what it makes of the file."""
    from pdfexorcist_assets.drafting import draft_recipe
    from pdfexorcist_assets.pipeline.judge import judge
    from pdfexorcist_assets.pipeline.session import Session
    from pdfexorcist_assets.store.recipes import parse_recipe

    with (
        TemporaryDirectory() as cache,
        Session(settings, cache=Path(cache)) as session,
        Bars(1) as bars,
        bars.document(file.name) as progress,
    ):
        document = session.identify(file)
        found = judge(session.vote(document, None, progress))
        numbers = {1, *(grid.page for grid in found.voted.grids)}
        pages = {} if document.kind == "sheet" else session.pages(document, sorted(numbers))
        drafted = draft_recipe(found, pages, settings)
        recipe = parse_recipe(drafted.text)
        return drafted, judge(session.vote(document, recipe, progress), recipe)


def _write(group: Group, text: str) -> None:
    group.inbox.mkdir(parents=True, exist_ok=True)
    with group.recipe.open("x", encoding="utf-8") as file:
        file.write(text)


def _next(group: Group) -> str:
    elsewhere = [] if group.data == Path("data") else ["--data", str(group.data)]
    return shlex.join(["exorcist", "run", group.name, *elsewhere])
