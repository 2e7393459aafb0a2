"""Where words read from pixels stand on the page, and what other witnesses read in those places."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdfexorcist_assets.core.words.ocr_vote import plain
from pdfexorcist_assets.engines.ocr.crops import TextCrop
from pdfexorcist_assets.engines.ocr.scan_image import ScanImage
from pdfexorcist_assets.engines.ocr.straighten import moved
from pdfexorcist_assets.engines.ocr.widths import advance
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Ballot, Word
from pdfexorcist_assets.model.reading import Token

CAP_EMS = 0.7
ASCENT_EMS, DESCENT_EMS = 0.8, 0.2
BEARING_EMS = 0.04
TOUCHING_EMS = 0.25
_SIGNS = re.compile(r"\*+|°")
DIGIT_EMS = 0.53  # every digit is set this wide, however narrow its ink
ONE_LEFT_PER_DIGIT, ONE_RIGHT_PER_DIGIT = 8, 6  # how often the white beside a 1 goes into its advance


def font_size(scan: ScanImage, crop: TextCrop) -> float:
    return round(crop.cap / CAP_EMS / scan.scale, 1)


def word_box(scan: ScanImage, crop: TextCrop, text: str) -> Box:
    """The box that the word would have as text: its advance by the height of its font."""
    em = crop.cap / CAP_EMS
    inked = np.flatnonzero(crop.ink.any(axis=0))
    left, right = inked[0] - BEARING_EMS * em, inked[-1] + 1 + BEARING_EMS * em
    # Columns of figures line up by their advances, which a 1 does not fill.
    left -= DIGIT_EMS * em / ONE_LEFT_PER_DIGIT * text.startswith("1")
    right += DIGIT_EMS * em / ONE_RIGHT_PER_DIGIT * text.endswith("1")
    box = Box(left, crop.baseline - ASCENT_EMS * em, right, crop.baseline + DESCENT_EMS * em)
    return scan.in_points(crop.on_scan(box))


def with_signs_joined(words: Sequence[Word]) -> tuple[Word, ...]:
    """Put asterisks and degree signs back on their words: they stand high in any font, and are text."""
    joined = {
        n: word for n, word in enumerate(words) if word.role != "note" or not _SIGNS.fullmatch(word.text)
    }
    for n, sign in enumerate(words):
        if n in joined:
            continue
        near = sign.box.padded(TOUCHING_EMS * sign.size)
        hosts = [m for m, word in joined.items() if word.role == "text" and word.box.overlaps(near)]
        if not hosts:
            joined[n] = replace(sign, role="text")
            continue
        host = min(hosts, key=lambda m: abs(joined[m].box.top - sign.box.top))
        joined[host] = _joined(joined[host], sign)
    return tuple(joined[n] for n in sorted(joined))


def _joined(word: Word, sign: Word) -> Word:
    first, second = sorted((word, sign), key=lambda part: part.box.x0)
    after = {engine: ballot.text for ballot in second.ballots for engine in ballot.engines}
    backers: dict[tuple[str | None, str], list[str]] = {}
    for ballot in first.ballots:
        for engine in ballot.engines:
            text = None if ballot.text is None else ballot.text + (after.get(engine) or "")
            backers.setdefault((text, ballot.note), []).append(engine)
    return replace(
        word,
        text=first.text + second.text,
        box=word.box._replace(x0=first.box.x0, x1=max(first.box.x1, second.box.x1)),
        ballots=tuple(Ballot(text, tuple(engines), note) for (text, note), engines in backers.items()),
        agreed=word.agreed and sign.agreed,
    )


def texts_by_place(scan: ScanImage, boxes: Sequence[Box], tokens: Sequence[Token]) -> list[str]:
    """What a witness of the original page has in each word's box. Its own division into words is ignored."""
    texts = [""] * len(boxes)
    if not boxes:
        return texts
    straighten = np.linalg.inv(np.array([*scan.to_page, 1]).reshape(3, 3)) if scan.to_page else np.eye(3)
    left, top, right, bottom = np.array(boxes).T
    for token in tokens:
        x0, y0, x1, y1 = token.box
        corners = moved(straighten, np.array([(x0, y0), (x1, y0), (x0, y1), (x1, y1)]))
        low, high = corners.min(axis=0), corners.max(axis=0)
        y = (low[1] + high[1]) / 2
        under = np.flatnonzero((top < y) & (y < bottom) & (left < high[0]) & (right > low[0]))
        if not len(under):
            continue
        ends = np.cumsum([advance(character) for character in token.text])
        for character, end in zip(token.text, ends, strict=True):
            x = low[0] + (high[0] - low[0]) * (end - advance(character) / 2) / ends[-1]
            texts[under[np.maximum(left[under] - x, x - right[under]).argmin()]] += character.strip()
    return [plain(text) for text in texts]
