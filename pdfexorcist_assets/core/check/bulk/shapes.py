"""Texts that differ only in their digits, as $1,200.50 and $7,315.25 do, have one shape and one reading."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

EXAMPLES = 5  # of each shape: enough for the parser to weigh them as it would the whole column


class Shapes(NamedTuple):
    offsets: np.ndarray  # of each text in `data`
    data: np.ndarray
    spellings: pa.Array  # of each shape, in the order in which they first occur
    rows: np.ndarray  # those of the first shape, then those of the second
    starts: np.ndarray  # of each shape in `rows`, and their end

    def witnesses(self, most_shapes: int | None = None) -> np.ndarray:
        """The first rows of each shape."""
        places = self.starts[:-1][:most_shapes, None] + np.arange(EXAMPLES)
        return self.rows[places[places < self.starts[1:][:most_shapes, None]]]


def shapes_of(texts: pa.Array) -> Shapes:
    offsets = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset : texts.offset + len(texts) + 1]
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    is_digit = data - np.uint8(ord("0")) < 10
    # A zero that leads or ends the digits bears on their reading: 0,125 is no thousand, nor is 1.50 whole.
    hidden = np.zeros(len(data) + 1, bool)
    np.logical_and(is_digit[:-2], is_digit[2:], out=hidden[1:-2])
    hidden[offsets] = hidden[offsets - 1] = False
    hidden = hidden[:-1]
    hidden |= data != ord("0")
    hidden &= is_digit
    masked = np.maximum(data, hidden.view(np.uint8) * np.uint8(ord("9")))
    spelled = pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(masked))
    shapes = spelled.dictionary_encode()
    which = shapes.indices.to_numpy().astype(np.min_scalar_type(len(shapes.dictionary)))
    rows = np.argsort(which, kind="stable")
    starts = np.searchsorted(which[rows], np.arange(len(shapes.dictionary) + 1, dtype=which.dtype))
    return Shapes(offsets, data, shapes.dictionary, rows, starts)
