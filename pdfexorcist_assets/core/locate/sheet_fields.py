"""A recipe's fields in a sheet: its first and last rows are set out as a page, and searched like one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.arrange.sheet_grid import EXACT, Numbered
from pdfexorcist_assets.core.locate.fields import find_fields
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page, Word
from pdfexorcist_assets.model.result import Field
from pdfexorcist_assets.model.sheet import UNTOLD, address
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

END_ROWS = 30  # at each end of a sheet
SIZE, CHARACTER, LINE, GUTTER = 10.0, 5.0, 14.0, 25.0  # points


def sheet_fields(
    sheets: dict[int, Sequence[Numbered]], document: Document, settings: Settings, recipe: "Recipe"
) -> tuple[tuple[Field, ...], tuple[Problem, ...]]:
    laid = {
        number: _page(number, [*rows[:END_ROWS], *rows[END_ROWS:][-END_ROWS:]])
        for number, rows in sheets.items()
    }
    fields, problems = find_fields({n: page for n, (page, _) in laid.items()}, document, settings, recipe)

    def direct(field: Field) -> Field:
        cell = field.cell
        if cell.box is None or cell.page not in laid:
            return field
        page, addresses = laid[cell.page]
        own = next((a for w, a in zip(page.words, addresses, strict=True) if w.box.overlaps(cell.box)), "")
        status = "direct" if cell.status == "verified" else cell.status
        if untold := next((text for text in UNTOLD if text.split()[0] in cell.text), None):
            status, cell = "unresolved", replace(cell, reason=UNTOLD[untold])
        return replace(field, cell=replace(cell, status=status, box=None, address=own, evidence=EXACT))

    return tuple(map(direct, fields)), tuple(replace(problem, box=None) for problem in problems)


def _page(number: int, rows: Sequence[Numbered]) -> tuple[Page, list[str]]:
    """With the address of each word."""
    lefts = [0.0]
    for col in range(max((len(row) for _, row in rows), default=0)):
        crowded = (len(row[col]) for _, row in rows if "".join(row[col + 1 :]).strip())
        lefts.append(lefts[-1] + CHARACTER * max(crowded, default=0) + GUTTER)
    words: list[Word] = []
    addresses = []
    for line, (index, row) in enumerate(rows):
        for col, text in enumerate(row):
            x = lefts[col]
            for place, part in enumerate(text.split()):
                box = Box(x, LINE * line, x + CHARACTER * len(part), LINE * line + SIZE)
                words.append(
                    Word(part, box, SIZE, agreed=True, inked=True, order=len(words), spaced=place > 0)
                )
                addresses.append(address(index, col))
                x = box.x1 + CHARACTER / 2
    width = max((word.box.x1 for word in words), default=0)
    return Page(number, width, LINE * len(rows), tuple(words)), addresses
