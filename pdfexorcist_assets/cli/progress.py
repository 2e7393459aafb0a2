"""Progress bars on a terminal, and nothing elsewhere."""

import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import click

from pdfexorcist_assets.pipeline.workers.pool import Progress

if TYPE_CHECKING:
    import rich.progress

NAME_WIDTH = 40


def printable(text: str) -> str:
    """A document's text or name, without the characters that would drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "\ufffd" for c in text)


class Bars:
    """One bar for the documents, and one for the pages of each that is being read."""

    def __init__(self, documents: int, title: str = "Documents") -> None:
        self._display = _display() if sys.stderr.isatty() else None
        if self._display:
            self._documents = self._display.add_task(title, total=documents, visible=documents > 1)

    def __enter__(self) -> Self:
        if self._display:
            self._display.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

    @contextlib.contextmanager
    def document(self, name: str) -> Iterator[Progress | None]:
        display = self._display
        if display is None:
            yield None
            return
        pages = display.add_task(printable(name)[:NAME_WIDTH], total=None)
        try:
            yield lambda done, total: display.update(pages, completed=done, total=total)
        finally:
            display.remove_task(pages)
            display.advance(self._documents)

    def echo(self, text: str, err: bool = False) -> None:
        """Print above the bars."""
        if self._display and (err or sys.stdout.isatty()):
            self._display.console.print(
                printable(text), markup=False, highlight=False, emoji=False, soft_wrap=True
            )
        else:
            click.echo(printable(text), err=err)


def _display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
