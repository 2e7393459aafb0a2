"""The vote on where each cell belongs."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.arrange import methods
from pdfexorcist_assets.core.arrange.vote import MODEL, TAGS
from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.model.layout import SeenTable
from pdfexorcist_assets.model.page import Word

# The tables that each engine sees on the page, or None if it cannot tell.
Sights = Mapping[str, Callable[[], Sequence[SeenTable] | None]]

QUORUM = 2  # methods, for a figure or for any cell that a method opposes


class Placement(NamedTuple):
    methods: tuple[str, ...] = ()
    opposed: tuple[str, ...] = ()

    def plus(self, name: str, answer: bool | None) -> "Placement":
        if answer is None:
            return self
        return (
            Placement((*self.methods, name), self.opposed)
            if answer
            else Placement(self.methods, (*self.opposed, name))
        )

    def settled(self, figure: bool) -> bool:
        needed = QUORUM if figure or self.opposed else 1
        return len(self.methods) >= needed and len(self.methods) > len(self.opposed)


def vote_placement(draft: Draft, words: Sequence[Word], sights: Sights) -> list[tuple[Placement, bool]]:
    """For each cell of the draft, the votes and whether they settle it. Dear evidence comes on doubt."""
    ballots = zip(
        methods.by_rules(draft, words),
        methods.by_gutters(draft, words),
        methods.by_alignment(draft, words),
        strict=True,
    )
    tallies: dict[tuple[bool | None, ...], Placement] = {}
    votes = []
    for cell, ballot in zip(draft.cells, ballots, strict=True):
        if ballot not in tallies:
            tallies[ballot] = (
                Placement().plus("rules", ballot[0]).plus("gutters", ballot[1]).plus("alignment", ballot[2])
            )
        vote = tallies[ballot]
        if vote.opposed or len(vote.methods) < QUORUM:
            vote = vote.plus("types", methods.by_types(draft, cell))
            votes.append((vote, vote.settled(methods.is_figure(cell))))
        else:
            votes.append((vote, True))
    for source in sorted(sights, key=lambda source: source == MODEL):
        # The tags and the model speak only of open cells; an extractor that the user chose, of them all.
        chosen = source not in (TAGS, MODEL)
        if not (chosen or any(not settled for _, settled in votes)) or not (tables := sights[source]()):
            continue
        for n, answer in enumerate(methods.by_sight(draft, words, tables)):
            if chosen or not votes[n][1]:
                vote = votes[n][0].plus(source, answer)
                votes[n] = vote, vote.settled(methods.is_figure(draft.cells[n]))
    return votes
