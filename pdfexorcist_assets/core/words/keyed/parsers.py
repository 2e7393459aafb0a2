"""The two built-in parsers. Each yields page, row, col, label and value."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median
from typing import Any

from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.lines import Line, PageLines, Parser

Record = dict[str, Any]


def parse_rows(pages: Iterable[PageLines], min_values: int = 1) -> Iterator[Record]:
    """A row is a label and then its values, which count from 0 in the order printed.

    A line with fewer than `min_values` values is no row. A blank shifts the values after it, so use
    `parse_by_columns` for a table that has blanks.
    """
    for number, lines in pages:
        keys = RowKeys()
        for label, values in _rows(lines, min_values):
            row = keys.next(label)
            for col, (_, value) in enumerate(values):
                yield {"page": number, "row": row, "col": col, "label": label, "value": value}


def parse_by_columns(pages: Iterable[PageLines], min_values: int = 1) -> Iterator[Record]:
    """Each value goes to the nearest column. The page's fullest rows say where the columns are."""
    for number, lines in pages:
        keys, rows = RowKeys(), list(_rows(lines, min_values))
        columns = _columns([values for _, values in rows])
        for label, values in rows:
            row = keys.next(label)
            for x, value in values:
                col = min((abs(x - middle), col) for col, middle in enumerate(columns))[1]
                yield {"page": number, "row": row, "col": col, "label": label, "value": value}


BUILT_IN: dict[str, Parser] = {"parse_rows": parse_rows, "parse_by_columns": parse_by_columns}


class RowKeys:
    """`newyork#1` is the first row of a page with the label New York."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, label: str) -> str:
        plain = re.sub(r"[\W_]", "", label.casefold())
        self._seen[plain] += 1
        return f"{plain}#{self._seen[plain]}"


def is_value(text: str) -> bool:
    return read_number(text) is not None or is_null(text)


def _rows(lines: Iterable[Line], min_values: int) -> Iterator[tuple[str, Line]]:
    above = ""
    for line in lines:
        phrases = [piece for x, text in sorted(line) if text.strip() for piece in _pieces(x, text.strip())]
        start = len(phrases)
        while start and is_value(phrases[start - 1][1]):
            start -= 1
        label, values = " ".join(text for _, text in phrases[:start]), phrases[start:]
        if len(values) >= max(min_values, 1):
            # Values with no label of their own belong to the line of text just above them.
            yield label or above, values
        above = "" if values else label


def _pieces(x: float, text: str) -> Line:
    """Numbers in tight columns arrive as one phrase."""
    words = text.split()
    return [(x, word) for word in words] if not is_value(text) and all(map(is_value, words)) else [(x, text)]


def _columns(rows: list[Line]) -> list[float]:
    """The middles of the columns, from the longest kind of row that occurs more than once."""
    lengths = Counter(map(len, rows))
    length = max([n for n, count in lengths.items() if count > 1] or lengths, default=0)
    full = [row for row in rows if len(row) == length]
    return [median(row[col][0] for row in full) for col in range(length)]
