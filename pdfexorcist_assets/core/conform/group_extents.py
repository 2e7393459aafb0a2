"""Which rows each label stands for: it is printed at the top of its group, in the middle or at the foot."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.locate.shapes.cells import height_of
from pdfexorcist_assets.core.locate.text import DEFAULT_SIZE_POINTS
from pdfexorcist_assets.model.grid import Cell

CENTRED_WITHIN_EMS = 0.4

_UNFINISHED = re.compile(r"(?:\b(?:of|and|or|the|for)|[-,&/])$")


class Member(NamedTuple):
    row: int  # in its table
    label: Cell | None
    own: str  # what tells the row from the others of its group; "" where only the label is printed
    height: float | None  # of its other cells, down the page
    lines: tuple[float, ...] = ()  # the height of each line that they print
    ends: bool = False  # a total, a struck label or a heading across the columns, which no group passes


class Extent(NamedTuple):
    labelled: list[int]  # the rows that print the label, several where it wraps
    rows: list[int]


Run = list[Member]


def extents(members: Sequence[Member], from_the_top: bool) -> list[Extent] | None:
    """None where the page allows no reading."""
    sections: list[Run] = [[]]
    for member in members:
        if member.ends:
            sections.append([])
        else:
            sections[-1].append(member)
    found: list[Extent] = []
    for section in sections:
        if any(member.label for member in section):
            runs = _from_the_top(section) if from_the_top else _runs(section)
            if runs is None:
                return None
            found += (Extent([m.row for m in run if m.label], [m.row for m in run if m.own]) for run in runs)
    return [extent for extent in found if extent.labelled and extent.rows]


def _runs(members: Run) -> list[Run] | None:
    top = _from_the_top(members)
    if rounds := _rounds(members):
        return rounds
    centred = _centred(members)
    if not members[0].label:
        return centred
    # Groups of three and three rows are also centred groups of one and five, so that takes another sign.
    between = any(map(_is_off_its_line, members)) or any(m.label and not m.own for m in members[1:])
    return centred if centred and between and members[0].own else top


def _from_the_top(members: Run) -> list[Run]:
    runs: list[Run] = []
    for member in members:
        if not runs or (member.label and not _goes_on(runs[-1][-1].label, member.label)):
            runs.append([])
        runs[-1].append(member)
    return runs


def _goes_on(above: Cell | None, label: Cell) -> bool:
    """The label spans the row above, or is the rest of one that wraps."""
    if above is None or above.key == label.key:
        return above is not None
    return bool(_UNFINISHED.search(above.text)) or (label.text[:1].islower() and above.text[:1].isupper())


def _rounds(members: Run) -> list[Run] | None:
    """Where the groups have the same rows, a new one starts when their labels come round again."""
    owns = [member.own for member in members if member.own]
    if not owns or owns.count(owns[0]) < 2:
        return None
    runs: list[Run] = []
    for number, member in enumerate(members):
        heads = not member.own and number + 1 < len(members) and members[number + 1].own == owns[0]
        if not runs or ((member.own == owns[0] or heads) and any(other.own for other in runs[-1])):
            runs.append([])
        runs[-1].append(member)
    whole = {tuple(member.own for member in run if member.own) for run in runs}
    for run in runs:
        places = [number for number, member in enumerate(run) if member.label]
        rows = [member.own for member in run if member.own]
        adjacent = bool(places) and places[-1] - places[0] == len(places) - 1
        # A group that lacks its first row looks like a second line of the label before.
        if not adjacent or len(set(rows)) < len(rows) or (len(_labels(run)) > 1 and len(whole) > 1):
            return None
    return runs


def _labels(run: Run) -> list[Run]:
    return [part for part in _from_the_top(run) if part[0].label]


def _is_off_its_line(member: Member) -> bool:
    height = height_of([member.label]) if member.label else None
    if height is None or member.height is None or member.label is None or len(member.label.lines) > 1:
        return False
    reach = CENTRED_WITHIN_EMS * (member.label.size or DEFAULT_SIZE_POINTS)
    return all(abs(height - other) > reach for other in (member.height, *member.lines))


def _centred(members: Run) -> list[Run] | None:
    """Each group reaches as far below its label as above, and the last one ends with the rows."""
    runs: list[Run] = []
    start = 0
    for part in _labels(members):
        cells = [member.label for member in part if member.label]
        middle, top = height_of(cells), members[start].height if start < len(members) else None
        if middle is None or top is None:
            return None
        reach = CENTRED_WITHIN_EMS * (cells[0].size or DEFAULT_SIZE_POINTS)
        end = start
        while end < len(members) and (members[end].height or middle) <= 2 * middle - top + 2 * reach:
            end += 1
            if end < len(members) and (members[end].height or middle) < top:
                break  # the next page
        run = members[start:end]
        foot = run[-1].height if run else None
        if foot is None or abs((top + foot) / 2 - middle) > reach or len(_labels(run)) != 1:
            return None
        runs.append(run)
        start = end
    return runs if start == len(members) else None
