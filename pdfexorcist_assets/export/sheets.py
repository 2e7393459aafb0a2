"""Rows as CSV and xlsx, in which text stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import IO

from pdfexorcist_assets.model.errors import ExorcistError

Rows = Iterable[Sequence[object]]  # the first is the header

# What a spreadsheet would run on opening a CSV. A signed number or a dash for nothing is harmless.
FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d\s.,%+-]*$))")
XLSX_ROWS = 1_048_576
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767
XLSX_DIGITS = 15
XLSX_FIRST_YEAR = 1900
SHEET_NAME_LENGTH = 31


def save_csv(rows: Rows, path: Path, bom: bool = False) -> None:
    """Excel takes a file without a byte order mark to be in the system's code page."""
    with path.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as file:
        write_csv(rows, file)


def write_csv(rows: Rows, file: IO[str]) -> None:
    csv.writer(file).writerows([_csv_text(value) for value in row] for row in rows)


def _csv_text(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:f}" if isinstance(value, Decimal) else value


def write_xlsx(sheets: Mapping[str, Rows], file: Path | IO[bytes]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in zip(_sheet_names(sheets), sheets.values(), strict=True):
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for r, row in enumerate(rows):
                for c, value in enumerate(map(_xlsx_value, row)):
                    too_long = isinstance(value, str) and len(value) > XLSX_CHARACTERS
                    if r >= XLSX_ROWS or c >= XLSX_COLUMNS or too_long:
                        raise ExorcistError(
                            f"The table {name} does not fit in a worksheet. Use csv or parquet."
                        )
                    if r == 0:
                        sheet.set_column(c, c, max(12, min(40, len(str(value)) + 2)))
                    if isinstance(value, str):
                        sheet.write_string(r, c, value, None if r else bold)
                    elif value is not None:
                        sheet.write(r, c, value)


def _xlsx_value(value: object) -> object:
    """What a worksheet cannot hold exactly goes in as text."""
    if isinstance(value, bool):
        return value
    if isinstance(value, Decimal | int):
        digits = f"{Decimal(value):f}".lstrip("-").replace(".", "").strip("0")
        return f"{Decimal(value):f}" if len(digits) > XLSX_DIGITS else value
    if isinstance(value, date):
        return value if value.year >= XLSX_FIRST_YEAR else value.isoformat()
    return value if value is None or isinstance(value, float) else str(value)


def _sheet_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[\[\]:*?/\\']", "_", name)
        unique, copies = plain[:SHEET_NAME_LENGTH], 1
        while unique.lower() in taken:
            copies += 1
            unique = f"{plain[: SHEET_NAME_LENGTH - len(str(copies)) - 1]}_{copies}"
        taken[unique.lower()] = unique
    return list(taken.values())
