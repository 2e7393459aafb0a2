"""The vote on one word's characters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pdfexorcist_assets.core.words.spelling import comparable
from pdfexorcist_assets.model.page import Ballot

TEXT_QUORUM = 3


@dataclass(frozen=True, slots=True)
class Electorate:
    families: Mapping[str, str]  # of every engine asked, whether or not it answered
    min_agree: int | None = None

    @property
    def quorum(self) -> int:
        return max(self.min_agree or TEXT_QUORUM, len(set(self.families.values())) // 2 + 1)


def tally(texts: Mapping[str, str | None], electorate: Electorate) -> tuple[tuple[Ballot, ...], bool]:
    """The ballots, with the leading candidate first, and whether that one has the quorum."""
    backers: dict[str | None, list[str]] = {}
    for engine, text in texts.items():
        backers.setdefault(text and comparable(text), []).append(engine)
    votes: Counter[str | None] = Counter()
    for family in set(electorate.families.values()):
        members = [texts[name] for name, own in electorate.families.items() if own == family]
        said = Counter(comparable(text) for text in members if text is not None)
        votes.update(text for text, count in said.items() if 2 * count > said.total())
    quorum = electorate.quorum
    # Short of a quorum, a text leads before a blank: someone must look at it.
    ranked = sorted(backers, key=lambda text: (votes[text] < quorum, not text, text is None, -votes[text]))
    ballots = tuple(Ballot(texts[backers[text][0]], tuple(backers[text])) for text in ranked)
    if votes[ranked[0]] < quorum and (cased := _usual_case(ballots, votes, quorum)):
        return (cased, *(ballot for ballot in ballots if ballot != cased)), True
    return ballots, votes[ranked[0]] >= quorum


def _usual_case(ballots: Sequence[Ballot], votes: Counter[str | None], quorum: int) -> Ballot | None:
    """Settles a split that is about letter case alone.

    Fonts give small capitals either case at random. Some engines follow the font, and others the text that
    the file supplies for such a run.
    """
    for ballot in sorted(ballots, key=lambda ballot: _oddness(ballot.text or "")):
        if text := ballot.text:
            folded = comparable(text).casefold()
            if sum(count for other, count in votes.items() if other and other.casefold() == folded) >= quorum:
                return ballot
    return None


def _oddness(text: str) -> tuple[bool, int]:
    return not text.istitle(), sum(map(str.islower, text))
