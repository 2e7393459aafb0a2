"""The things that a person must look at in a document, in the order that wastes least of their work.

The recipe comes first, since it decides which cells count. Failed checks come last: a corrected cell
often mends them, and an approval lapses at the next correction.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.core.check.approvals import WAIVABLE, WAIVED, problem_fingerprint
from pdfexorcist_assets.core.locate.header_match import SEARCHED_ROWS
from pdfexorcist_assets.core.text.wording import squeeze
from pdfexorcist_assets.groups.vocabulary import similar_values
from pdfexorcist_assets.model.grid import Cell, CellKey
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.review.snapshot import Snapshot
from pdfexorcist_assets.review.uploads import UnopenedError, for_the_page
from pdfexorcist_assets.store.outcomes import PlacedFinding, StoredPage

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

Json = dict[str, Any]

MOST_OF_A_KIND = 200  # the rest move up as these are dealt with
MOST_TYPED = 2
UNPARSED = ("unparsed", "ambiguous")
TYPED = re.compile(r'\. (?=[^.]* typed (?:"|a blank))')  # before the sentence that names a typist
TITLES = {
    "unresolved_field": "A field could not be verified",
    "conflict": "A field has two values",
    "ambiguous": "A value can be read in two ways",
    "drift": "A column's header is new",
    "missing_column": "A column is missing",
    "missing_table": "A table is missing",
    "missing_field": "A field is missing",
    "stale_correction": "A correction no longer fits",
    "lapsed_approval": "An approval has lapsed",
    "unclaimed": "Text in the table belongs to no cell",
    "passed_over": "Something like a table was not read",
    "left_out": "A line was left out",
    "unreadable_page": "A page could not be read in full",
    "empty_area": "An area holds no table",
    "unparsed": "A value is not of its column's type",
    "empty_table": "A table has no rows",
    "too_long": "A sheet was not checked in full",
    "structure": "The table's structure is in doubt",
    "unresolved_header": "A column's name could not be read",
    "levels": "A row's level is unclear",
}
FAILURES = {
    "totals": "A total does not add up",
    "arithmetic": "The arithmetic does not hold",
    "schema": "A value does not fit its column",
    "expectations": "A value is not as expected",
    "history": "This differs from earlier editions",
}
# In place of messages that tell how to edit the recipe, where a click does that.
MESSAGES = {
    "drift": "The table {0.table} has not had a header “{0.subject}” before. Say what it is.",
    "missing_column": "No header here is known as the column “{0.subject}” of the table {0.table}.",
}


def list_problems(
    snapshot: Snapshot, recipe: "Recipe | None", warnings: Sequence[str] = ()
) -> tuple[list[Json], int]:
    """The first of them, and how many there are."""
    summary = snapshot.summary
    held = summary.verdict.route != "publish"
    problems = sorted(_distinct(summary.problems), key=lambda problem: not problem.blocking)
    general = [_general(problem, recipe) for problem in problems[:MOST_OF_A_KIND]]
    if summary.document and summary.document.kind == "sheet":
        _place_in_sheets(general, snapshot)
    for item in general:
        if item["kind"] in UNPARSED and item["page"]:
            _place_unparsed(item, snapshot.page(item["page"]))
    unresolved = list(islice(_unresolved(snapshot, held), MOST_OF_A_KIND))
    # An unresolved field is also a problem, which has the better words for it and lacks only the cell.
    fields = {(item["name"], item["page"]): item for item in unresolved if "name" in item}
    for item in (item for item in general if item["field"]):
        for name, page in list(fields):
            if name == item["subject"] and item["page"] in (None, page) and "cell" not in item:
                item |= {"cell": fields[name, page]["cell"], "page": page}
    claimed = {item.get("cell") for item in general}
    listed = [
        *general,
        *(item for item in unresolved if item["cell"] not in claimed),
        *_failed(snapshot, recipe),
        *(_item("history", FAILURES["history"], f"{warning}.", False) for warning in warnings),
    ]
    if held and not any(problem["blocking"] for problem in listed):
        title = "The document is held" if summary.document else "This file cannot be read"
        for error in map(for_the_page, summary.verdict.reasons):
            needs = {"needs": error.needs} if isinstance(error, UnopenedError) else {}
            listed.append(_item("held", title, str(error), True) | needs)
    unlisted = len(problems) + sum(page.unresolved for page in summary.pages)
    unlisted -= len(general) + len(unresolved)
    return sorted(listed, key=lambda problem: not problem["blocking"]), len(listed) + unlisted


def _distinct(problems: Sequence[Problem]) -> Iterator[Problem]:
    """A renamed header is both a new header and a missing column, and one click settles the two."""
    renamed = {(p.table, column) for p in problems if p.kind == "drift" for column in p.suggestions}
    for problem in problems:
        twin = problem.kind == "missing_column" and (problem.table, problem.subject) in renamed
        if problem.kind != WAIVED and not twin:
            yield problem


def _item(kind: str, title: str, message: str, blocking: bool, cell: CellKey | None = None) -> Json:
    item = {"kind": kind, "title": title, "message": message, "blocking": blocking}
    return item | ({"cell": ",".join(map(str, cell)), "page": cell.page} if cell else {})


def _general(problem: Problem, recipe: "Recipe | None") -> Json:
    title = TITLES.get(problem.kind, problem.kind.replace("_", " ").capitalize())
    spec = recipe.tables.get(problem.table) if recipe else None
    field = recipe.fields.get(problem.subject) if recipe and spec is None else None
    message = MESSAGES[problem.kind].format(problem) if problem.kind in MESSAGES else problem.message
    return _item(problem.kind, title, message, problem.blocking) | {
        "page": problem.page,
        "box": problem.box,
        "table": problem.table,
        "subject": problem.subject,
        "suggestions": problem.suggestions,
        "columns": list(spec.columns) if spec else [],
        "field": field and field.scope,
        "waiver": problem.kind in WAIVABLE and problem.blocking and problem_fingerprint(problem),
    }


def _place_in_sheets(items: Sequence[Json], snapshot: Snapshot) -> None:
    """A sheet's cell has no box to find it by. A message names its address; a header is found by its text."""
    for page in {item["page"] for item in items if item["page"]}:
        own = [item for item in items if item["page"] == page]
        named = {found[1]: item for item in own if (found := re.match(r"Cell ([A-Z]+\d+)", item["message"]))}
        headers = {squeeze(item["subject"]): item for item in own if item["kind"] == "drift"}
        for cell in (cell for grid in snapshot.page(page).grids for cell in grid.cells):
            item = named.pop(cell.address, None)
            if item is None and headers and cell.row < SEARCHED_ROWS:
                item = headers.pop(squeeze(cell.text), None)
            if item:
                item["cell"] = ",".join(map(str, cell.key))


def _place_unparsed(item: Json, page: StoredPage) -> None:
    fields = {field.cell.key for field in page.fields if field.name == item["subject"]}
    for cell in _cells(page, set(page.unparsed)):
        key = ",".join(map(str, cell.key))
        if item.get("cell") == key or cell.key in fields or (cell.box and cell.box == item["box"]):
            item |= {"cell": key, "typed": _typed([cell])}
            return


def _cells(page: StoredPage, keys: Collection[CellKey | None]) -> list[Cell]:
    every = (*(field.cell for field in page.fields), *(cell for grid in page.grids for cell in grid.cells))
    return [cell for cell in every if cell.key in keys]


def _typed(cells: Sequence[Cell]) -> list[Json]:
    """Those that a person typed, whose Undo is offered before anything else."""
    typed = {cell.correction: cell for cell in cells if cell.status == "corrected"}
    return [
        {"id": name, "who": cell.typist, "text": cell.text, "row": name == cell.added}
        for name, cell in list(typed.items())[:MOST_TYPED]
    ]


def _unresolved(snapshot: Snapshot, held: bool) -> Iterator[Json]:
    def item(what: str, cell: Cell, declared: bool) -> Json:
        reason = cell.reason[:1].upper() + cell.reason[1:].rstrip(".") or "The engines do not agree"
        message = f"{reason}. Compare it with the page, and accept a reading or type the value."
        if not held and what == "A cell":
            message += " Until then it is left blank."
        return _item("unresolved", f"{what} could not be verified", message, held and declared, cell.key)

    for listed in snapshot.summary.pages:
        if listed.unresolved:
            page = snapshot.page(listed.number)
            for field in page.fields:
                if field.cell.status == "unresolved":
                    yield item(f"The field “{field.name}”", field.cell, True) | {"name": field.name}
            for grid in page.grids:
                for cell in grid.cells:
                    if cell.status == "unresolved":
                        header = cell.row < grid.header_rows
                        yield item("A header" if header else "A cell", cell, bool(grid.table) and not header)


def _failed(snapshot: Snapshot, recipe: "Recipe | None") -> Iterator[Json]:
    """One for each cell that is blamed, since a wrong digit fails its row's total and its column's."""
    blamed: dict[CellKey, list[PlacedFinding]] = defaultdict(list)
    waiting: list[Json] = []
    for check in snapshot.summary.checks:
        open_ = [finding for finding in check.findings if not finding.approval]
        for finding in open_:
            key = finding.suspect or finding.at
            if finding.outcome == "unjudged":
                if check.blocking:
                    waiting.append(_item("unjudged", "A check could not be made", finding.message, True, key))
            elif key:
                blamed[key].append(finding)
            else:
                item = _item("failed", FAILURES[finding.kind], finding.message, finding.blocking)
                yield item | {"approvable": finding.kind != "schema"}
    new_values: set[tuple[str, str, str]] = set()
    for key, findings in sorted(blamed.items()):
        new = _new_value(snapshot, recipe, findings, key)
        if new:
            if (value := (new["table"], new["column"], new["subject"])) in new_values:
                continue  # one click settles every cell that has it
            new_values.add(value)
        message = _joined([finding.message for finding in findings])
        blocking = any(finding.blocking for finding in findings)
        approvable = any(finding.kind != "schema" for finding in findings)
        item = _item("failed", FAILURES[findings[0].kind], message, blocking, key)
        page = snapshot.page(key.page)
        through = (f for f in page.findings if f.outcome == "failed" and (f.suspect or f.at) == key)
        cells = _cells(page, {other for f in through for other in (key, f.at, *f.parts)})
        typed = _typed(sorted(cells, key=lambda cell: cell.key != key))
        yield item | {"approvable": approvable, "typed": typed} | new
    # A total that waits for an unresolved cell is the same task as that cell.
    if not any(page.unresolved for page in snapshot.summary.pages):
        yield from waiting


def _joined(messages: Sequence[str]) -> str:
    """Where they all end by blaming one cell, that is said once, and first."""
    sentences = list(dict.fromkeys(message.rstrip(".") for message in messages))
    parts = [sentence.partition(". The checks point at ") for sentence in sentences]
    if len(parts) > 1 and len({blame for _, _, blame in parts}) == 1 and parts[0][2]:
        sentences = [f"The checks point at {parts[0][2]}", *(failure for failure, _, _ in parts)]
    said = [piece for sentence in sentences for piece in TYPED.split(sentence)]
    typed = [piece for sentence in sentences for piece in TYPED.split(sentence)[1:]]
    return " ".join(f"{piece}." for piece in dict.fromkeys((*typed, *said)))


def _new_value(
    snapshot: Snapshot, recipe: "Recipe | None", findings: Sequence[PlacedFinding], key: CellKey
) -> Json:
    """Where the cell fails its column's choices, the choices that it may be a spelling of."""
    for finding in findings:
        spec = recipe.tables.get(finding.table) if recipe else None
        for name, column in spec.columns.items() if spec else ():
            if column.choices and finding.check.startswith(f"{name} is one of"):
                cells = (cell for grid in snapshot.page(key.page).grids for cell in grid.cells)
                text = " ".join(next((cell.text for cell in cells if cell.key == key), "").split())
                return {
                    "title": "A value is new",
                    "message": f"“{text}” is none of the values that the column {name} has had. "
                    "Say what it means, or correct the cell.",
                    "table": finding.table,
                    "column": name,
                    "subject": text,
                    "choices": column.choices,
                    "suggestions": similar_values(text, column.choices),
                }
    return {}
