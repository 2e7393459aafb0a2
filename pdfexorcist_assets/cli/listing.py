"""Rows of text in aligned columns."""

from collections.abc import Sequence

import click

from pdfexorcist_assets.cli.progress import printable


def echo_rows(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    texts = [[printable(str(part)).replace("\n", " ") for part in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        click.echo((indent + "  ".join(map(str.ljust, row, widths))).rstrip())
