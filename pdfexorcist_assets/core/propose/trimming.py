"""Titles, running heads and notes that a proposer took for a table's first or last lines."""

from collections.abc import Sequence

from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.runs import Line
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Page

APART_EM = 1.4  # of white, and no rule, between a table and text that is not of it
MARGIN_SHARE = 0.1  # of the page's height, in which running heads stand
TITLE_SIZE_RATIO = 1.2  # times the type of the names below
DISPLAY_SIZE_RATIO = 1.6  # times the type of the rows: a title even inside the frame
CENTRED_SIZE_RATIO = 1.05  # and of one that is centred too
CENTRED_EM = 1.5
TITLE_WORDS = 3
SENTENCE_WORDS = 8
FLUSH_EM = 0.3
ROOF_EM = 1.5  # from a line's top to the rule above it
ROOF_SHARE = 0.5  # of the table's width
OUTSIDE_EM = 3  # by which a title may pass the ends of the columns
ABOVE_NOTE_LINES = 6  # that show the columns
NEAR_LINES = 5  # under a title, that show the columns


def own_lines(draft: Draft, page: Page) -> range:
    lines = draft.lines
    start, stop = 0, len(lines)
    while stop - start > 2 and start < max(draft.header_lines, 1) and _is_title(draft, start, page):
        start += 1
    while stop - max(start, draft.header_lines) > 2 and _is_note(draft, stop - 1):
        stop -= 1
    return range(start, stop)


def _is_apart(draft: Draft, above: Line, below: Line) -> bool:
    return below.top - above.bottom > APART_EM * below.size and not draft.ruling.walls(
        (above.y + below.y) / 2
    )


def _keeps_to_columns(line: Line, others: Sequence[Line]) -> bool:
    rest = [run for other in others if len(other.runs) > 1 for run in other.runs]
    return all(any(a.offset(b.x0, b.x1) < FLUSH_EM for b in rest) for a in line.runs)


def _is_centred_title(draft: Draft, line: Line, below: Line, page: Page) -> bool:
    """It stands in the middle of the whole table or page, which a name over the figures would not."""
    run, columns = line.runs[0], draft.columns
    if len(line.runs) > 1 or len(columns) < 2 or draft.ruling.walls(line.y):
        return False
    middle, of_figures = ((left + columns.rights[-1]) / 2 for left in columns.lefts[:2])
    off = min(abs(run.middle - middle), abs(run.middle - draft.box.centre[0]))
    if abs(run.middle - page.width / 2) < FLUSH_EM * run.size:
        off = 0.0
    styled = (
        line.size > CENTRED_SIZE_RATIO * below.size
        or len(run.words) >= TITLE_WORDS
        or shapes.is_unit_note(run.text)
    )
    named = len(columns.touched(run.x0, run.x1)) < 2 and _keeps_to_columns(line, [below])
    clearly = (
        line.size > CENTRED_SIZE_RATIO * below.size
        or abs(run.middle - of_figures) > off + 2 * CENTRED_EM * run.size
    )
    framed = (
        draft.ruling.cover(line.top - ROOF_EM * line.size, line.y, columns.lefts[0], columns.rights[-1])
        > ROOF_SHARE
    )
    return off < CENTRED_EM * run.size and styled and clearly and not (named or framed)


def _is_title(draft: Draft, n: int, page: Page) -> bool:
    line, below, columns = draft.lines[n], draft.lines[n + 1], draft.columns
    run = line.runs[0]
    if shapes.opens_caption(line.text) and not holds_data(line):
        return True
    if len(line.runs) > 2 or any(other.angle for other in (*line.runs, *below.runs)):
        return False
    if len(line.runs) == 1 and line.size > TITLE_SIZE_RATIO * below.size and not draft.ruling.walls(line.y):
        return True
    if (
        len(line.runs) == 1
        and n < draft.header_lines - 1
        and line.size > DISPLAY_SIZE_RATIO * draft.lines[-1].size
    ):
        return not any(columns.rights[0] < x < columns.lefts[-1] for x in draft.ruling.walls(line.top))
    underlined = any(
        columns.rights[0] < rule.start <= run.middle <= rule.end
        for rule in draft.ruling.between(line.y, below.y)
    )
    running = line.y < MARGIN_SHARE * page.height and not n
    if running and len(below.runs) == 1 and _is_apart(draft, line, below) and below.size > line.size:
        return True
    if not underlined and n + 1 < draft.header_lines and _is_centred_title(draft, line, below, page):
        return True
    if underlined or _keeps_to_columns(line, draft.lines[n + 1 : n + 1 + NEAR_LINES]):
        return False
    outside = (
        line.runs[-1].x1 > columns.rights[-1] + OUTSIDE_EM * line.size
        or run.x0 < columns.lefts[0] - OUTSIDE_EM * line.size
    )
    if running and (outside or not any(len(other.runs) > 1 for other in draft.lines[1 : draft.header_lines])):
        return below.top - line.bottom > below.size and len(line.runs) < len(columns)
    hit = columns.touched(run.x0, run.x1)
    if (
        n + 1 == draft.header_lines
        and len(hit) == 1
        and hit[0]
        and columns.numeric[hit[0]]
        and len(columns) == 2
    ):
        return False  # the only name that the table has
    return _is_apart(draft, line, below) and (len(line.runs) == 1 or outside or run.x0 < columns.rights[0])


def _is_note(draft: Draft, n: int) -> bool:
    line, above = draft.lines[n], draft.lines[n - 1]
    run = line.runs[0]
    if holds_data(line) and _keeps_to_columns(line, draft.lines[max(n - ABOVE_NOTE_LINES, 0) : n]):
        return False
    wide = len(draft.columns.touched(run.x0, run.x1)) > 1 and len(run.words) >= SENTENCE_WORDS
    aside = shapes.opens_note(line.text) or shapes.opens_caption(line.text)
    few = len(line.runs) == 1 or (len(line.runs) == 2 < len(draft.columns) and not holds_data(line))
    return few and (wide or aside or _is_apart(draft, above, line))
