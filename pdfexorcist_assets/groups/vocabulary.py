"""The headers and values that a group's documents print, beside what its recipe makes of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rapidfuzz import fuzz, process, utils

from pdfexorcist_assets.core.conform import conform
from pdfexorcist_assets.core.conform.typed import spellings
from pdfexorcist_assets.core.correct import apply_corrections
from pdfexorcist_assets.core.wording import squeeze
from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.groups.rules import load_rules
from pdfexorcist_assets.groups.stages import stored_vote, vote_stage
from pdfexorcist_assets.model.errors import UnreadableError, UsageError
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.places import Group

SIMILAR_PERCENT = 75
MOST_SUGGESTIONS = 3
MOST_SUGGESTED = 2_000  # values, from the commonest, that are compared with each other


@dataclass
class Header:
    table: str
    state: Literal["mapped", "unmapped", "unfilled"]
    printed: str  # empty for a column that no header fills
    column: str  # empty for a header that maps to no column
    documents: list[str] = field(default_factory=list)
    suggestions: tuple[str, ...] = ()  # columns for a header; headers for a column
    holds: bool = False  # its documents, until a person decides


@dataclass(frozen=True, slots=True)
class Spelling:
    printed: str
    state: Literal["canonical", "mapped", "unmapped"]
    value: str  # what it is published as
    count: int
    documents: int
    suggestions: tuple[str, ...] = ()


def declaring_recipe(group: Group) -> Recipe:
    recipe = load_rules(group).recipe
    if recipe is None or not recipe.tables:
        raise UsageError(f"{group.recipe} declares no table. `exorcist init FILE` drafts a recipe.")
    return recipe


def header_index(group: Group, session: Session | None = None) -> tuple[list[Header], list[str]]:
    """Each header and unfilled column, and what stood in the way of any document.

    With a session, documents that have not been read yet are read.
    """
    found: dict[tuple[str, ...], Header] = {}
    obstacles = []
    for name, tables, problems in _conformed(group, session):
        for header in _headers(tables, problems):
            entry = found.setdefault((header.table, header.state, header.printed, header.column), header)
            entry.documents += [name] * (name not in entry.documents[-1:])
        obstacles += [f"{name}: {p.message}" for p in problems if p.kind in ("missing_table", "unreadable")]
    return list(found.values()), obstacles


def _headers(tables: Sequence[Table], problems: Sequence[Problem]) -> Iterator[Header]:
    for p in problems:
        if p.kind == "drift":
            yield Header(p.table, "unmapped", p.subject, "", [], p.suggestions, holds=True)
        elif p.kind == "missing_column":
            yield Header(p.table, "unfilled", "", p.subject, [], p.suggestions, holds=True)
    for table in tables:
        for col, column in enumerate(table.columns):
            if column.header or any(row.cells[col] for row in table.rows):
                yield Header(table.name, "mapped", " ".join(column.header), column.name)
            else:
                yield Header(table.name, "unfilled", "", column.name)


def value_index(group: Group, table: str, column: str, session: Session | None = None) -> list[Spelling]:
    """The column's distinct printed values in all documents, held ones too, the commonest first."""
    spec = declaring_recipe(group).tables[table]
    counts: Counter[str] = Counter()
    documents: dict[str, set[str]] = defaultdict(set)
    for name, tables, _ in _conformed(group, session):
        for own in tables:
            for text, count in _printed(own, column).items() if own.name == table else ():
                counts[text] += count
                documents[text].add(name)
    mapping, choices = spec.values.get(column, {}), spec.columns[column].choices if spec.columns else ()
    canonical, known = list(dict.fromkeys((*choices, *mapping))), spellings(mapping, choices)
    texts = sorted({*counts, *canonical}, key=lambda text: (-counts[text], text))
    unmapped = [text for text in texts if squeeze(text) not in known][:MOST_SUGGESTED]
    # A value is more likely a respelling of a commoner one than the other way round.
    offers = {text: _similar(text, [*canonical, *unmapped[:rank]]) for rank, text in enumerate(unmapped)}
    return [
        Spelling(
            text,
            "canonical" if text in canonical else "mapped" if squeeze(text) in known else "unmapped",
            known.get(squeeze(text), text),
            counts[text],
            len(documents[text]),
            offers.get(text, ()),
        )
        for text in texts
    ]


def _printed(table: Table, column: str) -> Counter[str]:
    col = next((col for col, own in enumerate(table.columns) if own.name == column), None)
    if col is None:
        return Counter()
    cells = (row.cells[col] for row in table.rows if row.role == "data")
    return Counter(
        " ".join(cell.text.split()) for cell in cells if cell and cell.text and cell.status != "unresolved"
    )


def _similar(text: str, others: Sequence[str]) -> tuple[str, ...]:
    """Values whose digits differ, such as Ward 1 and Ward 2, are not spellings of each other."""
    close = process.extract(
        text,
        others,
        scorer=fuzz.WRatio,
        processor=utils.default_process,
        score_cutoff=SIMILAR_PERCENT,
        limit=20,
    )
    digits = list(filter(str.isdigit, text))
    return tuple(other for other, _, _ in close if list(filter(str.isdigit, other)) == digits)[
        :MOST_SUGGESTIONS
    ]


def _conformed(
    group: Group, session: Session | None
) -> Iterator[tuple[str, Sequence[Table], Sequence[Problem]]]:
    recipe = declaring_recipe(group)
    for job in plan(group):
        try:
            voted = vote_stage(job, session) if session and job.stands else stored_vote(job)
        except UnreadableError as error:
            yield job.name, (), (Problem("unreadable", str(error)),)
            continue
        if voted:
            voted, _ = apply_corrections(voted, job.rules.corrections.get(job.inputs.source, ()))
            tables, problems = conform(voted, recipe)
            yield job.name, tables, (*voted.problems, *problems)
