"""Tries a table's section on every edition, from pages that are read already."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from tomllib import loads

from pdfexorcist_assets.core.check.declared_totals import declared_totals
from pdfexorcist_assets.core.check.totals import mark_totals
from pdfexorcist_assets.core.conform import conform
from pdfexorcist_assets.core.locate import locate
from pdfexorcist_assets.drafting.samples import Sample
from pdfexorcist_assets.drafting.section import TableSection
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.table import Row, Table
from pdfexorcist_assets.model.verdict import Finding, Problem


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a section makes of one edition."""

    grids: tuple[Grid, ...]
    table: Table
    problems: tuple[Problem, ...]  # that block
    totals: tuple[Finding, ...]

    @property
    def data(self) -> list[Row]:
        return [row for row in self.table.rows if row.role == "data"]

    @property
    def passes(self) -> bool:
        return not self.problems and all(finding.outcome == "passed" for finding in self.totals)


class Attempts:
    def __init__(self, table: Sequence[Sample]) -> None:
        self.samples = table
        self._tried: dict[str, list[Attempt]] = {}
        self._located: dict[str, list[tuple[tuple[Grid, ...], tuple[Problem, ...]]]] = {}

    def of(self, section: TableSection) -> list[Attempt]:
        text = "\n".join(section.lines())
        if text not in self._tried:
            self._tried[text] = self._of(section, Recipe.model_validate(loads(text)))
        return self._tried[text]

    def _of(self, section: TableSection, recipe: Recipe) -> list[Attempt]:
        # The table is looked for again only if its place or its columns have changed.
        place = repr((section.where, list(section.columns)))
        if place not in self._located:
            editions = (sample.edition for sample in self.samples)
            self._located[place] = [
                locate(edition.pages, edition.voted.grids, recipe) for edition in editions
            ]
        attempts = []
        for sample, (grids, lost) in zip(self.samples, self._located[place], strict=True):
            voted = replace(sample.edition.voted, grids=grids, problems=lost)
            tables, problems = conform(voted, recipe, mark_totals)
            findings = (finding for check in declared_totals(tables, recipe) for finding in check.findings)
            attempts.append(
                Attempt(
                    grids,
                    tables[0] if tables else Table(section.name, (), ()),
                    tuple(problem for problem in (*lost, *problems) if problem.blocking),
                    tuple(findings),
                )
            )
        return attempts
