"""What speaks for a table without any second proposer: there is only one way to read it."""

from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable
from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.propose.runs import Line
from pdfexorcist_assets.core.text import shapes

PLAIN = "plain"
GUTTER_EM = 0.9
CLEAR_EM = 1.2  # of white around a table
LEVEL_EM = 0.3
FAR_EM = 4  # from a table, any line is other text


def plainness(table: AuditedTable) -> dict[str, float]:
    plain = {
        "extent": _stands_clear(table),
        "header": _has_plain_header(table),
        "rows": _has_plain_rows(table),
        "columns": _has_plain_columns(table),
    }
    return {f"{aspect}.{PLAIN}": 1.0 for aspect, holds in plain.items() if holds}


def _stands_clear(table: AuditedTable) -> bool:
    def is_other_text(line: Line | None, above: bool) -> bool:
        if line is None:
            return True
        gap = table.box.top - line.bottom if above else line.top - table.box.bottom
        aside = shapes.opens_caption(line.text) or shapes.opens_note(line.text)
        return aside or (len(line.runs) == 1 and gap > CLEAR_EM * table.size) or gap > FAR_EM * table.size

    return all(is_other_text(table.nearest_line(above), above) for above in (True, False))


def _has_plain_header(table: AuditedTable) -> bool:
    """One name over each column, all words, and under them a row of figures."""
    single = table.draft.header_rows == 1 and all(len(path) == 1 == path[0].cols for path in table.paths[1:])
    names, first = table.typing(table.names), table.typing(table.body[0])
    return single and names.figures == names.years and first.figures > first.years and not first.words


def _has_plain_rows(table: AuditedTable) -> bool:
    """Each row is one line, with a label and a figure."""
    return all(
        len(row) > 1
        and not row[0].col
        and any(map(contrast.is_figure, row))
        and all(abs(run.y - row[0].runs[0].y) < LEVEL_EM * table.size for cell in row for run in cell.runs)
        for row in table.body
    )


def _has_plain_columns(table: AuditedTable) -> bool:
    """Clear white runs down between them all, and each has a name of its own."""
    columns = table.draft.columns
    gaps = (left - right for right, left in zip(columns.rights, columns.lefts[1:], strict=False))
    named = all(path and path[-1].cols == 1 for path in table.paths[1:])
    split = any(
        abs(a.y - b.y) < a.size / 2 and a.value and b.value and b.x0 - a.x1 > GUTTER_EM * a.size
        for cells in table.columns
        for cell in cells
        for a, b in pairwise(cell.runs)
    )
    return named and not split and all(table.columns) and all(gap > GUTTER_EM * table.size for gap in gaps)
