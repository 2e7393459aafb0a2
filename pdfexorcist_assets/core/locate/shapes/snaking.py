"""A list that runs down one block and goes on at the top of the next, beside it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from pdfexorcist_assets.core.locate.beside import stand_abreast
from pdfexorcist_assets.core.locate.continuation import (
    SplitGrid,
    header_words,
    is_headless,
    leading_text,
    same_caption,
    starts_again,
)
from pdfexorcist_assets.core.locate.headers import Matrix, numeric_columns
from pdfexorcist_assets.core.locate.shapes.cells import Cells, is_printed, unsettled
from pdfexorcist_assets.core.text.labels import is_bare_total
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.core.text.wording import fold, quoted
from pdfexorcist_assets.model.verdict import Problem

TOP_DRIFT_POINTS = 40  # between the tops of two blocks
SHARED_LABELS_SHARE = 0.5  # share from which two blocks are two views of the same things
MIN_ORDERED_ROWS = 3  # that show by their order that a list is read across

Blocks = list[list[int]]  # the columns of each block of a wide grid


def unsnaked(pieces: Sequence[SplitGrid], problems: list[Problem]) -> list[SplitGrid]:
    """Each snaking list as one narrow piece, whether layout gave one wide grid or a grid for each block."""
    found: list[SplitGrid] = []
    wide: tuple[SplitGrid, Blocks] | None = None
    for group in _abreast(pieces):
        first = group[0]
        if len(group) > 1:
            others = tuple(piece.grid for piece in group[1:])
            found.append(replace(first, body=_in_order([piece.body for piece in group]), others=others))
            continue
        blocks = _blocks(first)
        if not blocks and wide and _goes_on(wide[0], found[-1], first):
            first, blocks = replace(first, header=[], body=[*first.header, *first.body]), wide[1]
        else:
            wide = (first, blocks) if blocks else None
        found.append(_unfolded(first, blocks, problems) if blocks else first)
    return found


def _goes_on(headed: SplitGrid, last: SplitGrid, piece: SplitGrid) -> bool:
    return (
        piece.grid.page == last.grid.page + 1 and piece.width == headed.width and is_headless(headed, piece)
    )


def _abreast(pieces: Sequence[SplitGrid]) -> list[list[SplitGrid]]:
    groups: list[list[SplitGrid]] = []
    for piece in pieces:
        before = groups[-2] if len(groups) > 1 else []
        if groups and (body := _further_block(groups[-1], piece, before)) is not None:
            groups[-1].append(replace(piece, body=body))
        else:
            groups.append([piece])
    return [_from_the_left(group) for group in groups]


def _from_the_left(group: list[SplitGrid]) -> list[SplitGrid]:
    ordered = sorted(group, key=lambda piece: piece.grid.box.x0 if piece.grid.box else 0.0)
    caption = max((piece.grid.caption for piece in group), key=len)
    return [replace(ordered[0], grid=replace(ordered[0].grid, caption=caption)), *ordered[1:]]


def _further_block(
    group: Sequence[SplitGrid], piece: SplitGrid, before: Sequence[SplitGrid]
) -> Matrix | None:
    """The rows that the piece adds. Blocks without a header need a snaking list on the page before."""
    first, one, other = group[0], group[-1].grid.box, piece.grid.box
    if piece.grid.page != first.grid.page or piece.width != first.width or not (one and other):
        return None
    titles = first.grid.caption, piece.grid.caption
    if not stand_abreast(one, other) or abs(one.top - other.top) > TOP_DRIFT_POINTS:
        return None
    # A title that is centred over the blocks may have gone to any one of them.
    if not (same_caption(*titles) or titles[1] in titles[0] or titles[0] in titles[1]):
        return None
    if first.header and header_words(piece.header) == header_words(first.header):
        body = piece.body
    elif len(before) > 1 and before[0].grid.page + 1 == piece.grid.page and is_headless(before[0], piece):
        body = [*piece.header, *piece.body]
    else:
        return None
    return body if _are_one_list([group[-1].body, body]) else None


def _blocks(piece: SplitGrid) -> Blocks:
    """The header comes round again after so many columns. Empty columns between blocks do not count."""
    words = header_words(piece.header)
    cols = [col for col, word in enumerate(words) if word or any(row[col].text for row in piece.body)]
    for width in range(2, len(cols) // 2 + 1):
        blocks = [cols[start : start + width] for start in range(0, len(cols), width)]
        named = [[words[col] for col in block] for block in blocks]
        if len(set(named[0])) > 1 and all(names == named[0] for names in named):
            parts = [_part(piece.body, block) for block in blocks]
            return blocks if _are_one_list(parts) else []
    return []


def _part(rows: Matrix, cols: Sequence[int]) -> list[Cells]:
    parts = ([row[col] for col in cols] for row in rows)
    return [part for part in parts if any(map(is_printed, part))]


def _are_one_list(blocks: Sequence[Matrix]) -> bool:
    """Two sides of an account each end in a total, and two views of the same things share their labels."""
    down, across = _down(blocks), _across(blocks)
    # Blocks that start with figures are a list only if those count its rows, as ages or years do.
    if 0 in numeric_columns(down) and not any(map(_ascends, (down, across, down[::-1]))):
        return False
    for left, right in pairwise(block for block in blocks if block):
        if all(is_bare_total(leading_text(block[-1])) for block in (left, right)) or starts_again(
            left, right
        ):
            return False
        labels, later = ([fold(row[0].text) for row in block] for block in (left, right))
        distinct = len(set(labels)) == len(labels) > 1
        if distinct and len(set(labels).intersection(later)) > SHARED_LABELS_SHARE * len(labels):
            return False
    return True


def _unfolded(piece: SplitGrid, blocks: Blocks, problems: list[Problem]) -> SplitGrid:
    """A heading across all the blocks starts a list of its own."""
    body: list[Cells] = []
    section: list[Cells] = []
    for row in piece.body:
        crossing = [row[b[0]] for a, b in pairwise(blocks) if row[a[-1]] is row[b[0]] and row[b[0]].text]
        if not crossing:
            section.append(row)
        elif len({cell.key for cell in row if cell.text}) == 1:
            body += [*_in_order([_part(section, b) for b in blocks]), [crossing[0]] * len(blocks[0])]
            section = []
        else:
            text = quoted(crossing[0].text)
            what = f"the list seems to run through {len(blocks)} blocks, but {text} lies across two"
            problems.append(unsettled(crossing[:1], what))
            return piece
    body += _in_order([_part(section, block) for block in blocks])
    return replace(piece, header=[[row[col] for col in blocks[0]] for row in piece.header], body=body)


def _in_order(blocks: Sequence[Matrix]) -> Matrix:
    """Down each block, unless the labels are in order only across. A total under the first block ends all."""
    first, *rest = blocks
    closing = list(first[-1:]) if first and any(rest) and is_bare_total(leading_text(first[-1])) else []
    if closing and len(first) <= max(map(len, rest)):
        closing = []
    blocks = [first[: len(first) - len(closing)], *(_level_with(first, block) for block in rest)]
    down, across = _down(blocks), _across(blocks)
    is_across = len(blocks[0]) >= MIN_ORDERED_ROWS and _ascends(across) and not _ascends(down)
    return [*(across if is_across else down), *closing]


def _down(blocks: Sequence[Matrix]) -> list[Cells]:
    return [row for block in blocks for row in block]


def _across(blocks: Sequence[Matrix]) -> list[Cells]:
    return [row for rows in zip_longest(*blocks) for row in rows if row is not None]


def _level_with(first: Matrix, block: Matrix) -> Matrix:
    """A further block of a wide grid is not indented by standing further right."""
    edges = [min((row[0].indent for row in rows if row[0].text), default=0.0) for rows in (first, block)]
    if not block or block[0][0].col == 0:
        return block
    cells = {cell.key: cell for row in block for cell in row}
    moved = {key: replace(cell, indent=cell.indent + edges[0] - edges[1]) for key, cell in cells.items()}
    return [[moved[cell.key] for cell in row] for row in block]


def _ascends(rows: Matrix) -> bool:
    labels = [row[0].text for row in rows if row[0].text and not is_bare_total(leading_text(row))]
    numbers = [
        number.with_point or number.with_comma or 0
        for label in labels
        if (number := read_number(label.rstrip(".")))
    ]
    if 2 * len(numbers) > len(labels):
        return numbers == sorted(numbers)
    return labels == sorted(labels, key=str.casefold)
