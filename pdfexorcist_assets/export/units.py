"""The printed scale and unit of a table and of its columns, for the JSON."""

from decimal import Decimal

from pdfexorcist_assets.core.text.scales import Unit, stated_scale, stated_unit
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Table

SAMPLE_ROWS = 200  # in which a column's own sign is looked for

Described = dict[str, str | None] | None


def table_unit(table: Table) -> Described:
    """From its caption, the head of its labels, a heading in its first row, or a scale in its notes."""
    stubs = [" ".join(column.header) for column in table.columns[:1] if column.type == "text"]
    headings = [cell.text for row in table.rows[:1] if row.role == "heading" for cell in row.cells if cell]
    texts = [table.caption, *stubs, *headings]
    found = (*map(stated_scale, (*texts, table.notes)), *map(stated_unit, texts))
    return _described(next(filter(None, found), None))


def column_unit(table: Table, col: int) -> Described:
    """From its header, from the lowest level up, or from the one sign that its numbers are printed with."""
    column = table.columns[col]
    if column.type not in NUMERIC_TYPES:
        return None
    stated = list(filter(None, map(stated_unit, reversed(column.header))))
    numbers = (read_number(cell.text) for row in table.rows[:SAMPLE_ROWS] if (cell := row.cells[col]))
    signs = {number.unit for number in numbers if number and number.unit}
    if len(signs) == 1:
        stated.append(Unit(min(signs), 0, min(signs)))
    if not stated:
        return None
    unit = stated[0] if stated[0].name == "%" else next((u for u in stated if u.power), stated[0])
    return _described(unit._replace(name=unit.name or next((u.name for u in stated if u.name), "")))


def _described(unit: Unit | None) -> Described:
    if unit is None:
        return None
    scale = f"{Decimal(10) ** unit.power:f}" if unit.power else None
    return {"printed": unit.printed, "scale": scale, "name": unit.name or None}
