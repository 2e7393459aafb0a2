"""From a picture to a page of voted words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image
from rapidfuzz.distance import Levenshtein

from pdfexorcist_assets.core.words.page import INK
from pdfexorcist_assets.core.words.strikes import as_crossed, with_crossed_words
from pdfexorcist_assets.core.words.tally import OCR_QUORUM
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.engines.ocr.crops import TextCrop
from pdfexorcist_assets.engines.ocr.placing import font_size, texts_by_place, with_signs_joined, word_box
from pdfexorcist_assets.engines.ocr.scan_image import ScanImage, prepare_areas, prepare_page
from pdfexorcist_assets.engines.ocr.strikes import is_struck
from pdfexorcist_assets.engines.ocr.words import WordCrop
from pdfexorcist_assets.engines.render import POINTS_PER_INCH
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page, Word
from pdfexorcist_assets.model.reading import Reading, Token
from pdfexorcist_assets.pipeline.ocr_voter import OcrVoter

ILLEGIBLE = "the scan is illegible: scan it again, flat and sharp, at 300 dpi"
LAYER = "ocr-layer"  # the witness that a scanner left in the file
COARSE_PIXELS = 10  # to a cap, in the scan
TAIL_CAPS = 0.15  # of paper under the baseline, in which a tail shows
LAYER_LIKENESS = 0.6  # text less like the print than this may be what somebody covered up


def page_scan(voter: OcrVoter, image: Image.Image, scale: float) -> ScanImage:
    cv2.setNumThreads(1)
    grey = np.asarray(image)
    scan = prepare_page(grey, scale)
    if voter.upside_down([crop for crop in scan.crops if crop.role == "text" and not crop.angle]):
        scan = prepare_page(grey, scale, flipped=True)
    if voter.is_texture(_text(scan)):
        return ScanImage(scan.width, scan.height, textured=True)
    return _with_turned_crops_upright(voter, scan)


def areas_scan(
    voter: OcrVoter, image: Image.Image, scale: float, clip: Box, areas: Sequence[Box], angle: int
) -> ScanImage:
    cv2.setNumThreads(1)
    return _with_turned_crops_upright(voter, prepare_areas(np.asarray(image), scale, clip, areas, angle))


def engine_reading(voter: OcrVoter, scan: ScanImage, name: str) -> Reading:
    """One engine's first look, which the vote will find in the cache."""
    tokens = tuple(
        Token(glance.text, word_box(scan, word_crop.crop, glance.text), glance.confidence)
        for word_crop in voter.first_look(_text(scan), [name])
        if (glance := word_crop.glances.get(name)) and glance.text
    )
    error = voter.failures.get(name)
    return Reading(
        name, voter.page, scan.width, scan.height, tokens, scan.rules, scan.fills, scan.to_page, error
    )


def voted_page(voter: OcrVoter, scan: ScanImage, layer: Reading | None) -> Page:
    runner = voter.runner
    word_crops = voter.first_look(_text(scan), voter.engines)
    others = {
        name: runner.read(name, voter.page)
        for name in runner.names("ocr")
        if name not in voter.engines and word_crops
    }
    voter.failures |= {name: reading.error for name, reading in others.items() if reading.error}
    if layer and layer.tokens:
        others[LAYER] = layer
    places = [word_box(scan, word_crop.crop, "") for word_crop in word_crops]
    said = {name: texts_by_place(scan, places, reading.tokens) for name, reading in others.items()}

    def other_readings(index: int, read: Sequence[str]) -> Mapping[str, str | None]:
        texts = {name: None if others[name].error else said[name][index] for name in others}
        # The layer is text that is not printed, so it may speak only as a reading of what is.
        if text := texts.get(LAYER):
            like = (Levenshtein.normalized_similarity(text, other) >= LAYER_LIKENESS for other in read)
            texts[LAYER] = text if any(like) else ""
        return texts

    families = {name: runner.family(name) for name in runner.names("ocr")} | {LAYER: LAYER}
    outcomes = voter.decide(word_crops, other_readings, families, _tailless(scan, word_crops, voter.dpi))
    blots = np.array(scan.blots).reshape(-1, 4)
    words = [_word(scan, crop, "...") for crop in scan.crops if crop.role == "leader"]
    unread = []
    for word_crop, outcome in zip(word_crops, outcomes, strict=True):
        word = _word(scan, word_crop.crop, outcome.text)
        if not outcome.text:
            unread.append(word.box)
        # A stamp or a pen stroke may have swallowed the glyphs next to it.
        near = word.box.padded(word.size / 8)
        blotted = np.any((blots[:, :2] < near[2:]).all(axis=1) & (blots[:, 2:] > near[:2]).all(axis=1))
        agreed, inked = outcome.agreed and voter.legible, outcome.inked and not blotted
        word = replace(word, ballots=outcome.ballots, agreed=agreed, inked=inked)
        words.append(as_crossed(word, INK) if is_struck(word_crop.crop, word.text) else word)
    page = Page(
        voter.page,
        scan.width,
        scan.height,
        with_signs_joined(words),
        scan.rules,
        scan.fills,
        scan.figures,
        unread=(*unread, *scan.blots),
        engines=(*runner.names("ocr"), *([LAYER] if LAYER in others else [])),
        failures=tuple(voter.failures.items()),
        scanned=True,
        quorate=any(word.agreed for word in words),
        to_page=scan.to_page,
        trouble=_trouble(voter, scan, words),
    )
    return with_crossed_words(page, INK)


def _text(scan: ScanImage) -> list[TextCrop]:
    """The footnote marks come last, where they are in each other's company and not in a number's."""
    return sorted(
        (crop for crop in scan.crops if crop.role != "leader"), key=lambda crop: crop.role == "note"
    )


def _tailless(scan: ScanImage, word_crops: Sequence[WordCrop], dpi: float) -> list[bool]:
    """Whether each word is too coarse to show the tail of a comma, or stands on a rule that would hide it."""
    left, top, right, _ = np.array([rule.box for rule in scan.rules if rule.horizontal]).reshape(-1, 4).T
    found = []
    for crop in (word_crop.crop for word_crop in word_crops):
        box, cap = scan.in_points(crop.place), crop.cap / scan.scale
        drop = (top - box.top - crop.baseline / scan.scale) / cap
        ruled = np.any((left < box.x1) & (right > box.x0) & (np.abs(drop) < TAIL_CAPS))
        found.append(bool(ruled) or cap * dpi / POINTS_PER_INCH < COARSE_PIXELS)
    return found


def _word(scan: ScanImage, crop: TextCrop, text: str) -> Word:
    box, size = word_box(scan, crop, text), font_size(scan, crop)
    return Word(text, box, size, role=crop.role, angle=crop.angle, from_pixels=True)


def _with_turned_crops_upright(voter: OcrVoter, scan: ScanImage) -> ScanImage:
    """Headers that are set on end are taken to read upward until an engine finds otherwise."""
    if voter.upside_down([crop for crop in scan.crops if crop.angle]):
        return replace(scan, crops=tuple(crop.upside_down() if crop.angle else crop for crop in scan.crops))
    return scan


def _trouble(voter: OcrVoter, scan: ScanImage, words: Sequence[Word]) -> str | None:
    if not words:
        return ILLEGIBLE if scan.textured or scan.figures else None
    if any(word.agreed for word in words):
        return None
    runner = voter.runner
    working = {runner.family(name) for name in runner.names("ocr") if name not in voter.failures}
    quorum = runner.settings.min_agree or OCR_QUORUM
    if len(working) >= quorum and not voter.failures:
        return ILLEGIBLE
    causes = [f"{name} failed ({error})" for name, error in voter.failures.items()] + [
        f"{engine.name} is not installed ({engine.remedy})"
        if not engine.installed
        else f"{engine.name} was not named"
        for engine in registry.default_engines()
        if engine.kind == "ocr" and engine.name not in runner.names("ocr")
    ]
    cause = " and ".join(causes) or f"there are {len(working)}"
    return f"a scan needs {quorum} OCR engines to agree, but {cause}"
