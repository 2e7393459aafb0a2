"""The vote on readings that pair by key, and the columns that report a vote."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from pdfexorcist_assets.core.words.keyed.pairs import ParsedCell, pair_by_key
from pdfexorcist_assets.core.words.keyed.transcript import Parsed, parsed
from pdfexorcist_assets.core.words.tally import TEXT_QUORUM, Tally
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.export.review_list import ballot_text
from pdfexorcist_assets.model.errors import UsageError

DEFAULT_KEY = ("page", "row", "col")
VOTE_COLUMNS = ("value", "status", "n_agree", "votes", "sources", "dissent", "evidence")
AGREED, DISPUTED = ("verified", "characters"), ("unresolved", "")  # status and evidence


def vote(
    readings: pd.DataFrame,
    key: Sequence[str] | None = None,
    min_agree: int = TEXT_QUORUM,
    methods: Iterable[str] | None = None,
    families: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """One row per key, from a row per `method` and key. A tie is unresolved.

    The key defaults to page, row and col, or, where those are absent, to all the other columns. `methods`
    names the engines that were asked, in case one read nothing at all.
    """
    if key is None:
        others = [name for name in readings if name not in ("method", "value", "box")]
        key = DEFAULT_KEY if set(DEFAULT_KEY) <= set(others) else others
    key = key_columns(key)
    if lacking := [name for name in ("method", "value", *key) if name not in readings]:
        raise UsageError(f"The readings have no column {lacking[0]!r}.")
    records: dict[str, list[ParsedCell]] = {method: [] for method in methods or ()}
    for record in readings.astype(object).where(readings.notna(), None).to_dict("records"):
        records.setdefault(record.pop("method"), []).append(record)
    silent, kin = dict.fromkeys(records, ""), known_families(families)
    return parsed_frame(
        (parsed(cell, silent, kin, min_agree) for cell in pair_by_key(records, key).values()), key
    )


def key_columns(key: str | Sequence[str]) -> tuple[str, ...]:
    return (key,) if isinstance(key, str) else tuple(key)


def known_families(families: Mapping[str, str] | None) -> dict[str, str]:
    return {name: engine.family for name, engine in registry.all_engines().items()} | dict(families or {})


def parsed_frame(cells: Iterable[Parsed], key: Sequence[str]) -> pd.DataFrame:
    rows = [
        {**cell.record, **vote_columns(cell.vote, *(AGREED if cell.vote.agreed else DISPUTED))}
        for cell in cells
    ]
    return frame(rows, (*key, *(name for row in rows for name in row), *VOTE_COLUMNS))


def vote_columns(result: Tally, status: str, evidence: str) -> dict[str, Any]:
    cast = [ballot for ballot in result.ballots if ballot.text]
    backed = (
        result.text if any(ballot.text == result.text for ballot in cast) else cast[0].text if cast else ""
    )
    others = [(e, ballot.text) for ballot in result.ballots if ballot.text != backed for e in ballot.engines]
    return {
        "value": "" if status == "unresolved" else result.text,
        "status": status,
        "n_agree": result.support,
        "votes": " | ".join(f"{ballot.text}×{len(ballot.engines)}" for ballot in cast),
        "sources": "|".join(sorted(e for ballot in cast if ballot.text == backed for e in ballot.engines)),
        "dissent": "|".join(f"{engine}={ballot_text(text)}" for engine, text in sorted(others)),
        "evidence": evidence,
    }


def frame(rows: Sequence[Mapping[str, Any]], columns: Iterable[str]) -> pd.DataFrame:
    """Has its columns even with no rows."""
    return pd.DataFrame(list(rows), columns=list(dict.fromkeys(columns)))
