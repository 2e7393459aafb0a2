"""A block's columns, from two witnesses: the gutters between its rows' cells, and its header."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pdfexorcist_assets.core.locate.by_line.blocks import LineBlock
from pdfexorcist_assets.core.locate.split_line import SplitLine, is_figure, shared_width
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.model.geometry import Box, enclosing


@dataclass(eq=False, slots=True)
class LineColumn:
    header: list[TextLine] = field(default_factory=list)  # from the top down
    cells: list[TextLine] = field(default_factory=list)  # of the fullest rows

    @property
    def box(self) -> Box:
        return enclosing(part.box for part in (*self.header, *self.cells))

    @property
    def numeric(self) -> bool:
        return 2 * sum(map(is_figure, self.cells)) > len(self.cells)


def block_columns(block: LineBlock) -> tuple[list[LineColumn], list[list[TextLine]]]:
    """From the left. With them the upper levels of the header, from the top, whose cells span columns."""
    tracks = _tracks([line for line in block.body if line.is_row])
    headed, levels = _stacks(block.header, [track.box for track in tracks])
    heads = [column.box for column in headed]
    columns = list(headed)
    for track in tracks:
        shares = [shared_width(track.box, head) for head in heads]
        owner = headed[shares.index(max(shares))] if any(shares) else None
        if owner is None or (owner.numeric and track.numeric):
            columns.append(track)
        else:
            owner.cells += track.cells
    columns.sort(key=lambda column: column.box.centre[0])
    for column in [column for column in columns[1:] if not column.header]:
        if owner := _neighbour(columns, columns.index(column)):
            owner.cells += column.cells
            columns.remove(column)
    # Labels may all stand a little off the lines of their figures.
    labels = [line.parts[0] for line in block.body if line.box.x1 < columns[0].box.x0 and not line.is_row]
    if labels and columns[0].numeric and not any(map(is_figure, labels)):
        columns.insert(0, LineColumn(cells=labels))
    return columns, levels


def _tracks(rows: Sequence[SplitLine]) -> list[LineColumn]:
    """The runs of cells between gutters. A long label may reach over the figures of other rows."""
    most = max(len(row.figures) for row in rows)
    full = [row for row in rows if 2 * len(row.figures) >= most]
    starts = {round(row.figures[0].box.x0, 1): row.figures[0].box for row in full}.values()
    parts = [
        part
        for row in full
        for part in row.parts
        if is_figure(part)
        or not any(part.box.x0 < box.x0 - box.height and shared_width(part.box, box) for box in starts)
    ]
    tracks: list[LineColumn] = []
    right = float("-inf")
    for part in sorted(parts, key=lambda part: part.box.x0):
        if part.box.x0 >= right:
            tracks.append(LineColumn())
        tracks[-1].cells.append(part)
        right = max(right, part.box.x1)
    return tracks


def _stacks(
    header: Sequence[SplitLine], tracks: Sequence[Box]
) -> tuple[list[LineColumn], list[list[TextLine]]]:
    """From the lowest line up, a part joins the header under it. One over several is an upper level."""
    stacks: list[LineColumn] = []
    levels: list[list[TextLine]] = []
    for line in reversed(header):
        reaches = [enclosing((s.box, *(t for t in tracks if shared_width(t, s.box)))) for s in stacks]
        spanning = [part.box for level in levels for part in level]
        level = []
        for part in line.parts:
            under = [s for s, reach in zip(stacks, reaches, strict=False) if shared_width(part.box, reach)]
            if len(under) > 1 or any(shared_width(part.box, box) for box in spanning):
                level.append(part)
            elif under:
                under[0].header.insert(sum(own in line.parts for own in under[0].header), part)
            else:
                stacks.append(LineColumn([part]))
        if level:
            levels.insert(0, level)
    return stacks, levels


def _neighbour(columns: Sequence[LineColumn], index: int) -> LineColumn | None:
    """Whose cells those with no header are: a centred header's, which they miss, or the labels'."""
    beside = (columns[index - 1], *columns[index + 1 : index + 2])
    if vacant := [column for column in beside if not column.cells]:
        return vacant[0]
    return columns[0] if index == 1 and not (columns[0].numeric or columns[1].numeric) else None
