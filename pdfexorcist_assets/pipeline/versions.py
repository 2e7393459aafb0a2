"""Fingerprints of the code and the engines, so that nothing cached outlives what computed it."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Literal

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Settings

PACKAGE = Path(__file__).parents[1]
# The folders whose code can change each kind of stored result. A vote is stored under its verdict's.
FOLDERS = {
    "reading": ("model", "engines", "store", "pipeline", "core"),
    "verdict": ("model", "engines", "store", "pipeline", "core", "export", "groups"),
}


@cache
def code_version(result: Literal["reading", "verdict"]) -> str:
    digest = hashlib.sha256()
    for folder in FOLDERS[result]:
        if not (PACKAGE / folder).is_dir():
            raise FileNotFoundError(f"The package has no folder {folder}.")
        for path in sorted((PACKAGE / folder).rglob("[!.]*.*")):
            if path.parent.name != "__pycache__":
                digest.update(path.relative_to(PACKAGE).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def verdict_version(settings: Settings) -> str:
    """Changes whenever the same file and recipe could be voted or judged differently."""
    engines = [(e.name, e.family, registry.version(e)) for e in registry.select(settings)]
    return hashlib.sha256(repr((code_version("verdict"), engines, settings)).encode()).hexdigest()[:16]
