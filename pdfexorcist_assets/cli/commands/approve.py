"""`exorcist approve`: accept a misprint of the source, or text that was rightly left out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pdfexorcist_assets.cli.correcting import Place, correct, place_options
from pdfexorcist_assets.core.check.approvals import WAIVABLE
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.errors import UsageError


@click.command("approve")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--why", required=True, help="How you know. It is published with the check.")
@click.option("--all", "every", is_flag=True, help="Approve every failed check, or every table in doubt.")
@click.option(
    "--left-out", is_flag=True, help="Approve text or pages that were not read as data, in place of checks."
)
@click.option("--structure", is_flag=True, help="Confirm that a table in doubt is right, in place of checks.")
@place_options
def command(
    file: Path, why: str, every: bool, left_out: bool, structure: bool, who: str | None, **where: Any
) -> None:
    """Publish FILE as printed although a check fails, because the source itself is wrong.

    Name the cell if failures point at more than one. The approval lapses when the table changes.
    Where no check fails, it confirms the table whose structure is in doubt.
    """
    from pdfexorcist_assets.groups.repair_entries import confirm_entries
    from pdfexorcist_assets.review.changes import failures_at

    place = Place(**where)

    def change(editor: Editor, _: object) -> Sequence[Correction]:
        result = editor.result
        doubted = [g for g in place.grids(result) if g.structure.doubts and not g.structure.confirmed]
        if structure or (
            doubted and not (left_out or every or place.names_a_cell or any(failures_at(result, None)))
        ):
            if not doubted:
                raise UsageError("No table's structure is in doubt there.")
            if len(doubted) > 1 and not every:
                raise UsageError(f"{len(doubted)} tables are in doubt. Give --page and --table, or --all.")
            return confirm_entries(editor, doubted)
        if left_out:
            open_ = (problem for problem in result.problems if problem.kind in WAIVABLE and problem.blocking)
            return editor.waive([problem for problem in open_ if place.page in (None, problem.page)])
        if not place.names_a_cell and (place.column or place.table or place.page):
            raise UsageError("Say which cell: --row and --column, or --cell, or --field.")
        failures = list(failures_at(result, place.cell(result) if place.names_a_cell else None))
        if len({finding.suspect or finding.at for _, finding in failures}) > 1 and not (
            every or place.names_a_cell
        ):
            listed = "".join(f"\n  {finding.message}" for _, finding in failures[:10])
            raise UsageError(f"{len(failures)} checks fail. Name one cell, or give --all:{listed}")
        return editor.approve(failures)

    correct(file, place, who, why, change)
