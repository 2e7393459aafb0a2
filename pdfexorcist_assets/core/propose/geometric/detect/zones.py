"""Cut a page along its columns of prose, so that no table's rows run on into the text beside it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run, bounds, runs_of, to_lines
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Word

PROSE_WORDS = 3  # on a line
PROSE_WIDTH_EM = 11.0
PROSE_LINES = 4
LEADING_EM = 2.1  # the most from one line of a paragraph to the next
INDENT_EM = 3.0
FLOWING_SHARE = 0.55  # of a paragraph's lines begin in mid-sentence
FULL_SHARE = 0.75  # of the paragraph's width is filled by each line but the last
NEIGHBOURS = 2  # lines beside a paragraph, from which the page has another column there
CUT_EM = 0.25  # from a paragraph's edge
MARKER_CHARACTERS = 3
LONG_CELL_BAND_LINES = 24  # a ruled row has fewer
LEVEL_EM = 0.25
LEVEL_SHARE = 0.8  # of the runs beside a paragraph, if they are of its rows
UNEVEN_STEP_RATIO = 1.2


def split_zones(runs: Sequence[Run], words: Sequence[Word], ruling: Ruling) -> list[list[Line]]:
    lines = to_lines(runs)
    for paragraph in sorted(paragraphs(lines), key=len, reverse=True):
        box, size = bounds(paragraph), paragraph[0].size
        for x in (box.x1 + CUT_EM * size, box.x0 - CUT_EM * size):
            if reach := _wall(lines, paragraph, box, x, words, ruling):
                start, stop = reach
                beside = runs_of(lines[start:stop])
                parts = (
                    runs_of(lines[:start]),
                    [run for run in beside if run.middle < x],
                    [run for run in beside if run.middle >= x],
                    runs_of(lines[stop:]),
                )
                return [zone for part in parts if part for zone in split_zones(part, words, ruling)]
    return [lines] if lines else []


def paragraphs(lines: Sequence[Line]) -> list[list[Run]]:
    chains: list[list[Run]] = []
    growing: list[list[Run]] = []
    for line in lines:
        growing = [chain for chain in growing if line.y - chain[-1].y <= LEADING_EM * chain[-1].size]
        for run in line.runs:
            if len(run.words) < PROSE_WORDS or run.width < PROSE_WIDTH_EM * run.size:
                continue
            chain = next((c for c in growing if abs(c[-1].x0 - run.x0) <= INDENT_EM * run.size), None)
            if chain is None:
                chains.append([run])
                growing.append(chains[-1])
            elif chain[-1].y < run.y:
                chain.append(run)
    return [chain for chain in chains if len(chain) >= PROSE_LINES and flows(chain)]


def flows(runs: Sequence[Run]) -> bool:
    """Whether stacked runs read on from one to the next, as labels do not."""
    widest = max(run.width for run in runs)
    onward = sum(
        above.width >= FULL_SHARE * widest and (below.text[0].islower() or above.text[-1] in ",-")
        for above, below in pairwise(runs)
    )
    return onward >= FLOWING_SHARE * (len(runs) - 1) > 0


def _wall(
    lines: Sequence[Line], paragraph: list[Run], box: Box, x: float, words: Sequence[Word], ruling: Ruling
) -> tuple[int, int] | None:
    """The range of lines that a vertical cut at the paragraph's edge parts."""
    heights = [line.y for line in lines]
    start, stop = bisect_left(heights, box.top), bisect_left(heights, box.bottom)
    on_right = x > box.x1
    beside = [run for run in runs_of(lines[start:stop]) if (run.middle > x) == on_right]
    if any(run.x0 < x < run.x1 for run in runs_of(lines[start:stop])):
        return None
    if len(to_lines(run for run in beside if len(run.text) > MARKER_CHARACTERS or run.value)) < NEIGHBOURS:
        return None
    if _shares_rows(paragraph, beside, words):
        return None

    def ruled(above: Line, below: Line) -> bool:
        return any(
            s.start < x - box.width / 2 * on_right and s.end > x for s in ruling.between(above.y, below.y)
        )

    def passes(line: Line) -> bool:
        own = sum(run.x0 < box.x1 and run.x1 > box.x0 for run in line.runs)
        others = [run for run in line.runs if run.x0 >= box.x1 or run.x1 <= box.x0]
        tabular = (
            own > 1
            and len(others) > 0
            and 2 * sum(run.value for run in others) >= len(others) + (len(others) > 2)
        )
        return not tabular and not any(run.x0 < x < run.x1 for run in line.runs)

    while start > 0 and passes(lines[start - 1]) and not ruled(lines[start - 1], lines[start]):
        start -= 1
    while stop < len(lines) and passes(lines[stop]) and not ruled(lines[stop - 1], lines[stop]):
        stop += 1
    boxed = start > 0 and stop < len(lines) and ruled(*lines[start - 1 : start + 1])
    if (
        boxed
        and ruled(*lines[stop - 1 : stop + 1])
        and stop - start <= 2 * len(paragraph) < LONG_CELL_BAND_LINES
    ):
        return None  # a long cell of a table whose rows are ruled
    return start, stop


def _shares_rows(paragraph: list[Run], beside: list[Run], words: Sequence[Word]) -> bool:
    """Whether the text beside a paragraph is the other cells of its rows."""
    size = paragraph[0].size
    short = sum(
        len(run.words) if any(map(str.isalpha, run.text)) else 1 for run in beside
    ) < PROSE_WORDS * len(beside)
    level = sum(any(abs(run.y - own.y) < LEVEL_EM * size for own in paragraph) for run in beside)
    first, last = words[paragraph[0].words[0]].order, words[paragraph[-1].words[0]].order
    if first is not None and last is not None:
        # A file paints a table row by row, and a page column by column.
        between = sum(first < (words[run.words[0]].order or 0) < last for run in beside)
        if between >= 2 and (short or 2 * between > len(beside)):
            return True
        if between and short and level == len(beside):
            return True
    steps = [below.y - above.y for above, below in pairwise(paragraph)]
    return (
        short
        and level >= LEVEL_SHARE * len(beside)
        and (first is None or max(steps) > UNEVEN_STEP_RATIO * min(steps))
    )
