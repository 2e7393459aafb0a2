"""The columns of a page, as the order of painting shows them: down one, then back to the top of the next."""

from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Run, bounds, to_lines
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

RETURN_EM = 4.0  # the least climb from the foot of one column to the head of the next
GUTTER_EM = 1.0
ROWS = 3
PROSE_WORDS = 4.5  # on the average line
LEVEL_EM = 0.15
MID_SENTENCE_ONE_IN_LINES = 3  # of prose begin in lower case


def split_painted(runs: Sequence[Run], words: Sequence[Word], ruling: Ruling) -> list[Sequence[Run]]:
    parts = _cut(runs, words, ruling)
    return (
        [block for part in parts if part for block in split_painted(part, words, ruling)] if parts else [runs]
    )


def _cut(runs: Sequence[Run], words: Sequence[Word], ruling: Ruling) -> list[list[Run]] | None:
    """The runs above, left of, right of and below the first gutter between two blocks that stand alone."""
    if not runs or words[runs[0].words[0]].order is None:
        return None
    painted = sorted(runs, key=lambda run: words[run.words[0]].order or 0)
    turns = [
        n for n, (a, b) in enumerate(pairwise(painted), 1) if a.y - b.y > RETURN_EM * a.size and b.x0 > a.x1
    ]
    for start, turn, stop in zip([0, *turns], turns, [*turns[1:], len(painted)], strict=False):
        left, right = _side_by_side(painted[start:turn], painted[turn:stop])
        if len(left) < ROWS or len(right) < ROWS:
            continue
        a, b = bounds(left), bounds(right)
        x, top, bottom = (a.x1 + b.x0) / 2, min(a.top, b.top), max(a.bottom, b.bottom)
        level = [run for run in runs if top <= run.y <= bottom]
        if b.x0 - a.x1 < GUTTER_EM * left[0].size or any(run.x0 < x < run.x1 for run in level):
            continue
        if any(rule.start < a.x1 and rule.end > b.x0 for rule in ruling.between(top, bottom)):
            continue
        if _stand_alone(left, right):
            return [
                [run for run in runs if run.y < top],
                [run for run in level if run.x0 < x],
                [run for run in level if run.x0 >= x],
                [run for run in runs if run.y > bottom],
            ]
    return None


def _side_by_side(before: Sequence[Run], after: Sequence[Run]) -> tuple[list[Run], list[Run]]:
    """The end of what is painted before a turn and the start of what follows, as far as they stay apart."""
    right: list[Run] = []
    for run in after:
        if run.x0 <= before[-1].x1:
            break
        right.append(run)
    edge = min(run.x0 for run in right)
    left: list[Run] = []
    for run in reversed(before):
        if run.x1 >= edge:
            break
        left.append(run)
    return left, right


def _stand_alone(left: Sequence[Run], right: Sequence[Run]) -> bool:
    """Each side must be prose or have rows of its own. A table painted by column has neither."""
    tabular = []
    for side in (left, right):
        lines = to_lines(side)
        rows = [line for line in lines if len(line.runs) > 1]
        wordy = [run for run in side if len(run.words) >= PROSE_WORDS]
        prose = len(wordy) >= max(ROWS, len(side) / 2) and MID_SENTENCE_ONE_IN_LINES * sum(
            run.text[0].islower() for run in wordy
        ) > len(wordy)
        if len(rows) < ROWS and not prose:
            return False
        tabular.append([] if prose else rows)
    if not all(tabular):
        return True
    labelled = sum(not row.runs[0].value or shapes.is_year(row.runs[0].text) for row in tabular[1])
    figures = sum(row.runs[-1].value for row in tabular[0])
    level = sum(any(abs(a.y - b.y) < LEVEL_EM * a.size for a in tabular[0]) for b in tabular[1])
    return 2 * level < min(map(len, tabular)) or (
        2 * labelled > len(tabular[1]) and 2 * figures > len(tabular[0])
    )
