"""Find the tables among upright text: first those that rules frame, then those that white shapes."""

from collections.abc import Sequence

from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.geometric.detect import growth
from pdfexorcist_assets.core.propose.geometric.detect.frames import find_frames, parted_stretches, widen
from pdfexorcist_assets.core.propose.geometric.detect.growth import Lanes, LineFit
from pdfexorcist_assets.core.propose.geometric.detect.header_growth import grow_header
from pdfexorcist_assets.core.propose.geometric.detect.lookalikes import is_on_chart, is_plot, lookalike
from pdfexorcist_assets.core.propose.geometric.detect.mending import mend
from pdfexorcist_assets.core.propose.geometric.detect.neighbours import find_seam
from pdfexorcist_assets.core.propose.geometric.detect.page_columns import split_painted
from pdfexorcist_assets.core.propose.geometric.detect.rule_stacks import find_stacks, stretches
from pdfexorcist_assets.core.propose.geometric.detect.zones import split_zones
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run, runs_of, to_lines
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page

SEED_LINES = 6  # from one row to the next, with wrapped text between
SEED_GAP_EM = 3.0
PLOT_FILL_SHARE = 0.6  # of its places, which a table fills if its frame also holds bars or curves
NAME_PITCH_EM = 12.0  # the most between two vertical names
OUTSIDE_GAP_EM = 1.5  # from a frame to a row or a header that it leaves out
FEWEST_FRAME_RULES = 3
LOWEST_FRAME_PT = 10
NAME_REACH_EM = 4  # from a vertical name to the figure under it
FEWEST_FRAMED_RUNS = 3
HEADER_FRAME_RULES = 6  # the most in a frame that holds only a header
HEADER_FRAME_LINES = 7
TRIED_LINES = 3  # under a frame, for rows that it leaves out
ROOF_SHARE = 0.5  # of the figures' width, which a rule covers to close a table above
SEED_PARTNER_LINES = 2  # of several runs each, that are tried as the next row


def find_drafts(page: Page, runs: Sequence[Run], ruling: Ruling) -> list[Draft]:
    drafts: list[Draft] = []
    free = list(runs)
    frames = find_frames(ruling)
    charts: list[Box] = []
    for box, frame in frames:
        if len(frame.across) + len(frame.down) < FEWEST_FRAME_RULES or box.height < LOWEST_FRAME_PT:
            continue
        others = [other for other, _ in frames if not other.overlaps(box)] + list(page.figures)
        charted = False
        for draft in _framed_drafts(page, free, box, frame, ruling, others):
            sparse = len(draft.cells) < PLOT_FILL_SHARE * draft.n_rows * len(draft.columns)
            kind = "chart" if sparse and is_plot(box, page, free) else lookalike(draft, page, framed=True)
            if kind is None:
                drafts.append(draft)
                free = _without(free, [draft])
            elif kind == "chart":
                charted = True
        taken = any(draft.box.overlaps(box) for draft in drafts)
        if (
            not taken
            and box.width * box.height < page.width * page.height / 2
            and (charted or is_plot(box, page, free))
        ):
            charts.append(box)
    loose = [
        run for run in _with_neighbours(free) if not any(box.contains(run.middle, run.y) for box in charts)
    ]
    fences = [draft.box for draft in drafts]
    kept = set(loose)
    # The framed tables still show how the page is parted, and their captions with them.
    blocks = (
        [run for run in block if run in kept]
        for block in (split_painted(runs, page.words, ruling) if kept else ())
    )
    for zone in (zone for block in blocks for zone in split_zones(block, page.words, ruling)):
        found = _open_drafts(page, zone, ruling, fences)
        drafts += [draft for draft in found if not is_on_chart(draft, charts)]
    stacks = find_stacks(ruling)
    grown = drafts[len(fences) :]
    mended = mend(grown, _without(loose, grown), page.words, ruling, stacks)
    for stack in stacks:
        for lines in stretches(stack, _without(loose, mended)):
            draft = make_draft(lines, page.words, ruling)
            if draft.header_rows and not lookalike(draft, page, framed=True):
                mended.append(draft)
    return drafts[: len(fences)] + mended


def _with_neighbours(runs: Sequence[Run]) -> list[Run]:
    """Without lone vertical text, which is an axis title or a running head. Vertical names come in rows."""
    vertical = [run for run in runs if run.angle]
    lone = {
        run
        for run in vertical
        if not any(
            0 < abs(other.x0 - run.x0) < NAME_PITCH_EM * run.size
            and other.top < run.bottom
            and run.top < other.bottom
            for other in vertical
        )
        and not any(
            other.value
            and 0 < other.y - run.bottom < NAME_REACH_EM * run.size
            and other.x0 < run.x1 + run.size
            and other.x1 > run.x0 - run.size
            for other in runs
        )
    }
    return [run for run in runs if not run.angle or run not in lone]


def _without(runs: Sequence[Run], drafts: Sequence[Draft]) -> list[Run]:
    used = {n for draft in drafts for run in runs_of(draft.lines) for n in run.words}
    return [run for run in runs if run.words[0] not in used]


def _framed_drafts(
    page: Page, free: Sequence[Run], box: Box, frame: Ruling, ruling: Ruling, others: Sequence[Box]
) -> list[Draft]:
    if sum(box.contains(run.middle, run.y) for run in free) < FEWEST_FRAMED_RUNS:
        return []
    box = widen(box, [run for run in free if not run.angle], others)
    across = [run for run in free if box.x0 <= run.middle <= box.x1]
    framed = [run for run in across if run.angle and box.top <= run.y <= box.bottom]
    lines = to_lines({*_with_neighbours(across), *framed})
    drafts, floor = [], 0
    for start, stop in parted_stretches(lines, box, frame):
        start = max(start, floor)
        rows = [line for line in lines[start:stop] if len(line.runs) > 1]
        if not rows:
            continue
        lanes = Lanes([line for line in rows if holds_data(line)] or rows)
        if len(lanes.lefts) > 1:
            start, stop = _beyond_frame(lines[floor:], start - floor, stop - floor, box, lanes, ruling)
            start, stop = start + floor, stop + floor
        if stop - start > 1:
            drafts.append(make_draft(lines[start:stop], page.words, ruling))
            floor = stop
    return drafts


def _beyond_frame(
    lines: Sequence[Line], start: int, stop: int, box: Box, lanes: Lanes, ruling: Ruling
) -> tuple[int, int]:
    """Rules often leave out a header, or the last row. They may also frame nothing but the header."""
    has_data = any(holds_data(line) for line in lines[start:stop])
    if stop < len(lines):
        below = lines[stop]
        near = growth.white(lines[stop - 1], below) <= OUTSIDE_GAP_EM
        alone = (
            not has_data
            and len(ruling.between(box.top - 1, box.bottom + 1)) <= HEADER_FRAME_RULES
            and stop - start <= HEADER_FRAME_LINES
        )
        one_band = not ruling.between(lines[start].y, lines[stop - 1].y)
        rows = sum(
            holds_data(line) or (one_band and lanes.fit(line) is LineFit.ROW)
            for line in lines[stop : stop + TRIED_LINES]
        )
        if alone and near and rows:
            return start, start  # the header's box: the rows beneath will find it
        ruled = lanes.ruled(ruling, below.y, below.y + below.size) and lanes.fit(below) is LineFit.ROW
        continues = near and holds_data(below) and (ruled or 2 * lanes.matched(below) > len(lanes.lefts))
        if (
            continues
            or below.y < box.bottom
            or (near and lanes.fit(below) is LineFit.LOOSE and _row_follows(lines, stop, lanes))
        ):
            stop = growth.grow_rows(lines, stop - 1, 1, lanes, ruling) + 1
    first = lines[start]
    if start and (
        holds_data(first)
        or lines[start - 1].y > box.top
        or len(first.runs) == 1
        and first.runs[0].x0 < lanes.rights[0]
        and has_data
        and not _has_names(lines[start:stop], lanes)
    ):
        if holds_data(first):
            start = growth.grow_rows(lines, start, -1, lanes, ruling)
        start = grow_header(lines, start, lanes, ruling)
    elif (
        start
        and ruling.cover(first.top - 2 * first.size, first.y, lanes.lefts[1], lanes.rights[-1]) < ROOF_SHARE
    ):
        start = grow_header(lines, start, lanes, ruling)
    return start, stop


def _has_names(lines: Sequence[Line], lanes: Lanes) -> bool:
    first = next(n for n, line in enumerate(lines) if holds_data(line))
    return any(lanes.names_columns(line) for line in lines[:first])


def _row_follows(lines: Sequence[Line], n: int, lanes: Lanes) -> bool:
    return n + 1 < len(lines) and holds_data(lines[n + 1]) and lanes.matched(lines[n + 1]) == len(lanes.lefts)


def _open_drafts(page: Page, lines: list[Line], ruling: Ruling, fences: Sequence[Box]) -> list[Draft]:
    """Grow a table from the pair of lines that agree best, then search above it and below it."""
    tried: set[int] = set()
    for _, upper, lower in _seeds(lines):
        if upper in tried or lower in tried:
            continue
        floor, ceiling = _room(lines, upper, lower, fences)
        if not floor <= upper < lower < ceiling:
            continue
        start, stop = (floor + n for n in _grow(lines[floor:ceiling], upper - floor, lower - floor, ruling))
        draft = make_draft(lines[start:stop], page.words, ruling)
        if (seam := find_seam(draft, page.words)) is not None:
            # Each of the two may be taller than the lines that they share.
            start, stop = _clear_of(lines, start, stop, seam)
            runs = runs_of(lines[start:stop])
            sides = [r for r in runs if r.middle < seam], [r for r in runs if r.middle >= seam]
            found = [d for side in sides for d in _open_drafts(page, to_lines(side), ruling, fences)]
        else:
            found = [] if lookalike(draft, page, framed=False) else [draft]
        if found:
            rest = lines[:start], lines[stop:]
            return found + [d for part in rest for d in _open_drafts(page, part, ruling, fences)]
        tried.update(range(start, stop))
    return []


def _clear_of(lines: Sequence[Line], start: int, stop: int, x: float) -> tuple[int, int]:
    def clear(n: int, neighbour: int) -> bool:
        near = abs(lines[n].y - lines[neighbour].y) < SEED_GAP_EM * lines[n].size
        return near and not any(run.x0 < x < run.x1 for run in lines[n].runs)

    while start and clear(start - 1, start):
        start -= 1
    while stop < len(lines) and clear(stop, stop - 1):
        stop += 1
    return start, stop


def _room(lines: Sequence[Line], upper: int, lower: int, fences: Sequence[Box]) -> tuple[int, int]:
    """The lines that no table already found parts from the seed."""
    seed = lines[upper]
    across = [box for box in fences if box.x0 < seed.runs[-1].x1 and box.x1 > seed.runs[0].x0]
    top = max((box.bottom for box in across if box.top < seed.y), default=-1e9)
    bottom = min((box.top for box in across if box.top >= seed.y), default=1e9)
    return sum(line.y < top for line in lines), sum(line.y < bottom for line in lines)


def _seeds(lines: Sequence[Line]) -> list[tuple[float, int, int]]:
    seeds = []
    several = [n for n, line in enumerate(lines) if len(line.runs) > 1]
    for k, upper in enumerate(several):
        lanes = Lanes([lines[upper]])
        for lower in several[k + 1 : k + 1 + SEED_PARTNER_LINES]:
            gaps = (growth.white(lines[n], lines[n + 1]) for n in range(upper, lower))
            if lower - upper > SEED_LINES or max(gaps) > SEED_GAP_EM:
                break
            if any(lanes.fit(line) in (LineFit.END, LineFit.WIDE) for line in lines[upper + 1 : lower]):
                break
            hits = [(run, lanes.hits(run)) for run in lines[lower].runs]
            met = {hit[0]: run for run, hit in hits if len(hit) == 1}
            if len(met) > 1 and (2 * len(met) >= len(hits)) and lanes.fit(lines[upper]) is not LineFit.END:
                figures = sum(run.value and lanes.values[n] > 0 for n, run in met.items())
                data = holds_data(lines[upper]) and holds_data(lines[lower])
                seeds.append((-(len(met) + 2 * figures * data), upper, lower))
                break
    return sorted(seeds)


def _grow(lines: Sequence[Line], upper: int, lower: int, ruling: Ruling) -> tuple[int, int]:
    pair = [lines[upper], lines[lower]]
    lanes = Lanes([line for line in pair if holds_data(line)] or pair)
    if len(lanes.lefts) < 2:
        lanes = Lanes(pair)
    last = growth.grow_rows(lines, lower, 1, lanes, ruling)
    named = holds_data(lines[lower]) and not holds_data(lines[upper]) and lanes.names_columns(lines[upper])
    first = upper if named else growth.grow_rows(lines, upper, -1, lanes, ruling)
    return grow_header(lines, first, lanes, ruling), growth.grow_tail(lines, last, lanes, ruling) + 1
