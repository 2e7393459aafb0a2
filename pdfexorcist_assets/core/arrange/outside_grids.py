"""The grids of another extractor, as one more vote on placement."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Page

METHODS_TO_PLACE = 2


class OutsideCell(NamedTuple):
    table: int
    row: int
    col: int
    box: Box
    text: str = ""


def with_vote(layout: Layout, page: Page, engine: str, cells: Sequence[OutsideCell]) -> Layout:
    """The engine backs a slot if it has those words in one cell, in the row and column of their neighbours.

    It abstains where it has no cell, or several: extractors differ on wrapped text, harmlessly.
    """
    homes = {slot: home for slot in layout.slots if (home := _home(slot, page, cells))}
    rows: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    cols: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for slot, home in homes.items():
        rows[slot.row][home.table, home.row] += 1
        cols[slot.col][home.table, home.col] += 1
    tenants = Counter(homes.values())

    def voted(slot: Slot) -> Slot:
        home = homes.get(slot)
        if home is None or slot.row_span > 1 or slot.col_span > 1:
            return slot
        in_row, in_col = rows[slot.row], cols[slot.col]
        fits = in_row[home.table, home.row] == max(in_row.values())
        fits &= in_col[home.table, home.col] == max(in_col.values())
        if fits and tenants[home] == 1:
            methods = (*slot.methods, engine)
            carried = len(methods) >= METHODS_TO_PLACE and len(methods) > len(slot.opposed)
            return replace(slot, methods=methods, placed=slot.placed or carried)
        opposed = (*slot.opposed, engine)
        return replace(slot, opposed=opposed, placed=slot.placed and len(slot.methods) > len(opposed))

    return replace(layout, slots=tuple(map(voted, layout.slots)))


def _home(slot: Slot, page: Page, cells: Sequence[OutsideCell]) -> OutsideCell | None:
    centres = [page.words[index].box.centre for index in slot.words if page.words[index].role == "text"]
    if not centres:
        return None
    return next((cell for cell in cells if all(cell.box.contains(x, y) for x, y in centres)), None)
