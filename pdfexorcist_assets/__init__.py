"""Turn recurring reports into checked data: engines vote on each cell and printed totals gate it.

The names in `__all__` are the whole public Python interface. Each loads on first use, so that the command
line and the worker processes do not pay for pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pdfexorcist_assets.code_location import build_definitions
    from pdfexorcist_assets.core.text.page_ranges import parse_pages
    from pdfexorcist_assets.core.words.keyed.lines import group_words
    from pdfexorcist_assets.core.words.keyed.parsers import parse_by_columns, parse_rows
    from pdfexorcist_assets.library.cells import Readings, extract
    from pdfexorcist_assets.library.checks import check, total_check, validate
    from pdfexorcist_assets.library.pages import pages_matching
    from pdfexorcist_assets.library.plugins import EXTRACTORS, register
    from pdfexorcist_assets.library.report import Report, read_tables
    from pdfexorcist_assets.library.voting import vote
    from pdfexorcist_assets.model.errors import ExorcistError, RecipeError, UnreadableError, UsageError

__all__ = [
    "EXTRACTORS",
    "ExorcistError",
    "Readings",
    "RecipeError",
    "Report",
    "UnreadableError",
    "UsageError",
    "build_definitions",
    "check",
    "extract",
    "group_words",
    "pages_matching",
    "parse_by_columns",
    "parse_pages",
    "parse_rows",
    "read_tables",
    "register",
    "total_check",
    "validate",
    "vote",
]

_MODULES = {
    "code_location": ("build_definitions",),
    "library.cells": ("extract", "Readings"),
    "library.report": ("read_tables", "Report"),
    "library.voting": ("vote",),
    "library.checks": ("check", "validate", "total_check"),
    "core.words.keyed.parsers": ("parse_rows", "parse_by_columns"),
    "core.words.keyed.lines": ("group_words",),
    "core.text.page_ranges": ("parse_pages",),
    "library.pages": ("pages_matching",),
    "library.plugins": ("register", "EXTRACTORS"),
    "model.errors": ("ExorcistError", "RecipeError", "UnreadableError", "UsageError"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
