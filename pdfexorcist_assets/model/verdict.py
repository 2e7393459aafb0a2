"""What the checks found, and where a document goes."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from pdfexorcist_assets.model.geometry import Box

Outcome = Literal["passed", "failed", "unjudged"]
Route = Literal["publish", "review", "quarantine"]
CheckKind = Literal["totals", "arithmetic", "schema", "expectations", "history"]


class Ref(NamedTuple):
    """A place in a Table, by the indices of its rows and columns."""

    table: str
    row: int
    col: int


@dataclass(frozen=True, slots=True)
class Finding:
    """One application of a check, such as one column's total."""

    outcome: Outcome
    message: str = ""  # empty when it passed
    at: Ref | None = None  # the printed total, or the offending cell
    parts: tuple[Ref, ...] = ()
    suspect: Ref | None = None  # the cell at which the failures cross
    printed: Decimal | None = None
    computed: Decimal | None = None
    tolerance: Decimal | None = None
    signs: tuple[int, ...] = ()  # of the parts, where it is a sum with some subtracted
    approval: str = ""  # who accepted it as the source's own misprint, and why; it then counts as passed


@dataclass(frozen=True, slots=True)
class Check:
    name: str  # in words, such as "male + female = total"
    kind: CheckKind
    table: str
    findings: tuple[Finding, ...]
    blocking: bool = True
    discovered: bool = False

    @property
    def outcome(self) -> Outcome:
        outcomes = {finding.outcome for finding in self.findings if not finding.approval}
        if "failed" in outcomes:
            return "failed"
        return "unjudged" if "unjudged" in outcomes or not self.findings else "passed"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong that belongs to no check: a missing table, a drifted header, an illegible page."""

    kind: str  # a short word for programs, such as "missing_table" or "drift"
    message: str
    blocking: bool = True
    table: str = ""
    page: int | None = None
    box: Box | None = None
    subject: str = ""  # the header, field or value in question
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    route: Route
    confidence: float
    reasons: tuple[str, ...] = ()  # why it is held, in plain words
    tables: tuple[tuple[str, float], ...] = ()  # the confidence of each
    fields: tuple[tuple[str, float], ...] = ()
