"""Which engine dissented, and where."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

from pdfexorcist_assets.model.grid import Cell, Grid
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store.outcomes import Agreement, Dissent

LISTED_DISSENTS = 200  # of one engine; the `cells` view holds every ballot


def tally(voted: Voted) -> tuple[Agreement, ...]:
    cast: Counter[str] = Counter()
    dissents: dict[str, list[Dissent]] = defaultdict(list)
    for table, grid, cell in _cells(voted):
        winner = _winner(cell)
        for ballot in cell.ballots:
            cast.update(ballot.engines)
            if ballot.text != winner:
                dissent = Dissent(
                    cell.page,
                    table,
                    cell.row + 1,
                    cell.col + 1,
                    ballot.text,
                    cell.text,
                    cell.status,
                    cell.box,
                    _label(grid, cell) if grid else "",
                )
                for engine in ballot.engines:
                    dissents[engine].append(dissent)
    failures = defaultdict(list)
    for engine, page, error in voted.failures:
        failures[engine].append((page, error))
    return tuple(
        Agreement(
            engine=engine,
            cells=cast[engine],
            dissents=len(dissents[engine]),
            examples=tuple(dissents[engine][:LISTED_DISSENTS]),
            failures=tuple(failures[engine][:LISTED_DISSENTS]),
        )
        for engine in dict.fromkeys([*voted.engines, *sorted(cast), *failures])
    )


def _winner(cell: Cell) -> str:
    """The cell's text, or where that is no ballot's (a person corrected it), the one most engines read."""
    read = [ballot for ballot in cell.ballots if ballot.text is not None]
    if not read or any(ballot.text == cell.text for ballot in read):
        return cell.text
    return max(read, key=lambda ballot: len(ballot.engines)).text or ""


def _label(grid: Grid, cell: Cell) -> str:
    if cell.row < grid.header_rows:
        return "header"
    start = bisect_left(grid.cells, cell.row, key=lambda other: other.row)
    before = takewhile(lambda other: other is not cell, grid.cells[start : start + cell.col])
    heads = takewhile(lambda other: other.row < grid.header_rows, grid.cells)
    row = next((other.text for other in before if other.text), "")
    column = " ".join(head.text for head in heads if head.col <= cell.col < head.col + head.col_span)
    return " · ".join(" ".join(text.split()) for text in (row, column) if text.strip())


def _cells(voted: Voted) -> Iterator[tuple[str, Grid | None, Cell]]:
    for grid in voted.grids:
        name = grid.table or f"table {grid.index + 1}"
        for cell in grid.cells:
            yield name, grid, cell
    for field in voted.fields:
        yield f"field {field.name}", None, field.cell
