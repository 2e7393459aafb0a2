"""Tries a table's section on the document that it was drafted from, and keeps the best that works."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from tomllib import loads

from pydantic import ValidationError

from pdfexorcist_assets.core.check.arithmetic import arithmetic_checks
from pdfexorcist_assets.core.check.declared_totals import declared_totals
from pdfexorcist_assets.core.check.expectations import expect
from pdfexorcist_assets.core.check.totals import coverage, mark_totals
from pdfexorcist_assets.core.conform import conform
from pdfexorcist_assets.core.locate import locate
from pdfexorcist_assets.core.locate.cut_off import CUT_OFF
from pdfexorcist_assets.drafting.section import Keys, TableSection, places, with_columns, with_sums
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding

SAME_WORDS = 0.9  # share; a recipe leaves out notes and repeated headers that stand among the rows
SAME_COVERAGE = 0.9  # share of the numbers that discovered totals vouch for


@dataclass(frozen=True, slots=True)
class Tried:
    section: TableSection
    trouble: str = ""  # why it would not publish the table as it was found
    misplaced: bool = False  # it picks other rows, so no change of columns or checks can help
    failing: tuple[str, ...] = ()
    covered: int = 0
    exact: bool = False  # it gives every cell as it was found, and no other


@dataclass(frozen=True, slots=True)
class Trial:
    voted: Voted
    pages: Mapping[int, Page]
    table: Table  # as found with no recipe
    checks: Sequence[Check]

    def best(self, name: str, places: Iterable[Keys]) -> Tried:
        """Declared columns, unless they fail or leave fewer numbers under a total than inferred ones do."""
        wanted = SAME_COVERAGE * coverage(self.table, self.checks)[0]
        tried: list[Tried] = []
        for attempt in self._attempts([TableSection(name, where) for where in places]):
            if not attempt.trouble and attempt.covered >= wanted:
                return attempt
            tried.append(attempt)
        return max(tried, key=lambda attempt: (not attempt.trouble, not attempt.misplaced, attempt.covered))

    def freed(self, section: TableSection) -> TableSection:
        """Without its area, which a longer edition outgrows, if a header or a title finds the same cells."""
        ways = [
            where for where in places(self.table, ()) if "pages" not in where and (where or section.columns)
        ]
        first = self.table.grids[0][0]
        for where in (*ways, *([{"pages": f"{first}-"}] if section.columns else ())):
            tried = self._try(replace(section, where=where))
            if not tried.misplaced and tried.exact and not tried.trouble:
                return tried.section
        return self._try(section).section

    def _attempts(self, bare: Sequence[TableSection]) -> Iterator[Tried]:
        for section in bare:
            plain = with_columns(section, self.table)
            yield (full := self._try(with_sums(plain, self.table, self.checks)))
            if full.misplaced:
                continue
            kept = tuple(check for check in full.section.checks if check not in full.failing)
            if kept != full.section.checks:
                yield self._try(replace(full.section, checks=kept))
            if full.section.sums:
                yield self._try(replace(full.section, checks=kept, sums={}))
            break
        yield from (self._try(section) for section in bare if section.where)

    def _try(self, section: TableSection) -> Tried:
        try:
            recipe = Recipe.model_validate(loads("\n".join(section.lines())))
        except ValidationError as error:
            return Tried(section, error.errors()[0]["msg"])
        grids, lost = locate(self.pages, self.voted.grids, recipe)
        if any(problem.kind == CUT_OFF for problem in lost):
            return self._try(replace(section, where={**section.where, "partial": True}))
        tables, problems = conform(replace(self.voted, grids=grids), recipe, mark_totals)
        blocking = [problem.message for problem in (*lost, *problems) if problem.blocking]
        if not tables or not _is_same(tables[0], self.table):
            return Tried(section, next(iter(blocking), "it picks other rows than were found"), misplaced=True)
        table = tables[0]
        checks = declared_totals(tables, recipe) + arithmetic_checks(tables, recipe)
        # A total that the document itself misprints should hold it: that is no fault of the recipe.
        misprints = {_sum(f) for check in self.checks for f in check.findings if f.outcome == "failed"}
        faults = {
            check.name: finding.message
            for check in (*checks, *(() if blocking else expect(tables, recipe, None)))
            for finding in check.findings or (Finding("unjudged", f'"{check.name}" has nothing to test'),)
            if check.blocking and finding.outcome != "passed" and _sum(finding) not in misprints
        }
        trouble = next(iter((*blocking, *_unresolved(table), *faults.values())), "")
        return Tried(
            section,
            trouble,
            failing=tuple(faults),
            covered=coverage(table, checks)[0],
            exact=_texts(table) == _texts(self.table),
        )


def _sum(finding: Finding) -> tuple[object, ...]:
    return finding.outcome, finding.printed, finding.computed


def _unresolved(table: Table) -> Iterator[str]:
    for row in table.rows:
        for cell in row.cells:
            if cell and cell.status == "unresolved":
                yield f'the cell "{cell.text}" on page {cell.page} is unresolved'


def _is_same(table: Table, found: Table) -> bool:
    words, expected = _words(table), _words(found)
    return (words & expected).total() >= SAME_WORDS * (words | expected).total() and (
        _numbers(table) == _numbers(found)
    )


def _texts(table: Table) -> list[list[str]]:
    return [[cell.text for cell in row.cells if cell and cell.text] for row in table.rows]


def _words(table: Table) -> Counter[str]:
    """A recipe joins the lines of a wrapped text, so its words are counted from the value."""
    texts = (
        value if isinstance(value, str) else cell.text if cell else ""
        for row in table.rows
        for cell, value in zip(row.cells, row.values, strict=True)
    )
    return Counter(word for text in texts for word in text.split())


def _numbers(table: Table) -> Counter[object]:
    values = ((row.page, value) for row in table.rows for value in row.values)
    return Counter(found for found in values if found[1] is not None and not isinstance(found[1], str))
