"""What a page prints above a block: its heading, and the head of the page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.core.locate.column_profile import extent, straightener
from pdfexorcist_assets.core.locate.header_match import Header
from pdfexorcist_assets.core.locate.parts import View
from pdfexorcist_assets.core.locate.split_line import (
    PAGE_NUMBER,
    SplitLine,
    gap_lines,
    same_style,
    shared_width,
)
from pdfexorcist_assets.core.locate.text import TextLine, text_lines
from pdfexorcist_assets.core.text.wording import any_of
from pdfexorcist_assets.model.geometry import enclosing
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page, Word

if TYPE_CHECKING:
    pass

PARAGRAPH_GAP_LINES = 0.45  # between the lines of one heading
HEADING_GAP_EMS = 3.0  # beyond which text on a heading's line is something else
MAX_HEAD_LINES = 12  # at the top of a page, among which its running head stands
NEARLY_ALL_SHARE = 0.8  # share of the pages
PAGE_NUMBER_CHARACTERS = 4  # a bare page number has fewer

Weight = tuple[int, bool]  # of a type: its size in points, and whether it is bold


class Above(NamedTuple):
    """What stands over a block."""

    lines: list[TextLine]  # from the top down, back to the rows before it
    stub: TextLine | None  # the header of its labels


def above(lines: Sequence[TextLine], page: Page, grid: Grid, header: Header | None) -> Above:
    box, straight = extent(grid, page), straightener(page)
    assert box is not None
    rows = range(header.top, header.bottom) if header else range(grid.header_rows)
    own = [cell for cell in grid.cells if cell.box and cell.text and cell.col and cell.row in rows]
    cells = [straight(part.box) for cell in own for part in cell.lines or (cell,) if part.box]
    band = enclosing(cells or [box])
    near = (line for line in lines if line.box.overlaps(band))
    heads = [line for line in near if any(c.contains(*w.box.centre) for c in cells for w in line.words)]
    top = heads[0].box.top if heads else box.top
    found: list[TextLine] = []
    for line in reversed([line for line in lines if line.box.centre[1] < top]):
        if texts := [text for text in _texts(line) if shared_width(text.box, box)]:
            if SplitLine(line).is_row:
                break
            found.insert(0, texts[0])
    edge = min((cell.x0 for cell in cells), default=0.0)
    stub = tuple(w for line in heads for w in line.words if box.x0 <= w.box.centre[0] < edge)
    return Above(found, TextLine(stub) if stub else None)


def heading(lines: Sequence[TextLine]) -> TextLine | None:
    """The last paragraph of these lines, less any subtitle in smaller or lighter type."""
    paragraph = list(lines[-1:])
    for line in lines[-2::-1]:
        lower = paragraph[0]
        if gap_lines(line.box, lower.box) > PARAGRAPH_GAP_LINES:
            break
        if same_style(line, lower):
            paragraph.insert(0, line)
        elif weight(line) > weight(lower) and paragraph[-1] is lines[-1]:
            paragraph = [line]
        else:
            break
    return TextLine(tuple(word for line in paragraph for word in line.words)) if paragraph else None


def is_skipped(view: View, grid: Grid, header: Header | None) -> bool:
    """Whether `skip` names a block's heading, or the header of its labels."""
    if not view.spec.skip or view.page is None or grid.box is None:
        return False
    over = above(text_lines(view.page) if view.window.box else view.lines, view.page, grid, header)
    skips = any_of(view.spec.skip)
    return any(text and skips(text.text) for text in (heading(over.lines), over.stub))


def without_subtitles(blocks: Sequence[list[TextLine]], inner: Sequence[bool]) -> list[list[TextLine]]:
    """Of the lines above each block, those down to the last in the type that leads most headings.

    Only the `inner` blocks, which follow another on their page, have nothing but a heading above them.
    """
    leads = Counter(
        max(map(weight, lines)) for lines, own in zip(blocks, inner, strict=True) if own and lines
    )
    lead = next((own for own, count in leads.items() if 2 * count > leads.total()), None)
    ends = ([at + 1 for at, line in enumerate(lines) if weight(line) == lead] for lines in blocks)
    return [lines[: max(own, default=None)] for lines, own in zip(blocks, ends, strict=True)]


def page_top(lines: Sequence[TextLine], end: float) -> list[TextLine]:
    return [text for line in lines[:MAX_HEAD_LINES] if line.box.centre[1] < end for text in _texts(line)]


def running_head(tops: Mapping[int, Sequence[TextLine]]) -> dict[int, TextLine]:
    """By page: the first text that most pages print in one place and type, and that changes.

    A long report may change its design. Then every page must be in a run that has such a text.
    """
    found = _usual_head(tops)
    by_run: dict[int, TextLine] = {}
    while len(found) < len(tops) > len(by_run):
        if not (run := _leading_run({n: texts for n, texts in tops.items() if n not in by_run})):
            return found
        by_run |= run
    return by_run | found


def _leading_run(tops: Mapping[int, Sequence[TextLine]]) -> dict[int, TextLine]:
    for first in next(iter(tops.values())):
        run = {}
        for number, texts in tops.items():
            if not (alike := [own for own in texts if in_one_place(own, first) and same_style(own, first)]):
                break
            run[number] = alike[0]
        if _changes(run):
            return run
    return {}


def _changes(heads: Mapping[int, TextLine]) -> bool:
    """In more than the page's number."""
    texts = {PAGE_NUMBER.sub("", own.text) for own in heads.values()}
    numbering = len(texts) == len(heads) and all(
        t.strip("-– ").isdigit() and len(t) < PAGE_NUMBER_CHARACTERS for t in texts
    )
    return len(texts) > 1 and not numbering


def _usual_head(tops: Mapping[int, Sequence[TextLine]]) -> dict[int, TextLine]:
    for first in next(iter(tops.values()), ()):
        placed = {n: own for n, texts in tops.items() for own in texts if in_one_place(own, first)}
        alike = {number: own for number, own in placed.items() if same_style(own, first)}
        if _changes(alike) and 2 * len(alike) >= len(tops):
            # Where nearly every page has one, a long name may have been shrunk to fit.
            return placed if len(alike) >= NEARLY_ALL_SHARE * len(tops) else alike
    return {}


def in_one_place(one: TextLine, other: TextLine) -> bool:
    level = abs(one.box.centre[1] - other.box.centre[1]) < one.box.height / 2
    return level and shared_width(one.box, other.box) > 0


def weight(line: TextLine) -> Weight:
    return round(line.words[0].size), line.words[0].bold


def _texts(line: TextLine) -> list[TextLine]:
    """Unlike a row's cells, a title may have wide spaces in it."""
    runs: list[list[Word]] = []
    for phrase in line.phrases:
        if not runs or phrase.box.x0 - runs[-1][-1].box.x1 > HEADING_GAP_EMS * phrase.words[0].size:
            runs.append([])
        runs[-1] += phrase.words
    return [TextLine(tuple(run)) for run in runs]
