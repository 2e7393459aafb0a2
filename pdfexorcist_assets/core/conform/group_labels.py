"""Gives a label or a date that is printed once for a group of rows to each of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from statistics import median

from pdfexorcist_assets.core.conform.group_extents import Extent, Member, extents
from pdfexorcist_assets.core.locate.shapes.cells import combined, height_of, is_printed, unsettled
from pdfexorcist_assets.core.text.labels import is_bare_total, is_carried, names_an_end_balance
from pdfexorcist_assets.core.text.values.days import names_a_day
from pdfexorcist_assets.core.text.wording import fold, quoted
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Row, Table
from pdfexorcist_assets.model.verdict import Problem

LABEL_COLUMNS = 4  # from the table's leading edge
MIN_ROWS = 3
MIN_EQUAL_GROUPS = 3
REPEATED_SHARE = 0.6  # of the rows, whose own label is also that of a row in another group
BLANK_SHARE = 0.25  # of the rows, at least, where nothing but the blanks shows the groups
BLANK_SHARE_OF_CODES = 0.45

_OPTIONAL = re.compile(
    r"\b(?:notes?|remarks?|comments?|flags?|marks?|status|ref|title|prefix|optional)\b", re.I
)
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?")


def with_group_labels(table: Table) -> tuple[Table, list[Problem]]:
    """A blank may also be a value that is missing, so the column must show that it is printed in groups."""
    problems: list[Problem] = []
    if any(cell.address for row in table.rows[:1] for cell in row.cells if cell):
        return table, problems  # a spreadsheet's blank is no matter of layout
    cols = _printed_order(table)
    rows = list(table.rows)
    filled: list[set[int]] = []  # for each column so far, the rows that were given its label
    patterned = table.patterned
    for position, col in enumerate(cols[: min(LABEL_COLUMNS, len(cols) - 1)]):
        if not _holds_labels(table, col, position):
            break
        if all(_text(row, col) for row in rows if row.role == "data"):
            continue
        later = cols[position + 1 :]
        members = _members(table, col, later)
        groups = _groups(table, col, members, filled, first=position == 0)
        if groups is None:
            cells = [member.label for member in members if member.label]
            what = f"{quoted(cells[0].text)} seems to label a group of rows, but it is not clear which"
            problems.append(unsettled(cells[:1], what))
        filled.append({index for group in groups or () for index in _give(rows, col, group)})
        sizes = [len(group.rows) for group in groups or ()]
        patterned |= len(sizes) >= MIN_EQUAL_GROUPS and len(set(sizes)) == 1
    return (
        (_without_emptied(replace(table, patterned=patterned), rows), problems)
        if any(filled)
        else (table, problems)
    )


def _printed_order(table: Table) -> list[int]:
    """A recipe may declare its columns in any order, and some that are not in the grid."""
    places: dict[int, int] = {}
    for row in table.rows:
        homes = Counter((cell.page, cell.grid) for cell in row.cells if cell)
        for col, cell in enumerate(row.cells):
            if cell and homes[cell.page, cell.grid] > 1:
                places.setdefault(col, cell.col)
        if row.role == "data" and places:
            break
    return sorted(places, key=places.__getitem__) if table.declared else list(range(len(table.columns)))


def _text(row: Row, col: int) -> str:
    cell = row.cells[col]
    return cell.text if cell else ""


def _holds_labels(table: Table, col: int, position: int) -> bool:
    kind = table.columns[col].type
    return kind in ("text", "date") or (kind == "int" and position == 0)


def _members(table: Table, col: int, later: Sequence[int]) -> list[Member]:
    """The rows that may take a label, and those that print one and nothing else."""
    amounts = [c for c in later if table.columns[c].type in NUMERIC_TYPES]
    counts = [sum(bool(_text(row, c)) for c in later) for row in table.rows]
    usual = median([count for count in counts if count] or [0])
    members = []
    for index, (row, count) in enumerate(zip(table.rows, counts, strict=True)):
        cell = row.cells[col]
        label = cell if cell and is_printed(cell) else None
        texts = [text for c in later if (text := _text(row, c))]
        own = texts[0].casefold() if texts and texts[0] in (_text(row, c) for c in later[:2]) else ""
        figures = any(_text(row, c) for c in amounts) or any(text[0].isdigit() for text in texts[1:])
        whole = figures or count >= max(usual - 1, 2 if len(later) > 1 else 1)
        if (
            (cell and cell.struck and not label)
            or label
            and (is_bare_total(label.text) or label.col_span > 1)
        ):
            members.append(Member(index, None, "", None, ends=True))
        elif label or (whole and own and not any(map(_is_apart, texts[:2]))):
            others = [other for c in later if (other := row.cells[c])]
            lines = tuple(line.box.centre[1] for other in others for line in other.lines)
            members.append(Member(index, label, own, height_of(others), lines))
    if members and not members[-1].label and _is_a_grand_total(members):
        del members[-1]
    return members


def _is_apart(text: str) -> bool:
    return is_carried(text) or names_an_end_balance(text)


def _is_a_grand_total(members: Sequence[Member]) -> bool:
    """A last total is its group's only where the other groups have one too, and it does not follow theirs."""
    *before, last = (member.own for member in members)
    return is_bare_total(last) and (last not in before or before[-1] == last)


def _groups(
    table: Table, col: int, members: Sequence[Member], filled: Sequence[set[int]], first: bool
) -> list[Extent] | None:
    """None where there are groups, and their extents are in doubt."""
    rows = [member for member in members if member.own]
    labels = [member.label for member in members if member.label]
    blanks = {member.row for member in rows if not member.label}
    if len(rows) < MIN_ROWS or not labels or not blanks or _is_printed_again(members):
        return []
    if _are_days(table, col, labels):
        dated = first or any(blanks <= given for given in filled)
        return extents(members, from_the_top=True) if dated and _may_share_days(table, col, members) else []
    if _OPTIONAL.search(" ".join(table.columns[col].header)):
        return []
    nested = any(blanks <= given for given in filled)
    if not (first or nested or _follows_a_serial(table, col)):
        return []
    owns = Counter(member.own for member in rows)
    repeating = sum(count for count in owns.values() if count > 1) >= REPEATED_SHARE * len(rows)
    texts = [label.text for label in labels]
    coded = any(any(map(str.isdigit, text)) and not _YEAR.fullmatch(text) for text in texts)
    sparse = len(blanks) >= (BLANK_SHARE_OF_CODES if coded else BLANK_SHARE) * len(rows)
    distinct = nested or len({(label.page, label.key, fold(label.text)) for label in labels}) == len(
        {(label.page, fold(label.text)) for label in labels}
    )
    if not (sparse and (distinct or repeating)) or not all(any(map(str.isalnum, text)) for text in texts):
        return []
    groups = extents(members, from_the_top=False)
    if groups is None:
        return None if len(labels) > 1 and distinct and not coded else []
    several = sum(len(group.rows) > 1 for group in groups)
    return groups if several > 1 or 2 * len(blanks) >= len(rows) or repeating else []


def _follows_a_serial(table: Table, col: int) -> bool:
    """The columns before it are full, and only number the rows or are labels of wider groups."""
    return all(
        column.type == "int" or 2 * len({_text(row, c) for row in table.rows}) <= len(table.rows)
        for c, column in enumerate(table.columns[:col])
    )


def _is_printed_again(members: Sequence[Member]) -> bool:
    """Where one row repeats the label of the row above, a blank does not mean "the same"."""
    return any(
        a.label
        and b.label
        and a.label.text == b.label.text
        and a.label.key[:2] == b.label.key[:2]
        and a.label.key != b.label.key
        and a.label.col == b.label.col
        for a, b in pairwise(members)
    )


def _are_days(table: Table, col: int, labels: Sequence[Cell]) -> bool:
    column = table.columns[col]
    texts = [label.text for label in labels if label.status != "unresolved" and not _is_apart(label.text)]
    return (
        column.type == "date"
        or "format" in column.note
        or (column.type == "text" and all(map(names_a_day, texts)))
    )


def _may_share_days(table: Table, col: int, members: Sequence[Member]) -> bool:
    """The dates are in order, in a table of amounts. Blanks at the end of a list are dates not yet known."""
    days = [day for row in table.rows if isinstance(day := row.values[col], date)]
    steps = [b > a for a, b in pairwise(days) if a != b]
    amounts = sum(column.type in NUMERIC_TYPES for column in table.columns)
    amid = any(not a.label and b.label for a, b in pairwise(members))
    return min(sum(steps), len(steps) - sum(steps)) <= len(steps) // 5 and (amid or amounts > 1)


def _give(rows: list[Row], col: int, group: Extent) -> list[int]:
    """Returns the rows that had no label."""
    cells = [cell for index in group.labelled if (cell := rows[index].cells[col])]
    cell, value = cells[0], rows[group.labelled[0]].values[col]
    if len({part.key for part in cells}) > 1:
        cell = combined(cells, " ".join(part.text for part in cells))
        value = None if cell.status == "unresolved" else cell.text
    unparsed = (col,) * (col in rows[group.labelled[0]].unparsed)
    for index in group.rows:
        row = rows[index]
        rows[index] = replace(
            row,
            cells=(*row.cells[:col], cell, *row.cells[col + 1 :]),
            values=(*row.values[:col], value, *row.values[col + 1 :]),
            unparsed=tuple(sorted({*row.unparsed, *unparsed})),
        )
    for index in group.labelled:
        if group.rows[0] < index and index not in group.rows:
            nothing = (None,) * len(rows[index].cells)
            rows[index] = replace(rows[index], cells=nothing, values=nothing)
    return [index for index in group.rows if index not in group.labelled]


def _without_emptied(table: Table, rows: Sequence[Row]) -> Table:
    """A label that is centred between two rows may have been given a row of its own."""
    kept = {index: number for number, index in enumerate(i for i, row in enumerate(rows) if any(row.cells))}
    moved = (replace(row, parent=kept.get(row.parent)) if row.parent is not None else row for row in rows)
    return replace(table, rows=tuple(row for row in moved if any(row.cells)))
