"""Which engine dissented, and where."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store.outcomes import Agreement, Dissent

LISTED_DISSENTS = 200  # of one engine; the `cells` view holds every ballot


def tally(voted: Voted) -> tuple[Agreement, ...]:
    cast: Counter[str] = Counter()
    dissents: dict[str, list[Dissent]] = defaultdict(list)
    for table, cell in _cells(voted):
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


def _cells(voted: Voted) -> Iterator[tuple[str, Cell]]:
    for grid in voted.grids:
        name = grid.table or f"table {grid.index + 1}"
        for cell in grid.cells:
            yield name, cell
    for field in voted.fields:
        yield f"field {field.name}", field.cell
