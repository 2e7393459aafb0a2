"""The proposer that rests on the order of painting.

Most programs paint a table cell by cell: the pen goes down within a cell, right to the next, and back to
the left for the next row. A file that paints in another order gives it nothing, or a table that fails its
audits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pdfexorcist_assets.core.propose import panels
from pdfexorcist_assets.core.propose.assembly import assemble_plain, close_up
from pdfexorcist_assets.core.propose.contrast import HEADER_ONE_IN_ROWS, header_height
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.runs import Run, make_run, space_width
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

TYPED_SPACE_EM = 1.0  # the widest that a typed space gets, unless the line is justified
JUSTIFIED_EM = 3.0
SIGN_REACH_EM = 12.0  # from a currency sign to its amount
LEADING_EM = 1.7  # the most between two lines of one cell
ROW_GAP_EM = 3.0  # the most white between two rows
TABLE_GAP_EM = 0.8  # more white than between its rows, before the names of another table
NAME_GAP_EM = 1.0  # and under a lone name above the others
MOST_HEADINGS = 3  # in a row
MOST_HEADING_WORDS = 14
BESIDE_EM = 6  # by which a cell may stand above or below its neighbour
RISE_EM = 12  # by which a cell may begin above its row
VERTICAL_LEADING_EM = 1.3
NEXT_LINE_EM = 0.5  # the least from one line to the next
LEVEL_EM = 0.25
FLOOR_ROWS = 4  # any of which may reach lowest
RECENT_ROWS = 8  # that show a table's left edge and its spacing
ASIDE_EM = 8  # past the end of the last row
NAME_OVERLAP_EM = 4  # by which an upper name may reach into the row below
TITLE_SIZE_RATIO = 1.15
AHEAD_RUNS = 8  # among which the next cell of a row is sought


@dataclass(slots=True)
class PaintedCell:
    runs: list[Run]
    x0: float
    x1: float


@dataclass(slots=True)
class PaintedRow:
    cells: list[PaintedCell] = field(default_factory=list)
    top: float = 1e9
    bottom: float = -1e9

    @property
    def first(self) -> Run:
        return self.cells[0].runs[0]


def propose(part: PagePart) -> list[Proposal]:
    found = []
    for rows in _tables(_rows(_phrases(part)), part.whole):
        if proposal := _proposal(part, rows):
            found += panels.split(part, proposal, lambda panel: _proposal(panel, _rows(_phrases(panel))))
    return found


def _phrases(part: PagePart) -> list[Run]:
    words = part.page.words
    groups: list[list[int]] = []
    for n in sorted((n for n in part.text if words[n].order is not None), key=lambda n: words[n].order or 0):
        if groups and _follows(words[groups[-1][-1]], words[n], len(groups[-1]) == 1):
            groups[-1].append(n)
        else:
            groups.append([n])
    return [make_run(words, group) for group in groups]


def _follows(a: Word, b: Word, alone: bool) -> bool:
    size = max(a.size, b.size, 1.0)
    if a.angle or b.angle:
        gap = max(a.box.top - b.box.bottom, b.box.top - a.box.bottom)
        return a.angle == b.angle and abs(a.box.x0 - b.box.x0) < size / 2 and gap < size
    gap = b.box.x0 - a.box.x1
    if abs(a.box.centre[1] - b.box.centre[1]) > size / 2 or gap < -size / 2:
        return False
    if alone and a.text in shapes.CURRENCY and shapes.is_value(b.text):
        return gap < SIGN_REACH_EM * size
    if gap > JUSTIFIED_EM * size:
        return False
    if shapes.is_number(a.text) and shapes.is_number(b.text):
        return gap <= space_width(b) and (
            not alone or b.text[0] in "([" or shapes.is_value(f"{a.text} {b.text}")
        )
    if b.spaced:
        return gap <= TYPED_SPACE_EM * size or (
            b.text.isalpha() and b.text.islower() and a.text[-1].isalpha()
        )
    return gap <= space_width(b)


def _rows(phrases: Sequence[Run]) -> list[PaintedRow]:
    rows: list[PaintedRow] = []
    for n, run in enumerate(phrases):
        row = rows[-1] if rows else None
        if row and _wraps(row, run, phrases[n + 1 : n + 1 + AHEAD_RUNS]):
            cell = row.cells[-1]
            cell.runs.append(run)
            cell.x0, cell.x1 = min(cell.x0, run.x0), max(cell.x1, run.x1)
        else:
            if not (row and _is_beside(row, run)):
                rows.append(row := PaintedRow())
            row.cells.append(PaintedCell([run], run.x0, run.x1))
        row.top, row.bottom = min(row.top, run.top), max(row.bottom, run.bottom)
    return rows


def _is_beside(row: PaintedRow, run: Run) -> bool:
    """A cell may stand well above or below the one before it, if one is centred over several lines."""
    last = row.cells[-1]
    if run.x0 < last.runs[-1].x1 - run.size / 2 and run.x0 < last.x1 - run.size / 2:
        return False
    if run.y > row.bottom:
        # Under a lone heading, only a figure can be the rest of its row.
        return run.y - row.bottom < BESIDE_EM * run.size and (
            len(row.cells) > 1 or run.y - row.bottom < run.size
        )
    return run.y > row.top - RISE_EM * run.size


def _wraps(row: PaintedRow, run: Run, ahead: Sequence[Run]) -> bool:
    cell = row.cells[-1]
    above = cell.runs[-1]
    if run.angle or above.angle:
        return run.angle == above.angle and abs(run.middle - above.middle) < VERTICAL_LEADING_EM * run.size
    if (
        not NEXT_LINE_EM * run.size < run.y - above.y <= LEADING_EM * run.size
        or run.x0 > cell.x1
        or run.x1 < cell.x0
    ):
        return False
    if len(row.cells) > 1:
        clear = run.x0 >= row.cells[-2].x1 - run.size / 2
        return clear and not (above.value and run.value and run.text[0] not in "([")
    if above.value and run.value and not shapes.ends_in_dash(above.text):
        return False
    # In the first cell, the next line may as well begin the next row. A climb back shows that it does not.
    beside = next((other for other in ahead if other.x0 >= run.x1 or other.y < run.y), None)
    if (
        beside
        and beside.x0 >= max(cell.x1, run.x1)
        and above.y - BESIDE_EM * run.size < beside.y < run.y - LEVEL_EM * run.size
    ):
        return True
    reads_on = shapes.begins_midway(run.text) or shapes.breaks_off(above.text)
    return reads_on and above.bold == run.bold and not above.text.endswith(":")


def _tables(rows: Sequence[PaintedRow], whole: bool) -> Iterator[list[PaintedRow]]:
    """Rows of several cells that follow each other down the page, with the headings among them."""
    if whole:
        if all(below.bottom > above.top + below.first.size / 2 for above, below in pairwise(rows)):
            yield list(rows)
        return
    start = last = None
    for n, row in enumerate([*rows, None]):
        if start is not None and last is not None and (row is None or not _goes_on(rows, start, last, n)):
            while start and _is_upper_name(rows[start - 1], rows[start], rows[last]):
                start -= 1
            if last > start:
                yield list(rows[start : last + 1])
            start = last = None
        if row and len(row.cells) > 1 and not _is_aside(row):
            start, last = n if start is None else start, n


def _has_figures(row: PaintedRow) -> bool:
    return any(cell.runs[0].value and not shapes.is_period(cell.runs[0].text) for cell in row.cells[1:])


def _is_aside(row: PaintedRow) -> bool:
    text = " ".join(cell.runs[0].text for cell in row.cells)
    figures = sum(cell.runs[0].value for cell in row.cells[1:])
    return figures < 2 and (shapes.opens_caption(text) or shapes.opens_note(text))


def _goes_on(rows: Sequence[PaintedRow], start: int, last: int, n: int) -> bool:
    row, above = rows[n], rows[n - 1]
    size = row.first.size
    floor = max(other.bottom for other in rows[max(start, n - FLOOR_ROWS) : n])
    if row.top - floor > ROW_GAP_EM * size or row.bottom < above.top + size / 2 or _is_aside(row):
        return False
    left = min(other.cells[0].x0 for other in rows[max(start, n - RECENT_ROWS) : n])
    if row.cells[0].x0 > rows[last].cells[-1].x1 + ASIDE_EM * size or row.cells[-1].x1 < left - size:
        return False
    if len(row.cells) > 1:
        gaps = [b.top - a.bottom for a, b in pairwise(rows[max(start, n - RECENT_ROWS) : n])]
        apart = row.top - floor > TABLE_GAP_EM * size + max(gaps, default=size)
        closing = len(row.cells) == 2 < len(rows[last].cells) - 1 and row.cells[0].x0 > rows[last].cells[1].x1
        if closing and row.cells[1].runs[0].value and not row.first.value:
            return False  # a form's total, with its label among the figures
        return not (apart and _has_figures(rows[last]) and not _has_figures(row))
    return (
        n - last <= MOST_HEADINGS and sum(len(run.words) for run in row.cells[0].runs) <= MOST_HEADING_WORDS
    )


def _is_upper_name(row: PaintedRow, below: PaintedRow, last: PaintedRow) -> bool:
    run = row.first
    over_figures = last.cells[0].x1 < row.cells[0].x0 and row.cells[0].x1 < last.cells[-1].x1 + 2 * run.size
    middle = (last.cells[0].x0 + last.cells[-1].x1) / 2
    return (
        len(row.cells) == 1
        and over_figures
        and -NAME_OVERLAP_EM * run.size < below.top - row.bottom < NAME_GAP_EM * run.size
        and row.top < below.bottom
        and abs(run.middle - middle) > 2 * run.size
        and run.size < TITLE_SIZE_RATIO * below.first.size
        and not (shapes.is_unit_note(run.text) or shapes.opens_caption(run.text))
    )


def _proposal(part: PagePart, rows: Sequence[PaintedRow]) -> Proposal | None:
    if len(rows) < 2:
        return None
    # The names of a header need not stand over their figures, so the columns are first read without them.
    lower = rows[max(len(rows) // HEADER_ONE_IN_ROWS, 1) :]
    height = header_height(part, _placed(rows, _columns(lower)))
    spans = _columns([*rows[height:], *(row for row in rows[:height] if _names_all(row, rows[height:]))])
    if len(spans) < 2:
        return None
    cells = _placed(rows, spans)
    dividers = [(a[1] + b[0]) / 2 for a, b in pairwise(spans)]
    if dividers != sorted(dividers):
        return None
    inside = replace(part, indices=[n for cell in cells for run in cell.runs for n in run.words])
    draft = assemble_plain(inside, cells, close_up(cells, dividers), height)
    return Proposal(draft) if draft else None


def _names_all(row: PaintedRow, body: Sequence[PaintedRow]) -> bool:
    return len(row.cells) >= max(len(other.cells) for other in body)


def _columns(rows: Sequence[PaintedRow]) -> list[tuple[float, float]]:
    """The stretch of x of each column: from the fullest rows by their order, and from the rest by overlap."""
    spans: list[tuple[float, float]] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        if len(row.cells) < 2 and spans:
            break
        homes = _homes(row, spans)
        for cell, home in zip(row.cells, homes, strict=True):
            if home is not None:
                low = spans[home - 1][1] if home else -1e9
                high = spans[home + 1][0] if home + 1 < len(spans) else 1e9
                if low < cell.x0 and cell.x1 < high:
                    spans[home] = min(spans[home][0], cell.x0), max(spans[home][1], cell.x1)
        new = [(cell.x0, cell.x1) for cell, home in zip(row.cells, homes, strict=True) if home is None]
        spans = sorted(spans + [(a, b) for a, b in new if not any(a < x1 and x0 < b for x0, x1 in spans)])
    return spans


def _homes(row: PaintedRow, spans: Sequence[tuple[float, float]]) -> list[int | None]:
    """The column of each cell. None where its row leaves it no column."""
    homes = [
        next((n for n, (x0, x1) in enumerate(spans) if c.x0 < x1 and x0 < c.x1), None) for c in row.cells
    ]
    if len(homes) == len(spans) and all(home in (None, n) for n, home in enumerate(homes)):
        return list(range(len(spans)))
    for k, cell in enumerate(row.cells):
        if homes[k] is None:
            gaps = sorted((max(x0 - cell.x1, cell.x0 - x1), n) for n, (x0, x1) in enumerate(spans))
            near = (n for gap, n in gaps[:1] if n not in homes and gap < 2 * cell.runs[0].size)
            homes[k] = next(near, None)
    return homes


def _placed(rows: Sequence[PaintedRow], spans: Sequence[tuple[float, float]]) -> list[DraftCell]:
    cells: dict[tuple[int, int], DraftCell] = {}
    for n, row in enumerate(rows):
        for cell, home in zip(row.cells, _homes(row, spans), strict=True):
            if home is None:
                home = min(range(len(spans)), key=lambda k: max(spans[k][0] - cell.x1, cell.x0 - spans[k][1]))
            cells.setdefault((n, home), DraftCell(n, home, [])).runs.extend(cell.runs)
    return list(cells.values())
