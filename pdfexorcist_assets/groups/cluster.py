"""Hold a cluster's workers to the program, engines and limits of `exorcist up`.

All three are part of what a document's record rests on. The sensor would take the work of a worker that
differs for out of date, and ask for it again without end.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import environment_limits
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.pipeline.versions import code_version
from pdfexorcist_assets.store import codec

SETUP_FILE = "up.setup"


@contextmanager
def announcing_setup(home: Path) -> Iterator[None]:
    codec.save(home / SETUP_FILE, _setup())
    try:
        yield
    finally:
        (home / SETUP_FILE).unlink(missing_ok=True)


def require_same_setup(home: Path) -> None:
    ours = _setup()
    theirs = codec.load(home / SETUP_FILE, dict[str, str]) or ours
    differences = [
        f"{name} is {ours.get(name, 'missing')} here and {theirs.get(name, 'missing')} there"
        for name in theirs | ours
        if ours.get(name) != theirs.get(name)
    ]
    if differences:
        raise UsageError(
            f"This worker differs from `exorcist up`: {'; '.join(differences)}. "
            "Make them alike, and start it again."
        )


def _setup() -> dict[str, str]:
    engines = [engine for engine in registry.all_engines().values() if engine.installed]
    return {
        "the program": code_version("verdict"),
        **{f"the engine {engine.name}": registry.version(engine) for engine in engines},
        **{f"the limit {name}": str(value) for name, value in asdict(environment_limits()).items()},
    }
