"""Which engines exist, which are installed, and which ones a document is read with."""

import difflib
import importlib
import importlib.util
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError

EngineKind = Literal["text", "ink", "ocr", "layout"]


@dataclass(frozen=True)
class Engine:
    name: str
    family: str  # engines of one family share their mistakes, so they vote once
    kind: EngineKind
    module: str  # defines Reader(document, settings)
    packages: tuple[tuple[str, str], ...] = ()  # (import name, distribution)
    program: tuple[str, ...] = ()  # the command that prints the version of a program that it runs
    remedy: str = "reinstall pdfexorcist-assets"
    default: bool = True
    function: Callable[..., Any] | None = None  # of a plug-in
    in_process: bool = False

    @property
    def installed(self) -> bool:
        found = all(importlib.util.find_spec(name) for name, _ in self.packages)
        return found and (not self.program or shutil.which(self.program[0]) is not None)

    def open(self, document: Document, settings: Settings) -> Any:
        reader = importlib.import_module(self.module).Reader
        return reader(document, settings, self) if self.function else reader(document, settings)


_HERE = "pdfexorcist_assets.engines"
_PYMUPDF = (("pymupdf", "pymupdf"),)

ENGINES: dict[str, Engine] = {
    engine.name: engine
    for engine in (
        Engine("pymupdf", "mupdf", "text", f"{_HERE}.pymupdf_", _PYMUPDF),
        Engine("pdfium", "pdfium", "text", f"{_HERE}.pdfium_", (("pypdfium2", "pypdfium2"),)),
        Engine(
            "pdftotext",
            "poppler",
            "text",
            f"{_HERE}.pdftotext_",
            program=("pdftotext", "-v"),
            remedy="install Poppler: apt install poppler-utils, dnf install poppler-utils or brew install poppler",
        ),
        Engine(
            "pdfplumber",
            "pdfminer",
            "text",
            f"{_HERE}.pdfplumber_",
            (("pdfplumber", "pdfplumber"), ("pdfminer", "pdfminer.six")),
        ),
        Engine("ink", "ink", "ink", f"{_HERE}.ink", _PYMUPDF),
        Engine(
            "tesseract",
            "tesseract",
            "ocr",
            f"{_HERE}.ocr.tesseract",
            (("pytesseract", "pytesseract"),),
            ("tesseract", "--version"),
            "install Tesseract: apt install tesseract-ocr, dnf install tesseract or brew install tesseract",
        ),
        Engine("rapidocr", "paddleocr", "ocr", f"{_HERE}.ocr.rapidocr", (("rapidocr", "rapidocr"),)),
    )
}

# It reads no characters, so it has no ballot and no asset, and cannot be selected.
LAYOUT_MODEL = Engine("layout-model", "layout-model", "layout", f"{_HERE}.layout_model", _PYMUPDF)


def all_engines() -> dict[str, Engine]:
    """The engines by name, in the order in which they are asked."""
    return ENGINES


def default_engines() -> tuple[Engine, ...]:
    """Those that are asked when none is named, installed or not."""
    return tuple(engine for engine in all_engines().values() if engine.default)


def select(settings: Settings) -> tuple[Engine, ...]:
    """The engines to ask.

    Named engines replace the defaults. The ink witness always stays, since no text is verified without it,
    and so do the OCR engines unless one is named.
    """
    defaults = [engine for engine in default_engines() if engine.installed]
    if settings.engines is None:
        chosen = defaults
    else:
        named = {name: _named(name) for name in settings.engines}
        if not named:
            raise UsageError("No engine is named. `exorcist engines` lists them.")
        kept = {"ink", "ocr"} - {engine.kind for engine in named.values()}
        chosen = [
            engine
            for engine in all_engines().values()
            if engine.name in named or (engine.kind in kept and engine in defaults)
        ]
    families = dict(settings.families)
    return tuple(replace(engine, family=families.get(engine.name, engine.family)) for engine in chosen)


def _named(name: str) -> Engine:
    engines = all_engines()
    if name not in engines:
        close = difflib.get_close_matches(name.lower(), engines, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(engines)}."
        raise UsageError(f"There is no engine {name!r}. {hint}")
    if not engines[name].installed:
        raise UsageError(f"The engine {name!r} is not installed. To get it, {engines[name].remedy}.")
    return engines[name]


def version(engine: Engine) -> str:
    """The versions of all that an installed engine runs."""
    parts = [_package_version(distribution) for _, distribution in engine.packages]
    if engine.program:
        parts.insert(0, _program_version(engine.program))
    return ", ".join(parts)


@cache
def _package_version(distribution: str) -> str:
    from importlib.metadata import version

    return f"{distribution} {version(distribution)}"


@cache
def _program_version(command: tuple[str, ...]) -> str:
    printed = subprocess.run(command, capture_output=True, text=True, timeout=60)
    number = re.search(r"\d+(\.\d+)+", printed.stdout + printed.stderr)
    return f"{command[0]} {number[0] if number else 'of unknown version'}"
