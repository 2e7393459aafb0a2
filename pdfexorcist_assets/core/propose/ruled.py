"""The proposer that rests on rules and fills: boxes where they close, and bands where they run across."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pdfexorcist_assets.core.propose import panels
from pdfexorcist_assets.core.propose.assembly import assemble, assemble_plain, close_up
from pdfexorcist_assets.core.propose.banded import banded_tables
from pdfexorcist_assets.core.propose.boxes import boxed_cells
from pdfexorcist_assets.core.propose.contrast import by_row, header_height
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.geometric.detect.frames import find_frames, widen
from pdfexorcist_assets.core.propose.geometric.drafting import make_draft
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Run, to_lines
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.structure import Aspect

FEWEST_WORDS = 4
JOINT_PT = 20.0  # the most white between two frames of one table
SAME_WALL_PT = 3.0
SPLIT_SHARE = 0.3  # of a column's cells hold two things side by side, if rules leave columns out
MOST_HEADING_LINES = 3  # of a cell across the whole table that is still one of its rows
FEW_CELLS = 4  # in a row with fewer, several labels alone show several rows


def propose(part: PagePart) -> list[Proposal]:
    frames = _joined(part, [f for f in find_frames(part.ruling) if len(f[1].across) + len(f[1].down) > 2])
    found: list[Proposal] = []
    for box, frame in frames:
        taken = {n for proposal in found for n in proposal.words}
        free = replace(part, indices=[n for n in part.indices if n not in taken]) if taken else part
        if sum(box.contains(run.middle, run.y) for run in part.runs) < FEWEST_WORDS:
            continue
        others = [other for other, _ in frames if not other.overlaps(box)] + list(part.page.figures)
        box = widen(box, [run for run in part.runs if not run.angle], others)
        found += _framed_tables(free, box, frame)
    return found + [banded for banded in banded_tables(part) if _adds_to(banded, found)]


def _adds_to(banded: Proposal, framed: Sequence[Proposal]) -> bool:
    """Text that runs over a wall breaks its frame in pieces, while the rules across go on."""
    met = [other for other in framed if not other.words.isdisjoint(banded.words)]
    return not met or (len(met) > 1 and all(other.words <= banded.words for other in met))


def _joined(part: PagePart, frames: list[tuple[Box, Ruling]]) -> list[tuple[Box, Ruling]]:
    """Frames one under another, with the same verticals and nothing between them, are one."""
    joined: list[tuple[Box, Ruling]] = []
    for box, frame in sorted(frames, key=lambda entry: entry[0].top):
        for n, (upper, rules) in enumerate(joined):
            between = Box(box.x0, upper.bottom, box.x1, box.top)
            if (
                -SAME_WALL_PT < between.height <= JOINT_PT
                and max(abs(upper.x0 - box.x0), abs(upper.x1 - box.x1)) <= SAME_WALL_PT
                and _shares_walls(rules, frame)
                and not any(between.contains(run.middle, run.y) for run in part.runs)
                and not _start_alike(part, upper, box)
            ):
                both = Ruling(
                    tuple(sorted(rules.across + frame.across)), tuple(sorted(rules.down + frame.down))
                )
                joined[n] = enclosing((upper, box)), both
                break
        else:
            joined.append((box, frame))
    return sorted(joined, key=lambda entry: entry[0].width * entry[0].height)


def _start_alike(part: PagePart, *frames: Box) -> bool:
    """With the same text, or with several names on a shade that their last line has not."""
    starts = [to_lines(run for run in part.runs if box.contains(run.middle, run.y)) for box in frames]
    if len({own[0].text if own else "" for own in starts}) == 1:
        return True
    if not all(len(own) > 1 and len(own[0].runs) > 1 and not holds_data(own[0]) for own in starts):
        return False
    grounds = {tuple(part.ground(line.runs[-1]) for line in (own[0], own[-1])) for own in starts}
    return len(grounds) == 1 and len(set(grounds.pop())) == 2


def _shares_walls(a: Ruling, b: Ruling) -> bool:
    few, many = sorted(({round(rule.at) for rule in frame.down} for frame in (a, b)), key=len)
    return all(any(abs(x - other) <= SAME_WALL_PT for other in many) for x in few)


def _framed_tables(part: PagePart, box: Box, frame: Ruling) -> Iterator[Proposal]:
    cells, dividers = boxed_cells(part, box, frame) if part.within(box).text else ([], [])
    if not dividers:
        return
    stretches = list(_stretches(by_row(cells), len(dividers) + 1))
    for title, rows in stretches:
        own = [cell for row in rows for cell in row]
        inside = replace(part, indices=[n for cell in own for run in cell.runs for n in run.words])
        if len(own) < len(cells):
            # Without the boxes of a title block, the columns may be fewer.
            own, kept = boxed_cells(inside, box, frame)
        else:
            kept = dividers
        if kept and (proposal := _proposal(inside, own, kept)):
            parts = panels.split(
                inside, proposal, lambda panel: _proposal(panel, *boxed_cells(panel, box, frame))
            )
            yield replace(parts[0], titles=(title,))
            yield from parts[1:]


def _stretches(rows: Sequence[list[DraftCell]], width: int) -> Iterator[tuple[str, list[list[DraftCell]]]]:
    """The rows of each table in a frame, with its title: one frame may also hold titles, notes and prose."""

    def is_banner(row: Sequence[DraftCell]) -> bool:
        return len(row) == 1 and row[0].cols == width

    def ends_table(row: Sequence[DraftCell]) -> bool:
        return is_banner(row) and (
            len(to_lines(row[0].runs)) > MOST_HEADING_LINES
            or shapes.opens_caption(row[0].text)
            or shapes.opens_note(row[0].text)
        )

    cuts = [n for n, row in enumerate(rows) if ends_table(row)]
    for start, stop in pairwise((0, *cuts, len(rows))):
        own, title = list(rows[start:stop]), []
        while own and (is_banner(own[-1]) or not own[-1]):
            own.pop()
        # A banner that heads the first of several sections stays, as the others do.
        first = next((n for n, row in enumerate(own) if not is_banner(row)), 0)
        # So does one that is set like the names under it.
        stays = any(is_banner(row) and _alike(row[0], own[first - 1][0]) for row in own[first:] if first)
        stays |= bool(first and own[first]) and _is_name(own[first - 1][0], own[first][-1])
        for _ in range(first - stays):
            title.append(own.pop(0)[0].text)
        if len(own) > 1:
            yield " ".join(title), own


def _is_name(banner: DraftCell, name: DraftCell) -> bool:
    one_line = len(banner.runs) == 1 and not shapes.opens_caption(banner.text)
    return one_line and banner.runs[0].size <= name.runs[0].size


def _alike(a: DraftCell, b: DraftCell) -> bool:
    one, other = a.runs[0], b.runs[0]
    flush = min(abs(one.x0 - other.x0), abs(one.middle - other.middle)) < one.size
    return flush and (one.bold, one.size) == (other.bold, other.size) and not shapes.opens_caption(b.text)


def _proposal(part: PagePart, cells: list[DraftCell], dividers: list[float]) -> Proposal | None:
    if not dividers:
        return None
    dividers = close_up(cells, dividers)
    height = header_height(part, cells)
    body = [cell for cell in cells if cell.row >= height]
    if not body:
        return None
    abstains: set[Aspect] = set()
    if _holds_several_rows(by_row(body)):
        abstains.add("rows")
    if _holds_several_columns(cells, height):
        abstains.add("columns")
    if abstains:
        if "rows" in abstains and not height:
            abstains.add("header")
        top = min(run.y for cell in body for run in cell.runs)
        lines = to_lines(part.runs)
        named = None if "header" in abstains else sum(line.y < top - line.size / 2 for line in lines)
        own = () if "columns" in abstains else dividers
        return Proposal(make_draft(lines, part.page.words, part.ruling, own, named), frozenset(abstains))
    names = [cell for cell in cells if cell.row < height]
    if not any(_side_by_side(cell.runs) for cell in names if cell.cols > 1) and (
        draft := assemble(part, cells, dividers, height)
    ):
        return Proposal(draft, drawn_spans=True)
    plain = [DraftCell(cell.row, cell.col, cell.runs) for cell in cells]
    draft = assemble_plain(part, plain, dividers, height)
    return Proposal(draft) if draft else None


def _holds_several_rows(rows: Sequence[Sequence[DraftCell]]) -> bool:
    filled = [row for row in rows if row]
    for row in filled:
        own = [cell for cell in row if cell.rows == 1]
        if max((len(cell.runs) for cell in own), default=0) < 2:
            continue
        labels = len(to_lines(own[0].runs))
        stacks = [len(to_lines(r for r in cell.runs if r.value and r.text[0] not in "([")) for cell in own]
        whole = [n for n, cell in zip(stacks, own, strict=True) if n > 1 and 2 * n > len(cell.runs)]
        if whole and (max(whole) > 2 and len(whole) > 1 or labels >= max(whole)):
            return True
        if (
            len(filled) < FEW_CELLS
            and labels > 2
            and not any(shapes.begins_midway(r.text) for r in own[0].runs)
        ):
            return True
    return False


def _side_by_side(runs: Sequence[Run]) -> list[tuple[Run, Run]]:
    return [
        (a, b)
        for a, b in pairwise(runs)
        if abs(a.y - b.y) < a.size / 2 and a.text not in shapes.CURRENCY and not shapes.is_suffix(b.text)
    ]


def _holds_several_columns(cells: Sequence[DraftCell], height: int) -> bool:
    for col in {cell.col for cell in cells}:
        own = [cell for cell in cells if cell.col == col and cell.cols == 1]
        body = [_side_by_side(cell.runs) for cell in own if cell.row >= height]
        named = any(_side_by_side(cell.runs) for cell in own if cell.row < height)
        split = sum(any(named or not height or _are_two_figures(a, b) for a, b in pairs) for pairs in body)
        if split > SPLIT_SHARE * len(body):
            return True
    return False


def _are_two_figures(a: Run, b: Run) -> bool:
    return shapes.is_number(a.text) and shapes.is_number(b.text) and b.text[0] not in "(["
