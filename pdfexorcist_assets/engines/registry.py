"""Which engines exist, which are installed, and which ones a document is read with."""

import difflib
import hashlib
import importlib
import importlib.util
import logging
import os
import pkgutil
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import entry_points
from importlib.metadata import version as distribution_version
from typing import Any, Literal

from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError

ENTRY_POINTS = "pdfexorcist_assets.engines"
OLDEST_POPPLER = "21.03"  # which gave pdftotext the option -cropbox

EngineKind = Literal["text", "ink", "ocr", "vision", "layout"]


@dataclass(frozen=True)
class Engine:
    name: str
    family: str  # engines of one family share their mistakes, so they vote once
    kind: EngineKind
    reader: str  # "module:name", of what makes its reader from the document and the settings
    packages: tuple[tuple[str, str], ...] = ()  # (import name, distribution)
    program: tuple[str, ...] = ()  # the command that prints the version of a program that it runs
    remedy: str = "reinstall pdfexorcist-assets"
    default: bool = True
    environment: tuple[str, ...] = ()  # variables that must be set; they are part of its version
    grids: bool = False  # its reader also has tables(page), which join the vote on structure
    # Of a plug-in. A function is a new object in each process, so `identity` stands in for it in comparisons.
    function: Callable[..., Any] | None = field(default=None, compare=False)
    identity: str = ""
    boxes: bool = False
    in_process: bool = False
    oldest: str = ""  # version of its program that will do

    @property
    def installed(self) -> bool:
        found = all(importlib.util.find_spec(name) for name, _ in self.packages)
        found = found and all(map(os.environ.get, self.environment))
        return found and (not self.program or shutil.which(self.program[0]) is not None)

    def open(self, document: Document, settings: Settings) -> Any:
        reader = pkgutil.resolve_name(self.reader)
        return reader(document, settings, self) if self.function else reader(document, settings)


_HERE = "pdfexorcist_assets.engines"
_PYMUPDF = (("pymupdf", "pymupdf"),)

ENGINES: dict[str, Engine] = {
    engine.name: engine
    for engine in (
        Engine("pymupdf", "mupdf", "text", f"{_HERE}.text.pymupdf_:PymupdfReader", _PYMUPDF),
        Engine(
            "pdfium", "pdfium", "text", f"{_HERE}.text.pdfium_:PdfiumReader", (("pypdfium2", "pypdfium2"),)
        ),
        Engine(
            "pdftotext",
            "poppler",
            "text",
            f"{_HERE}.text.pdftotext_:PdftotextReader",
            program=("pdftotext", "-v"),
            oldest=OLDEST_POPPLER,
            remedy="install Poppler: apt or dnf install poppler-utils, or brew install poppler",
        ),
        Engine(
            "pdfplumber",
            "pdfminer",
            "text",
            f"{_HERE}.text.pdfplumber_:PdfplumberReader",
            (("pdfplumber", "pdfplumber"), ("pdfminer", "pdfminer.six")),
        ),
        Engine("ink", "ink", "ink", f"{_HERE}.ink:InkReader", _PYMUPDF),
        Engine(
            "tesseract",
            "tesseract",
            "ocr",
            f"{_HERE}.ocr.tesseract:TesseractReader",
            (("pytesseract", "pytesseract"),),
            ("tesseract", "--version"),
            "install Tesseract: apt install tesseract-ocr, dnf install tesseract or brew install tesseract",
        ),
        Engine(
            "rapidocr",
            "paddleocr",
            "ocr",
            f"{_HERE}.ocr.rapidocr:RapidOcrReader",
            (("rapidocr", "rapidocr"),),
        ),
        Engine(
            "camelot",
            "pdfminer",
            "text",
            f"{_HERE}.plugins.camelot_:open_reader",
            (("camelot", "camelot-py"),),
            remedy="install the extra: pip install 'pdfexorcist-assets[camelot]'",
            default=False,
            grids=True,
        ),
        Engine(
            "tabula",
            "pdfbox",
            "text",
            f"{_HERE}.plugins.tabula_:open_reader",
            (("tabula", "tabula-py"),),
            ("java", "-version"),
            "install Java and the extra: pip install 'pdfexorcist-assets[tabula]'",
            default=False,
            grids=True,
        ),
        Engine(
            "vision",
            "vision",
            "vision",
            f"{_HERE}.plugins.vision:VisionReader",
            remedy="set EXORCIST_VISION_URL and EXORCIST_VISION_MODEL (pictures of pages are sent there)",
            default=False,
            environment=("EXORCIST_VISION_URL", "EXORCIST_VISION_MODEL"),
        ),
    )
}

# They read no characters, so they have no ballot and no asset, and cannot be selected.
TAGS = Engine("tags", "tags", "layout", f"{_HERE}.structure.tags:TagsReader", (("pypdfium2", "pypdfium2"),))
LAYOUT_MODEL = Engine(
    "layout-model", "layout-model", "layout", f"{_HERE}.structure.layout_model:LayoutModelReader", _PYMUPDF
)


def all_engines() -> dict[str, Engine]:
    """The engines by name, in the order in which they are asked."""
    _load_entry_points()
    return ENGINES


@cache
def _load_entry_points() -> None:
    """Importing a plug-in registers it. A broken one must not stop the others."""
    for point in entry_points(group=ENTRY_POINTS):
        try:
            point.load()
        except Exception as error:
            logging.getLogger(__name__).warning("The engine plug-in %s failed to load: %r", point.name, error)


def asset_engines() -> tuple[Engine, ...]:
    """Those that have an asset in Dagster: the defaults, and any other that a recipe could name."""
    return tuple(engine for engine in all_engines().values() if engine.default or engine.installed)


def default_engines() -> tuple[Engine, ...]:
    """Those that are asked when none is named, installed or not."""
    return tuple(engine for engine in all_engines().values() if engine.default)


def select(settings: Settings) -> tuple[Engine, ...]:
    """The engines to ask.

    Named engines replace the defaults. The ink witness always stays, since no text is verified without it,
    and so do the OCR engines unless one is named. The vision model alone is added to the defaults.
    """
    defaults = [engine for engine in default_engines() if engine.installed]
    if settings.engines is None:
        chosen = defaults
    else:
        named = {name: _named(name) for name in settings.engines}
        if not named:
            raise UsageError("No engine is named. `exorcist engines` lists them.")
        kinds = {engine.kind for engine in named.values()}
        kept = {"ink"} if "ocr" in kinds else {"ink", "ocr"} if "text" in kinds else {"ink", "ocr", "text"}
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
    if engine.environment:
        setting = repr([os.environ[name] for name in engine.environment])
        parts.append(f"endpoint {hashlib.sha256(setting.encode()).hexdigest()[:8]}")
    return ", ".join([*parts, engine.identity] if engine.identity else parts)


def too_old(engine: Engine) -> bool:
    if not (engine.oldest and engine.installed):
        return False
    found, oldest = (re.findall(r"\d+", text) for text in (_program_version(engine.program), engine.oldest))
    return bool(found) and list(map(int, found)) < list(map(int, oldest))


@cache
def _package_version(distribution: str) -> str:
    return f"{distribution} {distribution_version(distribution)}"


@cache
def _program_version(command: tuple[str, ...]) -> str:
    printed = subprocess.run(command, capture_output=True, text=True, timeout=60)
    number = re.search(r"\d+(\.\d+)+", printed.stdout + printed.stderr)
    return f"{command[0]} {number[0] if number else 'of unknown version'}"
