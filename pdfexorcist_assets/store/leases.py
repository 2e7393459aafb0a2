"""Tell a run whose process was killed from one that is still working, on this machine or another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pdfexorcist_assets.store.locks import if_free, lock


@contextmanager
def lease(data: Path, run_id: str) -> Iterator[None]:
    """A thread that holds it may take it again."""
    held = _folder(data) / f"{run_id}.held"
    guard = lock(held.with_suffix(".lock"))
    if guard.is_locked:
        yield
        return
    with guard:
        held.touch()
        try:
            yield
        finally:
            held.unlink(missing_ok=True)
    held.with_suffix(".lock").unlink(missing_ok=True)


def abandoned(data: Path) -> Iterator[str]:
    """The runs that died holding a lease. Each is forgotten once the caller has dealt with it."""
    for held in _folder(data).glob("*.held"):
        with if_free(held.with_suffix(".lock")) as free:
            dead = free and held.exists()
        if dead:
            yield held.stem
            held.unlink(missing_ok=True)
        if free:
            held.with_suffix(".lock").unlink(missing_ok=True)


def _folder(data: Path) -> Path:
    return data / "_work" / "leases"
