"""A voted draft as a Layout: a slot for every place, with the footnote marks put back."""

from collections import defaultdict
from collections.abc import Sequence

from pdfexorcist_assets.core.arrange.placement import Placement
from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.runs import bounds, is_content, reading_order, runs_of
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Word

NOTE_REACH_EM = 2.0  # from a footnote mark to the word that it marks


def to_layout(
    draft: Draft,
    words: Sequence[Word],
    votes: Sequence[tuple[Placement, bool]],
    caption: str = "",
    notes: str = "",
) -> Layout:
    box, ys = draft.box, draft.row_edges
    xs = (box.x0, *(min(max(x, box.x0), box.x1) for x in draft.columns.dividers), box.x1)
    held = [reading_order(cell.runs) for cell in draft.cells]
    unclaimed = _claim_marks(draft, words, held)
    slots: dict[tuple[int, int], Slot] = {}
    taken: set[tuple[int, int]] = set()
    doubted: set[tuple[int, int]] = set()
    agreeing: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for cell, indices, (vote, settled) in zip(draft.cells, held, votes, strict=True):
        row, col = cell.row, cell.col
        place = Box(xs[col], ys[row], xs[col + cell.cols], ys[row + cell.rows])
        indent = max(cell.runs[0].x0 - box.x0, 0.0)
        slots[row, col] = Slot(
            row,
            col,
            place,
            tuple(indices),
            cell.rows,
            cell.cols,
            settled,
            vote.methods,
            vote.opposed,
            indent,
        )
        if cell.rows > 1 or cell.cols > 1:
            taken.update(cell.places)
        if not settled:
            # A blank beside a cell in doubt may be where that cell belongs.
            doubted.update(((row, col - 1), (row, col + cell.cols)))
        elif len(vote.methods) > len(agreeing[col]) and not vote.opposed:
            agreeing[col] = vote.methods
    for row in range(draft.n_rows):
        for col in range(len(draft.columns)):
            if (row, col) not in slots and (row, col) not in taken:
                place = Box(xs[col], ys[row], xs[col + 1], ys[row + 1])
                slots[row, col] = Slot(
                    row, col, place, placed=(row, col) not in doubted, methods=agreeing[col]
                )
    ordered = tuple(slots[place] for place in sorted(slots))
    return Layout(box, ordered, draft.header_rows, caption, notes, unclaimed)


def _claim_marks(draft: Draft, words: Sequence[Word], held: list[list[int]]) -> tuple[int, ...]:
    """Give each footnote mark to the cell of the nearest word. Returns the words that nothing claims."""
    cell_of = {n: indices for indices in held for n in indices}
    text = bounds(runs_of(draft.lines))
    unclaimed = []
    for n, word in enumerate(words):
        if n in cell_of or not is_content(word):
            continue
        x, y = word.box.centre
        if word.role == "note" and text.padded(NOTE_REACH_EM * word.size).contains(x, y):
            level = [k for k in cell_of if words[k].box.top - word.size / 2 <= y <= words[k].box.bottom]
            nearest = min(level, key=lambda k: _distance(word, words[k]), default=None)
            if nearest is not None and _distance(word, words[nearest]) <= NOTE_REACH_EM * words[nearest].size:
                indices = cell_of[nearest]
                indices.insert(indices.index(nearest) + (x > words[nearest].box.x0), n)
                continue
        if draft.box.contains(x, y):
            unclaimed.append(n)
    return tuple(unclaimed)


def _distance(mark: Word, word: Word) -> float:
    """Marks usually follow their word, so one that precedes counts as farther."""
    across = max(mark.box.x0 - word.box.x1, 2 * (word.box.x0 - mark.box.x1), 0)
    return across + abs(mark.box.top - word.box.top) / 2
