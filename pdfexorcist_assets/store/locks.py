"""One process at a time works on a document, and says how far it has come."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import Group

PROGRESS_INTERVAL_SECONDS = 0.5

Progress = Callable[[int, int], None]


def lock(path: Path) -> FileLock:
    """The system releases it when its process dies, so a crash leaves nothing to clear.

    A thread that holds it may take it again.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path, is_singleton=True)


@contextmanager
def if_free(path: Path) -> Iterator[bool]:
    """Takes the lock only if nobody holds it, and says whether it did."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, blocking=False))
        except Timeout:
            free = False
        else:
            free = True
        yield free


def document_lock(group: Group, name: str) -> FileLock:
    return lock(group.work_file("locks", name))


@contextmanager
def reporting(group: Group, name: str, also: Progress | None = None) -> Iterator[Progress]:
    """Yields a function that shows other processes the pages done. Hold the document's lock meanwhile."""
    path = group.work_file("progress", name)
    codec.save(path, (name, 0, 0))
    written = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal written
        if also:
            also(done, total)
        if time.monotonic() - written >= PROGRESS_INTERVAL_SECONDS:
            written = time.monotonic()
            codec.save(path, (name, done, total))

    try:
        yield report
    finally:
        path.unlink(missing_ok=True)


def load_progress(group: Group) -> dict[str, tuple[int, int]]:
    """Pages done and pages in all, for each document that a living process is reading."""
    entries = (codec.load(path, tuple[str, int, int]) for path in (group.work / "progress").glob("[!.]*"))
    return {name: (done, total) for name, done, total in filter(None, entries) if _busy(group, name)}


def _busy(group: Group, name: str) -> bool:
    with if_free(group.work_file("locks", name)) as free:
        return not free
