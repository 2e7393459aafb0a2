"""One data folder in one code location, and the names that it has there. The names are public."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import dagster as dg

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.pipeline.versions import code_version
from pdfexorcist_assets.store.places import slug

DISSENT = "dissent"
HISTORY = "history"
READING = "reading"


@dataclass(frozen=True)
class Deployment:
    folder: Path | None = None  # None: that of EXORCIST_DATA, whenever it is needed
    prefix: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, data: Path | str | None = None, key_prefix: str | Sequence[str] | None = None
    ) -> "Deployment":
        given = os.environ.get("EXORCIST_KEY_PREFIX", "") if key_prefix is None else key_prefix
        prefix = tuple(filter(None, given.split("/")) if isinstance(given, str) else given)
        if not all(re.fullmatch(r"[A-Za-z_]\w*", part, re.ASCII) for part in prefix):
            raise UsageError(
                f"The key prefix {given!r} cannot be part of Dagster's names. "
                "Use letters, digits and _, start with a letter, and put / between its parts."
            )
        return cls(None if data is None else Path(data).expanduser().absolute(), prefix)

    @property
    def data(self) -> Path:
        return self.folder or Path(os.environ.get("EXORCIST_DATA") or "data").absolute()

    def name(self, plain: str) -> str:
        """Of a job, sensor, op or resource, so that several data folders fit in one code location."""
        return "_".join((*self.prefix, plain))

    def key(self, *path: str) -> dg.AssetKey:
        return dg.AssetKey([*self.prefix, *path])

    def table(self, group: str, table: str) -> dg.AssetKey:
        """As dbt names a source's table."""
        parts = (f"{group}_" if group == READING else group, table)
        return self.key(*(part if re.fullmatch(r"[\w-]+", part, re.ASCII) else slug(part) for part in parts))

    @cached_property
    def partitions(self) -> dg.DynamicPartitionsDefinition:
        return dg.DynamicPartitionsDefinition(name=self.name("documents"))

    @cached_property
    def document(self) -> dg.AssetKey:
        return self.key("document")

    @cached_property
    def readings(self) -> dict[str, dg.AssetKey]:
        """By the engine's name."""
        return {
            engine.name: self.key(READING, re.sub(r"\W", "_", engine.name, flags=re.ASCII))
            for engine in registry.asset_engines()
        }

    @cached_property
    def vote(self) -> dg.AssetKey:
        return self.key("vote")

    @cached_property
    def tables(self) -> dg.AssetKey:
        return self.key("tables")

    @cached_property
    def published(self) -> dg.AssetKey:
        return self.key("published")

    @cached_property
    def groups(self) -> dg.AssetKey:
        return self.key("groups")

    @cached_property
    def parents(self) -> dict[dg.AssetKey, list[dg.AssetKey]]:
        """Of each asset that has a partition for each document."""
        readings = list(self.readings.values())
        return {
            self.document: [],
            **{key: [self.document] for key in readings},
            self.vote: readings,
            self.tables: [self.vote],
            self.published: [self.tables],
        }

    @cached_property
    def code_versions(self) -> dict[dg.AssetKey, str]:
        """The fingerprints under which the stages' results are stored."""
        judged = (self.vote, self.tables, self.published)
        return {key: code_version("verdict" if key in judged else "reading") for key in self.parents}
