"""An upload's tables as a person expects to download them: repeated ones as one, each under its title."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.locate.follow import is_title
from pdfexorcist_assets.core.locate.outside import with_outside
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.drafting.columns import are_months
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.recipe import TableSpec
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Column, Table

HEAD_COLUMN = "page_heading"
NAME_CHARACTERS = 100

Place = tuple[int, int]  # a grid's page and index


def joined(
    result: Result, repeated: Mapping[Place, int], load_pages: Callable[[Sequence[int]], Mapping[int, Page]]
) -> Result:
    """`repeated` gives the area of each grid that a person's repeated area found.

    Tables with the same columns on later pages become one if one area found them, or if only the text that
    heads their pages differs. That text becomes a column. Anything else with a like header is another table.
    """
    grids = {(grid.page, grid.index): grid for grid in result.voted.grids}
    tables: list[Table] = []
    for alike in _alike(result.output):
        own = [grids[place] for table in alike for place in table.grids]
        heads = _page_heads(own, load_pages) if len(alike) > 1 and not own[0].sheet else {}
        series: list[list[Table]] = []
        for table in alike:
            if series and _goes_on(series[-1][-1], table, repeated, heads):
                series[-1].append(table)
            else:
                series.append([table])
        tables += (_as_one(parts, heads) for parts in series)
    order = {table.name: at for at, table in enumerate(result.output)}
    return replace(result, output=tuple(map(_titled, sorted(tables, key=lambda table: order[table.name]))))


def _alike(tables: Sequence[Table]) -> list[list[Table]]:
    found: list[list[Table]] = []
    for table in tables:
        own = next((own for own in found if _follows(own[-1], table)), None)
        if own is None:
            found.append(own := [])
        own.append(table)
    return found


def _follows(before: Table, table: Table) -> bool:
    """`_role` and its like are there only where a page needs them."""
    names, others = ([c.name for c in own.columns if not c.name.startswith("_")] for own in (before, table))
    return names == others and bool(table.rows and before.rows) and table.rows[0].page > before.rows[-1].page


def _page_heads(
    grids: Sequence[Grid], load_pages: Callable[[Sequence[int]], Mapping[int, Page]]
) -> dict[int, Cell]:
    spec = TableSpec.model_validate({"columns": {HEAD_COLUMN: {"source": "page"}, "printed": "text"}})
    found = with_outside(load_pages(sorted({grid.page for grid in grids})), spec, grids)
    return {grid.page: grid.cells[0] for grid in found if grid.column and not is_title(grid.cells[0].text)}


def _goes_on(before: Table, table: Table, repeated: Mapping[Place, int], heads: Mapping[int, Cell]) -> bool:
    if is_title(table.caption) and _title(before, heads) != _title(table, heads):
        return False
    area = repeated.get(before.grids[-1])
    if area is not None and area == repeated.get(table.grids[0]):
        return True
    titles = [_title(own, heads) for own in (before, table)]
    headed = before.rows[-1].page in heads and table.rows[0].page in heads
    return headed and (titles[0] == titles[1] or not all(titles))


def _title(table: Table, heads: Mapping[int, Cell]) -> str:
    """Without what changes from page to page."""
    head = heads.get(table.rows[0].page)
    return fold(table.caption).replace(fold(head.text), "") if head else fold(table.caption)


def _as_one(parts: Sequence[Table], heads: Mapping[int, Cell]) -> Table:
    if len(parts) == 1:
        return parts[0]
    columns = {column.name: column for part in reversed(parts) for column in part.columns}
    names = list(dict.fromkeys(column.name for part in parts for column in part.columns))
    rows = []
    for part in parts:
        places = {column.name: col for col, column in enumerate(part.columns)}
        for row in part.rows:
            cells = tuple(row.cells[places[name]] if name in places else None for name in names)
            defaults = {"_role": row.role, "_level": row.level}
            values = tuple(row.values[places[n]] if n in places else defaults.get(n) for n in names)
            rows.append(replace(row, cells=cells, values=values, parent=None))
    captions = {part.caption for part in parts}
    grids = tuple(place for part in parts for place in part.grids)
    table = replace(parts[0], columns=tuple(map(columns.__getitem__, names)), rows=tuple(rows), grids=grids)
    table = replace(table, caption=table.caption if len(captions) == 1 else "")
    if any(row.page in heads for row in rows):
        name = (
            "month"
            if are_months([heads[row.page].text for row in rows if row.page in heads])
            else HEAD_COLUMN
        )
        return _with_column(table, name, [heads.get(row.page) for row in rows])
    if len(captions) > 1:
        titles = (Cell(0, 0, 0, 0, part.caption, "verified") for part in parts for _ in part.rows)
        return _with_column(table, "title", list(titles))
    return table


def _with_column(table: Table, name: str, cells: Sequence[Cell | None]) -> Table:
    texts = [cell.text if cell and cell.status != "unresolved" else "" for cell in cells]
    while name in (column.name for column in table.columns):
        name += "_"
    rows = (
        replace(row, cells=(cell, *row.cells), values=(text or None, *row.values))
        for row, cell, text in zip(table.rows, cells, texts, strict=True)
    )
    return replace(table, columns=(Column(name), *table.columns), rows=tuple(rows))


def _titled(table: Table) -> Table:
    """Its name becomes that of its file or its worksheet."""
    words = "_".join(re.findall(r"[^\W_]+", table.caption.casefold()))
    words = words.encode()[:NAME_CHARACTERS].decode(errors="ignore").rstrip("_")
    return replace(table, name=f"{table.name.removeprefix('table_')}_{words}") if words else table
