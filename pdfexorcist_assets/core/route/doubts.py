"""A table whose structure is in doubt holds its document."""

from collections.abc import Iterable, Iterator

from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.verdict import Problem

DOUBT = "structure"  # a Problem's kind; its subject is the aspect


def doubt_problems(grids: Iterable[Grid]) -> Iterator[Problem]:
    for grid in grids:
        for doubt in () if grid.structure.confirmed else grid.structure.doubts:
            message = f"Page {grid.page}, table {grid.index + 1}: {doubt.message}"
            yield Problem(
                DOUBT, message, True, grid.table or "", grid.page, doubt.box or grid.box, doubt.aspect
            )
