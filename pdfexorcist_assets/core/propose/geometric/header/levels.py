"""The cells of a header: which columns each name covers, and on which level it stands."""

from collections.abc import Sequence

from pdfexorcist_assets.core.propose.draft import Columns, DraftCell, ruled_span
from pdfexorcist_assets.core.propose.geometric.columns.cutting import cut, cut_at_spaces
from pdfexorcist_assets.core.propose.geometric.header.end import numbers_columns
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run, make_line, runs_of
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

CENTRED_EM = 1.2  # from the middle of a name to the middle of its columns
UNDERLINE_EM = 1.8  # from the middle of a name to the rule that shows its reach
ALIGNED_EM = 0.15
RULED_SHARE = 0.8  # of a column's width


def header_pieces(
    head: Sequence[Line], columns: Columns, ruling: Ruling, words: Sequence[Word]
) -> tuple[list[DraftCell], int]:
    """The header's cells and the number of its rows."""
    lines = [_cut_line(head, n, columns, ruling, words) for n in range(len(head))]
    reach = _reach(lines, columns)
    pieces: list[DraftCell] = []
    lowest: dict[int, DraftCell] = {}
    for n, line in enumerate(lines):
        counting = numbers_columns(line) and n > 0 and len(line.runs) >= len(columns) - 1
        for run, span in zip(line.runs, _spans(lines, n, columns, reach, ruling), strict=True):
            above = [lowest[col] for col in span if col in lowest]
            last = max(above, key=lambda piece: piece.row, default=None)
            if last and _same_cell(last, run, span, columns, ruling, counting):
                last.runs.append(run)
                if all(piece is last for piece in above):
                    end = max(last.col + last.cols, span.stop)
                    last.col = min(last.col, span.start)
                    last.cols = end - last.col
                    lowest.update(dict.fromkeys(span, last))
            else:
                pieces.append(DraftCell(last.row + 1 if last else 0, span.start, [run], cols=len(span)))
                lowest.update(dict.fromkeys(span, pieces[-1]))
    return pieces, _stretch(pieces, columns, ruling)


def _under(run: Run, lines: Sequence[Line]) -> list[Run]:
    return [other for other in runs_of(lines) if other.x0 < run.x1 and other.x1 > run.x0]


def _cut_line(head: Sequence[Line], n: int, columns: Columns, ruling: Ruling, words: Sequence[Word]) -> Line:
    """Names of tight columns run together. They part on the lowest line, and where each sits on another."""
    parts = []
    for run in head[n].runs:
        pieces = cut_at_spaces(run, columns, words)
        if len(pieces) > 1:
            below = [other for line in head[n + 1 :] for other in _under(run, [line])]
            below = [part for other in below for part in cut_at_spaces(other, columns, words)]
            ruled = any(columns.ruled[col] for col in columns.touched(run.x0, run.x1)[:-1])
            under = runs_of(head[n + 1 :])
            wrapping = sum(any(_in_line(a, b) for b in under) for a in head[n].runs)
            stacked = wrapping > max(len(head[n].runs) / 2, 2) and all(
                any(_in_line(a, b) for b in below) for a in pieces
            )
            named = {columns.at(other.middle) for other in under}
            lowest = (
                not below
                and named.isdisjoint(columns.touched(run.x0, run.x1))
                and (len(head[n].runs) > 1 or len(head) == 1)
            )
            if ruled or not (lowest or (stacked and len(pieces) == len(run.words))):
                pieces = cut(run, columns, words)
        parts += pieces
    return make_line(parts)


def _in_line(a: Run, b: Run) -> bool:
    return min(abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs(a.middle - b.middle)) < ALIGNED_EM * a.size


def _reach(lines: Sequence[Line], columns: Columns) -> list[tuple[float, float]]:
    """The extent of each column, with its lowest name."""
    reach = list(zip(columns.lefts, columns.rights, strict=True))
    for n, line in enumerate(lines):
        for run in line.runs:
            hit = columns.touched(run.x0, run.x1)
            if len(hit) == 1 and not _under(run, lines[n + 1 :]):
                reach[hit[0]] = min(reach[hit[0]][0], run.x0), max(reach[hit[0]][1], run.x1)
    return reach


def _spans(
    lines: Sequence[Line], n: int, columns: Columns, reach: list[tuple[float, float]], ruling: Ruling
) -> list[range]:
    line, lower = lines[n], lines[n + 1 :]
    named = {columns.at(run.middle) for run in runs_of(lower)}
    walls = ruling.walls(line.y)
    spans, settled = [], []
    for run in line.runs:
        drawn = _drawn_span(run, line, lower, columns, walls, ruling, named)
        spans.append(drawn or _covered(run, columns, reach, named))
        settled.append(bool(drawn) or bool(run.angle))
    for k in range(1, len(spans)):
        left, right = spans[k - 1], spans[k]
        if left.stop > right.start and left != right:
            border = min(max(columns.at(line.runs[k].x0), left.start + 1), right.stop - 1)
            if left.start < border:
                spans[k - 1], spans[k] = range(left.start, border), range(border, right.stop)
    if tiles := _tiles(line, lower, columns, spans):
        return [span if done else tile for span, tile, done in zip(spans, tiles, settled, strict=True)]
    for k, run in enumerate(line.runs):
        if not settled[k] and spans[k].start and set(spans[k]) <= named:
            floor = max(spans[k - 1].stop, 1) if k else 1
            ceiling = spans[k + 1].start if k + 1 < len(spans) else len(columns)
            lone = len(line.runs) == 1 and not _wraps_into(run, lower)
            if len(spans[k]) > 1 or lone:
                spans[k] = _centred(run, spans[k], range(floor, ceiling), reach, named)
    return spans


def _covered(run: Run, columns: Columns, reach: list[tuple[float, float]], named: set[int]) -> range:
    home = columns.at(run.middle)
    if run.angle:
        return range(home, home + 1)
    slack = 0.3 * run.size
    hit = [n for n, (x0, x1) in enumerate(reach) if x0 < run.x1 - slack and x1 > run.x0 + slack]
    if not hit:
        right = next((n for n, (x0, _) in enumerate(reach) if x0 >= run.middle), 0)
        if right > 1 and {right - 1, right} <= named:
            return range(right - 1, right + 1)
    if len(hit) > 1 and not named & set(hit):
        hit = list(columns.touched(run.x0 + slack, run.x1 - slack))
    return range(hit[0], hit[-1] + 1) if hit else range(home, home + 1)


def _drawn_span(
    run: Run,
    line: Line,
    lower: Sequence[Line],
    columns: Columns,
    walls: list[float],
    ruling: Ruling,
    named: set[int],
) -> range:
    """The columns that a box around the name, or a rule under it, gives to it."""

    def alone(span: range) -> bool:
        return not any(other is not run and columns.at(other.middle) in span for other in line.runs)

    boxed = range(0)
    if any(columns.lefts[0] < x < columns.rights[-1] for x in walls):
        boxed = ruled_span(run, columns, walls, 0.0)
        if len(boxed) == 1:
            return boxed
    for rule in ruling.between(
        run.y, run.y + UNDERLINE_EM * run.size * (2 if _wraps_into(run, lower) else 1)
    ):
        if rule.start <= run.middle <= rule.end and any(
            other.y > rule.at for other in _under_rule(rule, lower)
        ):
            middles = ((columns.lefts[n] + columns.rights[n]) / 2 for n in range(len(columns)))
            under = [
                n for n, x in enumerate(middles) if rule.start <= x <= rule.end and (not boxed or n in boxed)
            ]
            span = range(under[0], under[-1] + 1) if under else range(0)
            if len(span) == len(columns) and len(line.runs) == 1:
                whole = abs(run.middle - (rule.start + rule.end) / 2) < run.size / 2 and all(columns.ruled)
                return span if whole or run.x0 < columns.rights[0] else span[1:]
            if span and alone(span) and len(span) < len(columns):
                return span
            break
    if boxed and alone(boxed):
        spanning = len(named & set(boxed)) > 1 or all(columns.ruled[n] for n in boxed[:-1])
        own_lines = len(columns.touched(run.x0, run.x1)) <= 1 and _wraps_into(run, lower)
        if spanning and (not own_lines or all(columns.ruled[n] for n in boxed[:-1])):
            return boxed
    return range(0)


def _under_rule(rule: tuple[float, float, float], lower: Sequence[Line]) -> list[Run]:
    return [run for run in runs_of(lower) if rule[1] <= run.middle <= rule[2]]


def _wraps_into(run: Run, lower: Sequence[Line]) -> bool:
    """Whether the text just below is set like a next line of the same name."""
    below = [other for other in _under(run, lower) if other.y - run.y < 1.45 * run.size]
    if len(below) != 1 or below[0].bold != run.bold or abs(below[0].size - run.size) > run.size / 6:
        return False
    other = below[0]
    return (
        min(abs(run.x0 - other.x0), abs(run.x1 - other.x1), abs(run.middle - other.middle)) < 0.3 * run.size
    )


def _tiles(line: Line, lower: Sequence[Line], columns: Columns, spans: list[range]) -> list[range] | None:
    """Where the names below repeat, as Men and Women do, each round belongs to one name above."""
    names = [""] * len(columns)
    for run in runs_of(lower):
        names[columns.at(run.middle)] += run.text
    for period in range(2, len(columns) // 2 + 1):
        for start in range(1, len(columns) - 2 * period + 1):
            first = names[start : start + period]
            if (
                not all(first)
                or len(set(first)) < period
                or first != names[start + period : start + 2 * period]
            ):
                continue
            rounds = [
                range(at, at + period)
                for at in range(start, len(columns), period)
                if names[at : at + period] == first
            ]
            owners = [
                [k for k, run in enumerate(line.runs) if columns.at(run.middle) in tile] for tile in rounds
            ]
            if all(len(owner) == 1 and len(spans[owner[0]]) <= period for owner in owners):
                tiled = {owner[0]: tile for owner, tile in zip(owners, rounds, strict=True)}
                if len({line.runs[k].text for k in tiled}) > 1 or len(spans[owners[0][0]]) > 1:
                    return [tiled.get(k, span) for k, span in enumerate(spans)]
    return None


def _centred(run: Run, span: range, room: range, reach: list[tuple[float, float]], named: set[int]) -> range:
    """The widest range of named columns that the run is centred over."""
    best = span
    for start in range(span.start, room.start - 1, -1):
        if start not in named:
            break
        for stop in range(span.stop, room.stop + 1):
            if stop - 1 not in named:
                break
            # Figures stand at the right of their cells, so the cell begins nearer the column before.
            right = reach[stop - 1][1]
            lefts = reach[start][0], max(reach[start - 1][1], reach[start][0] - 4 * run.size)
            low, high = (lefts[1] + right) / 2, (lefts[0] + right) / 2
            off = max(low - run.middle, run.middle - high, 0)
            if off <= CENTRED_EM * run.size / 2 and stop - start > len(best):
                best = range(start, stop)
    return best


def _ruled_off(upper: Run, lower: Run, span: range, columns: Columns, ruling: Ruling) -> bool:
    x0, x1 = columns.lefts[span.start], columns.rights[span.stop - 1]
    return ruling.cover(upper.y, lower.y, x0, x1) >= RULED_SHARE


def _same_cell(
    piece: DraftCell, run: Run, span: range, columns: Columns, ruling: Ruling, counting: bool
) -> bool:
    last = piece.runs[-1]
    if abs(last.y - run.y) < 0.4 * run.size or (last.angle and run.angle and piece.cols == 1):
        return True
    if (counting and any(c.isdigit() for c in run.text)) or _ruled_off(last, run, span, columns, ruling):
        return False
    if (piece.col, piece.cols) == (span.start, len(span)):
        return True
    aligned = abs(last.middle - run.middle) < 0.3 * run.size and run.y - last.y < 1.45 * run.size
    return aligned and len(span) > 1 or aligned and shapes.begins_midway(run.text) and piece.cols == 2


def _stretch(pieces: list[DraftCell], columns: Columns, ruling: Ruling) -> int:
    """Let each name fill the levels that nothing else takes, as far as the rules allow."""
    depth = max((piece.row + 1 for piece in pieces), default=0)
    heights = [[run.y for piece in pieces if piece.row == row for run in piece.runs] for row in range(depth)]
    taken = {place for piece in pieces for place in piece.places}
    for piece in sorted(pieces, key=lambda piece: -piece.row):
        span = range(piece.col, piece.col + piece.cols)
        first, start = piece.runs[0], piece.row
        free = start + 1
        while free < depth and not any((free, col) in taken for col in span):
            free += 1
        x0, x1 = columns.lefts[span.start], columns.rights[span.stop - 1]
        taken.difference_update(piece.places)
        while piece.row + 1 < free and ruling.cover(min(heights[piece.row]), first.y, x0, x1) >= RULED_SHARE:
            if any(ruling.cover(min(heights[piece.row]), first.y, x0, x1) < RULED_SHARE for _ in (0,)):
                break
            if first.y < max(heights[piece.row + 1]) - 3 * first.size and not first.angle:
                break
            piece.row += 1
        end = piece.row + 1
        while end < free and ruling.cover(piece.runs[-1].y, max(heights[end]), x0, x1) < RULED_SHARE:
            end += 1
        piece.rows = end - piece.row
        taken.update(piece.places)
    return depth
