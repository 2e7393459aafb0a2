"""The headers and values that a group's documents print, beside what its recipe makes of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeVar

from rapidfuzz import fuzz, process, utils

from pdfexorcist_assets.core.conform.typed import spellings
from pdfexorcist_assets.core.text.wording import squeeze
from pdfexorcist_assets.groups.inputs import load_rules
from pdfexorcist_assets.groups.plan import Job, plan
from pdfexorcist_assets.groups.printed import Heading, printed_headings, printed_values
from pdfexorcist_assets.model.errors import UnreadableError, UsageError
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.places import Group

T = TypeVar("T")

SIMILAR_PERCENT = 75
# An edition that prints two texts mostly means two things, as with North Dakota and South Dakota.
SIMILAR_TOGETHER_PERCENT = 93
MOST_SUGGESTIONS = 3
MOST_SUGGESTED = 500  # values, from the commonest, that are compared with each other


@dataclass
class Gaps:
    """What an index lacks."""

    unread: list[str] = field(default_factory=list)  # names of documents
    obstacles: list[str] = field(default_factory=list)  # why a document or one of its tables cannot be read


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
        raise UsageError(
            f"The group {group.name} has no recipe with a table. `exorcist init FILE` drafts one."
        )
    return recipe


def header_index(group: Group, session: Session | None = None) -> tuple[dict[Heading, list[str]], Gaps]:
    """Each header and unfilled column with its documents: those that hold first, then in the recipe's order.

    With a session, documents that have not been read yet are read.
    """
    recipe, gaps = declaring_recipe(group), Gaps()
    index: dict[Heading, list[str]] = defaultdict(list)
    read = partial(printed_headings, recipe=recipe, session=session)
    for name, (headings, obstacles) in _each(group, read, gaps):
        gaps.obstacles += [f"{name}: {obstacle}" for obstacle in obstacles]
        for heading in headings:
            index[heading].append(name)
    columns = [(table, column) for table, spec in recipe.tables.items() for column in spec.columns]
    ranks = {column: rank for rank, column in enumerate(columns)}
    ordered = sorted(index, key=lambda h: (not h.holds, ranks.get((h.table, h.column), -1), h.state))
    return {heading: index[heading] for heading in ordered}, gaps


def value_index(
    group: Group, table: str, column: str, session: Session | None = None
) -> tuple[list[Spelling], Gaps]:
    """The column's distinct printed values in all documents, held ones too, the commonest first."""
    recipe, gaps = declaring_recipe(group), Gaps()
    counts: Counter[str] = Counter()
    editions: dict[str, int] = defaultdict(int)  # a bit for each document that prints the text
    read = partial(printed_values, recipe=recipe, table=table, column=column, session=session)
    for number, (_, found) in enumerate(_each(group, read, gaps)):
        counts.update(found)
        for text in found:
            editions[text] |= 1 << number
    spec = recipe.tables[table]
    mapping, declared = spec.values.get(column, {}), spec.columns[column]
    canonical, known = dict.fromkeys((*declared.choices, *mapping)), spellings(mapping, declared.choices)
    for null in (*recipe.nulls, *declared.nulls):
        known.setdefault(squeeze(null), "")
    # A spelling that nothing prints is listed too, since it may have been mistyped.
    printed = set(map(squeeze, counts)) if mapping else set()
    unused = (text for texts in mapping.values() for text in texts if squeeze(text) not in printed)
    texts = sorted({*counts, *canonical, *unused}, key=lambda text: (-counts[text], text))
    unmapped = [text for text in texts if squeeze(text) not in known][:MOST_SUGGESTED]
    # A value is more likely a respelling of a commoner one than the other way round. With choices, of one.
    offers = {
        text: _similar(text, [*canonical, *(() if declared.choices else unmapped[:rank])], editions)
        for rank, text in enumerate(unmapped if declared.type == "text" else ())
    }
    index = [
        Spelling(
            text,
            "canonical" if text in canonical else "mapped" if squeeze(text) in known else "unmapped",
            known.get(squeeze(text), text),
            counts[text],
            editions[text].bit_count(),
            offers.get(text, ()),
        )
        for text in texts
    ]
    return index, gaps


def similar_values(text: str, others: Sequence[str]) -> list[str]:
    """The likeliest first. Values whose digits differ, such as Ward 1 and Ward 2, are not alike."""
    close = process.extract(
        text,
        others,
        scorer=fuzz.WRatio,
        processor=utils.default_process,
        score_cutoff=SIMILAR_PERCENT,
        limit=20,
    )
    digits = list(filter(str.isdigit, text))
    return [other for other, _, _ in close if list(filter(str.isdigit, other)) == digits]


def _similar(text: str, others: Sequence[str], editions: Mapping[str, int]) -> tuple[str, ...]:
    def is_likely(other: str) -> bool:
        together = editions[text] & editions[other]
        return not together or fuzz.QRatio(text, other, processor=_letters) >= SIMILAR_TOGETHER_PERCENT

    return tuple(filter(is_likely, similar_values(text, others)))[:MOST_SUGGESTIONS]


def _letters(text: str) -> str:
    return utils.default_process(text).replace(" ", "")


def _each(group: Group, read: Callable[[Job], T | None], gaps: Gaps) -> Iterator[tuple[str, T]]:
    for job in (job for job in plan(group) if job.stands):
        try:
            found = read(job)
        except UnreadableError as error:
            gaps.obstacles.append(str(error))
            continue
        if found is not None:
            yield job.name, found
        elif job.record and job.record.unreadable:
            gaps.obstacles += job.record.reasons[:1]
        else:
            gaps.unread.append(job.name)
