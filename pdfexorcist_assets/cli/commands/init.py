"""`exorcist init`: start a group from a few editions, or from a tabula-plus schema."""

import filecmp
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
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
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--group", "name", metavar="NAME", help="The new group. Default: from the first file's name.")
@data_option
@reading_options
def command(files: tuple[Path, ...], name: str | None, data: Path, settings: Settings) -> None:
    """Create a group with a recipe drafted from FILES, and put them in its inbox.

    Give two or three editions of one report, which show what changes. A tabula-plus schema is converted
    instead. Nothing is ever overwritten.
    """
    from pdfexorcist_assets.cli.summary import summary

    files = tuple({file.resolve(): file for file in files}.values())
    group = Group(data, _group_name(name, files[0]))
    copies = [group.inbox / file.name for file in files]
    if settings.values:
        raise UsageError("--set gives a value to a recipe's field, and there is no recipe yet.")
    if len({copy.name.casefold() for copy in copies}) < len(copies):
        raise UsageError(
            "Two of the files have one name, and an inbox can hold only one of them. Rename one."
        )
    try:
        if os.path.lexists(group.recipe):
            raise UsageError(f"{group.recipe} exists already. Edit it, or choose another name with --group.")
        if schemas := [text for text in map(_converted, files) if text is not None]:
            if len(files) > 1:
                raise UsageError(
                    "A schema is converted by itself. Put the documents in the inbox afterwards."
                )
            _write(group, schemas[0])
            click.echo(
                printable(f"Wrote {group.recipe}. Put documents in {group.inbox}, then: {_next(group)}")
            )
            return
        for file, copy in zip(files, copies, strict=True):
            if os.path.lexists(copy) and not filecmp.cmp(file, copy, shallow=False):
                raise UsageError(
                    f"{copy} exists, with other content. Rename the file, or choose another --group."
                )
        drafted, results = _draft(files, settings)
        _write(group, drafted.text)
        for file, copy in zip(files, copies, strict=True):
            if not copy.exists():
                with replacing(copy) as partial:
                    shutil.copyfile(file, partial)
    except OSError as error:
        raise UsageError(f"{error.filename or files[0]}: {error.strerror}.") from None
    lines = [summary(result, [copy]) for result, copy in zip(results, copies, strict=True)]
    passing = sum(result.verdict.route == "publish" for result in results)
    lines.append(f"The draft publishes {passing} of {len(results)}.\n  → {group.recipe}")
    lines += [f"  ? {table} is in the recipe as comments: {why}" for table, why in drafted.left_out]
    lines += [f"  ? {decision}" for decision in drafted.decisions]
    click.echo(printable("\n".join((*lines, f"Read the recipe, then: {_next(group)}"))))
    sys.exit(passing < len(results))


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


def _draft(files: Sequence[Path], settings: Settings) -> tuple["Drafted", list["Result"]]:
    """The draft, and what it makes of each file, which is read again only if pages were left out."""
    from pdfexorcist_assets.drafting import Edition, draft_editions
    from pdfexorcist_assets.pipeline.declared import located
    from pdfexorcist_assets.pipeline.judge import judge
    from pdfexorcist_assets.pipeline.session import Session
    from pdfexorcist_assets.store.recipes import parse_recipe

    with (
        TemporaryDirectory() as cache,
        Session(settings, cache=Path(cache)) as session,
        Bars(2 * len(files) + 1, "Steps") as bars,
    ):
        editions, results = [], []
        for file in files:
            with bars.document(f"Reading {file.name}") as progress:
                editions.append(Edition(*session.survey(session.identify(file), progress)))
        with bars.document("Drafting"):
            drafted = draft_editions(editions, settings)
        recipe = parse_recipe(drafted.text)
        for edition in editions:
            document = edition.voted.document
            with bars.document(f"Trying {edition.name}") as progress:
                if len(edition.pages) == document.pages and not recipe.every_table:
                    voted = located(edition.voted, edition.pages, settings, recipe)
                else:
                    voted = session.vote(document, recipe, progress)
                results.append(judge(voted, recipe))
        return drafted, results


def _write(group: Group, text: str) -> None:
    group.inbox.mkdir(parents=True, exist_ok=True)
    with group.recipe.open("x", encoding="utf-8") as file:
        file.write(text)


def _next(group: Group) -> str:
    elsewhere = [] if group.data == Path("data") else ["--data", str(group.data)]
    return shlex.join(["exorcist", "run", group.name, *elsewhere])
