"""Give a table back the lines that its growth missed, or that a cut of the page took from it."""

from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.geometric.detect.growth import Lanes
from pdfexorcist_assets.core.propose.geometric.detect.rule_stacks import RuleStack, with_enclosed
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import CELL_LEADING_EM, Line, Run, bounds, runs_of, to_lines
from pdfexorcist_assets.model.page import Word

MARGIN_EM = 1.5  # by which a row may be wider than those above it
PITCH_SLACK_RATIO = 1.25  # times the table's widest step between lines
LEVEL_EM = 0.3


def mend(
    drafts: Sequence[Draft],
    free: Sequence[Run],
    words: Sequence[Word],
    ruling: Ruling,
    stacks: Sequence[RuleStack],
) -> list[Draft]:
    """From the top, each draft takes what belongs to it, even if that began a draft of its own."""
    waiting, mended = sorted(drafts, key=lambda draft: draft.box.top), []
    while waiting:
        draft = waiting.pop(0)
        under = [other for other in waiting if other.box.x0 < draft.box.x1 and other.box.x1 > draft.box.x0]
        headless = [run for other in under if not other.header_rows for run in runs_of(other.lines)]
        lines = _in_step(draft, [*free, *headless])
        others = {*free, *(run for other in under for run in runs_of(other.lines))}.difference(runs_of(lines))
        lines = with_enclosed(lines, bool(draft.header_rows), stacks, sorted(others))
        taken = set(runs_of(lines))
        for other in under:
            if not taken.isdisjoint(runs_of(other.lines)):
                waiting.remove(other)
                taken.update(runs_of(other.lines))
        taken.update(_painted_within(taken, free), _enclosed(taken, free))
        if len(taken) > len(runs_of(draft.lines)):
            free = [run for run in free if run not in taken]
            draft = make_draft(to_lines(taken), words, ruling)
        mended.append(draft)
    return mended


def _in_step(draft: Draft, runs: Sequence[Run]) -> list[Line]:
    """The draft's lines, and the rows of figures that follow them at the same pitch."""
    lines = list(draft.lines)
    box = draft.box.padded(MARGIN_EM * lines[-1].size)
    step = PITCH_SLACK_RATIO * max(b.y - a.y for a, b in pairwise(lines))
    below = to_lines(run for run in runs if run.y > lines[-1].bottom and box.x0 < run.middle < box.x1)
    if below and below[0].y - lines[-1].y <= step:
        lanes = Lanes(lines[draft.header_lines :])
        for line in below:
            fits = holds_data(line) and lanes.matched(line) == len(line.runs) > len(lanes.lefts) / 2
            if line.y - lines[-1].y > step or not fits:
                break
            lines.append(line)
    return lines


def _enclosed(own: set[Run], free: Sequence[Run]) -> list[Run]:
    """Runs amid the table's text and level with its lines: a column that a cut of the page left behind."""
    box = bounds(own)
    inside = [run for run in free if run not in own and box.contains(run.middle, run.y)]
    return [run for run in inside if any(abs(run.y - other.y) < LEVEL_EM * run.size for other in own)]


def _painted_within(own: set[Run], free: Sequence[Run]) -> list[Run]:
    """The rest of a cell that sticks out above or below: the file paints it amid that row's other cells."""
    box, found = bounds(own), []
    near = [run for run in free if run not in own and run.order is not None and box.x0 < run.middle < box.x1]
    for step in (1, -1):
        edge = max(own, key=lambda run: step * run.y)
        row = [run.order or 0 for run in own if abs(run.y - edge.y) < 2 * CELL_LEADING_EM * edge.size]
        y = edge.y
        for run in sorted(near, key=lambda run: step * run.y):
            if (
                min(row) < (run.order or 0) < max(row)
                and 0 <= step * (run.y - y) <= CELL_LEADING_EM * run.size
            ):
                found.append(run)
                y = run.y
    return found
