"""Words into runs, the stretches of text that were written in one go, and runs into lines."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page, Word

SAME_LINE_EM = 0.4  # between the middles of two words
TOUCHING_EM = 0.16
MARK_GAP_EM = 0.3  # from a word to the mark that follows it
BULLET_REACH_EM = 2.5
VERTICAL_LEADING_EM = 0.3  # the white between two lines of one vertical name
SPACE_EM = 0.5  # the widest ordinary space
FIXED_PITCH_EM = 0.6  # the advance of every character of a typewriter font
FIXED_SPACE_EM = 0.7
WIDE_SPACE_EM = 0.8  # between the ink of two scanned words
STRETCHED_SPACE_EM = 1.0  # a typed space in justified text
CURRENCY_REACH_EM = 12.0  # accountants set the sign at the cell's far edge
JUSTIFIED_EM = 3.0
JUSTIFIED_GAPS = 3
EVEN_PT = 0.15
SPACED_SHARE = 0.3  # of the narrow gaps, from which a page counts as one that types its spaces
LARGEST_SIZE_RATIO = 1.5  # to a word's own size, of the type by which its line is judged
FIXED_PITCH_SLACK_EM = 0.01
CELL_LEADING_EM = 1.6  # the most between two lines of one cell

_THOUSANDS = re.compile(r"\D{0,3}\d{1,3} \d{3}(?:[.,]\d+)?\D{0,2}")
_CODE = re.compile(r"[\d()+-]+ [\d()/-]+")


class Run(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float
    y: float  # the middle of its line; for a vertical run, of the line at its foot
    size: float
    text: str
    words: tuple[int, ...]
    value: bool
    bold: bool
    angle: int
    order: int | None  # of painting

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    def offset(self, x0: float, x1: float) -> float:
        """How far it is from sharing an edge or the middle with that stretch, in ems."""
        return min(abs(self.x0 - x0), abs(self.x1 - x1), abs(self.middle - (x0 + x1) / 2)) / self.size


class Line(NamedTuple):
    y: float
    size: float
    top: float
    bottom: float
    runs: tuple[Run, ...]  # from the left

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)

    @property
    def bold(self) -> bool:
        return all(run.bold for run in self.runs)


def make_run(words: Sequence[Word], indices: Sequence[int]) -> Run:
    first = words[indices[0]]
    if len(indices) == 1:
        (x0, top, x1, bottom), text, main, bold = first.box, first.text, first, first.bold
    else:
        members = [words[index] for index in indices]
        lefts, tops, rights, bottoms = zip(*(word.box for word in members), strict=True)
        main = max(members, key=lambda word: len(word.text))
        x0, x1, bold = min(lefts), max(rights), main.bold
        top, bottom = (min(tops), max(bottoms)) if first.angle else (main.box.top, main.box.bottom)
        text = first.text + "".join(b.text if _glued(a, b) else f" {b.text}" for a, b in pairwise(members))
    size = max(main.size, 1.0)
    y = bottom - size / 2 if first.angle else (top + bottom) / 2
    value = not first.angle and shapes.is_value(text)
    return Run(x0, top, x1, bottom, y, size, text, tuple(indices), value, bold, first.angle, first.order)


def bounds(runs: Iterable[Run]) -> Box:
    lefts, tops, rights, bottoms = zip(*(run[:4] for run in runs), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def runs_of(lines: Iterable[Line]) -> list[Run]:
    return [run for line in lines for run in line.runs]


def to_lines(runs: Iterable[Run]) -> list[Line]:
    listed = list(runs)
    groups = by_level([(run.y, run.size, n) for n, run in enumerate(listed)])
    return [make_line(listed[n] for n in group) for group in groups]


def make_line(runs: Iterable[Run]) -> Line:
    members = tuple(sorted(runs))
    half = len(members) // 2
    y, size = sorted(run.y for run in members)[half], sorted(run.size for run in members)[half]
    top = min((run.top for run in members if run.angle), default=y - size / 2)
    return Line(y, size, top, y + size / 2, members)


def is_content(word: Word) -> bool:
    """Leaders and typed rules guide the eye and say nothing."""
    return word.role != "leader" and word.text not in ("", "|") and not shapes.is_typed_rule(word.text)


def bridge_marks(page: Page) -> Page:
    """A raised mark or power amid text leaves no gap: the word before it takes up its room."""
    marks = [word for word in page.words if word.role == "note" and not word.angle]
    if not marks:
        return page
    words = list(page.words)
    plain = sorted((w.box.top, n) for n, w in enumerate(words) if w.role == "text" and not w.angle)
    for mark in sorted(marks, key=lambda word: word.box.x0):
        reach = 2 * mark.size
        near = plain[bisect_left(plain, (mark.box.top - reach,)) : bisect_left(plain, (mark.box.bottom,))]
        level = [n for _, n in near if words[n].box.bottom > mark.box.centre[1]]
        before = [n for n in level if abs(mark.box.x0 - words[n].box.x1) < MARK_GAP_EM * words[n].size]
        after = any(-1 < words[n].box.x0 - mark.box.x1 < SPACE_EM * words[n].size for n in level)
        if before and after:
            word = words[before[0]]
            words[before[0]] = replace(word, box=word.box._replace(x1=mark.box.x1))
    return replace(page, words=tuple(words))


def read_runs(page: Page, indices: Iterable[int], ruling: Ruling) -> list[Run]:
    """The runs of these words. Footnote marks are left out, so that they move no edge."""
    words = page.words
    by_angle: dict[int, list[int]] = defaultdict(list)
    for index in indices:
        if words[index].role == "text" and is_content(words[index]):
            by_angle[words[index].angle].append(index)
    levels = by_level([(words[n].box.centre[1], words[n].size, n) for n in by_angle[0]])
    lines = [sorted(level, key=lambda n: words[n].box.x0) for level in levels]
    typed = _types_spaces(words, lines)
    runs = []
    for line in lines:
        walls = ruling.walls(words[line[0]].box.centre[1])
        pieces = [[line[0]]]
        stretched = _justified(words, line)
        for before, after in pairwise(line):
            prose = after in stretched and not any(
                words[before].box.x1 < x < words[after].box.x0 for x in walls
            )
            if prose or _continues(words[before], words[after], walls, typed, alone=len(pieces[-1]) == 1):
                pieces[-1].append(after)
            else:
                pieces.append([after])
        runs += [make_run(words, piece) for piece in pieces]
    for angle in (90, 270):
        runs += _vertical_runs(words, by_angle[angle], ruling, upward=angle == 90)
    return runs


def by_level(entries: list[tuple[float, float, int]]) -> list[list[int]]:
    """Group (position, font size, key) by position."""
    groups: list[list[int]] = []
    total = largest = 0.0
    for position, size, key in sorted(entries):
        if groups and position - total / len(groups[-1]) <= SAME_LINE_EM * min(
            max(size, largest), LARGEST_SIZE_RATIO * size
        ):
            groups[-1].append(key)
            total, largest = total + position, max(largest, size)
        else:
            groups.append([key])
            total, largest = position, size
    return groups


def _types_spaces(words: Sequence[Word], lines: list[list[int]]) -> bool:
    """Where a file types its spaces, a jump in place of one is the sign of a new cell."""
    narrow = [
        words[after].spaced
        for line in lines
        for before, after in pairwise(line)
        if words[after].box.x0 - words[before].box.x1 < WIDE_SPACE_EM * words[after].size
        and words[after].text[:1].isalpha()
    ]
    return bool(narrow) and sum(narrow) >= SPACED_SHARE * len(narrow)


def _justified(words: Sequence[Word], line: list[int]) -> set[int]:
    """The words that follow a stretched space: justifying gives a sentence equal gaps."""
    found: set[int] = set()
    gaps = [words[after].box.x0 - words[before].box.x1 for before, after in pairwise(line)]
    start = 0
    for end in range(1, len(gaps) + 1):
        if end == len(gaps) or abs(gaps[end] - gaps[start]) > EVEN_PT:
            if end - start >= JUSTIFIED_GAPS and gaps[start] < JUSTIFIED_EM * words[line[start]].size:
                texts = [words[n].text for n in line[start : end + 1]]
                if 2 * len({text for text in texts if text[0].islower() and text.isalpha()}) >= len(texts):
                    found.update(line[start + 1 : end + 1])
            start = end
    return found


def _continues(before: Word, after: Word, walls: list[float], typed: bool, alone: bool) -> bool:
    gap = (after.box.x0 - before.box.x1) / max(before.size, after.size, 1.0)
    sign = alone and before.text in shapes.CURRENCY and shapes.is_value(after.text)
    bullet = alone and after.text[0].isalpha() and len(after.text) > 1 and shapes.is_bullet(before.text)
    if gap > (CURRENCY_REACH_EM if sign else BULLET_REACH_EM if bullet else STRETCHED_SPACE_EM):
        return False
    spaced = after.spaced and before.order is not None and 0 < (after.order or 0) - before.order <= 2
    figures = shapes.is_number(before.text), shapes.is_number(after.text)
    wall = bisect_left(walls, before.box.x1 - TOUCHING_EM * before.size)
    if wall < len(walls) and walls[wall] <= after.box.x0 + TOUCHING_EM * after.size:
        return spaced and gap <= SPACE_EM and not all(figures)
    if sign or bullet:
        return True
    if all(figures):
        pair = f"{before.text} {after.text}"
        remark = after.text[0] in "([" and gap * after.size <= space_width(after)
        if spaced and (remark or (not alone and gap <= SPACE_EM)):
            return True
        if (typed and not spaced) or not (_THOUSANDS.fullmatch(pair) or _CODE.fullmatch(pair)):
            return gap < TOUCHING_EM and shapes.is_number(before.text + after.text)
    elif figures[1] and typed and not spaced and gap < 0:
        return False
    if spaced and not any(figures):
        return True
    return gap * after.size <= (WIDE_SPACE_EM * after.size if spaced else space_width(after))


def _fixed_pitch(word: Word) -> bool:
    return (
        abs(word.box.width / (len(word.text) * max(word.size, 1.0)) - FIXED_PITCH_EM) < FIXED_PITCH_SLACK_EM
    )


def space_width(word: Word) -> float:
    """The widest gap before a word that is still one plain space, in points."""
    if word.from_pixels:
        return word.size * WIDE_SPACE_EM
    return word.size * (FIXED_SPACE_EM if _fixed_pitch(word) else SPACE_EM)


def _vertical_runs(words: Sequence[Word], indices: list[int], ruling: Ruling, upward: bool) -> list[Run]:
    """A vertical name is one run, even if it has several lines."""
    levels = by_level([(words[n].box.centre[0], words[n].size, n) for n in indices])
    runs: list[Run] = []
    for level in levels:
        level.sort(key=lambda n: words[n].box.top)
        pieces = [[level[0]]]
        for above, below in pairwise(level):
            if words[below].box.top - words[above].box.bottom <= STRETCHED_SPACE_EM * words[below].size:
                pieces[-1].append(below)
            else:
                pieces.append([below])
        for piece in pieces:
            run = make_run(words, piece[::-1] if upward else piece)
            earlier = next((other for other in reversed(runs) if _next_line(other, run, ruling)), None)
            if earlier:
                runs.remove(earlier)
                run = make_run(words, earlier.words + run.words if upward else run.words + earlier.words)
            runs.append(run)
    return runs


def _next_line(left: Run, right: Run, ruling: Ruling) -> bool:
    if (
        right.x0 - left.x1 > VERTICAL_LEADING_EM * right.size
        or right.top > left.bottom
        or left.top > right.bottom
    ):
        return False
    walls = ruling.walls((right.top + right.bottom) / 2)
    return not any(left.x1 - left.size / 2 < x < right.middle for x in walls)


def reading_order(runs: Sequence[Run]) -> list[int]:
    """The words of one cell."""
    if len(runs) == 1:
        return list(runs[0].words)
    upright = runs_of(to_lines(run for run in runs if not run.angle))
    vertical = sorted((run for run in runs if run.angle), key=lambda r: r.x0 if r.angle == 90 else -r.x0)
    return [index for run in (*vertical, *upright) for index in run.words]


def _glued(before: Word, after: Word) -> bool:
    """Whether two words are the halves of one number."""
    touching = not before.angle and after.box.x0 - before.box.x1 < TOUCHING_EM * after.size
    return (
        touching
        and not after.from_pixels
        and after.text[0] in ".,"
        and shapes.is_number(before.text + after.text)
    )
