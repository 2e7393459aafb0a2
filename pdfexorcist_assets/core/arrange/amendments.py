"""Rivals that do what the audits ask: take in a line, leave a title out, or end the header sooner."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.arrange.audits import extent
from pdfexorcist_assets.core.arrange.audits.header import end
from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable
from pdfexorcist_assets.core.propose import geometric
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.runs import Run, bounds, runs_of

MOST_STEPS = 4
FEWEST_LINES = 4  # of a table that may lose its first and last
BESIDE_EM = 2.0  # from the table to text that is taken in with its line

LEFT_OUT = (
    end.left_out,
    extent.text_inside,
    extent.names_above,
    extent.name_above,
    extent.name_cut_off,
    extent.underlined_above,
    extent.walled_in,
    extent.row_above,
    extent.row_below,
    extent.line_below,
    extent.next_row_left_out,
    extent.next_column_left_out,
)
TAKEN_IN = (end.title_as_name, extent.note_as_row, extent.sentence_as_row)
TOO_DEEP = (end.heading_as_name, end.heading_with_colon, end.lines_apart, end.row_of_figures_as_names)


def amend(part: PagePart, proposal: Proposal, elsewhere: frozenset[int]) -> Iterator[Proposal]:
    """`elsewhere` has the words of the page's other tables."""
    table = AuditedTable(part, proposal, elsewhere)
    if smaller := _shrunk(table):
        yield smaller
    if any(any(test(table)) for test in TOO_DEEP):
        draft = proposal.draft
        sooner = make_draft(draft.lines, part.page.words, part.ruling, header_lines=draft.header_lines - 1)
        yield Proposal(sooner, frozenset({"extent", "rows", "columns"}), titles=proposal.titles)
    for _ in range(MOST_STEPS):
        if (larger := _grown(table)) is None:
            break
        yield larger
        table = replace(table, proposal=larger)


def _grown(table: AuditedTable) -> Proposal | None:
    named = {run for test in LEFT_OUT for objection in test(table) for run in objection.runs}
    if not (wanted := [run for run in table.free if run in named]):
        return None
    own = runs_of(table.draft.lines)
    box, slack = bounds((*own, *wanted)), BESIDE_EM * table.size
    level = [run for run in table.outside if box.top < run.y < box.bottom]
    added = [run for run in level if run.x1 > box.x0 - slack and run.x0 < box.x1 + slack]
    if any(run.words[0] in table.elsewhere for run in added):
        return None
    return _laid_out(table.part, (*own, *added))


def _shrunk(table: AuditedTable) -> Proposal | None:
    named = {run for test in TAKEN_IN for objection in test(table) for run in objection.runs}
    lines = table.draft.lines
    top, foot = (not named.isdisjoint(line.runs) for line in (lines[0], lines[-1]))
    if not (top or foot) or len(lines) < FEWEST_LINES:
        return None
    kept = _laid_out(table.part, runs_of(lines[top : len(lines) - foot]))
    return kept and replace(kept, titles=table.proposal.titles + (lines[0].text,) * top)


def _laid_out(part: PagePart, runs: Sequence[Run]) -> Proposal | None:
    inside = replace(part, indices=sorted(n for run in runs for n in run.words), whole=True)
    found = (p for p in geometric.propose(inside) if p.draft.body)
    return next((replace(p, abstains=frozenset({"header", "rows", "columns"})) for p in found), None)
