"""Write files so that a reader, or a run after a crash, sees the old one or the new one and never a part."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def partial_path(folder: Path) -> Path:
    """A new hidden name in the folder, for a file that is not complete yet."""
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}"


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block ends well."""
    partial = partial_path(path.parent)
    try:
        yield partial
        if durable:
            flush(partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as partial:
        partial.write_bytes(content)


def flush(path: Path) -> None:
    """Without this, a power cut can keep a file's new name and lose its content."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
