"""The proposer that rests on white space, alignment and rules together."""

from pdfexorcist_assets.core.propose import panels
from pdfexorcist_assets.core.propose.geometric.detect.regions import find_drafts
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.runs import to_lines


def propose(part: PagePart) -> list[Proposal]:
    if part.whole:
        return [whole] if (whole := _laid_out(part)) else []
    drafts = find_drafts(part.page, part.runs, part.ruling)
    return [panel for draft in drafts for panel in panels.split(part, Proposal(draft), _laid_out)]


def _laid_out(part: PagePart) -> Proposal | None:
    return Proposal(make_draft(to_lines(part.runs), part.page.words, part.ruling)) if part.runs else None
