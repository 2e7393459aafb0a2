"""Finds a grid's header by a recipe's columns, and says which printed column is which.

The layout's own idea of the header only breaks ties: a title may stand inside the frame, and a
spreadsheet has no layout. Every run of a few rows is tried, and the one that names the most columns wins.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.header_spans import Path, last_col, paths_of, readings
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.labels import is_bare_total
from pdfexorcist_assets.core.text.values import Unparsed, parse
from pdfexorcist_assets.core.text.wording import any_of, fold, squeeze
from pdfexorcist_assets.model.grid import Cell, Grid

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

SEARCHED_ROWS = 60  # from the top of a grid
MAX_LEVELS = 4
SAME_TABLE_SHARE = 0.6  # likeness of a header that has drifted, where others have not

_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Printed:
    """A column as it is printed. Its header may span several of the grid's columns."""

    cols: tuple[int, ...]
    path: Path

    @property
    def text(self) -> str:
        """A blank header is called by its position, so that a recipe can name it."""
        return " ".join(" ".join(cell.text for cell in self.path).split()) or f"column {self.cols[0] + 1}"


@dataclass(frozen=True, slots=True)
class Header:
    top: int
    bottom: int  # the first row of the body
    named: dict[str, Printed]
    turned: tuple[Printed, ...] = ()  # those to unpivot
    unknown: tuple[Printed, ...] = ()
    missing: tuple[str, ...] = ()
    columns: tuple[Printed, ...] = ()  # all that are printed, from the left

    @property
    def matched(self) -> int:
        return len(self.named) + bool(self.turned)

    @property
    def likeness(self) -> float:
        """The share of all headers, declared or printed, that are both."""
        return self.matched / max(self.matched + len(self.unknown) + len(self.missing), 1)


class HeaderMatcher:
    def __init__(self, spec: "TableSpec") -> None:
        self.spec = spec
        self.columns = spec.headed
        self.labels = {
            name: [fold(label) for label in column.labels(name)] for name, column in self.columns.items()
        }
        if spec.levels:  # the indented column may be headed like any of its levels, or like all of them
            named = [[fold(label) for label in spec.columns[name].labels(name)] for name in spec.levels]
            further = [*(label for labels in named[1:] for label in labels), "".join(ls[0] for ls in named)]
            taken = {label for labels in self.labels.values() for label in labels}
            self.labels[spec.levels[0]] += [label for label in further if label not in taken]
        self.required = [name for name, column in self.columns.items() if not column.may_be_absent]
        self.ignores = any_of(label for label in spec.ignore if label.strip() != "*")
        self._ignores_the_rest = "*" in map(str.strip, spec.ignore)
        self._all = {label: rank for rank, labels in enumerate(self.labels.values()) for label in labels}
        claims: dict[tuple[int, bool, str], list[str]] = {}
        for name, labels in self.labels.items():
            for choice, label in enumerate(labels):
                claims.setdefault((choice, False, label), []).append(name)
            # A * may be a footnote mark, so a label is first tried as it stands.
            for choice, label in enumerate(self.columns[name].label):
                if "*" in label:
                    claims.setdefault((choice, True, label), []).append(name)
        self._claims = [
            (label, any_of([label]) if wild else None, names)
            for (_, wild, label), names in sorted(claims.items(), key=lambda claim: _precedence(*claim[0]))
        ]
        self._wild = [label for _, wild, label in claims if wild]
        self._fits_a_wildcard = any_of(self._wild)
        self._endings = {label[start:] for label in self._all for start in range(len(label))}

    def ends_a_label(self, text: str) -> bool:
        return fold(text) in self._endings

    def is_a_label(self, text: str) -> bool:
        return fold(text) in self._all or self._fits_a_wildcard(text)

    def is_in_a_label(self, text: str) -> bool:
        return any(fold(text) in label for label in self._all) or self.ignores(text) or self.turns(text)

    def turns(self, text: str) -> bool:
        """Whether a header is a value of the column that takes the unpivoted headers."""
        if self.spec.unpivot is None or not text.strip():
            return False
        name = self.spec.unpivot.header
        column, mapped = self.spec.columns[name], self.spec.values.get(name, {})
        listed = (*column.choices, *mapped, *(s for spellings in mapped.values() for s in spellings))
        if squeeze(text) in map(squeeze, listed):
            return True
        if (
            column.choices
            or is_bare_total(text)
            or (column.pattern and not re.fullmatch(column.pattern, text.strip()))
        ):
            return False
        try:
            return parse(text, column.type, formats=column.format) is not None
        except Unparsed as error:
            return error.ambiguous

    def turned_text(self, printed: Printed) -> str:
        """The whole header where that is a value, as "2019 Jan" may be, and else its lowest level."""
        return printed.text if self.turns(printed.text) else printed.path[-1].text

    def find(self, grid: Grid) -> Header | None:
        """None where no row names any column."""
        rows = leading_rows(grid, SEARCHED_ROWS)
        filled = last_filled_rows(grid)
        best: tuple[tuple[int, ...], Header] | None = None
        for bottom, row in enumerate(rows, start=1):
            if grid.structure.fixed_header and bottom != grid.header_rows:
                continue
            if self._all and not self._may_end_the_header(rows[max(bottom - MAX_LEVELS, 0) : bottom]):
                continue
            whole = all(cell.row + cell.row_span <= bottom for cell in row if cell.text)
            for top in range(bottom - 1, max(bottom - MAX_LEVELS, 0) - 1, -1):
                for paths in readings(rows[top:bottom], self._all):
                    header = self._read(paths, top, bottom, filled)
                    rank = (*_merit(header, whole), bottom == grid.header_rows)
                    if (rank[0] or len(header.turned) > 1) and (best is None or rank > best[0]):
                        best = rank, header
            if best and best[1].likeness == 1 and bottom >= grid.header_rows:
                break
        return best and best[1]

    def _may_end_the_header(self, rows: Sequence[Sequence[Cell]]) -> bool:
        """The last of the rows. A wildcard takes in years under a header, but no other figures."""
        texts = [cell.text for cell in rows[-1] if cell.text]
        if any(map(self.ends_a_label, texts)):
            return True
        if (
            not self._wild
            or any(is_amount(text) and not _YEAR.fullmatch(text) for text in texts)
            or len(texts) < 2
        ):
            return False
        paths = paths_of(rows)
        return any(
            self._fits_a_wildcard(" ".join(c.text for c in p[top:])) for p in paths for top in range(len(p))
        )

    def as_laid_out(self, grid: Grid) -> Header:
        """The header where the layout saw it, or in the first row, whatever it says."""
        bottom = max(grid.header_rows, 1)
        return self._read(paths_of(leading_rows(grid, bottom)), 0, bottom, last_filled_rows(grid))

    def _read(self, paths: Sequence[Path], top: int, bottom: int, filled: dict[int, int]) -> Header:
        free = _printed_columns(paths, {col for col, row in filled.items() if row >= bottom})
        columns = tuple(free)
        named: dict[str, Printed] = {}
        # The whole header counts before its lower levels alone, and a first label before a second.
        for dropped in range(bottom - top):
            by_text: dict[str, list[Printed]] = {}
            for printed in free:
                text = "".join(fold(cell.text) for cell in printed.path[dropped:])
                if not dropped or (text and not self._is_ignored(printed)):
                    by_text.setdefault(text or fold(printed.text), []).append(printed)
            self._claim(by_text, named)
            taken = {printed.cols[0] for printed in named.values()}
            free = [printed for printed in free if printed.cols[0] not in taken]
        self._name_the_stub(free, named)
        spare = {label for name in named for label in self.labels[name]} - {
            fold(p.text) for p in named.values()
        }
        free = [p for p in free if not self._is_ignored(p) and fold(p.text) not in spare]
        turned = tuple(p for p in free if p.path and self.turns(self.turned_text(p)))
        unknown = tuple(p for p in free if p not in turned and not self._ignores_the_rest)
        missing = [name for name in self.required if name not in named]
        if self.spec.unpivot and not turned:
            missing.append(self.spec.unpivot.value)
        return Header(top, bottom, named, turned, unknown, tuple(missing), columns)

    def _claim(self, by_text: dict[str, list[Printed]], named: dict[str, Printed]) -> None:
        """A wildcard takes no header that is some column's label as it stands, or that is ignored."""
        for label, fits, names in self._claims:
            if fits:
                texts = [t for t in by_text if fits(t) and t not in self._all and not self.ignores(t)]
            else:
                texts = [label] if label in by_text else []
            takers = [name for name in names if name not in named] if texts else ()
            found = sorted((printed for text in texts for printed in by_text[text]), key=lambda p: p.cols)
            if takers and (shares := _shares(found, len(takers))):
                named.update(zip(takers, shares, strict=False))
                for text in texts:
                    del by_text[text]

    def _name_the_stub(self, free: list[Printed], named: dict[str, Printed]) -> None:
        """The labels of the rows often have no header. They go to a first column of labels."""
        first = next(iter(self.columns), None)
        if first is None or first in named or not free:
            return
        # Blocks may print their heading there.
        if free[0].path and (
            self.columns[first].label or not self.spec.has_source("heading") or free[0].cols[0]
        ):
            return
        leftmost = all(free[0].cols < printed.cols for printed in named.values())
        if leftmost and (not self.columns[first].numeric or first in self.spec.levels):
            named[first] = free.pop(0)

    def _is_ignored(self, printed: Printed) -> bool:
        texts = (printed.text, *(cell.text for cell in printed.path))
        return any(map(self.ignores, texts))


def _precedence(choice: int, wild: bool, label: str) -> tuple[int, bool, int, str]:
    """Of two wildcards, the one that spells out more goes first."""
    return choice, wild, -len(fold(label)), label


def _shares(found: Sequence[Printed], takers: int) -> Sequence[Printed]:
    """Columns with one label take its printed columns from the left. None do where there are more."""
    single = [Printed((col,), printed.path) for printed in found for col in printed.cols]
    if len(single) == takers:
        return single
    return found if len(found) in (1, takers) else ()


def _merit(header: Header, whole: bool) -> tuple[int, ...]:
    """`whole`: no cell of the header reaches down into the body."""
    spelled = sum(bool(printed.path) for printed in header.named.values())
    faults = len(header.unknown) + len(header.missing)
    told_apart = len({printed.text for printed in (*header.unknown, *header.turned)})
    return spelled, header.matched, whole, -faults, told_apart


def leading_rows(grid: Grid, count: int) -> list[list[Cell]]:
    """The top of Grid.matrix(), without the cost of the rest."""
    rows: list[dict[int, Cell]] = [{} for _ in range(count)]
    for cell in takewhile(lambda cell: cell.row < count, grid.cells):
        for row in rows[cell.row : cell.row + cell.row_span]:
            row.update(dict.fromkeys(range(cell.col, cell.col + cell.col_span), cell))
    return [[row[col] for col in sorted(row)] for row in rows if row]


def last_filled_rows(grid: Grid) -> dict[int, int]:
    return {cell.col: cell.row for cell in grid.cells if cell.text}


def _printed_columns(paths: Sequence[Path], filled: set[int]) -> list[Printed]:
    columns: list[Printed] = []
    for col, path in enumerate(paths):
        if path and columns and columns[-1].path == path and path[-1].col < col <= last_col(path[-1]):
            columns[-1] = Printed((*columns[-1].cols, col), path)
        elif path or col in filled:
            columns.append(Printed((col,), path))
    # A blank column under nothing but its neighbours' group header is a spacer.
    shared = [column.path[-1] for column in columns if column.path]
    groups = {cell.key for column in columns for cell in column.path[:-1]} & {cell.key for cell in shared}
    return [c for c in columns if filled.intersection(c.cols) or not c.path or c.path[-1].key not in groups]
