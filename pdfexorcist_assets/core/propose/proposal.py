"""What a proposer is given, and what it answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.ruling import WHITE, Ruling
from pdfexorcist_assets.core.propose.runs import Run, is_content, read_runs
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.structure import Aspect


@dataclass(frozen=True)
class PagePart:
    """The words that may form tables, on a page that is turned so that they read upright."""

    page: Page
    ruling: Ruling
    indices: Sequence[int]  # into Page.words
    whole: bool = False  # a person or a recipe has said that they are one table

    @cached_property
    def text(self) -> list[int]:
        """Without leaders and footnote marks, which move no edge."""
        words = self.page.words
        return [
            n
            for n in self.indices
            if words[n].role == "text" and words[n].angle != 180 and is_content(words[n])
        ]

    @cached_property
    def runs(self) -> list[Run]:
        return read_runs(self.page, self.indices, self.ruling)

    def within(self, box: Box) -> "PagePart":
        words = self.page.words
        return replace(self, indices=[n for n in self.indices if box.contains(*words[n].box.centre)])

    def ground(self, run: Run) -> int:
        """The colour behind a run."""
        x, y = run.middle, run.y
        return next((fill.colour for fill in reversed(self.page.fills) if fill.box.contains(x, y)), WHITE)


@dataclass(frozen=True)
class Proposal:
    draft: Draft
    # The aspects that it has no evidence of its own for, and took from the geometry.
    abstains: frozenset[Aspect] = frozenset()
    drawn_spans: bool = False  # rules or tags give the reach of each name in the header
    titles: tuple[str, ...] = ()  # the lines that were cut from its top

    @cached_property
    def words(self) -> frozenset[int]:
        return frozenset(n for cell in self.draft.cells for run in cell.runs for n in run.words)


Proposer = Callable[[PagePart], Iterable[Proposal]]
