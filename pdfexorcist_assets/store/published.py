"""Move a document's files into _published and out of it. Nothing here decides what may be published."""

import filecmp
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pdfexorcist_assets.store import warehouse
from pdfexorcist_assets.store.atomic import flush, replacing
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import DIGEST_CHARACTERS, HISTORY, Group, published_folder, slug
from pdfexorcist_assets.store.records import Record, load_record, save_record


@contextmanager
def staging(group: Group, name: str) -> Iterator[Path]:
    """An empty folder on the file system of _published. Hold the document's lock meanwhile."""
    folder = published_folder(group.data) / "_staging" / slug(f"{group.name}/{name}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def commit(group: Group, record: Record, staged: Mapping[str, Path], *, keep_rows: bool = False) -> Record:
    """Makes the staged files, by their paths below _published, the only ones that the document has there.

    Every file is complete before the first one moves, so a full disk leaves the old edition whole.
    """
    root = published_folder(group.data)
    changed = {target: path for target, path in staged.items() if not _same(path, root / target)}
    for path in changed.values():
        flush(path)
    with lock(group.data / "_work" / "publication.lock"):
        rows = _row_files(group, record.name)
        kept = [*rows, group.catalog_file("cells", record.name)] if keep_rows else []
        owned = [*rows, *(group.catalog_file(view, record.name) for view in warehouse.OWN_VIEWS)]
        dropped = [target for target in owned if target not in staged and target not in kept]
        for target in rows:
            if target in changed or target in dropped:
                _keep_in_history(root, target)
        if previous := load_record(group, record.name):
            save_record(group, replace(previous, complete=False))
        for target in dropped:
            _drop(root / target, keep_columns=target in rows and record.published is None)
        for target, path in changed.items():
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            os.replace(path, root / target)
            (root / target).with_name(warehouse.NO_ROWS).unlink(missing_ok=True)
        warehouse.refresh(group.data)
        present = [target for target in sorted([*staged, *kept]) if (root / target).exists()]
        record = replace(record, files=tuple((target, (root / target).stat().st_size) for target in present))
        save_record(group, record)
    return record


def intact(group: Group, record: Record) -> bool:
    """Its last commit ended, and nobody has deleted or cut its files since."""
    root = published_folder(group.data)
    try:
        return record.complete and all(
            os.stat(f"{root}/{path}").st_size == size for path, size in record.files
        )
    except FileNotFoundError:
        return False


def refresh_warehouse(data: Path) -> None:
    with lock(data / "_work" / "publication.lock"):
        warehouse.refresh(data)


def _row_files(group: Group, name: str) -> list[str]:
    """Looked for on disk, so that rows are found even when their record is lost."""
    tables = sorted(os.listdir(group.published)) if group.published.is_dir() else []
    file = f"{slug(name)}.parquet"
    return [f"{group.name}/{table}/{file}" for table in tables if (group.published / table / file).exists()]


def _same(staged: Path, published: Path) -> bool:
    return published.exists() and filecmp.cmp(staged, published, shallow=False)


def _keep_in_history(root: Path, target: str) -> None:
    digest = hash_file(root / target)[:DIGEST_CHARACTERS]
    with replacing((root / HISTORY / target).with_suffix(f".{digest}.parquet"), durable=True) as partial:
        shutil.copyfile(root / target, partial)


def _drop(path: Path, *, keep_columns: bool) -> None:
    if keep_columns and not any(other != path for other in path.parent.glob("*parquet")):
        import pyarrow as pa
        import pyarrow.parquet as pq

        with suppress(pa.ArrowInvalid), replacing(path.with_name(warehouse.NO_ROWS)) as partial:
            pq.write_table(pq.read_schema(path).empty_table(), partial)
    path.unlink(missing_ok=True)
    with suppress(OSError):
        path.parent.rmdir()
