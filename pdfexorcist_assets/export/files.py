"""Write a result into a folder, in one of the formats."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from pdfexorcist_assets.export.json_ import write_json
from pdfexorcist_assets.export.review_list import ReviewItem, review_list
from pdfexorcist_assets.export.sheets import save_csv, write_xlsx
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table

FORMATS = ("csv", "xlsx", "parquet", "json")


def write(
    result: Result,
    format: str,
    folder: Path,
    stem: str | None = None,
    record: dict[str, Any] | None = None,
    *,
    bom: bool = False,
) -> list[Path]:
    """The files written. The last is the review list, where there is anything to review."""
    name = result.voted.document.name
    stem = stem or Path(name).stem
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    if format == "json":
        written.append(folder / f"{stem}.json")
        with written[-1].open("wb") as file:
            write_json(result, file, record)
    elif format == "xlsx":
        if result.output:
            written.append(folder / f"{stem}.xlsx")
            write_xlsx({table.name: table_rows(table, name) for table in result.output}, written[-1])
    else:
        for table in result.output:
            written.append(folder / f"{stem}.{table.name}.{format}")
            if format == "csv":
                save_csv(table_rows(table, name), written[-1], bom)
            else:
                _save_parquet(table, name, written[-1])
    review = folder / f"{stem}-review.csv"
    if entries := review_list(result):
        written.append(review)
        save_csv([ReviewItem._fields, *entries], review, bom)
    else:
        review.unlink(missing_ok=True)  # an earlier run's list would now mislead
    return written


def table_rows(table: Table, document: str) -> Iterator[Sequence[object]]:
    """The header and then the rows, with `_document` and `_page`."""
    yield [*(column.name for column in table.columns), "_document", "_page"]
    if not table.bulk:
        yield from ([*row.values, document, row.page] for row in table.rows)
        return
    from pdfexorcist_assets.core.conform.arrow import bulk_values

    origin = (document, table.rows[0].page)
    yield from (values + origin for values in bulk_values(table))


def _save_parquet(table: Table, document: str, path: Path) -> None:
    import pyarrow.parquet as pq

    from pdfexorcist_assets.core.conform.arrow import arrow_parts
    from pdfexorcist_assets.store.catalog import DICTIONARY_BYTES

    parts = arrow_parts(table, document)
    first = next(parts)
    with pq.ParquetWriter(path, first.schema, dictionary_pagesize_limit=DICTIONARY_BYTES) as writer:
        for part in chain([first], parts):
            writer.write_table(part)
