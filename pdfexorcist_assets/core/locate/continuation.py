"""Which grids are one table that runs over pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pdfexorcist_assets.core.locate.column_profile import profile_of
from pdfexorcist_assets.core.locate.headers import Matrix, header_height, is_amount, numeric_columns
from pdfexorcist_assets.core.text.labels import (
    is_bare_total,
    is_carried,
    is_continued,
    mentions_continued,
    without_continued,
)
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.verdict import Problem

# A continuation starts at the top of its page: lower than this, and than its first part, text came between.
TOP_OF_PAGE_POINTS = 200
TOP_DRIFT_POINTS = 12
JOINT_ROWS = 2  # at each side of a page break, where carried-forward lines stand
OPENING_LABELS = 3  # a grid that opens with the same labels starts the same list again


@dataclass(frozen=True, slots=True)
class SplitGrid:
    """A grid, split into header and body."""

    grid: Grid
    header: Matrix
    body: Matrix
    others: tuple[Grid, ...] = ()  # whose cells were joined to it
    of_records: bool = False  # each row was made of the lines of one record

    @property
    def grids(self) -> tuple[Grid, ...]:
        return (self.grid, *self.others)

    @property
    def width(self) -> int:
        return len((self.header or self.body or [()])[0])

    @property
    def last_page(self) -> int:
        return max(grid.page for grid in self.grids)


Chain = list[SplitGrid]  # the pieces of one table, in order. The first has its header


def split_grids(grids: Sequence[Grid]) -> list[SplitGrid]:
    pieces = []
    for grid in sorted(grids, key=lambda grid: (grid.page, grid.index)):
        if matrix := grid.matrix():
            height = grid.header_rows
            height = height if grid.structure.fixed_header else header_height(matrix, height)
            pieces.append(SplitGrid(replace(grid, header_rows=height), matrix[:height], matrix[height:]))
    return pieces


def chains(parts: Iterable[Chain]) -> list[Chain]:
    """Joins each part to the one before, where it goes on from it."""
    found: list[Chain] = []
    for piece, *rest in parts:
        if found and (body := _continuing_body(found[-1], piece)) is not None:
            found[-1] += [replace(piece, body=body), *rest]
        else:
            found.append([piece, *rest])
    return found


def lost_pages(found: Sequence[Chain]) -> Iterator[Problem]:
    """A long table that stops for one page, and then goes on, has probably lost that page's rows."""
    for before, after in pairwise(found):
        page, piece = before[-1].last_page + 1, after[0]
        if piece.grid.page == page + 1 and min(len(before), len(after)) > 1:
            moved = replace(piece, grid=replace(piece.grid, page=page))
            if _continuing_body(before, moved) is not None:
                message = (
                    f"Page {page}: no table was found, though one runs through the pages before and after. "
                    "Draw the table's area, or approve the page as it is"
                )
                yield Problem("passed_over", message, page=page)


def _continuing_body(chain: Sequence[SplitGrid], piece: SplitGrid) -> Matrix | None:
    """The rows that the piece adds to the chain, or None if it is another table."""
    first, last = chain[0], chain[-1]
    rows = [*piece.header, *piece.body]
    if piece.grid.page != last.last_page + 1 or piece.grid.sheet or piece.width != first.width:
        return None
    if not same_caption(first.grid.caption, piece.grid.caption):
        return None
    height = len(first.header)
    # The title of a later page may have been taken into its header.
    if len(piece.header) > height and {fold(c.text) for c in rows[0]} - {""} == {fold(first.grid.caption)}:
        rows = rows[1:]
    if height and header_words(rows[:height]) == header_words(first.header):
        body = rows[height:]
    elif is_headless(first, piece) and _columns_align(last.grid, piece.grid):
        body = rows
    else:
        return None
    joint = (*last.body[-JOINT_ROWS:], *body[:JOINT_ROWS])
    if mentions_continued(piece.grid.caption) or any(
        is_carried(cell.text) or is_continued(cell.text) for row in joint for cell in row
    ):
        return body
    if is_closed(chain) or starts_again(first.body, body) or _starts_low(first.grid, piece.grid):
        return None
    return body


def header_words(rows: Matrix) -> list[str]:
    """Each column's header, without case, spacing or "continued"."""
    columns = (dict.fromkeys(cell.text for cell in cells) for cells in zip(*rows, strict=True))
    return [re.sub(r"\W", "", without_continued(" ".join(texts))).casefold() for texts in columns]


def same_caption(first: str, later: str) -> bool:
    a, b = (
        re.findall(r"\w+", re.sub(r"page \d+(?: of \d+)?", "", without_continued(text).casefold()))
        for text in (first, later)
    )
    if not b or a == b:
        return True
    if mentions_continued(later):
        return not a or a[: len(b)] == b or b[: len(a)] == a or a[-len(b) :] == b
    return a[: len(b)] == b or a[-len(b) :] == b


def is_headless(first: SplitGrid, piece: SplitGrid) -> bool:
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


def _columns_align(above: Grid, below: Grid) -> bool:
    table, piece = profile_of(above, None, above.header_rows), profile_of(below, None, 0)
    return not (table.spans and piece.spans) or table.aligns_with(piece)


def leading_text(row: Sequence[Cell]) -> str:
    return next((cell.text for cell in row if cell.text), "")


def is_closed(chain: Sequence[SplitGrid]) -> bool:
    """It ends on its grand total, or on the only total that it has."""
    if not chain[-1].body or not is_bare_total(label := leading_text(chain[-1].body[-1])):
        return False
    if "sub" in label.casefold():
        return False
    totals = sum(is_bare_total(leading_text(row)) for piece in chain[-2:] for row in piece.body)
    return totals == 1 or "grand" in label.casefold()


def starts_again(first: Matrix, later: Matrix) -> bool:
    a, b = ([leading_text(row) for row in rows[:OPENING_LABELS]] for rows in (first, later))
    labels = [leading_text(row) for row in first]
    return len(a) > 1 and a == b and labels.count(a[0]) == 1


def _starts_low(first: Grid, later: Grid) -> bool:
    if first.box is None or later.box is None:
        return False
    return later.box.top > max(TOP_OF_PAGE_POINTS, first.box.top + TOP_DRIFT_POINTS)
