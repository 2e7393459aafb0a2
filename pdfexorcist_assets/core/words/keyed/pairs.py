"""Pair the cells that parsers make by their keys, for the vote."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pdfexorcist_assets.core.words.tally import Electorate, Tally, Texts, count_votes
from pdfexorcist_assets.model.errors import UsageError

Key = tuple[Any, ...]
ParsedCell = Mapping[str, Any]
Normalize = Callable[[str], str | None]

TWICE = "<two values>"  # an engine's ballot when its parser gave one key different values


def vote_values(read: Texts, families: Mapping[str, str], min_agree: int) -> Tally:
    """Spelled exactly. An engine that lacks the key does not split its family; one with two values does."""
    return count_votes(
        dict(sorted(read.items())),
        Electorate({engine: families.get(engine, engine) for engine in read}, max(min_agree, 1)),
        spelling=lambda text: "" if text == TWICE else text or None,
        rank=lambda ballot: len(ballot.engines),
    )


def pair_by_key(
    records: Mapping[str, Iterable[ParsedCell]], key: Sequence[str], normalize: Normalize | None = None
) -> dict[Key, dict[str, ParsedCell]]:
    """Each engine's record for each key, in the order in which the keys first appear."""
    paired: dict[Key, dict[str, ParsedCell]] = {}
    for engine, found in records.items():
        for record in found:
            if lacking := [name for name in (*key, "value") if name not in record]:
                raise UsageError(
                    f"A parsed cell has no {lacking[0]!r}: {dict(record)!r}. Yield it, or change `key`."
                )
            value = None if record["value"] is None else str(record["value"])
            if value and normalize:
                value = normalize(value)
            if value is None or value == "":
                continue
            entry = paired.setdefault(tuple(record[name] for name in key), {})
            clash = engine in entry and entry[engine]["value"] != str(value)
            entry[engine] = {**record, "value": TWICE if clash else str(value)}
    return paired
