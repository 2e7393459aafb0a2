"""Makes one row of an item that is printed on several lines, where the recipe says what starts an item."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.conform.rows import Entry, PrintedRow, joined
from pdfexorcist_assets.core.locate.drift import where
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec


def join_items(
    name: str, spec: "TableSpec", lines: Sequence[PrintedRow], stands_alone: Callable[[PrintedRow], bool]
) -> tuple[list[PrintedRow], list[Problem]]:
    """A further line fills the columns that its item has left blank. The rest of its words are notes."""
    start = spec.row_start or ""
    notes = [key for key, column in spec.columns.items() if column.source == "notes"]
    kept: list[PrintedRow] = []
    problems: list[Problem] = []
    item: PrintedRow | None = None
    for line in lines:
        if stands_alone(line):
            item = None
        elif _starts(spec, line.entries.get(start), start):
            item = line
        elif item and _fits(spec, item, line):
            left = _absorb(spec, item, line)
            for key, entry in ((key, entry) for key in notes for entry in left):
                item.entries[key] = joined(item.entries[key], entry) if key in item.entries else entry
            if left and not notes:
                text = quoted(" ".join(entry.text for entry in left))
                message = f"{where(line.grid)}, {name}: {text} is a note under an item, and was left out"
                problems.append(Problem("left_out", message, False, name, line.grid.page, line.box))
            continue
        elif not any(entry.text for entry in line.entries.values()):
            continue  # all of it stands in ignored columns
        else:
            item = None
        kept.append(line)
    return kept, problems


def _starts(spec: "TableSpec", entry: Entry | None, start: str) -> bool:
    """A note that runs on under a column of numbers starts nothing."""
    return bool(entry and entry.text) and bool(
        entry and (not spec.columns[start].numeric or any(map(str.isdigit, entry.text[:3])))
    )


def _fits(spec: "TableSpec", item: PrintedRow, line: PrintedRow) -> bool:
    """A second figure for one column belongs to another row."""
    return item.entries.keys() >= line.entries.keys() and not any(
        spec.columns[key].numeric and is_amount(entry.text) and item.entries[key].text
        for key, entry in line.entries.items()
    )


def _absorb(spec: "TableSpec", item: PrintedRow, line: PrintedRow) -> list[Entry]:
    """What is left over."""
    left = []
    for key, entry in line.entries.items():
        numeric = spec.columns[key].numeric
        figure = numeric and (entry.cell.status == "unresolved" or any(map(str.isdigit, entry.text[:3])))
        if figure or (entry.text and not numeric and not item.entries[key].text):
            item.entries[key] = joined(item.entries[key], entry)
        elif entry.text:
            left.append(entry)
    return left
