"""How a message names a place in a table."""

from pdfexorcist_assets.model.table import FIELDS_TABLE, Table
from pdfexorcist_assets.model.verdict import Ref

LABEL_CHARACTERS = 60
HEADING_CHARACTERS = 40
LABEL_COLUMNS = 2


def row_label(table: Table, index: int) -> str:
    """The row's leading text, after the headings that it stands under; or "" where it has none."""
    row = table.rows[index]
    texts: list[str] = []
    above: list[str] = []
    for column, cell, value in zip(table.columns, row.cells, row.values, strict=False):
        text = cell.text if cell else value if isinstance(value, str) else ""
        if column.outside:
            above += [_shortened(value, HEADING_CHARACTERS)] if isinstance(value, str) and not texts else []
            continue
        worded = column.type in ("text", "date") and not (texts and column.note)
        is_label = worded or any(map(str.isalpha, text))
        if is_label and text and text not in texts:
            texts.append(text)
        elif texts and not is_label:
            break
    if len(texts) > 1 and texts[0].rstrip(".").isdigit():
        del texts[0]
    return " / ".join(filter(None, (*above, _shortened(" / ".join(texts[:LABEL_COLUMNS]), LABEL_CHARACTERS))))


def _shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def row_name(table: Table, index: int) -> str:
    label = row_label(table, index)
    return f'row "{label}"' if label else f"row {index + 1}"


def cell_name(table: Table, ref: Ref) -> str:
    column = table.columns[ref.col].name
    return f"field {column}" if table.name == FIELDS_TABLE else f"{row_name(table, ref.row)}, column {column}"


def place(table: Table, ref: Ref) -> str:
    """Such as: Page 2, cases, row "Goa", column male."""
    row = table.rows[ref.row]
    cell = row.cells[ref.col]
    where = f"Cell {cell.address}" if cell and cell.address else f"Page {cell.page if cell else row.page}"
    within = "" if table.name == FIELDS_TABLE else f"{table.name}, "
    return f"{where}, {within}{cell_name(table, ref)}"
