"""Write files so that a reader, or a run after a crash, sees the old one or the new one and never a part."""

import atexit
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


@contextmanager
def replacing(path: Path, *, durable: bool = False, scratch: Path | None = None) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block ends well.

    It lies beside `path`, or in `scratch`, which must be on the same file system.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = (scratch or path.parent) / f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}"
    try:
        yield partial
        if durable:
            flush(partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes, *, scratch: Path | None = None) -> None:
    with replacing(path, scratch=scratch) as partial:
        partial.write_bytes(content)


@contextmanager
def emptied(folder: Path) -> Iterator[Path]:
    """A scratch folder, cleared of what a killed process left there. Hold a lock on it meanwhile."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="exorcist-")
    try:
        yield Path(folder)
    finally:
        remove_scratch(folder)


def remove_scratch(path: str) -> None:
    """Windows deletes no file that is open, as the last document is in a worker. That waits for our exit."""
    _remove(path)
    if os.path.exists(path):
        atexit.register(_remove, path)


def _remove(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        os.unlink(path)


def flush(path: Path) -> None:
    """Without this, a power cut can keep a file's new name and lose its content."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
