"""A long sheet as columns of text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdfexorcist_assets.core.arrange.sheet_grid import Numbered

CHUNK_ROWS = 20_000


@dataclass(frozen=True)
class Body:
    numbers: np.ndarray  # of each row in the sheet; empty rows are left out
    columns: tuple[pa.ChunkedArray, ...]

    def __len__(self) -> int:
        return len(self.numbers)

    def rows(self, picked: np.ndarray) -> list[Numbered]:
        texts = (column.filter(picked).to_pylist() for column in self.columns)
        return list(zip(self.numbers[picked].tolist(), map(list, zip(*texts, strict=True)), strict=True))

    def merged(self, other: "Body") -> "Body":
        """The rows of both, in their order."""
        numbers, width = np.append(self.numbers, other.numbers), max(len(self.columns), len(other.columns))
        order = np.argsort(numbers, kind="stable")
        columns = (pa.chunked_array([*self._chunks(col), *other._chunks(col)]) for col in range(width))
        return Body(numbers[order], tuple(column.take(order) for column in columns))

    def _chunks(self, col: int) -> list[pa.Array]:
        return self.columns[col].chunks if col < len(self.columns) else [pa.repeat("", len(self))]


def anywhere(texts: pa.Array, pattern: str) -> bool:
    """Whether the texts, run together, have a match. One search is far quicker than one for each."""
    _, offsets, data = texts.buffers()
    ends = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    joined = pa.StringArray.from_buffers(1, pa.py_buffer(ends), data or pa.py_buffer(b""))
    return pc.match_substring_regex(joined, pattern)[0].as_py()


def read_body(rows: Iterable[list[str]]) -> Body:
    """Only one chunk at a time is held as Python objects."""
    remaining, start = iter(rows), 0
    numbers: list[np.ndarray] = []
    chunks: list[list[pa.Array]] = []
    while chunk := list(islice(remaining, CHUNK_ROWS)):
        filled = np.fromiter(map(any, chunk), bool, len(chunk))
        numbers.append(start + np.flatnonzero(filled))
        chunks.append(
            [pa.array(texts, pa.string()).filter(filled) for texts in zip_longest(*chunk, fillvalue="")]
        )
        start += len(chunk)
    columns = (
        pa.chunked_array(
            [
                own[col] if col < len(own) else pa.repeat("", len(n))
                for own, n in zip(chunks, numbers, strict=True)
            ]
        )
        for col in range(max(map(len, chunks)))
    )
    return Body(np.concatenate(numbers), tuple(columns))
