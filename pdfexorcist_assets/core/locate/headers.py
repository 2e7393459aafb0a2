"""Where a grid's header ends, and the column names that it gives."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from pdfexorcist_assets.core.text.shapes import is_unit_note
from pdfexorcist_assets.core.text.values.marks import is_null
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.grid import Cell, Grid

Matrix = Sequence[Sequence[Cell]]

MAX_HEADER_ROWS = 6
SAMPLE_ROWS = 40
MIN_NUMBERED_COLUMNS = 4
MAX_NAME_CHARACTERS = 120

_YEAR = re.compile(r"(?:19|20)\d\d")
_COLUMN_NUMBER = re.compile(r"\(?(\d{1,2})\)?\.?(?:\s*=.*)?")
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\xad]\n(?=[a-z])")
_SYMBOLS = str.maketrans({"%": " percent ", "&": " and ", "'": "", "’": "", "<": " under ", ">": " over "})


def header_paths(grid: Grid) -> list[tuple[str, ...]]:
    """The header of each column as printed, from the top level down, without a title across them all."""
    paths: list[list[str]] = [[] for _ in range(grid.n_cols)]
    for cell in grid.cells:
        if cell.row >= grid.header_rows:
            break
        is_title = cell.col_span == len(paths) > 1 and cell.row + cell.row_span < grid.header_rows
        if (text := " ".join(cell.text.split())) and not is_title:
            for col in range(cell.col, cell.col + cell.col_span):
                paths[col].append(text)
    return [tuple(path) for path in paths]


def header_height(matrix: Matrix, found: int) -> int:
    """The rows that layout found, and any further rows of words or column numbers above the amounts."""
    numeric = cache(lambda: numeric_columns(matrix[found:]))  # slow, and a labelled row seldom needs it
    height = min(found, len(matrix))
    while height < min(MAX_HEADER_ROWS, len(matrix) - 1):
        row = matrix[height]
        led = height > 0 and bool(row[0].text)
        # Only a number above words shows that 1 2 3 4 is not data.
        numbered = led and numbers_the_columns(row) and len(numeric()) < len(row)
        # Below a header, a row with a label of its own is data, whatever stands in it.
        labelled = led and row[0].row == height
        if not numbered and (labelled or not _names_the_amounts(row, numeric(), first=not height)):
            break
        height += 1
    return height


def _names_the_amounts(row: Sequence[Cell], numeric: Sequence[int], first: bool) -> bool:
    """Whether words stand over the columns of amounts, or in the first row years."""
    over = [row[col].text for col in numeric if row[col].col > 0 and not is_null(row[col].text)]
    if not first and len({cell.col for cell in row if cell.text}) == 1 and over and not is_unit_note(over[0]):
        return False  # one text across the columns heads the rows below
    worded = (2 * len(over) > len(numeric) if first else len(over) > 1) and not any(map(is_amount, over))
    return worded or (first and len(over) > 1 and all(map(_YEAR.fullmatch, over)))


def is_amount(text: str) -> bool:
    return read_number(text) is not None


def numeric_columns(body: Matrix) -> list[int]:
    """Those in which most of what is printed is a number."""
    columns = []
    for col, cells in enumerate(zip(*body[:SAMPLE_ROWS], strict=True)):
        others = [cell.text for cell in cells if not is_amount(cell.text)]
        if len(cells) - len(others) > sum(not is_null(text) for text in others):
            columns.append(col)
    return columns


def numbers_the_columns(row: Sequence[Cell]) -> bool:
    """Such as: (1) (2) (3) (4)."""
    matches = [_COLUMN_NUMBER.fullmatch(cell.text) for cell in row if cell.text]
    numbers = [int(match[1]) for match in matches if match]
    if len(numbers) < max(MIN_NUMBERED_COLUMNS, len(matches)):
        return False
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def column_names(header: Matrix, width: int) -> list[str]:
    """Unique snake_case names. A title across the whole header and a row of column numbers are left out."""
    levels = [row for row in header if not numbers_the_columns(row) and row[0].col_span < max(width, 2)]
    names: dict[str, None] = {}
    for col in range(width):
        parts = dict.fromkeys(_snake_case(row[col].text) for row in levels or header)
        base = "_".join(filter(None, parts))[-MAX_NAME_CHARACTERS:].strip("_") or f"column_{col + 1}"
        name, repeat = base, 1
        while name in names:
            repeat += 1
            name = f"{base}_{repeat}"
        names[name] = None
    return list(names)


def _snake_case(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹]+$", "", _BROKEN_WORD.sub("", text))
    text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS).casefold()
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in text)
    return "_".join("".join(kept).split())
