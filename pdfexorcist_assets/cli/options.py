"""The options that say how documents are read, for every command that reads."""

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any

import click

from pdfexorcist_assets.core.page_ranges import ranges
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Limits, Settings

LIMITS = {limit.name: limit.type for limit in dataclasses.fields(Limits)}

OPTIONS = (
    click.option("--pages", metavar="1-3,7", help="Read only these pages."),
    click.option("--engines", metavar="A,B", help="Ask these engines in place of the defaults."),
    click.option("--languages", metavar="eng,deu", help="The languages of scans."),
    click.option("--password", envvar="EXORCIST_PASSWORD", show_envvar=True, help="Opens a protected PDF."),
    click.option("--set", "values", metavar="FIELD=VALUE", multiple=True, help="Give a recipe's field."),
    click.option(
        "--limit", "limits", metavar="NAME=N", multiple=True, help=f"Move a limit: {', '.join(LIMITS)}."
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which gets them as one argument, `settings`."""

    @functools.wraps(command)
    def with_settings(
        pages: str | None,
        engines: str | None,
        languages: str | None,
        password: str | None,
        values: tuple[str, ...],
        limits: tuple[str, ...],
        **others: Any,
    ) -> None:
        settings = Settings(
            engines=None if engines is None else _listed(engines),
            pages=pages,
            password=password,
            languages=_listed(languages or "") or Settings().languages,
            values=tuple(_pair(value, "--set") for value in values),
            limits=Limits(**dict(map(_limit, limits))),
        )
        # A mistake here is the same for every file, so it is reported once, before any is read.
        if engines is not None:
            registry.select(settings)
        if pages is not None:
            ranges(pages)
        command(settings=settings, **others)

    decorated: Callable[..., None] = with_settings
    for option in reversed(OPTIONS):
        decorated = option(decorated)
    return decorated


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _pair(text: str, option: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{text!r} has no '='.", param_hint=option)
    return name.strip(), value.strip()


def _limit(text: str) -> tuple[str, Any]:
    name, value = _pair(text, "--limit")
    if name not in LIMITS:
        raise click.BadParameter(
            f"{name!r} is no limit. Choose from {', '.join(LIMITS)}.", param_hint="--limit"
        )
    try:
        number = int(value) if LIMITS[name] is int else float(value)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        kind = "whole number" if LIMITS[name] is int else "number"
        raise click.BadParameter(f"{name} must be a positive {kind}, not {value!r}.", param_hint="--limit")
    return name, number
