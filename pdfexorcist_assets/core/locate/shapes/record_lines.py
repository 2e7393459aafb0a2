"""The printed lines of a table, and which of them make up each record."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

from pdfexorcist_assets.core.locate.headers import Matrix, is_amount
from pdfexorcist_assets.core.locate.shapes.cells import printed_lines
from pdfexorcist_assets.core.locate.text import DEFAULT_SIZE_POINTS
from pdfexorcist_assets.core.text.labels import is_bare_total, is_carried
from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.core.text.values.dates import read_date
from pdfexorcist_assets.model.grid import Cell

LEVEL_EMS = 0.35  # within which two texts are on one line
WIDER_GAP_RATIO = 1.12  # times the step between the lines of a record, at least, from one record to the next
CONFLICT_WEIGHT = 3  # a value of another kind, against one of the same
BLANK_WEIGHT = 0.5

Kind = Literal["amount", "date", "code", "words", "any"]
Profile = dict[int, Kind]  # by column

_SHORT_DATE = re.compile(r"\d\d?[-/]\d\d?|\d\d?:\d\d.*")


class Fragment(NamedTuple):
    cell: Cell
    text: str


class PrintedLine(NamedTuple):
    fragments: dict[int, Fragment]  # by the column in which each starts
    height: float  # down the page
    row: int  # counted through the table
    piece: int

    @property
    def profile(self) -> Profile:
        return {col: kind_of(fragment) for col, fragment in self.fragments.items()}

    @property
    def text(self) -> str:
        return " ".join(fragment.text for _, fragment in sorted(self.fragments.items()))


class LineGroup(NamedTuple):
    """A record, with the lines that stand in each of its places; or a heading or total, in the first."""

    places: list[list[PrintedLine]]
    sound: bool = True


def kind_of(fragment: Fragment) -> Kind:
    text = fragment.text
    if fragment.cell.status == "unresolved" or is_null(text):
        return "any"
    if is_amount(text):
        return "amount"
    if not any(map(str.isdigit, text)):
        return "words"
    return "date" if read_date(text) or _SHORT_DATE.fullmatch(text) else "code"


def lines_of(rows: Matrix, piece: int = 0) -> list[PrintedLine]:
    """Layout may have put a record's lines in one row or in several, so they are taken from the page."""
    seen: set[int] = set()
    lines: list[PrintedLine] = []
    for number, row in enumerate(rows):
        cells = {
            id(cell): (col, cell) for col, cell in reversed(list(enumerate(row))) if id(cell) not in seen
        }
        seen.update(cells)
        placed = [(line, col, cell) for col, cell in cells.values() for line in printed_lines(cell)]
        # A figure in a low row is known only by its cell's box, and is on the row's one line.
        known = min((line.box.centre[1] for line, _, cell in placed if line.box != cell.box), default=None)
        heights = [
            known if known and line.box == cell.box else line.box.centre[1] for line, _, cell in placed
        ]
        for height, (line, col, cell) in sorted(zip(heights, placed, strict=True), key=lambda pair: pair[0]):
            reach = LEVEL_EMS * (cell.size or DEFAULT_SIZE_POINTS)
            level = lines and lines[-1].row == number and height - lines[-1].height <= reach
            if not level or col in lines[-1].fragments:
                lines.append(PrintedLine({}, height, number, piece))
            lines[-1].fragments[col] = Fragment(cell, line.text)
    return lines


def by_kind(lines: Sequence[PrintedLine], count: int) -> list[LineGroup] | None:
    """Where each line of a record holds other kinds of values than its first."""
    full = [line.profile for line in lines if len(line.fragments) > 1 or line is not lines[0]]
    if len(full) < 2 * count:
        return None
    profiles = full[:count]
    groups: list[LineGroup] = []
    for _ in range(2):  # the first record may lack a value that most have
        if any(_fit(profiles[0], other) >= _fit(profiles[0], profiles[0]) for other in profiles[1:]):
            return None
        groups = _grouped(lines, profiles)
        records = [group.places for group in groups if group.sound and all(group.places)]
        if not records:
            return None
        profiles = [_usual([places[n][0].profile for places in records]) for n in range(count)]
    return groups


def by_spacing(lines: Sequence[PrintedLine], count: int) -> list[LineGroup] | None:
    """Where rules or wider gaps part the lines into records of one length."""
    steps = [b.height - a.height if a.piece == b.piece else None for a, b in pairwise(lines)]
    if len(lines) % count or len(lines) < 2 * count:
        return None
    inner = [step for n, step in enumerate(steps, 1) if n % count]
    outer = [step for n, step in enumerate(steps, 1) if not n % count and step is not None]
    if None in inner or not outer or min(outer) < WIDER_GAP_RATIO * median(step or 0.0 for step in inner):
        return None
    return [LineGroup([[line] for line in lines[n : n + count]]) for n in range(0, len(lines), count)]


def is_aside(line: PrintedLine) -> bool:
    return any(is_bare_total(f.text) or is_carried(f.text) for f in line.fragments.values())


def _usual(profiles: Sequence[Profile]) -> Profile:
    counts = Counter(entry for profile in profiles for entry in profile.items() if entry[1] != "any")
    usual: Profile = {}
    for (col, kind), _ in counts.most_common():
        usual.setdefault(col, kind)
    return usual


def _fit(line: Profile, profile: Profile) -> float:
    score = -BLANK_WEIGHT * len(profile.keys() - line.keys())
    for col, kind in line.items():
        usual = profile.get(col)
        if kind == usual:
            score += 1
        elif usual is None:
            score -= 1
        elif {kind, usual} == {"code", "words"}:  # as an address with and without a number
            score -= BLANK_WEIGHT
        elif "any" not in (kind, usual):
            score -= CONFLICT_WEIGHT
    return score


def _grouped(lines: Sequence[PrintedLine], profiles: Sequence[Profile]) -> list[LineGroup]:
    count = len(profiles)
    groups: list[LineGroup] = []
    place, closing = count - 1, False
    for line in lines:
        profile, due = line.profile, (place + 1) % count
        best = max(range(count), key=lambda n: (_fit(profile, profiles[n]), n == due))
        worded = all(kind in ("words", "code") for kind in profile.values())
        if is_aside(line):
            best, closing = 0, True
        elif closing and due and not profile.keys() & {0}:
            best = due  # a total has the lines of a record, with fewer values
        elif groups and _wraps(line, groups[-1].places[place][-1]) and worded and best != due:
            groups[-1].places[place].append(line)
            continue
        else:
            closing = False
        shared = {col: kind for col, kind in profiles[best].items() if col in profile}
        sound = closing or _fit(profile, shared) >= -BLANK_WEIGHT
        if worded and len(profile) == 1 and not due and not closing:
            # Between two records, a lone text is a heading or the rest of the record above.
            best, sound = 0, not groups or _stands_out(line)
        if best <= place or not groups:
            groups.append(LineGroup([[] for _ in profiles], sound and not best))
        elif not sound:
            groups[-1] = groups[-1]._replace(sound=False)
        groups[-1].places[best].append(line)
        place = best
    return groups


def _stands_out(line: PrintedLine) -> bool:
    cells = (fragment.cell for fragment in line.fragments.values())
    return line.text.endswith(":") or any(cell.bold or cell.col_span > 1 for cell in cells)


def _wraps(line: PrintedLine, above: PrintedLine) -> bool:
    """Layout has put each of its texts in one cell with the text above."""
    pairs = ((fragment, above.fragments.get(col)) for col, fragment in line.fragments.items())
    return len(line.fragments) < len(above.fragments) and all(b and a.cell is b.cell for a, b in pairs)
