"""Brings in what OCR reads where the text layer is wrong or missing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pdfexorcist_assets.core.words.page import MISMAPPED
from pdfexorcist_assets.core.words.spelling import comparable
from pdfexorcist_assets.core.words.splitting import word_boxes, word_starts
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import Trait, unpack
from pdfexorcist_assets.model.page import Ballot, Page, Word
from pdfexorcist_assets.model.reading import Reading

CONFIRMATIONS = 2  # words in which OCR must see a glyph as the ink witness does, to vouch for it in others
TABLE_PT = 40  # a higher patch is a picture of a table, not of a cell


def doubted_areas(ink: Reading) -> tuple[Box, ...]:
    """Where pixels must be read: patches, and words whose glyphs are not what their font calls them."""
    patches, table = ink.sight.patches if ink.sight else (), unpack(ink.glyphs)
    mismapped = table.has(Trait.MISMAPPED)
    if not mismapped.any():
        return patches
    starts = word_starts(table, ink.rules)
    boxes = word_boxes(table, starts)[np.logical_or.reduceat(mismapped, starts)]
    return *patches, *map(Box._make, boxes.round(2).tolist())


def prevailing_angle(ink: Reading) -> int:
    turns = (unpack(ink.glyphs).angle / 90).round().astype(int) % 4
    return 90 * int(np.bincount(turns, minlength=1).argmax())


def mend(page: Page, patches: Sequence[Box], seen: Page) -> Page:
    """`seen` has only the words and the unread marks that OCR found in the doubted areas."""
    doubted = {
        index: _within(word, seen.words)
        for index, word in enumerate(page.words)
        if word.ballots[0].note == MISMAPPED
    }
    confirmed = Counter(
        swap
        for index, others in doubted.items()
        if comparable(page.words[index].text) in _readings(others).values()
        for swap in _swaps(page.words[index])
    )
    words = [
        _reread(word, doubted[index], confirmed) if index in doubted else word
        for index, word in enumerate(page.words)
    ]
    typed = [word.box for word in words if any(word.box.overlaps(patch) for patch in patches)]

    def is_new(box: Box) -> bool:
        return any(p.contains(*box.centre) for p in patches) and not any(
            t.contains(*box.centre) for t in typed
        )

    added = [word for word in seen.words if is_new(word.box)]
    silent = [patch for patch in patches if not any(patch.contains(*word.box.centre) for word in added)]
    lost_table = any(min(patch.width, patch.height) > TABLE_PT for patch in silent) and not seen.words
    return replace(
        page,
        words=(*words, *added),
        rules=tuple(dict.fromkeys((*page.rules, *(rule for rule in seen.rules if is_new(rule.box))))),
        figures=tuple(
            box for box in page.figures if not any(p.padded(1).contains(*box.centre) for p in patches)
        ),
        unread=(*silent, *filter(is_new, seen.unread)),
        failures=tuple(dict.fromkeys((*page.failures, *seen.failures))),
        trouble="it has a picture of a table that OCR could not read" if lost_table else page.trouble,
    )


def _within(word: Word, others: Sequence[Word]) -> list[Word]:
    """In reading order."""
    inside = [other for other in others if word.box.contains(*other.box.centre)]
    return sorted(
        inside, key=lambda other: other.box.centre[word.angle // 90 % 2], reverse=word.angle in (90, 180)
    )


def _readings(others: Sequence[Word]) -> dict[str, str]:
    """What each OCR engine makes of the words, without spaces."""
    texts: dict[str, str] = {}
    for other in others:
        for ballot in other.ballots:
            for engine in ballot.engines if ballot.text is not None else ():
                texts[engine] = texts.get(engine, "") + comparable(ballot.text or "").replace(" ", "")
    return texts


def _swaps(word: Word) -> set[tuple[str, str, bool]]:
    """The characters in which the glyphs and the text layer differ."""
    claimed = word.ballots[1].text or ""
    if word.text.startswith("-") and len(word.text) == len(claimed) + 1:
        claimed = f"-{claimed}"
    if len(claimed) != len(word.text):
        return set()
    return {(said, shown, word.bold) for said, shown in zip(claimed, word.text, strict=True) if said != shown}


def _reread(word: Word, others: Sequence[Word], confirmed: Counter[tuple[str, str, bool]]) -> Word:
    """Two of the glyphs' shapes, OCR and the text layer must agree. For letters, OCR's quorum will do."""
    readings = _readings(others)
    agreed = bool(others) and all(other.agreed for other in others)
    read = "".join(other.text for other in others)
    shapes, layer, swaps = word.text, word.ballots[1].text or "", _swaps(word)
    if agreed and comparable(read) != comparable(shapes):
        text, settled = (
            read,
            comparable(read) == comparable(layer) or not any(map(str.isdigit, shapes + read)),
        )
    else:
        vouched = bool(swaps) and all(confirmed[swap] >= CONFIRMATIONS for swap in swaps)
        text, settled = shapes, comparable(shapes) in readings.values() or vouched
    backers: dict[str, list[str]] = {}
    for engine, reading in readings.items():
        backers.setdefault(text if reading == comparable(text) else reading, []).append(engine)
    ballots = [*word.ballots, *(Ballot(reading, tuple(engines)) for reading, engines in backers.items())]
    ballots.sort(key=lambda ballot: ballot.text != text)
    return replace(
        word, text=text, ballots=tuple(ballots), agreed=settled, inked=settled, from_pixels=text != layer
    )
