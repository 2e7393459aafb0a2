"""The headers and the values that one document prints. Each is worked out once for a reading, and kept."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from pdfexorcist_assets.core.check.totals import mark_totals
from pdfexorcist_assets.core.conform import conform
from pdfexorcist_assets.core.correct import apply_corrections
from pdfexorcist_assets.core.locate import locating_key
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import stored_vote, vote_stage
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.sheet import address, row_of
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.pipeline.sheets import table_sheet
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import slug

T = TypeVar("T")

OBSTACLES = ("missing_table", "unreadable")  # kinds of problem that hide a document's headers


@dataclass(frozen=True, slots=True)
class Heading:
    table: str
    state: Literal["mapped", "unmapped", "unfilled"]
    printed: str  # empty for a column that no header fills
    column: str  # empty for a header that maps to no column
    suggestions: tuple[str, ...] = ()  # columns for a header; headers for a column
    holds: bool = False  # its document, until a person decides


Headings = tuple[tuple[Heading, ...], tuple[str, ...]]  # and what stood in the way of any table


def printed_headings(job: Job, recipe: Recipe, session: Session | None) -> Headings | None:
    """None if the document has not been read, and there is no session to read it."""

    def work(voted: Voted) -> Headings:
        tables, problems = _conformed(job, voted, recipe)
        obstacles = tuple(problem.message for problem in problems if problem.kind in OBSTACLES)
        return tuple(dict.fromkeys(_headings(tables, problems))), obstacles

    return _kept(job, recipe, session, "", Headings, work)  # type: ignore[arg-type]


def printed_values(
    job: Job, recipe: Recipe, table: str, column: str, session: Session | None
) -> dict[str, int] | None:
    """How many rows print each text, with people's corrections and before any mapping."""

    def work(voted: Voted) -> dict[str, int]:
        tables, _ = _conformed(job, voted, recipe)
        texts = Counter(text for own in tables if own.name == table for text in _column(own, column))
        for grid in voted.grids:
            if grid.table == table and (grid.page, grid.index) in voted.long:
                texts.update(_below_the_head(voted, recipe, grid, column, _entries(job)))
        return {text: count for text, count in texts.items() if text}

    return _kept(job, recipe, session, f"{table}.{column}", dict[str, int], work)


def _kept(
    job: Job, recipe: Recipe, session: Session | None, what: str, type_: type[T], work: Callable[[Voted], T]
) -> T | None:
    # A mapping of values is no part of the key, so that confirming one opens no document.
    inputs = job.inputs
    key = digest(repr((inputs.source, inputs.corrections, inputs.code, locating_key(recipe))).encode())
    path = job.group.work_file("printed", job.name, f".{slug(what)}")
    stored = codec.load(path, tuple[str, type_])  # type: ignore[valid-type]
    if stored and stored[0] == key:
        return stored[1]
    voted = vote_stage(job, session) if session else stored_vote(job)
    if voted is None:
        return None
    found = work(voted)
    if not voted.failures:
        codec.save(path, (key, found))
    return found


def _entries(job: Job) -> Sequence[Correction]:
    return job.rules.corrections.get(job.inputs.source, ())


def _conformed(job: Job, voted: Voted, recipe: Recipe) -> tuple[Sequence[Table], Sequence[Problem]]:
    voted, _ = apply_corrections(voted, _entries(job))
    tables, problems = conform(voted, recipe, mark_totals)
    return tables, (*voted.problems, *problems)


def _headings(tables: Sequence[Table], problems: Sequence[Problem]) -> Iterator[Heading]:
    lacking = {(p.table, p.subject) for p in problems if p.kind == "missing_column"}
    for p in problems:
        if p.kind == "drift":
            yield Heading(p.table, "unmapped", p.subject, "", p.suggestions, holds=True)
        elif p.kind == "missing_column":
            yield Heading(p.table, "unfilled", "", p.subject, p.suggestions, holds=True)
    for table in tables:
        for col, column in enumerate(table.columns):
            if column.header or any(row.cells[col] for row in table.rows):
                yield Heading(table.name, "mapped", " ".join(" ".join(column.header).split()), column.name)
            elif (table.name, column.name) not in lacking:
                yield Heading(table.name, "unfilled", "", column.name)


def _column(table: Table, name: str) -> Iterator[str]:
    for col in (col for col, column in enumerate(table.columns) if column.name == name):
        cells = (row.cells[col] for row in table.rows if row.role == "data")
        yield from (" ".join(cell.text.split()) for cell in cells if cell and cell.status != "unresolved")


def _below_the_head(
    voted: Voted, recipe: Recipe, grid: Grid, column: str, entries: Sequence[Correction]
) -> Iterator[str]:
    """A long sheet's vote has only its first rows, so the others come from the file."""
    header = HeaderMatcher(recipe.tables[grid.table or ""]).find(grid)
    if header is None or column not in header.named:
        return
    printed, last = header.named[column], row_of(grid.cells[-1].address) or 0
    col, own = printed.cols[0], [entry for entry in entries if entry.anchor.page in (None, grid.page)]
    letters = address(0, col)[:-1]
    dropped = {row_of(entry.anchor.address) for entry in own if entry.action == "drop_row"}
    fixed = {entry.anchor.address: entry.now[0] for entry in own if entry.action == "set"}
    sheet = table_sheet(voted.document, Settings(limits=voted.limits), recipe, grid.table, grid.page)
    for number, row in enumerate(sheet.rows):
        is_note = len(header.named) > 1 and len(row) - row.count("") < 2
        if number > last and number not in dropped and not is_note:
            text = row[col] if col < len(row) else ""
            text = " ".join((fixed.get(f"{letters}{number + 1}", text) if fixed else text).split())
            yield "" if text == printed.text else text
