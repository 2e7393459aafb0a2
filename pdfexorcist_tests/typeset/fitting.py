"""Give a grid's columns their widths, and estimate what wraps, from the fonts' own metrics."""

import subprocess
from functools import cache

import pymupdf

SLACK = 1.04  # typesetters differ a little from the metrics, and a figure must never wrap
SMALLEST_SIZE = 5.5  # points
NARROWEST_TEXT = 8  # ems
ROW_GAP = 0.3  # ems above and below a row, where only space shows which lines belong to it


@cache
def _font(family, bold):
    command = ["fc-match", "--format=%{file}", family + ":bold" * bold]
    return pymupdf.Font(fontfile=subprocess.run(command, capture_output=True, text=True, check=True).stdout)


@cache
def _advance(character, family, bold):
    return _font(family, bold).glyph_advance(ord(character))


def ems(text, family, bold=False):
    return SLACK * sum(_advance(character, family, bold) for character in text)


def wrap(text, width, family, bold=False):
    """The lines of a text that is set `width` ems wide."""
    lines, used, space = [], 0, ems(" ", family, bold)
    for word in text.split():
        length = ems(word, family, bold)
        if lines and used + space + length <= width + 0.01:
            lines[-1] += f" {word}"
            used += space + length
        else:
            lines.append(word)
            used = length
    return lines


def _needs(grid, cell):
    """The least and the best width of a cell, in ems."""
    look = grid.look
    around = sum(grid.padding(cell)) / look.size + cell.indent + 0.5 * len(cell.mark) + 0.25
    if cell.rotated:
        return (around + 1.4,) * 2
    whole = ems(cell.text, look.font, cell.bold)
    if not cell.wraps:
        return (around + whole,) * 2
    around += cell.hanging
    word = max((ems(word, look.font, cell.bold) for word in cell.text.split()), default=0)
    if grid.roles[cell.row] == "header":
        return around + max(word, whole / 3.5), around + max(word, whole / look.header_lines)
    if cell.cols > 1:
        return (around + max(word, min(whole, 14)),) * 2
    least = max(word, min(whole, max(NARROWEST_TEXT, whole / 7)))
    return around + least, around + max(least, min(whole, look.wrap)) + 3 * bool(cell.filler)


def fit(grid, room):
    """Set the widths and heights for `room` points of width. False if the table cannot be made to fit."""
    look = grid.look
    least, best = ([0.6] * len(grid.kinds) for _ in range(2))
    for cell in sorted(grid.cells, key=lambda cell: cell.cols):
        columns = [
            n
            for n in range(cell.col, cell.col + cell.cols)
            if cell.cols == 1 or grid.kinds[n] not in ("gap", "sign")
        ]
        for widths, need in zip((least, best), _needs(grid, cell), strict=True):
            short = max(0, need - sum(widths[cell.col : cell.col + cell.cols]))
            for n in columns:
                widths[n] += short / len(columns)
    best = list(map(max, least, best))
    look.size = min(look.size, int(2 * room / (0.7 * sum(least) + 0.3 * sum(best))) / 2)
    if look.size < SMALLEST_SIZE:
        return False
    spare = room / look.size - sum(best)
    if spare < 0:
        share = 1 + spare / (sum(best) - sum(least))
        widths = [low + share * (high - low) for low, high in zip(least, best, strict=True)]
    else:
        weights = [{"gap": 0, "sign": 0, "label": 3, "text": 2}.get(kind, 1) for kind in grid.kinds]
        # In a wide column with no rules, a centred name would not stand over its figures.
        adrift = look.names == "center" and look.figures != "center" and "columns" not in look.rules
        step = min(spare * look.stretch / sum(weights), 1.5 if adrift else 6)
        widths = [width + step * weight for width, weight in zip(best, weights, strict=True)]
    grid.widths = [round(width * look.size, 1) for width in widths]
    _break_lines(grid)
    return True


def _break_lines(grid):
    look = grid.look
    for cell in grid.cells:
        width = (grid.width_of(cell) - sum(grid.padding(cell))) / look.size - cell.indent - cell.hanging
        width -= 0.5 * len(cell.mark)
        cell.lines = wrap(cell.text, width, look.font, cell.bold) if cell.wraps and cell.text else [cell.text]
        if cell.filler:
            spare = width - ems(cell.lines[-1], look.font, cell.bold) - 0.4
            cell.filler *= int(spare / ems(cell.filler, look.font, cell.bold)) * (len(cell.lines) == 1)
    wrapped = {cell.col for cell in grid.cells if len(cell.lines) > 1 and grid.roles[cell.row] == "data"}
    # A wrapped label beside figures is plain enough; other wrapped text needs space between the rows.
    only_labels = all(grid.kinds[col] == "label" for col in wrapped) and "text" not in grid.kinds
    if (
        wrapped
        and "rows" not in look.rules
        and not look.stripe
        and (not only_labels or look.valign == "middle")
    ):
        look.pad_y = max(look.pad_y, ROW_GAP)
    if wrapped:
        look.features.add(f"wrapped:{look.valign}")
    else:
        look.features.discard("hanging-indent")
    grid.heights = [look.size * (1.3 + 2 * look.pad_y)] * len(grid.roles)
    for cell in sorted(grid.cells, key=lambda cell: cell.rows):
        tall = ems(cell.text, look.font, cell.bold) + 0.5 if cell.rotated else 1.3 * len(cell.lines)
        short = look.size * (tall + 2 * look.pad_y) - sum(grid.heights[cell.row : cell.row + cell.rows])
        grid.heights[cell.row + cell.rows - 1] += max(0, short)
