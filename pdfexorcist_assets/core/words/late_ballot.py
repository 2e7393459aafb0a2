"""One more ballot on a word that has been voted on already."""

from collections.abc import Mapping
from dataclasses import replace

from pdfexorcist_assets.core.words.spelling import comparable
from pdfexorcist_assets.core.words.tally import OCR_QUORUM, TEXT_QUORUM, Electorate, tally
from pdfexorcist_assets.model.page import Ballot, Word


def with_ballot(
    word: Word, engine: str, text: str | None, families: Mapping[str, str], min_agree: int | None
) -> Word:
    """The latecomer can complete the majority for a reading of another engine. It verifies nothing alone.

    `families` has the engines that vote on characters.
    """
    ballots = _joined(word.ballots, engine, text)
    texts = {name: b.text for b in ballots for name in b.engines if name in families}
    quorum = max(min_agree or (OCR_QUORUM if word.from_pixels else TEXT_QUORUM), OCR_QUORUM)
    (leader, *_), carried = tally(texts, Electorate({name: families[name] for name in texts}, quorum))
    if word.agreed or not carried or not leader.text or engine not in leader.engines:
        return replace(word, ballots=ballots)
    if (
        len({ballot.text for ballot in word.ballots if ballot.text}) == 1
        and len(word.ballots) == 1
        and word.from_pixels
    ):
        # Its engines agreed, so what holds it back is not their number.
        return replace(word, ballots=ballots)
    ranked = tuple(sorted(ballots, key=lambda ballot: engine not in ballot.engines))
    # What the ink showed was said of the former leader.
    inked = word.inked if leader.text == word.text or word.inked is False else None
    return replace(word, text=leader.text, ballots=ranked, agreed=True, inked=inked)


def _joined(ballots: tuple[Ballot, ...], engine: str, text: str | None) -> tuple[Ballot, ...]:
    for index, ballot in enumerate(ballots):
        if not ballot.note and (ballot.text and comparable(ballot.text)) == (text and comparable(text)):
            return *ballots[:index], ballot._replace(engines=(*ballot.engines, engine)), *ballots[index + 1 :]
    return *ballots, Ballot(text, (engine,))
