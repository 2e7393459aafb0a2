"""The numerical part of fitting the weights of core/arrange/chance.py."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from pdfexorcist_assets.core.arrange.audits import AUDITS, DECISIVE
from pdfexorcist_assets.core.arrange.audits.plainness import PLAIN
from pdfexorcist_assets.core.arrange.chance import TABLE, TableEvidence, estimate, with_votes
from pdfexorcist_assets.core.arrange.vote import IS_TABLE, ORDER
from pdfexorcist_assets.model.structure import ASPECTS

PULL = 1.0  # towards each weight's prior, in samples
OBJECTION_PRIOR = -1.2  # so that an audit that few samples fail still counts
LEAST_OBJECTION = -0.4  # of an audit, however often the samples that fail it are right
KEPT_SHARE = 0.6  # of the log odds that a proposal which fails an audit is right
PRIOR_SAMPLES = 2
DECISIVE_WEIGHT = -8.0
BACKING_PRIOR = 0.5
UNORDERED_WEIGHT = 0.5
BIAS_PRIOR = 3.0


class Sample(NamedTuple):
    """One proposal. A page is a list of them, into which their votes point."""

    source: str
    evidence: TableEvidence
    words: frozenset[int]
    right: bool
    table: bool
    weight: float


def _least_weights(samples):
    """Of each audit. What it catches, a rival often catches too, and it must count where there is none."""
    failed = Counter()
    for sample in samples:
        for name in sample.evidence.own:
            failed[name, sample.right] += sample.weight * sample.table
    names = (f"{aspect}.{test.__name__}" for aspect, tests in AUDITS.items() for test in tests)
    odds = {
        name: (failed[name, True] + PRIOR_SAMPLES) / (failed[name, False] + PRIOR_SAMPLES) for name in names
    }
    return {name: min(LEAST_OBJECTION, KEPT_SHARE * math.log(own)) for name, own in odds.items()}


def _prior(name, least):
    """The weight without data, and its bounds: an objection never helps, and a backer never harms."""
    aspect, _, measure = name.partition(".")
    if not measure:
        return (0.0 if aspect == TABLE else BIAS_PRIOR), (None, None)
    if measure.endswith((" same", " sees one", PLAIN)):
        return BACKING_PRIOR, (0, None)
    if measure.endswith((" sees none", " joins")):
        return 0.0, (None, 0)
    if measure.startswith("by ") or aspect == TABLE:
        return 0.0, (None, None)
    if measure in (test.__name__ for test in DECISIVE):
        return DECISIVE_WEIGHT, (None, DECISIVE_WEIGHT)
    return min(OBJECTION_PRIOR, least.get(name, 0)), (None, least.get(name, 0))


def _fit(rows, groups, least, earlier=None):
    """From rows of features, label and weight. Weights that were fitted earlier are the priors."""
    features, y, mass = zip(*rows, strict=True)
    names = sorted({*groups, *least, *(earlier or ()), *(name for row in features for name in row)})
    names = [name for name in names if name.partition(".")[0] in groups]
    column = {name: n for n, name in enumerate(names)}
    x = np.zeros((len(features), len(names)))
    x[:, [column[group] for group in groups]] = 1
    for n, row in enumerate(features):
        for name in row.keys() & column.keys():
            x[n, column[name]] = row[name]
    member = np.array([[name.partition(".")[0] == group for group in groups] for name in names], float)
    y, mass = np.array(y, float), np.array(mass)
    priors = np.array([(earlier or {}).get(name, _prior(name, least)[0]) for name in names])

    def loss(w):
        z = x @ (w[:, None] * member)
        log_right = np.minimum(log_expit(z).sum(axis=1), -1e-9)
        wrong = -np.expm1(log_right)
        slope = mass * (y - (1 - y) * (1 - wrong) / wrong)
        gradient = -((x.T @ (slope[:, None] * expit(-z))) * member).sum(axis=1)
        value = -(mass * (y * log_right + (1 - y) * np.log(wrong))).sum()
        return value + PULL * ((w - priors) ** 2).sum() / 2, gradient + PULL * (w - priors)

    best = minimize(
        loss, priors, jac=True, bounds=[_prior(name, least)[1] for name in names], method="L-BFGS-B"
    ).x
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def won(page, weights):
    """The winners of a page, each with its estimate."""
    chosen = []
    pairs = zip(page, estimate([sample.evidence for sample in page], weights), strict=True)
    for sample, chances in sorted(pairs, key=lambda pair: -pair[1].standing):
        if chances.table >= IS_TABLE and all(sample.words.isdisjoint(other.words) for other, _ in chosen):
            chosen.append((sample, chances))
    return chosen


def without_order(page):
    """The page as if it were painted column by column, as real files often are and typeset ones seldom."""
    kept = [n for n, sample in enumerate(page) if sample.source != ORDER]
    return [
        sample._replace(
            evidence=TableEvidence(
                sample.evidence.own,
                {
                    name: rival if rival is None else kept.index(rival)
                    for name, rival in sample.evidence.votes.items()
                    if f".{ORDER} " not in name
                }
                | {f"{aspect}.{ORDER} sees none": None for aspect in (TABLE, "extent")},
            ),
            weight=sample.weight * UNORDERED_WEIGHT,
        )
        for sample in (page[n] for n in kept)
    ]


def fit(pages):
    least = _least_weights(sample for page in pages for sample in page)
    pages = [*pages, *map(without_order, pages)]

    def shared(page, sample):
        """Proposals of the same words count as one."""
        return sample.weight / sum((s.words, s.right) == (sample.words, sample.right) for s in page)

    every = [(sample, shared(page, sample)) for page in pages for sample in page]
    alone = _fit([(s.evidence.own, s.right, mass) for s, mass in every if s.table], ASPECTS, least)
    features = [row for page in pages for row in with_votes([sample.evidence for sample in page], alone)]
    rows = list(zip(features, every, strict=True))
    voted = _fit([(row, s.right, mass) for row, (s, mass) in rows if s.table], ASPECTS, least)
    voted |= _fit([(row, s.table, mass) for row, (s, mass) in rows], (TABLE,), least)
    weights = {"alone": alone, "voted": voted, "won": voted}
    winners = [(e.features, s.right, s.weight) for page in pages for s, e in won(page, weights)]
    return weights | {"won": _fit(winners, ASPECTS, least, voted)}
