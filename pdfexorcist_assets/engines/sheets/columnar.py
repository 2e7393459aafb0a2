"""A long CSV file as columns, in chunks and with no Python object for a cell."""

import csv
from itertools import islice
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pdfexorcist_assets.core.check.bulk.body import Body, anywhere, read_body
from pdfexorcist_assets.engines.sheets import too_many_cells
from pdfexorcist_assets.engines.sheets.delimited import SAMPLED_LINES, separator_of, split
from pdfexorcist_assets.model.document import Document, Limits

MOST_ODD_ROWS = 10_000  # of another width than the table's, such as titles and notes


def delimited_body(document: Document, limits: Limits, encoding: str) -> Body | None:
    """None where Arrow might split the file otherwise than `delimited_rows`, which then has to."""
    with open(document.path, encoding=encoding, newline="") as file:
        sample = list(islice(file, SAMPLED_LINES))
    separator, skipped = separator_of(sample)
    names = [str(col) for col in range(mode([len(row) for row in split(sample, separator) if row] or [1]))]
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number - 1 - skipped] = row.text
        return "skip" if len(odd) <= MOST_ODD_ROWS else "error"

    batches, cells = [], 0
    try:
        for batch in arrow_csv.open_csv(
            document.path,
            arrow_csv.ReadOptions(
                use_threads=False,
                column_names=names,
                skip_rows=skipped,
                encoding="utf8" if encoding == "utf-8-sig" else encoding,
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ):
            batches.append(batch)
            if (cells := cells + len(batch) * len(names)) > limits.workbook_cells:
                raise too_many_cells(document, limits)
    except (pa.ArrowInvalid, UnicodeError):
        return None
    if not batches or any(text.count('"') % 2 or ' "' in text for text in odd.values()):
        return None
    columns = pa.Table.from_batches(batches).columns
    if any(map(_is_misquoted, columns)):
        return None
    numbers = np.delete(np.arange(len(columns[0]) + len(odd)), list(odd))
    filled = np.logical_or.reduce([pc.binary_length(column).to_numpy() > 0 for column in columns])
    body = Body(numbers, tuple(columns))
    body = body if filled.all() else Body(numbers[filled], tuple(c.filter(filled) for c in columns))
    if not odd:
        return body
    others = read_body(next(split([text], separator)) for text in odd.values())
    return body.merged(Body(np.array(list(odd))[others.numbers], others.columns))


def _is_misquoted(column: pa.ChunkedArray) -> bool:
    """Arrow takes a quotation mark after a space for text, and accepts one that is never closed."""
    if "\n" in column[-1].as_py() or pc.max(pc.binary_length(column)).as_py() > csv.field_size_limit():
        return True
    spaced = (pc.match_substring_regex(chunk, '^ +"') for chunk in column.chunks if anywhere(chunk, ' "'))
    return any(pc.any(found).as_py() for found in spaced)
