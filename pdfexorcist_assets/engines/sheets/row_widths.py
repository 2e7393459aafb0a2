"""Rows of a CSV file with more or fewer fields than its header: their values may be in the wrong columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import multimode

from pdfexorcist_assets.core.arrange.sheet_grid import SAMPLED_ROWS, split
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.verdict import Problem

Line = tuple[int, list[str]]  # a row, after the number of the line on which it starts

SHIFTED = "shifted_row"  # a Problem's kind
NAMED_LINES = 5
YEAR = re.compile(r"(19|20)\d\d")


def checked_rows(lines: Iterator[Line], problems: list[Problem]) -> Iterator[list[str]]:
    """The rows as they are. After the last, `problems` has those that do not fit."""
    head = list(islice(lines, SAMPLED_ROWS))
    start, width = header_of(head)
    # By the number of fields, and whether any past the header's last is filled.
    odd: dict[tuple[int, bool], list[int]] = defaultdict(list)
    counts: Counter[tuple[int, bool]] = Counter()
    even = open_ended = 0
    for number, row in chain(head, lines):
        yield row
        if number <= start:
            continue
        if len(row) == width:
            even += 1
            open_ended += not row[-1] and any(row[1:])
        elif sum(map(bool, row)) > 1 or any(row[width:]):  # a lone field is a heading or a note
            kind = len(row), bool("".join(row[width:]).strip())
            counts[kind] += 1
            if counts[kind] <= NAMED_LINES:
                odd[kind].append(number)
    for (fields, overflows), count in counts.items():
        # Some programs add or drop separators at a row's end. Where the others' last field may be blank, and
        # is written all the same, this one's length has another cause.
        if overflows or open_ended and even > count:
            problems += (_shifted(number, fields, width, count) for number in odd[fields, overflows])


def header_of(head: Sequence[Line]) -> tuple[int, int]:
    """The header's line, and its number of fields."""
    body = split([(index, row) for index, (_, row) in enumerate(head)])[1]
    if not body:
        return 0, 1
    usual = min(multimode(len(row) for _, row in body if sum(map(bool, row)) > 1), default=1)
    at = next((at for at, (_, row) in enumerate(body) if len(row) >= usual), 0)
    if at and any(read_number(text) and not YEAR.fullmatch(text) for text in body[at][1]):
        at -= 1  # that row is data, so the header is too short for most rows
    index, header = body[at]
    return head[index][0], len(header) if any(header[usual:]) else min(len(header), usual)


def _shifted(line: int, fields: int, width: int, count: int) -> Problem:
    advice = (
        'Quote a value that holds the separator, as in "1,200"' if fields > width else "Add what is missing"
    )
    others = f" ({count:,} lines are like it)" if count > NAMED_LINES else ""
    message = (
        f"The row on line {line} has {fields} fields and the header has {width}{others}, so its values "
        f"may be in the wrong columns. {advice}"
    )
    return Problem(SHIFTED, message, page=1, subject=f"line {line}")
