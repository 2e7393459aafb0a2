"""The level and parent of each row, from how far its label is indented."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from pdfexorcist_assets.core.text.labels import mentions_total
from pdfexorcist_assets.model.grid import Cell

INDENT_STEP_EMS = 0.4
DIGIT_EMS = 0.6
DEFAULT_SIZE_POINTS = 10.0

_NUMBERING = re.compile(r"\d*")


def outline(labels: Sequence[Cell]) -> list[tuple[int, int | None]]:
    """The level of each label, and the index of the one that it is indented under."""
    if not any(cell.indent for cell in labels) or not _flush_left(labels):
        return [(0, None)] * len(labels)
    places: list[tuple[int, int | None]] = []
    open_rows: list[int] = []
    for index, cell in enumerate(labels):
        indented_total = open_rows and mentions_total(cell.text) and _deeper(cell, labels[open_rows[-1]])
        has_children = index + 1 < len(labels) and _deeper(labels[index + 1], cell)
        # A total is often set in further than the rows that it adds up, and is no child of the last one.
        if places and (not cell.text or cell is labels[index - 1] or (indented_total and not has_children)):
            places.append(places[-1])
            continue
        while open_rows and not _deeper(cell, labels[open_rows[-1]]):
            open_rows.pop()
        places.append((len(open_rows), open_rows[-1] if open_rows else None))
        if cell.text:
            open_rows.append(index)
    return places


def _deeper(cell: Cell, other: Cell) -> bool:
    size = cell.size or DEFAULT_SIZE_POINTS
    # "9." starts further in than "10." where the numbers are set flush right.
    digits = [len(match[0]) if (match := _NUMBERING.match(c.text)) else 0 for c in (cell, other)]
    allowance = max(digits[1] - digits[0], 0) * DIGIT_EMS if all(digits) else 0
    return cell.indent - other.indent > (INDENT_STEP_EMS + allowance) * size


def _flush_left(labels: Sequence[Cell]) -> bool:
    """Centred and right-aligned labels start anywhere, and that means nothing."""
    boxed = [(cell.indent, cell.box.width) for cell in labels if cell.text and cell.box]
    if len({round(width) for _, width in boxed}) < 2:
        return True
    lefts = _aligned(indent for indent, _ in boxed)
    return all(lefts >= _aligned(indent + share * width for indent, width in boxed) for share in (0.5, 1))


def _aligned(positions: Iterable[float]) -> int:
    """How many pairs lie within about a point of each other."""
    counts = Counter(map(round, positions))
    return sum(n * (n + counts[point - 1] + counts[point + 1]) for point, n in counts.items())
