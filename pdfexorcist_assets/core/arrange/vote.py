"""The vote between whole tables: each is audited and compared with its rivals, and the likeliest wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pdfexorcist_assets.core.arrange.agreement import Difference, WordPlaces, compare
from pdfexorcist_assets.core.arrange.audits import audit
from pdfexorcist_assets.core.arrange.audits.likeness import likeness
from pdfexorcist_assets.core.arrange.audits.plainness import plainness
from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection
from pdfexorcist_assets.core.arrange.chance import Estimate, TableEvidence, estimate
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.model.structure import ASPECTS

GEOMETRY, RULES, ORDER, TAGS, MODEL = "geometry", "rules", "order", "tags", "model"
AUDITS = "audits"  # the source of amendments, which says nothing of the tables that it has none for
SOURCES = (GEOMETRY, RULES, ORDER, TAGS, MODEL, AUDITS)
IS_TABLE = 0.5  # the chance below which a proposal is taken for a chart, a form or prose

# By source. None is an abstention; no proposal says that there is no table.
Proposals = Mapping[str, Sequence[Proposal] | None]


@dataclass(eq=False)
class Contender:
    source: str
    proposal: Proposal
    objections: dict[str, tuple[float, Objection]] = field(default_factory=dict)
    evidence: TableEvidence = field(default_factory=TableEvidence)
    stances: list[tuple["Contender", Difference]] = field(default_factory=list)
    estimate: Estimate = field(init=False)

    @cached_property
    def places(self) -> WordPlaces:
        return WordPlaces(self.proposal)

    def overlaps(self, other: "Contender") -> bool:
        return not self.proposal.words.isdisjoint(other.proposal.words)


def kind_of(source: str) -> str:
    """Another extractor has no weights of its own, and counts as the model does."""
    return source if source in SOURCES else MODEL


def candidates(part: PagePart, proposals: Proposals) -> list[Contender]:
    found = [Contender(source, one) for source, listed in proposals.items() for one in listed or ()]
    audited: dict[object, tuple[dict[str, tuple[float, Objection]], dict[str, float]]] = {}
    for candidate in found:
        if (key := (candidate.places.key, candidate.proposal.drawn_spans)) not in audited:
            apart = (other.proposal.words for other in found if not other.overlaps(candidate))
            table = AuditedTable(part, candidate.proposal, frozenset().union(*apart))
            audited[key] = audit(table), likeness(table) | plainness(table)
        candidate.objections, measures = audited[key]
        own = candidate.evidence.own
        own |= measures | {name: weight for name, (weight, _) in candidate.objections.items()}
        for aspect in ASPECTS:
            author = GEOMETRY if aspect in candidate.proposal.abstains else kind_of(candidate.source)
            own[f"{aspect}.by {author}"] = 1.0
        for source in (source for source, listed in proposals.items() if listed is not None):
            _take_vote(candidate, source, found)
    for candidate, chances in zip(found, estimate([c.evidence for c in found]), strict=True):
        candidate.estimate = chances
    return found


def _take_vote(candidate: Contender, source: str, every: Sequence[Contender]) -> None:
    """On each aspect a source speaks through the one of its proposals that is most nearly these words."""
    kind, words, evidence = kind_of(source), candidate.proposal.words, candidate.evidence
    rivals = [other for other in every if other.source == source and other.overlaps(candidate)]
    rivals.sort(key=lambda other: (len(other.proposal.words ^ words), other is not candidate))
    if source == AUDITS:
        rivals = [rival for rival in rivals if rival is not candidate]
    elif any("extent" not in rival.proposal.abstains for rival in rivals):
        evidence.votes[f"table.{kind} sees one"] = None
    else:
        evidence.votes[f"table.{kind} sees none"] = evidence.votes[f"extent.{kind} sees none"] = None
    unasked = list(ASPECTS)
    for rival in rivals:
        if aspects := [aspect for aspect in unasked if aspect not in rival.proposal.abstains]:
            for difference in compare(candidate.places, rival.places, aspects):
                if difference[:2] == ("extent", "more") and _joins(rival, candidate, every):
                    difference = difference._replace(stance="joins")
                aspect, stance, _ = difference
                unasked.remove(aspect)
                evidence.votes[f"{aspect}.{kind} {stance}"] = None if stance == "same" else every.index(rival)
                candidate.stances.append((rival, difference))


def _joins(rival: Contender, candidate: Contender, every: Sequence[Contender]) -> bool:
    """Whether the rival takes in a second table of the candidate's source, that has a header of its own."""
    further = rival.proposal.words - candidate.proposal.words
    return any(
        other.source == candidate.source
        and other.proposal.draft.header_rows
        and candidate.proposal.draft.header_rows
        and not other.overlaps(candidate)
        and 2 * len(further & other.proposal.words) > len(other.proposal.words)
        for other in every
    )


def winners(found: Sequence[Contender], whole: bool) -> list[Contender]:
    """The likeliest first, then the likeliest of those that share no word with it, and so on."""
    chosen: list[Contender] = []
    tables = [candidate for candidate in found if whole or candidate.estimate.table >= IS_TABLE]
    for candidate in sorted(tables, key=lambda c: -c.estimate.standing):
        if not any(candidate.overlaps(other) for other in chosen):
            chosen.append(candidate)
    return chosen
