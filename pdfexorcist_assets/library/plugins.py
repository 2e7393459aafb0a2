"""Users' own engines, and every engine as a function from a path to lines."""

import hashlib
import marshal
import re
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.lines import PageLines

Extractor = Callable[[Path], Iterable[tuple[int, Any]]]
F = TypeVar("F", bound=Extractor)

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")  # it becomes part of an asset key


def register(
    name: str,
    default: bool = False,
    in_process: bool = False,
    family: str | None = None,
    boxes: bool = False,
    reads: Literal["text", "pixels"] = "text",
) -> Callable[[F], F]:
    """Add an engine: a function from a path to `(page_no, lines)`, a line being a list of `(x, text)`.

    With `boxes`, it yields `(page_no, words)`, a word being `(x0, x1, y_bottom, text, y_top)` in points from
    the top left. One that reads pixels votes on scans, and must give boxes. It runs in a worker process,
    where a crash or a hang costs only its ballot, unless `in_process` keeps it in the caller's.
    """
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise UsageError(
            f'{name!r} cannot name an engine. Use letters, digits and _, as in @register("mine").'
        )
    if name in registry.ENGINES and registry.ENGINES[name].function is None:
        raise UsageError(f"{name!r} is a built-in engine. Choose another name.")
    if reads not in ("text", "pixels") or (reads == "pixels" and not boxes):
        raise UsageError('An engine has reads="text", or reads="pixels" with boxes=True.')

    def add(function: F) -> F:
        code = marshal.dumps(getattr(function, "__code__", None), 2)
        registry.ENGINES[name] = registry.Engine(
            name,
            family or name,
            "ocr" if reads == "pixels" else "text",
            "pdfexorcist_assets.engines.plugins.function:FunctionReader",
            default=default,
            function=function,
            identity=f"plug-in {hashlib.sha256(code).hexdigest()[:8]}",
            boxes=boxes,
            in_process=in_process,
        )
        return function

    return add


class Extractors(MutableMapping[str, Extractor]):
    """The engines that read characters, by name. Deleting a plug-in unregisters it."""

    def _engines(self) -> dict[str, registry.Engine]:
        return {name: e for name, e in registry.all_engines().items() if e.kind != "ink"}

    def __getitem__(self, name: str) -> Extractor:
        return self._engines()[name].function or partial(_lines_of, name)

    def __setitem__(self, name: str, function: Extractor) -> None:
        register(name)(function)

    def __delitem__(self, name: str) -> None:
        if self._engines()[name].function is None:
            raise UsageError(f"{name!r} is a built-in engine, and stays. Leave it out of `methods`.")
        del registry.ENGINES[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._engines())

    def __len__(self) -> int:
        return len(self._engines())

    def __repr__(self) -> str:
        return f"EXTRACTORS({', '.join(self)})"


EXTRACTORS = Extractors()


def _lines_of(name: str, path: Path) -> list[PageLines]:
    from pdfexorcist_assets.pipeline.session import Session

    with Session(Settings(engines=(name,), min_agree=1)) as session:
        return session.lines(session.identify(path)).pages.get(name, [])
