"""`exorcist extract`: the one-shot job, without Dagster."""

import gc
import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

import click

from pdfexorcist_assets.cli.options import bom_option, reading_options
from pdfexorcist_assets.cli.progress import Bars
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.addresses import is_url, shown

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

STEM_BYTES = 160  # leaves room in a file name for a table's name and a suffix
COLLECT_EVERY = 200_000  # allocations: cells are many, and form no cycles


class FileReport(NamedTuple):
    text: str
    read: bool = False
    clean: bool = False


@click.command("extract")
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--recipe", "recipe_path", type=Path, help="A recipe.toml, or its folder. Default: every table."
)
@click.option(
    "--format", type=click.Choice(("csv", "xlsx", "parquet", "json"), False), default="csv", show_default=True
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder to write to."
)
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Processes that read.")
@click.option("--save-pages", is_flag=True, help="Also save the pages of each table as a PDF.")
@click.option("--explain", is_flag=True, help="Show the text that each part of the recipe matched.")
@bom_option
@reading_options
def command(
    files: tuple[str, ...],
    recipe_path: Path | None,
    format: str,
    out: Path,
    jobs: int,
    save_pages: bool,
    explain: bool,
    bom: bool,
    settings: Settings,
) -> None:
    """Extract the tables of FILES (paths or URLs), check them, and write them to a folder."""
    if explain and recipe_path is None:
        raise UsageError("--explain shows what a recipe matched: add --recipe.")
    gc.set_threshold(COLLECT_EVERY)
    with Session(settings, jobs) as session:
        session.warm()
        recipe = _recipe(recipe_path, settings)
        # With several workers, one more thread keeps them busy while a document is checked and written.
        threads = ThreadPoolExecutor(jobs + (jobs > 1))
        endings = []
        try:
            with Bars(len(files)) as bars:
                job = Extraction(session, recipe, format, out, save_pages, explain, bom, bars)
                for ending in threads.map(job.run, files, _stems(files, out, format)):
                    bars.echo(ending.text, err=not ending.read)
                    endings.append(ending)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    read, clean = sum(ending.read for ending in endings), sum(ending.clean for ending in endings)
    if len(files) > 1:
        click.echo(
            f"{len(files)} documents: {clean} clean, {read - clean} to review, {len(files) - read} unreadable"
        )
    sys.exit(2 if not read else 0 if clean == len(files) else 1)


@dataclass(frozen=True)
class Extraction:
    session: Session
    recipe: "Recipe | None"
    format: str
    out: Path
    save_pages: bool
    explain: bool
    bom: bool
    bars: Bars

    def run(self, file: str, stem: str) -> FileReport:
        name = shown(file) if is_url(file) else file
        try:
            if not is_url(file):
                return self._extract(Path(file), stem)
            from pdfexorcist_assets.groups.sources import downloaded

            with downloaded(file, self.session) as path:
                return self._extract(path, stem)
        except ExorcistError as error:
            return FileReport(f"Error: {error}")
        except OSError as error:
            return FileReport(f"Error: {error.filename or name}: {error.strerror or error}.")
        except Exception as error:
            if os.environ.get("EXORCIST_DEBUG"):
                raise
            return FileReport(
                f"Error: {name} met a fault in this program ({error!r}). EXORCIST_DEBUG=1 shows where."
            )

    def _extract(self, file: Path, stem: str) -> FileReport:
        # Imported here, while the worker is loading its own libraries.
        from pdfexorcist_assets.cli.summary import is_clean, summary
        from pdfexorcist_assets.export.files import write
        from pdfexorcist_assets.export.pages_pdf import write_pages
        from pdfexorcist_assets.pipeline.judge import judge

        with self.bars.document(file.name) as progress:
            document = self.session.identify(file, self.recipe)
            voted = self.session.vote(document, self.recipe, progress)
            result = judge(voted, self.recipe, every_cell=self.format == "json")
        record = None
        if self.format == "json" and self.recipe and not self.recipe.every_table:
            from pdfexorcist_assets.export.record import to_record

            record = to_record(result, self.recipe).model_dump(mode="json", by_alias=True)
        written = write(result, self.format, self.out, stem, record, bom=self.bom)
        if self.save_pages:
            written[:0] = write_pages(result, self.out, stem, self.session.settings.password)
        text = summary(result, written)
        if self.explain and self.recipe:
            from pdfexorcist_assets.cli.explain import explanation

            anchored = document.kind != "sheet" and any(spec.anchored for spec in self.recipe.tables.values())
            pages = self.session.pages(document, recipe=self.recipe) if anchored else {}
            text += "\n" + explanation(result, self.recipe, pages)
        return FileReport(text, read=True, clean=is_clean(result))


def _recipe(path: Path | None, settings: Settings) -> "Recipe | None":
    recipe = None
    if path is not None:
        from pdfexorcist_assets.store.recipes import load_recipe

        recipe = load_recipe(path / "recipe.toml" if path.is_dir() else path)
    for name, _ in settings.values:
        if recipe is None or name not in recipe.fields:
            raise UsageError(f"--set {name}: the recipe has no such field.")
    return recipe


def _stems(files: Sequence[str], out: Path, format: str) -> list[str]:
    """A name for each file's outputs that overwrites neither another's nor any input."""
    inputs = {Path(file).resolve() for file in files}
    taken: dict[str, str] = {}
    for file in files:
        name = unquote(re.split("[?#]", file)[0]).replace("\0", "") if is_url(file) else file
        plain = os.fsencode(Path(name).stem)[:STEM_BYTES].decode(errors="ignore") or "document"
        stem, copies = plain, 1
        while stem.casefold() in taken or (out / f"{stem}.{format}").resolve() in inputs:
            copies += 1
            stem = f"{plain}-{copies}"
        taken[stem.casefold()] = stem
    return list(taken.values())
