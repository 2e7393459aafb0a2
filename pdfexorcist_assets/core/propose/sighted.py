"""Proposals from the boxes that an engine gives: the PDF's tags, the learned model, another extractor.

They bring no text. Our own words go into their cells, whole.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pdfexorcist_assets.core.propose import geometric, panels
from pdfexorcist_assets.core.propose.assembly import assemble, assemble_plain, cell_runs, close_up
from pdfexorcist_assets.core.propose.contrast import header_height
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.runs import bounds
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import enclosing
from pdfexorcist_assets.model.layout import SeenCell, SeenTable

FEWEST_CELLS = 4
MARGIN_PT = 1.0


def propose(part: PagePart, tables: Sequence[SeenTable]) -> Iterator[Proposal]:
    for table in tables:
        inside = part.within(enclosing(cell.box for cell in table.cells).padded(MARGIN_PT))
        if proposal := _proposal(inside, table):
            yield from panels.split(inside, proposal, partial(_proposal, table=table))


def propose_extents(part: PagePart, tables: Sequence[SeenTable]) -> Iterator[Proposal]:
    """What the geometry makes of the words of each table, if it is told where the table starts and ends."""
    for table in tables:
        inside = part.within(enclosing(cell.box for cell in table.cells).padded(MARGIN_PT))
        for proposal in geometric.propose(replace(inside, whole=True)):
            yield replace(proposal, abstains=frozenset({"header", "rows", "columns"}))


def _proposal(part: PagePart, table: SeenTable) -> Proposal | None:
    held: dict[SeenCell, list[int]] = defaultdict(list)
    words = part.page.words
    level: dict[float, list[SeenCell]] = {}
    for n in part.text:
        x, y = words[n].box.centre
        if y not in level:
            level[y] = [cell for cell in table.cells if cell.box.top <= y <= cell.box.bottom]
        if home := next((cell for cell in level[y] if cell.box.x0 <= x <= cell.box.x1), None):
            held[home].append(n)
    if len(held) < FEWEST_CELLS:
        return None
    cells = [DraftCell(s.row, s.col, cell_runs(words, own), s.rows, s.cols) for s, own in held.items()]
    named = [cell for cell, seen in zip(cells, held, strict=True) if seen.row < table.header_rows]
    cells = _with_signs(cells)
    close_up(cells, [0.0] * max(cell.col + cell.cols for cell in cells))
    width, first = max(cell.col + cell.cols for cell in cells), header_height(part, cells)
    dividers = _dividers([cell for cell in cells if cell.row >= first], width) or _dividers(cells, width)
    if not dividers or dividers != sorted(dividers):
        return None
    if not table.spanned:
        draft = assemble_plain(part, cells, dividers, first)
        return Proposal(draft) if draft else None
    # Authors often mark only the first row of a header, or none.
    height = max(first, *(cell.row + cell.rows for cell in named), 0)
    edges = (-1e9, *dividers, 1e9)
    if all(edges[c.col] < bounds(c.runs).centre[0] < edges[c.col + c.cols] for c in cells if c.row < height):
        draft = assemble(part, cells, dividers, height)
        return Proposal(draft, drawn_spans=True) if draft else None
    # The spans of blank cells are lost, and with them the places of the names.
    draft = assemble_plain(
        part, [DraftCell(cell.row, cell.col, cell.runs) for cell in cells], dividers, height
    )
    return Proposal(draft) if draft else None


def _with_signs(cells: Sequence[DraftCell]) -> list[DraftCell]:
    """Authors give a currency sign, a percent sign or a closing bracket a cell of its own."""
    kept: list[DraftCell] = []
    for cell in sorted(cells, key=lambda cell: (cell.row, cell.col)):
        before = kept[-1] if kept and kept[-1].row == cell.row else None
        if before and before.text in shapes.CURRENCY and cell.runs[0].value:
            cell.runs.insert(0, kept.pop().runs[0])
        elif before and before.runs[-1].value and cell.text in ("%", ")", ")%"):
            before.runs += cell.runs
            continue
        kept.append(cell)
    return kept


def _dividers(cells: Sequence[DraftCell], width: int) -> list[float]:
    """Halfway between the text of neighbouring columns, which a few long labels do not move."""
    dividers = []
    for col in range(1, width):
        ends = sorted(bounds(c.runs).x1 for c in cells if c.col + c.cols == col)
        start = min((bounds(c.runs).x0 for c in cells if c.col == col), default=None)
        if start is None or not ends:
            return []
        dividers.append((max((x for x in ends if x < start), default=start) + start) / 2)
    return dividers
