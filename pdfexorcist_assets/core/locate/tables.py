"""Picks each declared table's grids out of a document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.above import is_skipped
from pdfexorcist_assets.core.locate.beside import stand_abreast
from pdfexorcist_assets.core.locate.by_line import read_by_line
from pdfexorcist_assets.core.locate.cut_off import cut_off
from pdfexorcist_assets.core.locate.drift import is_reworded
from pdfexorcist_assets.core.locate.follow import Follower, is_title
from pdfexorcist_assets.core.locate.header_match import SAME_TABLE_SHARE, HeaderMatcher, leading_rows
from pdfexorcist_assets.core.locate.left_above import left_above
from pdfexorcist_assets.core.locate.needs import is_on
from pdfexorcist_assets.core.locate.outside import with_outside
from pdfexorcist_assets.core.locate.parts import ARRANGED, TablePart, View
from pdfexorcist_assets.core.locate.sections import NotFound, Sections, Window
from pdfexorcist_assets.core.locate.shapes.declared import shaped_grids
from pdfexorcist_assets.core.locate.soundness import Soundness, row_count
from pdfexorcist_assets.core.text.wording import fold, quoted
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.verdict import Problem

LONE_MATCH_SHARE = 0.3  # the least likeness of a header of which one name matches
SHOWN_UNKNOWN_COLUMNS = 3
SHOWN_WANTED_COLUMNS = 6
SHOWN_HEADER_CHARACTERS = 120

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

Located = tuple[list[Grid], list[Problem]]


def locate(
    pages: Mapping[int, Page], detected: Sequence[Grid], recipe: "Recipe"
) -> tuple[tuple[Grid, ...], tuple[Problem, ...]]:
    by_page: dict[int, list[Grid]] = {}
    for grid in detected:
        by_page.setdefault(grid.page, []).append(grid)
    grids: dict[tuple[int, int], Grid] = {}
    problems: list[Problem] = []
    for name, spec in recipe.tables.items():
        if spec.parser:
            continue
        found, trouble = _Search(name, recipe, pages, by_page).run()
        every = list(with_outside(pages, spec, found))
        problems += (*trouble, *cut_off(name, spec, pages, found), *left_above(name, pages, every))
        for grid in every:
            index = grid.index
            while (grid.page, index) in grids:
                index = max(index + 1, ARRANGED)
            cells = grid.cells if index == grid.index else tuple(replace(c, grid=index) for c in grid.cells)
            grids[grid.page, index] = replace(grid, index=index, cells=cells, table=name)
    return tuple(sorted(grids.values(), key=lambda grid: grid.page)), tuple(problems)


def table_pages(grids: Iterable[Grid], table: str | None = None) -> list[int]:
    """The pages that hold a declared table, or any of them."""
    return sorted(
        {grid.page for grid in grids if grid.table and not grid.column and table in (None, grid.table)}
    )


class _Search:
    def __init__(
        self, name: str, recipe: "Recipe", pages: Mapping[int, Page], detected: Mapping[int, Sequence[Grid]]
    ) -> None:
        self.name, self.spec, self.pages, self.detected = name, recipe.tables[name], pages, detected
        self.matcher = HeaderMatcher(self.spec)
        self.soundness = Soundness(self.matcher, pages)
        self.rivals = [HeaderMatcher(s) for n, s in recipe.tables.items() if n != name and s.columns]
        self.numbers = [n for n in sorted({*pages, *detected}) if is_on(self.spec, n)]
        self.sections = Sections(pages, self.numbers, self.spec)
        self.nearest: TablePart | None = None

    def run(self) -> Located:
        bounded = self.pages and (self.spec.anchored or self.spec.area)
        try:
            grids, problems = self._in_sections() if bounded else self._by_columns()
        except NotFound as missing:
            spared = self.spec.optional and (missing.key == "after" or not self.spec.after)
            return [], [] if spared else [self.sections.not_found(self.name, missing)]
        if not grids and not self.spec.optional:
            problems.insert(0, self._missing())
        return grids, problems

    def _view(self, window: Window) -> View:
        return View(window, self.pages.get(window.page), self.spec, self.matcher)

    def _by_columns(self) -> Located:
        windows = [Window(number, None) for number in self.numbers]
        return self._among(windows, pointed_at=bool(self.spec.pages))

    def _in_sections(self) -> Located:
        grids: list[Grid] = []
        problems: list[Problem] = []
        failure: NotFound | None = None
        for pointed_at in (False, True) if self.spec.columns else (True,):
            for starts in self.sections.starts():
                reached = (0, 0.0)
                for start, following in zip(starts, [*starts[1:], None], strict=False):
                    if start and (start.page, start.box.centre[1]) < reached:
                        continue
                    try:
                        windows = list(self.sections.windows(start))
                    except NotFound as missing:
                        failure = missing
                        if not grids:
                            continue
                        raise
                    if following and not self.spec.before:
                        windows = [window for window in windows if window.page <= following.page]
                    found, trouble = self._among(windows, pointed_at, first_only=self._is_open_ended)
                    # A title printed again, as "Table 1 (continued)" is, leads more of the same table.
                    if found and (not grids or self.spec.columns or _heading(found[0]) == _heading(grids[0])):
                        grids, problems = grids + found, problems + trouble
                        reached = found[-1].page, found[-1].box.bottom if found[-1].box else 0.0
                if grids:
                    return grids, problems
        if failure:
            raise failure
        return [], []

    @property
    def _is_open_ended(self) -> bool:
        return self.spec.after is not None and self.spec.before is None

    def _among(self, windows: Sequence[Window], pointed_at: bool, first_only: bool = False) -> Located:
        """A shape, such as a list that snakes, may give the declared columns where no grid has them."""
        found = self._as_printed(windows, pointed_at, first_only)
        if not self.pages or not self.spec.columns or self.spec.dividers or self.spec.row_start:
            return found
        inside = [
            grid
            for window in windows
            for grid in self.detected.get(window.page, ())
            if not (window.box and grid.box) or window.box.contains(*grid.box.centre)
        ]
        whole = len(found[0]) >= len(inside) or self.spec.has_source("heading")  # blocks may be skipped
        if whole and self.soundness.is_sound(*found):
            return found
        grids, problems = shaped_grids(inside, self.matcher)
        problems = [replace(problem, table=self.name) for problem in problems]
        if grids:
            return grids, problems
        drifted = [grid.page for grid in found[0][:1] if self.soundness.is_drifted(grid)]
        return found[0], [*(problem for problem in problems if problem.page in drifted), *found[1]]

    def _as_printed(self, windows: Sequence[Window], pointed_at: bool, first_only: bool) -> Located:
        """Blocks and items are read line by line first, and other tables where detection leaves a doubt."""
        spec = self.spec
        if not self.pages or not spec.columns or spec.dividers or spec.levels:
            return self._as_detected(windows, pointed_at, first_only)
        lines_first = bool(spec.row_start) or spec.has_source("heading")
        detected = None if lines_first else self._as_detected(windows, pointed_at, first_only)
        sound = detected is not None and self.soundness.is_sound(*detected)
        if detected and sound and not self.soundness.stops_short(detected[0][-1], windows):
            return detected
        read = read_by_line(self.name, map(self._view, windows), first_only)
        if detected and sound and not self.soundness.completes(read.grids, detected[0]):
            return detected
        if read.grids and (read.plain or spec.row_start):
            return read.grids, read.problems
        detected = detected or self._as_detected(windows, pointed_at, first_only)
        better = self.soundness.is_sound(*detected) and row_count(detected[0]) >= row_count(read.grids)
        return (read.grids, read.problems) if lines_first and read.grids and not better else detected

    def _as_detected(self, windows: Sequence[Window], pointed_at: bool, first_only: bool) -> Located:
        """`pointed_at`: the recipe says that the table is here, so it is taken whatever its header."""
        # An open end leaves all the rest of the document, of which only the beginning is looked at.
        looked_at = windows[:2] if first_only else windows
        found = {window.page: self._parts(window, pointed_at) for window in looked_at}
        parts = [part for own, _ in found.values() for part in own]
        chosen = self._choose(parts[:1] if first_only and pointed_at else parts, pointed_at)
        if first_only and chosen:
            return self._follow_one(windows, found, chosen[0])
        ids = set(map(id, chosen))
        follower = Follower(self.name, lambda part: id(part) in ids)
        for window in windows if chosen else ():
            if found[window.page][0] or window.page == follower.page + 1:
                follower.take(self._view(window), found[window.page][0])
        unarranged = [problem for _, problems in found.values() for problem in problems]
        return follower.grids, [*follower.problems, *unarranged, *self._lookalikes(parts, follower.grids)]

    def _follow_one(
        self,
        windows: Sequence[Window],
        found: dict[int, tuple[list[TablePart], list[Problem]]],
        first: TablePart,
    ) -> Located:
        """The first table after an anchor: it goes on only at the top of each next page."""
        heads = {id(first)}
        follower = Follower(self.name, lambda part: id(part) in heads)
        for window in (window for window in windows if window.page >= first.grid.page):
            parts = (found.get(window.page) or self._parts(window, False))[0]
            if window.page > first.grid.page:
                if window.page != follower.page + 1 or follower.profile is None:
                    break
                if parts and not is_title(parts[0].grid.caption) and self._repeats(parts[0], first):
                    heads.add(id(parts[0]))
            for part in parts:  # further panels, beside a part with the header
                boxes = (other.box for other in parts if id(other) in heads and other.box)
                if (
                    part.box
                    and any(stand_abreast(part.box, box) for box in boxes)
                    and self._repeats(part, first)
                ):
                    heads.add(id(part))
            follower.take(self._view(window), parts)
        return follower.grids, follower.problems

    def _repeats(self, part: TablePart, first: TablePart) -> bool:
        return (
            part.likeness >= SAME_TABLE_SHARE
            if self.spec.columns
            else _heading(part.grid) == _heading(first.grid)
        )

    def _parts(self, window: Window, pointed_at: bool) -> tuple[list[TablePart], list[Problem]]:
        view = self._view(window)
        parts = view.parts(self.detected.get(window.page, ()))
        parts = [part for part in parts if not is_skipped(view, part.grid, part.header)]
        if not parts and pointed_at and window.box and view.page and (whole := view.whole()):
            parts = [whole]
        problems = [
            Problem(
                "passed_over",
                f"Page {window.page}, {self.name}: {quoted(line.text)} reads like the table's header, and no "
                "table could be laid out under it. Draw the table's area, or leave the page out with pages",
                table=self.name,
                page=window.page,
                box=line.box,
            )
            for line in view.unarranged
        ]
        return parts, problems

    def _choose(self, parts: Sequence[TablePart], pointed_at: bool) -> list[TablePart]:
        """Those with the declared header. Without any, the most alike, so that their drift is reported."""
        if not self.spec.columns:
            return list(parts)
        own = [p for p in parts if p.likeness == 1 or (p.header and not self._is_a_rivals(p))]
        if titles := {part.grid.caption for part in own if part.likeness == 1}:
            own = [p for p in own if p.grid.caption in titles or not is_title(p.grid.caption)]
        best = max(own, key=lambda part: part.likeness, default=None)
        if best and (self.nearest is None or best.likeness > self.nearest.likeness):
            self.nearest = best
        if best and (self._is_plausible(best) or pointed_at):
            return [part for part in own if part.likeness >= min(best.likeness, SAME_TABLE_SHARE)]
        if reworded := [p for p in own if self._is_reworded(p)]:
            return reworded
        return [max(parts, key=lambda part: len(part.grid.cells))] if parts and pointed_at else []

    def _is_plausible(self, part: TablePart) -> bool:
        header = part.header
        if header is None or (self.spec.optional and header.likeness < SAME_TABLE_SHARE):
            return False
        return header.matched >= len(header.missing) and (
            header.matched > 1 or header.likeness > LONE_MATCH_SHARE
        )

    def _is_reworded(self, part: TablePart) -> bool:
        return bool(part.header and not self.spec.optional and is_reworded(part.header, self.matcher))

    def _is_a_rivals(self, part: TablePart) -> bool:
        headers = (rival.find(part.grid) for rival in self.rivals)
        return any(header and header.likeness > part.likeness for header in headers)

    def _lookalikes(self, parts: Sequence[TablePart], taken: Sequence[Grid]) -> list[Problem]:
        """A table with only some of the headers is another one, unless it lies amid the table's pages."""
        widths = {grid.page: grid.n_cols for grid in taken}
        boxes = [(grid.page, grid.box) for grid in taken]
        problems = []
        for part in parts if taken else ():
            grid, header = part.grid, part.header
            if (
                header is None
                or header.matched < 2
                or not self._is_plausible(part)
                or self._is_a_rivals(part)
            ):
                continue
            if not any(p == grid.page and (not b or not grid.box or b.overlaps(grid.box)) for p, b in boxes):
                between = widths.get(grid.page - 1) == widths.get(grid.page + 1) == grid.n_cols
                others = (
                    ", ".join(quoted(printed.text) for printed in header.unknown[:SHOWN_UNKNOWN_COLUMNS])
                    or "fewer columns"
                )
                message = (
                    f"Page {grid.page}, {self.name}: a table with some of its headers, but {others}, was "
                    "passed over. If it is the same table, add its headers to the labels"
                )
                problems.append(Problem("passed_over", message, between, self.name, grid.page, grid.box))
        return problems

    def _missing(self) -> Problem:
        spec, nearest = self.spec, self.nearest
        wanted = ", ".join(self.matcher.required[:SHOWN_WANTED_COLUMNS] or self.matcher.columns)
        if spec.unpivot:
            wanted += f", and headers that have the type, format or values of {spec.unpivot.header}"
        what = f"no header has the columns {wanted}" if spec.columns else "there is no table"
        where = (
            " in its section"
            if spec.anchored or spec.area
            else f" on pages {spec.pages}"
            if spec.pages
            else ""
        )
        message = f"The table {self.name} was not found: {what}{where}. "
        if nearest is None or nearest.header is None:
            return Problem(
                "missing_table", message + "Check the recipe against the document", table=self.name
            )
        texts = tuple(
            p.text
            for p in sorted((*nearest.header.named.values(), *nearest.header.unknown), key=lambda p: p.cols)
        )
        shown = quoted(" | ".join(texts), SHOWN_HEADER_CHARACTERS)
        message += f"The nearest header, on page {nearest.grid.page}, is {shown}"
        return Problem(
            "missing_table", message, True, self.name, nearest.grid.page, nearest.grid.box, "", texts
        )


def _heading(grid: Grid) -> list[list[str]]:
    return [[fold(cell.text) for cell in row] for row in leading_rows(grid, max(grid.header_rows, 1))]
