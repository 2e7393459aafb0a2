"""A long CSV file as columns, in chunks and with no Python object for a cell."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pdfexorcist_assets.core.check.bulk.body import Body, anywhere, read_body
from pdfexorcist_assets.engines.sheets import too_many_cells
from pdfexorcist_assets.engines.sheets.delimited import SAMPLED_LINES, delimited_lines, dialect_of, split
from pdfexorcist_assets.engines.sheets.row_widths import header_of
from pdfexorcist_assets.engines.sheets.text_file import text_chunks, text_lines
from pdfexorcist_assets.model.document import Document, Limits
from pdfexorcist_assets.model.errors import UnreadableError

MOST_ODD_ROWS = 10_000  # of another width than the table's, such as titles and notes


def delimited_body(document: Document, limits: Limits, encoding: str) -> Body | None:
    """None where Arrow might split the file otherwise than `delimited_sheet`, or a row may be shifted."""
    separator, _, skipped = dialect_of(document, list(islice(text_lines(document, encoding), SAMPLED_LINES)))
    head = list(islice(delimited_lines(document, encoding), SAMPLED_LINES))
    header_line, width = header_of(head)
    above = sum(line < header_line for line, _ in head)
    names = [str(col) for col in range(width)]
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number - 1 - skipped] = row.text
        return "skip" if len(odd) <= MOST_ODD_ROWS else "error"

    source, batches, cells = _Utf8(text_chunks(document, encoding)), [], 0
    try:
        for batch in arrow_csv.open_csv(
            io.BufferedReader(source),
            arrow_csv.ReadOptions(use_threads=False, column_names=names, skip_rows=int(skipped)),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ):
            batches.append(batch)
            if (cells := cells + len(batch) * width) > limits.workbook_cells:
                raise too_many_cells(document, limits)
    except pa.ArrowInvalid:
        return None
    if source.damaged or not batches or any(text.count('"') % 2 or ' "' in text for text in odd.values()):
        return None
    columns = pa.Table.from_batches(batches).columns
    others = {number: next(split([text], separator)) for number, text in odd.items()}
    if any(n > above and (sum(map(bool, row)) > 1 or any(row[width:])) for n, row in others.items()):
        return None
    if source.quotes and any(_is_misquoted(column, separator) for column in columns):
        return None
    numbers = np.delete(np.arange(len(columns[0]) + len(odd)), list(odd))
    filled = pc.binary_length(columns[0]).to_numpy() > 0
    for column in columns[1:]:
        if not filled.all():
            filled |= pc.binary_length(column).to_numpy() > 0
    body = Body(numbers, tuple(columns))
    body = body if filled.all() else Body(numbers[filled], tuple(c.filter(filled) for c in columns))
    if not odd:
        return body
    rest = read_body(others.values())
    return body.merged(Body(np.array(list(odd))[rest.numbers], rest.columns))


class _Utf8(io.RawIOBase):
    """Text as the bytes that Arrow reads. It raises nothing, since Arrow reads in a thread of its own."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")
        self.quotes = self.damaged = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if not self._rest:
            try:
                chunk = next(self._chunks, "")
            except UnreadableError:
                chunk = "\0"
            self.quotes |= '"' in chunk
            self.damaged |= "\0" in chunk
            self._rest = memoryview(chunk.encode())
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _is_misquoted(column: pa.ChunkedArray, separator: str) -> bool:
    """Arrow takes a quotation mark after a space for text, and lets a stray one swallow the rows after it."""
    if re.search("[\r\n]", column[-1].as_py()):
        return True
    mark = rf"\x{{{ord(separator):x}}}"
    wrong = rf'(?s)^ +"|[\r\n].*{mark}|{mark}.*[\r\n]'
    suspects = (chunk for chunk in column.chunks if anywhere(chunk, '[\r\n]| "'))
    return any(pc.any(pc.match_substring_regex(chunk, wrong)).as_py() for chunk in suspects)
