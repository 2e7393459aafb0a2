"""No cell straddles a rule or a gutter, and no gutter runs through a cell."""

from collections.abc import Iterator
from itertools import pairwise

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection, quote
from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.core.propose.runs import Run, space_width
from pdfexorcist_assets.core.text import shapes

GUTTER_EM = 1.0
MOSTLY_RULED_SHARE = 0.6  # of the borders between columns
THIN_SHARE = 0.25  # of the rows are filled in a column that may be a part of its neighbour
OFTEN_ONE_IN_CELLS = 3  # of a column
FEWEST_CELLS = 4
ENDING_SHARE = 0.7  # of a column's cells end in a figure, if those may be a column


def _gaps(cell: DraftCell) -> list[tuple[Run, Run]]:
    return [
        (a, b)
        for a, b in pairwise(cell.runs)
        if abs(a.y - b.y) < a.size / 2
        and not (a.text in shapes.CURRENCY or shapes.is_suffix(b.text) or shapes.is_marker(a.text))
    ]


def two_figures(table: AuditedTable) -> Iterator[Objection]:
    for row in table.body:
        for cell in row:
            if len(cell.runs) == 1 and (cell.runs[0].value or cell.col not in table.typed):
                continue
            texts = cell.text.split() if cell.runs[-1].y - cell.runs[0].y < table.size / 2 else []
            if len(texts) > 1 and all(map(shapes.is_number, texts)) and not shapes.is_value(cell.text):
                yield Objection(f"{quote(cell.text)} may be the figures of two columns", cell.runs)


def gutter_within(table: AuditedTable) -> Iterator[Objection]:
    for col, cells in enumerate(table.columns):
        gaps = [
            (a, b)
            for cell in cells
            if len(cell.runs) > 1
            for a, b in _gaps(cell)
            if b.x0 - a.x1 > GUTTER_EM * a.size
        ]
        if OFTEN_ONE_IN_CELLS * len(gaps) > len(cells) and len(gaps) > 1:
            yield Objection(f"column {col + 1} may be two columns", gaps[0])


def two_columns_of_figures(table: AuditedTable) -> Iterator[Objection]:
    """Each cell of a column is two bare figures with a gutter between them, under a name in two parts."""
    for col, (cells, path) in enumerate(zip(table.columns, table.paths, strict=True)):
        gaps = [_gaps(cell) for cell in (*path[-1:], *cells)]
        wide = all(own and own[0][1].x0 - own[0][0].x1 > GUTTER_EM * table.size for own in gaps)
        if wide and len(cells) > 2 and all(shapes.is_number(run.text) for cell in cells for run in cell.runs):
            yield Objection(f"column {col + 1} may be two columns", gaps[-1][0])


def figures_after_words(table: AuditedTable) -> Iterator[Objection]:
    """Most cells of a column end in a figure, and those figures are flush, though the words before differ."""
    words = table.part.page.words
    for col, cells in enumerate(table.columns):
        if col in table.typed or len(cells) < FEWEST_CELLS:
            continue
        runs = [cell.runs[-1] for cell in cells]
        ends = [run for run in runs if len(run.words) > 1 and shapes.is_number(words[run.words[-1]].text)]
        flush = (
            len(ends) > ENDING_SHARE * len(cells) and max(r.x1 for r in ends) - min(r.x1 for r in ends) < 1
        )
        if flush and len({round(words[run.words[-2]].box.x1) for run in ends}) > 2 > len(
            {round(r.x0) for r in ends}
        ):
            yield Objection(f"column {col + 1} may be two columns", ends[:1])


def rule_within(table: AuditedTable) -> Iterator[Objection]:
    rules = table.draft.ruling.down
    for col, cells in enumerate(table.columns if rules else ()):
        x0, x1 = table.draft.columns.lefts[col], table.draft.columns.rights[col]
        inner = [rule for rule in rules if x0 + table.size / 2 < rule.at < x1 - table.size / 2]
        passed = sum(any(r.start <= cell.runs[0].y <= r.end for r in inner) for cell in cells) if inner else 0
        if 2 * passed > len(cells):
            yield Objection(f"a rule runs down column {col + 1}", cells[0].runs)


def unruled_border(table: AuditedTable) -> Iterator[Objection]:
    ruled = table.draft.columns.ruled
    for col, drawn in enumerate(ruled if sum(ruled) >= MOSTLY_RULED_SHARE * len(ruled) else ()):
        if not drawn and not all(
            path and path[-1].cols == 1 for path in table.paths[col : col + 2] if col or path
        ):
            yield Objection(f"no rule parts columns {col + 1} and {col + 2}, which may be one")


def one_space_apart(table: AuditedTable) -> Iterator[Objection]:
    words, ruled = table.part.page.words, table.draft.columns.ruled
    close: dict[int, list[Run]] = {}
    for row in table.body:
        for left, right in pairwise(row):
            a, b = left.runs[-1], right.runs[0]
            if b.x0 - a.x1 > a.size or ruled[right.col - 1] or (a.value and b.value):
                continue
            if abs(a.y - b.y) < a.size / 2 and b.x0 - a.x1 <= space_width(words[b.words[0]]):
                close.setdefault(right.col, []).append(b)
    for col, runs in close.items():
        if OFTEN_ONE_IN_CELLS * len(runs) > len(table.columns[col]):
            yield Objection(f"columns {col} and {col + 1} may be one", runs[:1])


def straddling(table: AuditedTable) -> Iterator[Objection]:
    columns = table.draft.columns
    for row in table.body:
        for cell in row if len(row) > 1 else ():
            run = cell.runs[0]
            if cell.col and (
                cell.cols > 1 and run.value or cell.cols == 1 and len(columns.touched(run.x0, run.x1)) > 1
            ):
                yield Objection(f"{quote(cell.text)} stands over more than one column", cell.runs)


def empty(table: AuditedTable) -> Iterator[Objection]:
    ruled = (True, *table.draft.columns.ruled, True)
    for col, cells in enumerate(table.columns):
        if not cells and not (ruled[col] and ruled[col + 1]) and not table.proposal.drawn_spans:
            yield Objection(f"column {col + 1} is empty, and its name may be a neighbour's")


def thin(table: AuditedTable) -> Iterator[Objection]:
    for col, (cells, path) in enumerate(zip(table.columns, table.paths, strict=True)):
        named = bool(path) and path[-1].cols == 1
        if cells and not named and len(cells) < THIN_SHARE * len(table.body):
            yield Objection(f"column {col + 1} is nearly empty, and may be a part of another", cells[0].runs)


def alternating(table: AuditedTable) -> Iterator[Objection]:
    """Two neighbours that are never both filled, and have one name between them."""
    for col, (left, right) in enumerate(pairwise(table.columns)):
        named = all(path and path[-1].cols == 1 for path in table.paths[col : col + 2])
        if (
            left
            and right
            and not named
            and {cell.row for cell in left}.isdisjoint(cell.row for cell in right)
        ):
            yield Objection(f"columns {col + 1} and {col + 2} may be one", right[0].runs)


def only_signs(table: AuditedTable) -> Iterator[Objection]:
    for col, cells in enumerate(table.columns):
        texts = [cell.text for cell in cells[: contrast.SAMPLE_ROWS]]
        named = bool(table.paths[col]) and table.paths[col][-1].cols == 1
        if texts and not named and all(t in shapes.CURRENCY or not any(map(str.isalnum, t)) for t in texts):
            yield Objection(f"column {col + 1} has only signs, and may be a part of another", cells[0].runs)


def mixed(table: AuditedTable) -> Iterator[Objection]:
    """A column of figures with words that end or start in a figure."""
    for col in table.typed - {0}:
        for cell in table.columns[col]:
            texts = cell.text.split() if not cell.runs[0].value or len(cell.runs) > 1 else ()
            if (
                len(texts) > 1
                and shapes.is_number(texts[-1])
                and texts[0].isalpha()
                and not shapes.is_value(cell.text)
            ):
                yield Objection(f"{quote(cell.text)} may be the text of two columns", cell.runs)


AUDITS = (
    two_figures,
    gutter_within,
    figures_after_words,
    rule_within,
    unruled_border,
    one_space_apart,
    straddling,
    empty,
    thin,
    alternating,
    only_signs,
    mixed,
)
DECISIVE = (two_columns_of_figures,)
