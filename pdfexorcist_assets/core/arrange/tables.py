"""From a page to its layouts, whichever way its text reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.arrange.placement import Arbiter, vote_placement
from pdfexorcist_assets.core.arrange.slots import to_layout
from pdfexorcist_assets.core.propose.captions import find_caption, find_notes
from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.geometric.detect.regions import find_drafts
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.ruling import Ruling, Segment, read_ruling
from pdfexorcist_assets.core.propose.runs import Run, read_runs, to_lines
from pdfexorcist_assets.core.propose.turning import turn_back, turn_box, turn_page
from pdfexorcist_assets.model.layout import Layout, Region
from pdfexorcist_assets.model.page import Page

FEWEST_WORDS = 4
FEWEST_SIDEWAYS_WORDS = 8  # where most of the page reads another way


def detect(page: Page, arbiter: Arbiter | None = None) -> tuple[Layout, ...]:
    """Every table on the page, in reading order. `arbiter` is asked only about cells in doubt."""
    layouts: list[Layout] = []
    free = set(range(len(page.words)))
    for turn, (angle, _) in enumerate(Counter(word.angle for word in page.words).most_common()):
        count = sum(page.words[n].angle == angle for n in free)
        if count < (FEWEST_SIDEWAYS_WORDS if turn else FEWEST_WORDS):
            continue
        turned = turn_page(page, angle)
        ruling = read_ruling(turned)
        # Text that reads another way can only be a header, and the page's main text is none.
        indices = [n for n in sorted(free) if not turn or not turned.words[n].angle]
        drafts, rest = find_drafts(turned, read_runs(turned, indices, ruling), ruling)
        for draft in _in_reading_order(drafts):
            layout = _vote(draft, turned, rest, None if angle else arbiter)
            free.difference_update(n for slot in layout.slots for n in slot.words)
            layouts.append(turn_back(layout, angle, turned))
    return tuple(
        replace(layout, unclaimed=tuple(n for n in layout.unclaimed if n in free)) for layout in layouts
    )


def arrange(page: Page, region: Region, arbiter: Arbiter | None = None) -> Layout | None:
    """The words of a region as one table, however few. None if it has no text."""
    inside = [n for n, word in enumerate(page.words) if region.box.contains(*word.box.centre)]
    if not inside:
        return None
    angle = 0 if region.dividers else Counter(page.words[n].angle for n in inside).most_common(1)[0][0]
    turned, box = turn_page(page, angle), turn_box(region.box, angle, page)
    ruling = read_ruling(turned)
    dividers = sorted({x for x in region.dividers if box.x0 < x < box.x1})
    if dividers:
        ruling = Ruling(ruling.across, tuple(Segment(x, box.top, box.bottom) for x in dividers))
    runs = read_runs(turned, inside, ruling)
    if not runs:
        return None
    draft = make_draft(to_lines(runs), turned.words, ruling, dividers)
    outside = read_runs(turned, sorted(set(range(len(page.words))).difference(inside)), ruling)
    layout = _vote(draft, turned, outside, None if angle else arbiter)
    layout = replace(layout, unclaimed=tuple(sorted(set(layout.unclaimed).intersection(inside))))
    return turn_back(layout, angle, turned)


def _vote(draft: Draft, page: Page, free: Sequence[Run], arbiter: Arbiter | None) -> Layout:
    size = draft.lines[-1].size
    votes = vote_placement(draft, page.words, arbiter)
    caption, notes = find_caption(free, draft.box, size), find_notes(free, draft.box, size)
    return to_layout(draft, page.words, votes, caption, notes)


def _in_reading_order(drafts: Sequence[Draft]) -> list[Draft]:
    """From the top; tables that stand side by side, from the left."""
    shelves: list[list[Draft]] = []
    for draft in sorted(drafts, key=lambda draft: draft.box.top):
        if shelves and draft.box.top < shelves[-1][0].box.centre[1]:
            shelves[-1].append(draft)
        else:
            shelves.append([draft])
    return [draft for shelf in shelves for draft in sorted(shelf, key=lambda draft: draft.box.x0)]
