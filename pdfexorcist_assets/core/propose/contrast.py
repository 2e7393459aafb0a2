"""Where a header ends, from how its cells differ from those below: in type, font, ground or ruling."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.geometric.header.end import (
    COLUMN_NUMBER_DIGITS,
    FEWEST_LABELLED_NUMBERED_COLUMNS,
    FEWEST_NUMBERED_COLUMNS,
    without_heading,
)
from pdfexorcist_assets.core.propose.proposal import PagePart
from pdfexorcist_assets.core.propose.ruling import FULL_SHARE
from pdfexorcist_assets.core.propose.runs import bounds, to_lines
from pdfexorcist_assets.core.text import shapes

MOST_ROWS = 8  # of a header
SAMPLE_ROWS = 30
TYPED_SHARE = 0.6  # of a column's cells are figures, if it is a column of figures
HEADER_ONE_IN_ROWS = 3  # so many of the first are left out when the body is sampled
USUAL_STYLE_ONE_IN_ROWS = 4
PLAIN_ONE_IN_CELLS = 3  # a bold row has fewer that are not bold


class RowStyle(NamedTuple):
    bold: bool
    ground: int
    size: float


def by_row(cells: Sequence[DraftCell]) -> list[list[DraftCell]]:
    rows: list[list[DraftCell]] = [[] for _ in range(max(cell.row + cell.rows for cell in cells))]
    for cell in sorted(cells, key=lambda cell: cell.col):
        rows[cell.row].append(cell)
    return rows


def style_of(part: PagePart, row: Sequence[DraftCell]) -> RowStyle:
    runs = [cell.runs[0] for cell in row]
    size = sorted(run.size for run in runs)[len(runs) // 2]
    return RowStyle(
        PLAIN_ONE_IN_CELLS * sum(not run.bold for run in runs) < len(runs),
        part.ground(runs[-1]),
        round(size, 1),
    )


def is_figure(cell: DraftCell) -> bool:
    """Figures one under another count too: a band between two rules may hold several rows."""
    runs = cell.runs
    return 2 * sum(run.value for run in runs) > len(runs) or (len(runs) > 1 and shapes.is_value(cell.text))


def figure_columns(rows: Sequence[Sequence[DraftCell]]) -> set[int]:
    figures: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    for row in rows:
        for cell in row:
            if cell.cols == 1 and len(row) > 1 and not shapes.is_nothing(cell.text):
                filled[cell.col] += 1
                figures[cell.col] += is_figure(cell)
    return {col for col, count in filled.items() if figures[col] >= TYPED_SHARE * count}


def numbers_columns(row: Sequence[DraftCell]) -> bool:
    texts = [(cell.col, cell.text.partition("=")[0].strip("()[]. ")) for cell in row]
    offsets = [
        int(text) - col for col, text in texts if text.isdecimal() and len(text) < COLUMN_NUMBER_DIGITS
    ]
    bracketed = all(cell.text[0] in "([" for cell in row)
    if (
        not row[0].col
        and row[0].text.isalpha()
        and len(row[0].text) > 1
        and len(offsets) < FEWEST_LABELLED_NUMBERED_COLUMNS
    ):
        return False  # a label with a few small counts
    enough = len(offsets) >= max(FEWEST_NUMBERED_COLUMNS - bracketed, len(row) - 1)
    return enough and len(set(offsets)) == 1 and offsets[0] <= 1


class Typing(NamedTuple):
    """What a row has in the columns of figures."""

    figures: int
    years: int  # of those figures, in columns that are not of years
    words: int


def typing_of(row: Sequence[DraftCell], typed: set[int], of_years: set[int]) -> Typing:
    over = [
        cell
        for cell in row
        if not typed.isdisjoint(range(cell.col, cell.col + cell.cols)) and not shapes.is_nothing(cell.text)
    ]
    figures = [cell for cell in over if is_figure(cell)]
    years = sum(cell.col not in of_years and shapes.is_period(cell.text) for cell in figures)
    return Typing(len(figures), years, len(over) - len(figures))


def year_columns(rows: Sequence[Sequence[DraftCell]]) -> set[int]:
    counts: Counter[int] = Counter()
    for row in rows:
        for cell in row:
            counts[cell.col] += 1 if shapes.is_period(cell.text) else -1
    return {col for col, count in counts.items() if count > 0}


def header_height(part: PagePart, cells: Sequence[DraftCell]) -> int:
    rows = by_row(cells)[:SAMPLE_ROWS]
    if len(rows) < 2:
        return 0
    lower = [row for row in rows[max(min(len(rows) // HEADER_ONE_IN_ROWS, MOST_ROWS), 1) :] if row]
    typed, of_years = figure_columns(lower), year_columns(lower)
    styles = Counter(style_of(part, row) for row in lower if len(row) > 1)
    usual = {style for style, count in styles.items() if USUAL_STYLE_ONE_IN_ROWS * count >= styles.total()}
    closed = _closing_rule(part, rows)
    height = 0
    for n, row in enumerate(rows[: min(len(rows) - 1, MOST_ROWS)]):
        above = [cell for upper in rows[:n] for cell in upper]
        if not row or any(cell.row + cell.rows > n for cell in above):
            height = n + 1
            continue
        style, typing = style_of(part, row), typing_of(row, typed, of_years)
        set_off = style not in usual
        # Names that stand over several columns need names under them.
        wanted = n < closed or any(
            cell.cols > 1 and cell.row + cell.rows == n and sum(_is_under(other, cell) for other in row) > 1
            for cell in above
        )
        stubless = row[0].col > 0
        if typing.figures > typing.years and typing.figures >= typing.words:
            named = numbers_columns(row) or (n < closed and (stubless or not n or set_off))
            if not (
                named
                or (wanted and (stubless or set_off))
                or (not n and set_off and _over_plain(part, rows) and not _has_amounts(row))
            ):
                break
        elif not n:
            heading = len(row) == 1 and not stubless and _heads_figures(rows, typed, of_years)
            if heading or (
                not (wanted or set_off or typing.words or typing.years) and is_like_the_rest(rows)
            ):
                break
        else:
            heading = len(row) == 1 and not stubless and n >= closed
            if heading or not (wanted or _goes_on(part, rows, n, typing, len(typed), set_off)):
                break
        height = n + 1
    if height > 1 and len(rows[height - 1]) == 1 == len(rows[height - 1][0].runs):
        head = to_lines(run for row in rows[:height] for cell in row for run in cell.runs)
        rest = to_lines(run for cell in cells if cell.row >= height for run in cell.runs)
        height -= without_heading([*head, *rest], len(head)) < len(head)
    return height


def _has_amounts(row: Sequence[DraftCell]) -> bool:
    return any(shapes.is_amount_like(cell.text) for cell in row)


def _heads_figures(rows: Sequence[Sequence[DraftCell]], typed: set[int], of_years: set[int]) -> bool:
    typing = typing_of(rows[1], typed, of_years)
    return typing.figures - typing.years > typing.words and not numbers_columns(rows[1])


def _is_under(cell: DraftCell, name: DraftCell) -> bool:
    return name.col <= cell.col < name.col + name.cols


def _over_plain(part: PagePart, rows: Sequence[Sequence[DraftCell]]) -> bool:
    """A first row of figures that is set off names the columns, unless it is one of several such totals."""
    style = style_of(part, rows[0])
    return all(style_of(part, row) != style for row in rows[1:-1] if len(row) > 1)


def _closing_rule(part: PagePart, rows: Sequence[Sequence[DraftCell]]) -> int:
    """How many rows stand above the first rule across the table, if the rows below are not ruled too."""
    box = bounds(run for row in rows for cell in row for run in cell.runs)
    ruled = []
    for upper, lower in zip(rows, rows[1:], strict=False):
        above = max((run.y for cell in upper for run in cell.runs if cell.rows == 1), default=0)
        below = min((run.y for cell in lower for run in cell.runs), default=0)
        ruled.append(0 < above < below and part.ruling.cover(above, below, box.x0, box.x1) >= FULL_SHARE)
    first = ruled.index(True) + 1 if any(ruled[: MOST_ROWS - 2]) else 0
    plain = ruled[first : first + 2] == [False, False]
    complete = sum(len(row) > 1 and not row[0].col and is_figure(row[-1]) for row in rows[:first])
    return first if plain and complete < 2 else 0


def _goes_on(
    part: PagePart, rows: Sequence[Sequence[DraftCell]], n: int, typing: Typing, typed: int, set_off: bool
) -> bool:
    """Whether a row with no figures, under names, is of the header too."""
    row = rows[n]
    names = typing.words + typing.years
    if len(row) == 1 and any(len(upper) > 1 for upper in rows[:n]):
        return row[0].cols == 1 and names > 0 or shapes.is_unit_note(row[0].text)
    if all(len(upper) < 2 for upper in rows[:n]) or all(shapes.is_unit_note(cell.text) for cell in row):
        return True
    if names and (row[0].col > 0 or 2 * names > typed):
        return True
    return set_off and bool(rows[n - 1]) and style_of(part, row)[:2] == style_of(part, rows[n - 1])[:2]


def is_like_the_rest(rows: Sequence[Sequence[DraftCell]]) -> bool:
    """A name is not printed again in its own column, and has no digits where the cells have them."""
    for cell in rows[0]:
        under = [other.text for row in rows[1:] for other in row if other.col == cell.col]
        shape = shapes.pattern(cell.text)
        alike = "9" in shape and 2 * sum(shapes.pattern(text) == shape for text in under) > len(under) > 1
        if alike or under.count(cell.text) > 1:
            return True
    return False
