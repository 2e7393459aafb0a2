"""Follows one table down a run of pages: its headed parts, its continuations, and rows that fell outside."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.locate.by_header import WRAP_GAP_LINES, around
from pdfexorcist_assets.core.locate.column_profile import SAMPLE_ROWS, SLACK_EMS, ColumnProfile, row_texts
from pdfexorcist_assets.core.locate.header_match import leading_rows
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.locate.headings import FLUSH_POINTS, Headings
from pdfexorcist_assets.core.locate.parts import TablePart, View
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.core.text.labels import mentions_continued, mentions_total
from pdfexorcist_assets.core.text.wording import any_of, fold, quoted
from pdfexorcist_assets.model.geometry import enclosing
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.verdict import Problem

ADJACENT_LINES = 2.0  # between a table and a row that it lost
SURE_COLUMNS = 3  # that a line fills, to count as a row wherever it stands
MASTHEAD_LINES = 12  # that may stand above the rows which continue a table on a new page
ROW_GAP_LINES = 1.4  # the most space between two rows that are set as one table

_TITLE = re.compile(r"\b(?:table|exhibit|schedule|annex|appendix|statement)\s+[A-Z]?[\dIVX]", re.IGNORECASE)


class Follower:
    def __init__(self, name: str, belongs: Callable[[TablePart], bool]) -> None:
        self.name, self.belongs = name, belongs
        self.grids: list[Grid] = []
        self.problems: list[Problem] = []
        self.profile: ColumnProfile | None = None  # of the last part, while the table may go on
        self.page = 0  # of the last part
        self.headings = Headings()
        self.ended = False  # by a total row, for the rest of its page

    def take(self, view: View, parts: Sequence[TablePart]) -> None:
        number = view.window.page
        if number > self.page + 1:
            self.profile = None
        taken: list[tuple[TablePart, ColumnProfile]] = []
        others: list[TablePart] = []
        carried = self.profile
        for part in parts:
            if self.belongs(part):
                self.profile = view.profile(part)
            elif continuation := self._continuation(view, part):
                part = continuation
            else:
                if self._is_a_table(part):
                    others.append(part)
                    self.profile = None
                continue
            assert self.profile is not None
            taken.append((part, self.profile))
            self.page, self.ended = number, self._ends(view, part)
        if view.page and (taken or carried):
            self._gather_strays(view, taken, others, carried)
        if view.page and view.spec.levels:
            self._gather_headings(view, taken)
        self.grids += [part.grid for part, _ in taken]

    def _continuation(self, view: View, part: TablePart) -> TablePart | None:
        """The part in the table's columns, if it has no header and its rows look like the table's."""
        profile, grid = self.profile, part.grid
        if profile is None or not profile.spans or part.box is None or view.page is None:
            return None
        if self.ended and self.page == grid.page:
            return None
        if is_title(grid.caption) or self._has_a_header(part, profile):
            return None
        if self.page < grid.page and _is_far_down(view, part.box.top):
            return None
        if not profile.aligns_with(view.profile(part)):
            if self.page == grid.page:
                return None  # its lines are gathered as strays, with the part above
            # Columns that are blank on this page are known only from the page before.
            lines = [line for line in view.lines if part.box.contains(*line.box.centre)]
            if 2 * sum(map(profile.holds_line, lines)) < len({cell.row for cell in grid.cells}):
                return None
            return self._in_columns(view, lines, profile)
        rows = range(min(grid.n_rows, SAMPLE_ROWS))
        cells = [cell for cell in grid.cells if cell.row < SAMPLE_ROWS]
        if 2 * sum(profile.holds(row_texts(cells, row)) for row in rows) < len(rows):
            return None
        return replace(part, grid=replace(grid, header_rows=0), header=None)

    def _has_a_header(self, part: TablePart, profile: ColumnProfile) -> bool:
        first = [cell for row in leading_rows(part.grid, 1) for cell in row[1:] if cell.text]
        if len(first) < min(2, len(profile.figures), part.grid.n_cols - 1) or not first:
            return False
        if profile.figures and not any(is_amount(cell.text) for cell in first):
            return True
        bold = all(cell.bold for cell in first) and not all(
            cell.bold for cell in part.grid.cells if cell.text
        )
        years = all(re.fullmatch(r"(?:19|20)\d\d", cell.text) for cell in first) and len(first) > 1
        return part.grid.header_rows > 0 and (years or (bold and not profile.figures))

    def _is_a_table(self, part: TablePart) -> bool:
        """Of its own, and not signatures, or rows that detection cut off from this one."""
        grid = part.grid
        headed = self.profile is None or is_title(grid.caption) or self._has_a_header(part, self.profile)
        return headed and any(is_amount(cell.text) for cell in grid.cells if cell.row and cell.col)

    def _ends(self, view: View, part: TablePart) -> bool:
        if not view.spec.totals:
            return False
        last, is_total = part.grid.cells[-1].row, any_of(view.spec.totals)
        labels = [
            cell.text for cell in part.grid.cells[-part.grid.n_cols :] if cell.row == last and cell.text
        ]
        return any(is_total(label) and not fold(label).startswith(("sub", "page")) for label in labels)

    def _in_columns(self, view: View, lines: Sequence[TextLine], profile: ColumnProfile) -> TablePart | None:
        box, slack = around(lines), SLACK_EMS * profile.size
        box = box._replace(
            x0=min(box.x0, profile.spans[0][0] - slack), x1=max(box.x1, profile.spans[-1][1] + slack)
        )
        part = view.arrange(box, profile.dividers)
        if part is None or part.grid.n_cols != len(profile.spans):
            return None
        return replace(part, grid=replace(part.grid, header_rows=0), header=None)

    def _gather_strays(
        self,
        view: View,
        taken: list[tuple[TablePart, ColumnProfile]],
        others: Sequence[TablePart],
        carried: ColumnProfile | None,
    ) -> None:
        """Lines outside every grid that look like the table's rows are arranged, or else reported."""
        boxes = [part.box for part in (*(part for part, _ in taken), *others) if part.box]
        stop = [part.box.top for part in others if part.box]
        free = [line for line in view.lines if not any(box.contains(*line.box.centre) for box in boxes)]
        for index in range(len(taken) - 1, -2, -1):
            part, profile = taken[index] if index >= 0 else (None, carried)
            if profile is None or not profile.spans or (part and self._ends(view, part)):
                continue
            top = part.box.bottom if part and part.box else 0.0
            below = [p.box.top for p, _ in taken[index + 1 :] if p.box] + [y for y in stop if y > top]
            lines = [line for line in free if top < line.box.centre[1] < min(below, default=float("inf"))]
            rows = _rows_among(lines, profile, top if part else None)
            if rows:
                self._adopt(view, taken, index, rows, profile)

    def _gather_headings(self, view: View, taken: list[tuple[TablePart, ColumnProfile]]) -> None:
        for index, (part, profile) in enumerate(taken):
            if part.box is None:
                continue
            boxes = [other.box for other, _ in taken if other.box]
            self.headings.learn([line for line in view.lines if part.box.contains(*line.box.centre)])
            free = [line for line in view.lines if not any(box.contains(*line.box.centre) for box in boxes)]
            lost = [] if part.header else self.headings.above(part.box, free)
            lost += [] if self._ends(view, part) else self.headings.below(part.box, free)
            if not lost:
                continue
            grown = self._grown(view, part, lost, profile.dividers)
            if grown and {fold(line.text) for line in lost} <= {fold(cell.text) for cell in grown.grid.cells}:
                taken[index] = grown, profile
            else:
                self._report(view, lost)

    def _grown(
        self, view: View, part: TablePart, lines: Sequence[TextLine], dividers: tuple[float, ...] = ()
    ) -> TablePart | None:
        """The part with these lines in it, if it keeps its columns."""
        assert part.box is not None
        grown = view.arrange(enclosing((part.box, around(lines))), dividers)
        if grown is None or grown.likeness < part.likeness or grown.grid.n_cols != part.grid.n_cols:
            return None
        kept = grown.grid if part.header else replace(grown.grid, header_rows=part.grid.header_rows)
        return replace(grown, grid=replace(kept, caption=part.grid.caption))

    def _adopt(
        self,
        view: View,
        taken: list[tuple[TablePart, ColumnProfile]],
        index: int,
        rows: list[TextLine],
        profile: ColumnProfile,
    ) -> None:
        part = taken[index][0] if index >= 0 else None
        reach = rows[0].box.top - ADJACENT_LINES * rows[0].box.height
        if part and part.box and part.box.bottom > reach and (grown := self._grown(view, part, rows)):
            taken[index] = grown, profile
            return
        doubtful = part is None and _is_far_down(view, rows[0].box.top)
        if not doubtful and (further := self._in_columns(view, rows, profile)):
            taken.insert(index + 1, (further, profile))
            self.page = view.window.page
            return
        self._report(view, rows)

    def _report(self, view: View, rows: Sequence[TextLine]) -> None:
        self.problems.append(not_joined(self.name, view, rows))


def not_joined(name: str, view: View, rows: Sequence[TextLine]) -> Problem:
    assert view.page is not None
    box = enclosing(line.box for line in rows)
    message = (
        f"Page {view.page.number}, {name}: {quoted(rows[0].text)} looks like a row of the table, "
        "and could not be joined to it. Draw the table's area, or end the table with before or pages"
    )
    box = view.page.to_page.box(box) if view.page.to_page else box
    return Problem("passed_over", message, True, name, view.page.number, box)


def is_title(text: str) -> bool:
    """Such as "Table 2: Imports", which starts a table of its own."""
    return _TITLE.match(text) is not None and not mentions_continued(text)


def _is_far_down(view: View, top: float) -> bool:
    return sum(line.box.centre[1] < top for line in view.lines) > MASTHEAD_LINES


def _rows_among(lines: Sequence[TextLine], profile: ColumnProfile, top: float | None) -> list[TextLine]:
    """From the first line that looks like a row to the last, short of another table's title or header."""
    found: list[int] = []
    for index, line in enumerate(lines):
        followed = index + 1 < len(lines) and profile.holds_line(lines[index + 1])
        if is_title(line.text) or (followed and profile.is_headed_by(line)):
            break
        above = lines[found[-1]].box.bottom if found else top
        adjacent = above is not None and line.box.top - above < ADJACENT_LINES * line.box.height
        # Two columns are also what a running footer has: a title and a page number.
        sure = len(line.phrases) >= SURE_COLUMNS or adjacent
        total = adjacent and mentions_total(line.text) and len(line.phrases) > SURE_COLUMNS
        if total or ((sure or followed) and profile.holds_line(line)):
            found.append(index)
    if not found:
        return []
    first, last = found[0], found[-1]
    while top is None and first and _ends_a_wrap(lines[first - 1], lines[first], profile):
        first -= 1
    while last + 1 < len(lines) and _wraps(lines[last], lines[last + 1], profile):
        last += 1
    return list(lines[first : last + 1])


def _wraps(above: TextLine, line: TextLine, profile: ColumnProfile) -> bool:
    columns = {profile.column_at(word.box.centre[0]) for word in line.words}
    tight = line.box.top - above.box.bottom < WRAP_GAP_LINES * line.box.height
    return tight and len(columns) == 1 and not columns & {None, *profile.figures}


def _ends_a_wrap(line: TextLine, below: TextLine, profile: ColumnProfile) -> bool:
    """At the top of a page, the rest of a cell of the page before: it starts where the text below it does."""
    columns = {profile.column_at(word.box.centre[0]) for word in line.words}
    flush = any(abs(word.box.x0 - line.box.x0) < FLUSH_POINTS for word in below.words)
    close = below.box.top - line.box.bottom < ROW_GAP_LINES * line.box.height
    if line.words[0].bold or mentions_continued(line.text):
        return False
    return flush and close and len(columns) == 1 and not columns & {None, *profile.figures}
