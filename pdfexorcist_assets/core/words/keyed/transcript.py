"""Every engine's lines of a document, and the vote on what a parser makes of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pdfexorcist_assets.core.words.keyed.pairs import Normalize, ParsedCell, pair_by_key, vote_values
from pdfexorcist_assets.core.words.tally import OCR_QUORUM, TEXT_QUORUM, Tally
from pdfexorcist_assets.model.lines import PageLines, Parser
from pdfexorcist_assets.model.verdict import Problem


@dataclass(frozen=True)
class Transcript:
    pages: Mapping[str, list[PageLines]]  # by engine, less those on which it failed
    asked: Mapping[int, tuple[str, ...]]  # by page
    scans: frozenset[int]
    families: Mapping[str, str]
    min_agree: int | None = None
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class Parsed:
    record: ParsedCell  # of an engine that read the leading candidate
    by_engine: Mapping[str, ParsedCell]
    vote: Tally


def parse_each(transcript: Transcript, parser: Parser) -> dict[str, list[ParsedCell]]:
    """Each engine's lines are a copy, since a parser may use them up."""
    return {
        engine: list(parser([(number, [list(line) for line in lines]) for number, lines in pages]))
        for engine, pages in transcript.pages.items()
    }


def vote_records(
    transcript: Transcript,
    records: Mapping[str, Sequence[ParsedCell]],
    key: Sequence[str],
    normalize: Normalize | None = None,
) -> Iterator[Parsed]:
    everyone = tuple(dict.fromkeys(engine for engines in transcript.asked.values() for engine in engines))
    answered = {(engine, number) for engine, pages in transcript.pages.items() for number, _ in pages}
    for by_engine in pair_by_key(records, key, normalize).values():
        page = next(iter(by_engine.values())).get("page")
        if page is not None and page in transcript.asked:
            silent = {name: "" if (name, page) in answered else None for name in transcript.asked[page]}
            scanned = page in transcript.scans
        else:
            silent = {name: "" if name in transcript.pages else None for name in everyone}
            scanned = transcript.scans >= set(transcript.asked)
        quorum = transcript.min_agree or (OCR_QUORUM if scanned else TEXT_QUORUM)
        yield parsed(by_engine, silent, transcript.families, quorum)


def parsed(
    by_engine: Mapping[str, ParsedCell],
    silent: Mapping[str, str | None],
    families: Mapping[str, str],
    quorum: int,
) -> Parsed:
    """`silent` is the ballot of each engine that was asked, should it have no record."""
    vote = vote_values(
        {**silent, **{name: record["value"] for name, record in by_engine.items()}}, families, quorum
    )
    records = list(by_engine.values())
    return Parsed(next((r for r in records if r["value"] == vote.text), records[0]), by_engine, vote)
