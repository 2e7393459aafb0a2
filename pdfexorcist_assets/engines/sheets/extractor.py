"""A recipe's own Python for an odd spreadsheet: it is given a reader, and yields DataFrames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest

import pandas as pd

from pdfexorcist_assets.engines.sheets.stored import stored_text
from pdfexorcist_assets.model.errors import ExorcistError, UnreadableError

CHUNK_ROWS = 100_000


class SheetReader:
    """Every value is text, and a blank is the empty string."""

    def __init__(self, rows: Callable[[], Iterator[list[str]]]) -> None:
        self._rows = rows

    def read(self, n_rows: int = 20) -> pd.DataFrame:
        """The first rows as they are, with no header. Rows and columns count from 0."""
        return pd.DataFrame(dict(enumerate(zip_longest(*islice(self._rows(), n_rows), fillvalue=""))))

    def iter(
        self, start_row: int = 0, columns: Sequence[str] | None = None, chunk_size: int = CHUNK_ROWS
    ) -> Iterator[pd.DataFrame]:
        """The rows from `start_row` on. `columns` names the first columns; without it, that row does."""
        rows = islice(self._rows(), start_row, None)
        names = list(next(rows, []) if columns is None else columns)
        while chunk := list(islice(rows, chunk_size)):
            yield pd.DataFrame([(row + [""] * len(names))[: len(names)] for row in chunk], columns=names)


def extracted_rows(
    name: str, extractor: Callable[[SheetReader], Iterable[pd.DataFrame]], reader: SheetReader, decimal: str
) -> Iterator[list[str]]:
    """The header, and then the rows of every frame."""
    header = None
    try:
        frames = extractor(reader)
        for frame in [frames] if isinstance(frames, pd.DataFrame) else frames:
            if header is None:
                header = list(frame.columns)
                yield list(map(str, header))
            if set(frame.columns) != set(header):
                raise ValueError(f"it yields the columns {list(frame.columns)} after {header}")
            for row in (
                frame[header].astype(object).where(frame[header].notna(), None).itertuples(False, None)
            ):
                yield [stored_text(value, decimal) for value in row]
    except ExorcistError:
        raise
    except Exception as error:
        raise UnreadableError(f"The extractor {name} failed: {type(error).__name__}: {error}") from error
