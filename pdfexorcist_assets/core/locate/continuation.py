"""Which grids are one table that runs over pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pdfexorcist_assets.core.locate.headers import Matrix, header_height, is_amount, numeric_columns
from pdfexorcist_assets.core.text.labels import is_bare_total
from pdfexorcist_assets.model.grid import Cell, Grid

# A continuation starts at the top of its page: lower than this, and than its first part, text came between.
TOP_OF_PAGE_POINTS = 200
COLUMN_DRIFT_POINTS = 12
JOINT_ROWS = 2  # at each side of a page break, where carried-forward lines stand
OPENING_LABELS = 3  # a grid that opens with the same labels starts the same list again

_CONTINUED = re.compile(
    r"\b(?:continued|cont(?:['’]?d)?|concluded|concld|suite|fortsetzung)\b", re.IGNORECASE
)
_CARRIED = re.compile(
    r"\b(?:carr(?:ied|y)|brought)[- ]?(?:forward|fwd|over)\b|\b[bc]/f(?:wd)?\b|\bübertrag\b|\bà reporter\b"
    r"|\bcontinued (?:on|from|overleaf)\b|^\W*continued\W*$|\bfrom previous page\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class SplitGrid:
    """A grid, split into header and body."""

    grid: Grid
    header: Matrix
    body: Matrix


def chains(grids: Sequence[Grid]) -> list[list[SplitGrid]]:
    """The pieces of each table, in order, without the lines that only bridge a page break."""
    found: list[list[SplitGrid]] = []
    for grid in sorted(grids, key=lambda grid: (grid.page, grid.index)):
        matrix = grid.matrix()
        if not matrix:
            continue
        height = header_height(matrix, grid.header_rows)
        piece = SplitGrid(replace(grid, header_rows=height), matrix[:height], matrix[height:])
        if found and (body := _continuing_body(found[-1], piece)) is not None:
            last = found[-1][-1]
            kept = [*last.body[:-JOINT_ROWS], *_without_carried(last.body[-JOINT_ROWS:])]
            found[-1][-1] = replace(last, body=kept)
            found[-1].append(replace(piece, body=[*_without_carried(body[:JOINT_ROWS]), *body[JOINT_ROWS:]]))
        else:
            found.append([piece])
    return found


def _continuing_body(chain: Sequence[SplitGrid], piece: SplitGrid) -> Matrix | None:
    """The rows that the piece adds to the chain, or None if it is another table."""
    first, last = chain[0], chain[-1]
    rows = [*piece.header, *piece.body]
    width = len((first.header or first.body)[0])
    if piece.grid.page != last.grid.page + 1 or piece.grid.sheet or len(rows[0]) != width:
        return None
    if not _same_caption(first.grid.caption, piece.grid.caption):
        return None
    height = len(first.header)
    if height and _words(rows[:height]) == _words(first.header):
        body = rows[height:]
    elif _is_headless(first, piece) and _columns_align(last.body, rows):
        body = rows
    else:
        return None
    joint = (*last.body[-JOINT_ROWS:], *body[:JOINT_ROWS])
    if _CONTINUED.search(piece.grid.caption) or any(map(_is_carried, joint)):
        return body
    if _is_closed(chain) or _starts_again(first.body, body) or _starts_low(first.grid, piece.grid):
        return None
    return body


def _words(rows: Matrix) -> list[str]:
    columns = (dict.fromkeys(cell.text for cell in cells) for cells in zip(*rows, strict=True))
    return [re.sub(r"\W", "", _CONTINUED.sub("", " ".join(texts))).casefold() for texts in columns]


def _same_caption(first: str, later: str) -> bool:
    a, b = (
        re.findall(r"\w+", re.sub(r"page \d+(?: of \d+)?", "", _CONTINUED.sub("", text).casefold()))
        for text in (first, later)
    )
    if not b or a == b:
        return True
    if _CONTINUED.search(later):
        return not a or a[: len(b)] == b or b[: len(a)] == a or a[-len(b) :] == b
    return a[: len(b)] == b or a[-len(b) :] == b


def _is_headless(first: SplitGrid, piece: SplitGrid) -> bool:
    """Layout may take a page's first row for a header: amounts under worded headers show that it is not."""
    rows = [*piece.header, *piece.body]
    numeric = numeric_columns(first.body)
    printed = {col for row in rows for col, cell in enumerate(row) if cell.text}
    if set(numeric_columns(rows)) != printed.intersection(numeric) and len(rows) > 1:
        return False
    if not piece.header:
        return True
    if any(is_amount(row[col].text) for row in first.header[:1] for col in numeric):
        return False
    over = [row[col].text for row in piece.header for col in numeric if row[col].text]
    return bool(over) and all(map(is_amount, over))


def _columns_align(above: Matrix, below: Matrix) -> bool:
    pairs = [(a, b) for a, b in zip(_extents(above), _extents(below), strict=False) if a and b]
    return all(max(a[0], b[0]) - min(a[1], b[1]) <= COLUMN_DRIFT_POINTS for a, b in pairs)


def _extents(rows: Matrix) -> list[tuple[float, float] | None]:
    columns = (
        [cell.box for cell in cells if cell.box and cell.text and cell.col_span == 1]
        for cells in zip(*rows, strict=True)
    )
    return [(min(b.x0 for b in boxes), max(b.x1 for b in boxes)) if boxes else None for boxes in columns]


def _label(row: Sequence[Cell]) -> str:
    return next((cell.text for cell in row if cell.text), "")


def _is_closed(chain: Sequence[SplitGrid]) -> bool:
    """It ends on its grand total, or on the only total that it has."""
    if not chain[-1].body or not is_bare_total(label := _label(chain[-1].body[-1])):
        return False
    if "sub" in label.casefold():
        return False
    totals = sum(is_bare_total(_label(row)) for piece in chain[-2:] for row in piece.body)
    return totals == 1 or "grand" in label.casefold()


def _starts_again(first: Matrix, later: Matrix) -> bool:
    a, b = ([_label(row) for row in rows[:OPENING_LABELS]] for rows in (first, later))
    labels = [_label(row) for row in first]
    return len(a) > 1 and a == b and labels.count(a[0]) == 1


def _starts_low(first: Grid, later: Grid) -> bool:
    if first.box is None or later.box is None:
        return False
    return later.box.top > max(TOP_OF_PAGE_POINTS, first.box.top + COLUMN_DRIFT_POINTS)


def _is_carried(row: Sequence[Cell]) -> bool:
    return any(_CARRIED.search(cell.text) for cell in row)


def _without_carried(rows: Matrix) -> Matrix:
    return [row for row in rows if not _is_carried(row)]
