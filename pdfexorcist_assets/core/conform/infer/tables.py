"""Build a table from the pieces that the pages print."""

from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.conform.group_labels import with_group_labels
from pdfexorcist_assets.core.conform.infer.outline import outline
from pdfexorcist_assets.core.conform.infer.types import conventions, infer_type
from pdfexorcist_assets.core.locate.carries import without_carries
from pdfexorcist_assets.core.locate.continuation import SplitGrid, lost_pages
from pdfexorcist_assets.core.locate.headers import column_names
from pdfexorcist_assets.core.locate.shapes import shaped
from pdfexorcist_assets.core.locate.shapes.cells import if_on_the_page, is_printed
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Column, Row, Table
from pdfexorcist_assets.model.verdict import Problem


def infer_tables(grids: Sequence[Grid]) -> tuple[Table, ...]:
    return infer(grids)[0]


def infer(grids: Sequence[Grid]) -> tuple[tuple[Table, ...], tuple[Problem, ...]]:
    """The tables, and what could not be settled about them."""
    tables: list[Table] = []
    found, problems = shaped(grids)
    problems += lost_pages(found)
    for number, pieces in enumerate(found, 1):
        chain, of_carries = without_carries(pieces)
        table, of_groups = with_group_labels(
            replace(_table(f"table_{number}", chain), patterned=chain[0].of_records)
        )
        tables.append(table)
        problems += (replace(problem, table=table.name) for problem in (*of_carries, *of_groups))
    return tuple(tables), tuple(problems)


def _table(name: str, chain: Sequence[SplitGrid]) -> Table:
    first = chain[0]
    paths = _paths(first)
    grids = [grid for piece in chain for grid in piece.grids]
    body = [_with_banner_first(row) for piece in chain for row in piece.body if any(map(is_printed, row))]
    notes = "\n".join(dict.fromkeys(grid.notes for grid in grids if grid.notes))
    texts = [_texts(body, col) for col in range(len(paths))]
    shown = conventions(texts, f"{first.grid.caption}. {notes}")
    typed = [infer_type(column, " ".join(path), shown) for column, path in zip(texts, paths, strict=True)]
    columns = tuple(
        Column(column_name, column.type, path, column.note)
        for column_name, column, path in zip(
            column_names(first.header, len(paths)), typed, paths, strict=True
        )
    )
    stub = stub_column(columns)
    has_amounts = any(column.type in (*NUMERIC_TYPES, "date") for column in columns[1:])
    headings = [_is_heading(cells, stub, has_amounts) for cells in body]
    places = (
        [(0, None)] * len(body) if stub is None else outline([row[stub] for row in body], headings, grids)
    )
    rows = tuple(
        Row(
            page=cells[0].page,
            cells=tuple(map(if_on_the_page, cells)),
            values=values,
            role="heading" if heading else "data",
            level=level,
            parent=parent,
        )
        for cells, heading, values, (level, parent) in zip(
            body, headings, zip(*(column.values for column in typed), strict=True), places, strict=True
        )
    )
    return Table(name, columns, rows, tuple((g.page, g.index) for g in grids), first.grid.caption, notes)


def _paths(piece: SplitGrid) -> list[tuple[str, ...]]:
    """The header of each column as printed, from the top level down."""
    columns = ({id(row[col]): row[col].text for row in piece.header} for col in range(piece.width))
    return [tuple(" ".join(text.split()) for text in texts.values() if text.strip()) for texts in columns]


def stub_column(columns: Sequence[Column]) -> int | None:
    """The column of row labels: the first, or the second after a serial number."""
    texts = [col for col, column in enumerate(columns[:2]) if column.type == "text"]
    # A serial number is text too where a total's label stands among the numbers.
    return min(texts, key=lambda col: bool(columns[col].note), default=None)


def _with_banner_first(row: Sequence[Cell]) -> Sequence[Cell]:
    """Words across several columns of an otherwise empty row are a heading, wherever they start."""
    if row[0].text or row[0].col_span > 1 or row[0].row_span > 1:
        return row
    printed = {cell.key: cell for cell in row if is_printed(cell)}
    if len(printed) != 1:
        return row
    (cell,) = printed.values()
    is_banner = cell.col_span > 1 and cell.row_span == 1 and any(map(str.isalpha, cell.text))
    return [cell, *(row[0] if other is cell else other for other in row[1:])] if is_banner else row


def _texts(body: Sequence[Sequence[Cell]], col: int) -> list[str]:
    """A label that spans rows belongs to each of them; an amount counts once."""
    texts = []
    above = None
    for row in body:
        cell = row[col]
        repeated_amount = cell is above and col > 0 and not any(map(str.isalpha, cell.text))
        usable = (
            (col == 0 or cell is not row[col - 1]) and cell.status != "unresolved" and not repeated_amount
        )
        texts.append(cell.text.strip() if usable else "")
        above = cell
    return texts


def _is_heading(cells: Sequence[Cell], stub: int | None, has_amounts: bool) -> bool:
    if (
        stub is None
        or len(cells) < 2
        or (cells[-1].text and cells[-1] is not cells[stub] and len(cells) - 1 > stub)
    ):
        return False
    label = cells[stub] if cells[stub].text else cells[0]
    alone = all(cell is label or not is_printed(cell) for cell in cells)
    worded = label is cells[stub] or any(map(str.isalpha, label.text))
    return alone and worded and (has_amounts or label.col_span > 1)
