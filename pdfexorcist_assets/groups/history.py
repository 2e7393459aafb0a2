"""Warnings from comparing a document's published rows with those of the editions before it.

They are worked out when they are asked for, so they do not depend on the order in which files arrived.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from pdfexorcist_assets.store.places import Group, slug
from pdfexorcist_assets.store.records import load_records

EDITIONS = 6  # before it, by name, that a document is compared with
ROWS_FACTOR = 2  # beyond the fewest or the most rows that they have
ROWS_SLACK = 5  # a short list may well double
SIZE_FACTOR = 8  # beyond their least or greatest typical amount: a change of unit is tenfold or more
APART_FACTOR = 2  # suffices where their amounts and its own do not overlap at all
FEWEST_VALUES = 5  # that say what a column is like
SAMPLED_ROWS = 5_000  # about as many, spread over the table
MOSTLY, HARDLY = 0.9, 0.1  # shares of a column's values
CATEGORY_REPEATS = 2  # values for each distinct one, at least, in a column of categories


class Magnitudes(NamedTuple):
    """Without their signs, and without zeros."""

    least: float
    typical: float
    greatest: float


@dataclass(frozen=True, slots=True)
class Look:
    """What a column's values are like."""

    example: str
    amounts: Magnitudes | None = None
    digits: float | None = None  # the share of texts that have no letter
    texts: frozenset[str] = frozenset()
    categories: bool = False


@dataclass(frozen=True, slots=True)
class Profile:
    rows: int
    looks: dict[str, Look]


def history_warnings(group: Group, names: Iterable[str] | None = None) -> dict[str, list[str]]:
    """For these documents, by default all. One with nothing to warn of has no entry."""
    published = sorted(
        (name for name, record in load_records(group).items() if record.published), key=_natural
    )
    places = {name: index for index, name in enumerate(published)}
    tables, profile, warnings = sorted(group.published.glob("*/")), cache(_profile), {}
    for name in published if names is None else places.keys() & set(names):
        before = published[max(0, places[name] - EDITIONS) : places[name]]
        found = []
        for table in tables if before else ():
            if own := profile(table / f"{slug(name)}.parquet"):
                earlier = [p for other in before if (p := profile(table / f"{slug(other)}.parquet"))]
                found += [f"{table.name}: {warning}" for warning in _compare(own, earlier)] if earlier else []
        if found:
            warnings[name] = found
    return warnings


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower())


def _compare(own: Profile, earlier: Sequence[Profile]) -> Iterator[str]:
    fewest, most = min(p.rows for p in earlier), max(p.rows for p in earlier)
    if own.rows > ROWS_FACTOR * most + ROWS_SLACK or ROWS_FACTOR * own.rows + ROWS_SLACK < fewest:
        usual = f"{most:,}" if fewest == most else f"from {fewest:,} to {most:,}"
        yield f"it has {own.rows:,} rows, and earlier editions have {usual}"
    for column, look in own.looks.items():
        others = [p.looks[column] for p in earlier if column in p.looks]
        if others and (change := _change(look, others)):
            yield f"the column {column} may have changed its meaning: {change}"


def _change(look: Look, others: Sequence[Look]) -> str:
    examples = f"such as {look.example!r}, where earlier editions have {others[-1].example!r}"
    before = [other.amounts for other in others if other.amounts]
    if look.amounts and before and _is_far(look.amounts, before):
        return f"its typical amount is {look.amounts.typical:,.12g}, and was {before[-1].typical:,.12g}"
    shares = [other.digits for other in others if other.digits is not None]
    if look.digits is None or not shares:
        return ""
    if look.digits >= MOSTLY and max(shares) <= HARDLY or look.digits <= HARDLY and min(shares) >= MOSTLY:
        return f"it holds {'numbers' if look.digits >= MOSTLY else 'words'} {examples}"
    seen = frozenset().union(*(other.texts for other in others))
    # Names that every edition repeats are categories too, though each edition has them once.
    steady = len(others) > 1 and all(len(other.texts) >= MOSTLY * len(seen) for other in others)
    known = steady or look.categories and all(other.categories for other in others)
    if known and len(look.texts) > 1 and len(look.texts & seen) <= HARDLY * len(look.texts):
        return f"it holds other values, {examples}"
    return ""


def _is_far(own: Magnitudes, before: Sequence[Magnitudes]) -> bool:
    least, typical, greatest = zip(*before, strict=True)
    apart = own.greatest < min(least) or own.least > max(greatest)
    factor = APART_FACTOR if apart else SIZE_FACTOR
    return not min(typical) / factor <= own.typical <= max(typical) * factor


def _profile(path: Path) -> Profile | None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(OSError, pa.ArrowInvalid), pq.ParquetFile(path) as file:
        rows, names = file.metadata.num_rows, [n for n in file.schema_arrow.names if not n.startswith("_")]
        # Not the first rows, which in a sorted table may all be of one state or one month.
        step = max(1, rows // SAMPLED_ROWS)
        batches = file.iter_batches(columns=names, use_threads=False)
        sample = [b.take(list(range(0, len(b), step))).to_pydict() for b in batches if len(b)]
        looks = {name: _look([value for part in sample for value in part[name]]) for name in names}
        return Profile(rows, {name: look for name, look in looks.items() if look})
    return None


def _look(column: Sequence[object]) -> Look | None:
    values = [value for value in column if value]
    if len(values) < FEWEST_VALUES or hasattr(values[0], "year"):
        return None
    if not isinstance(values[0], str):
        sizes = [abs(float(str(value))) for value in values]
        # One amount in every row is a field, such as an invoice's total, and says nothing of a unit.
        amounts = Magnitudes(min(sizes), median_low(sizes), max(sizes))
        return Look(str(values[0]), amounts) if amounts.least < amounts.greatest else None
    texts = [str(value).casefold() for value in values]
    digits = sum(not any(map(str.isalpha, text)) for text in texts) / len(texts)
    distinct = frozenset(texts)
    return Look(values[0][:40], None, digits, distinct, len(texts) >= CATEGORY_REPEATS * len(distinct))
