"""Runs the engines on one document. Every engine call passes through here, to be guarded and cached."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.engines.registry import Engine, EngineKind
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.reading import Reading
from pdfexorcist_assets.pipeline.versions import code_version
from pdfexorcist_assets.store.cache import Cache, CacheKey

T = TypeVar("T")

EVERY_PAGE = 0
# What the supervisor has seen hang or crash, by (engine, page). Those calls are not made again.
Lost = Mapping[tuple[str, int], str]


@dataclass(frozen=True)
class EngineFailure:
    error: str


class EngineRunner:
    def __init__(
        self,
        document: Document,
        settings: Settings,
        engines: tuple[Engine, ...] | None = None,
        cache: Cache | None = None,
        announce: Callable[[str | None], None] = lambda engine: None,
    ) -> None:
        self.document, self.settings = document, settings
        self.engines = registry.select(settings) if engines is None else engines
        self.lost: Lost = {}
        self._by_name = {
            engine.name: engine for engine in (*self.engines, registry.TAGS, registry.LAYOUT_MODEL)
        }
        self._cache, self._announce = cache, announce
        self._readers: dict[str, Any] = {}
        self._running: str | None = None
        self._stamp: tuple[int, int, int] | None = None

    def names(self, kind: EngineKind) -> tuple[str, ...]:
        return tuple(engine.name for engine in self.engines if engine.kind == kind)

    def family(self, name: str) -> str:
        return self._by_name[name].family

    def reader(self, name: str) -> Any:
        """The engine's reader, opened once. Call it only inside the work given to `ask`."""
        if name not in self._readers:
            self._readers[name] = self._engine(name).open(self.document, self.settings)
        return self._readers[name]

    def read(self, name: str, page: int) -> Reading:
        answer = self.ask(name, page, "read", Reading, lambda: self.reader(name).read(page))
        return Reading(name, page, error=answer.error) if isinstance(answer, EngineFailure) else answer

    def ask(self, name: str, page: int, question: str, kind: Any, work: Callable[[], T]) -> T | EngineFailure:
        """Do an engine's work on a page, or say why it failed.

        `question` tells the answer from the engine's others on that page, in the cache. `kind` is its type,
        which msgspec must be able to decode, or None to keep it out of the cache.
        """
        if error := self.lost.get((name, page)) or self.lost.get((name, EVERY_PAGE)):
            return EngineFailure(error)
        cache = self._cache if kind is not None and not self._engine(name).function else None
        if cache and (known := cache.get(self._key(name, page, question), kind)) is not None:
            return known
        self._confirm_file()
        outer, self._running = self._running, name
        self._announce(name)
        try:
            answer = work()
        except Exception as error:
            self._confirm_file()
            return EngineFailure(f"{type(error).__name__}: {error}"[:300])
        finally:
            self._running = outer
            self._announce(outer)
        self._confirm_file()
        if cache:
            cache.put(self._key(name, page, question), answer)
        return answer

    def close(self) -> None:
        for reader in self._readers.values():
            with contextlib.suppress(Exception):
                reader.close()
        self._readers.clear()

    def _engine(self, name: str) -> Engine:
        # An engine that is not asked for a ballot may still be needed, as pymupdf is to survey a page.
        return self._by_name.get(name) or registry.ENGINES[name]

    def _key(self, name: str, page: int, question: str) -> CacheKey:
        setting = (
            registry.version(self._engine(name)),
            self.settings.languages,
            self.settings.limits.megapixels,
        )
        return CacheKey(code_version("reading"), self.document.sha256, repr((name, page, question, setting)))

    def _confirm_file(self) -> None:
        """Refuse to read, or to cache, bytes other than those that the document's hash names."""
        try:
            status = os.stat(self.document.path)
            stamp = status.st_size, status.st_mtime_ns, status.st_ino
            if stamp == self._stamp:
                return
            with open(self.document.path, "rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == self.document.sha256:
                    self._stamp = stamp
                    return
        except OSError:
            pass
        raise SourceReplacedError(
            f"{self.document.name} was replaced or removed while it was read. Run it again."
        )


class SourceReplacedError(UnreadableError):
    """The file is no longer the one that was identified. Nothing is wrong with either edition."""
