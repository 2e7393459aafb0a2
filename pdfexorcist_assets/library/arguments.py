"""The library's arguments as the pipeline's settings."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import UsageError

File = str | os.PathLike[str]
Pages = str | int | Iterable[int] | None
Names = str | Iterable[str] | None


def settings_of(
    methods: Names = None,
    pages: Pages = None,
    password: str | None = None,
    languages: Names = None,
    min_agree: int | None = None,
    families: Mapping[str, str] | None = None,
) -> Settings:
    if min_agree is not None and min_agree < 1:
        raise UsageError("min_agree must be at least 1.")
    settings = Settings(
        engines=_names(methods),
        pages=_pages(pages),
        password=password,
        languages=_names(languages) or Settings().languages,
        min_agree=min_agree,
        families=tuple((families or {}).items()),
    )
    if unknown := [name for name in families or () if name not in registry.all_engines()]:
        raise UsageError(f"families: there is no engine {unknown[0]!r}. `EXTRACTORS` lists them.")
    registry.select(settings)  # refuses an unknown engine before any file is opened
    return settings


def _names(names: Names) -> tuple[str, ...] | None:
    if names is None:
        return None
    return tuple(names.replace(",", " ").split() if isinstance(names, str) else names)


def _pages(pages: Pages) -> str | None:
    if pages is None or isinstance(pages, str):
        return pages
    numbers = [pages] if isinstance(pages, int | Integral) else list(pages)
    if not numbers:
        raise UsageError("`pages` is empty. Leave it out to read every page.")
    if not all(isinstance(number, Integral) and number >= 1 for number in numbers):
        raise UsageError('Pages count from 1. Give whole numbers, or one text such as "1-3,7".')
    return ",".join(map(str, numbers))
