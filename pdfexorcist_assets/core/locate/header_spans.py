"""Which columns the upper levels of a header stand over, where no rule or merged cell marks it."""

from collections.abc import Iterator, Mapping, Sequence

from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.model.grid import Cell

Path = tuple[Cell, ...]  # the header cells above one column, from the top level down
Cells = Sequence[Cell]


def readings(rows: Sequence[Cells], ranks: Mapping[str, int]) -> Iterator[list[Path]]:
    """The paths as laid out, then with each group's header taken to stand at its left, or over its middle.

    `ranks` has each folded label of the recipe, with the position of its column.
    """
    yield paths_of(rows)
    *upper, lowest = rows
    if any(not cell.text for row in upper for cell in row):
        yield paths_of([*(_from_the_left(row, lowest) for row in upper), lowest])
        yield paths_of([*(_from_the_middle(row, lowest, ranks) for row in upper), lowest])


def paths_of(rows: Sequence[Cells]) -> list[Path]:
    columns = zip(*rows, strict=True)
    return [tuple({id(cell): cell for cell in column if cell.text}.values()) for column in columns]


def last_col(cell: Cell) -> int:
    return cell.col + cell.col_span - 1


def _heads_a_group(cell: Cell, lowest: Cells) -> bool:
    return bool(cell.text) and lowest[cell.col] is not cell and bool(lowest[cell.col].text)


def _from_the_left(row: Cells, lowest: Cells) -> list[Cell]:
    widened = list(row)
    for col in range(1, len(row)):
        if not row[col].text and _heads_a_group(widened[col - 1], lowest):
            widened[col] = widened[col - 1]
    return widened


def _from_the_middle(row: Cells, lowest: Cells, ranks: Mapping[str, int]) -> list[Cell]:
    """Each header takes the widest run around it that gives labels of the recipe, in the recipe's order."""
    widened = list(row)

    def fits(cell: Cell, first: int, last: int) -> bool:
        if first < 0 or last >= len(row) or any(c.text and c is not cell for c in widened[first : last + 1]):
            return False
        order = [ranks.get(fold(cell.text) + fold(below.text), -1) for below in lowest[first : last + 1]]
        return order[0] >= 0 and order == sorted(set(order))

    for cell in [cell for col, cell in enumerate(row) if cell.col == col and _heads_a_group(cell, lowest)]:
        first, last = cell.col, last_col(cell)
        while fits(cell, first - 1, last + 1):
            first, last = first - 1, last + 1
        # Over an even number of columns, it stands beside the middle.
        if fits(cell, first - 1, last):
            first -= 1
        elif fits(cell, first, last + 1):
            last += 1
        widened[first : last + 1] = [cell] * (last + 1 - first)
    return widened
