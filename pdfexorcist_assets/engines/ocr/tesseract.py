"""Tesseract, given strips of text and not the page, whose layout it would misjudge."""

import os
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from pdfexorcist_assets.engines.ocr.strips import CropReading, StripLine, StripStyle, Symbol, transcribe
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError

# One for each look. They differ in what decides a doubtful glyph: its size, width and weight.
STYLES = (
    StripStyle(height=56, baseline=39, cap=24, stretch=0.87, gap=0.35, blur=0.6),
    StripStyle(height=56, baseline=39, cap=24, weight=1.4, blur=0.8, spread=0.08),
    StripStyle(height=56, baseline=39, cap=24, stretch=0.72, gap=0.5, spread=0.06),
    StripStyle(height=64, baseline=45, cap=30, stretch=0.85, weight=2, blur=1),
    StripStyle(height=56, baseline=39, cap=24),
)
# Each strip is one line, and never white on black, which Tesseract would try whenever it is unsure.
OPTIONS = "--psm 7 --dpi 300 -c tessedit_do_invert=0"


class TesseractReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        if missing := [language for language in settings.languages if language not in _languages()]:
            raise UsageError(
                f"Tesseract has no language {missing[0]!r}, only {', '.join(_languages())}. "
                f"Install it, as with: apt install tesseract-ocr-{missing[0].replace('_', '-')}"
            )
        self._language = "+".join(settings.languages)
        self._seconds = settings.limits.page_seconds
        # Its threads spin while they wait, which multiplies the CPU time and gains nothing on a strip.
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")

    def transcribe(self, lines: Sequence[StripLine]) -> list[CropReading]:
        return transcribe(lines, STYLES, self._read)

    def close(self) -> None:
        pass

    def _read(self, strips: list[np.ndarray]) -> list[list[Symbol]]:
        """All the strips in one call, as the frames of a TIFF, since starting Tesseract is dear."""
        first, *rest = (Image.fromarray(strip) for strip in strips)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "strips.tif")
            first.save(path, save_all=True, append_images=rest)
            table = _pytesseract().image_to_data(str(path), self._language, OPTIONS, timeout=self._seconds)
        found: list[list[Symbol]] = [[] for _ in strips]
        for row in table.splitlines()[1:]:
            _, frame, _, _, _, _, left, _, width, _, confidence, text = row.split("\t")
            if text.strip():
                symbol = Symbol(
                    text.strip(), int(left), int(left) + int(width), float(confidence) / 100, True
                )
                found[int(frame) - 1].append(symbol)
        return found


@cache
def _pytesseract() -> Any:
    """pytesseract loads pandas if it can, which costs as much as reading half a page, for nothing."""
    hidden = sys.modules.setdefault("pandas", None) is None  # type: ignore[arg-type]
    try:
        import pytesseract
    finally:
        if hidden:
            del sys.modules["pandas"]
    return pytesseract


@cache
def _languages() -> list[str]:
    return [language for language in _pytesseract().get_languages() if language != "osd"]
