"""Checks the totals that a recipe declares: total rows, subtotals at each level, and a total column."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.check import totals
from pdfexorcist_assets.core.check.summed import allowance, factors, is_rounding, summed_columns
from pdfexorcist_assets.core.check.total_parts import TotalParts, amount
from pdfexorcist_assets.core.text.labels import is_carried, mentions_total
from pdfexorcist_assets.core.text.places import place, row_name
from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.table import Row, Table, Value
from pdfexorcist_assets.model.verdict import Check, Finding, Ref

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe, TableSpec


def declared_totals(tables: Sequence[Table], recipe: "Recipe") -> tuple[Check, ...]:
    checks: list[Check] = []
    for table in tables:
        spec = recipe.tables.get(table.name)
        if spec is not None and not spec.columns and not spec.totals:
            checks += totals.discover(table)[1]
        elif spec is not None:
            balances, running = totals.running_balance(table)
            checks += (*balances, *_Totals(table, spec, running).checks())
    return tuple(checks)


class _Totals:
    def __init__(self, table: Table, spec: "TableSpec", running: int | None = None) -> None:
        """`running` is the column of a running balance, which adds up to nothing."""
        self.table, self.spec, self.rows = table, spec, table.rows
        self.summed = [col for col in summed_columns(table, spec) if col != running]
        self.factors = factors(spec)
        self.parts = TotalParts(table, spec, self.summed)
        self.cols = {column.name: col for col, column in enumerate(table.columns)}
        self.children: dict[int, list[int]] = {}
        for index, row in enumerate(self.rows):
            if row.parent is not None:
                self.children.setdefault(row.parent, []).append(index)

    def checks(self) -> Iterator[Check]:
        name = self.table.name
        lanes = self._lanes()
        findings = tuple(finding for rows, cols in lanes for finding in self._total_rows(rows, cols))
        if findings or (self.spec.totals and self.spec.needs_total):
            yield Check("column totals", "totals", name, _advised(findings), discovered=not self.spec.totals)
        for level, column in enumerate(self.spec.levels[:-1]):
            if findings := tuple(f for rows, cols in lanes for f in self._subtotals(rows, cols, level)):
                yield Check(f"{column} subtotals", "totals", name, findings)
        if self.spec.row_total and (findings := tuple(self._row_totals(self.cols[self.spec.row_total]))):
            yield Check("row totals", "totals", name, findings)

    def _lanes(self) -> list[tuple[list[int], list[int]]]:
        """The rows and columns that add up together: in an unpivoted table, those of each printed column."""
        if self.spec.unpivot is None:
            return [(list(range(len(self.rows))), self.summed)]
        head, value = self.cols[self.spec.unpivot.header], self.cols[self.spec.unpivot.value]
        by_header: dict[Value, list[int]] = {}
        for index, row in enumerate(self.rows):
            by_header.setdefault(row.values[head], []).append(index)
        lanes = [(rows, [value]) for rows in by_header.values() if value in self.summed]
        return [*lanes, ([rows[0] for rows in self._printed_rows()], [c for c in self.summed if c != value])]

    def _printed_rows(self) -> list[list[int]]:
        if self.spec.unpivot is None:
            return [[index] for index in range(len(self.rows))]
        value = self.cols[self.spec.unpivot.value]
        printed: dict[tuple[int, ...], list[int]] = {}
        for index, row in enumerate(self.rows):
            cell = row.cells[value]
            printed.setdefault(cell.key[:3] if cell else (index,), []).append(index)
        return list(printed.values())

    def _total_rows(self, lane: Sequence[int], cols: Sequence[int]) -> Iterator[Finding]:
        """A total adds up the rows since the last one, and perhaps some of the totals before them."""
        if not cols:
            return
        # Totals may stand among the rows of a bare heading, so those rows count one by one.
        outer = (index for index in lane if self.rows[index].parent is None)
        top = sorted(part for index in outer for part in self._figures(index))
        marks = [index for index in top if self.rows[index].role == "total" and index not in self.children]
        if marks and marks[0] == top[0] and not self._is_carried(marks[0]):
            yield from self._leading_totals(top, set(marks), cols)
            return
        chooser = TotalParts(self.table, self.spec, cols)
        is_mark, closed = set(marks), False
        above: list[int] = []  # the rows and totals that no total has taken in yet
        lookalikes: dict[str, int | None] = {}
        for index in top:
            if index in is_mark or self.rows[index].role == "data":
                closed = index in is_mark and not self._is_carried(index)
            if self.rows[index].role == "data" and chooser.optional:
                self._note_lookalike(index, above, chooser, lookalikes)
            if index in is_mark and above:  # else it is brought forward from outside the document
                start, parts = chooser.of(index, above)
                yield from self._sums(index, parts, cols)
                del above[start:]
            above.append(index)
        if self.spec.totals and self.spec.needs_total and top:
            # Rows of zeros may or may not be a part of the total below them.
            loose = [i for i in above if self.rows[i].role == "data"]
            loose = [
                i for i in loose if i > max(marks, default=-1) or any(amount(self.rows[i], c) for c in cols)
            ]
            if loose or not closed:
                yield self._no_total((loose or top[-1:])[0], (loose or top)[-1], cols[0])
        yield from (self._undeclared(index, cols[0]) for index in lookalikes.values() if index is not None)

    def _note_lookalike(
        self, index: int, above: Sequence[int], chooser: TotalParts, found: dict[str, int | None]
    ) -> None:
        """Where totals are optional, one with a new label would pass for a row. One miss clears a label."""
        label = " ".join(cell.text for cell in chooser.labels(index))
        if not above or not mentions_total(label) or found.get(label, index) is None:
            return
        if any(amount(self.rows[index], col) for col in chooser.cols):
            parts = chooser.adding_up_to(index, above)
            if not parts:
                found[label] = None
            elif sum(any(amount(self.rows[part], col) for col in chooser.cols) for part in parts) > 1:
                found.setdefault(label, index)

    def _undeclared(self, index: int, col: int) -> Finding:
        label = quoted(" ".join(cell.text for cell in self.parts.labels(index)))
        where = f"Page {self.rows[index].page}, {self.table.name}"
        message = f"{where}: {label} adds up the rows above it. Add it to totals"
        return Finding("unjudged", message, Ref(self.table.name, index, col))

    def _leading_totals(self, top: Sequence[int], marks: set[int], cols: Sequence[int]) -> Iterator[Finding]:
        """Totals that stand above their parts. One with no rows of its own adds up the totals after it."""
        blocks: list[tuple[int, list[int]]] = []
        for index in top:
            if index in marks:
                blocks.append((index, []))
            else:
                blocks[-1][1].append(index)
        for number, (index, block) in enumerate(blocks):
            later = [total for total, rows in blocks[number + 1 :] if rows] if not block else []
            yield from self._sums(index, block or later or [total for total, rows in blocks if rows], cols)

    def _subtotals(self, lane: Sequence[int], cols: Sequence[int], level: int) -> Iterator[Finding]:
        parents = [index for index in lane if index in self.children and self.rows[index].level == level]
        # A level of bare headings prints no subtotals, but one bare row among subtotals has lost its own.
        if any(self.rows[index].role == "total" for index in parents):
            for index in parents:
                parts = [part for child in self.children[index] for part in self._figures(child)]
                yield from self._sums(index, parts, cols)

    def _figures(self, index: int) -> list[int]:
        """The row, or for a bare heading the rows under it."""
        row = self.rows[index]
        if row.role == "heading" and all(row.values[col] is None for col in self.summed):
            return [part for child in self.children.get(index, ()) for part in self._figures(child)]
        return [index]

    def _sums(self, total: int, parts: Sequence[int], cols: Sequence[int]) -> Iterator[Finding]:
        row, name = self.rows[total], self.table.name
        printed = [col for col in cols if _is_printed(row, col)]
        strict = bool(self.spec.totals or self.spec.levels) and not self._is_carried(total)
        for col in cols:
            at = Ref(name, total, col)
            refs = [Ref(name, part, col) for part in parts if self.rows[part].cells[col] is not None]
            if col in printed:
                signs = [self.parts.sign(ref.row) for ref in refs] if self.spec.subtract else ()
                yield self._judged(at, refs, signs if -1 in signs else ())
            elif strict and any(self.rows[ref.row].values[col] for ref in refs):
                cell = row.cells[col]
                spared = not self.spec.columns or self.table.columns[col].name in self.factors
                if not printed or not (spared or (cell and cell.text and any(map(str.isalpha, cell.text)))):
                    message = "no total is printed. If this column has none, give it summed = false"
                    yield Finding("unjudged", f"{place(self.table, at)}: {message}", at, tuple(refs))

    def _row_totals(self, total: int) -> Iterator[Finding]:
        name = self.table.name
        value = self.cols[self.spec.unpivot.value] if self.spec.unpivot else None
        for indices in self._printed_rows():
            row = self.rows[indices[0]]
            parts = [
                Ref(name, index, col)
                for col in self.summed
                for index in (indices if col == value else indices[:1])
                if col != total and self.rows[index].cells[col] is not None
            ]
            anything = _is_printed(row, total) or any(_is_printed(self.rows[p.row], p.col) for p in parts)
            if row.cells[total] is not None and anything:
                yield self._judged(Ref(name, indices[0], total), parts)

    def _judged(self, at: Ref, parts: Sequence[Ref], signs: Sequence[int] = ()) -> Finding:
        tolerance = allowance(self.spec, self.table.columns[at.col].name, len(parts))
        return totals.judge_sum(self.table, at, parts, tolerance, signs)

    def _is_carried(self, index: int) -> bool:
        return is_carried(" ".join(cell.text for cell in self.parts.labels(index)))

    def _no_total(self, first: int, last: int, col: int) -> Finding:
        labels = " or ".join(map(quoted, self.spec.totals))
        message = (
            f"Page {self.rows[last].page}, {self.table.name}: no row labelled {labels} adds up the rows from "
            f"{row_name(self.table, first)} to {row_name(self.table, last)}. "
            "Add the total's label to totals, or if rows may go without one set needs_total = false"
        )
        return Finding("unjudged", message, Ref(self.table.name, last, col))


def _advised(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """Several totals that are all out by no more than rounding point at the recipe, not at a misprint."""
    failed = [finding for finding in findings if finding.outcome == "failed"]
    if len(failed) < 2 or not all(map(is_rounding, failed)):
        return findings
    advice = ". If the report rounds to whole units, give the column rounded = true"
    return tuple(replace(f, message=f.message + advice) if f.outcome == "failed" else f for f in findings)


def _is_printed(row: Row, col: int) -> bool:
    """Something stands there that is, or may be, an amount. A total's own label is not."""
    cell = row.cells[col]
    if cell is None:
        return False
    doubtful = cell.status == "unresolved" or col in row.unparsed
    return doubtful or row.values[col] is not None or (bool(cell.text) and is_null(cell.text))
