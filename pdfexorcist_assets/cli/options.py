"""The options that say how documents are read, for every command that reads."""

import dataclasses
import functools
import os
from collections.abc import Callable
from typing import Any

import click

from pdfexorcist_assets.core.text.page_ranges import ranges
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import (
    LIMITS_VARIABLE,
    Limits,
    Settings,
    environment_limits,
    known_encoding,
)


def _limit_option(**wiring: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    names = ", ".join(limit.name for limit in dataclasses.fields(Limits))
    return click.option(
        "--limit", "limits", metavar="NAME=N", multiple=True, help=f"Move a limit: {names}.", **wiring
    )


def _export_limits(context: click.Context, option: click.Parameter, limits: tuple[str, ...]) -> None:
    environment_limits().moved(",".join(limits), "--limit")
    if limits:
        os.environ[LIMITS_VARIABLE] = ",".join((os.environ.get(LIMITS_VARIABLE, ""), *limits))


# For the commands on a data folder. It sets the variable, which Dagster's processes inherit.
limit_option = _limit_option(callback=_export_limits, expose_value=False)
bom_option = click.option(
    "--bom", is_flag=True, help="Start CSV files with a byte order mark, by which Excel knows UTF-8."
)

OPTIONS = (
    click.option("--pages", metavar="1-3,7", help="Read only these pages."),
    click.option("--engines", metavar="A,B", help="Ask these engines in place of the defaults."),
    click.option("--languages", metavar="eng,deu", help="The languages of scans."),
    click.option("--password", envvar="EXORCIST_PASSWORD", show_envvar=True, help="Opens a protected PDF."),
    click.option("--encoding", metavar="cp1252", help="Of CSV files that are not in UTF-8."),
    click.option("--set", "values", metavar="FIELD=VALUE", multiple=True, help="Give a recipe's field."),
    _limit_option(),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which gets them as one argument, `settings`."""

    @functools.wraps(command)
    def with_settings(
        pages: str | None,
        engines: str | None,
        languages: str | None,
        password: str | None,
        encoding: str | None,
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
            limits=environment_limits().moved(",".join(limits), "--limit"),
            encoding=known_encoding(encoding) if encoding else "",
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
