"""Move a document's files into _published and out of it. Nothing here decides what may be published."""

import filecmp
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pdfexorcist_assets.store import postgres, warehouse
from pdfexorcist_assets.store.atomic import PARTIAL_SUFFIX, emptied, flush, replacing
from pdfexorcist_assets.store.column_types import NO_ROWS, own_files
from pdfexorcist_assets.store.formats import claim_format
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.locks import if_free, lock
from pdfexorcist_assets.store.places import DIGEST_CHARACTERS, HISTORY, Group, published_folder, slug
from pdfexorcist_assets.store.records import DocumentState, save_record
from pdfexorcist_assets.store.revisions import Keying, save_keyings

STAGING = "_staging"
ABANDONED_SECONDS = 86_400


def staging(group: Group, name: str) -> AbstractContextManager[Path]:
    """An empty folder on the file system of _published. Hold the document's lock meanwhile."""
    return emptied(published_folder(group.data) / STAGING / f"{slug(group.name)}.{slug(name)}")


def commit(
    group: Group,
    record: DocumentState,
    staged: Mapping[str, Path],
    folder: Path,
    *,
    keep_rows: bool = False,
    keyings: dict[str, Keying] | None = None,
    instead_of: DocumentState | None = None,
) -> DocumentState:
    """Makes the staged files, by their paths below _published, the only ones that the document has there.

    Every file is complete before the first one moves, so a full disk leaves the old edition whole. Until the
    last step the record is incomplete, so whatever stops this leaves the document due. `folder` is from
    `staging`.

    `instead_of` is another document, whose lock the caller holds too. Each of its tables becomes this one's
    in one step, so the rows of a renamed file are never missing and never there twice.
    """
    root, name = published_folder(group.data), record.name
    changed = {target: path for target, path in staged.items() if not _same(path, root / target)}
    for path in changed.values():
        flush(path)
    with _committing(group.data) as scratch:
        rows = _row_files(group, name)
        kept = [*rows, group.catalog_file("cells", name)] if keep_rows else []
        owned = [*rows, *(group.catalog_file(view, name) for view in warehouse.OWN_VIEWS)]
        inherited = _row_files(group, instead_of.name) if instead_of else []
        if instead_of:
            rows += inherited
            owned += [*inherited, *(group.catalog_file(v, instead_of.name) for v in warehouse.OWN_VIEWS)]
        dropped = [target for target in owned if target not in staged and target not in kept]
        for target in rows:
            if target in changed or target in dropped:
                _keep_in_history(root, target, scratch)
        published = record.published if keep_rows else None
        save_record(group, replace(record, published=published, complete=False), scratch)
        if instead_of:
            save_record(group, replace(instead_of, published=None, files=(), complete=False), scratch)
        for source in inherited:
            if (target := f"{os.path.dirname(source)}/{slug(name)}.parquet") in changed:
                os.replace(root / source, root / target)
        for target in dropped:
            if target in rows and record.published is None:
                _keep_columns(root / target, scratch)
            (root / target).unlink(missing_ok=True)
        for target in staged:
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            if target in changed:
                os.replace(changed[target], root / target)
            (root / target).with_name(NO_ROWS).unlink(missing_ok=True)
        for target in dropped:
            with suppress(OSError):  # it goes only if it is empty
                (root / target).parent.rmdir()
        if keyings is not None:
            save_keyings(group, keyings, scratch)
        warehouse.refresh(group.data, scratch, [*staged, *owned])
    present = [target for target in sorted([*staged, *kept]) if (root / target).exists()]
    sizes = tuple((target, (root / target).stat().st_size) for target in present)
    record = replace(record, files=sizes, complete=False)
    try:
        postgres.mirror(group, [name, instead_of.name] if instead_of else [name])
        record = replace(record, complete=True)
    finally:
        save_record(group, record, folder)
    return record


def intact(group: Group, record: DocumentState) -> bool:
    """Its last commit ended, and nobody has deleted or cut its files since."""
    root = published_folder(group.data)
    try:
        return record.complete and all(
            os.stat(f"{root}/{path}").st_size == size for path, size in record.files
        )
    except FileNotFoundError:
        return False


def tidy(group: Group) -> None:
    """Clears what killed runs left half written, and mends a warehouse that was deleted or moved."""
    with _committing(group.data) as scratch:
        warehouse.refresh(group.data, scratch)
    for folder in (published_folder(group.data) / STAGING).glob(f"{slug(group.name)}.*"):
        with if_free(group.work / "locks" / folder.suffix[1:]) as free:
            if free:
                shutil.rmtree(folder, ignore_errors=True)
    for partial in group.work.glob(f"*/.*{PARTIAL_SUFFIX}"):
        with suppress(FileNotFoundError):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()


@contextmanager
def _committing(data: Path) -> Iterator[Path]:
    with (
        lock(data / "_work" / "publication.lock"),
        emptied(published_folder(data) / STAGING / "_") as scratch,
    ):
        claim_format(data, scratch)
        yield scratch


def _row_files(group: Group, name: str) -> list[str]:
    """Looked for on disk, so that rows are found even when their record is lost."""
    tables = sorted(os.listdir(group.published)) if group.published.is_dir() else []
    file = f"{slug(name)}.parquet"
    return [f"{group.name}/{table}/{file}" for table in tables if (group.published / table / file).exists()]


def _same(staged: Path, published: Path) -> bool:
    return published.exists() and filecmp.cmp(staged, published, shallow=False)


def _keep_in_history(root: Path, target: str, scratch: Path) -> None:
    copy = (root / HISTORY / target).with_suffix(f".{hash_file(root / target)[:DIGEST_CHARACTERS]}.parquet")
    with replacing(copy, durable=True, scratch=scratch) as partial:
        shutil.copyfile(root / target, partial)


def _keep_columns(path: Path, scratch: Path) -> None:
    """Before a table's last file goes, so that its view gives no rows, and not an error."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if all(other == path.name for other in own_files(path.parent)):
        with (
            suppress(pa.ArrowInvalid),
            replacing(path.with_name(NO_ROWS), scratch=scratch) as partial,
        ):
            pq.write_table(pq.read_schema(path).empty_table(), partial)
