"""Header cells differ from the cells under them in type, font or ruling. Each column has its own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection, quote
from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import FULL_SHARE
from pdfexorcist_assets.core.propose.runs import bounds
from pdfexorcist_assets.core.text import shapes

LONGEST_NAME_WORDS = 16
CENTRED_EM = 1.5
FLUSH_EM = 1 / 3
NAME_GAP_EM = 1.2  # of white between two lines of one name
JUSTIFIED_EM = 1.8  # the height of a name of three lines, whose spaces may be stretched
APART_RATIO = 1.2  # times the step to the first row
HEADER_REACH_EM = 7.0
# The margins by which the columns of a name won.
CLOSE_MARGIN, NARROW_MARGIN, CLEAR_MARGIN = 0.3, 1.0, 3.0
TITLE_COLUMNS = 3  # text over so many is no name
RULED_ROWS_SHARE = 0.5  # from which a rule says nothing of where the header ends
FIRST_CELLS = 3  # of a column, in which a name in other type counts as printed again
FEWEST_STYLED_ROWS = 3
STYLE_SAMPLE_ROWS = 6
RULE_SEARCH_LINES = 3  # under the header
NEXT_LINE_EM = 0.8  # the least from one line to the next
UNDERLINE_DROP_EM = 1.5
UNDERLINED_SHARE = 0.7  # of the width of a name's columns
UNDERLINE_EXCESS_EM = 6  # by which the rule may be longer than they are wide
FEW_COLUMNS = 3
TITLE_OVERHANG_EM = 3  # past the first column
SAME_SIZE_SHARE = 0.12
NEAR_COLUMNS = 2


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


def _leading_labels(table: AuditedTable) -> range:
    """Further columns of words at the left, before the first that has a name or figures."""
    width = len(table.paths)
    return range(1, next((col for col in range(width) if table.paths[col] or col in table.typed), width))


def unnamed_column(table: AuditedTable) -> Iterator[Objection]:
    yield from _unnamed(table, set(range(len(table.paths))).difference(table.labels, _leading_labels(table)))


def unnamed_labels(table: AuditedTable) -> Iterator[Objection]:
    yield from _unnamed(table, _leading_labels(table))


def _unnamed(table: AuditedTable, cols: Iterable[int]) -> Iterator[Objection]:
    for col in sorted(cols):
        if table.names and not table.paths[col]:
            yield Objection(
                f"column {col + 1} has no name", table.columns[col][0].runs if table.columns[col] else ()
            )


def shared_name(table: AuditedTable) -> Iterator[Objection]:
    for name in {
        id(path[-1]): path[-1]
        for path in table.paths
        if path and path[-1].cols > 1 and not (len(path) > 1 and shapes.is_unit_note(path[-1].text))
    }.values():
        yield Objection(f"{quote(name.text)} is the only name of several columns", name.runs)


def same_names(table: AuditedTable) -> Iterator[Objection]:
    """Two columns with one name have usually lost the names above them."""
    own = [path for path in table.paths if path and path[-1].cols == 1]
    counts = Counter(tuple(cell.text for cell in path) for path in own)
    for texts, count in counts.items():
        if count > 1 and not table.in_blocks and not table.proposal.drawn_spans:
            yield Objection(
                f"{count} columns are named {quote(' '.join(texts))}: a name above them may be lost"
            )


def _is_underlined(table: AuditedTable, name: DraftCell) -> bool:
    columns, bottom = table.draft.columns, bounds(name.runs).bottom
    x0, x1 = columns.lefts[name.col], columns.rights[name.col + name.cols - 1]
    rules = table.draft.ruling.between(bottom - table.size / 2, bottom + UNDERLINE_DROP_EM * table.size)
    return any(
        r.shared(x0, x1) > UNDERLINED_SHARE * (x1 - x0)
        and r.length < x1 - x0 + UNDERLINE_EXCESS_EM * table.size
        for r in rules
    )


def no_name_its_own(table: AuditedTable) -> Iterator[Objection]:
    """Every column of figures has the names of another."""
    names = [tuple(cell.text for cell in table.paths[col]) for col in sorted(table.typed - {0})]
    if (
        len(names) > FEW_COLUMNS
        and all(own and names.count(own) > 1 for own in names)
        and not table.in_blocks
    ):
        yield Objection(
            f"several columns are named {quote(' '.join(names[0]))}: names above them may be lost"
        )


def lines_apart(table: AuditedTable) -> Iterator[Objection]:
    """The last line of the header is nearer to the first row than to the rest of its names."""
    lines, count = table.draft.lines, table.draft.header_lines
    if count < 2 or _is_closed(table):
        return
    above, last, first = lines[count - 2 : count + 1]
    joined = any(len(name.runs) > 1 and name.runs[-1] in last.runs for name in table.names)
    if (joined or len(last.runs) == 1) and last.y - above.y > APART_RATIO * (first.y - last.y) > table.size:
        yield Objection(f"{quote(last.text)} may be data, not header", last.runs)


def guessed_reach(table: AuditedTable) -> Iterator[Objection]:
    """Nothing drawn shows how far a name reaches, and it is neither centred over its columns nor flush."""
    columns = table.draft.columns
    for name in () if table.proposal.drawn_spans else table.names:
        if name.cols in (1, len(columns)) or name.margin >= CLEAR_MARGIN:
            continue
        box, last = bounds(name.runs), name.col + name.cols - 1
        x0, x1 = columns.lefts[name.col], columns.rights[last]
        edges = (table.box.x0, *columns.dividers, table.box.x1)
        middles = (x0 + x1) / 2, (edges[name.col] + edges[last + 1]) / 2
        centred = (
            min(middles) - CENTRED_EM * table.size < box.centre[0] < max(middles) + CENTRED_EM * table.size
        )
        if not (centred or _is_underlined(table, name)):
            yield Objection(f"it is not clear which columns {quote(name.text)} stands over", name.runs)


def _won_by(table: AuditedTable, least: float, most: float) -> Iterator[Objection]:
    for name in table.names:
        if least <= name.margin < most:
            yield Objection(f"it is not clear which columns {quote(name.text)} stands over", name.runs)


def close_call(table: AuditedTable) -> Iterator[Objection]:
    yield from _won_by(table, 0.0, CLOSE_MARGIN)


def narrow_call(table: AuditedTable) -> Iterator[Objection]:
    yield from _won_by(table, CLOSE_MARGIN, NARROW_MARGIN)


def lost_reach(table: AuditedTable) -> Iterator[Objection]:
    """A column with no upper name, beside one whose name begins a line higher and may be meant for both."""
    if table.proposal.drawn_spans:
        return
    for path, other in (pair for a, b in pairwise(table.paths[1:]) for pair in ((a, b), (b, a))):
        if not path or len(other) != 1:
            continue
        top, beside = path[0].runs[0], other[0].runs[0]
        if top.y > beside.y - top.size / 2 or top.angle or beside.angle:
            continue
        lowest = path[-1].runs[-1]
        flush = top.offset(lowest.x0, lowest.x1) < FLUSH_EM
        if path[0].cols == 1 and not flush:
            yield Objection(f"{quote(top.text)} may also stand over {quote(other[0].text)}", (top,))


def repeated_leaf(table: AuditedTable) -> Iterator[Objection]:
    """A name with none above it, which elsewhere stands under one, or the same name twice under one."""
    paths = table.paths
    grouped = {path[-1].text for path in paths if len(path) > 1 and path[0].cols > 1}
    for col, path in enumerate(() if table.proposal.drawn_spans else paths[1:], 1):
        beside = [
            other[0] for other in paths[max(col - NEAR_COLUMNS, 1) : col + 1 + NEAR_COLUMNS] if len(other) > 1
        ]
        if (
            len(path) == 1 == path[0].cols
            and path[0].text in grouped
            and any(n.margin < CLEAR_MARGIN for n in beside)
        ):
            yield Objection(f"{quote(path[-1].text)} may have lost the name above it", path[-1].runs)
    for name in () if table.proposal.drawn_spans else table.names:
        if name.margin >= NARROW_MARGIN and " " not in name.text:
            continue  # one word is not two names
        under = [
            path[-1].text
            for path in table.paths[name.col : name.col + name.cols]
            if path and path[-1] is not name
        ]
        if name.cols < len(table.paths) - 1 and len(set(under)) < len(under) and table.draft.header_rows == 2:
            yield Objection(f"{quote(name.text)} may be the names of two groups of columns", name.runs)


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
    if lone and (line.text.endswith(":") or not _is_closed(table)):
        yield Objection(f"{quote(line.text)} may head the first rows, and not be header", line.runs)


def long_name(table: AuditedTable) -> Iterator[Objection]:
    for name in table.names:
        if name.cols < len(table.paths) and sum(len(run.words) for run in name.runs) > LONGEST_NAME_WORDS:
            yield Objection(f"{quote(name.text)} is long for a name, and may be data or a title", name.runs)


def two_names_in_one(table: AuditedTable) -> Iterator[Objection]:
    for name in table.names:
        if name.cols == 1 and name.runs[-1].y - name.runs[0].y > JUSTIFIED_EM * table.size:
            continue
        for a, b in pairwise(name.runs):
            if (
                abs(a.y - b.y) < a.size / 2
                and b.x0 - a.x1 > a.size
                and not a.angle
                and not shapes.begins_midway(b.text)
            ):
                yield Objection(f"{quote(a.text)} and {quote(b.text)} may name two columns", (a, b))


def tall(table: AuditedTable) -> Iterator[Objection]:
    if table.proposal.drawn_spans:
        return
    levels = max(map(len, table.paths))
    for _ in range(1, levels if any(name.margin < CLEAR_MARGIN for name in table.names) else 1):
        yield Objection("its header has several levels, and no rules show them")


def unspanned_level(table: AuditedTable) -> Iterator[Objection]:
    """Of several levels, none has a name over more than one column."""
    if max(map(len, table.paths)) > 1 and all(name.cols == 1 for path in table.paths for name in path):
        upper = next(path[0] for path in table.paths if len(path) > 1)
        yield Objection(f"{quote(upper.text)} may stand over more columns, or be no header", upper.runs)


AUDITS = (
    missing,
    left_out,
    not_set_off,
    figures_as_names,
    cells_as_names,
    names_as_row,
    row_styled_as_names,
    rule_elsewhere,
    mixed_styles,
    unnamed_column,
    unnamed_labels,
    shared_name,
    same_names,
    lines_apart,
    guessed_reach,
    close_call,
    narrow_call,
    lost_reach,
    repeated_leaf,
    title_as_name,
    heading_as_name,
    long_name,
    two_names_in_one,
    tall,
    unspanned_level,
)
DECISIVE = (no_name_its_own, amounts_as_names, row_of_figures_as_names, words_over_all_figures)
