"""An engine that a user wrote: a function from a path to each page's lines, or to its boxed words."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pdfexorcist_assets.core.words.keyed.align import lay_lines
from pdfexorcist_assets.core.words.keyed.lines import group_words
from pdfexorcist_assets.engines.plugins.guide import guide_words
from pdfexorcist_assets.engines.registry import Engine
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.lines import Line
from pdfexorcist_assets.model.reading import Reading, Token


class FunctionReader:
    def __init__(self, document: Document, settings: Settings, engine: Engine) -> None:
        self._document, self._settings, self._engine = document, settings, engine
        self._coming: Iterator[tuple[int, Any]] | None = None
        self._pages: dict[int, list[Any]] = {}
        self._error: Exception | None = None

    def _given(self, page: int) -> list[Any]:
        """The function runs only as far as the page, so that the time limit is that of a page."""
        assert self._engine.function
        if page not in self._pages and self._error is None:
            try:
                if self._coming is None:
                    self._coming = iter(self._engine.function(Path(self._document.path)))
                for number, content in self._coming:
                    self._pages[int(number)] = list(content)
                    if int(number) == page:
                        break
            except Exception as error:
                self._error = error
        if page not in self._pages and self._error is not None:
            raise self._error
        return self._pages.get(page, [])

    def lines(self, page: int) -> list[Line]:
        if self._engine.boxes:
            return group_words(self._given(page))
        return [[(float(x), str(text)) for x, text in line] for line in self._given(page)]

    def read(self, page: int) -> Reading:
        if self._engine.boxes:
            tokens = [
                Token(str(text), Box(*map(float, (x0, top, x1, bottom))))
                for x0, x1, bottom, text, top in self._given(page)
            ]
        else:
            lines = [" ".join(text for _, text in sorted(line)) for line in self.lines(page)]
            words = guide_words(self._document, self._settings, page)
            tokens = [
                Token(text, words[index].box) for index, text in sorted(lay_lines(lines, words).items())
            ]
        return Reading(self._engine.name, page, tokens=tuple(token for token in tokens if token.text.strip()))

    def close(self) -> None:
        self._pages.clear()
