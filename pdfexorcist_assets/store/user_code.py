"""A function that a recipe names, as `file.py:function`, from a file beside the recipe."""

import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pdfexorcist_assets.model.errors import RecipeError


def source_of(folder: Path, reference: str) -> bytes:
    file = reference.rpartition(":")[0]
    try:
        return (folder / file).read_bytes()
    except OSError as error:
        raise RecipeError(f"The recipe names {reference}, but {folder / file}: {error.strerror}.") from None


def load_function(folder: Path, reference: str) -> Callable[..., Any]:
    """The file is run afresh each time, so that an edit takes effect in a server that keeps running."""
    file, _, name = reference.rpartition(":")
    source, module = source_of(folder, reference), types.ModuleType(__name__)
    module.__file__ = str(folder / file)
    try:
        exec(compile(source, module.__file__, "exec", dont_inherit=True), module.__dict__)
    except Exception as error:
        raise RecipeError(f"{folder / file} failed to load: {type(error).__name__}: {error}") from error
    function = getattr(module, name, None)
    if not callable(function):
        raise RecipeError(f"{folder / file} defines no function {name!r}.")
    return function
