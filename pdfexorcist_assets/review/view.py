"""What the page view's script is given, as plain data. The script only ever sets it as text."""

from collections.abc import Sequence
from typing import Any

from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.export.marks import Failure, Marks
from pdfexorcist_assets.groups.repair_entries import keepable
from pdfexorcist_assets.model.correction import Correction, actions
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Cell, CellKey, Evidence, Grid
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.recipe_fields import PAGE_FIELDS_TABLE
from pdfexorcist_assets.model.sheet import row_of
from pdfexorcist_assets.model.table import FIELDS_TABLE
from pdfexorcist_assets.pipeline.sheets import LONG_ROWS
from pdfexorcist_assets.review.problems import list_problems
from pdfexorcist_assets.review.snapshot import Snapshot
from pdfexorcist_assets.review.subject import Subject
from pdfexorcist_assets.store.outcomes import PlacedFinding, StoredPage

Json = dict[str, Any]

WINDOW_ROWS = 200  # of one table at a time; only a spreadsheet has more on a page


def overview(snapshot: Snapshot, subject: Subject, warnings: Sequence[str] = ()) -> Json:
    """`warnings` come from comparing it with earlier editions."""
    summary = snapshot.summary
    problems, count = list_problems(snapshot, subject.recipe, warnings)
    return {
        "kind": summary.document.kind if summary.document else None,
        "pages": summary.document.pages if summary.document else 0,
        "tablePages": [page.number for page in summary.pages],
        "route": summary.verdict.route,
        "reasons": summary.verdict.reasons,
        "unresolved": summary.unresolved,
        "rows": sum(t.rows for t in summary.tables if t.name not in (FIELDS_TABLE, PAGE_FIELDS_TABLE)),
        "passed": sum(check.passed for check in summary.checks if check.kind in ("totals", "arithmetic")),
        "problems": problems,
        "problemCount": count,
        "history": [_action(action) for action in reversed(actions(subject.entries))],
        "lapsed": [_action(action) for action in reversed(actions(subject.lapsed))],
        "keepable": {
            number: [repair.summary for repair in keepable(subject.entries, subject.recipe, number)]
            for number in {entry.anchor.page for entry in subject.entries if entry.repair and subject.job}
        },
    }


def page_view(page: StoredPage, row: int = 0, recipe: Recipe | None = None, seen: Json | None = None) -> Json:
    """A table longer than the window comes as its header and the stretch that holds `row`.

    Each cell carries `seen`, which comes back with any change to it.
    """
    failed = (Failure(f.at, f.suspect, bool(f.approval)) for f in page.findings if f.outcome == "failed")
    marks = Marks((*failed, *(Failure(key, None, False) for key in page.unparsed)))
    grids: list[Json] = [
        _grid(grid, marks, row) | {"names": _names(grid, recipe)} | _doubts(grid) for grid in page.grids
    ]
    fields = [_cell(field.cell, marks) | {"name": field.name} for field in page.fields]
    cells = [cell for own in (fields, *(grid["cells"] for grid in grids)) for cell in own]
    for cell in cells:
        cell.update({name: value for name, value in (seen or {}).items() if value})
    shown = {cell["key"] for cell in cells}
    findings = [*(_finding(finding, shown) for finding in page.findings), *map(_unparsed, page.unparsed)]
    return {
        "number": page.number,
        "grids": grids,
        "fields": fields,
        "findings": [finding for finding in findings if finding["parts"] or finding["at"] in shown],
    }


def row_at_line(page: StoredPage, line: int) -> int:
    """The table's row that has this number in its sheet, or the next that is there."""
    rows = (cell.row for grid in page.grids for cell in grid.cells if _line(cell) >= line)
    return next(rows, max((grid.cells[-1].row for grid in page.grids if grid.cells), default=0))


def _line(cell: Cell) -> int:
    return (row_of(cell.address) or 0) + 1


def _grid(grid: Grid, marks: Marks, row: int) -> Json:
    rows, window = grid.n_rows, WINDOW_ROWS
    start = min(row, rows - 1) // window * window
    cells = [cell for cell in grid.cells if cell.row < grid.header_rows or start <= cell.row < start + window]
    return {
        "index": grid.index,
        "title": grid.table or grid.sheet,
        "column": grid.column,
        "caption": grid.caption,
        "sheet": grid.sheet,
        "excerpt": bool(grid.cells) and _line(grid.cells[-1]) > LONG_ROWS >= rows,
        "box": grid.box and _rounded(grid.box),
        "headerRows": grid.header_rows,
        "cols": grid.n_cols,
        "rows": rows,
        "start": start,
        "window": window,
        "unclaimed": [{"text": text, "box": _rounded(box)} for text, box in grid.unclaimed],
        "cells": [_cell(cell, marks) for cell in cells],
    }


def _doubts(grid: Grid) -> Json:
    if grid.structure.confirmed:
        return {"doubts": [], "rivals": []}
    rivals = [
        {
            "source": rival.source,
            "grids": [_grid(own, Marks(()), 0) | {"names": {}} for own in rival.grids],
        }
        for rival in grid.rivals
    ]
    return {"doubts": [doubt.message for doubt in grid.structure.doubts], "rivals": rivals}


def _unparsed(key: CellKey) -> Json:
    message = "This is not of its column's type, or can be read in two ways."
    return {"check": "", "outcome": "failed", "message": message, "at": _key(key), "parts": []}


def _names(grid: Grid, recipe: Recipe | None) -> dict[int, str]:
    """The recipe's name for each column that the grid's own header identifies."""
    spec = recipe.tables.get(grid.table or "") if recipe else None
    header = HeaderMatcher(spec).find(grid) if spec and spec.columns and not spec.parser else None
    # On a page without a header, a row such as "Total" may happen to spell one label.
    if header is None or header.matched <= len(header.missing):
        return {}
    return {col: name for name, printed in header.named.items() for col in printed.cols}


def _cell(cell: Cell, marks: Marks) -> Json:
    rare = {
        "box": cell.box and _rounded(cell.box),
        "rowSpan": cell.row_span > 1 and cell.row_span,
        "colSpan": cell.col_span > 1 and cell.col_span,
        "indent": cell.size and round(cell.indent / cell.size, 1),
        "opposed": cell.opposed,
        "reason": cell.reason,
        "note": cell.note,
        "address": cell.address,
        "correction": cell.correction,
        "added": cell.added,
        "typist": cell.typist,
        "scanned": cell.from_pixels,
        "settled": cell.settled,
    }
    return {
        "key": _key(cell.key),
        "row": cell.row,
        "col": cell.col,
        "text": cell.text,
        "status": cell.status,
        "mark": marks.of(cell),
        "ballots": sorted(cell.ballots, key=lambda ballot: (ballot.text is None, -len(ballot.engines))),
        "evidence": [str(kind.name).lower() for kind in Evidence if kind in cell.evidence],
    } | {name: value for name, value in rare.items() if value}


def _finding(finding: PlacedFinding, shown: set[str]) -> Json:
    figures = {}
    if finding.printed is not None and finding.computed is not None:
        amounts = (finding.printed, finding.computed, abs(finding.printed - finding.computed))
        figures = dict(zip(("printed", "computed", "gap"), (f"{n:,f}" for n in amounts), strict=True))
    return figures | {
        "check": finding.check,
        "outcome": "approved" if finding.approval else finding.outcome,
        "message": finding.approval or finding.message,
        "approvable": finding.outcome == "failed" and not finding.approval and finding.kind != "schema",
        "at": finding.at and _key(finding.at),
        "suspect": finding.suspect and _key(finding.suspect),
        "parts": [key for key in map(_key, finding.parts) if key in shown],
    }


def _action(entries: Sequence[Correction]) -> Json:
    entry, what = entries[0], ". ".join(entry.summary for entry in entries)
    when = entry.when.isoformat() if entry.when else ""
    return {"id": entry.id, "what": what, "who": entry.who, "why": entry.why, "when": when}


def _key(key: CellKey) -> str:
    return ",".join(map(str, key))


def _rounded(box: Box) -> list[float]:
    return [round(edge, 1) for edge in box]
