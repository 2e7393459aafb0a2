"""`exorcist show`: the page view as one HTML file, or pages with their cells drawn on them."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pdfexorcist_assets.cli.options import reading_options
from pdfexorcist_assets.cli.progress import Bars, printable
from pdfexorcist_assets.core.text.page_ranges import parse_pages
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.pipeline.session import Session

if TYPE_CHECKING:
    from pdfexorcist_assets.model.result import Result
    from pdfexorcist_assets.review.subject import Subject

MOST_PAGES = 20  # unless pages are named: at about half a megabyte each, the file can still be mailed
OVERLAY_DPI = 150


@click.command("show")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--recipe", "recipe_path", type=Path, help="A recipe.toml, or its folder. Default: its group's, if any."
)
@click.option("--format", type=click.Choice(("html", "png"), False), default="html", show_default=True)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder to write to."
)
@reading_options
def command(file: Path, recipe_path: Path | None, format: str, out: Path, settings: Settings) -> None:
    """Write FILE's pages beside what was read from them, to send to someone.

    A file in a group's inbox is shown with that group's recipe and corrections.
    """
    from pdfexorcist_assets.cli.correcting import inbox_subject
    from pdfexorcist_assets.cli.summary import is_clean
    from pdfexorcist_assets.review.judging import Judge

    as_its_group_reads = recipe_path is None and replace(settings, pages=None) == Settings()
    with Session(settings) as session:
        subject = inbox_subject(file) if as_its_group_reads else None
        subject = subject or _loose(session, file, recipe_path)
        result = Judge(session).result(subject)
        try:
            out.mkdir(parents=True, exist_ok=True)
            for line in _write(session, subject, result, format, out):
                click.echo(printable(line))
        except OSError as error:
            raise ExorcistError(f"{error.filename or out}: {error.strerror}.") from None
    sys.exit(not is_clean(result))


def _loose(session: Session, file: Path, recipe_path: Path | None) -> "Subject":
    from pdfexorcist_assets.review.subject import Subject
    from pdfexorcist_assets.store.recipes import load_recipe

    recipe = None
    if recipe_path:
        recipe = load_recipe(recipe_path / "recipe.toml" if recipe_path.is_dir() else recipe_path)
    with Bars(1) as bars, bars.document(file.name) as progress:
        voted = session.vote(session.identify(file, recipe), recipe, progress)
    return Subject(file.name, "", lambda: voted, Path(), (), session.settings, recipe)


def _write(session: Session, subject: "Subject", result: "Result", format: str, out: Path) -> Iterator[str]:
    from pdfexorcist_assets.export.overlay import draw_on
    from pdfexorcist_assets.review.offline import offline_page
    from pdfexorcist_assets.review.pictures import picture, rendering
    from pdfexorcist_assets.review.snapshot import snapshot_of
    from pdfexorcist_assets.review.view import overview

    document, snapshot = result.voted.document, snapshot_of(result)
    view = overview(snapshot, subject)
    troubled = (problem["page"] for problem in view["problems"] if problem.get("page"))
    wanted = list(dict.fromkeys((*troubled, *view["tablePages"]))) or [1]
    spec = session.settings.pages
    numbers = parse_pages(spec, max(document.pages, *wanted)) if spec else sorted(wanted[:MOST_PAGES])
    stem = Path(document.name).stem
    if format == "png":
        if document.kind == "sheet":
            raise UsageError(
                f"{document.name} is a spreadsheet, which has no page to draw on. Use --format html."
            )
        for number in numbers:
            page = rendering(session, document, subject.settings, number, OVERLAY_DPI)
            draw_on(page, result, number).save(path := out / f"{stem}-page-{number}.png")
            yield str(path)
    else:
        pictured = () if document.kind == "sheet" else numbers
        pictures = {number: picture(session, document, subject.settings, number) for number in pictured}
        path = out / f"{stem}.html"
        text = offline_page(document.name, view, snapshot, numbers, pictures, subject.recipe)
        path.write_text(text, encoding="utf-8")
        yield str(path)
    if len(wanted) > len(numbers) and not spec:
        yield f"These are {len(numbers)} of {len(wanted)} pages, problems first. Choose others with --pages."
