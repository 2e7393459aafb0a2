"""Tables between horizontal rules of one length. The rules show the extent, and the header or the rows."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pdfexorcist_assets.core.propose import panels
from pdfexorcist_assets.core.propose.assembly import assemble_plain, close_up
from pdfexorcist_assets.core.propose.draft import Draft, DraftCell
from pdfexorcist_assets.core.propose.geometric.detect.rule_stacks import Band, find_stacks
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.geometric.rows import opens_with_heading
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.runs import Line, Run, runs_of, to_lines

FEWEST_ROW_BANDS = 4  # for the rules to be those of the rows
MOST_HEADER_LINES = 8
MOST_HEADING_WORDS = 12
BLANK_ROW_PT = 20.0
MOST_LEVEL_LINES = 3  # of a further band of the header


def banded_tables(part: PagePart) -> Iterator[Proposal]:
    taken: set[Run] = set()
    for stack in reversed(find_stacks(part.ruling)):
        for bands in _stretches(stack.bands(part.runs), (stack.x0 + stack.x1) / 2):
            runs = [run for band in bands for run in runs_of(band.lines)]
            if taken.isdisjoint(runs):
                taken.update(runs)
                inside = replace(part, indices=[n for run in runs for n in run.words])
                if proposal := _proposal(inside, bands):
                    yield from map(_claims, panels.split(inside, proposal, partial(_proposal, bands=bands)))


def _claims(proposal: Proposal) -> Proposal:
    """Stripes often begin under the header, and then say nothing of it or of where the table starts."""
    if proposal.draft.header_rows:
        return proposal
    return replace(proposal, abstains=proposal.abstains | {"extent", "header"})


def _stretches(bands: Sequence[Band], middle: float) -> Iterator[list[Band]]:
    found: list[Band] = []
    for band in (*bands, Band(0, 0, [])):
        heading = band.snug and sum(len(run.words) for run in runs_of(band.lines)) <= MOST_HEADING_WORDS
        if not band.lines and band.bottom > band.top and found and band.bottom - band.top < BLANK_ROW_PT:
            continue
        if band.tabular or heading and (found or band.lines[0].runs[0].x0 > middle):
            found.append(band)
            continue
        while found and not found[-1].tabular:
            found.pop()
        if len(found) > 1:
            yield found
        found = []


def _proposal(part: PagePart, bands: Sequence[Band]) -> Proposal | None:
    lines = to_lines(part.runs)
    if len(lines) < 2:
        return None
    floors = [band.bottom for band in bands]
    held: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        held[bisect_left(floors, line.y)].append(line)
    groups = list(held.values())
    stacked = [sum(map(holds_data, group)) > 1 for group in groups]
    if len(groups) >= FEWEST_ROW_BANDS and not any(stacked):
        columned = make_draft(lines, part.page.words, part.ruling)
        stub_end = columned.columns.rights[0]
        floors += (group[0].bottom for group in groups[1:] if opens_with_heading(group, stub_end))
        draft = _by_bands(part, columned, sorted(floors))
        return Proposal(draft, frozenset({"columns"})) if draft else None
    if len(groups) < 2 or stacked[0] or len(groups[0]) > MOST_HEADER_LINES:
        return Proposal(
            make_draft(lines, part.page.words, part.ruling), frozenset({"header", "rows", "columns"})
        )
    named = len(groups[0])
    for group in groups[1:-1]:
        if (
            len(group) > MOST_LEVEL_LINES
            or any(map(holds_data, group))
            or max(len(line.runs) for line in group) < 2
        ):
            break
        named += len(group)
    draft = make_draft(lines, part.page.words, part.ruling, header_lines=named)
    return Proposal(draft, frozenset({"rows", "columns"}))


def _by_bands(part: PagePart, columned: Draft, floors: Sequence[float]) -> Draft | None:
    """Each band is a row. The columns are those of the geometry."""
    cells: dict[tuple[int, int], DraftCell] = {}
    for cell in columned.cells:
        for run in cell.runs:
            place = bisect_left(floors, run.y), cell.col
            cells.setdefault(place, DraftCell(*place, [])).runs.append(run)
    listed = list(cells.values())
    return assemble_plain(part, listed, close_up(listed, columned.columns.dividers))
