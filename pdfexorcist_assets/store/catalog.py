"""The columns of the warehouse's own views, and the one way in which Parquet is written."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pdfexorcist_assets.store.codec import FORMAT_VERSION

ROW_GROUP_ROWS = 100_000
DICTIONARY_BYTES = 65_536  # a column with more distinct values is written faster, and smaller, without one

_BALLOT = pa.struct([("text", pa.string()), ("engines", pa.list_(pa.string())), ("note", pa.string())])
_OWNER = [("_group", pa.string()), ("_document", pa.string())]

SCHEMAS = {
    "documents": pa.schema(
        [
            *_OWNER,
            ("sha256", pa.string()),
            ("route", pa.string()),
            ("confidence", pa.float64()),
            ("reasons", pa.list_(pa.string())),
            ("warnings", pa.list_(pa.string())),
            ("published", pa.bool_()),
            ("stale", pa.bool_()),
            ("published_sha256", pa.string()),
            ("published_rows", pa.int64()),
            ("duplicate_of", pa.string()),
        ]
    ),
    "checks": pa.schema(
        [
            *_OWNER,
            ("_table", pa.string()),
            ("name", pa.string()),
            ("kind", pa.string()),
            ("blocking", pa.bool_()),
            ("outcome", pa.string()),
            ("passed", pa.int64()),
            ("failed", pa.int64()),
            ("unjudged", pa.int64()),
            ("messages", pa.list_(pa.string())),
        ]
    ),
    "cells": pa.schema(
        [
            *_OWNER,
            ("_table", pa.string()),
            ("_row", pa.int64()),
            ("_column", pa.string()),
            ("value", pa.string()),
            ("text", pa.string()),
            ("status", pa.string()),
            ("reason", pa.string()),
            ("sha256", pa.string()),
            ("page", pa.int32()),
            ("x0", pa.float64()),
            ("top", pa.float64()),
            ("x1", pa.float64()),
            ("bottom", pa.float64()),
            ("sheet", pa.string()),
            ("address", pa.string()),
            ("evidence", pa.list_(pa.string())),
            ("ballots", pa.list_(_BALLOT)),
        ]
    ),
}


def parquet_writer(path: Path, schema: pa.Schema, *, small: bool = False) -> pq.ParquetWriter:
    """Equal rows give equal bytes: nothing of the time, the machine or the path goes in.

    A `small` file has no dictionaries, which for a few rows double the time and save no space.
    """
    metadata = {**(schema.metadata or {}), b"exorcist_format": b"%d" % FORMAT_VERSION}
    return pq.ParquetWriter(
        path,
        schema.with_metadata(metadata),
        compression="zstd",
        dictionary_pagesize_limit=DICTIONARY_BYTES,
        use_dictionary=not small,
    )


def write_parquet(path: Path, table: pa.Table) -> Path:
    with parquet_writer(path, table.schema) as writer:
        writer.write_table(table, row_group_size=ROW_GROUP_ROWS)
    return path
