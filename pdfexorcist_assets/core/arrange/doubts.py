"""What is in doubt about a winning table, in words."""

from collections.abc import Mapping

from pdfexorcist_assets.core.arrange.agreement import Difference
from pdfexorcist_assets.core.arrange.audits.subject import quote
from pdfexorcist_assets.core.arrange.chance import chances, weights
from pdfexorcist_assets.core.arrange.vote import Contender, kind_of
from pdfexorcist_assets.core.propose.runs import bounds
from pdfexorcist_assets.model.structure import ASPECTS, SURE, UNCONFIRMED, AspectVote, Doubt, Structure

MOST_DOUBTS = 2  # of one aspect
GRAVE_SHARE = 0.5  # of the gravest objection or the greatest risk, which another needs to be named too

_DISSENT = {
    ("extent", "more"): "{} may be a part of it",
    ("extent", "joins"): "it may be one table with that of {}",
    ("extent", "fewer"): "{} may be no part of it",
    ("header", "more"): "{} may be header, not data",
    ("header", "fewer"): "{} may be data, not header",
    ("header", "other"): "{} may name other columns",
    ("rows", "more"): "{} may start a row of its own",
    ("rows", "fewer"): "{} may belong to the row above",
    ("rows", "other"): "{} may belong to another row",
    ("columns", "more"): "{} may be in a column of its own",
    ("columns", "fewer"): "{} may belong to the column beside it",
    ("columns", "other"): "{} may belong to another column",
}


def structure_of(winner: Contender) -> Structure:
    by_aspect = chances(winner.estimate.features, weights()["won"])
    votes = tuple(
        AspectVote(
            aspect,
            tuple(rival.source for rival, d in winner.stances if d.aspect == aspect and d.stance == "same"),
            tuple(rival.source for rival, d in winner.stances if d.aspect == aspect and d.stance != "same"),
            round(by_aspect[aspect], 4),
        )
        for aspect in ASPECTS
    )
    chance = round(winner.estimate.chance, 3)
    return Structure(chance, votes, () if chance >= SURE else _doubts(winner, by_aspect))


def _doubts(winner: Contender, by_aspect: Mapping[str, float]) -> tuple[Doubt, ...]:
    """Of each aspect that is much of the risk, the gravest objections."""
    known, features = weights()["won"], winner.estimate.features
    found: dict[str, Doubt] = {}
    for aspect in ASPECTS:
        for name, (_, objection) in winner.objections.items():
            if name.startswith(aspect):
                found[name] = Doubt(
                    aspect, objection.message, bounds(objection.runs) if objection.runs else None
                )
    for rival, difference in winner.stances:
        if difference.word is not None:
            name = f"{difference.aspect}.{kind_of(rival.source)} {difference.stance}"
            found[name] = _dissent(rival, winner, difference, difference.word)
    gravity = {name: -known.get(name, 0) * features[name] for name in found}
    risks = {aspect: 1 - by_aspect[aspect] for aspect in ASPECTS}
    doubts = []
    for aspect in sorted(ASPECTS, key=lambda aspect: -risks[aspect]):
        if risks[aspect] >= min(GRAVE_SHARE * max(risks.values()), 1 - SURE):
            own = sorted(
                (n for n in found if found[n].aspect == aspect and gravity[n] > 0), key=lambda n: -gravity[n]
            )
            grave = [
                found[name] for name in own[:MOST_DOUBTS] if gravity[name] >= GRAVE_SHARE * gravity[own[0]]
            ]
            doubts += grave or [Doubt(aspect, UNCONFIRMED[aspect])]
    return tuple(dict.fromkeys(doubts))


def _dissent(rival: Contender, winner: Contender, difference: Difference, index: int) -> Doubt:
    cell = winner.places.cells.get(index) or rival.places.cells[index]
    run = next(run for run in cell.runs if index in run.words)
    message = _DISSENT[difference.aspect, difference.stance].format(quote(run.text))
    return Doubt(difference.aspect, message, bounds((run,)))
