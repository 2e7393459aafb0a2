"""Give a table back the rows that a cut of the page took from it."""

from collections.abc import Sequence

from pdfexorcist_assets.core.layouts.cells import Draft
from pdfexorcist_assets.core.layouts.draft import make_draft
from pdfexorcist_assets.core.layouts.growth import Lanes
from pdfexorcist_assets.core.layouts.header import holds_data
from pdfexorcist_assets.core.layouts.ruling import Ruling
from pdfexorcist_assets.core.layouts.runs import Run, runs_of, to_lines
from pdfexorcist_assets.model.page import Word

MARGIN_EM = 1.5  # by which a row may be wider than those above it
PITCH_SLACK = 1.25  # times the table's widest step between lines


def mend(drafts: Sequence[Draft], free: Sequence[Run], words: Sequence[Word], ruling: Ruling) -> list[Draft]:
    """Each draft takes the rows of figures that follow it in step, even if they began a draft of their own."""
    waiting, mended = sorted(drafts, key=lambda draft: draft.box.top), []
    while waiting:
        draft = waiting.pop(0)
        lines, body = list(draft.lines), draft.lines[draft.header_lines :]
        box = draft.box.padded(MARGIN_EM * lines[-1].size)
        step = PITCH_SLACK * max(b.y - a.y for a, b in zip(lines, lines[1:], strict=False))
        rests = {run: other for other in waiting if not other.header_rows for run in runs_of(other.lines)}
        below = to_lines(r for r in (*free, *rests) if r.y > lines[-1].bottom and box.x0 < r.middle < box.x1)
        if below and below[0].y - lines[-1].y <= step:
            lanes = Lanes(body)
            for line in below:
                if line.y <= lines[-1].y:
                    continue
                fits = holds_data(line) and lanes.matched(line) == len(line.runs) > len(lanes.lefts) / 2
                if line.y - lines[-1].y > step or not fits:
                    break
                if rest := rests.get(line.runs[0]):
                    waiting.remove(rest)
                lines += rest.lines if rest else [line]
        if len(lines) > len(draft.lines):
            taken = set(runs_of(lines))
            free = [run for run in free if run not in taken]
            draft = make_draft(lines, words, ruling)
        mended.append(draft)
    return mended
