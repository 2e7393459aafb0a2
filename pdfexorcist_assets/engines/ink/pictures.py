"""Text that is on the page and not in its text layer: scans, pasted pictures and outlines."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pdfexorcist_assets.engines.ink.renderer import Pixels, Renderer
from pdfexorcist_assets.engines.ink.visibility import Exposure
from pdfexorcist_assets.engines.scene.trace import Scene
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.glyphs import DIGITS, Floats, GlyphTable, Ints, Mask

INK_LEVELS = 60  # of 255, from the ground
SCAN_COVER = 0.85  # of the page
PASTED_SCAN_COVER = 0.5  # of the page, for a picture that is mostly lines of text
LETTERED_SHARE = 0.75  # of a picture's strokes
LONE_PICTURE_COVER = 0.12  # of a page without text
LINE_PT = (3.5, 26.0)  # the height of a line of text
LINE_GAP_PT = 40  # between the outlined lines of one block
RULE_PT = 22  # a longer straight stroke is no part of a character
USUAL_HEIGHT_RATIO = 1.7  # times the median line, at most
WRAPPED_HEIGHT_RATIO = 2.4  # the same for a table's row, whose cells need not share their baselines
UNBROKEN_HEIGHTS = 5  # times the height of its line: more than most words
WORD_GAP_PT = 4
LEAST_MARK_PT = 0.6  # smaller squares are the joints of rules
STRIP_PT = 100
TABLE_ROWS = 3
CELL_PIXELS_PER_PT = 4
NEIGHBOUR_EM = 6  # how far above or below the next number of a column may be
SAMPLE_STEP_PX = 4
SCAN_PAPER_SHARE = 0.6  # of a scan is bare paper
PASTED_PAPER_SHARE = 0.85
FEWEST_OUTLINED_CHARACTERS = 10
CELL_PICTURE_LINES = 1.5  # the most, in the tallest lines; a table is taller
EDGE_ONE_IN_PX = 4  # of a word's height, left out at its top and bottom
LONGEST_MARK_LINES = 3  # in the lowest lines
FEWEST_BUSY_EDGES = 3  # in a row of pixels
BUSY_SHARE = 0.12  # of the edges in a crowded row
CROWDED_PERCENTILE = 90
USED_SHARE = 0.25  # of a line's height
COLUMN_GAP_HEIGHTS = 1.2
FEWEST_ROW_STROKES = 5
COLUMN_ROWS_SHARE = 0.7  # of the rows have text where a column is
COLUMNS_WIDTH_SHARE = 0.12
MARGIN_PT = 0.5
SLENDER_HEIGHTS = 0.9  # the width of a character
SOLID_HEIGHTS = 0.36
LOWEST_PHRASE_EM = 0.55
TALLEST_PHRASE_EM = 1.6
LEAST_INK_SHARE = 0.15
MOST_INK_SHARE = 0.72


def is_scan(scene: Scene, printed: int, exposure: Exposure) -> bool:
    """Whether pictures and outlines, and not the text layer, carry the page's text."""
    pictures = blocks([shape.box for shape in scene.shapes if shape.form == "picture"], 1, 1)
    cover = sum(box.width * box.height for box in pictures) / (scene.width * scene.height)
    if not printed and cover >= LONE_PICTURE_COVER:
        return True
    if cover >= PASTED_SCAN_COVER:
        ground = exposure.view.crop(exposure.bare, enclosing(pictures))
        paper = np.mean(
            np.abs(
                ground[::SAMPLE_STEP_PX, ::SAMPLE_STEP_PX]
                - np.median(ground[::SAMPLE_STEP_PX, ::SAMPLE_STEP_PX])
            )
            < INK_LEVELS / 2
        )
        drawn = _strokes(exposure.bare)
        if paper > (SCAN_PAPER_SHARE if cover >= SCAN_COVER else PASTED_PAPER_SHARE) and drawn > 2 * (
            _strokes(exposure.full) - drawn
        ):
            return _lettered_share(ground, exposure.view.scale) > (
                0 if cover >= SCAN_COVER else LETTERED_SHARE
            )
    outlines = _outlines(scene)
    if sum(box.width / box.height for box in outlines) < max(printed, FEWEST_OUTLINED_CHARACTERS):
        return False
    ground = exposure.view.crop(exposure.bare, enclosing(outlines))
    return _lettered_share(ground, exposure.view.scale) > LETTERED_SHARE


def patches(
    scene: Scene, printed: GlyphTable, hidden: Floats, renderer: Renderer, exposure: Exposure
) -> tuple[Box, ...]:
    """The areas worth reading from their pixels: a picture of a table, or of one cell's text."""
    pictures = [shape.box for shape in scene.shapes if shape.form == "picture"]
    small = [
        box for box in pictures if LINE_PT[0] <= min(box.width, box.height) <= CELL_PICTURE_LINES * LINE_PT[1]
    ]
    phrases = _phrases(scene)
    regions = blocks(pictures, 1, 1) + blocks(phrases, scene.width, LINE_GAP_PT)
    tables = [
        box
        for box in regions
        if min(box.width, box.height) > CELL_PICTURE_LINES * LINE_PT[1]
        and _holds_table(exposure.view.crop(exposure.bare, box), exposure.view.scale)
    ]
    # A lone outline within a graph is one of its markers.
    graphs = (
        [s.box for s in scene.shapes if s.form == "curve" and s.box.height > LINE_PT[1]] if phrases else []
    )
    phrases = [box for box in phrases if box.width > box.height or not any(map(box.overlaps, graphs))]
    cells = [
        box
        for box in dict.fromkeys(small + phrases)
        if not any(table.contains(*box.centre) for table in tables)
        and (place := _place_of_a_value(box, printed, hidden))
        and _holds_phrase(box, *place, renderer)
    ]
    return tuple(tables + cells)


def written(pixels: Pixels) -> bool:
    """Whether a word's place has strokes in it: it is neither blank nor blacked out."""
    core = pixels[len(pixels) // EDGE_ONE_IN_PX : len(pixels) - len(pixels) // EDGE_ONE_IN_PX, 1:-1]
    return core.size > 0 and _strokes(core, INK_LEVELS // 2) >= len(core)


def _outlines(scene: Scene) -> list[Box]:
    return [
        shape.box
        for shape in scene.shapes
        if shape.form == "outline"
        and LINE_PT[0] <= shape.box.height
        and min(shape.box[2] - shape.box[0], shape.box.height) <= LINE_PT[1]
    ]


def _phrases(scene: Scene) -> list[Box]:
    """Outlined characters side by side, with the points, commas and dashes among and before them."""
    outlines = _outlines(scene)
    if not outlines:
        return []
    marks = [
        shape.box
        for shape in scene.shapes
        if shape.form in ("outline", "rectangle")
        and min(shape.box.width, shape.box.height) < LINE_PT[0]
        and LEAST_MARK_PT < max(shape.box.width, shape.box.height) < LONGEST_MARK_LINES * LINE_PT[0]
    ]
    return [box for box in blocks(outlines + marks, WORD_GAP_PT, 0) if box.height >= LINE_PT[0]]


def blocks(boxes: Sequence[Box], across: float, down: float) -> list[Box]:
    """Joins the boxes that lie within so many points of one another."""
    done: list[Box] = []
    open_: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.top):
        done += [block for block in open_ if block.bottom + down < box.top]
        open_ = [block for block in open_ if block.bottom + down >= box.top]
        near = [block for block in open_ if block.x0 - across <= box.x1 and box.x0 <= block.x1 + across]
        open_ = [block for block in open_ if block not in near] + [enclosing([box, *near])]
    return done + open_


def _strokes(pixels: Pixels, levels: int = INK_LEVELS) -> int:
    """How often the shade changes sharply along the rows."""
    left, right = pixels[:, :-2], pixels[:, 2:]
    return int(np.count_nonzero(np.maximum(left, right) - np.minimum(left, right) > levels))


def _runs(flags: Mask) -> tuple[Ints, Ints]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _lettering(pixels: Pixels, scale: float) -> Mask:
    """The upright edges of strokes, without those of rules, bars and frames."""
    left, right = pixels[:, :-1], pixels[:, 1:]
    edges = np.maximum(left, right) - np.minimum(left, right) > INK_LEVELS / 2
    length = max(int(RULE_PT * scale), 2)
    if len(edges) > length:
        sums = np.cumsum(np.pad(edges, ((1, 0), (0, 0))), axis=0, dtype=np.int16)
        straight = np.pad(sums[length:] - sums[:-length] >= length - 2, ((length, length - 1), (0, 0)))
        reached = np.cumsum(straight, axis=0, dtype=np.int16)
        edges &= reached[length:] == reached[:-length]
    return edges


def _text_lines(edges: Mask, scale: float) -> list[Mask]:
    """The bands that are as high as a line of text and as busy."""
    counts = edges.sum(axis=1)
    busy = (
        counts > max(FEWEST_BUSY_EDGES, BUSY_SHARE * np.percentile(counts, CROWDED_PERCENTILE))
        if len(counts)
        else counts > 0
    )
    bands = [edges[top:bottom] for top, bottom in zip(*_runs(busy), strict=True)]
    return [band for band in bands if LINE_PT[0] <= len(band) / scale <= LINE_PT[1] and not _hatched(band)]


def _hatched(band: Mask) -> bool:
    """Characters leave gaps between them. The pattern in a chart's bar goes on without one."""
    columns = band.sum(axis=0)
    starts, ends = _runs(columns > 0)
    long = ends - starts > UNBROKEN_HEIGHTS * len(band)
    sums = np.append(0, np.cumsum(columns))
    return bool(2 * (sums[ends[long]] - sums[starts[long]]).sum() > sums[-1])


def _lettered_share(pixels: Pixels, scale: float) -> float:
    """Of the strokes, those in lines of text. In narrow strips, even skewed lines are apart."""
    width, shares = max(int(STRIP_PT * scale), 2), [0.0]
    for turned in (pixels, pixels.T):
        edges = _lettering(turned, scale)
        strips = [
            _text_lines(edges[:, left : left + width], scale) for left in range(0, edges.shape[1], width)
        ]
        if max(map(len, strips), default=0) >= 2 * TABLE_ROWS:
            lines = [line for strip in strips for line in strip]
            usual = np.median([len(line) for line in lines])  # the bands of a hatched chart have any height
            shares.append(
                sum(np.count_nonzero(line) for line in lines if len(line) < USUAL_HEIGHT_RATIO * usual)
                / edges.sum()
            )
    return max(shares)


def _holds_table(pixels: Pixels, scale: float) -> bool:
    """Nearly all its strokes are in lines of text, and most lines have several phrases, in columns."""
    for turned in (pixels, pixels.T):
        edges = _lettering(turned, scale)
        lines = _text_lines(edges, scale)
        usual = np.median([len(line) for line in lines]) if lines else 0
        lines = [line for line in lines if len(line) < WRAPPED_HEIGHT_RATIO * usual]
        if len(lines) < TABLE_ROWS or sum(map(np.count_nonzero, lines)) < LETTERED_SHARE * np.count_nonzero(
            edges
        ):
            continue
        rows = []
        for line in lines:
            starts, ends = _runs(used := line.sum(axis=0) >= USED_SHARE * len(line))
            if (starts[1:] - ends[:-1] > COLUMN_GAP_HEIGHTS * len(line)).any() and len(
                starts
            ) >= FEWEST_ROW_STROKES:
                rows.append(used)
        if len(rows) >= max(TABLE_ROWS, len(lines) / 2):
            reach = np.ones(len(lines[0]))
            shared = (
                np.mean([np.convolve(row, reach, "same") > 0 for row in rows], axis=0) >= COLUMN_ROWS_SHARE
            )
            starts, ends = _runs(shared)
            if len(starts) >= 2 and (ends - starts).sum() >= COLUMNS_WIDTH_SHARE * len(shared):
                return True
    return False


def _place_of_a_value(box: Box, printed: GlyphTable, hidden: Floats) -> tuple[float, bool] | None:
    """The size of the text around, and whether it is sideways, if a value is to be expected at `box`.

    That is over hidden text, after a label's colon, or in both a row of text and a column of numbers.
    """
    if not len(printed):
        return None
    x, y = printed.centres()
    sideways = bool(np.median(np.abs(printed.angle % 180 - 90)) < 45)
    x0, top, x1, bottom = box
    under = (hidden[:, 0] < x1) & (hidden[:, 2] > x0) & (hidden[:, 1] < bottom) & (hidden[:, 3] > top)
    if sideways:
        x, y, x0, top, x1, bottom = y, x, top, x0, bottom, x1
    in_row, in_column = (y > top) & (y < bottom), (x > x0 - printed.size) & (x < x1 + printed.size)
    inside = in_row & (x > x0) & (x < x1)
    near = np.abs(y - (top + bottom) / 2) < NEIGHBOUR_EM * printed.size
    numbers = np.unique(y[in_column & near & ~in_row & printed.among(DIGITS)].round())
    label = in_row & printed.among(":") & (x < x0) & (x > x0 - NEIGHBOUR_EM * printed.size)
    if inside.sum() > 1 or not (under.any() or label.any() or (in_row.any() and len(numbers))):
        return None
    return float(np.median(printed.size[in_row] if in_row.any() else printed.size)), sideways


def _holds_phrase(box: Box, em: float, sideways: bool, renderer: Renderer) -> bool:
    """Whether the marks in it have the height, the weight and the gaps of characters."""
    view = renderer.view(box.padded(MARGIN_PT), CELL_PIXELS_PER_PT)
    pixels = renderer.shoot(view, text=False).astype(int)
    marked = np.abs(pixels - np.median(pixels)) > INK_LEVELS
    marked = marked.T if sideways else marked
    # Borders of the cell run right across.
    marked &= ~marked.all(axis=0) & ~marked.all(axis=1, keepdims=True)
    marked[[0, 1, -2, -1]] &= marked[len(marked) // 2]
    tops, bottoms = _runs(marked.any(axis=1))
    if not len(tops):
        return False
    tallest = np.argmax(bottoms - tops)
    line = marked[tops[tallest] : bottoms[tallest]]
    starts, ends = _runs(line.any(axis=0))
    widths = ends - starts
    slender = np.median(widths) < SLENDER_HEIGHTS * len(line) or (
        len(starts) > 1 and widths.sum() > 2 * len(line)
    )
    weight = np.count_nonzero(line) / (widths.sum() * len(line))
    core = max(round(SOLID_HEIGHTS * len(line)), 2)  # no stroke of a character is this thick, but an icon is
    solid = min(line.shape) >= core and sliding_window_view(line, (core, core)).all(axis=(2, 3)).any()
    return bool(
        not solid
        and LOWEST_PHRASE_EM <= len(line) / view.scale / em <= TALLEST_PHRASE_EM
        and slender
        and LEAST_INK_SHARE < weight < MOST_INK_SHARE
    )
