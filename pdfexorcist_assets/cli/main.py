"""Find the subcommands, and turn the product's errors into one message and an exit status."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from pdfexorcist_assets.cli import commands
from pdfexorcist_assets.model.errors import ExorcistError


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Imports only the subcommand that was asked for, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        atexit.register(gc.freeze)  # or the last collection walks every object of every library
        # Redirected on Windows, it has the system's code page, which lacks most of the world's letters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except ExorcistError as error:
            raise Refusal(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pdfexorcist-assets")
def main() -> None:
    """Turn reports into checked data.

    Exit status: 0 clean; 1 something is unresolved, held or, in a batch, unreadable;
    2 wrong usage, or nothing could be read.
    """
