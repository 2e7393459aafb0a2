"""The vote among engines whose readings are already paired."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.page import Ballot

Key = tuple[Any, ...]
ParsedCell = Mapping[str, Any]
Normalize = Callable[[str], str | None]

TWICE = "<two values>"  # an engine's ballot when its parser gave one key different values


@dataclass(frozen=True)
class Tally:
    text: str  # the leading candidate
    agreed: bool
    support: int  # families that read it
    ballots: tuple[Ballot, ...]  # the leading one first


def tally(read: Mapping[str, str | None], families: Mapping[str, str], min_agree: int) -> Tally:
    """`read` has every engine that was asked: "" where it read nothing and None where it failed.

    A value needs `min_agree` families and a strict majority of those asked. A family whose engines differ
    backs nothing.
    """
    by_text: dict[str | None, list[str]] = {}
    by_family: dict[str, set[str]] = {}
    for engine, text in sorted(read.items()):
        by_text.setdefault(text, []).append(engine)
        by_family.setdefault(families.get(engine, engine), set()).update([text] if text else [])
    support = {text: sum(texts == {text} for texts in by_family.values()) for text in by_text if text}
    support.pop(TWICE, None)
    leader = max(support, key=lambda text: (support[text], len(by_text[text])), default="")
    backing = support.get(leader, 0)
    order = sorted(by_text, key=lambda text: (text != leader, -len(by_text[text])))
    agreed = backing >= min_agree and 2 * backing > len(by_family)
    return Tally(leader, agreed, backing, tuple(Ballot(text, tuple(by_text[text])) for text in order))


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
