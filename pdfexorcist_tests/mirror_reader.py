"""The two ways to read a mirror. Each gives the rows by table."""

import io
import json

import pyarrow.parquet as pq


def by_folder(storage, root, group):
    paths = [path for path in storage.find(f"{root}/{group}") if path.endswith(".parquet")]
    return _rows(storage, [(path.split("/")[-2], path) for path in paths])


def by_manifest(storage, root, group):
    editions = json.loads(storage.cat_file(f"{root}/{group}/_manifest.json"))["documents"].values()
    return _rows(
        storage, [(table, f"{root}/{path}") for e in editions for table, path in e["tables"].items()]
    )


def _rows(storage, files):
    tables = {}
    for table, path in files:
        tables.setdefault(table, []).extend(pq.read_table(io.BytesIO(storage.cat_file(path))).to_pylist())
    return tables
