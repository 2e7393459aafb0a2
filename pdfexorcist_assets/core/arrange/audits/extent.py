"""Every word in or beside a table is in a cell, a title or a note, and nothing else is in a cell."""

from collections.abc import Iterator
from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection, quote
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.geometric.detect.zones import flows
from pdfexorcist_assets.core.propose.ruling import FULL_SHARE
from pdfexorcist_assets.core.propose.runs import Line, Run, to_lines
from pdfexorcist_assets.core.text import shapes

ROW_GAP_EM = 2.5  # the most white between a table and a row of its own
WRAP_GAP_EM = 0.5
BESIDE_EM = 25.0  # from a table to a column of its own
LEVEL_EM = 0.6
FLUSH_EM = 0.2
SAME_SIZE_PT = 0.3
NEXT_ROW_STEPS = 1.5  # times the step between its own rows, or columns
TITLE_SIZE_RATIO = 1.15  # times the table's type: that of a title
SENTENCE_WORDS = 8
APART_EM = 2.5  # of white between two rows, and so many times the usual white
ROW_ONE_IN_COLUMNS = 3  # that a line fills, to be a row
NAME_GAP_EM = 1.5  # between two lines of a name, where each has a row of its own
WIDE_COLUMNS = 5
FEWEST_LONE_ROWS = 3
UNDERLINED_GAP_EM = 3.0  # from the table to an underlined name above it
NOTE_SIZE_RATIO = 0.95  # to the table's type
PROSE_WORDS = 5  # on the average line
FULL_ROW_CELLS = 3
USUAL_GAP_QUANTILE = 0.75


def text_inside(table: AuditedTable) -> Iterator[Objection]:
    for run in table.outside:
        if table.box.contains(run.middle, run.y):
            yield Objection(f"{quote(run.text)} stands inside it and is in no cell", (run,))


def _fitting(table: AuditedTable, line: Line) -> list[Run]:
    """The line's runs past the first column, if they keep to the table's columns."""
    if shapes.opens_caption(line.text) or shapes.opens_note(line.text):
        return []
    columns = table.draft.columns
    if len(columns.touched(line.runs[0].x0, line.runs[0].x1)) > 2 and line.runs[0].x0 < columns.rights[0]:
        return []
    return [run for run in line.runs if run.x0 > columns.rights[0] and run.x0 < columns.rights[-1] + run.size]


def _is_row(table: AuditedTable, line: Line) -> bool:
    columns, runs = table.draft.columns, _fitting(table, line)
    own = [
        run
        for run in runs
        if len(hit := columns.touched(run.x0, run.x1)) == 1 and columns.numeric[hit[0]] == run.value
    ]
    return (
        len(line.runs) > 1 and 2 * len(own) > len(runs) and ROW_ONE_IN_COLUMNS * len(own) >= len(columns) - 1
    )


def row_below(table: AuditedTable) -> Iterator[Objection]:
    line = table.nearest_line(above=False)
    if line and line.top - table.box.bottom < ROW_GAP_EM * table.size and _is_row(table, line):
        yield Objection(f"the line {quote(line.text)} below it may be one of its rows", line.runs)


def _is_flush(a: Run, b: Run) -> bool:
    return a.offset(b.x0, b.x1) < FLUSH_EM


def _is_like(table: AuditedTable, line: Line, row: list[DraftCell]) -> bool:
    """It has a label, and figures flush with all of the row's, in the same size of type."""
    figures = [cell.runs[-1] for cell in row if cell.col and cell.runs[-1].value]
    own = [run for run in line.runs[1:] if run.value and abs(run.size - row[-1].runs[-1].size) < SAME_SIZE_PT]
    return len(own) == len(figures) > 1 and all(map(_is_flush, own, figures))


def next_row_left_out(table: AuditedTable) -> Iterator[Objection]:
    line = table.nearest_line(above=False)
    if not line or len(table.body) < 2 or all(shapes.is_year(run.text) for run in line.runs[1:]):
        return
    before, last = (row[-1].runs[-1].y for row in table.body[-2:])
    if line.y - last < NEXT_ROW_STEPS * (last - before) and _is_like(table, line, table.body[-1]):
        yield Objection(f"the line {quote(line.text)} below it may be one of its rows", line.runs)


def next_column_left_out(table: AuditedTable) -> Iterator[Objection]:
    """One figure stands to the right of each row, no farther off than its columns are apart."""
    box, rights = table.box, table.draft.columns.rights
    reach = box.x1 + NEXT_ROW_STEPS * max((b - a for a, b in pairwise(rights)), default=0)
    near = [
        run for run in table.free if run.value and box.x1 < run.x0 < reach and box.top < run.y < box.bottom
    ]
    heights = [row[-1].runs[0].y for row in table.body if len(row) > 1]
    met = (any(abs(run.y - y) < FLUSH_EM * run.size for run in near) for y in heights)
    if len(heights) > 2 and all(met):
        yield Objection(f"the figures on its right, such as {quote(near[0].text)}, may be a column", near)


def row_above(table: AuditedTable) -> Iterator[Objection]:
    line = table.nearest_line(above=True)
    near = line and table.box.top - line.bottom < ROW_GAP_EM * table.size
    if (
        line
        and near
        and _is_row(table, line)
        and not (table.names and line.runs[0].words[0] in table.elsewhere)
    ):
        yield Objection(f"the line {quote(line.text)} above it may be one of its rows", line.runs)


def names_above(table: AuditedTable) -> Iterator[Objection]:
    line = table.nearest_line(above=True)
    near = line and table.box.top - line.bottom < ROW_GAP_EM * table.size
    if not line or not near or _is_row(table, line):
        return
    if sum(not shapes.is_unit_note(run.text) for run in _fitting(table, line)) > 1:
        yield Objection(f"the line {quote(line.text)} above it may be of its header", line.runs)


def name_above(table: AuditedTable) -> Iterator[Objection]:
    line = table.nearest_line(above=True)
    if not line or table.box.top - line.bottom > table.size or len(runs := _fitting(table, line)) != 1:
        return
    run, box = runs[0], table.box
    centred = abs(run.middle - box.centre[0]) < 2 * run.size
    closed = table.part.ruling.cover(line.y, box.top + run.size / 2, box.x0, box.x1) >= FULL_SHARE
    if not (centred or closed or shapes.is_unit_note(run.text) or run.size > TITLE_SIZE_RATIO * table.size):
        yield Objection(f"{quote(run.text)} above it may be of its header", runs)


def name_cut_off(table: AuditedTable) -> Iterator[Objection]:
    """Text in a name's type stands on its first line, and keeps to its columns."""
    line, columns = table.nearest_line(above=True), table.draft.columns
    if not line or shapes.opens_caption(line.text):
        return
    for name in (path[0] for path in table.paths if path):
        top, own = name.runs[0], range(name.col, name.col + name.cols)
        for run in line.runs:
            alike = run.bold == top.bold and abs(run.size - top.size) < SAME_SIZE_PT
            within = columns.at(run.x0) in own and columns.at(run.x1) in own
            near = top.top - run.bottom < NAME_GAP_EM * top.size and not table.part.ruling.cover(
                run.y, top.y, run.x0, run.x1
            )
            if alike and within and near and _is_flush(run, top) and not shapes.is_unit_note(run.text):
                yield Objection(f"{quote(run.text)} above it may be of its header", (run,))


def underlined_above(table: AuditedTable) -> Iterator[Objection]:
    """The line above has a rule under it that leaves out the labels, as the name of a group has."""
    line, columns = table.nearest_line(above=True), table.draft.columns
    if (
        not line
        or table.box.top - line.bottom > UNDERLINED_GAP_EM * table.size
        or not (runs := _fitting(table, line))
    ):
        return
    rules = table.part.ruling.between(line.y, table.box.top + table.size / 2)
    if (
        line.size < TITLE_SIZE_RATIO * table.size
        and rules
        and all(columns.rights[0] <= rule.start < table.box.x1 for rule in rules)
    ):
        yield Objection(f"{quote(runs[0].text)} above it may be of its header", runs)


def walled_in(table: AuditedTable) -> Iterator[Objection]:
    """The rules between its columns go on through a line that is in no table."""
    inner = [rule for rule in table.part.ruling.down if table.box.x0 < rule.at < table.box.x1]
    for line, edge in (
        (table.nearest_line(True), table.box.top),
        (table.nearest_line(False), table.box.bottom),
    ):
        if not line or line.runs[0].words[0] in table.elsewhere:
            continue
        if any(rule.start < min(line.y, edge) and max(line.y, edge) < rule.end for rule in inner):
            yield Objection(f"its rules go on through {quote(line.text)}, which is in no cell", line.runs)


def line_below(table: AuditedTable) -> Iterator[Objection]:
    line, box = table.nearest_line(above=False), table.box
    if (
        not line
        or line.top - box.bottom > WRAP_GAP_EM * table.size
        or line.size < NOTE_SIZE_RATIO * table.size
    ):
        return
    closed = table.part.ruling.cover(box.bottom - table.size / 2, line.y, box.x0, box.x1) >= FULL_SHARE
    inside = all(len(table.draft.columns.touched(run.x0, run.x1)) == 1 for run in line.runs)
    if inside and not closed and not shapes.opens_note(line.text) and line.text[0].isalnum():
        yield Objection(f"{quote(line.text)} below it may be the rest of its last row", line.runs)


def column_beside(table: AuditedTable) -> Iterator[Objection]:
    box, reach = table.box, BESIDE_EM * table.size
    level = [run for run in table.free if box.top <= run.y <= box.bottom and not run.angle]
    heights = [row[-1].runs[0].y for row in table.body]
    for side, runs in (
        ("left", [run for run in level if box.x0 - reach < run.x1 <= box.x0 + 1]),
        ("right", [run for run in level if box.x1 - 1 <= run.x0 < box.x1 + reach]),
    ):
        met = sum(any(abs(run.y - y) < LEVEL_EM * run.size for run in runs) for y in heights)
        wordy = sum(len(run.words) for run in runs) > PROSE_WORDS * len(runs)
        if (
            2 * met > len(heights)
            and met > 1
            and not (wordy and (flows(runs) or len(to_lines(runs)) > met + 2))
        ):
            yield Objection(f"the text on its {side}, such as {quote(runs[0].text)}, may be a column", runs)


def table_beside(table: AuditedTable) -> Iterator[Objection]:
    """A table of figures with no labels may be the rest of its neighbour's columns."""
    box = table.box
    level = [
        run for run in table.outside if run.words[0] in table.elsewhere and box.top <= run.y <= box.bottom
    ]
    if level and 0 in table.typed and 0 not in table.of_years and not table.paths[0]:
        yield Objection("it may be more columns of the table beside it", level)


def note_as_row(table: AuditedTable) -> Iterator[Objection]:
    last = table.body[-1]
    boxed = table.proposal.drawn_spans and last[0].cols == 1
    if len(last) == 1 and not last[0].runs[0].value and not boxed:
        yield Objection(f"{table.row_name(last)} may be a note, not a row", last[0].runs)


def sentence_as_row(table: AuditedTable) -> Iterator[Objection]:
    columns = table.draft.columns
    for row in table.rows:
        for run in row[0].runs if 0 < len(row) < FULL_ROW_CELLS else ():
            aside = shapes.opens_caption(run.text) or shapes.opens_note(run.text)
            if aside or (len(run.words) >= SENTENCE_WORDS and len(columns.touched(run.x0, run.x1)) > 2):
                yield Objection(f"{quote(run.text)} may be a title or a note, not a row", (run,))


def names_among_rows(table: AuditedTable) -> Iterator[Objection]:
    first = {cell.text for cell in table.names}
    for row in table.body[1:-1]:
        typing = table.typing(row)
        names = typing.words + typing.years
        again = all(cell.text in first for cell in row[1:])
        if names > 1 and typing.figures == typing.years and 2 * names > len(table.typed) and not again:
            yield Objection(f"{table.row_name(row)} may be the header of another table", row[0].runs)


def gap_among_rows(table: AuditedTable) -> Iterator[Objection]:
    lines = table.draft.lines
    gaps = [b.top - a.bottom for a, b in zip(lines, lines[1:], strict=False)]
    usual = sorted(gaps)[int(USUAL_GAP_QUANTILE * len(gaps))] if gaps else 0
    for gap, line in zip(gaps, lines[1:], strict=True):
        if gap > APART_EM * max(table.size, usual) and not table.draft.ruling.walls(line.top - gap / 2):
            yield Objection(f"another table may start at {quote(line.text)}", line.runs)


def names_twice(table: AuditedTable) -> Iterator[Objection]:
    names = [" ".join(cell.text for cell in path) for path in table.paths]
    if names[0] and names[0] in names[2:] and not table.in_blocks:
        yield Objection("it may be two tables side by side", table.paths[0][0].runs)


def side_ends_early(table: AuditedTable) -> Iterator[Objection]:
    """From a column of words on, the columns are filled in the first rows alone: a shorter table's."""
    ends = [max((cell.row for cell in cells), default=0) for cells in table.columns]
    for col in range(2, len(ends) - 1):
        together = len(set(ends[col:])) == 1 and ends[col] + FEWEST_LONE_ROWS <= ends[col - 1]
        if together and col not in table.typed and len(table.columns[col]) > 1 and not table.in_blocks:
            yield Objection(f"column {col + 1} may start another table", table.columns[col][0].runs)


def rules_apart(table: AuditedTable) -> Iterator[Objection]:
    """Long rules that all break off at one gutter belong to two tables."""
    columns, rules = table.draft.columns, table.draft.ruling.across
    for col in range(1, len(columns)):
        end, start = columns.rights[col - 1], columns.lefts[col]
        if not any(rule.start < end and rule.end > start for rule in rules):
            whole = [r for r in rules if r.start <= columns.lefts[0] + 1 and r.end >= end - 1 and col > 1]
            if len(whole) > 1:
                yield Objection(f"its rules end before column {col + 1}, which may be of something else")


def few_rows(table: AuditedTable) -> Iterator[Objection]:
    """One row is enough if it is full, and boxed or wide."""
    width = len(table.paths)
    full = all(table.paths) and len(table.body[0]) == width > 2
    shown = all(table.draft.columns.ruled) or (width >= WIDE_COLUMNS and len(table.typed) > 1)
    if sum(len(row) > 1 for row in table.body) < 2 and not (full and shown):
        yield Objection("it has hardly any rows, and may be no table")


def sparse(table: AuditedTable) -> Iterator[Objection]:
    full = [row for row in table.body if len(row) > 1]
    if 2 * sum(cell.rows * cell.cols for row in full for cell in row) < len(full) * len(table.columns):
        yield Objection("most of its cells are blank, and it may be no table")


AUDITS = (
    text_inside,
    row_below,
    row_above,
    names_above,
    name_above,
    name_cut_off,
    underlined_above,
    line_below,
    column_beside,
    table_beside,
    note_as_row,
    sentence_as_row,
    names_among_rows,
    gap_among_rows,
    names_twice,
    rules_apart,
    few_rows,
    sparse,
)
DECISIVE = (side_ends_early, walled_in, next_row_left_out, next_column_left_out)
