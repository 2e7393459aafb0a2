"""The rows of a table's body: which lines are one row, because its cells wrap."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pdfexorcist_assets.core.propose.draft import Columns
from pdfexorcist_assets.core.propose.geometric.paint_order import PaintOrder, read_paint_order
from pdfexorcist_assets.core.propose.ruling import RULED_COLUMN_SHARE, Ruling
from pdfexorcist_assets.core.propose.runs import CELL_LEADING_EM, Line, Run
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

OVERLAP_EM = 0.8  # lines closer than this stand beside each other, not above
TIGHTER_RATIO = 0.9  # than the pitch of the rows: the leading inside a cell
INDENT_EM = 0.3
PAINTED_PULL = 8.0  # between lines that the file paints as one row
PAINTED_PUSH = 2.0  # and as two; less, since people wrap a label by typing it into two rows
STACKED_SHARE = 0.34  # of a ruled table's bands may hold several rows, if the rules still count as row rules
SHORT_BOX_LINES = 6  # a fully walled box with fewer may be one row
FRESH_SHARE = 0.6  # of a band's lines begin anew, if it holds several rows
TIGHT_ONE_IN_STEPS = 4  # the shortest, which show the pitch
PITCH_SLACK_RATIO = 1.05
LOOSER_RATIO = 1.12  # to the leading nearby
NEAR_LINES = 3
WHOLE_LINE_EM = 0.95  # the least step that is no half line
SPACE_EM = 0.25
BESIDE_PULL = 10
TIE_BREAK_EM = 100  # a step this long would push by one
TIGHT_PULL = 2.5
WIDE_PUSH = 2.5
LOOSER_PUSH = 1.5
UNDER_FIGURE_PUSH = 4
UNLABELLED_PULL = 1.5
LABELLED_PUSH = 1.5
WRAPPING_TABLE_PUSH = 0.8
FULL_LINE_PULL = 0.9
SHORT_LINE_PUSH = 0.6


class Filled(NamedTuple):
    """A line with its runs by column."""

    line: Line
    cells: dict[int, list[Run]]
    figures: frozenset[int]  # the columns of figures in which it has one


def fill(line: Line, cells: dict[int, list[Run]], columns: Columns) -> Filled:
    figures = frozenset(col for col, runs in cells.items() if columns.numeric[col] and runs[0].value)
    return Filled(line, cells, figures)


def ruled_columns(above: Line, below: Line, columns: Columns, ruling: Ruling) -> frozenset[int]:
    ruled: set[int] = set()
    for rule in ruling.between(above.y, below.y):
        for col in columns.touched(rule.start, rule.end):
            x0, x1 = columns.lefts[col], columns.rights[col]
            if rule.shared(x0, x1) >= RULED_COLUMN_SHARE * (x1 - x0):
                ruled.add(col)
    return frozenset(ruled)


def group_rows(
    lines: Sequence[Filled], columns: Columns, ruling: Ruling, words: Sequence[Word]
) -> list[range]:
    """The ranges of lines that are rows."""
    painting = read_paint_order([filled.line for filled in lines])
    lines = _without_wrapped_figures(lines, painting)
    ruled = [bool(ruled_columns(a.line, b.line, columns, ruling)) for a, b in pairwise(lines)]
    starts = [0, *(n + 1 for n, rule in enumerate(ruled) if rule)]
    bands = [range(start, stop) for start, stop in pairwise((*starts, len(lines)))]
    stacked = [_is_stacked(lines[band.start : band.stop], columns) for band in bands]
    boxed = (
        any(columns.ruled)
        and (len(bands) > 1 or all(columns.ruled) and len(lines) < SHORT_BOX_LINES)
        or len(bands) > 2
    )
    by_rules = boxed and sum(stacked) <= STACKED_SHARE * len(bands)
    pitch = _row_pitch(lines)
    rows: list[range] = []
    for band, several in zip(bands, stacked, strict=True):
        if len(band) == 1 or (by_rules and not several):
            rows.append(band)
        else:
            rows += _join_lines(lines, band, pitch, columns, words, painting)
    return rows


def _without_wrapped_figures(lines: Sequence[Filled], painting: PaintOrder) -> list[Filled]:
    """A figure that is only one line of a wrapped cell, as a date's year is, marks no row."""
    kept = list(lines)
    for n, (a, b) in enumerate(pairwise(lines)):
        for col in (a.figures ^ b.figures) & a.cells.keys() & b.cells.keys():
            above, below = a.cells[col][-1], b.cells[col][0]
            dated = shapes.ends_in_month(above.text) and shapes.is_year(below.text)
            if painting.joins(n) or dated or (not above.value and shapes.breaks_off(above.text)):
                kept[n : n + 2] = (f._replace(figures=f.figures - {col}) for f in kept[n : n + 2])
    # A label such as 10-14 breaks at its dash. Were its halves rows, each would have further figures.
    for upper, lower in pairwise(n for n, filled in enumerate(lines) if 0 in filled.figures):
        halves = lines[upper], lines[lower]
        if shapes.ends_in_dash(halves[0].cells[0][-1].text) and any(f.figures == {0} for f in halves):
            for n in (upper, lower):
                kept[n] = kept[n]._replace(figures=kept[n].figures - {0})
    return kept


def _is_stacked(band: Sequence[Filled], columns: Columns) -> bool:
    """Whether the space between two rules holds several rows."""
    if len(band) < 2:
        return False
    for col in range(len(columns)):
        figures = [filled for filled in band if col in filled.figures]
        remarks = [f for f in figures[1:] if f.cells[col][0].text[0] in "([" and not _labelled(f, columns)]
        if len(figures) - len(remarks) > 1 or len(figures) > 2:
            return True
    fresh = [filled for filled in band if _starts_afresh(filled)]
    if any(filled.figures for filled in band):
        lines, stub_end = [filled.line for filled in band], columns.rights[0]
        closes = len(lines[-1].runs) == 1 and lines[-1].bold > lines[-2].runs[0].bold
        return not any(columns.ruled) and (closes or opens_with_heading(lines, stub_end))
    return len(fresh) > 1 + any(columns.ruled) and len(fresh) > FRESH_SHARE * len(band)


def opens_with_heading(band: Sequence[Line], stub_end: float) -> bool:
    """Whether the first line between two rules heads the row under it, and is not the start of its label."""
    if len(band) < 2 or len(band[0].runs) > 1 or band[1].runs[0].x0 > stub_end:
        return False
    above, below = band[0].runs[0], band[1].runs[0]
    if below.y - above.y < OVERLAP_EM * above.size:
        return False
    reads_on = shapes.begins_midway(below.text) or shapes.breaks_off(above.text)
    next_word = below.width * (len(below.text.partition(" ")[0]) + 2) / len(below.text)
    short = above.x1 + next_word < stub_end or above.x0 > stub_end or above.text.endswith(":")
    return above.bold > below.bold or (short and not reads_on)


def _labelled(filled: Filled, columns: Columns) -> bool:
    return any(
        not columns.numeric[col] and not shapes.begins_midway(runs[0].text)
        for col, runs in filled.cells.items()
    )


def _starts_afresh(filled: Filled) -> bool:
    texts = [runs[0].text for runs in filled.cells.values()]
    return 0 in filled.cells and len(texts) > 1 and not any(map(shapes.begins_midway, texts))


def _row_pitch(lines: Sequence[Filled]) -> float:
    """The usual step from a row's last line to the next row's first, where the lines show it."""
    steps = [b.line.y - a.line.y for a, b in pairwise(lines) if a.figures & b.figures]
    if steps:
        return min(median(steps), sorted(steps)[len(steps) // TIGHT_ONE_IN_STEPS] * PITCH_SLACK_RATIO)
    steps = sorted(b.line.y - a.line.y for a, b in pairwise(lines))
    anchors = sum(bool(filled.figures) for filled in lines) or sum(map(_starts_afresh, lines))
    return steps[-max(anchors // 2, 1)] if steps else 0.0


def _join_lines(
    lines: Sequence[Filled],
    band: range,
    pitch: float,
    columns: Columns,
    words: Sequence[Word],
    painting: PaintOrder,
) -> list[range]:
    """Join the lines that pull hardest first, and never so that a cell would get two figures."""
    pulls = []
    for n in band[:-1]:
        if not lines[n].figures & lines[n + 1].figures:
            painted = PAINTED_PULL * painting.joins(n) - PAINTED_PUSH * painting.parts(n)
            pulls.append((-_pull(lines, n, band, pitch, columns, words) - painted, n))
    first, last = {n: n for n in band}, {n: n for n in band}  # of the row that ends, and starts, at a line
    for pull, n in sorted(pulls):
        if pull >= 0:
            break
        upper, lower = lines[first[n] : n + 1], lines[n + 1 : last[n + 1] + 1]
        if _compatible(upper, lower):
            start, end = first.pop(n), last.pop(n + 1)
            first[end], last[start] = start, end
    return [range(start, end + 1) for start, end in sorted(last.items())]


def _compatible(upper: Sequence[Filled], lower: Sequence[Filled]) -> bool:
    above, below = [f for f in upper if f.figures], [f for f in lower if f.figures]
    if not above or not below:
        return True
    if any(a.figures & b.figures for a in above for b in below):
        return False
    # A row's number may stand on its first line and its figures on the last.
    keyed = all(f.figures == {0} for f in above) and not any(0 in f.cells for f in lower)
    return keyed or below[0].line.y - above[-1].line.y < OVERLAP_EM * below[0].line.size


def _pull(
    lines: Sequence[Filled], n: int, band: range, pitch: float, columns: Columns, words: Sequence[Word]
) -> float:
    """Above zero if line n and the next are more likely one row than two."""
    a, b = lines[n], lines[n + 1]
    size, step = max(a.line.size, b.line.size), b.line.y - a.line.y
    if step < OVERLAP_EM * size and not a.cells.keys() & b.cells.keys():
        return BESIDE_PULL - step / size
    pull = -step / size / TIE_BREAK_EM
    if step < TIGHTER_RATIO * pitch and step <= CELL_LEADING_EM * size:
        pull += TIGHT_PULL
    elif step > CELL_LEADING_EM * size:
        pull -= WIDE_PUSH
    elif step > LOOSER_RATIO * min(_leading(lines, n), pitch or step):
        pull -= LOOSER_PUSH
    if a.line.bold != b.line.bold and len(a.cells) == 1:
        pull -= 2
    readings = []
    for col, runs in b.cells.items():
        earlier = next((lines[k] for k in (n, n - 1) if k in band and col in lines[k].cells), None)
        if earlier and col not in b.figures and (earlier is a or step < OVERLAP_EM * size):
            readings.append(_reads_on(earlier.cells[col][-1], runs[0], columns.rights[col], words))
    if readings:
        pull += sum(readings) / len(readings)
    label = min(a.cells)
    if a.figures and b.figures:
        return pull - 1
    if a.figures & b.cells.keys() or b.figures & a.cells.keys():
        return (
            pull - UNDER_FIGURE_PUSH
        )  # words under a figure are a row of their own, or the figure would be lost
    if not b.figures and label not in b.cells and min(b.cells) > 0:
        return pull + (UNLABELLED_PULL if readings else -1)  # text with no label of its own
    if b.figures and not a.figures and not a.cells.keys() & b.cells.keys():
        return pull + UNLABELLED_PULL  # figures with no label of their own
    if len(b.cells) > 1 and not b.figures and 0 in b.cells:
        return pull - LABELLED_PUSH
    if (
        readings
        and all(len(lines[k].cells) == 1 for k in range(n + 1, band.stop))
        and band.stop == len(lines)
    ):
        return pull + 1  # a heading would have rows under it
    if any(not lines[k].figures and len(lines[k].cells) == 1 and _heads_rows(lines, k) for k in (n, n + 1)):
        return pull - (2 if not a.figures else 1)
    # Where other labels plainly wrap, a line that is full is reason enough.
    return pull - (WRAPPING_TABLE_PUSH if _wraps_elsewhere(lines, label) else 1)


def _wraps_elsewhere(lines: Sequence[Filled], col: int) -> bool:
    return any(col in filled.cells and shapes.begins_midway(filled.cells[col][0].text) for filled in lines)


def _leading(lines: Sequence[Filled], n: int) -> float:
    """The smallest step between whole lines nearby."""
    near = lines[max(n - NEAR_LINES, 0) : n + 2 + NEAR_LINES]
    steps = (b.line.y - a.line.y for a, b in pairwise(near))
    return min((step for step in steps if step >= WHOLE_LINE_EM * lines[n].line.size), default=1e9)


def _reads_on(above: Run, below: Run, right: float, words: Sequence[Word]) -> float:
    if above.text.endswith(":"):
        return -2
    if shapes.is_marker(below.text.partition(" ")[0]) and not shapes.is_bullet(below.text[0]):
        return -2
    first = words[below.words[0]]
    full = above.x1 + SPACE_EM * above.size + first.box.width > right and len(above.words) > 1
    midway = shapes.begins_midway(below.text) and not (above.text[0].islower() and not full)
    return (FULL_LINE_PULL if full else -SHORT_LINE_PUSH) + 2 * midway + 2 * shapes.breaks_off(above.text)


def _heads_rows(lines: Sequence[Filled], n: int) -> bool:
    """A heading has several rows indented under it; a wrapped label, only its own next line."""
    col, runs = next(iter(lines[n].cells.items()))
    under = [f.cells[col][0] for f in lines[n + 1 : n + 3] if col in f.cells and f.figures]
    indented = len(under) == 2 and abs(under[0].x0 - under[1].x0) < INDENT_EM * runs[0].size
    return indented and under[0].x0 - runs[0].x0 > INDENT_EM * runs[0].size
