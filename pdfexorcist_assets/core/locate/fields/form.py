"""A page seen as a form: phrases, the neighbours of each, and the boxes drawn around them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pdfexorcist_assets.core.locate.fields.keys import initial, keys_of
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.page import Page, Word

SAME_LINE_HEIGHTS = 0.45  # between the middles of two words on one line
SPACE_CHARACTERS = 1.25  # the widest gap inside a phrase, in mean character widths
SPACE_EMS = 0.55  # the least that this may come to
PIXEL_SPACE_EMS = 0.9  # boxes from OCR hug the ink, which widens every gap
CLOSE_EMS = 1.1  # phrases nearer than this may be one value
SAME_SIZE_RATIO = 1.08
PIXEL_SAME_SIZE_RATIO = 1.5
ALIGNED_EMS = 0.5
TIGHT_EMS = 1.45  # from one line of a paragraph to the next
BOX_HEIGHT_EMS = 9  # anything taller frames a section, not one value
RULE_SLACK_POINTS = 1.5


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words that read as one: on a line, in one weight, with no gap, rule or colon between them."""

    words: tuple[int, ...]  # indices into Page.words
    text: str
    box: Box
    size: float
    bold: bool
    close: bool = False  # little more than a space parts it from the phrase before

    @property
    def y(self) -> float:
        return self.box.centre[1]

    @property
    def has_digit(self) -> bool:
        return any(character.isdigit() for character in self.text)

    @property
    def is_figures(self) -> bool:
        """More digits than letters, as a code or a date has and no label does."""
        return sum(map(str.isdigit, self.text)) > sum(map(str.isalpha, self.text))

    @property
    def has_colon(self) -> bool:
        return self.text.endswith((":", "："))


def shared_width(one: Box, other: Box) -> float:
    return min(one.x1, other.x1) - max(one.x0, other.x0)


def gap(left: Phrase, right: Phrase) -> float:
    return right.box.x0 - left.box.x1


def on_one_line(one: Box, other: Box) -> bool:
    return abs(one.centre[1] - other.centre[1]) <= SAME_LINE_HEIGHTS * max(one.height, other.height)


def aligned(one: Phrase, other: Phrase) -> bool:
    """They share a left edge, a right edge or a middle."""
    a, b = one.box, other.box
    offset = min(abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs(a.centre[0] - b.centre[0]))
    return offset <= ALIGNED_EMS * one.size


def tight(upper: Phrase, lower: Phrase) -> bool:
    return lower.y - upper.y <= TIGHT_EMS * max(upper.size, lower.size)


class Form:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._upright = [rule.box for rule in page.rules if not rule.horizontal]
        self._level = [rule.box for rule in page.rules if rule.horizontal]
        self.phrases = [phrase for line in _lines(page.words) for phrase in self._split(line)]
        self._by_initial: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in self.phrases:
            for letter in set(map(initial, keys_of([page.words[phrase.words[0]]]))):
                self._by_initial[letter].append(phrase)

    def opening_like(self, key: str) -> list[Phrase]:
        """The few phrases that may start with a label."""
        return [*self._by_initial[initial(key)], *self._by_initial[""]]

    def phrase(self, indices: Sequence[int], close: bool = False) -> Phrase:
        words = [self.page.words[index] for index in indices]
        text, box = " ".join(word.text for word in words), enclosing(word.box for word in words)
        return Phrase(tuple(indices), text, box, max(word.size for word in words), words[0].bold, close)

    def rightward(self, of: Phrase) -> list[Phrase]:
        """The phrases that follow on its line, nearest first."""
        return sorted((p for p in self._line(of) if p.box.x0 > of.box.centre[0]), key=lambda p: p.box.x0)

    def leftward(self, of: Phrase) -> list[Phrase]:
        return sorted((p for p in self._line(of) if p.box.x1 < of.box.centre[0]), key=lambda p: -p.box.x1)

    def downward(self, of: Phrase) -> list[Phrase]:
        return sorted((p for p in self._column(of) if p.y > of.y), key=lambda p: p.y)

    def upward(self, of: Phrase) -> list[Phrase]:
        return sorted((p for p in self._column(of) if p.y < of.y), key=lambda p: -p.y)

    def under(self, of: Phrase) -> Phrase | None:
        """The first phrase of the nearest line below."""
        below = self.downward(of)
        return min(
            (p for p in below if on_one_line(p.box, below[0].box)), key=lambda p: p.box.x0, default=None
        )

    def same_style(self, one: Phrase, other: Phrase) -> bool:
        ratio = PIXEL_SAME_SIZE_RATIO if self.page.scanned else SAME_SIZE_RATIO
        return one.bold == other.bold and max(one.size, other.size) <= ratio * min(one.size, other.size)

    def walls(self, left: Box, right: Box) -> list[float]:
        """The x of each vertical rule between two boxes on a line."""
        start, end, y = left.x1 - RULE_SLACK_POINTS, right.x0 + RULE_SLACK_POINTS, left.centre[1]
        return sorted(
            r.centre[0] for r in self._upright if r.top <= y <= r.bottom and start <= r.centre[0] <= end
        )

    def ruled_apart(self, upper: Phrase, lower: Phrase) -> bool:
        return any(upper.y < y < lower.y for y in self._floors(upper))

    def box_around(self, phrase: Phrase) -> Box | None:
        x, y = phrase.box.centre
        walls = [rule.centre[0] for rule in self._upright if rule.top <= y <= rule.bottom]
        floors = self._floors(phrase)
        left, right = [at for at in walls if at < x], [at for at in walls if at > x]
        above, below = [at for at in floors if at < y], [at for at in floors if at > y]
        if not (left and right and above and below):
            return None
        box = Box(max(left), max(above), min(right), min(below))
        return box if box.height <= BOX_HEIGHT_EMS * phrase.size else None

    def inside(self, box: Box) -> list[Phrase]:
        return [phrase for phrase in self.phrases if box.contains(*phrase.box.centre)]

    def _floors(self, phrase: Phrase) -> list[float]:
        """The y of each horizontal rule above or below it, leaving out its own underline."""
        box, slack, x = phrase.box, ALIGNED_EMS * phrase.size, phrase.box.centre[0]
        return [
            rule.centre[1]
            for rule in self._level
            if rule.x0 <= x <= rule.x1
            and not (
                abs(rule.x0 - box.x0) <= slack
                and abs(rule.x1 - box.x1) <= slack
                and abs(rule.top - box.bottom) <= slack
            )
        ]

    def _line(self, of: Phrase) -> Iterator[Phrase]:
        return (p for p in self.phrases if on_one_line(p.box, of.box) and p.words[0] not in of.words)

    def _column(self, of: Phrase) -> Iterator[Phrase]:
        return (
            p
            for p in self.phrases
            if shared_width(p.box, of.box) > 0
            and not on_one_line(p.box, of.box)
            and p.words[0] not in of.words
        )

    def _split(self, line: list[int]) -> Iterator[Phrase]:
        words = self.page.words
        run, close = [line[0]], False
        for before, after in pairwise(line):
            left, right = words[before], words[after]
            space, size = right.box.x0 - left.box.x1, min(left.size, right.size)
            apart = space > max(CLOSE_EMS * size, _space(left, right)) or bool(
                self.walls(left.box, right.box)
            )
            restyled = left.bold != right.bold and not left.from_pixels
            if right.text != ":" and (
                apart or restyled or space > _space(left, right) or left.text.endswith(":")
            ):
                yield from self._without_label_at_end(run, close)
                run, close = [], not apart
            run.append(after)
        yield from self._without_label_at_end(run, close)

    def _without_label_at_end(self, run: list[int], close: bool) -> Iterator[Phrase]:
        """In `No: 17 Date: May 2`, the figure ends one value and the next label starts after it."""
        texts = [self.page.words[index].text for index in run]
        figures = [at for at, text in enumerate(texts) if any(character.isdigit() for character in text)]
        if close and figures and figures[-1] < len(run) - 1 and texts[-1].endswith(":"):
            yield self.phrase(run[: figures[-1] + 1], close)
            run = run[figures[-1] + 1 :]
        yield self.phrase(run, close)


def _space(left: Word, right: Word) -> float:
    size = min(left.size, right.size)
    character = (left.box.width + right.box.width) / (len(left.text) + len(right.text))
    return max(SPACE_CHARACTERS * character, (PIXEL_SPACE_EMS if left.from_pixels else SPACE_EMS) * size)


def _lines(words: Sequence[Word]) -> list[list[int]]:
    readable = [
        index
        for index, word in enumerate(words)
        if word.role == "text" and word.angle == 0 and word.text.strip("_ ")
    ]
    lines: list[list[int]] = []
    for index in sorted(readable, key=lambda index: words[index].box.centre[1]):
        box = words[index].box
        first = words[lines[-1][0]].box if lines else None
        if first and box.centre[1] - first.centre[1] <= SAME_LINE_HEIGHTS * min(box.height, first.height):
            lines[-1].append(index)
        else:
            lines.append([index])
    return [sorted(line, key=lambda index: words[index].box.x0) for line in lines]
