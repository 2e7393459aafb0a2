"""The chance that a table is right, from its audits and votes, by weights that a benchmark fits.

Each aspect has a logistic chance, and the table has their product. That is done three times: from the
audits alone, which says how much a proposal's dissent is worth; with the votes, which ranks the
proposals; and with the standing of the best rival, by weights that are fitted to winners only.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pdfexorcist_assets.model.structure import ASPECTS

WEIGHTS = Path(__file__).with_name("weights.json")
TABLE = "table"  # in place of an aspect: whether it is a table at all
UNTIDY_DECADES = 2  # of the chance from the audits alone, below which nothing is tidy

# Each is named `aspect.measure`. In weights, the bare aspect names its bias.
Features = Mapping[str, float]


@dataclass(slots=True)
class TableEvidence:
    own: dict[str, float] = field(default_factory=dict)
    votes: dict[str, int | None] = field(default_factory=dict)  # each dissent with the rival that it is from


class Estimate(NamedTuple):
    table: float
    standing: float  # among its rivals
    chance: float  # of being right, if it wins
    features: Features

    @property
    def without_header(self) -> float:
        return self.chance / max(chances(self.features, weights()["won"])["header"], 1e-9)


@cache
def weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text("utf-8"))["weights"]


def chances(features: Features, known: Features) -> dict[str, float]:
    sums = {aspect: known.get(aspect, 0.0) for aspect in (*ASPECTS, TABLE)}
    for name, value in features.items():
        sums[name.partition(".")[0]] += known.get(name, 0.0) * value
    return {aspect: (1 + math.tanh(total / 2)) / 2 for aspect, total in sums.items()}


def chance_right(features: Features, known: Features) -> float:
    by_aspect = chances(features, known)
    return math.prod(by_aspect[aspect] for aspect in ASPECTS)


def with_votes(every: Sequence[TableEvidence], alone: Features) -> list[Features]:
    strengths = [chance_right(evidence.own, alone) for evidence in every]
    return [
        evidence.own
        | {name: 1.0 if rival is None else strengths[rival] for name, rival in evidence.votes.items()}
        | {f"{TABLE}.tidy": max(1 + math.log10(max(strength, 1e-9)) / UNTIDY_DECADES, 0.0)}
        for evidence, strength in zip(every, strengths, strict=True)
    ]


def with_rivals(every: Sequence[TableEvidence], voted: Sequence[Features], known: Features) -> list[Features]:
    standings = [chance_right(features, known) for features in voted]
    found: list[Features] = []
    for evidence, features, own in zip(every, voted, standings, strict=True):
        shares: dict[str, float] = {}
        for name, rival in evidence.votes.items():
            if rival is not None and not name.endswith(" joins"):
                key = f"{name.partition('.')[0]}.rival"
                shares[key] = max(shares.get(key, 0.0), min(standings[rival] / max(own, 1e-9), 1.0))
        found.append({**features, **shares})
    return found


def estimate(every: Sequence[TableEvidence], known: Mapping[str, Features] | None = None) -> list[Estimate]:
    """For all the proposals of one page."""
    known = known or weights()
    voted = with_votes(every, known["alone"])
    return [
        Estimate(
            chances(features, known["voted"])[TABLE],
            chance_right(features, known["voted"]),
            chance_right(features, known["won"]),
            features,
        )
        for features in with_rivals(every, voted, known["voted"])
    ]
