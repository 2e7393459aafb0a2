"""The evidence for a table as a whole: where it starts and ends, its header, its rows and its columns."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pdfexorcist_assets.model.geometry import Box

Aspect = Literal["extent", "header", "rows", "columns"]
ASPECTS: tuple[Aspect, ...] = ("extent", "header", "rows", "columns")
SURE = 0.92  # the chance of being right, below which a table is in doubt
DECLARED_ROWS = 0.6  # and of its rows alone, where a recipe declares its columns and their types
# The doubt where no audit and no proposer objects.
UNCONFIRMED = {
    "extent": "too little shows where it starts and ends",
    "header": "too little shows where its header ends",
    "rows": "too little shows where its rows start",
    "columns": "too little shows where its columns start",
}


class AspectVote(NamedTuple):
    """The proposers that agree with the table on one aspect, and those that do not."""

    aspect: Aspect
    backers: tuple[str, ...]
    opponents: tuple[str, ...]
    chance: float  # that the table is right in this


class Doubt(NamedTuple):
    aspect: Aspect
    message: str  # such as "row 1 may be data, not header"
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Structure:
    chance: float = 1.0  # that the whole table is right
    votes: tuple[AspectVote, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # the gravest first; any of them holds the document
    confirmed: bool = False  # a person has repaired or accepted it, which ends the doubts
    fixed_header: bool = False  # a person said where the header ends, so no later stage may move it
