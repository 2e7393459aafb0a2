"""The vote on characters, whether they were read from a text layer, from pixels or by a parser.

A family backs what all of its working engines read, and abstains if they differ. A blank is a ballot.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pdfexorcist_assets.core.words.spelling import comparable
from pdfexorcist_assets.model.page import Ballot

TEXT_QUORUM = 3  # families
OCR_QUORUM = 2


@dataclass(frozen=True, slots=True)
class Electorate:
    families: Mapping[str, str]  # of every engine asked, whether or not it answered
    min_agree: int | None = None

    @property
    def quorum(self) -> int:
        return max(self.min_agree or TEXT_QUORUM, len(set(self.families.values())) // 2 + 1)


class Tally(NamedTuple):
    text: str  # the leading candidate; blank only if nobody read anything
    agreed: bool
    support: int  # families that read it
    ballots: tuple[Ballot, ...]  # the candidates by rank, and then the blanks and the failures


Texts = Mapping[str, str | None]  # by engine: "" where it read nothing, and None where it failed
Spelling = Callable[[str], str | None]  # what a reading counts as


def count_votes(
    texts: Texts, electorate: Electorate, spelling: Spelling = str, rank: Callable[[Ballot], Any] = bool
) -> Tally:
    """Of candidates with equal support the one of highest `rank` leads, and then the first."""
    backers: dict[str | None, list[str]] = {}
    for engine, text in texts.items():
        backers.setdefault(text and (spelling(text) or text), []).append(engine)
    votes = _votes(texts, electorate, spelling)
    cast = {key: Ballot(texts[engines[0]], tuple(engines)) for key, engines in backers.items()}
    candidates = [key for key, ballot in cast.items() if ballot.text and spelling(ballot.text)]
    candidates.sort(key=lambda key: (votes[key], rank(cast[key])), reverse=True)
    others = sorted((key for key in cast if key not in candidates), key=lambda key: (not key, key is None))
    ballots = tuple(cast[key] for key in (*candidates, *others))
    if not candidates:
        return Tally("", False, 0, ballots)
    support = votes[candidates[0]]
    return Tally(ballots[0].text or "", support >= electorate.quorum, support, ballots)


def tally(texts: Texts, electorate: Electorate) -> tuple[tuple[Ballot, ...], bool]:
    """A text layer's ballots, with the leading one first, and whether that one has the quorum.

    Here a blank can win. So can a split about letter case alone: fonts give small capitals either case at
    random, and some engines follow the font, and others the text that the file supplies.
    """
    _, agreed, _, ballots = count_votes(texts, electorate, comparable)
    if not agreed:
        votes: Counter[str] = Counter()
        for text, count in _votes(texts, electorate, comparable).items():
            votes[(text or "").casefold()] += count
        for ballot in sorted(ballots, key=lambda ballot: _oddness(ballot.text or "")):
            if ballot.text is not None and votes[comparable(ballot.text).casefold()] >= electorate.quorum:
                return (ballot, *(other for other in ballots if other != ballot)), True
    return ballots, agreed


def _votes(texts: Texts, electorate: Electorate, spelling: Spelling) -> Counter[str | None]:
    said: dict[str, set[str]] = {}
    for engine, family in electorate.families.items():
        if (text := texts[engine]) is not None and (counted := spelling(text)) is not None:
            said.setdefault(family, set()).add(counted)
    return Counter(min(own) for own in said.values() if len(own) == 1)


def _oddness(text: str) -> tuple[bool, int]:
    return not text.istitle(), sum(map(str.islower, text))
