"""The shape of a grid on its page, by which further rows and pieces of the same table are recognised."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.locate.text import DEFAULT_SIZE_POINTS, TextLine
from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.page import Page

USUALLY_SHARE = 0.7  # share of a column's rows
ALWAYS_SHARE = 0.95
SAMPLE_ROWS = 30
ALIGNED_SHARE = 0.8  # of the columns of a continuation
SLACK_EMS = 1.5  # by which text may pass the ends of a column
LEFT_SLACK_RATIO = 3  # times that, at the left of the first column


@dataclass(frozen=True, slots=True)
class ColumnProfile:
    """In the coordinates of the page's words."""

    spans: tuple[tuple[float, float], ...]  # of each column; () where the grid has no place on a page
    figures: frozenset[int]  # columns that hold numbers
    filled: frozenset[int]  # columns that are all but never blank
    size: float  # of the font
    required: frozenset[int] = frozenset()  # columns that the recipe does not allow to be blank

    @property
    def dividers(self) -> tuple[float, ...]:
        return tuple(
            (left[1] + right[0]) / 2 for left, right in zip(self.spans, self.spans[1:], strict=False)
        )

    def column_at(self, x: float) -> int | None:
        slack = SLACK_EMS * self.size
        if (
            not self.spans
            or not self.spans[0][0] - LEFT_SLACK_RATIO * slack <= x <= self.spans[-1][1] + slack
        ):
            return None
        return sum(x > divider for divider in self.dividers)

    def aligns_with(self, piece: "ColumnProfile") -> bool:
        """The same columns in the same places, but for a shift of the whole, as on facing pages."""
        if len(piece.spans) != len(self.spans):
            return False
        slack = SLACK_EMS * self.size
        for shift in (0, piece.spans[0][0] - self.spans[0][0], piece.spans[-1][1] - self.spans[-1][1]):
            pairs = zip(piece.spans, self.spans, strict=True)
            overlapping = sum(a - shift < d + slack and c - slack < b - shift for (a, b), (c, d) in pairs)
            if overlapping >= ALIGNED_SHARE * len(self.spans):
                return True
        return False

    def holds(self, texts: dict[int, str]) -> bool:
        """Whether these texts, by column, look like one of the table's rows."""
        printed = [text for col, text in texts.items() if col in self.figures and text]
        blank = self.filled - texts.keys()
        # A column may have been full by chance. Half may be blank, where the recipe has others to go by.
        allowed = len(self.required) > 1 and not blank & self.required and 2 * len(blank) <= len(self.filled)
        if len(texts) < 2 or (blank and not allowed):
            return False
        numbers = sum(map(is_amount, printed))
        return not self.figures or (numbers > 0 and 2 * (numbers + sum(map(is_null, printed))) > len(printed))

    def holds_line(self, line: TextLine) -> bool:
        return bool(self.figures) and self.fits_line(line)

    def fits_line(self, line: TextLine) -> bool:
        """Also in a table of words alone, where that says little about a line that stands apart."""
        return len(line.phrases) > 1 and self.holds(self._texts(line))

    def is_headed_by(self, line: TextLine) -> bool:
        """Whether a line has words over every column of figures, as another table's header has."""
        texts = self._texts(line)
        worded = all(col in texts and _is_wording(texts[col]) for col in self.figures)
        return worded and len(line.phrases) > max(len(self.figures), 1) and ":" not in line.text

    def _texts(self, line: TextLine) -> dict[int, str]:
        texts: dict[int, str] = {}
        for phrase in line.phrases:
            start = self.column_at(phrase.words[0].box.centre[0])
            for word in phrase.words:
                col = self.column_at(word.box.centre[0])
                # A label may run on over blank columns of figures.
                if col in self.figures and start not in self.figures and not is_amount(word.text):
                    col = start
                if col is not None:
                    texts[col] = f"{texts.get(col, '')} {word.text}".strip()
        return texts


def _is_wording(text: str) -> bool:
    return not is_null(text) and not any(map(str.isdigit, text))


def profile_of(grid: Grid, page: Page | None, body_from: int) -> ColumnProfile:
    straight = straightener(page)
    cells = [cell for cell in grid.cells if cell.text and cell.row < body_from + SAMPLE_ROWS]
    body = [cell for cell in cells if cell.row >= body_from]
    rows = len({cell.row for cell in body})
    printed = Counter(cell.col for cell in body if not is_null(cell.text))
    numbers = Counter(cell.col for cell in body if is_amount(cell.text))
    present = Counter(cell.col for cell in body)
    by_col: list[list[Box]] = [[] for _ in range(grid.n_cols)]
    for cell in cells:
        if cell.box and cell.col_span == 1 and cell.row >= body_from - 1:
            by_col[cell.col].append(straight(cell.box))
    return ColumnProfile(
        tuple((min(b.x0 for b in boxes), max(b.x1 for b in boxes)) for boxes in by_col)
        if all(by_col)
        else (),
        frozenset(col for col, count in numbers.items() if count >= USUALLY_SHARE * printed[col]),
        frozenset(col for col, count in present.items() if count >= ALWAYS_SHARE * rows),
        median([cell.size for cell in cells] or [0.0]) or DEFAULT_SIZE_POINTS,
    )


def row_texts(cells: Sequence[Cell], row: int) -> dict[int, str]:
    return {cell.col: cell.text for cell in cells if cell.row == row and cell.text}


def extent(grid: Grid, page: Page | None) -> Box | None:
    """A grid's box in the coordinates of the page's words."""
    if page is None or page.to_page is None:
        return grid.box
    straight = straightener(page)
    boxes = [straight(cell.box) for cell in grid.cells if cell.box and cell.text]
    return enclosing(boxes) if boxes else None


def straightener(page: Page | None) -> Callable[[Box], Box]:
    """From the page as it was scanned, where cells and drawn areas are, to the page of the words."""
    if page is None or page.to_page is None:
        return lambda box: box
    return page.to_page.inverse().box
