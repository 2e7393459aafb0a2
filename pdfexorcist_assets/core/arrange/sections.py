"""Sections under one header: the first heading may stand above it, and the header again under each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Word


def with_sections(layout: Layout, words: Sequence[Word]) -> Layout:
    """With every heading among the rows, and the header once."""
    height = layout.header_rows
    if not height:
        return layout
    rows: dict[int, list[Slot]] = defaultdict(list)
    for slot in layout.slots:
        rows[slot.row].append(slot)

    def texts(row: int) -> list[str]:
        return [" ".join(words[n].text for n in slot.words) for slot in rows.get(row, ())]

    def is_banner(row: int) -> bool:
        own = rows.get(row, [])
        return len(own) == 1 and own[0].col == 0 and own[0].col_span == width > 1 and bool(own[0].words)

    def style(row: int) -> tuple[bool, float]:
        word = words[rows[row][0].words[0]]
        return word.bold, round(word.size, 1)

    count, width = max(rows) + 1, max(slot.col + slot.col_span for slot in layout.slots)
    order = list(range(count))
    body = range(height, count - 1)
    heads = height > 1 and is_banner(0) and not is_banner(height)
    if heads and any(is_banner(row) and style(row) == style(0) for row in body):
        order = [*range(1, height), 0, *range(height, count)]
        height -= 1
    names = [texts(row) for row in order[:height]]
    opening = next((words[slot.words[0]].text for slot in rows[order[0]] if slot.words), None)
    for row in body:
        first = next((words[slot.words[0]].text for slot in rows.get(row, ()) if slot.words), None)
        if first == opening and row + height < count and [texts(row + n) for n in range(height)] == names:
            order = [kept for kept in order if not row <= kept < row + height]
    if order == list(range(count)):
        return layout
    slots = tuple(replace(slot, row=new) for new, old in enumerate(order) for slot in rows.get(old, ()))
    if sum(slot.row_span * slot.col_span for slot in slots) != len(order) * width:
        return layout  # a cell spans the rows that would move
    return replace(layout, slots=slots, header_rows=height)
