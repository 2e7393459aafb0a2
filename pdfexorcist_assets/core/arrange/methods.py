"""The methods that vote on placement. Each parts the lines into cells from its own evidence.

A method answers for each cell of the draft: True if it puts those words there too, False if it puts them
elsewhere, None if it has no evidence.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Draft, DraftCell
from pdfexorcist_assets.core.propose.runs import space_width
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import SeenCell, SeenTable
from pdfexorcist_assets.model.page import Word

Answers = list[bool | None]

CLEAR_EM = 1.0  # white this wide parts two cells, whatever the other lines do
NOISE_SHARE = 0.1  # of the lines may cross a gutter
OWNED_SHARE = 0.8  # of the words between two gutters, from which that stripe is one column's
EDGE_EM = 0.15  # within which two edges are aligned
SCANNED_EDGE_EM = 0.45
ASTRIDE_SHARE = 0.3  # of a figure's height, by which it overlaps another row to be in doubt


def is_figure(cell: DraftCell) -> bool:
    return all(shapes.is_number(run.text) for run in cell.runs)


def by_rules(draft: Draft, words: Sequence[Word]) -> Answers:
    """Words share a cell if no rule and no edge of shading parts them."""
    if not draft.ruling.down:
        return [None] * len(draft.cells)
    columns = draft.columns
    middles = [(left + right) / 2 for left, right in zip(columns.lefts, columns.rights, strict=True)]
    lanes: dict[int, range] = {}
    for line in draft.lines:
        walls = draft.ruling.walls(line.y)
        firsts = [0, *(bisect_left(middles, x) for x in walls), len(middles)]
        for run in line.runs:
            for n in run.words:
                box = words[n].box
                lane = bisect_left(walls, (box.x0 + box.x1) / 2)
                lanes[n] = range(firsts[lane], firsts[lane + 1])
    answers: Answers = []
    for cell in draft.cells:
        own = range(cell.col, cell.col + cell.cols)
        starts = {lanes.get(run.words[0], own) for run in cell.runs}
        if any(lane and (lane.start >= own.stop or lane.stop <= own.start) for lane in starts):
            answers.append(False)
        else:
            answers.append(True if starts == {own} else None)
    return answers


def by_gutters(draft: Draft, words: Sequence[Word]) -> Answers:
    """Words share a cell if no channel of white runs between them. Only the words' boxes count."""
    owner = {n: k for k, cell in enumerate(draft.cells) for run in cell.runs for n in run.words}
    lines = [[n for run in line.runs for n in run.words if n in owner] for line in draft.lines]
    body = lines[draft.header_lines :]
    lefts, rights = _stripes([words[n].box for line in body for n in line], int(NOISE_SHARE * len(body)))
    stripe: dict[int, int] = {}
    counts: list[Counter[int]] = [Counter() for _ in lefts]
    for n, k in owner.items():
        box = words[n].box
        hit = bisect_right(rights, box.x0)
        if hit < len(lefts) and lefts[hit] < box.x1:
            stripe[n] = hit
            counts[hit][draft.cells[k].col] += draft.cells[k].row >= draft.header_rows
    sizes = Counter(cell.col for cell in draft.body)
    held = [_owner(count, sizes) for count in counts]
    crowded: set[int] = set()
    torn: set[int] = set()
    for line in lines:
        for a, b in pairwise(line):
            gap = words[b].box.x0 - words[a].box.x1
            if owner[a] != owner[b]:
                if gap <= space_width(words[b]) and stripe.get(a, -1) == stripe.get(b, -2):
                    crowded.update((owner[a], owner[b]))
            elif gap > CLEAR_EM * words[b].size and _are_two_cells(words[a].text, words[b].text):
                torn.add(owner[a])
    astride = _astride(draft)
    answers: Answers = []
    for k, cell in enumerate(draft.cells):
        first = cell.runs[0].words[0]
        col = held[stripe[first]] if first in stripe else None
        inside = col is not None and cell.col <= col < cell.col + cell.cols
        if col is not None and not inside and col < cell.col and not draft.columns.numeric[col]:
            col = None  # long labels make no stripe of their own over the figures
        if (
            k in torn
            or k in astride
            or (col is not None and not inside and cell.runs[0].value and cell.row >= draft.header_rows)
        ):
            answers.append(False)
        else:
            answers.append(None if k in crowded or not (inside or _in_own_lane(cell, draft)) else True)
    return answers


def _are_two_cells(left: str, right: str) -> bool:
    """A sign, a mark or a bracketed remark may stand well off its figure. Other text may not."""
    if left in shapes.CURRENCY or shapes.is_marker(left) or shapes.is_suffix(right) or right[0] in "([":
        return False
    return shapes.is_value(left) or shapes.is_value(right)


def _stripes(boxes: Sequence[Box], floor: int) -> tuple[list[float], list[float]]:
    """The stretches of x that more than `floor` words cover."""
    lefts: list[float] = []
    rights: list[float] = []
    depth = 0
    for x, step in sorted([(box.x0, 1) for box in boxes] + [(box.x1, -1) for box in boxes]):
        depth += step
        if depth == floor + (step > 0):
            (lefts if step > 0 else rights).append(x)
    return lefts, rights


def _owner(count: Counter[int], sizes: Counter[int]) -> int | None:
    """The column whose stripe this is. One stray figure makes no stripe."""
    col, most = count.most_common(1)[0] if count else (0, 0)
    return col if most and most >= max(OWNED_SHARE * count.total(), min(sizes[col], 2)) else None


def _in_own_lane(cell: DraftCell, draft: Draft) -> bool:
    """In a sparse column, white alone shows the place: under a name, with no other column's text there."""
    run = cell.runs[0]
    if cell.row < draft.header_rows or not run.value or cell.cols > 1:
        return True
    names = (other for line in draft.lines[: draft.header_lines] for other in line.runs)
    return any(
        name.x0 - run.size < run.x1
        and run.x0 < name.x1 + run.size
        and draft.columns.at(name.middle) == cell.col
        for name in names
    )


def _astride(draft: Draft) -> set[int]:
    """The figures that no white parts from the figures of another row."""
    lines = draft.lines[draft.header_lines :]
    close = {
        run.words[0]
        for a, b in pairwise(lines)
        if b.y - a.y < (1 - ASTRIDE_SHARE) * min(a.size, b.size)
        and bisect_left(draft.row_edges, a.y) != bisect_left(draft.row_edges, b.y)
        and any(run.value for run in a.runs)
        and any(run.value for run in b.runs)
        for run in min(a.runs, b.runs, key=len)
        if run.value
    }
    return {k for k, cell in enumerate(draft.cells) if cell.runs[0].words[0] in close} if close else set()


def by_alignment(draft: Draft, words: Sequence[Word]) -> Answers:
    """A run of text is a cell, in the column with which it shares an edge, in the order of painting."""
    sample = draft.cells[-1].runs[0]
    tolerance = (SCANNED_EDGE_EM if words[sample.words[0]].from_pixels else EDGE_EM) * sample.size
    runs, cols = [cell.runs[0] for cell in draft.cells], [cell.col for cell in draft.cells]
    at_home: set[int] = set()
    astray: set[int] = set()
    for edges in ([run.x1 for run in runs], [run.x0 for run in runs], [run.middle for run in runs]):
        if len(at_home) == len(runs):
            break
        for group in _groups(edges, tolerance):
            counts = Counter(cols[k] for k in group)
            at_home.update(k for k in group if counts[cols[k]] > 1)
            if len(counts) > 1 and any(draft.columns.numeric[col] and n > 1 for col, n in counts.items()):
                astray.update(k for k in group if counts[cols[k]] == 1)
    in_turn = _painted_in_turn(draft, words) if len(at_home) < len(runs) else set()
    alone = {line.runs[0].words[0] for line in draft.lines[draft.header_lines :] if len(line.runs) == 1}
    answers: Answers = []
    for k, (cell, run) in enumerate(zip(draft.cells, runs, strict=True)):
        if run.value and run.words[0] in alone:
            answers.append(None)  # it shares a baseline with nothing, so its row is unknown
        elif len(cell.runs) > 1 and (_side_by_side(cell) or _in_parts(cell)):
            answers.append(False if _side_by_side(cell) else None)
        elif k in at_home:
            answers.append(True)
        elif k in astray and cell.row >= draft.header_rows and cell.cols == 1 and is_figure(cell):
            answers.append(False)
        else:
            answers.append(True if k in in_turn else None)
    return answers


def _groups(edges: Sequence[float], tolerance: float) -> list[list[int]]:
    groups: list[list[int]] = []
    start = -1e9
    for k in sorted(range(len(edges)), key=edges.__getitem__):
        if edges[k] - start > 2 * tolerance:
            groups.append([])
            start = edges[k]
        groups[-1].append(k)
    return [group for group in groups if len(group) > 1]


def _in_parts(cell: DraftCell) -> bool:
    return any(
        abs(a.y - b.y) < a.size / 2 and b.x0 - a.x1 > CLEAR_EM * a.size and _are_two_cells(a.text, b.text)
        for a, b in pairwise(cell.runs)
    )


def _side_by_side(cell: DraftCell) -> bool:
    """Whether the cell has two figures on one line that are not the groups of one number."""
    return len(cell.runs) > 1 and any(
        abs(a.y - b.y) < a.size / 2
        and shapes.is_number(a.text)
        and shapes.is_number(b.text)
        and not shapes.is_number(f"{a.text} {b.text}")
        and not shapes.is_suffix(b.text)
        and b.text[0] not in "(["
        for a, b in pairwise(cell.runs)
    )


def _painted_in_turn(draft: Draft, words: Sequence[Word]) -> set[int]:
    """The cells that the file paints between the cells of the columns on either side."""
    rows: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for k, cell in enumerate(draft.cells):
        if (order := words[cell.runs[0].words[0]].order) is not None:
            rows[cell.row].append((order, cell.col, k))
    found = set()
    for row in rows.values():
        cols = [-1, *(col for _, col, _ in sorted(row)), len(draft.columns)]
        for n, (_, col, k) in enumerate(sorted(row)):
            if cols[n] == col - 1 and cols[n + 2] == col + draft.cells[k].cols:
                found.add(k)
    return found


def by_types(draft: Draft, cell: DraftCell) -> bool | None:
    """A column of figures has one in each cell, and a column of words has words."""
    if cell.row < draft.header_rows:
        return True
    if _side_by_side(cell):
        return False
    if not cell.col and any(shapes.ends_in_dash(run.text) for run in cell.runs[:-1]):
        return True  # a label that is a range
    if draft.columns.numeric[cell.col]:
        return True if shapes.is_value(" ".join(run.text for run in cell.runs)) else None
    return None if is_figure(cell) and len(draft.columns) > 2 and cell.col else True


def by_sight(draft: Draft, words: Sequence[Word], tables: Sequence[SeenTable]) -> Answers:
    """An engine agrees if its cell holds these words alone, in a row and column like the draft's."""
    seen = [(table, other) for table, own in enumerate(tables) for other in own.cells]
    level: dict[float, list[tuple[int, SeenCell]]] = {}
    places: list[set[tuple[int, int, int]]] = []
    for cell in draft.cells:
        places.append(set())
        for x, y in (words[n].box.centre for run in cell.runs for n in run.words):
            if y not in level:
                level[y] = [(table, other) for table, other in seen if other.box.top <= y <= other.box.bottom]
            places[-1].update((table, c.row, c.col) for table, c in level[y] if c.box.x0 <= x <= c.box.x1)
    sharing = Counter(place for found in places for place in found)
    rows: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    cols: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for cell, found in zip(draft.cells, places, strict=True):
        for table, row, col in found:
            rows[table, row][cell.row] += 1
            cols[table, col][cell.col] += 1
    answers: Answers = []
    for cell, found in zip(draft.cells, places, strict=True):
        if not found:
            answers.append(None)
            continue
        table, row, col = min(found)
        alone = all(sharing[place] == 1 for place in found) and (len(found) == 1 or not is_figure(cell))
        answers.append(
            alone
            and rows[table, row].most_common(1)[0][0] in range(cell.row, cell.row + cell.rows)
            and cols[table, col].most_common(1)[0][0] in range(cell.col, cell.col + cell.cols)
        )
    return answers
