"""The types that a table's columns have in its files, and where DuckDB would not unite them exactly."""

import fnmatch
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pdfexorcist_assets.store import codec

DIGITS = 38  # of DuckDB's widest decimal
BIGINT_DIGITS = 19

# DuckDB refuses a pattern that matches no file, so a view whose rows are all gone keeps this one, which has
# columns and no rows. It matches the views' pattern, and nobody else's `*.parquet`.
NO_ROWS = "_empty-parquet"
# That file, or one whose name ends in a digest: not macOS's ._ companions, nor a sync tool's copies.
OWN_FILES = "[!.]*" + "".join(f"[0-9a-f{letter}]" for letter in "empty") + "?parquet"


class StoredType(NamedTuple):
    column: str
    kind: str  # "number", "date", "bool" or "text"
    whole: int = 0  # digits before the point that the type has room for
    places: int = 0
    used: int = 0  # of those, by its largest value


def own_files(folder: Path) -> Iterator[str]:
    with os.scandir(folder) as entries:
        yield from (entry.name for entry in entries if fnmatch.fnmatchcase(entry.name, OWN_FILES))


def stored_types(folder: Path) -> dict[StoredType, str]:
    """Each with the last file that has it."""
    return {found: name for name in sorted(own_files(folder)) for found in _types(folder / name)}


def remembered_types(folder: Path, memory: Path, changed: Collection[str]) -> Collection[StoredType]:
    """Asked at every publication, so it opens only the `changed` files, unless a type may have gone."""
    before = dict(codec.load(memory, list[tuple[StoredType, str]]) or ())
    fresh = {found: name for name in changed for found in _types(folder / name)}
    if not before or any(name in changed and found not in fresh for found, name in before.items()):
        types = stored_types(folder)
    else:
        types = before | {f: name for f, name in fresh.items() if f not in before or before[f] in changed}
    if types != before:
        codec.save(memory, list(types.items()))
    return types


def conflicts(types: Iterable[StoredType]) -> dict[str, str]:
    """The columns that must be read as text, each with the SQL type that holds all of its values."""
    columns = defaultdict(list)
    for found in types:
        columns[found.column].append(found)
    common = {}
    for name, own in sorted(columns.items()):
        kinds, places = {found.kind for found in own}, max(found.places for found in own)
        if len(kinds - {"text"}) > 1:
            common[name] = "VARCHAR"
        elif max(found.whole for found in own) + places > DIGITS:  # DuckDB would round
            fits = kinds == {"number"} and max(found.used for found in own) + places <= DIGITS
            common[name] = f"DECIMAL({DIGITS}, {places})" if fits else "VARCHAR"
    return common


def _types(path: Path) -> list[StoredType]:
    """None of a file that is gone or damaged."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = []
    with suppress(OSError, pa.ArrowException):
        metadata = pq.read_metadata(path)
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        for col, field in enumerate(metadata.schema.to_arrow_schema()):
            name, kind = field.name.lower(), field.type
            if pa.types.is_decimal(kind) or pa.types.is_integer(kind):
                places = getattr(kind, "scale", 0)
                whole = getattr(kind, "precision", BIGINT_DIGITS) - places
                ranges = filter(None, (group.column(col).statistics for group in groups))
                ends = (end for seen in ranges if seen.has_min_max for end in (seen.min, seen.max))
                used = max((Decimal(end).adjusted() + 1 for end in ends if end), default=0)
                types.append(StoredType(name, "number", whole, places, max(used, 0)))
            else:
                other = "date" if pa.types.is_date(kind) else "bool" if pa.types.is_boolean(kind) else "text"
                types.append(StoredType(name, other))
    return types
