"""Records that are printed on two or three lines, under a header of as many lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfexorcist_assets.core.locate.continuation import Chain
from pdfexorcist_assets.core.locate.shapes.cells import Cells, blank, combined, unsettled
from pdfexorcist_assets.core.locate.shapes.record_lines import (
    Fragment,
    LineGroup,
    PrintedLine,
    by_kind,
    by_spacing,
    is_aside,
    kind_of,
    lines_of,
)
from pdfexorcist_assets.core.text.wording import fold, quoted
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.verdict import Problem

LINE_COUNTS = (3, 2)
SAMPLE_ROWS = 24  # in which the shape must show before the whole table is looked at
WHOLE_SHARE = 0.6  # of the records, that have all their lines
MIN_RECORDS = 2
MIN_CONSTANT_RECORDS = 3

_UNFINISHED = re.compile(r"(?:\b(?:of|and|or|per|in|to|for|by|the|de|du|der)|[-,])$", re.IGNORECASE)


class RecordField(NamedTuple):
    col: int
    places: tuple[int, ...]  # the lines of a record that hold its value
    name: Cell


def as_records(chain: Chain, expected: bool, problems: list[Problem]) -> Chain:
    if not chain[0].header:
        return chain
    head = lines_of(chain[0].header)
    sample = lines_of(chain[0].body[:SAMPLE_ROWS])
    for count in LINE_COUNTS:
        # Layout may have taken the header's lower lines for the first row.
        lent = max(count - len(head), 0)
        names = [*head, *sample[:lent]][-count:]
        if len(names) < count or not _may_name_fields(names, lent, expected):
            continue
        if not _read(names, sample[lent : len(sample) - (len(sample) - lent) % count], lent, expected):
            continue
        lines = [line for n, piece in enumerate(chain) for line in lines_of(piece.body, n)]
        repeats = {line.text for line in names}
        found = _read(names, [line for line in lines if line.text not in repeats], lent, expected)
        if found is None:
            continue
        groups, fields = found
        if odd := next((group for group in groups if not group.sound or _strays(group, fields)), None):
            line = next(line for place in odd.places for line in place)
            what = f"each record seems to take {count} lines, but the one at {quoted(line.text)} does not fit"
            problems.append(unsettled([fragment.cell for fragment in line.fragments.values()], what))
            return chain
        return _rebuilt(chain, groups, fields)
    return chain


def _may_name_fields(names: Sequence[PrintedLine], lent: int, expected: bool) -> bool:
    """Each line has names of its own, unlike a header that wraps or has units under it."""
    fragments = [fragment for line in names for fragment in line.fragments.values()]
    if any(
        kind_of(f) not in ("words", "code")
        for line in names[len(names) - lent :]
        for f in line.fragments.values()
    ):
        return False
    if len(names[0].fragments) < 2 or sum(len(line.fragments) for line in names[1:]) < 2 - expected:
        return False
    return expected or len({fold(fragment.text) for fragment in fragments}) == len(fragments)


def _read(
    names: Sequence[PrintedLine], lines: Sequence[PrintedLine], lent: int, expected: bool
) -> tuple[list[LineGroup], list[RecordField]] | None:
    count = len(names)
    groups = by_kind(lines, count) or (None if lent else by_spacing(lines, count))
    items = [g for g in groups or () if not any(is_aside(line) for line in g.places[0])]
    whole = [group for group in items if group.sound and all(group.places)]
    if not groups or len(whole) < max(MIN_RECORDS, WHOLE_SHARE * len(items)):
        return None
    values: dict[tuple[int, int], list[Fragment]] = {}
    for group in whole:
        for place, (line, *_) in enumerate(group.places):
            for col, fragment in line.fragments.items():
                values.setdefault((place, col), []).append(fragment)
    if lent and not any(
        kind_of(f[0]) in ("amount", "date") for (p, _), f in values.items() if p >= count - lent
    ):
        return None
    fields: list[RecordField] = []
    for col in sorted({col for line in names for col in line.fragments} | {col for _, col in values}):
        own = _fields(col, names, {p: f for (p, c), f in values.items() if c == col}, len(whole), expected)
        if own is None:
            return None
        fields += own
    lower = Counter(field.places[0] for field in fields)
    if len(lower) < count or len(fields) - lower[0] < 2 - expected:
        return None
    return groups, sorted(fields, key=lambda field: (field.places[0], field.col))


def _fields(
    col: int, names: Sequence[PrintedLine], values: dict[int, list[Fragment]], records: int, expected: bool
) -> list[RecordField] | None:
    """Those in one column. None where the column shows that the lines are rows in their own right."""
    named = {place: line.fragments[col] for place, line in enumerate(names) if col in line.fragments}
    if not named:
        return None
    texts = [fragment.text for fragment in named.values()]
    wrapped = any(_goes_on(above, below) for above, below in zip(texts, texts[1:], strict=False))
    if len(named) > 1 and len(values) > 1 and values.keys() <= named.keys() and (expected or not wrapped):
        labels = [{fold(f.text) for f in fragments} for fragments in values.values()]
        # "Male" on each first line and "Female" on each second label two rows.
        if records >= MIN_CONSTANT_RECORDS and all(len(texts) == 1 for texts in labels) and not expected:
            return None
        return [RecordField(col, (place,), _cell([fragment])) for place, fragment in named.items()]
    usual = [place for place, fragments in values.items() if 2 * len(fragments) > records]
    figures = [place for place, fragments in values.items() if kind_of(fragments[0]) in ("amount", "date")]
    if len(usual) > 1 or (figures and len(values) > 1):
        return None
    if len(named) > 1 and not wrapped and values.keys() < named.keys() and len(values) == 1 and expected:
        return [RecordField(col, (place,), _cell([fragment])) for place, fragment in named.items()]
    lead = usual[0] if usual else min(values or named)
    places = (lead, *(place for place in range(len(names)) if place != lead))
    return [RecordField(col, places, _cell(list(named.values())))]


def _goes_on(above: str, below: str) -> bool:
    """The lower text is the rest of the upper one, or its unit."""
    return (
        bool(_UNFINISHED.search(above))
        or not below[:1].isalpha()
        or (below[0].islower() and not above.islower())
    )


def _strays(group: LineGroup, fields: Sequence[RecordField]) -> bool:
    """It prints something where no field is, or two figures in one."""
    known = {(place, field.col) for field in fields for place in field.places}
    printed = [(place, col) for place, lines in enumerate(group.places) for n in lines for col in n.fragments]
    kinds = ([kind_of(fragment) for fragment in _fragments(group, field)] for field in fields)
    return not known.issuperset(printed) or any(len(k) > 1 and "amount" in k for k in kinds)


def _fragments(group: LineGroup, field: RecordField) -> list[Fragment]:
    lines = (line for place in sorted(field.places) for line in group.places[place])
    return [line.fragments[field.col] for line in lines if field.col in line.fragments]


def _cell(fragments: Sequence[Fragment]) -> Cell:
    cell = combined([fragment.cell for fragment in fragments], " ".join(f.text for f in fragments))
    return replace(cell, row_span=1, col_span=1)


def _rebuilt(chain: Chain, groups: Sequence[LineGroup], fields: Sequence[RecordField]) -> Chain:
    bodies: list[list[Cells]] = [[] for _ in chain]
    for group in groups:
        first = group.places[0][0]
        row = chain[first.piece].body[first.row]
        parts = ((field, _fragments(group, field)) for field in fields)
        bodies[first.piece].append(
            [_cell(found) if found else blank(row[field.col]) for field, found in parts]
        )
    header = [[field.name for field in fields]]
    return [
        replace(piece, header=header, body=body, of_records=True)
        for piece, body in zip(chain, bodies, strict=True)
    ]
