"""The names in the graph. They are public."""

import re

import dagster as dg

from pdfexorcist_assets.engines import registry

DOCUMENTS = dg.DynamicPartitionsDefinition(name="documents")

DOCUMENT = dg.AssetKey("document")
VOTE = dg.AssetKey("vote")
TABLES = dg.AssetKey("tables")
PUBLISHED = dg.AssetKey("published")

DISSENT = "dissent"
HISTORY = "history"
JOB = "process_document"


def readings() -> dict[str, dg.AssetKey]:
    """The asset of each engine, by the engine's name."""
    return {
        engine.name: dg.AssetKey(["reading", re.sub(r"\W", "_", engine.name, flags=re.ASCII)])
        for engine in registry.asset_engines()
    }
