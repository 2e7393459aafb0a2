"""Plug-in engines that must run in the caller's process, such as those that hold a model on a GPU."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pdfexorcist_assets.engines.registry import Engine
from pdfexorcist_assets.model.document import Document


def portable(engine: Engine, document: Document) -> Engine:
    """Runs such an engine now, and gives the workers one that repeats what it read."""
    if not (engine.in_process and engine.function):
        return engine
    pages, failure = [], ""
    try:
        for number, content in engine.function(Path(document.path)):
            pages.append((number, list(content)))
    except Exception as error:
        failure = f"{type(error).__name__}: {error}"
    return replace(engine, function=partial(_repeat, pages, failure))


def _repeat(pages: list[tuple[int, Any]], failure: str, path: Path) -> Iterator[tuple[int, Any]]:
    yield from pages
    if failure:
        raise RuntimeError(failure)
