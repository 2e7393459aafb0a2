"""Tell two tables that stand side by side from one wide table."""

from pdfexorcist_assets.core.layouts.cells import Draft
from pdfexorcist_assets.core.layouts.runs import runs_of

APART_EM = 1.5  # the least white between two tables
SHARED_SHARE = 0.5  # of its lines, which each part of one table shares with the other


def find_seam(draft: Draft) -> float | None:
    """The x at which the draft falls into two."""
    columns, size = draft.columns, draft.lines[-1].size
    names = [""] * len(columns)
    for piece in draft.pieces:
        if piece.row < draft.header_rows:
            names[piece.col] += " ".join(run.text for run in piece.runs)
    body = draft.lines[draft.header_lines :]
    for col in range(1, len(columns)):
        left, right = columns.rights[col - 1], columns.lefts[col]
        x = (left + right) / 2
        rules = [rule for rule in draft.ruling.across if rule.length > 6 * size]
        if right - left < APART_EM * size or any(rule.start < left and rule.end > right for rule in rules):
            continue
        if any(run.x0 < x < run.x1 for run in runs_of(draft.lines)):
            continue
        on_left = sum(line.runs[0].x0 < x for line in body)
        on_right = sum(line.runs[-1].x1 > x for line in body)
        shared = on_left + on_right - len(body)
        wide = 2 <= col <= len(columns) - 2
        if shared < SHARED_SHARE * min(on_left, on_right) and (wide or _ruled_apart(draft, x)):
            return x
        new_stub = (
            wide and not columns.numeric[col] and columns.numeric[col - 1] and any(columns.numeric[col:])
        )
        repeated = bool(names[0]) and names[col] == names[0]
        if (wide and repeated) or (new_stub and (_ruled_apart(draft, x) or _widest_gap(draft, col))):
            return x
    return None


def _ruled_apart(draft: Draft, x: float) -> bool:
    """Whether the rules of one side run along all of it, and stop there."""
    lefts, rights = draft.columns.lefts, draft.columns.rights
    col, slack = draft.columns.at(x - 0.01), draft.lines[-1].size
    sides = ((lefts[0], rights[col]), (lefts[min(col + 1, len(lefts) - 1)], rights[-1]))
    return any(
        sum(rule.start <= x0 + slack and rule.end >= x1 - slack for rule in draft.ruling.across) >= 2
        for x0, x1 in sides
    )


def _widest_gap(draft: Draft, col: int) -> bool:
    """Whether the two halves have the same kinds of column, and end on different rows."""
    kinds = draft.columns.numeric
    last = [max((p.row for p in draft.pieces if (p.col < col) == side), default=0) for side in (True, False)]
    return kinds[:col] == kinds[col:] and last[0] != last[1]
