"""From a spreadsheet to its cells. There is one exact reader, so nothing is voted."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.arrange.sheet_grid import Numbered, sheet_grid
from pdfexorcist_assets.core.text.page_ranges import ranges
from pdfexorcist_assets.engines.sheets import read_sheets
from pdfexorcist_assets.engines.sheets.row_widths import SHIFTED
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.sheet import Sheet
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

LONG_ROWS = 20_000  # a longer sheet is streamed, in pipeline.bulk
HEAD_ROWS = 200  # of a long sheet, that are kept as cells


def vote_sheets(document: Document, settings: Settings, recipe: "Recipe | None") -> Voted:
    declared = recipe if recipe and not recipe.every_table else None
    rows: dict[int, list[Numbered]] = {}
    grids, long, problems = [], set(), []
    for sheet in sheets_of(document, settings, recipe):
        rows[sheet.number], is_long = _head(sheet)
        long |= {sheet.number} if is_long else set()
        if (declared is None or declared.tables) and (grid := sheet_grid(sheet, rows[sheet.number])):
            grids.append(grid)
            problems += sheet_problems(sheet, declared)
    document = replace(document, pages=max(rows, default=1))
    voted = Voted(document, tuple(grids), problems=tuple(problems), limits=settings.limits)
    if declared:
        voted = _declared(voted, settings, declared, long)
        if declared.fields:
            from pdfexorcist_assets.core.locate.sheet_fields import sheet_fields

            fields, trouble = sheet_fields(dict(rows), document, settings, declared)
            voted = replace(voted, fields=fields, problems=(*voted.problems, *trouble))
        return voted
    return replace(voted, long=tuple((grid.page, grid.index) for grid in grids if grid.page in long))


def sheets_of(document: Document, settings: Settings, recipe: "Recipe | None") -> Iterator[Sheet]:
    """`pages` picks sheets by their number."""
    spans = ranges(settings.pages or "all")
    for sheet in read_sheets(document, settings.limits, encoding_of(document, recipe), _mark(recipe)):
        if any(first <= sheet.number <= (last or sheet.number) for first, last in spans):
            yield sheet


def table_sheet(
    document: Document, settings: Settings, recipe: "Recipe | None", table: str | None, number: int
) -> Sheet:
    """One sheet as a table takes it: through its extractor, if it has one."""

    def plain() -> Sheet:
        return next(sheet for sheet in sheets_of(document, settings, recipe) if sheet.number == number)

    name = recipe.tables[table].extractor if recipe and table else None
    if recipe is None or name is None:
        return plain()
    from pdfexorcist_assets.engines.sheets.extractor import SheetReader, extracted_rows
    from pdfexorcist_assets.store.user_code import load_function

    reader = SheetReader(lambda: plain().rows)
    rows = extracted_rows(name, load_function(recipe.folder, name), reader, _mark(recipe))
    return replace(plain(), rows=rows, merged={})


def sheet_problems(sheet: Sheet, recipe: "Recipe | None") -> list[Problem]:
    """The reader's, once its rows are read. An extractor makes its own sense of them."""
    if recipe is None or recipe.every_table:
        return sheet.problems
    plain = not all(spec.extractor for spec in recipe.tables.values())
    # A declared table is held by its unresolved cells, and is indifferent to those that it leaves out.
    return [problem for problem in sheet.problems if plain and problem.kind == SHIFTED]


def encoding_of(document: Document, recipe: "Recipe | None") -> str:
    return document.encoding or (recipe.encoding if recipe else "utf-8-sig")


def _mark(recipe: "Recipe | None") -> str:
    """Stored numbers are written out with the decimal mark that the recipe will read them by."""
    return (recipe.decimal if recipe else None) or "."


def _head(sheet: Sheet) -> tuple[list[Numbered], bool]:
    rows = list(islice(((n, row) for n, row in enumerate(sheet.rows) if any(row)), LONG_ROWS + 1))
    return (rows[:HEAD_ROWS], True) if len(rows) > LONG_ROWS else (rows, False)


def _declared(voted: Voted, settings: Settings, recipe: "Recipe", long_sheets: set[int]) -> Voted:
    from pdfexorcist_assets.core.locate import locate

    grids: list[Grid] = []
    problems = list(voted.problems)
    long = []
    for index, (name, spec) in enumerate(recipe.tables.items()):
        wanted = {title.strip().casefold() for title in spec.sheet}
        own = [g for g in voted.grids if not wanted or not g.sheet or g.sheet.strip().casefold() in wanted]
        are_long = long_sheets
        if spec.extractor:
            extracted = [
                table_sheet(voted.document, settings, recipe, name, g.page)
                for g in (own if wanted else own[:1])
            ]
            heads = [(sheet, *_head(sheet)) for sheet in extracted]
            own = [grid for sheet, rows, _ in heads if (grid := sheet_grid(sheet, rows))]
            are_long = {sheet.number for sheet, _, is_long in heads if is_long}
        if wanted and not own and not spec.optional:
            has = ", ".join(repr(grid.sheet) for grid in voted.grids)
            message = (
                f"The table {name}: no sheet is called {' or '.join(map(repr, spec.sheet))}. There are: {has}"
            )
            problems.append(Problem("missing_table", message, table=name))
            continue
        # Page numbers and parsers are said of the group's PDFs. Sheets that can hold no other table are
        # pointed at, so that a header with most of its words changed is reported as drift.
        certain = not spec.optional and (wanted or len(recipe.tables) == 1)
        pages = ",".join(str(grid.page) for grid in own) if certain and own else None
        alone = recipe.model_copy(
            update={"tables": {name: spec.model_copy(update={"pages": pages, "parser": None})}}
        )
        found, trouble = locate({}, own, alone)
        problems += trouble
        grids += (_numbered(grid, index) for grid in found)
        long += [(grid.page, index) for grid in found if grid.page in are_long]
    return replace(voted, grids=tuple(grids), problems=tuple(problems), long=tuple(long))


def _numbered(grid: Grid, index: int) -> Grid:
    if grid.index == index:
        return grid
    return replace(grid, index=index, cells=tuple(replace(cell, grid=index) for cell in grid.cells))
