"""The PaddleOCR recogniser that RapidOCR ships, run on ONNX Runtime.

RapidOCR's own pipeline finds the text again and pads every crop to 320 pixels, at several times the cost.
"""

import importlib.util
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pdfexorcist_assets.engines.ocr.strips import CropReading, StripLine, StripStyle, Symbol, transcribe
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError

MODEL = "models/PP-OCRv6_rec_small.onnx"
STEP_PIXELS = 8  # of a strip, for each output of the model
LAG_PIXELS = 3  # by which it announces a character after its middle
# One for each look. The cost goes by the width, so the look at the whole page is the narrowest.
STYLES = (
    StripStyle(height=48, baseline=36, cap=27, stretch=0.7, gap=0.25),
    StripStyle(height=48, baseline=36, cap=27, gap=0.2),
    StripStyle(height=48, baseline=34, cap=23, stretch=1.3, gap=0.5, weight=1.4),
)
# What the model was trained on, by Tesseract's names.
_LATIN = (
    "afr aze bos cat ces cym dan deu eng est eus fil fin fra gle glg hrv hun ind isl ita kmr lat lav lit ltz "
    "mlt mri msa nld nor oci pol por que ron slk slv spa sqi srp_latn swa swe tur uzb vie"
)
LATIN = frozenset(_LATIN.split())
IDEOGRAPHIC = frozenset({"chi_sim", "chi_tra", "jpn"})
FIRST_IDEOGRAPH = "\u2e80"


class RapidOcrReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        if unknown := sorted(set(settings.languages) - LATIN - IDEOGRAPHIC):
            raise UsageError(
                f"RapidOCR's model does not read the language {unknown[0]!r}. "
                f"Choose from {', '.join(sorted(LATIN | IDEOGRAPHIC))}."
            )
        self._session = _session()
        self._outputs, self._characters = _alphabet(bool(IDEOGRAPHIC & set(settings.languages)))

    def transcribe(self, lines: Sequence[StripLine]) -> list[CropReading]:
        return transcribe(lines, STYLES, lambda strips: [self._read(strip) for strip in strips])

    def close(self) -> None:
        pass

    def _read(self, strip: np.ndarray) -> list[Symbol]:
        padded = np.pad(strip, ((0, 0), (0, -strip.shape[1] % STEP_PIXELS)), constant_values=255)
        pixels = np.repeat(padded[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
        chances = self._session.run(None, {"x": pixels})[0][0][:, self._outputs]
        best = chances.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        symbols, spaced = [], False
        for start, end in zip(starts.tolist(), [*starts[1:].tolist(), len(best)], strict=True):
            character = self._characters[best[start]]
            if character.strip():
                confidence = float(chances[start:end, best[start]].max())
                symbols.append(
                    Symbol(
                        character,
                        start * STEP_PIXELS - LAG_PIXELS,
                        end * STEP_PIXELS - LAG_PIXELS,
                        confidence,
                        spaced,
                        True,
                    )
                )
            spaced = character == " " or (spaced and not character)
        return symbols


@cache
def _session() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # The plan is made for one input shape, and every strip has another.
    options.enable_mem_pattern = False
    package = importlib.util.find_spec("rapidocr")
    assert package and package.origin
    model = Path(package.origin).parent / MODEL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@cache
def _alphabet(ideographs: bool) -> tuple[np.ndarray, list[str]]:
    """The outputs of the model that may be chosen, and the character of each. The first is the blank."""
    known = ["", *_session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    # Full-width forms are the model's spelling of ordinary punctuation.
    known = [unicodedata.normalize("NFKC", c) if "\uff01" <= c <= "\uff5e" else c for c in known]
    outputs = [n for n, character in enumerate(known) if ideographs or character < FIRST_IDEOGRAPH]
    return np.array(outputs), [known[n] for n in outputs]
