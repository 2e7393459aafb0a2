"""A row is one record: no rule runs through it, and it is not the rest of the row above."""

from collections.abc import Iterator
from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection, quote
from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.runs import Run
from pdfexorcist_assets.core.text import shapes

MOSTLY_RULED_SHARE = 0.6  # of the borders between rows
TIGHT_EM = 1.45  # from one line of a cell to the next
TIGHTER_RATIO = 0.85  # of the usual step from row to row
LEVEL_EM = 0.2
LINE_EM = 0.6  # the least from one line to the next
RULE_MARGIN_EM = 0.25  # by which a rule passes the text that it parts
THROUGH_SHARE = 0.95  # of that width
FLUSH_EM = 1 / 3
OFF_LEVEL_EM = 0.4
ROW_STEP_RATIO = 1.1  # to the step within a cell, from which it shows a new row


def _breaks(cell: DraftCell) -> list[tuple[Run, Run]]:
    return [(a, b) for a, b in pairwise(cell.runs) if b.y - a.y > LINE_EM * a.size and not a.angle]


def _wrapped(table: AuditedTable) -> Iterator[tuple[list[DraftCell], DraftCell, Run, Run]]:
    for row in table.body:
        for cell in row:
            if len(cell.runs) > 1:
                yield from ((row, cell, a, b) for a, b in _breaks(cell))


def stacked_figures(table: AuditedTable) -> Iterator[Objection]:
    for row, cell, a, b in _wrapped(table):
        if (
            cell.col in table.typed
            and a.value
            and b.value
            and b.text[0] not in "(["
            and a.text[-1] not in "-–"
        ):
            yield Objection(f"{table.row_name(row)} may be several rows", (a, b))


def words_over_figure(table: AuditedTable) -> Iterator[Objection]:
    for _, cell, a, b in _wrapped(table):
        if cell.col and cell.col in table.typed and a.value != b.value:
            yield Objection(f"{quote(a.text)} and {quote(b.text)} may be in two rows", (a, b))


def two_whole_rows(table: AuditedTable) -> Iterator[Objection]:
    """Among rows of one line, each cell of a row has two, and its figures are bare."""
    doubled = [row for row in table.body if len(row) > 2 and all(map(_breaks, row))]
    for row in doubled if 2 * len(doubled) < len(table.body) else ():
        pairs = [_breaks(cell)[0] for cell in row if cell.col in table.typed - {0}]
        if pairs and all(a.value and b.value and b.text[0] not in "([" for a, b in pairs):
            yield Objection(f"{table.row_name(row)} may be several rows", pairs[0])


def level_with_another(table: AuditedTable) -> Iterator[Objection]:
    """A cell is off the line of its own row, and on that of a neighbouring row."""

    def lines(row: list[DraftCell]) -> list[Run]:
        # A label may wrap on beside the next rows of its group.
        own = (
            cell for cell in row if cell.rows == 1 and (len(cell.runs) == 1 or cell.col not in table.labels)
        )
        return [run for cell in own for run in cell.runs if not run.angle]

    slack = LEVEL_EM * table.size
    for upper, lower in pairwise(map(lines, table.body)):
        if (
            upper
            and lower
            and (high := min(lower, key=lambda run: run.y)).y < max(r.y for r in upper) + slack
        ):
            yield Objection(f"{quote(high.text)} may belong to the row above", (high,))


def rule_through_row(table: AuditedTable) -> Iterator[Objection]:
    for row, _, a, b in _wrapped(table):
        x0, x1 = min(a.x0, b.x0) - RULE_MARGIN_EM * a.size, max(a.x1, b.x1) + RULE_MARGIN_EM * a.size
        if table.draft.ruling.cover(a.y, b.y, x0, x1) > THROUGH_SHARE:
            yield Objection(f"a rule runs through {table.row_name(row)}", (a, b))


def unruled_row(table: AuditedTable) -> Iterator[Objection]:
    if table.ruled_share >= MOSTLY_RULED_SHARE:
        for row, ruled in zip(table.body[1:], table.ruled, strict=True):
            if not ruled and 2 * len(row) <= len(table.columns) + 1:
                yield Objection(f"{table.row_name(row)} may be the rest of the row above", row[0].runs)


def _is_tight(upper: list[DraftCell], lower: list[DraftCell]) -> bool:
    step = min(run.y for cell in lower for run in cell.runs) - max(
        run.y for cell in upper for run in cell.runs
    )
    return step < TIGHT_EM * lower[0].runs[0].size


def _has_figures(table: AuditedTable, row: list[DraftCell]) -> bool:
    return any(cell.col in table.typed and contrast.is_figure(cell) for cell in row)


def _unruled_pairs(table: AuditedTable) -> Iterator[tuple[list[DraftCell], list[DraftCell]]]:
    for (upper, lower), ruled in zip(pairwise(table.body), table.ruled, strict=True):
        if not ruled and min(len(upper), len(lower)) < len(table.columns):
            yield upper, lower


def reads_on(table: AuditedTable) -> Iterator[Objection]:
    for upper, lower in _unruled_pairs(table):
        if _has_figures(table, upper) and _has_figures(table, lower):
            continue
        above = {cell.col: cell.text for cell in upper}
        pairs = [(above[cell.col], cell.text) for cell in lower if cell.col in above]
        if any(shapes.breaks_off(a) or (shapes.begins_midway(b) and not a[0].islower()) for a, b in pairs):
            yield Objection(f"{table.row_name(lower)} may be the rest of the row above", lower[0].runs)


def fragment(table: AuditedTable) -> Iterator[Objection]:
    """A row with neither a label nor figures."""
    for upper, lower in _unruled_pairs(table):
        thin = 2 * len(lower) <= len(table.columns)
        if (
            lower[0].col not in table.labels
            and lower[0].cols == 1
            and thin
            and not _has_figures(table, lower)
            and _is_tight(upper, lower)
        ):
            yield Objection(f"{table.row_name(lower)} may be the rest of the row above", lower[0].runs)


def plain_heading(table: AuditedTable) -> Iterator[Objection]:
    """A label with nothing beside it, set like its neighbours, may be a line of theirs."""
    for n, row in enumerate(table.body[:-1]):
        if len(row) > 1 or row[0].cols > 1 or table.ruled[n]:
            continue
        run, below = row[0].runs[0], table.body[n + 1][0].runs[0]
        flush = abs(run.x0 - below.x0) < FLUSH_EM * run.size
        if (
            flush
            and run.bold == below.bold
            and not run.text.endswith(":")
            and _is_tight(row, table.body[n + 1])
        ):
            yield Objection(f"{quote(run.text)} may be a line of a neighbouring row's label", (run,))


def tight_heading(table: AuditedTable) -> Iterator[Objection]:
    """A label with nothing beside it is nearer to the label above than rows are to one another."""
    steps = sorted(lower[0].runs[0].y - upper[0].runs[-1].y for upper, lower in pairwise(table.body))
    for upper, lower in _unruled_pairs(table):
        above, run = upper[0].runs[-1], lower[0].runs[0]
        alike = len(lower) == 1 < len(upper) and lower[0].col == upper[0].col and run.bold == above.bold
        if alike and run.y - above.y < TIGHTER_RATIO * steps[len(steps) // 2]:
            yield Objection(f"{quote(run.text)} may be the rest of the label above", (run,))


def unlabelled_figures(table: AuditedTable) -> Iterator[Objection]:
    """A row of figures with no label, next to a label with no figures."""
    for upper, lower in _unruled_pairs(table):
        if not {cell.col for cell in upper} & {cell.col for cell in lower} and _is_tight(upper, lower):
            yield Objection(f"{table.row_name(lower)} and the row above may be one", lower[0].runs)


def label_between_rows(table: AuditedTable) -> Iterator[Objection]:
    """Text that is level with no other cell of its row, in a row that is one line high."""
    for row in table.body if table.ruled_share < MOSTLY_RULED_SHARE else ():
        first, last = row[0], row[-1]
        apart = abs(first.runs[0].y - last.runs[0].y) > OFF_LEVEL_EM * table.size
        if apart and first.rows == 1 and all(len(cell.runs) == 1 for cell in row):
            yield Objection(f"{quote(first.text)} stands between two rows", first.runs)


def _fresh_lines(table: AuditedTable) -> Iterator[Objection]:
    """A cell's next line starts afresh, although its first word would have fitted on the line before."""
    words, rights = table.part.page.words, table.draft.columns.rights
    for _, cell, a, b in _wrapped(table):
        room = rights[cell.col + cell.cols - 1] - a.x1 - a.size / 2
        afresh = not (shapes.begins_midway(b.text) or shapes.breaks_off(a.text) or a.value or b.value)
        if afresh and (words[b.words[0]].box.width < room or a.bold != b.bold):
            yield Objection(f"{quote(a.text)} and {quote(b.text)} may be in two rows", (a, b))


def fresh_line(table: AuditedTable) -> Iterator[Objection]:
    if table.ruled_share < MOSTLY_RULED_SHARE:
        yield from _fresh_lines(table)


def fresh_line_in_band(table: AuditedTable) -> Iterator[Objection]:
    """Stripes and rules across may skip a row, as boxes seldom do."""
    if table.ruled_share >= MOSTLY_RULED_SHARE and not any(table.draft.columns.ruled):
        yield from _fresh_lines(table)


def heading_in_label(table: AuditedTable) -> Iterator[Objection]:
    """A label has a bold line and a plain one, and its figures are level with the plain one."""
    for row, cell, a, b in _wrapped(table):
        plain, figure = b if a.bold else a, row[-1].runs[0]
        if not cell.col and a.bold != b.bold and figure.value and abs(figure.y - plain.y) < LEVEL_EM * a.size:
            yield Objection(f"{quote(a.text)} and {quote(b.text)} may be in two rows", (a, b))


def list_in_box(table: AuditedTable) -> Iterator[Objection]:
    """Between two rules, several cells have lines that end well short of their column."""
    words, rights = table.part.page.words, table.draft.columns.rights
    for row in table.body if table.ruled_share >= MOSTLY_RULED_SHARE else ():
        lists = [
            cell
            for cell in row
            if len(breaks := _breaks(cell)) > 1
            and 2 * sum(words[b.words[0]].box.width < rights[cell.col] - a.x1 - a.size for a, b in breaks)
            > len(breaks)
        ]
        if lists and sum(len(cell.runs) > 2 for cell in row) > 1:
            yield Objection(f"{table.row_name(row)} may be several rows", lists[0].runs)


def unruled_wrapping(table: AuditedTable) -> Iterator[Objection]:
    """Cells wrap, and neither rules nor extra white part the rows."""
    if table.ruled_share >= MOSTLY_RULED_SHARE:
        return
    steps = [b.y - a.y for _, _, a, b in _wrapped(table)]
    for upper, lower in pairwise(table.body) if steps else ():
        step = min(r.y for cell in lower for r in cell.runs) - max(r.y for cell in upper for r in cell.runs)
        breaks = [pair for cell in (*upper, *lower) for pair in _breaks(cell)]
        # A label that reads on, between two rows of figures, shows its own row.
        shown = _has_figures(table, upper) and _has_figures(table, lower)
        wraps = any(not (shown and shapes.begins_midway(b.text)) for _, b in breaks)
        if wraps and step < ROW_STEP_RATIO * max(steps):
            yield Objection(f"nothing shows where {table.row_name(lower)} starts", lower[0].runs)


def only_text(table: AuditedTable) -> Iterator[Objection]:
    if len(table.body) > 1 and not table.typed and table.ruled_share < MOSTLY_RULED_SHARE:
        yield Objection("it has neither figures nor rules to show its rows")


AUDITS = (
    stacked_figures,
    words_over_figure,
    rule_through_row,
    unruled_row,
    reads_on,
    fragment,
    plain_heading,
    unlabelled_figures,
    label_between_rows,
    fresh_line,
    fresh_line_in_band,
    heading_in_label,
    list_in_box,
    unruled_wrapping,
    only_text,
)
DECISIVE = (two_whole_rows, level_with_another, tight_heading)
