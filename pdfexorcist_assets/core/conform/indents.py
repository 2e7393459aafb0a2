"""How deep each label of a column is indented, across all the pages of a table."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from pdfexorcist_assets.model.grid import Cell

STEP_EMS = 0.3  # the least difference between two levels
DIGIT_EMS = 0.55
DEFAULT_SIZE_POINTS = 3.0  # where the font is unknown, as in a spreadsheet, so that one space is a step

_NUMBERING = re.compile(r"\d{1,3}(?=[.)]?\s)")


def indent_ranks(
    labels: Sequence[Cell], heads: Sequence[float], edges: Sequence[float], headed: bool
) -> list[int]:
    """For each label, `heads` has the indent of its header, and `edges` where its table starts on the page.

    A table's edge moves when a page has only deep rows, and the page's edge when margins alternate. So
    indents are measured from the header, from the page and from the table, and the tidiest one counts.
    """
    size = median(cell.size for cell in labels) or DEFAULT_SIZE_POINTS
    digits = list(map(_digits, labels))
    most = max(digits)
    plain = [cell.indent for cell in labels]
    # "9." starts further in than "10." where the numbers are set flush right.
    padded = [x - (most - n) * DIGIT_EMS * size * bool(n) for x, n in zip(plain, digits, strict=True)]
    measures = []
    for indents in (plain, padded) if most > 1 else (plain,):
        from_header = [indent - head for indent, head in zip(indents, heads, strict=True)]
        from_page = [indent + edge for indent, edge in zip(indents, edges, strict=True)]
        measures += [from_header, from_page, indents] if headed else [from_page, indents, from_header]
    return min((_ranks(indents, STEP_EMS * size) for indents in measures), key=max)


def is_deeper(cell: Cell, other: Cell) -> bool:
    """For two labels of one grid."""
    allowance = max(_digits(other) - _digits(cell), 0) * DIGIT_EMS if _digits(cell) else 0
    return cell.indent - other.indent > (STEP_EMS + allowance) * (other.size or DEFAULT_SIZE_POINTS)


def _digits(cell: Cell) -> int:
    return len(match[0]) if (match := _NUMBERING.match(cell.text)) else 0


def _ranks(indents: Sequence[float], step: float) -> list[int]:
    starts = [right for left, right in pairwise(sorted(set(indents))) if right - left > step]
    return [bisect_right(starts, indent) for indent in indents]
