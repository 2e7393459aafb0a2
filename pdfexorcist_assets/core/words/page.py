"""Builds a Page: cuts the characters into words, and takes each engine's ballot on each word."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pdfexorcist_assets.core.text.direction import MIRRORED, has_right_to_left
from pdfexorcist_assets.core.words.pairing import NOWHERE, characters, nearest, repeats, undoubled
from pdfexorcist_assets.core.words.spelling import comparable, shown
from pdfexorcist_assets.core.words.splitting import from_the_left, roles, watermarks, word_boxes, word_starts
from pdfexorcist_assets.core.words.strikes import CROSSED, with_replacements
from pdfexorcist_assets.core.words.tally import Electorate, tally
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import UNKNOWN, GlyphTable, Ints, Trait, joined, unpack
from pdfexorcist_assets.model.page import Ballot, Page, Rule, Word
from pdfexorcist_assets.model.reading import Reading

INK = "ink"
DRAWN = "a minus sign or a point is drawn, not typed"
OTHER_FIGURES = "the rendered page shows other figures"
MISMAPPED = "the glyphs are not the characters that the font calls them"
MAIMED = "part of the number is cut off or covered"
OVERPRINTED = "two numbers are printed on top of each other"
DASHED = "a line drawn beside the number may be a minus sign or a bracket"
RESTORED = "a glyph that the font fails to name, read by its shape"
TICK = "a tick, a cross or a check box, read by its shape"
UNREAD = "printed, but missing from the text layer"
_SUPPLIED = Trait.DRAWN | Trait.RESTORED  # the ink witness has a character that the text layer lacks
_DOUBTS = {Trait.MAIMED: MAIMED, Trait.OVERPRINTED: OVERPRINTED, Trait.DASHED: DASHED, Trait.CROSSED: CROSSED}
_ODD = int(_SUPPLIED | Trait.MISMAPPED | Trait.TICK | Trait.STRUCK) | sum(_DOUBTS)


def sketch(reading: Reading) -> Page:
    """One reading as a page, with no vote."""
    table = from_the_left(undoubled(characters(reading, None)))
    x, y = table.centres()
    table = table[(x >= 0) & (x <= reading.width) & (y >= 0) & (y <= reading.height)]
    starts = word_starts(table, reading.rules)
    words = tuple(word for word in _words(table, starts) if word)
    return Page(
        reading.page, reading.width, reading.height, words, reading.rules, reading.fills, reading.figures
    )


def merge(readings: Sequence[Reading], electorate: Electorate, ink: Reading | None = None) -> Page:
    """From the text engines' readings, of which one at least succeeded and none holds hidden text."""
    answered = sorted((r for r in readings if r.error is None), key=lambda r: (bool(r.tokens), not r.rules))
    lead = ink or answered[0]
    frame = from_the_left(undoubled(characters(lead, None)))
    seen = len(frame) if ink else 0
    paired: dict[str, tuple[GlyphTable, Ints]] = {}
    for reading in answered:
        table = characters(reading, frame)
        rows, _ = nearest(table, frame)
        if (stray := rows == NOWHERE).any():
            # What the engines before it missed extends the frame, so the others can vote on that too.
            extra = undoubled(table[stray])
            rows[stray] = nearest(table[stray], extra)[0] + len(frame)
            frame = joined([frame, extra])
        keep = ~(repeats(rows, table) & frame.has(Trait.DOUBLED)[rows])
        paired[reading.engine] = table[keep], rows[keep]
    starts = word_starts(frame, lead.rules)
    if 0 < seen < len(frame):
        starts = np.union1d(starts, [seen])
    words, outvoted = _voted(frame, starts, paired, electorate, seen if ink else None)
    failures = tuple((reading.engine, reading.error) for reading in readings if reading.error is not None)
    return Page(
        lead.page,
        lead.width,
        lead.height,
        with_replacements(words, lead.rules),
        lead.rules,
        lead.fills,
        lead.figures,
        outvoted,
        hidden=_hidden_boxes(ink, lead.rules),
        engines=tuple(electorate.families),
        failures=failures,
        quorate=tally({name: "" if name in paired else None for name in electorate.families}, electorate)[1],
        inspected=ink is not None,
        drawings=ink.sight.drawings if ink and ink.sight else (),
    )


def _hidden_boxes(ink: Reading | None, rules: Sequence[Rule]) -> tuple[Box, ...]:
    if ink is None or ink.sight is None or not ink.sight.hidden.text:
        return ()
    table = unpack(ink.sight.hidden)
    boxes = map(Box._make, word_boxes(table, word_starts(table, rules)).round(2).tolist())
    return tuple(box for box in boxes if box.overlaps(Box(0, 0, ink.width, ink.height)))


def _words(table: GlyphTable, starts: Ints) -> list[Word | None]:
    """None for a watermark."""
    if not len(starts):
        return []
    text, heads, boxes = table.text, table[starts], word_boxes(table, starts)
    bounds = [*starts.tolist(), len(table)]
    texts = [shown(text[start:end]) for start, end in zip(bounds, bounds[1:], strict=False)]
    columns = zip(
        texts,
        map(Box._make, boxes.round(2).tolist()),
        np.maximum.reduceat(table.size, starts).round(2).tolist(),
        roles(table, starts, texts),
        ((heads.angle / 90).round().astype(int) % 4 * 90).tolist(),
        table.has(Trait.BOLD)[(starts + np.array(bounds[1:])) // 2].tolist(),
        heads.has(Trait.SPACED).tolist(),
        watermarks(table, starts, boxes).tolist(),
        strict=True,
    )
    return [
        None if mark else Word(word, box, size, (), False, None, role, angle, bold, order, spaced)
        for order, (word, box, size, role, angle, bold, spaced, mark) in enumerate(columns)
    ]


def _departures(frame: GlyphTable, starts: Ints, table: GlyphTable, rows: Ints) -> dict[int, str]:
    """An engine's text for each word in which it does not simply repeat the frame."""
    differs = np.bincount(rows, minlength=len(frame)) != 1
    differs[rows[table.codes != frame.codes[rows]]] = True
    if not differs.any():
        return {}
    order = np.argsort(rows, kind="stable")
    text = table[order].text
    bounds = np.searchsorted(rows[order], np.append(starts, len(frame))).tolist()
    words = np.flatnonzero(np.logical_or.reduceat(differs, starts)).tolist()
    return {word: shown(text[bounds[word] : bounds[word + 1]]) for word in words}


def _voted(
    frame: GlyphTable,
    starts: Ints,
    paired: Mapping[str, tuple[GlyphTable, Ints]],
    electorate: Electorate,
    seen: int | None,
) -> tuple[tuple[Word, ...], tuple[Word, ...]]:
    """The words, and those outvoted. The first `seen` characters are the ones that the ink witness saw."""
    if not len(starts):
        return (), ()
    departures = {engine: _departures(frame, starts, *pair) for engine, pair in paired.items()}
    traits = np.bitwise_or.reduceat(frame.traits, starts).tolist()
    odd = set(np.flatnonzero(np.array(traits) & _ODD).tolist())
    odd.update(
        np.flatnonzero(np.logical_or.reduceat(frame.codes == UNKNOWN, starts)).tolist(), *departures.values()
    )
    (usual, *failed), quorate = tally(
        {e: "x" if e in paired else None for e in electorate.families}, electorate
    )
    words, outvoted, ends = [], [], np.append(starts[1:], len(frame))
    for index, (w, start) in enumerate(zip(_words(frame, starts), starts.tolist(), strict=True)):
        if w is None:
            continue
        inked = None if seen is None else start < seen
        if index not in odd:
            ballots = Ballot(w.text, usual.engines), *failed
            words.append(
                Word(
                    w.text, w.box, w.size, ballots, quorate, inked, w.role, w.angle, w.bold, w.order, w.spaced
                )
            )
            continue
        if traits[index] & Trait.TICK:
            words.append(replace(w, ballots=(Ballot(w.text, (INK,), TICK),), agreed=quorate, inked=True))
            continue
        texts = {e: departures[e].get(index, w.text) if e in paired else None for e in electorate.families}
        if has_right_to_left(w.text):
            texts = {e: w.text if text and _same_glyphs(text, w.text) else text for e, text in texts.items()}
        ballots, agreed = tally(texts, electorate)
        if traits[index] & _SUPPLIED:
            agreed = _agree_on_the_rest(frame[start : ends[index]], texts, electorate)
        word = _contested(
            replace(w, inked=inked, struck=bool(traits[index] & Trait.STRUCK)),
            Trait(traits[index]),
            ballots,
            agreed,
        )
        if word.text:
            words.append(word)
        elif minority := next((ballot.text for ballot in word.ballots if ballot.text), None):
            outvoted.append(replace(word, text=minority, agreed=False))
    return tuple(words), tuple(outvoted)


def _same_glyphs(one: str, other: str) -> bool:
    """Engines give a ligature's letters in either order, and a bracket either way round."""

    def letters(text: str) -> list[str]:
        return sorted(min(c, MIRRORED.get(c, c)) for c in comparable(text))

    return letters(one) == letters(other) and _figures(one) == _figures(other)


def _agree_on_the_rest(word: GlyphTable, texts: Mapping[str, str | None], electorate: Electorate) -> bool:
    """Whether a quorum reads the word, but for the characters that the ink witness supplies."""
    parts = zip(word.text, word.has(_SUPPLIED), strict=True)
    pattern = re.compile(
        "".join(r"\D{0,2}" if restored else re.escape(comparable(c)) for c, restored in parts)
    )
    rest = Counter(comparable(word[~word.has(_SUPPLIED)].text))

    def fits(text: str) -> bool:
        if has_right_to_left(word.text):
            return rest <= Counter(text) + Counter("".join(MIRRORED))
        return pattern.fullmatch(text) is not None

    fitting = {engine: text and ("x" if fits(comparable(text)) else "") for engine, text in texts.items()}
    ballots, agreed = tally(fitting, electorate)
    return agreed and bool(ballots[0].text)


def _contested(word: Word, traits: Trait, ballots: tuple[Ballot, ...], agreed: bool) -> Word:
    """`word` has the text of the frame, which is the ink witness's where there is one."""
    text = ballots[0].text or ""
    if doubt := next((note for trait, note in _DOUBTS.items() if trait in traits), None):
        return replace(word, ballots=(*ballots, Ballot(word.text, (INK,), doubt)), agreed=agreed, inked=False)
    if Trait.MISMAPPED in traits:
        return replace(word, ballots=(Ballot(word.text, (INK,), MISMAPPED), *ballots), inked=False)
    if traits & _SUPPLIED:
        own = Ballot(word.text, (INK,), DRAWN if Trait.DRAWN in traits else RESTORED)
        return replace(word, ballots=(own, *ballots), agreed=agreed and chr(UNKNOWN) not in word.text)
    if word.inked and not text:
        return replace(word, ballots=(Ballot(word.text, (INK,), UNREAD), *ballots))
    if word.inked and agreed and chr(UNKNOWN) not in word.text and _figures(text) != _figures(word.text):
        ballots = *ballots, Ballot(word.text, (INK,), OTHER_FIGURES)
        return replace(word, text=text, ballots=ballots, agreed=True, inked=False)
    if word.inked is False and not agreed:
        text = ""  # neither the page nor a majority shows it
    return replace(word, text=text, ballots=ballots, agreed=agreed and chr(UNKNOWN) not in text)


def _figures(text: str) -> list[str]:
    return re.findall(r"-?[.,]?\d", comparable(text))
