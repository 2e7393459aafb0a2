"""Tells the lines that strike text out from underlines and from the rules of a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.core.words.splitting import WATERMARK_SIZE
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.glyphs import GlyphTable, Ints, Mask, spread
from pdfexorcist_assets.model.page import Ballot, Page, Rule, Word
from pdfexorcist_assets.model.reading import Token

CROSSED = "a line runs through it, and may strike it out"

HEIGHT_EM = (0.13, 0.58)  # of a strike above the baseline
THICKNESS_EM = 0.32
JOINT_PT = 1.0  # between two pieces of one line
ALIKE_PT = 2.0  # between the ends of two rules of one table
OVERHANG_EM = 0.7  # of a strike that was made for its text, at either end
TEXT_SHARE = 0.6  # of the length of such a strike
PITCH_SHARE = 0.15  # by which the rules of a table are unevenly spaced
NEIGHBOUR_EM = 2.6  # to the baseline of the next row
MOST_ROWS = 0.8  # share. Lines through more of a table's rows may be a form's, printed out of register
FEWEST_FORM_ROWS = 5
REPLACEMENT_GAP_EM = 1.5
REPLACEMENT_RISE_EM = 1.4
COLUMN_EM = 6.0  # how far above and below a column is looked for

# Those of some characters at which a line really shows.
Showing = Callable[[Box, Ints], Ints]


class Strikes(NamedTuple):
    struck: Mask  # by character
    crossed: Mask  # by a line that may be a strike or a rule
    lines: set[Box]  # the strikes, which are no rules


class _StrikeLine(NamedTuple):
    """Seen with the text upright."""

    start: float
    end: float
    level: float
    thickness: float
    pieces: tuple[Box, ...]


def find_strikes(table: GlyphTable, rules: Sequence[Rule], showing: Showing | None = None) -> Strikes:
    found = Strikes(np.zeros(len(table), bool), np.zeros(len(table), bool), set())
    for angle in (0, 90, 180, 270) if rules else ():
        rows = np.flatnonzero(np.abs((table.angle - angle + 180) % 360 - 180) < 1)
        boxes = [rule.box for rule in rules if rule.horizontal == (angle % 180 == 0)] if len(rows) else []
        if boxes:
            text = _upright(table[rows], angle)
            lines = _whole_lines(boxes, angle)
            through = dict(_crossings(text, lines, rows, showing))
            for index, crossed in through.items():
                if (marks := _verdict(text, lines, through, index, found)) is not None:
                    marks[rows[crossed]] = True
                    found.lines.update(lines[index].pieces)
    return found


def _upright(table: GlyphTable, angle: int) -> GlyphTable:
    dx, dy = round(np.cos(np.radians(angle))), -round(np.sin(np.radians(angle)))
    return replace(table, x=table.x * dx + table.y * dy, y=table.y * dx - table.x * dy)


def _whole_lines(boxes: Sequence[Box], angle: int) -> list[_StrikeLine]:
    """From the top. A table's rule is often painted a cell at a time."""
    levels = defaultdict(list)
    for box in boxes:
        x0, top, x1, bottom = box
        start, end, high, low = {
            0: (x0, x1, top, bottom),
            90: (-bottom, -top, x0, x1),
            180: (-x1, -x0, -bottom, -top),
            270: (top, bottom, -x1, -x0),
        }[angle]
        levels[round((high + low) / 2, 1)].append((start, end, low - high, box))
    lines: list[_StrikeLine] = []
    for level, pieces in sorted(levels.items()):
        for start, end, thickness, box in sorted(pieces):
            if lines and (last := lines[-1]).level == level and start <= last.end + JOINT_PT:
                lines[-1] = _StrikeLine(
                    last.start, max(end, last.end), level, last.thickness, (*last.pieces, box)
                )
            else:
                lines.append(_StrikeLine(start, end, level, thickness, (box,)))
    return lines


def _crossings(
    text: GlyphTable, lines: Sequence[_StrikeLine], rows: Ints, showing: Showing | None
) -> Iterator[tuple[int, Ints]]:
    """Each line that runs through letters or digits, and the characters that it runs through."""
    order = np.argsort(text.y, kind="stable")
    levels = np.array([line.level for line in lines])
    firsts, ends = text.y[order].searchsorted([levels, levels + HEIGHT_EM[1] * text.size.max()]).tolist()
    for index, (line, first, end) in enumerate(zip(lines, firsts, ends, strict=True)):
        if first == end:
            continue
        near = order[first:end]
        em, x, advance = text.size[near], text.x[near], text.advance[near]
        height = text.y[near] - line.level
        level = (height > HEIGHT_EM[0] * em) & (height < HEIGHT_EM[1] * em)
        along = (line.start <= x + 0.35 * advance) & (line.end >= x + 0.65 * advance)
        crossed = np.sort(near[level & along & (line.thickness < THICKNESS_EM * em)])
        if len(crossed) and showing:
            crossed = crossed[np.isin(rows[crossed], showing(enclosing(line.pieces), rows[crossed]))]
        if len(crossed) and any(map(str.isalnum, text[crossed].text)):
            yield index, crossed


def _verdict(
    text: GlyphTable, lines: Sequence[_StrikeLine], through: dict[int, Ints], index: int, found: Strikes
) -> Mask | None:
    """Where its characters are to be marked, or None for a rule of the table."""
    line, crossed = lines[index], text[through[index]]
    em = float(crossed.size.max())
    overhang = max(crossed.x.min() - line.start, line.end - (crossed.x + crossed.advance).max())
    if overhang < OVERHANG_EM * em and crossed.advance.sum() > TEXT_SHARE * (line.end - line.start):
        return found.struck
    if em > WATERMARK_SIZE * np.median(text.size):
        return None
    alike = [
        n
        for n, other in enumerate(lines)
        if abs(other.start - line.start) < ALIKE_PT and abs(other.end - line.end) < ALIKE_PT
    ]
    if _in_step([lines[n].level for n in alike], [n in through for n in alike], alike.index(index), em):
        return None
    beside = text[(text.x > line.start) & (text.x < line.end)]
    if sum(n not in through for n in alike) > 2 and _between_rows(crossed, beside):
        return found.crossed if any(map(str.isdigit, crossed.text)) else None
    crossing = {round(text.y[through[n][0]]) for n in alike if n in through}
    span = (beside.y > lines[alike[0]].level - NEIGHBOUR_EM * em) & (beside.y < max(crossing) + 4 * em)
    baselines = len(np.unique(beside.y[span].round()))
    return found.crossed if len(crossing) >= max(FEWEST_FORM_ROWS, MOST_ROWS * baselines) else found.struck


def _in_step(levels: Sequence[float], crossing: Sequence[bool], at: int, em: float) -> bool:
    """Whether a line keeps the pitch of the like lines that run through no text."""
    gaps = np.diff(levels)
    clear = gaps[~(np.array(crossing[:-1], bool) | np.array(crossing[1:], bool)) & (gaps > em / 2)]
    if len(clear) < 2:
        return False
    pitch = np.median(clear)
    return bool((np.abs(gaps[max(at - 1, 0) : at + 1] - pitch) < PITCH_SHARE * pitch).all())


def _between_rows(crossed: GlyphTable, beside: GlyphTable) -> bool:
    """Whether the text spans rows: there are lines just above and below it, and none in its columns."""
    em = crossed.size.max()
    drop = (beside.y - np.median(crossed.y)) / em
    for side in (-drop, drop):
        near = (side > 0.3) & (side < NEIGHBOUR_EM)
        if not near.any():
            return False
        row = beside.x[near & (side < side[near].min() + 0.2)]
        if (np.abs(row[:, None] - crossed.x) < em / 2).any():
            return False
    return True


def with_crossed_words(page: Page, witness: str) -> Page:
    """On a scan a strike cannot be told from a rule or a crease for certain, so its words are doubted."""
    upright = [n for n, word in enumerate(page.words) if word.text and not word.angle]
    if not upright or not page.rules:
        return page
    table = spread([Token(page.words[n].text, page.words[n].box) for n in upright])
    found = find_strikes(table, page.rules)
    owners = np.repeat(upright, [len(page.words[n].text) + 1 for n in upright])
    counts = np.bincount(owners[found.struck | found.crossed], minlength=len(page.words)).tolist()
    words = tuple(
        as_crossed(word, witness) if 2 * count > len(word.text) else word
        for word, count in zip(page.words, counts, strict=True)
    )
    return replace(page, words=words)


def as_crossed(word: Word, witness: str) -> Word:
    return replace(word, ballots=(*word.ballots, Ballot(word.text, (witness,), CROSSED)), inked=False)


def with_replacements(words: tuple[Word, ...], rules: Sequence[Rule]) -> tuple[Word, ...]:
    """A struck figure and the one written beside or above it become one word, and so make one cell."""
    figures = [word for word in words if not word.angle and word.role == "text" and word.struck]
    if not figures:
        return words
    kept = list(words)
    for old in (word for word in figures if shapes.is_value(word.text)):
        near = [w for w in kept if abs(w.box.bottom - old.box.bottom) < COLUMN_EM * old.size and not w.angle]
        rivals = (w for w in near if not w.struck and w.role != "leader" and shapes.is_value(w.text))
        pairs = [(new, place) for new in rivals if (place := _shared_place(old, new, near, rules))]
        if len(pairs) == 1 and not pairs[0][0].replaces:
            new, place = pairs[0]
            kept[kept.index(new)] = replace(new, box=place, size=old.size, role="text", replaces=old.text)
            kept.remove(old)
    return tuple(kept)


def _shared_place(old: Word, new: Word, near: Sequence[Word], rules: Sequence[Rule]) -> Box | None:
    both = enclosing((old.box, new.box))
    if both.width - old.box.width - new.box.width > REPLACEMENT_GAP_EM * old.size:
        return None

    def has_company(word: Word) -> bool:
        level = (w for w in near if abs(w.box.bottom - word.box.bottom) < 0.3 * old.size)
        return any(other is not old and other is not new for other in level)

    def over(word: Word, other: Word) -> bool:
        return word.box.x0 < other.box.x1 and other.box.x0 < word.box.x1

    rise = abs(old.box.bottom - new.box.bottom) / old.size
    if rise < 0.3:
        left, right = sorted((old.box, new.box))
        ruled = any(
            not r.horizontal and r.box.overlaps(both) and left.x1 < r.box.x1 < right.x0 for r in rules
        )
        rest = [
            word for word in near if not word.struck and abs(word.box.bottom - both.bottom) > old.size / 2
        ]
        # The rows around show two columns, unless they are amended in the same way.
        firsts = {round(w.box.bottom) for w in rest if over(w, old) and not over(w, new)}
        seconds = {round(w.box.bottom) for w in rest if over(w, new) and not over(w, old)}
        return None if ruled or firsts & seconds else old.box._replace(x0=both.x0, x1=both.x1)
    if rise < REPLACEMENT_RISE_EM and has_company(old) != has_company(new):
        return old.box if has_company(old) else new.box
    return None
