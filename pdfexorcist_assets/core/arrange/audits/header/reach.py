"""What each name stands over. Each column has names of its own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection, quote
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.runs import bounds
from pdfexorcist_assets.core.text import shapes

CENTRED_EM = 1.5
FLUSH_EM = 1 / 3
JUSTIFIED_EM = 1.8  # the height of a name of three lines, whose spaces may be stretched
# The margins by which the columns of a name won.
CLOSE_MARGIN, NARROW_MARGIN, CLEAR_MARGIN = 0.3, 1.0, 3.0
UNDERLINE_DROP_EM = 1.5
UNDERLINED_SHARE = 0.7  # of the width of a name's columns
UNDERLINE_EXCESS_EM = 6  # by which the rule may be longer than they are wide
FEW_COLUMNS = 3
NEAR_COLUMNS = 2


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
        if table.proposal.drawn_spans and all(table.draft.columns.ruled[name.col : name.col + name.cols - 1]):
            continue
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
