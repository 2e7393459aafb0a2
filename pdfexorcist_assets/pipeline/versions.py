"""Fingerprints of the code and the engines, so that nothing cached outlives what computed it."""

import hashlib
from functools import cache
from pathlib import Path

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Settings

PACKAGE = Path(__file__).parents[1]


@cache
def code_version(*layers: str) -> str:
    """A hash of the source of these layers of the package."""
    digest = hashlib.sha256()
    for layer in layers:
        for path in sorted((PACKAGE / layer).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def voting_version(settings: Settings) -> str:
    """Changes whenever the same file and recipe could be voted differently."""
    engines = [(e.name, e.family, registry.version(e)) for e in registry.select(settings)]
    code = code_version("model", "engines", "core", "pipeline")
    return hashlib.sha256(repr((code, engines, settings)).encode()).hexdigest()[:16]
