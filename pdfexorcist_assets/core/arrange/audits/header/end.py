"""Where the header ends. Its cells differ from those under them in type, font or ruling."""

from collections.abc import Iterator
from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection, quote
from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import FULL_SHARE
from pdfexorcist_assets.core.text import shapes

LONGEST_NAME_WORDS = 16
NAME_GAP_EM = 1.2  # of white between two lines of one name
APART_RATIO = 1.2  # times the step to the first row
HEADER_REACH_EM = 7.0
TITLE_COLUMNS = 3  # text over so many is no name
RULED_ROWS_SHARE = 0.5  # from which a rule says nothing of where the header ends
FIRST_CELLS = 3  # of a column, in which a name in other type counts as printed again
FEWEST_STYLED_ROWS = 3
STYLE_SAMPLE_ROWS = 6
RULE_SEARCH_LINES = 3  # under the header
NEXT_LINE_EM = 0.8  # the least from one line to the next
TITLE_OVERHANG_EM = 3  # past the first column
SAME_SIZE_SHARE = 0.12


def _starts_with_data(table: AuditedTable) -> bool:
    row = _first_full(table)
    return table.typing(row).figures > table.typing(row).years or contrast.is_like_the_rest(
        table.body[: contrast.SAMPLE_ROWS]
    )


def missing(table: AuditedTable) -> Iterator[Objection]:
    if not table.names and not _starts_with_data(table):
        yield Objection(
            f"no header was found: {table.row_name(table.body[0])} may be one", table.body[0][0].runs
        )


def left_out(table: AuditedTable) -> Iterator[Objection]:
    """It has no header, and text stands over its columns."""
    box, columns = table.box, table.draft.columns
    above = [run for run in table.outside if box.top - HEADER_REACH_EM * table.size < run.y < box.top]
    over = [
        run
        for run in above
        if columns.rights[0] < run.x0 < box.x1 and len(columns.touched(run.x0, run.x1)) < TITLE_COLUMNS
    ]
    if not table.names and len({columns.at(run.middle) for run in over}) >= max(len(columns) // 2, 1):
        yield Objection(f"{quote(over[0].text)} above it may be of its header", over)


def _first_full(table: AuditedTable) -> list[DraftCell]:
    return next((row for row in table.body if len(row) > 1), table.body[0])


def _is_closed(table: AuditedTable) -> bool:
    draft = table.draft
    above, below = draft.lines[draft.header_lines - 1 : draft.header_lines + 1]
    if draft.header_lines > 1 and all(shapes.is_unit_note(run.text) for run in above.runs):
        above = draft.lines[draft.header_lines - 2]  # a rule may close it above its units
    return draft.ruling.cover(above.y, below.y, draft.columns.lefts[-1], table.box.x1) >= FULL_SHARE / 2


def not_set_off(table: AuditedTable) -> Iterator[Objection]:
    leaves = [path[-1] for path in table.paths if path]
    if not leaves or table.typing(leaves).words or table.typing(leaves).years:
        return
    styled = contrast.style_of(table.part, leaves) != contrast.style_of(table.part, _first_full(table))
    if not styled and not (_is_closed(table) and table.ruled_share < RULED_ROWS_SHARE):
        yield Objection(f"row {table.draft.header_rows} may be data, not header", leaves[0].runs)


def figures_as_names(table: AuditedTable) -> Iterator[Objection]:
    for row in table.rows[: table.draft.header_rows]:
        typing = table.typing(row)
        if typing.figures - typing.years > typing.words and not contrast.numbers_columns(row):
            yield Objection(f"{table.row_name(row)} may be data, not header", row[0].runs)


def row_of_figures_as_names(table: AuditedTable) -> Iterator[Objection]:
    """Under a line of words, the header ends in a line that nothing tells from the first row."""
    lines, count = table.draft.lines, table.draft.header_lines
    if count < 2 or _is_closed(table) or len(lines[count - 2].runs) < len(lines[count - 1].runs) - 1:
        return
    last, first = lines[count - 1 : count + 1]
    alike = [(run.value, run.bold) for run in last.runs] == [(run.value, run.bold) for run in first.runs]
    if alike and holds_data(last) and not last.runs[0].value and all(run.value for run in last.runs[1:]):
        yield Objection(
            f"row {table.draft.header_rows} ({quote(last.text)}) may be data, not header", last.runs
        )


def amounts_as_names(table: AuditedTable) -> Iterator[Objection]:
    """Figures that name columns, such as ages and bands of income, rise from left to right."""
    leaves = [path[-1] for col, path in enumerate(table.paths) if path and col in table.typed]
    figures = [cell for cell in leaves if shapes.is_number(cell.text) and not shapes.is_period(cell.text)]
    digits = [int("".join(filter(str.isdecimal, cell.text)) or 0) for cell in figures]
    alone = all(len(path) < 2 for path in table.paths)
    if alone and len(figures) == len(leaves) > 2 and digits != sorted(digits) and len(set(digits)) > 2:
        yield Objection(f"{table.row_name(leaves)} may be data, not header", leaves[0].runs)


def words_over_all_figures(table: AuditedTable) -> Iterator[Objection]:
    """It has no header, and its first row alone has words in every column of figures."""
    row, *rest = table.body
    typed = table.typed - {0}
    named = len(typed) > 1 and table.typing(row).words == len(typed)
    if not table.names and named and rest and not any(table.typing(other).words for other in rest):
        yield Objection(f"{table.row_name(row)} may be header, not data", row[-1].runs)


def cells_as_names(table: AuditedTable) -> Iterator[Objection]:
    """The lowest name of a column is printed again in it, or has the digits that its cells have."""
    for path, cells in zip(table.paths, table.columns, strict=True):
        if not path or len(cells) < 2 or path[-1].cols > 1:
            continue
        name, texts = path[-1], [cell.text for cell in cells[: contrast.SAMPLE_ROWS]]
        shape = shapes.pattern(name.runs[-1].text)
        coded = "9" in shape and ("a" in shape or name.col not in table.typed)
        alike = coded and 2 * sum(shapes.pattern(text) == shape for text in texts) > len(texts)
        plain = name.runs[0].bold == cells[0].runs[0].bold
        if alike or (name.col not in table.typed and name.text in (texts if plain else texts[:FIRST_CELLS])):
            yield Objection(f"{quote(name.text)} may be data, not header", name.runs)


def names_as_row(table: AuditedTable) -> Iterator[Objection]:
    row = table.body[0]
    typing = table.typing(row)
    if (
        (typing.words or typing.years > 1)
        and typing.figures == typing.years
        and row[-1].cols < len(table.columns) - 1
    ):
        yield Objection(f"{table.row_name(row)} may be header, not data", row[-1].runs)


def row_styled_as_names(table: AuditedTable) -> Iterator[Objection]:
    if (
        len(table.body) < FEWEST_STYLED_ROWS
        or len(table.body[0]) < 2
        or table.typing(table.body[0]).figures
        and table.names
    ):
        return
    first, *rest = (
        contrast.style_of(table.part, row) for row in table.body[:STYLE_SAMPLE_ROWS] if len(row) > 1
    )
    if rest and first not in rest:
        yield Objection(f"{table.row_name(table.body[0])} may be header, not data", table.body[0][0].runs)


def rule_elsewhere(table: AuditedTable) -> Iterator[Objection]:
    """No rule closes the header, though one runs just above its end or just below."""
    draft = table.draft
    if not draft.header_lines or _is_closed(table):
        return
    titles = {run for name in table.names if name.cols == len(table.paths) for run in name.runs}
    lines = [
        line
        for line in draft.lines[: draft.header_lines + RULE_SEARCH_LINES]
        if not titles.issuperset(line.runs)
    ]
    for above, below in pairwise(lines):
        closed = draft.ruling.cover(above.y, below.y, table.box.x0, table.box.x1) >= FULL_SHARE
        units = all(shapes.is_unit_note(run.text) for run in below.runs)
        if (
            closed
            and not units
            and table.ruled_share < RULED_ROWS_SHARE
            and below.y - above.y > NEXT_LINE_EM * table.size
        ):
            yield Objection(f"its header may end at the rule above {quote(below.text)}", below.runs)


def mixed_styles(table: AuditedTable) -> Iterator[Objection]:
    """The header's last line is set like the rows, and unlike the lines above it."""
    lines = table.draft.lines[: table.draft.header_lines]
    if len(lines) < 2 or shapes.is_unit_note(lines[-1].runs[0].text):
        return
    grouped = any(1 < name.cols < len(table.paths) for name in table.names)
    numbered = contrast.numbers_columns(table.rows[table.draft.header_rows - 1] or table.names)
    if any(line.bold for line in lines) and not lines[-1].runs[0].bold and not numbered and not grouped:
        yield Objection(f"{quote(lines[-1].text)} may be data, not header", lines[-1].runs)


def lines_apart(table: AuditedTable) -> Iterator[Objection]:
    """The last line of the header is nearer to the first row than to the rest of its names."""
    lines, count = table.draft.lines, table.draft.header_lines
    if count < 2 or _is_closed(table):
        return
    above, last, first = lines[count - 2 : count + 1]
    joined = any(len(name.runs) > 1 and name.runs[-1] in last.runs for name in table.names)
    if (joined or len(last.runs) == 1) and last.y - above.y > APART_RATIO * (first.y - last.y) > table.size:
        yield Objection(f"{quote(last.text)} may be data, not header", last.runs)


def title_as_name(table: AuditedTable) -> Iterator[Objection]:
    """The header's first line is alone, and far from the next or in other type."""
    lines = table.draft.lines[: table.draft.header_lines]
    if len(lines) < 2 or len(lines[0].runs) > 2 or table.names[0].cols == len(table.paths):
        return
    first, second = lines[:2]
    apart = second.top - first.bottom > NAME_GAP_EM * table.size and not table.draft.ruling.walls(first.y)
    wide = (
        first.runs[0].x0 < table.draft.columns.rights[0] < first.runs[0].x1 - TITLE_OVERHANG_EM * first.size
    )
    if apart or wide or abs(first.size - second.size) > SAME_SIZE_SHARE * second.size:
        yield Objection(f"{quote(first.text)} may be a title, not header", first.runs)


def heading_as_name(table: AuditedTable) -> Iterator[Objection]:
    """The header ends in a line that has text in the first column alone."""
    draft = table.draft
    line = draft.lines[draft.header_lines - 1]
    lone = draft.header_lines > 1 and len(line.runs) == 1 and line.runs[0].x0 < draft.columns.rights[0]
    if lone and not _is_closed(table):
        yield Objection(f"{quote(line.text)} may head the first rows, and not be header", line.runs)


def heading_with_colon(table: AuditedTable) -> Iterator[Objection]:
    """Under its names, the header ends in a lone line that leads in to what follows."""
    lines = table.draft.lines[: table.draft.header_lines]
    if not any(len(line.runs) > 1 for line in lines[:-1]):
        return
    line = lines[-1]
    if len(line.runs) == 1 and line.text.endswith(":") and not shapes.begins_midway(line.text):
        yield Objection(f"{quote(line.text)} may head the first rows, and not be header", line.runs)


def long_name(table: AuditedTable) -> Iterator[Objection]:
    for name in table.names:
        if name.cols < len(table.paths) and sum(len(run.words) for run in name.runs) > LONGEST_NAME_WORDS:
            yield Objection(f"{quote(name.text)} is long for a name, and may be data or a title", name.runs)
