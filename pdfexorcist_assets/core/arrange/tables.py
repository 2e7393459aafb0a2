"""From a page to its layouts, whichever way its text reads."""

import logging
import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from pdfexorcist_assets.core.arrange.agreement import compare
from pdfexorcist_assets.core.arrange.amendments import amend
from pdfexorcist_assets.core.arrange.doubts import structure_of
from pdfexorcist_assets.core.arrange.placement import Sights, vote_placement
from pdfexorcist_assets.core.arrange.sections import with_sections
from pdfexorcist_assets.core.arrange.slots import to_layout
from pdfexorcist_assets.core.arrange.vote import (
    AUDITS,
    GEOMETRY,
    MODEL,
    ORDER,
    RULES,
    Contender,
    candidates,
    winners,
)
from pdfexorcist_assets.core.propose import geometric, painted, ruled, sighted
from pdfexorcist_assets.core.propose.captions import find_caption, find_notes
from pdfexorcist_assets.core.propose.geometric.detect.lookalikes import lookalike
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal, Proposer
from pdfexorcist_assets.core.propose.ruling import Ruling, Segment, read_ruling
from pdfexorcist_assets.core.propose.runs import Run, bridge_marks, read_runs, to_lines
from pdfexorcist_assets.core.propose.turning import turn_back, turn_box, turn_page, turn_tables
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.layout import Layout, Region, SeenTable
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.structure import ASPECTS, SURE

FEWEST_WORDS = 4
FEWEST_SIDEWAYS_WORDS = 8  # where most of the page reads another way
SIDEWAYS_TABLE_FIGURES = 20  # so many figures that read one way are a table, and not the names in a header
MOST_RIVALS = 3
ROW_RUNS, FEWEST_ROWS = 3, 3  # of text that may be the table of a caption
AMEND_BELOW = 0.98
SURE_OF_BODY = 0.96
MAY_BE_TABLE = 0.25  # the chance from which the model is asked about a proposal that was passed over


PROPOSERS: dict[str, Proposer] = {GEOMETRY: geometric.propose, RULES: ruled.propose, ORDER: painted.propose}

log = logging.getLogger(__name__)


def detect(page: Page, sights: Sights | None = None) -> tuple[Layout, ...]:
    """Every table on the page, in reading order."""
    layouts: list[Layout] = []
    free = set(range(len(page.words)))
    for angle, part in page_parts(page, free):
        seen = turned_sights(sights or {}, angle, page)
        found = poll(part, seen)
        chosen = winners(found, whole=False)
        taken = {n for winner in chosen for n in winner.proposal.words}
        rest = [run for run in part.runs if taken.isdisjoint(run.words)]
        for winner in in_reading_order(chosen):
            layout = _layout(winner, found, part, rest, seen)
            free.difference_update(winner.proposal.words, (n for slot in layout.slots for n in slot.words))
            layouts.append(turn_back(layout, angle, part.page))
    return tuple(
        replace(layout, unclaimed=tuple(n for n in layout.unclaimed if n in free)) for layout in layouts
    )


def page_parts(page: Page, free: set[int]) -> Iterator[tuple[int, PagePart]]:
    """For each way in which text reads, the page turned upright with its words that are still free."""
    counts = Counter(word.angle for word in page.words)
    main = counts.most_common(1)[0][0] if counts else 0
    figures = Counter(w.angle for w in page.words if w.angle != main and shapes.is_number(w.text))
    for angle in sorted(counts, key=lambda a: (figures[a] < SIDEWAYS_TABLE_FIGURES, -counts[a])):
        count = sum(page.words[n].angle == angle for n in free)
        if count >= (FEWEST_WORDS if angle == main else FEWEST_SIDEWAYS_WORDS):
            turned = bridge_marks(turn_page(page, angle))
            # Text that reads another way can only be a header, and the page's main text is none.
            indices = [n for n in sorted(free) if angle == main or not turned.words[n].angle]
            yield angle, PagePart(turned, read_ruling(turned), indices)


def arrange(page: Page, region: Region, sights: Sights | None = None) -> Layout | None:
    """The words of a region as one table, however few. None if it has no text."""
    inside = [n for n, word in enumerate(page.words) if region.box.contains(*word.box.centre)]
    if not inside:
        return None
    angle = 0 if region.dividers else Counter(page.words[n].angle for n in inside).most_common(1)[0][0]
    turned, box = bridge_marks(turn_page(page, angle)), turn_box(region.box, angle, page)
    ruling = read_ruling(turned)
    dividers = sorted({x for x in region.dividers if box.x0 < x < box.x1})
    if dividers:
        ruling = Ruling(ruling.across, tuple(Segment(x, box.top, box.bottom) for x in dividers))
    part = PagePart(turned, ruling, inside, whole=True)
    if not part.runs:
        return None
    seen = turned_sights(sights or {}, angle, page)
    if dividers:
        drawn = Proposal(make_draft(to_lines(part.runs), turned.words, ruling, dividers))
        found = candidates(part, {GEOMETRY: [drawn], ORDER: _ask(painted.propose, part)})
    else:
        found = poll(part, seen)
    # A proposal that leaves words of the region out may vote, and cannot win.
    able = [
        c for c in found if c.source == GEOMETRY or (not dividers and c.proposal.words.issuperset(part.text))
    ]
    if not able:
        return None
    outside = read_runs(turned, sorted(set(range(len(page.words))).difference(inside)), ruling)
    layout = _layout(winners(able, whole=True)[0], found, part, outside, seen)
    layout = replace(layout, unclaimed=tuple(sorted(set(layout.unclaimed).intersection(inside))))
    return turn_back(layout, angle, turned)


def poll(part: PagePart, sights: Sights) -> list[Contender]:
    """Every proposal, with its audits and votes."""
    proposals = {source: _ask(proposer, part, source != GEOMETRY) for source, proposer in PROPOSERS.items()}
    if part.page.scanned:
        proposals[ORDER] = None
    for source in sights.keys() - {MODEL}:
        if tables := sights[source]():
            proposals[source] = _ask(partial(sighted.propose, tables=tables), part, True)
    if (painted_tables := proposals[ORDER]) is not None:
        # The order of painting shows rows and columns better than it shows where a table ends.
        extents = {p.words for listed in proposals.values() for p in listed or ()} - {
            p.words for p in painted_tables
        }
        for words in sorted(extents, key=min):
            within = _ask(painted.propose, replace(part, indices=sorted(words), whole=True)) or ()
            painted_tables += (replace(p, abstains=frozenset({"extent"})) for p in within)
    found = candidates(part, proposals)
    if not part.whole and (amended := _amendments(part, winners(found, whole=False))):
        proposals[AUDITS] = amended
        found = candidates(part, proposals)
    if MODEL in sights and in_doubt(found, part) and (tables := sights[MODEL]()) is not None:
        laid_out = _ask(partial(sighted.propose_extents, tables=tables), part, True)
        proposals[MODEL] = [
            *(_ask(partial(sighted.propose, tables=tables), part, True) or ()),
            *(laid_out or ()),
        ]
        found = candidates(part, proposals)
    return found


def _amendments(part: PagePart, chosen: Sequence[Contender]) -> list[Proposal]:
    amended: list[Proposal] = []
    for winner in (winner for winner in chosen if winner.estimate.chance < AMEND_BELOW):
        elsewhere = frozenset().union(*(other.proposal.words for other in chosen if other is not winner))
        amended += _ask(partial(amend, proposal=winner.proposal, elsewhere=elsewhere), part, True) or ()
    return amended


def in_doubt(found: Sequence[Contender], part: PagePart) -> bool:
    """Of a winner, or of whether a table was missed: one was passed over, or a caption has none."""
    chosen = winners(found, part.whole)
    passed_over = (other for other in found if not any(map(other.overlaps, chosen)))
    # The model marks no header, so it cannot end a doubt that is only about that.
    unsure = any(w.estimate.chance < SURE and w.estimate.without_header < SURE_OF_BODY for w in chosen)
    likely = any(other.estimate.table > MAY_BE_TABLE for other in passed_over)
    return unsure or likely or _has_spare_caption(part, chosen)


def _has_spare_caption(part: PagePart, chosen: Sequence[Contender]) -> bool:
    """There are more captions than tables, and lines in no table that look like rows."""
    if sum(shapes.opens_table_caption(run.text) for run in part.runs) <= len(chosen):
        return False
    taken = frozenset().union(*(winner.proposal.words for winner in chosen))
    lines = to_lines(run for run in part.runs if not run.angle and taken.isdisjoint(run.words))
    return sum(len(line.runs) >= ROW_RUNS for line in lines) >= FEWEST_ROWS


def _ask(proposer: Proposer, part: PagePart, screened: bool = False) -> list[Proposal] | None:
    try:
        proposals = [proposal for proposal in proposer(part) if proposal.draft.body]
        if screened and not part.whole:
            return [
                p for p in proposals if not lookalike(p.draft, part.page, framed=bool(p.draft.ruling.across))
            ]
        return proposals
    except Exception:
        log.debug("A proposer failed on page %s, and abstains", part.page.number, exc_info=True)
        return None


def turned_sights(sights: Sights, angle: int, page: Page) -> Sights:
    def turn(source: str) -> Sequence[SeenTable] | None:
        tables = sights[source]()
        return tables and turn_tables(tables, angle, page)

    # The model takes sideways rows for columns.
    return {source: cache(partial(turn, source)) for source in sights if not angle or source != MODEL}


def _layout(
    winner: Contender, found: Sequence[Contender], part: PagePart, free: Sequence[Run], sights: Sights
) -> Layout:
    # Of proposals that agree in everything, the first gives the edges, so that those do not vary.
    same = next(other for other in found if other is winner or _is_same(winner, other))
    words, draft = part.page.words, same.proposal.draft
    size, structure = draft.lines[-1].size, structure_of(winner)
    caption = find_caption(free, draft.box, size)
    banners = (c.text for c in draft.cells if c.row < draft.header_rows - 1 and c.cols == len(draft.columns))
    caption = " ".join(
        (caption, *(text for text in (*winner.proposal.titles, *banners) if text not in caption))
    )
    layout = to_layout(
        draft, words, vote_placement(draft, words, sights), caption.strip(), find_notes(free, draft.box, size)
    )
    rivals = tuple(_rivals(winner, found, part)) if structure.doubts else ()
    return with_sections(replace(layout, structure=structure, rivals=rivals), words)


def _is_same(one: Contender, other: Contender) -> bool:
    if one.places.cells.keys() != other.places.cells.keys():
        return False
    a, b = one.proposal.draft, other.proposal.draft
    spans = ({cell.runs[0].words[0]: cell.rows for cell in draft.body if cell.rows > 1} for draft in (a, b))
    alike = len(a.columns) == len(b.columns) and operator.eq(*spans)
    return alike and all(d.stance == "same" for d in compare(one.places, other.places, ASPECTS))


def _rivals(
    winner: Contender, found: Sequence[Contender], part: PagePart
) -> Iterable[tuple[str, tuple[Layout, ...]]]:
    by_source: dict[str, list[Contender]] = {}
    for other in sorted(found, key=lambda candidate: -candidate.estimate.standing):
        if other.overlaps(winner) and not any(map(other.overlaps, by_source.get(other.source, ()))):
            by_source.setdefault(other.source, []).append(other)
    shown = [{winner.places.key}]
    for source, own in by_source.items():
        if (keys := {other.places.key for other in own}) not in shown and len(shown) <= MOST_RIVALS:
            shown.append(keys)
            drafts = [other.proposal.draft for other in in_reading_order(own)]
            words = part.page.words
            yield source, tuple(to_layout(draft, words, vote_placement(draft, words, {})) for draft in drafts)


def in_reading_order(chosen: Sequence[Contender]) -> list[Contender]:
    """From the top; tables that stand side by side, from the left."""
    shelves: list[list[Contender]] = []
    for one in sorted(chosen, key=lambda c: c.proposal.draft.box.top):
        if shelves and one.proposal.draft.box.top < shelves[-1][0].proposal.draft.box.centre[1]:
            shelves[-1].append(one)
        else:
            shelves.append([one])
    return [one for shelf in shelves for one in sorted(shelf, key=lambda c: c.proposal.draft.box.x0)]
